"""The finished agent: recall, answer, verify, reflect and learn."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, Self

from groundup.assistant.config import Config
from groundup.assistant.index import Index
from groundup.assistant.response import Response, attempt_lines, verdict_line
from groundup.assistant.search import LoopSearch, MatrixSearch, SearchEngine, keyword_segment, segment_of
from groundup.assistant.store_search import StoreSearch, private_collection
from groundup.assistant.strategies import OPENINGS, Reading, ToolUse
from groundup.checks.resolver import Resolver
from groundup.documents.question_schema import MAX_QUESTION_CHARACTERS
from groundup.models.local.openings import keeping_openings
from groundup.models.replay.recordings import caching_in
from groundup.models.request import digest
from groundup.reference import (
    REFUSAL,
    Answer,
    Attempt,
    Doc,
    Gate,
    Memory,
    Outcome,
    Run,
    Step,
    Verdict,
    full_text,
    merge_answers,
    passages_seen,
    recall_lessons,
    refuses,
)
from groundup.state.errors import GroundupError
from groundup.stores import Store, open_store

Trace = Callable[[str], None]


class Assistant:
    """Answers questions from documents. With `mine=True` it runs on the learner's functions where they pass.

    Given a list of documents it keeps no index and no memory. `Assistant.open` keeps both for its path.
    Given a `store`, it makes that hold its passages' vectors and nothing else, and searches there.
    """

    def __init__(
        self,
        docs: list[dict[str, Any]],
        *,
        mine: bool = False,
        config: Config = Config(),  # noqa: B008 (it cannot be changed)
        index: Index | None = None,
        store: Store | None = None,
    ) -> None:
        self.config, self.parts = config, Resolver(mine)
        self._mine, self.index, self._store = mine, index, store
        self.name = index.name if index else ""
        self.cache = index.cache if index else None
        self._run, self._sources_of = self.parts["run_configured"], self.parts["sources_of"]
        self._gate_answer = self.parts["gate_answer"]
        self._take_in(docs)
        self.memory: Any = None
        if index and config.memory:
            self.memory, self._learn = self.parts["LessonStore"](self.name), self.parts["learn"]

    @classmethod
    def open(
        cls,
        path: str | os.PathLike[str],
        *,
        mine: bool = False,
        config: Config = Config(),  # noqa: B008
        store: str | None = None,
        collection: str | None = None,
        leave_out: str | None = None,
        confined: bool = False,
    ) -> Self:
        """Return the agent for a file or a folder. Only what has changed is read again, now and at each question.

        `store` is an address for `open_store`. Agents that name the same `collection` there share its vectors.
        `leave_out` is a file that the agent must not see, such as the answer key of its exam.
        If `confined`, it follows no link out of the folder.
        """
        index = Index(path, confined=confined, leave_out=leave_out)
        docs = index.documents()
        if store is None:
            return cls(docs, mine=mine, config=config, index=index)
        with ExitStack() as on_failure:
            name = private_collection(index.name) if collection is None else collection
            opened = on_failure.enter_context(open_store(store, name))
            assistant = cls(docs, mine=mine, config=config, index=index, store=opened)
            on_failure.pop_all()
        return assistant

    def close(self) -> None:
        """Let go of the store, if there is one."""
        if isinstance(self.search, StoreSearch):
            self.search.store.close()

    def find(self, query: str) -> list[Doc]:
        """Return the passages that the `read` strategy would be given. No chat model is called."""
        with self.in_use():
            settings = self.config.threshold, self.config.passages
            return list(self.parts["find_passages"](checked(query), self.search.search, *settings))

    def ask(self, question: str, trace: Trace | None = None) -> Response:
        """Answer, or refuse. `trace` is called with each line of each attempt, verdict and lesson as it happens."""
        with self.in_use(), keeping_openings(OPENINGS):
            return self._answer(checked(question), trace)

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Inside the block, the files are as they are now, and what a model makes of them is kept with their index."""
        if index := self.index:
            index.require_kept()
            if index.is_stale():
                self._read_again(index)
        try:
            with caching_in(self.cache):
                yield
        finally:
            if index and index.is_forgotten():  # while the model was at work
                shutil.rmtree(index.cache, ignore_errors=True)

    def _read_again(self, index: Index) -> None:
        try:
            if (docs := index.documents()) != self.docs:
                self._take_in(docs)
        except BaseException:  # Ctrl-C too: the old passages must not pass for current ones
            index.make_stale()
            raise

    def _answer(self, question: str, trace: Trace | None) -> Response:
        lines: list[str] = []

        def say(line: str) -> None:
            lines.append(line)
            if trace:
                trace(line)

        gate = self._new_gate()
        outcome = self._run(question, self.config.self_reflection_config, **self._roles(question, gate, say))
        run, shows = outcome.answer, self.config.self_reflection_config.return_internal_reflection_msg
        if not run.answer or refuses(run):
            return Response(REFUSAL, "refused", [], [], outcome, lines, shows)
        seen = self._seen(run)
        sources, (confidence, flaws) = self._sources_of(run, seen), gate(question, run)
        say(f"Confidence: {confidence:.2f}")
        if flaws:
            nearest = next(iter(seen or [hit.doc for hit in self.search.search(question, 1).hits]), None)
            return Response(run.answer, "unverified", sources, flaws, outcome, lines, shows, confidence, nearest)
        if self.memory and outcome.lessons and not (self.index and self.index.is_forgotten()):
            self._remember(question, outcome, sources[0])
        return Response(run.answer, "answered", sources, [], outcome, lines, shows, confidence)

    def _seen(self, run: Run) -> list[Doc]:
        return [self._by_text[text] for text in passages_seen(run) if text in self._by_text]

    def _new_gate(self) -> Gate:
        """Return the gate for one question. It judges each run once, however often it is asked."""
        judged: dict[str, tuple[float, list[str]]] = {}

        def gate(question: str, run: Run) -> tuple[float, list[str]]:
            if repr(run) not in judged:
                sources = self._sources_of(run, self._seen(run))
                judged[repr(run)] = self._gate_answer(question, run, sources, self.config.min_confidence)
            return judged[repr(run)]

        return gate

    def _roles(self, question: str, gate: Gate, say: Trace) -> dict[str, Any]:
        """Return the loop's functions, each of which reports what it did."""
        recalled = self._recall(question)
        roles = self._strategy.roles(recalled, gate)
        for lesson in recalled:
            say(f"Recalled: {lesson}")

        def generate(task: str, lessons: list[str], attempt: int) -> Run:
            run = roles.generate(task, lessons, attempt)
            if isinstance(self.search, StoreSearch):
                self.search.raise_any_failure()
            for line in attempt_lines(f"Attempt {attempt + 1}", run):
                say(line)
            return run

        def evaluate(task: str, run: Run) -> Verdict:
            verdict = roles.evaluate(task, run)
            say(verdict_line(verdict))
            return verdict

        def reflect(task: str, run: Run, flaws: list[str]) -> str:
            lesson = roles.reflect(task, run, flaws)
            say(f"Lesson: {lesson}")
            return lesson

        def merge(task: str, attempts: list[Attempt]) -> Run:
            text = merge_answers(task, attempts)
            say(f"Merged the attempts: {text}")
            steps = [step for run, _ in attempts for step in run.steps]  # it rests on their evidence
            return Run(text, [*dict.fromkeys(steps), Step(text, Answer(text))], "answered")

        return {"generate": generate, "evaluate": evaluate, "reflect": reflect, "merge": merge}

    def _recall(self, question: str) -> list[str]:
        if not self.memory or not self.config.self_reflection_config.self_reflection:
            return []

        def is_current(episode: Memory) -> bool:
            return any(episode.source == _origin(each) for each in self.chunks if each["source"] == episode.entity)

        return recall_lessons(self.memory, question, is_current)

    def _remember(self, question: str, outcome: Outcome, passage: Doc) -> None:
        """Keep the last lesson, if the attempt that followed it passed."""
        run, verdict = outcome.attempts[-1]
        episode = Memory("episode", passage["source"], question, run.answer or "", outcome.lessons[-1])
        self._learn(self.memory, episode._replace(source=_origin(passage)), verdict is not None and not verdict.flaws)

    def _take_in(self, docs: list[dict[str, Any]]) -> None:
        with caching_in(self.cache):
            self.search = self._searchable(docs)
        self.docs, self.chunks = docs, self.search.passages
        strategy = Reading if self.config.strategy == "read" else ToolUse
        self._strategy = strategy(self.search, self.config, self.parts)
        self._by_text = {full_text(passage): passage for passage in reversed(self.chunks)}

    def _searchable(self, docs: list[dict[str, Any]]) -> SearchEngine:
        words, store = self.config.passage_words, self._store
        if self.index and not self._mine:
            segments = self.index.segments(docs, words, embedded=not store)
            return StoreSearch(segments, store) if store else MatrixSearch(segments)
        passages = [passage for doc in docs for passage in self.parts["passages_of"](doc, words)]
        if store:
            return StoreSearch([keyword_segment(passages)], store)
        return LoopSearch(passages, self.parts) if self._mine else MatrixSearch([segment_of(passages)])


def _origin(passage: Doc) -> str:
    """Name a passage by its words, so that a lesson is no longer recalled once they have been edited."""
    return f"passage {digest([passage['source'], passage['text']])[:8]}"


def checked(question: str) -> str:
    """Return a question on one line, or raise if it is empty or too long."""
    if not question.strip():
        raise GroundupError('The question is empty. Put it in quotes, as in "How much leave do I get?"')
    if len(question) > MAX_QUESTION_CHARACTERS:
        raise GroundupError(
            f"The question has {len(question):,} characters, and the limit is {MAX_QUESTION_CHARACTERS:,}. Shorten it."
        )
    return " ".join(question.encode("utf-8", "replace").decode("utf-8").split())
