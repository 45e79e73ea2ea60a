"""The nouns of the course."""

from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

Doc = dict[str, str]  # has an "id", a "title" and a "text"
Question = dict[str, str]  # has a "kind", a "question", an "expected" answer and its "evidence"
Vector = list[float] | np.ndarray
VectorIndex = list[tuple[Doc, np.ndarray]]
SearchTool = Callable[[str], str]  # takes a query, and returns a passage on each line
Tools = dict[str, Callable[[str], str]]
Example = tuple[str, ...]  # a question, then the model's replies and the tools' results in turn

REFUSAL = "I cannot find that in the documents."


class Hit(NamedTuple):
    """One search result. A higher score is a better match."""

    score: float
    doc: Doc


class KeywordIndex(NamedTuple):
    """What BM25 needs to know about the documents, worked out once."""

    docs: list[Doc]
    counts: list[Counter[str]]  # for each document, how often each term occurs in it
    lengths: list[float]  # for each document, its length divided by the average length
    rarity: dict[str, float]  # for each term, its idf


class Library(NamedTuple):
    """The same passages, indexed both ways."""

    keyword_index: KeywordIndex
    vector_index: VectorIndex


class ToolCall(NamedTuple):
    """The model asks for a tool to be run."""

    name: str
    input: str


class Answer(NamedTuple):
    """The model has finished."""

    text: str


class Step(NamedTuple):
    """One turn of the model."""

    reply: str  # what the model wrote
    action: ToolCall | Answer  # what that meant
    result: str | None = None  # what the tool returned, if one was called


class Run(NamedTuple):
    """All that an agent did with one question."""

    answer: str | None
    steps: list[Step]
    status: str  # "answered" or "step_limit"


class Result(NamedTuple):
    """How a system did on one question."""

    item: Question
    answer: str | None
    correct: bool
    error: str | None = None


class Verdict(NamedTuple):
    """An evaluator's opinion of one answer."""

    score: float  # from 1 to 10
    flaws: list[str]  # worst first


class Attempt(NamedTuple):
    """One try at a task."""

    answer: Any
    verdict: Verdict | None  # None if the evaluator gave no valid verdict


class Outcome(NamedTuple):
    """How a Reflexion loop ended."""

    answer: Any  # the best attempt's
    score: float | None
    passed: bool
    attempts: list[Attempt]
    lessons: list[str]


class Difference(NamedTuple):
    """What changed between two systems on the same questions."""

    fixed: int  # wrong turned right
    broken: int  # right turned wrong
    gain: float  # the change in the share of right answers
    low: float  # the ends of a 95% interval for the gain
    high: float


class Memory(NamedTuple):
    """One thing that an agent keeps from run to run."""

    kind: str  # "fact", "episode" or "preference"
    entity: str  # what it is about, such as "travel budget"
    text: str  # the fact or the preference; for an episode, the task
    answer: str = ""  # for an episode, the answer that passed
    lesson: str = ""  # for an episode, what it took to get there
    confidence: float = 0.8  # from 0 to 1
    source: str = ""  # where it came from
    id: int | None = None  # the store gives it one


class ReflectionConfig(NamedTuple):
    """How hard one agent tries. Each field has a default, so a file need name only what it changes."""

    self_reflection: bool = True  # false: answer once, with no retry
    max_attempts: int = 1  # retries after the first attempt
    response_selection_mode: str = "best"  # or "aggregate" or "auto"
    return_internal_reflection_msg: bool = False  # true: show the flaws and lessons with the answer
