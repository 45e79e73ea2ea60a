"""Lesson 24's experiment: three ways to learn a prompt, each then scored once on the test notes."""

from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

from acme_datasets import EXPENSE_NOTES, VALIDATION_NOTES
from groundup import reference
from groundup.experiments.recorded import as_recorded
from groundup.models.replay.tally import counting_calls
from groundup.state.notices import progress

TRAIN = [item["note"] for item in EXPENSE_NOTES["dev"]]


class Learned(NamedTuple):
    rules: list[str]
    calls: int  # that it took to learn them
    validation: list[bool]
    test: list[bool]


def _validate(rules: list[str]) -> list[bool]:
    return reference.mark_claims(VALIDATION_NOTES, rules)


def _climb(propose: Callable[[list[str], int], str], rounds: int) -> list[str]:
    return reference.climb(propose, lambda rules: sum(_validate(rules)), rounds)[0]


def _playbook() -> list[str]:
    rules = [reference.propose_rule([], [failure]) for failure in reference.collect_failures(TRAIN, [])]
    return reference.playbook_rules(reference.count_rules(reference.distinct_rules(rules), _validate))


# Random edits draft no training notes, so the same number of calls buys them a fifth round.
METHODS: dict[str, Callable[[], list[str]]] = {
    "starting prompt": list,
    "random edits": partial(_climb, reference.rule_at_random, 5),
    "edits from failures": partial(_climb, partial(reference.rule_from_failures, TRAIN), 4),
    "playbook": _playbook,
}


@cache
def compare_learned_prompts() -> dict[str, Learned]:
    """Return what each method learned, and its marks. No method is given the test notes."""
    results = {}
    with as_recorded():
        for name in progress(list(METHODS), "Prompts"):
            with counting_calls() as calls:
                rules = METHODS[name]()
            test = reference.mark_claims(EXPENSE_NOTES["test"], rules)
            results[name] = Learned(rules, len(calls), _validate(rules), test)
    return results
