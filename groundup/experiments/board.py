"""The scoreboard: each system built so far, in its reference form, on the test questions."""

from collections.abc import Callable
from functools import cache, partial

from acme_datasets import HANDBOOK, TEST_SET
from groundup import reference
from groundup.experiments.lesson05 import naive_answer
from groundup.experiments.lesson08 import agent_runs
from groundup.experiments.lesson12 import run_arm
from groundup.experiments.recorded import as_recorded, handbook_library
from groundup.reference import Hit, Library
from groundup.state.errors import GroundupError
from groundup.views.display import Picture
from groundup.views.rates import plot_panels

TOP = 3


@cache
def _whole_documents() -> Library:
    return Library(reference.build_bm25(HANDBOOK), reference.index_documents(HANDBOOK))


def _found(search: Callable[[str], list[Hit]]) -> list[bool]:
    ranks = reference.evidence_ranks(lambda question: [hit.doc for hit in search(question)], TEST_SET)
    return [rank is not None for rank in ranks]


def _right(system: Callable[[str], str | None]) -> list[bool]:
    results = reference.evaluate_system(system, TEST_SET)
    # A missing recording must not pass for a wrong answer.
    if errors := [result.error for result in results if result.error]:
        raise GroundupError(errors[0])
    return [result.correct for result in results]


def _by_word_counts(question: str) -> list[Hit]:
    return [Hit(0, doc) for doc in reference.find_relevant_docs(question, HANDBOOK)]


def _by_bm25() -> list[bool]:
    index = reference.build_bm25(HANDBOOK)
    return _found(lambda question: reference.bm25_search(question, index, TOP))


def _by_meaning(library: Library) -> list[bool]:
    return _found(lambda question: reference.retrieve(question, library.vector_index, TOP))


def _by_both(library: Library) -> list[bool]:
    return _found(lambda question: reference.hybrid_search(question, *library, TOP))


def _by_grounded_rag() -> list[bool]:
    return _right(lambda question: reference.grounded_rag(question, handbook_library().vector_index))


def _by_agent() -> list[bool]:
    answers = {item["question"]: run.answer for item, run in zip(TEST_SET, agent_runs(), strict=True)}
    return _right(answers.get)


def _by_arm(arm: str) -> list[bool]:
    return run_arm("agent", arm).marks


# Each row has the lesson in which it joins the board, and how to mark it.
Rows = dict[str, tuple[int, Callable[[], list[bool]]]]
SEARCHES: Rows = {
    "word counts (best 1)": (2, lambda: _found(_by_word_counts)),
    "BM25": (2, _by_bm25),
    "embeddings": (3, lambda: _by_meaning(_whole_documents())),
    "hybrid": (3, lambda: _by_both(_whole_documents())),
    "embeddings, chunks": (4, lambda: _by_meaning(handbook_library())),
    "hybrid, chunks": (4, lambda: _by_both(handbook_library())),
}
ANSWERERS: Rows = {
    "naive RAG": (5, lambda: _right(naive_answer)),
    "grounded RAG": (5, _by_grounded_rag),
    "agent": (8, _by_agent),
}
RETRIES: Rows = {
    arm: (12, partial(_by_arm, arm)) for arm in ("first try", "plain retry", "Reflexion", "no loop", "loop on top")
}
PANELS = {
    f"Evidence found in the top {TOP}": SEARCHES,
    "Questions answered right": ANSWERERS,
    "Two-fact questions right": RETRIES,
}


@cache
def marks_of(system: str) -> list[bool]:
    """Return which test questions a row of the scoreboard got right. A search has only the answerable ones."""
    with as_recorded():
        return (SEARCHES | ANSWERERS | RETRIES)[system][1]()


def scoreboard(lesson: int) -> Picture:
    """Draw the scoreboard as it stands at the end of a lesson."""
    panels = {
        title: {name: marks_of(name) for name, (since, _) in rows.items() if since <= lesson}
        for title, rows in PANELS.items()
    }
    if not any(panels.values()):
        raise GroundupError("The scoreboard opens in lesson 2.")
    return plot_panels({title: marks for title, marks in panels.items() if marks})
