"""Check an answer against the passages that were found for it. Nothing here sees the expected answer."""

import operator
import re
from collections.abc import Callable
from itertools import permutations, product

from groundup.assistant.cues import (
    asks_for_gap,
    asks_what_is_left,
    echoes,
    is_its_rate,
    is_yes_or_no,
    main_terms,
    quantities,
)
from groundup.assistant.evidence import Evidence, Finding
from groundup.models.reader import yes_or_no
from groundup.reference import Doc, Run, Step, ToolCall, Verdict, full_text, is_refusal, numbers_in

UNSUPPORTED = "No passage that it read supports it."
VERDICT_WORDS = re.compile(r"(?:\bSo the answer is |^(?=\w+(?:[,.]|$)))(yes|no)\b", re.IGNORECASE)
CLEAR_VERDICT = 1.0  # the margin at which the reader's yes or no is held against the model's
DENIAL = re.compile(r"\b(?:not?|never|cannot|except|only|un\w+|\w+n['’]t)\b", re.IGNORECASE)
NAME = re.compile(r"(?<=[a-z,] )[A-Z][\w-]{2,}")  # a capital in mid-sentence
OPERATIONS = {"-": operator.sub, "*": operator.mul, "/": operator.truediv, "+": operator.add}
ROUNDING = 0.006  # an answer may be rounded to two places


def workings(run: Run) -> list[Step]:
    """Return the steps in which a run used a tool other than search."""
    return [step for step in run.steps if isinstance(step.action, ToolCall) and step.action.name != "search_docs"]


def supporting_passage(question: str, run: Run, evidence: Evidence) -> Doc | None:
    """Return the likeliest passage that holds all that the answer adds to the question, or the numbers of its sum."""
    claim = VERDICT_WORDS.sub("", run.answer or "")
    if working := _working(question, run, evidence):
        claim = working.input
    numbers = set(numbers_in(claim)) - set(numbers_in(_given(question, evidence)))
    # A yes or a no may fairly do no more than restate its question.
    words = main_terms(claim) - main_terms(question)
    if is_yes_or_no(question) or not words:
        words = main_terms(claim) or main_terms(question)

    def supports(passage: Doc) -> bool:
        text = full_text(passage)
        stated = set(numbers_in(text))
        if not numbers <= stated:
            return False
        if is_yes_or_no(question) and DENIAL.search(claim) and not DENIAL.search(text):
            return False  # the same words, with a "not" of its own
        if working:
            return bool(set(numbers_in(claim)) & stated)
        return bool(numbers) or len(words & main_terms(text)) / (len(words) or 1) >= 0.5

    return next((finding.passage for finding in evidence.findings if supports(finding.passage)), None)


def reading_flaws(
    question: str, run: Run, evidence: Evidence, verify_evidence: Callable[[str, list[str]], Verdict]
) -> list[str]:
    """Return what is wrong with an answer, worst first."""
    answer = run.answer or ""
    if not answer or is_refusal(answer):
        return [_pointing(evidence)] if evidence.sure else [] if answer else ["It gave no answer."]
    if answer.startswith("error"):
        return [f"The tool gave an {answer}"]
    texts = [_given(question, evidence), *(full_text(finding.passage) for finding in evidence.findings)]
    working = _working(question, run, evidence)
    flaws = verify_evidence(working.input if working else answer, texts).flaws
    known = main_terms(" ".join(texts))
    strangers = [name for name in NAME.findall(answer) if not main_terms(name) <= known]
    flaws += [f"The passages never mention {name}." for name in strangers[:1]]
    if evidence.needs_sum:
        flaws += _sum_flaws(question, answer, working, evidence)
    elif is_yes_or_no(question):
        flaws += _yes_or_no_flaws(question, answer, evidence)
    elif echoes(question, answer):
        flaws.append("It only repeats the question.")
    elif not any(_agrees(answer, finding.answer, question) for finding in evidence.contenders):
        flaws.append(_pointing(evidence))
    return flaws or ([] if supporting_passage(question, run, evidence) else [UNSUPPORTED])


def _given(question: str, evidence: Evidence) -> str:
    """Return what a sum may use without a passage to vouch for it."""
    return f"{question} {evidence.plan.known}" if evidence.plan else question


def _sum_flaws(question: str, answer: str, working: ToolCall | None, evidence: Evidence) -> list[str]:
    asked, used = quantities(question), set(numbers_in(working.input) if working else [])
    if asked and not used & set(asked):
        return [f"The question's {asked[0]:g} was never used in a calculation."]
    if working and asked and asks_what_is_left(question) and not re.search(r"\d\s*-", working.input):
        return ["The question asks what is left, which takes a subtraction."]
    if answer.startswith("-") and asks_what_is_left(question):
        return ["What is left cannot be below zero."]
    if answer.startswith("-") and asks_for_gap(question):
        return ["A difference cannot be below zero. Subtract the smaller number from the larger."]
    if asked and _ignores(evidence.best, used, question):
        return [f'The calculation does not use the "{evidence.best.answer}" that the passage seems to give.']
    return []


def _ignores(finding: Finding, used: set[float], question: str) -> bool:
    """Say whether a sum passes over the reader's figure. It may, for a rate in the question's own unit."""
    if is_its_rate(question, finding.passage["text"]) and not is_its_rate(question, finding.answer):
        return False
    found = set(numbers_in(finding.answer)) - {1}  # a sum with "1 for every 30" needs only the 30
    return bool(found) and not found & used


def _yes_or_no_flaws(question: str, answer: str, evidence: Evidence) -> list[str]:
    said = {word.lower() for word in VERDICT_WORDS.findall(answer)}
    verdict = yes_or_no(question, full_text(evidence.best.passage))
    if verdict.margin >= CLEAR_VERDICT and said != {verdict.text}:
        return [f'A passage seems to answer it with "{verdict.text}".']
    return []


def _working(question: str, run: Run, evidence: Evidence) -> ToolCall | None:
    """Return the sum behind an answer. The model may work it out itself, and give the calculator only the result."""
    call = _working_behind(run)
    if evidence.needs_sum and (call is None or (call.name == "calculate" and len(numbers_in(call.input)) == 1)):
        return _done_in_its_head(question, run.answer or "", evidence.best) or call
    return call


def _working_behind(run: Run) -> ToolCall | None:
    """Return the tool call whose result is in the answer."""
    given = numbers_in(run.answer or "")
    for _, action, result in reversed(workings(run)):
        values = [] if (result or "").startswith("error") else numbers_in(result or "")
        if isinstance(action, ToolCall) and any(abs(value - number) < ROUNDING for value in values for number in given):
            return action
    return None


def _done_in_its_head(question: str, answer: str, finding: Finding) -> ToolCall | None:
    """Return a sum that gives the answer from the question's number and the reader's. A copied number needs none."""
    new = set(numbers_in(answer)) - set(numbers_in(f"{question} {full_text(finding.passage)}"))
    if len(new) != 1:
        return None
    for pair in product(quantities(question), numbers_in(finding.answer)):
        for (left, right), (sign, apply) in product(permutations(pair), OPERATIONS.items()):
            if right and abs(apply(left, right) - min(new)) < ROUNDING:
                return ToolCall("calculate", f"{left:.12g} {sign} {right:.12g}")
    return None


def _agrees(answer: str, span: str, question: str) -> bool:
    """Say whether an answer has one of the numbers, or else one of the words, that the reader adds to the question."""
    if numbers := set(numbers_in(span)) - set(numbers_in(question)):
        return bool(numbers & set(numbers_in(answer)))
    words = main_terms(span) - main_terms(question)
    return not words or bool(words & main_terms(answer))


def _pointing(evidence: Evidence) -> str:
    return f'A passage seems to answer it with "{evidence.best.answer or evidence.best.passage["text"]}".'
