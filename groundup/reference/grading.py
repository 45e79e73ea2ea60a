"""Lesson 05: tell whether an answer is right, and which sentence supports it."""

from groundup.reference.given.contradictions import contradicts
from groundup.reference.given.numbers import numbers_in
from groundup.reference.given.refusals import is_refusal
from groundup.reference.given.types import Doc
from groundup.reference.given.words import split_sentences
from groundup.reference.keywords import terms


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
