"""The learner's saved functions, and which exercises they passed, skipped or failed."""

import ast
import linecache
import re
import secrets
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from groundup.checks.imports import with_public_imports
from groundup.checks.spec import Function
from groundup.checks.watchdog import time_limit
from groundup.models import Scripted, use_model
from groundup.models.request import digest
from groundup.state.errors import GroundupError
from groundup.state.store import KeyValueStore

# Exercise name: {"source": text, or None if it could not be captured, "format": FORMAT}
SOLVED = KeyValueStore("solved")
# Exercise name: True, or False once a later pass has ended the skip. Kept apart, so that it can never overwrite a pass.
SKIPPED = KeyValueStore("skipped")
# LATEST: the exercise last worked on. FAILED + a random word: an exercise, once for each of its failed checks.
# CASE + an exercise: the number of the case that its last check failed on, or None.
ATTEMPTS = KeyValueStore("attempts")
LATEST, FAILED, CASE = "latest", "failed:", "case:"
FORMAT = 2
LOAD_SECONDS = 20


def note_attempt(name: str, failed: bool = False, case: int | None = None) -> None:
    """Remember where the learner is. A failure is a row of its own, so that two kernels cannot lose a count."""
    failure = {FAILED + secrets.token_hex(8): name, CASE + name: case} if failed else {}
    with suppress(GroundupError):  # the check's report matters more
        ATTEMPTS.put_many({LATEST: name, **failure})


def save_source(name: str, source: str | None) -> None:
    """Record a pass. One with no source leaves an earlier version in place."""
    if source or SOLVED.get(name) is None:
        SOLVED.put(name, {"source": source, "format": FORMAT})


def source_in(record: dict[str, Any]) -> str:
    """Return a record's source in today's format. What is stored stays as it was written."""
    if record.get("format", 1) > FORMAT:
        raise GroundupError("it was saved by a newer Groundup")
    if "format" in record:
        return record["source"]
    # Format 1 fetched an exercise with _part, and named the module that defined anything else.
    source = re.sub(r"(?m)^(\w+) = _part\('(\w+)'\)$", r"from groundup.reference import \2 as \1", record["source"])
    return with_public_imports(source)


def load_source(name: str, source: str, wire: Callable[[Any], Any] | None = None) -> Function:
    """Run source, and return its function. What it imports from `reference`, at its top, goes through `wire`."""
    scope: dict[str, Any] = {"In": [source]}
    run_source(name, source, scope, wire)
    return scope[name]


def run_source(name: str, source: str, scope: dict[str, Any], wire: Callable[[Any], Any] | None = None) -> None:
    """Run source in a scope, a statement at a time, with no model and a time limit."""
    filename = f"<your {name} {digest(source)[:6]}>"
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    scope["__name__"] = "__main__"
    for statement in ast.parse(source, filename).body:
        code = compile(ast.Module([statement], []), filename, "exec")
        with use_model(Scripted([])), time_limit(LOAD_SECONDS):
            exec(code, scope)
        if wire and isinstance(statement, ast.ImportFrom) and statement.module == "groundup.reference":
            bound = [alias.asname or alias.name for alias in statement.names]
            scope.update({each: wire(scope[each]) for each in bound if each in scope})
