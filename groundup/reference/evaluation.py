"""Lessons 08 and 12: score a system, and say how far to trust the score."""

import math
from collections.abc import Callable

from groundup.reference.given.intervals import paired_interval
from groundup.reference.given.refusals import is_refusal
from groundup.reference.given.types import Difference, Question, Result, Run
from groundup.reference.grading import is_correct


def evaluate_system(system: Callable[[str], str | None], questions: list[Question]) -> list[Result]:
    """Return a Result for each item of `questions`, in order.

    Give the system only `item["question"]`, and grade with `is_correct(answer, item["expected"])`.
    No answer (None) is wrong. If the system raises any exception, record no answer, wrong, and the
    exception's message as the error; then go on to the next question.
    """
    results = []
    for item in questions:
        try:
            answer = system(item["question"])
        except Exception as error:
            results.append(Result(item, None, False, str(error)))
        else:
            results.append(Result(item, answer, answer is not None and is_correct(answer, item["expected"])))
    return results


def wilson_interval(correct: int, total: int, z: float = 1.96) -> tuple[float, float]:
    """Return (low, high), the range of true rates that could plausibly give `correct` out of `total`.

    With p = correct / total, the ends are (centre - spread) / scale and (centre + spread) / scale:
        centre = p + z**2 / (2 * total)
        spread = z * math.sqrt(p * (1 - p) / total + z**2 / (4 * total**2))
        scale  = 1 + z**2 / total
    With a total of 0 we know nothing, so return (0.0, 1.0).
    """
    if total == 0:
        return 0.0, 1.0
    p = correct / total
    centre = p + z**2 / (2 * total)
    spread = z * math.sqrt(p * (1 - p) / total + z**2 / (4 * total**2))
    scale = 1 + z**2 / total
    return max(0.0, (centre - spread) / scale), min(1.0, (centre + spread) / scale)


def failure_cause(item: Question, run: Run) -> str:
    """Return the first thing that went wrong in a run whose answer was not right."""
    if run.answer is None:
        return "ran out of steps"
    if item["expected"] == "":
        return "answered when it should have refused"
    if not any(item["evidence"] in (step.result or "") for step in run.steps):
        return "never saw the evidence"
    if is_refusal(run.answer):
        return "saw the evidence, and refused"
    if item["kind"] in ("arithmetic", "dates"):
        return "saw the evidence, and got the sum wrong"
    return "saw the evidence, and misread it"


def paired_difference(before: list[bool], after: list[bool]) -> Difference:
    """Compare two systems question by question. Each list says which questions one of them got right.

    Count the questions that were fixed (wrong before, right after) and broken (the reverse).
    The gain is (fixed - broken) / total, and `paired_interval(fixed, broken, total)` gives its low
    and high. Raise ValueError if the lists are empty or differ in length.
    """
    if not before or len(before) != len(after):
        raise ValueError(f"Need two equally long lists of results, but got {len(before)} and {len(after)}.")
    fixed = sum(new and not old for old, new in zip(before, after))
    broken = sum(old and not new for old, new in zip(before, after))
    low, high = paired_interval(fixed, broken, len(before))
    return Difference(fixed, broken, (fixed - broken) / len(before), low, high)
