"""The other way to answer: lesson 08's agent, which chooses its own searches, with lesson 10's verifier."""

from collections.abc import Callable
from functools import partial

from groundup.assistant.config import Config
from groundup.assistant.search import LoopSearch, Search
from groundup.assistant.support import UNSUPPORTED
from groundup.checks.resolver import Resolver
from groundup.models.earlier import replays_earlier_model
from groundup.reference import (
    AGENT_RULE,
    DOCUMENT_EXAMPLES,
    NOTHING_FOUND,
    Doc,
    Run,
    Verdict,
    earlier,
    full_text,
    is_refusal,
    numbers_in,
    passages_seen,
    sampling,
    terms,
    verdict_from,
    workings,
)


class ToolUse:
    def __init__(self, search: Search, config: Config, parts: Resolver) -> None:
        self._search = _search_tool(search, config.threshold, parts)
        self._rewrite = parts["rewrite_query"] if config.rewrite_query else None
        self._tools = {"search_docs": self._search_docs, **parts["TOOLS"]}
        self._run_agent, self._verify_run, self._cite = parts["run_agent"], parts["verify_run"], parts["cite"]
        self.reflect = parts["reflect_on_run"]
        self._by_text = {full_text(passage): passage for passage in reversed(search.passages)}

    def attempt(self, question: str, lessons: list[str], attempt: int) -> Run:
        prompt = {"rule": AGENT_RULE, "examples": DOCUMENT_EXAMPLES}
        if replays_earlier_model():
            prompt = earlier.agent_prompt(lessons)
        return self._run_agent(question, tools=self._tools, lessons=lessons, **prompt, **sampling(attempt))

    def verify(self, question: str, run: Run) -> Verdict:
        verdict = self._verify_run(question, run)
        if verdict.flaws or is_refusal(run.answer or "") or self.sources(question, run):
            return verdict
        return verdict_from([UNSUPPORTED])

    def sources(self, question: str, run: Run) -> list[Doc]:
        """Return the passage that supports a run's answer. With no support to be found, return none."""
        read = [self._by_text[passage] for passage in passages_seen(run) if passage in self._by_text]
        answer = run.answer or ""
        if citation := self._cite(answer, read):
            return [chunk for chunk in read if chunk["id"] == citation[0]]
        # A worked-out answer is in no passage, but the numbers that went into it are.
        inputs = [text for text, _ in workings(run)]
        numbers = set(numbers_in("\n".join([answer, *inputs])))
        words = set(terms(" ".join([answer, *inputs])))

        def support(chunk: Doc) -> tuple[int, int]:
            return len(numbers & set(numbers_in(chunk["text"]))), len(words & set(terms(chunk["text"])))

        best = max(read, key=support, default=None)
        return [best] if best and any(support(best)) else []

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
