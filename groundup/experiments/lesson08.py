"""Lesson 08's experiments: the reference agent on the test questions, runs to read, and a repair."""

from functools import cache

from acme_datasets import DEV_SET, HANDBOOK, TEST_SET, TRAVEL_QUESTIONS
from groundup.experiments.recorded import as_recorded, handbook_library
from groundup.reference import Library, Question, Run, build_library, in_force, is_correct, rag_agent
from groundup.state.notices import progress

HARDER = [item for item in DEV_SET if item["kind"] in ("paraphrase", "arithmetic", "near-miss")]
TO_READ = 20


def _runs(items: list[Question], library: Library) -> list[Run]:
    with as_recorded():
        return [rag_agent(item["question"], library) for item in progress(items, "agent")]


def _marks(items: list[Question], runs: list[Run]) -> list[bool]:
    return [is_correct(run.answer or "", item["expected"]) for item, run in zip(items, runs, strict=True)]


@cache
def agent_runs() -> list[Run]:
    """Return the agent's run on each test question, in order."""
    return _runs(TEST_SET, handbook_library())


@cache
def runs_to_read() -> list[tuple[Question, Run]]:
    """Return every wrong run on the harder dev questions and those on travel, among enough right ones to make 20."""
    items = HARDER + TRAVEL_QUESTIONS["dev"]
    runs = _runs(items, handbook_library())
    marks = _marks(items, runs)
    right = [place for place, mark in enumerate(marks) if mark]
    wanted = TO_READ - marks.count(False)
    kept = {right[number * len(right) // wanted] for number in range(wanted)}
    return [(items[place], runs[place]) for place, mark in enumerate(marks) if place in kept or not mark]


@cache
def marks_of_repair() -> dict[str, tuple[list[bool], list[bool]]]:
    """Return the marks on two test sets, with the whole handbook and then with only what is `in_force`."""
    repaired = build_library(in_force(HANDBOOK))
    travel = TRAVEL_QUESTIONS["test"]
    before = {"hotels and meals": (travel, _runs(travel, handbook_library())), "the usual 60": (TEST_SET, agent_runs())}
    return {
        name: (_marks(items, runs), _marks(items, _runs(items, repaired))) for name, (items, runs) in before.items()
    }
