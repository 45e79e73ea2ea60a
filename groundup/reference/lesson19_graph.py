"""What lesson 19's graph is given: its state, its two memory nodes, and a file for its checkpoints."""

import os
import sqlite3
from collections.abc import Callable
from typing import Any, TypedDict

from groundup.reference.given.types import Answer, Attempt, Memory, Outcome, Run, Step, ToolCall, Verdict
from groundup.reference.lesson11 import best_outcome
from groundup.reference.lesson13 import learn, worked_examples
from groundup.state.database import WAIT_SECONDS, transaction
from groundup.state.extras import require_extra
from groundup.state.paths import home

CHECKPOINT_FORMAT = 1  # of LoopState and the names of the nodes. The tables are LangGraph's own.
# Reading a checkpoint rebuilds these classes, and no others of ours.
CHECKPOINT_TYPES = (Attempt, Verdict, Outcome, Run, Step, ToolCall, Answer)


class LoopState(TypedDict, total=False):
    """All that the loop knows between two steps."""

    task: str
    max_iterations: int
    score_threshold: float
    examples: list[tuple[str, str]]  # recalled from the store
    preferences: list[str]  # recalled from the store
    answer: Any  # the latest draft
    attempts: list[Attempt]  # the drafts that have been evaluated
    lessons: list[str]
    outcome: Outcome  # there only at the end


def opening_state(task: str, max_iterations: int = 3, score_threshold: float = 8) -> LoopState:
    """Return the state of a loop that has done nothing yet."""
    if max_iterations < 1:
        raise ValueError("There must be at least one attempt: set max_iterations to 1 or more.")
    return LoopState(task=task, max_iterations=max_iterations, score_threshold=score_threshold, attempts=[], lessons=[])


class MemoryNodes:
    """The graph's first node and its last, and what all the nodes share."""

    def __init__(self, store: Any, entity: str, *, generate: Callable, evaluate: Callable, reflect: Callable) -> None:
        self.store, self.entity = store, entity
        self.generator, self.evaluator, self.reflector = generate, evaluate, reflect
        load_langgraph()  # with its tracing service turned off

    def retrieve(self, state: LoopState) -> LoopState:
        examples = worked_examples(self.store.search(state["task"]))
        trusted = [m for m in self.store.about(self.entity) if m.confidence >= 0.5]
        preferences = [m.text for m in trusted if m.kind == "preference"]
        return {"examples": examples, "preferences": preferences}

    def write_memory(self, state: LoopState) -> LoopState:
        task, lessons = state["task"], state["lessons"]
        outcome = best_outcome(state["attempts"], lessons, state["score_threshold"])
        episode = Memory("episode", self.entity, task, outcome.answer, " ".join(lessons))
        learn(self.store, episode._replace(source="verifier"), outcome.passed)
        return {"outcome": outcome}


def load_langgraph() -> None:
    """Import LangGraph, and keep it from sending runs to LangSmith, whatever the environment says."""
    require_extra("frameworks")
    import langgraph.checkpoint.sqlite
    import langgraph.graph  # noqa: F401
    import langsmith

    langsmith.configure(enabled=False)
    for name in ("LANGCHAIN_TRACING", "LANGCHAIN_HANDLER"):  # with tracing off, these old switches make a run raise
        os.environ.pop(name, None)


class _Connection(sqlite3.Connection):
    def __del__(self) -> None:
        self.close()  # a notebook never says that it has finished with a graph


def open_checkpoints() -> Any:
    """Return LangGraph's SqliteSaver, on a file among the learner's state. It never uses pickle."""
    load_langgraph()
    from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
    from langgraph.checkpoint.sqlite import SqliteSaver

    path = home() / "checkpoints.sqlite"
    with transaction(path, CHECKPOINT_FORMAT, ()):  # refuses a damaged or newer file
        pass
    # LangGraph writes from a thread of its own, under its own lock.
    connection = sqlite3.connect(path, timeout=WAIT_SECONDS, check_same_thread=False, factory=_Connection)
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("PRAGMA synchronous = NORMAL")  # a killed process loses nothing; a power cut, the last steps
    serializer = JsonPlusSerializer(pickle_fallback=False, allowed_msgpack_modules=CHECKPOINT_TYPES)
    return SqliteSaver(connection, serde=serializer)
