"""Lesson 09: a model that grades answers."""

import json
import math
from collections.abc import Sequence

from groundup.models import Message, ask, first_tokens
from groundup.reference.given.refusals import is_refusal
from groundup.reference.given.replies import as_number, find_json
from groundup.reference.given.types import Doc, Verdict
from groundup.reference.lesson01 import build_prompt
from groundup.reference.lesson05 import declines
from groundup.state.errors import GroundupError

ASPECTS = ("accuracy", "completeness", "clarity")

VERDICT_LINES = (
    "Compare the answer with the notes. A claim that the notes contradict or do not make is a flaw.\n"
    "So is leaving out a part of what was asked. Other words for the same thing are no flaw.\n"
    'Reply with one line of JSON: "flaws", a list of short strings; then "accuracy", "completeness", "clarity" '
    'and an overall "score", each from 1 to 10. An answer with a flaw scores 5 at most.'
)
QUOTE_FIRST_LINE = (
    'Begin the JSON with "notes_say": the words of the notes, above the question, that answer it. '
    'Then "answer_says": what the answer claims, in a few words.'
)
JUDGE_RULE = f"{VERDICT_LINES}\n{QUOTE_FIRST_LINE}"

JUDGE_EXAMPLES = [
    (
        "Lists: list.sort sorts a list in place. It returns None.\n\n"
        "Question: What does list.sort return?\n\n"
        "Answer: It returns the sorted list.",
        '{"notes_say": "It returns None.", "answer_says": "the sorted list", '
        '"flaws": ["accuracy: it returns None"], "accuracy": 2, "completeness": 8, "clarity": 9, "score": 2}',
    ),
    (
        "Sets: A set holds each item once. Its items must be hashable.\n\n"
        "Question: Can a set hold the same item twice?\n\n"
        "Answer: No, repeats are not kept.",
        '{"notes_say": "A set holds each item once.", "answer_says": "no repeats", '
        '"flaws": [], "accuracy": 10, "completeness": 10, "clarity": 9, "score": 10}',
    ),
    (
        "Files: Mode w empties a file. Mode a adds to its end.\n\n"
        "Question: What do modes w and a do?\n\n"
        "Answer: Mode w empties the file.",
        '{"notes_say": "Mode w empties a file. Mode a adds to its end.", "answer_says": "w empties it", '
        '"flaws": ["completeness: mode a is left out"], "accuracy": 10, "completeness": 4, "clarity": 9, "score": 5}',
    ),
]

YES_RULE = (
    "Do the notes give this answer to exactly this question? Reply Yes or No. "
    "Say No if it claims anything that the notes do not, leaves out a part of what was asked, "
    "or rests on a similar thing."
)

YES_EXAMPLES = [
    (
        "Museum: The east gallery holds 310 paintings.\n\n"
        "Question: How many paintings does the south gallery hold?\n\nAnswer: 310 paintings.",
        "No",
    ),
    (
        "Library: Books may be borrowed for 17 days.\n\n"
        "Question: How long can I keep a novel?\n\nAnswer: You have 17 days to bring it back.",
        "Yes",
    ),
    (
        "Zoo: It opens at 9 and closes at 5.\n\n"
        "Question: When does the zoo open, and when does it close?\n\nAnswer: It opens at 9.",
        "No",
    ),
    (
        "Boat club: Kayaks cost $19 per hour.\n\n"
        "Question: What does a kayak cost for 6 hours?\n\nAnswer: 6 * 19 = 114. It costs $114.",
        "Yes",
    ),
    (
        "Pool: Swimmers must wear a cap.\n\nQuestion: What must swimmers wear?\n\nAnswer: A cap, and a wristband.",
        "No",
    ),
]

GRADING_RULE = (
    "You mark an answer against the answer key. It is right if it means the same as the key, in any words or form, "
    "whatever else it adds. It is wrong if it means something else, or leaves out a part of the key.\n"
    'Reply with one line of JSON: "key_says" and "answer_says", in a few words each; "same", true or false; '
    'and "score", 10 if they are the same and 1 if not.'
)

GRADING_EXAMPLES = [
    (
        "Answer key: 90 minutes\n\nQuestion: How long is the tour?\n\nAnswer: An hour and a half, with a break.",
        '{"key_says": "90 minutes", "answer_says": "90 minutes", "same": true, "score": 10}',
    ),
    (
        "Answer key: 40 miles\n\nQuestion: How long is the race?\n\nAnswer: It is 40 kilometers long.",
        '{"key_says": "40 miles", "answer_says": "40 kilometers", "same": false, "score": 1}',
    ),
    (
        "Answer key: no\n\nQuestion: Is the museum open on Mondays?\n\nAnswer: It is closed every Monday.",
        '{"key_says": "no", "answer_says": "no", "same": true, "score": 10}',
    ),
    (
        "Answer key: yes\n\nQuestion: May I take photos?\n\nAnswer: Cameras are banned.",
        '{"key_says": "yes", "answer_says": "no", "same": false, "score": 1}',
    ),
    (
        "Answer key: oars, a map\n\nQuestion: What comes with a boat?\n\nAnswer: Oars come with it.",
        '{"key_says": "oars, a map", "answer_says": "oars", "same": false, "score": 1}',
    ),
]


def evaluator_context(
    question: str, answer: str, notes: list[Doc], examples: Sequence[tuple[str, str]] = (), rule: str = JUDGE_RULE
) -> list[Message]:
    """Return the messages that ask a judge to grade an answer against the notes."""
    messages = [{"role": "system", "content": rule}]
    for prompt, reply in examples:
        messages += [{"role": "user", "content": prompt}, {"role": "assistant", "content": reply}]
    return [*messages, {"role": "user", "content": f"{build_prompt(question, notes)}\n\nAnswer: {answer}"}]


def assemble_judge(quote: bool, examples: bool) -> tuple[str, list[tuple[str, str]]]:
    """Return a rule and a list of examples, made of the parts that are switched on."""
    shown = []
    for prompt, reply in JUDGE_EXAMPLES if examples else []:
        verdict = json.loads(reply)
        if not quote:
            del verdict["notes_say"], verdict["answer_says"]
        shown.append((prompt, json.dumps(verdict)))
    return JUDGE_RULE if quote else VERDICT_LINES, shown


def write_judge() -> tuple[str, list[tuple[str, str]]]:
    """Return a judge's rule of your own, and a list of worked examples, which may be empty.

    The rule must ask for JSON, and name the keys "flaws" and "score" and the top of the scale, 10.
    Each example is a (prompt, reply) pair. Its prompt ends with a line that starts "Answer: ", and
    `parse_verdict` can read its reply. If you give any, at least one must pass (8 or more) and one must fail.
    """
    rule = (
        "You mark answers against the notes. Reply with one line of JSON. "
        'It has "notes_say" and "answer_says", in a few words each; '
        '"flaws", a list of their differences; '
        'and "score", which is 10 if they agree and 1 if they do not.'
    )
    return rule, []


def parse_verdict(text: str) -> Verdict | None:
    """Return the Verdict in a judge's reply, or None if it holds no valid one. Never make up a score.

    Use `find_json` to get the object and `as_number` to read its "score", which must be from 1 to 10.
    Its "flaws" may be a list, one string, or missing; return them as a list of strings, none blank.
    Turn any other flaw into text with `str`, but drop a None.
    """
    found = find_json(text) or {}
    score = as_number(found.get("score"))
    if score is None or not 1 <= score <= 10:
        return None
    flaws = found.get("flaws") or []
    if not isinstance(flaws, list):
        flaws = [flaws]
    return Verdict(score, [str(flaw) for flaw in flaws if flaw and str(flaw).strip()])


def aspect_scores(text: str) -> dict[str, float]:
    """Return whichever of the three aspects a judge's reply rates from 1 to 10."""
    found = find_json(text) or {}
    scores = {aspect: as_number(found.get(aspect)) for aspect in ASPECTS}
    return {aspect: score for aspect, score in scores.items() if score is not None and 1 <= score <= 10}


def weighted_score(scores: dict[str, float], weights: dict[str, float]) -> tuple[float, str]:
    """Return the weighted average of the scores, and the name of the aspect with the lowest score."""
    total_weight = sum(weights[aspect] for aspect in scores)
    if total_weight == 0:
        raise ValueError("At least one weight must be above 0.")
    average = sum(scores[aspect] * weights[aspect] for aspect in scores) / total_weight
    return average, min(scores, key=lambda aspect: scores[aspect])


def judge(
    question: str,
    answer: str,
    notes: list[Doc],
    rule: str = JUDGE_RULE,
    examples: Sequence[tuple[str, str]] = JUDGE_EXAMPLES,
) -> Verdict | None:
    """Ask the model for a verdict, and put the flaws of the weakest aspect first."""
    reply = ask(evaluator_context(question, answer, notes, examples, rule))
    verdict, scores = parse_verdict(reply), aspect_scores(reply)
    if verdict is None:
        return None
    return Verdict(verdict.score, sorted(verdict.flaws, key=lambda flaw: scores.get(flaw.split(":")[0], 10)))


def chance_of_yes(tokens: dict[str, float]) -> float:
    """Return the chance that a reply begins with "yes", given the scores of its likeliest first tokens.

    A score is the natural logarithm of a probability. The word counts in any capitals, and with any
    spaces around it, but only as a whole token. If no token spells it, the chance is 0.
    """
    return sum(math.exp(score) for token, score in tokens.items() if token.strip().lower() == "yes")


def chance_supported(question: str, answer: str, notes: list[Doc]) -> float:
    """Return the model's chance of saying Yes: the notes give this answer to exactly this question."""
    return chance_of_yes(first_tokens(evaluator_context(question, answer, notes, YES_EXAMPLES, YES_RULE)))


class NoScore(GroundupError):
    """The judge's reply held no score, so one answer has no mark."""


def judge_by_key(question: str, answer: str, key: str) -> Verdict | None:
    """Ask the judge whether an answer means the same as the key."""
    return judge(question, answer, [{"id": "key", "title": "Answer key", "text": key}], GRADING_RULE, GRADING_EXAMPLES)


def grade_answer(question: str, answer: str, expected: str | float) -> bool:
    """Say whether an answer is the expected one. A call is slow, and can be wrong, so make none where code can tell.

    Code can tell an answer that is the key itself, but for capitals, spaces at its ends and a last full stop.
    It can also tell `is_refusal`. The key may be a number. If it is blank, the right answer is a refusal in
    any words, which `declines(question, answer)` decides. For `judge_by_key`, 8 is a pass.
    If the judge gives no verdict, do not make up a mark: raise NoScore, with the question in its message.
    """
    key = str(expected).strip()
    if key and answer.strip().rstrip(".").lower() == key.rstrip(".").lower():
        return True
    if not key:  # an empty key asks for a refusal
        return declines(question, answer)
    if is_refusal(answer):
        return False
    verdict = judge_by_key(question, answer, key)
    if verdict is None:
        raise NoScore(f"The judge gave no score for {question!r}. Read that answer, and mark it yourself.")
    return verdict.score >= 8
