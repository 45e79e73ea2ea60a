"""Lesson 12's experiment: every arm, on the same tasks, graded on answers that no loop sees."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any, NamedTuple

from acme_datasets import EXPENSE_NOTES, TWO_FACT_QUESTIONS
from groundup import reference
from groundup.experiments.recorded import as_recorded, handbook_library
from groundup.models.tally import counting_calls
from groundup.state.errors import GroundupError
from groundup.state.notices import progress

ATTEMPTS = 2


class ArmResult(NamedTuple):
    marks: list[bool]  # which tasks ended with a right answer
    calls: int
    outcomes: list[reference.Outcome]


class Experiment(NamedTuple):
    tasks: list[tuple[str, Any]]  # each task, and the answer key that only `grade` sees
    arms: dict[str, dict[str, Any]]
    grade: Callable[[Any, Any], bool]


def run_is_right(run: reference.Run, item: reference.Question) -> bool:
    """A retry may word its refusal in its own way, and its arm must not lose a mark for that."""
    if not run.answer or run.answer.startswith("EVIDENCE:"):  # it never gave an ANSWER
        return False
    if item["expected"] == "":
        return reference.refuses(run) or reference.declines(item["question"], run.answer)
    return reference.is_correct(run.answer, item["expected"])


def _experiment(name: str) -> Experiment:
    if name == "claims":
        roles = reference.draft_claim, reference.verify_claim, reference.judge_claim, reference.reflect
        return Experiment(
            [(item["note"], item["expected"]) for item in EXPENSE_NOTES["test"]],
            reference.make_arms(*roles, reference.CLAIM_RULES, ATTEMPTS),
            reference.claim_is_right,
        )
    if name == "agent":
        generate = partial(reference.attempt_question, library=handbook_library())
        others = reference.verify_run, reference.judge_run, reference.reflect_on_run
        arms = reference.make_arms(generate, *others, [], ATTEMPTS)
        del arms["rules up front"]  # the agent's own prompt states its rules, so this would be the first try again
        return Experiment([(item["question"], item) for item in TWO_FACT_QUESTIONS["test"]], arms, run_is_right)
    raise GroundupError(f'There is no experiment called {name!r}. Choose "claims" or "agent".')


@cache
def run_arm(name: str, arm: str) -> ArmResult:
    """Run one arm of the "claims" or "agent" experiment on its test set."""
    tasks, arms, grade = _experiment(name)
    if arm not in arms:
        raise GroundupError(f"The {name} experiment has no arm called {arm!r}. Choose from: {', '.join(arms)}.")
    with as_recorded(), counting_calls() as calls:
        outcomes = [reference.run_reflexion_loop(task, **arms[arm]) for task, _ in progress(tasks, f"{name}, {arm}")]
    with as_recorded():  # a call that marks is no part of an arm's cost
        marks = [grade(outcome.answer, key) for outcome, (_, key) in zip(outcomes, tasks, strict=True)]
    return ArmResult(marks, len(calls), outcomes)


def run_experiment(name: str) -> dict[str, ArmResult]:
    """Run every arm of the "claims" or "agent" experiment on its test set."""
    return {arm: run_arm(name, arm) for arm in _experiment(name).arms}
