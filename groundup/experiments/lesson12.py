"""Lesson 12's experiment: every arm, on the same tasks, graded on answers that no loop sees."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any, NamedTuple

from acme_datasets import EXPENSE_NOTES, TWO_FACT_QUESTIONS
from groundup import reference
from groundup.experiments.recorded import as_recorded, handbook_library, handbook_search
from groundup.models.replay.tally import counting_calls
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


def _first_try(question: str) -> reference.Run:
    """Lesson 08's `rag_agent`, with a search that remembers its results."""
    tools: reference.Tools = {"search_docs": handbook_search, **reference.TOOLS}
    return reference.rag_agent(question, handbook_library(), tools)


def _experiment(name: str) -> Experiment:
    if name == "claims":
        roles = reference.draft_claim, reference.verify_claim, reference.judge_claim, reference.reflect
        return Experiment(
            [(item["note"], item["expected"]) for item in EXPENSE_NOTES["test"]],
            reference.make_arms(*roles, reference.draft_with_rules, ATTEMPTS),
            reference.claim_is_right,
        )
    if name == "agent":
        search, list_facts = handbook_search, cache(reference.needed_facts)  # one call lists a question's facts
        arms = reference.make_arms(
            reference.with_retries(_first_try, search),
            partial(reference.evaluate_run, search=search, list_facts=list_facts),
            reference.judge_run,
            reference.reflect_on_run,
            reference.with_retries(partial(reference.search_first, search=search, list_facts=list_facts), search),
            ATTEMPTS,
        )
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


def first_try_verdicts(name: str) -> dict[str, list[reference.Verdict | None]]:
    """Return what each check of lesson 10 says of each first try in the "claims" or "agent" experiment."""
    checks: dict[str, Callable[..., reference.Verdict | None]] = {
        "the schema": reference.verify_claim,
        "the judge": reference.judge_claim,
    }
    if name == "agent":
        checks = {
            "exact checks": reference.verify_run,
            "those, and needed facts": partial(reference.verify_facts, search=handbook_search),
            "the judge": reference.judge_run,
        }
    tries = list(zip(_experiment(name).tasks, run_arm(name, "first try").outcomes, strict=True))
    with as_recorded():
        return {label: [check(task, each.answer) for (task, _), each in tries] for label, check in checks.items()}


def run_experiment(name: str) -> dict[str, ArmResult]:
    """Run every arm of the "claims" or "agent" experiment on its test set."""
    return {arm: run_arm(name, arm) for arm in _experiment(name).arms}
