"""The two ways to answer. Each hands a search to the lessons' functions, and adds nothing of its own."""

from collections.abc import Callable
from functools import lru_cache, partial

from groundup.assistant.config import Config
from groundup.assistant.search import LoopSearch, Search
from groundup.checks.resolver import Resolver
from groundup.reference import (
    AGENT_RULE,
    DOCUMENT_EXAMPLES,
    NOTHING_FOUND,
    Doc,
    Run,
    full_text,
    queries_in,
    search_step,
)


class Reading:
    """Lesson 05's single call, on the passages that lesson 15's `find_passages` chooses."""

    def __init__(self, search: Search, config: Config, parts: Resolver) -> None:
        self._find: Callable[[str], list[Doc]] = partial(
            parts["find_passages"], search=search.search, threshold=config.threshold, count=config.passages
        )
        self._rewrite = parts["rewrite_query"] if config.rewrite_query else None
        self._read = parts["read_passages"]
        self.verify = self.exact_checks = parts["verify_reading"]
        self.reflect = parts["reflect_on_reading"]

    def attempt(self, question: str, lessons: list[str], earlier: list[Run]) -> Run:
        passages = self._find(question)
        if not passages and self._rewrite:
            passages = self._find(self._rewrite(question))
        return self._read(question, passages, lessons, len(earlier))


class ToolUse:
    """Lesson 08's agent, which chooses its own searches, in the loop of lessons 10 and 11."""

    def __init__(self, search: Search, config: Config, parts: Resolver) -> None:
        self._search = _search_tool(search, config.threshold, parts)
        self._rewrite = parts["rewrite_query"] if config.rewrite_query else None
        tools = {"search_docs": self._search_docs, **parts["TOOLS"]}
        self._run = partial(parts["run_agent"], tools=tools, rule=AGENT_RULE, examples=DOCUMENT_EXAMPLES)
        self._gather, self._read = parts["gather_evidence"], parts["read_evidence"]
        self._facts = lru_cache(maxsize=1)(parts["needed_facts"])
        self.verify = partial(parts["evaluate_run"], search=self._search_docs, list_facts=self._facts)
        self.exact_checks, self.reflect = parts["verify_run"], parts["reflect_on_run"]

    def attempt(self, question: str, lessons: list[str], earlier: list[Run]) -> Run:
        if not earlier:
            self._facts.cache_clear()
            if not any(map(queries_in, lessons)):
                return self._run(question, lessons=lessons)
            # A recalled lesson asks for a search, and only a retry's way of answering can follow that.
            earlier = [Run(None, [search_step(question, self._search_docs)], "answered")]
        return self._read(question, self._gather(earlier[-1], lessons, self._search_docs), lessons)

    def _search_docs(self, query: str) -> str:
        result = self._search(query)
        return self._search(self._rewrite(query)) if result == NOTHING_FOUND and self._rewrite else result


def _search_tool(search: Search, threshold: float, parts: Resolver) -> Callable[[str], str]:
    if isinstance(search, LoopSearch):
        return partial(parts["search_docs"], library=search.library, threshold=threshold)

    def on_the_matrix(query: str) -> str:
        nearest, hits = search.search(query, 2)
        return "\n".join(full_text(hit.doc) for hit in hits) if hits and nearest >= threshold else NOTHING_FOUND

    return on_the_matrix
