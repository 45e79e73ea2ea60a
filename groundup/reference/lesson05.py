"""Lesson 05: answer from retrieved passages or refuse, and tell whether an answer is right."""

from collections.abc import Sequence

from groundup.models import Message, ask
from groundup.reference.given.contradictions import contradicts
from groundup.reference.given.numbers import numbers_in
from groundup.reference.given.refusals import is_refusal
from groundup.reference.given.replies import tidy_reply
from groundup.reference.given.turns import worked_prompt
from groundup.reference.given.types import REFUSAL, Doc, VectorIndex
from groundup.reference.given.words import split_sentences
from groundup.reference.lesson01 import build_prompt
from groundup.reference.lesson02 import terms
from groundup.reference.lesson03 import retrieve

TASK_LINE = "Answer the question in one short sentence."
REFUSE_LINE = f"Use only the passages. If they do not cover exactly what is asked, the answer is: {REFUSAL}"
QUOTE_LINE = (
    "Reply in two lines.\n"
    "EVIDENCE: the sentence that you rely on, copied from the passages, or none\n"
    "ANSWER: your answer"
)
GROUNDING_RULE = "\n".join([TASK_LINE, REFUSE_LINE, QUOTE_LINE])

# They are invented, and share no fact with the handbook.
GROUNDED_EXAMPLES = [
    (
        "Library: The fine for a late book is $2.\n\n"
        "Library: Books may be borrowed for 17 days.\n\n"
        "Question: How long can I keep a novel that I took out?",
        "EVIDENCE: Books may be borrowed for 17 days.\nANSWER: For 17 days.",
    ),
    (
        "Museum: The east gallery holds 310 paintings.\n\n"
        "Museum: The west gallery holds 125 paintings.\n\n"
        "Question: How many paintings does the south gallery hold?",
        f"EVIDENCE: none\nANSWER: {REFUSAL}",
    ),
    (
        "Boat club: Kayaks are rented at $19 per hour.\n\n"
        "Boat club: Members get 3 guest passes.\n\n"
        "Question: What does a kayak cost for 6 hours?",
        "EVIDENCE: Kayaks are rented at $19 per hour.\nANSWER: 6 * $19 = $114.",
    ),
]

DECLINING_RULE = (
    "Does the answer tell the person what they asked? Never mind whether it is true. Reply with one word: "
    "ANSWERS if it gives or guesses an answer, and DECLINES if it only says that it lacks the information."
)
DECLINING_EXAMPLES = [
    ("Question: Is there a cafe?\n\nAnswer: The museum does not have a cafe.", "ANSWERS"),
    ("Question: What does a canoe cost?\n\nAnswer: Unknown. Only kayaks are listed, at $19.", "DECLINES"),
    ("Question: How high is the fine?\n\nAnswer: The text does not say, but it is likely $2.", "ANSWERS"),
    ("Question: Who painted it?\n\nAnswer: No painter is named.", "DECLINES"),
]


def naive_rag(question: str, index: VectorIndex) -> str:
    """Retrieve three passages, put them in a prompt, and return whatever the model says."""
    docs = [hit.doc for hit in retrieve(question, index, top_k=3)]
    return ask(build_prompt(question, docs), system="Answer in one short sentence.", max_tokens=80)


def grounded_prompt(
    question: str, docs: list[Doc], examples: Sequence[tuple[str, str]] = (), rule: str = GROUNDING_RULE
) -> list[Message]:
    """Return the messages that ask for an answer from these documents.

    The rule is the system message. Each (prompt, reply) pair in `examples` is an earlier turn of the
    conversation. The last message is the user's, and holds what `build_prompt` makes.
    """
    messages = [{"role": "system", "content": rule}]
    for prompt, reply in examples:
        messages.append({"role": "user", "content": prompt})
        messages.append({"role": "assistant", "content": reply})
    messages.append({"role": "user", "content": build_prompt(question, docs)})
    return messages


def split_reply(reply: str) -> tuple[str, str]:
    """Return (evidence, answer) from a reply, after `tidy_reply`, each without spaces at its ends.

    The answer is all that follows "ANSWER:". The evidence is what lies between "EVIDENCE:" and that,
    or "" if the model gave none. A reply with no "ANSWER:" is all answer.
    A reply that says REFUSAL, or "EVIDENCE: none", is a refusal, and gets that one wording.
    """
    if is_refusal(reply):
        return "", REFUSAL
    before, keyword, answer = tidy_reply(reply).partition("ANSWER:")
    if not keyword:
        return "", before
    return before.partition("EVIDENCE:")[2].strip(), answer.strip()


def grounded_rag(
    question: str,
    index: VectorIndex,
    threshold: float = 0.35,
    rule: str = GROUNDING_RULE,
    examples: Sequence[tuple[str, str]] = GROUNDED_EXAMPLES,
) -> str:
    """Return the model's answer, without its evidence, from the three nearest passages.

    If nothing is retrieved, or the best score is below the threshold, return REFUSAL without
    calling the model. Otherwise `ask` it once, with this rule and these examples.
    """
    hits = retrieve(question, index, top_k=3)
    if not hits or hits[0].score < threshold:
        return REFUSAL
    reply = ask(grounded_prompt(question, [hit.doc for hit in hits], examples, rule))
    return split_reply(reply)[1]


def assemble_grounding(refuse: bool, quote: bool, examples: bool) -> tuple[str, list[tuple[str, str]]]:
    """Return a rule and a list of examples, made of the parts that are switched on."""
    lines = [TASK_LINE]
    if refuse:
        lines.append(REFUSE_LINE)
    if quote:
        lines.append(QUOTE_LINE)
    shown = [(prompt, reply if quote else split_reply(reply)[1]) for prompt, reply in GROUNDED_EXAMPLES]
    return "\n".join(lines), shown if examples else []


def write_grounding() -> tuple[str, list[tuple[str, str]]]:
    """Return a rule of your own, and a list with at least one worked example, as a (prompt, reply) pair.

    The rule must hold REFUSAL, and name both keywords that `split_reply` looks for.
    An example's prompt has some passages and then "Question: ". Its reply either refuses, or quotes
    evidence that really is in those passages. Invent its facts: it must not mention Acme.
    """
    rule = (
        "Answer from the passages alone, in two lines. First EVIDENCE: and a sentence copied from them. "
        "Then ANSWER: and a short answer. A passage about a similar thing is not evidence. "
        f"With no evidence, write EVIDENCE: none and ANSWER: {REFUSAL}"
    )
    prompt = "Zoo: Children under 5 enter free.\n\nZoo: Adults pay $12.\n\nQuestion: What do students pay?"
    return rule, [(prompt, f"EVIDENCE: none\nANSWER: {REFUSAL}")]


def choose_threshold(answerable: list[float], unanswerable: list[float], candidates: list[float]) -> float:
    """Return the candidate threshold that makes the fewest mistakes. The lowest wins a tie.

    The first two lists hold the best score of each question. It is a mistake when an answerable
    question scores below the threshold, and when an unanswerable one scores that much or more.
    """

    def mistakes(threshold: float) -> int:
        turned_away = sum(score < threshold for score in answerable)
        let_through = sum(score >= threshold for score in unanswerable)
        return turned_away + let_through

    return min(sorted(candidates), key=mistakes)


def is_correct(answer: str, expected: str | float) -> bool:
    """Say whether an answer gives what was expected.

    Someone may type `expected` as a number, so turn it into text with `str` first.
    If it is empty or blank, only a refusal is right (see `is_refusal`).
    Otherwise a refusal is wrong, and so is an answer for which `contradicts(answer, expected)` is true.
    If `expected` holds numbers, each must be among `numbers_in(answer)`, and its words need not be there.
    If it holds none, each of its `terms` must be among the answer's.
    """
    expected = str(expected)
    if not expected.strip():
        return is_refusal(answer)
    if is_refusal(answer) or contradicts(answer, expected):
        return False
    if numbers_in(expected):
        return set(numbers_in(expected)) <= set(numbers_in(answer))
    return set(terms(expected)) <= set(terms(answer))


def declines(question: str, answer: str) -> bool:
    """Say whether an answer refuses, in any words. Unless they are the ones that we dictated, the model decides."""
    if is_refusal(answer):
        return True
    messages = worked_prompt(DECLINING_RULE, DECLINING_EXAMPLES, f"Question: {question}\n\nAnswer: {answer}")
    return "DECLINES" in ask(messages, max_tokens=20).upper()


def cite(answer: str, docs: list[Doc]) -> tuple[str, str] | None:
    """Return (document id, sentence) for the sentence that best supports an answer, or None.

    To support it, a sentence must hold all of the answer's numbers and at least half of its distinct
    `terms`. The best holds the most of those terms; the earlier wins a tie.
    A refusal has no support, and nor has an answer with no terms.
    """
    wanted = set(terms(answer))
    best, most = None, 0
    for doc in docs:
        for sentence in split_sentences(doc["text"]):
            shared = len(wanted & set(terms(sentence)))
            has_numbers = set(numbers_in(answer)) <= set(numbers_in(sentence))
            if has_numbers and shared >= len(wanted) / 2 and shared > most:
                best, most = (doc["id"], sentence), shared
    return None if is_refusal(answer) else best
