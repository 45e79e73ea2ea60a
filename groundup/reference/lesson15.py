"""Lesson 15: test the questions, set the gate, and see what a change changed."""

from collections.abc import Callable

from groundup.reference.given.types import Doc, Question, Result
from groundup.reference.lesson05 import choose_threshold, is_correct


def unfindable(questions: list[Question], passages: list[Doc]) -> list[str]:
    """Return the text of each question whose expected answer is in none of the passages, in order.

    A passage holds it if `is_correct(passage["text"], item["expected"])`.
    Skip a question whose `expected` is empty: it is meant to have no answer.
    """
    missing = []
    for item in questions:
        if item["expected"] != "" and not any(is_correct(passage["text"], item["expected"]) for passage in passages):
            missing.append(item["question"])
    return missing


def calibrate_gate(questions: list[Question], nearest: Callable[[str], float], room: float = 0.05) -> float:
    """Return a threshold for some documents. `nearest(question)` gives the score of the nearest passage.

    Split the scores by whether a question has an expected answer, and let
    `choose_threshold(answerable, unanswerable, candidates)` pick, with only the answerable scores as candidates.
    Return its pick less `room`, rounded to two decimals.
    Raise ValueError unless there are questions of both kinds.
    """
    answerable = [nearest(item["question"]) for item in questions if item["expected"] != ""]
    unanswerable = [nearest(item["question"]) for item in questions if item["expected"] == ""]
    if not answerable or not unanswerable:
        raise ValueError("To set a gate, you need some questions that have an answer and some that have none.")
    return round(choose_threshold(answerable, unanswerable, answerable) - room, 2)


def what_changed(before: list[Result], after: list[Result]) -> tuple[list[str], list[str]]:
    """Return the questions that were fixed and those that were broken, as two lists of text in the order of `after`.

    Match results by `result.item["question"]`, not by position. Leave out a question that is not in both runs.
    """
    was_right = {result.item["question"]: result.correct for result in before}
    fixed, broken = [], []
    for result in after:
        question = result.item["question"]
        if question in was_right and result.correct and not was_right[question]:
            fixed.append(question)
        if question in was_right and was_right[question] and not result.correct:
            broken.append(question)
    return fixed, broken
