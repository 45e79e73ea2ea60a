"""Lesson 26's answers: what one agent said of three sets of documents, and whether it was right."""

from functools import cache, partial
from typing import NamedTuple

from acme_datasets import GATE_SETS
from groundup import reference
from groundup.experiments.recorded import as_recorded
from groundup.state.errors import GroundupError
from groundup.state.notices import progress


class MarkedRun(NamedTuple):
    question: str
    run: reference.Run
    right: bool


@cache
def answers_on(name: str) -> list[MarkedRun]:
    """Run `search_first` on one of GATE_SETS, and return the runs that gave an answer. A refusal needs no gate."""
    if name not in GATE_SETS:
        raise GroundupError(f"There are no documents called {name!r}. Choose from: {', '.join(GATE_SETS)}.")
    docs, questions = GATE_SETS[name]
    search, marked = partial(reference.search_docs, library=reference.build_library(docs)), []
    for item in progress(questions, name):
        with as_recorded():
            run = reference.search_first(item["question"], search)
        if run.answer and not reference.refuses(run):
            right = reference.is_correct(run.answer, item["expected"])
            marked.append(MarkedRun(item["question"], run, right))
    return marked
