"""Lesson 18's experiment: the team, the systems that it is made from, and the team with a part changed."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from acme_datasets import TEST_SET
from groundup.experiments.recorded import as_recorded, handbook_library
from groundup.models.replay.tally import counting_calls
from groundup.reference import grounded_rag, is_correct, rag_agent
from groundup.reference.lesson18 import TeamRun, coordinate, make_team, route_by_rule
from groundup.state.errors import GroundupError
from groundup.state.notices import progress


class Scored(NamedTuple):
    marks: list[bool]
    calls: int
    runs: list[TeamRun]  # a system that is not a team has no hand-overs


def _rag(question: str) -> TeamRun:
    return TeamRun(grounded_rag(question, handbook_library().vector_index), [])


def _agent(question: str) -> TeamRun:
    return TeamRun(rag_agent(question, handbook_library()).answer or "", [])


def _team_with(**members: Callable[[str], str]) -> Callable[[str], TeamRun]:
    return lambda question: coordinate(question, make_team(handbook_library().vector_index) | members)


def _rag_or_agent(question: str) -> TeamRun:
    return _agent(question) if route_by_rule(question) == "calculate" else _rag(question)


SYSTEMS: dict[str, Callable[[str], TeamRun]] = {
    "grounded RAG": _rag,
    "single agent": _agent,
    "team": _team_with(),
    "team, rule for router": _team_with(router=route_by_rule),
    "rule, RAG or agent": _rag_or_agent,
}


@cache
def score_system(name: str) -> Scored:
    """Run one of SYSTEMS on the test set. A replayed reply counts as a call, like any other."""
    if name not in SYSTEMS:
        raise GroundupError(f"There is no system called {name!r}. Choose one of: {', '.join(map(repr, SYSTEMS))}.")
    with as_recorded(), counting_calls() as calls:
        runs = [SYSTEMS[name](item["question"]) for item in progress(TEST_SET, name)]
    marks = [is_correct(run.answer, item["expected"]) for run, item in zip(runs, TEST_SET, strict=True)]
    return Scored(marks, len(calls), runs)
