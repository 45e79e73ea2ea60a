"""Lesson 09: a model that grades answers."""

from collections.abc import Sequence

from groundup.models import Message, ask
from groundup.reference.given.judge_wording import ASPECTS, JUDGE_EXAMPLES, JUDGE_RULE
from groundup.reference.given.replies import as_number, find_json
from groundup.reference.given.types import Doc, Verdict
from groundup.reference.prompting import build_prompt


def evaluator_context(
    question: str, answer: str, notes: list[Doc], examples: Sequence[tuple[str, str]] = ()
) -> list[Message]:
    """Return the messages that ask a judge to grade an answer against the notes.

    First comes a system message with JUDGE_RULE, then a user and an assistant message for each
    (prompt, reply) pair in `examples`. The last is a user message: `build_prompt(question, notes)`,
    a blank line, and "Answer: " followed by the answer.
    """
    messages = [{"role": "system", "content": JUDGE_RULE}]
    for prompt, reply in examples:
        messages += [{"role": "user", "content": prompt}, {"role": "assistant", "content": reply}]
    return [*messages, {"role": "user", "content": f"{build_prompt(question, notes)}\n\nAnswer: {answer}"}]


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
    """Return the weighted average of the scores, and the name of the aspect with the lowest score.

    Both dicts have the same keys, perhaps in another order. The weights need not add up to 1.
    The first aspect in `scores` wins a tie. Raise ValueError if the weights add up to 0.
    """
    total_weight = sum(weights[aspect] for aspect in scores)
    if total_weight == 0:
        raise ValueError("At least one weight must be above 0.")
    average = sum(scores[aspect] * weights[aspect] for aspect in scores) / total_weight
    return average, min(scores, key=lambda aspect: scores[aspect])


def judge(question: str, answer: str, notes: list[Doc]) -> Verdict | None:
    """Ask the model for a verdict, and put the flaws of the weakest aspect first."""
    reply = ask(evaluator_context(question, answer, notes, JUDGE_EXAMPLES))
    verdict, scores = parse_verdict(reply), aspect_scores(reply)
    if verdict is None:
        return None
    return Verdict(verdict.score, sorted(verdict.flaws, key=lambda flaw: scores.get(flaw.split(":")[0], 10)))
