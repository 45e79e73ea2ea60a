"""The two ways to answer. Each hands a search to the lessons' functions, and adds nothing of its own."""

from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

from groundup.assistant.config import Config
from groundup.assistant.search import LoopSearch, SearchEngine
from groundup.checks.resolver import Resolver
from groundup.reference import (
    AGENT_RULE,
    DOCUMENT_EXAMPLES,
    FACTS_EXAMPLES,
    FACTS_RULE,
    READING_EXAMPLES,
    READING_RULE,
    RUN_REFLECTOR_EXAMPLES,
    RUN_REFLECTOR_RULE,
    YES_EXAMPLES,
    YES_RULE,
    Gate,
    Run,
    SearchTool,
    Verdict,
    queries_in,
    worked_prompt,
)

# The prompts of both strategies begin with these, whatever the question.
OPENINGS = [
    worked_prompt(rule, examples, "")[:-1]
    for rule, examples in [
        (READING_RULE, READING_EXAMPLES),
        (YES_RULE, YES_EXAMPLES),
        (FACTS_RULE, FACTS_EXAMPLES),
        (RUN_REFLECTOR_RULE, RUN_REFLECTOR_EXAMPLES),
    ]
]


class Roles(NamedTuple):
    """What the Reflexion loop needs, for one question."""

    generate: Callable[[str, list[str], int], Run]
    evaluate: Callable[[str, Run], Verdict]
    reflect: Callable[[str, Run, list[str]], str]


class Reading:
    """Lesson 15's search and single call, in the loop of lessons 10 and 11."""

    def __init__(self, search: SearchEngine, config: Config, parts: Resolver) -> None:
        settings = {"search": search.search, "threshold": config.threshold, "count": config.passages}
        self._search = _with_rewriting(partial(parts["search_passages"], **settings), config, parts)
        self._read, self._with_retries = parts["read_passages"], parts["with_retries"]
        self._evaluate, self._reflect = parts["evaluate_reading"], parts["reflect_on_run"]
        # The facts serve only a retry, so with none allowed they are not worth a call.
        may_retry = config.self_reflection_config.self_reflection and config.self_reflection_config.max_attempts
        self._facts: Callable[[str], list[str]] = parts["needed_facts"] if may_retry else lambda _: []

    def roles(self, recalled: list[str], gate: Gate) -> Roles:
        generate = self._with_retries(partial(self._read, search=self._search, lessons=recalled), self._search)
        evaluate = partial(self._evaluate, search=self._search, gate=gate, list_facts=cache(self._facts))
        return Roles(generate, evaluate, self._reflect)


class ToolUse:
    """Lesson 08's agent, which chooses its own searches, in the same loop."""

    def __init__(self, search: SearchEngine, config: Config, parts: Resolver) -> None:
        self._search = _with_rewriting(_search_tool(search, config.threshold, parts), config, parts)
        tools = {"search_docs": self._search, **parts["TOOLS"]}
        self._run = partial(parts["run_agent"], tools=tools, rule=AGENT_RULE, examples=DOCUMENT_EXAMPLES)
        self._read, self._with_retries = partial(parts["read_passages"], search=self._search), parts["with_retries"]
        self._evaluate, self._reflect = parts["evaluate_run"], parts["reflect_on_run"]
        self._facts = parts["needed_facts"]

    def roles(self, recalled: list[str], gate: Gate) -> Roles:
        # Lesson 08's agent cannot follow a lesson that asks for a search.
        first_try = self._read if any(map(queries_in, recalled)) else self._run
        generate = self._with_retries(partial(first_try, lessons=recalled), self._search)
        evaluate = partial(self._evaluate, search=self._search, list_facts=cache(self._facts))
        return Roles(generate, evaluate, self._reflect)


def _with_rewriting(search: SearchTool, config: Config, parts: Resolver) -> SearchTool:
    return partial(parts["search_or_rewrite"], search=search) if config.rewrite_query else search


def _search_tool(search: SearchEngine, threshold: float, parts: Resolver) -> SearchTool:
    if isinstance(search, LoopSearch):
        return partial(parts["search_docs"], library=search.library, threshold=threshold)
    return partial(parts["search_passages"], search=search.search, threshold=threshold, count=2, reranked=False)
