"""Lesson 11: try, check, draw a lesson, and try again."""

from collections.abc import Callable, Sequence
from typing import Any

from groundup.models import Message, ask
from groundup.reference.given.reflector_wording import REFLECTOR_EXAMPLES, REFLECTOR_RULE
from groundup.reference.given.types import Attempt, Doc, Outcome, Verdict
from groundup.reference.lesson05 import GROUNDED_EXAMPLES, grounded_prompt

TEMPERATURES = {"generator": 0.0, "evaluator": 0.0, "reflector": 0.2, "regenerator": 0.5}


def reflector_context(task: Any, answer: Any, flaws: list[str]) -> list[Message]:
    """Return the messages that ask for a lesson from one failed attempt."""
    report = "\n- ".join([f"Task: {task}\nFailed answer: {answer}\nFlaws:", *flaws])
    return [{"role": "system", "content": REFLECTOR_RULE}, *REFLECTOR_EXAMPLES, {"role": "user", "content": report}]


def reflect(task: Any, answer: Any, flaws: list[str]) -> str:
    """Return a lesson, on one line, from a failed answer. With no flaws, return "" without calling the model.

    The flaws come worst first. `ask` once, at the reflector's temperature, with `reflector_context`
    for the worst three. Turn every run of spaces and newlines in the reply into one space.
    """
    if not flaws:
        return ""
    reply = ask(reflector_context(task, answer, flaws[:3]), temperature=TEMPERATURES["reflector"])
    return " ".join(reply.split())


def regenerator_context(question: str, docs: list[Doc], lessons: Sequence[str]) -> list[Message]:
    """Return `grounded_prompt(question, docs, GROUNDED_EXAMPLES)`, with the lessons added.

    Each lesson goes at the end of the last message, on a new line that starts with "Lesson: ".
    Everything else, the grounding rule above all, stays as it was.
    """
    messages = grounded_prompt(question, docs, GROUNDED_EXAMPLES)
    for lesson in lessons:
        messages[-1]["content"] += f"\nLesson: {lesson}"
    return messages


def add_lesson(lessons: list[str], lesson: str) -> list[str]:
    """Return a new list of the last three lessons, with this one added unless it is empty or already there."""
    if not lesson or lesson in lessons:
        return lessons[-3:]
    return [*lessons, lesson][-3:]


def run_reflexion_loop(
    task: Any,
    *,
    generate: Callable[[Any, list[str], int], Any],
    evaluate: Callable[[Any, Any], Verdict | None],
    reflect: Callable[[Any, Any, list[str]], str],
    max_iterations: int = 3,
    score_threshold: float = 8,
) -> Outcome:
    """Try a task until an answer scores `score_threshold` or more, at most `max_iterations` times.

    Each attempt, counted from 0, calls `generate(task, lessons, attempt)` and `evaluate(task, answer)`,
    and is recorded as an Attempt. A pass ends the loop. After a failure, if another attempt will
    follow, get a lesson from `reflect(task, answer, flaws)` and keep it with `add_lesson`.
    A verdict of None is no pass, and nothing to reflect on. Return `best_outcome(...)` of the attempts.
    """
    attempts: list[Attempt] = []
    lessons: list[str] = []
    for attempt in range(max_iterations):
        answer = generate(task, lessons, attempt)
        verdict = evaluate(task, answer)
        attempts.append(Attempt(answer, verdict))
        if verdict is not None and verdict.score >= score_threshold:
            break
        if verdict is not None and attempt + 1 < max_iterations:
            lessons = add_lesson(lessons, reflect(task, answer, verdict.flaws))
    return best_outcome(attempts, lessons, score_threshold)


def best_outcome(attempts: list[Attempt], lessons: list[str], score_threshold: float) -> Outcome:
    """Return the Outcome of the attempt with the highest score. The earlier attempt wins a tie.

    An attempt whose verdict is None ranks below every other; if it is all there is, the score is None.
    The outcome has passed if its score is `score_threshold` or more. Raise ValueError if there are no attempts.
    """
    if not attempts:
        raise ValueError("There must be at least one attempt: set max_iterations to 1 or more.")
    best = max(attempts, key=lambda attempt: attempt.verdict.score if attempt.verdict else float("-inf"))
    score = best.verdict.score if best.verdict else None
    return Outcome(best.answer, score, score is not None and score >= score_threshold, attempts, lessons)
