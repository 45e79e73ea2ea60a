"""Look inside a function or a class: whose it is, and what it uses."""

import dis
import gc
import inspect
from collections.abc import Iterable, Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

from groundup import reference
from groundup.checks.spec import Function
from groundup.checks.watchdog import is_learners


def is_reference(value: Any) -> bool:
    """Say whether a value is one of the course's functions or classes: an answer, or given code."""
    return isinstance(value, FunctionType | type) and str(value.__module__).startswith(f"{reference.__name__}.")


def bodies_of(function: Function) -> list[FunctionType]:
    """Return a function without its decorators, or a class's own methods."""
    candidates = vars(function).values() if isinstance(function, type) else [inspect.unwrap(function)]
    return [found for found in candidates if isinstance(found, FunctionType)]


def scope_of(function: Function) -> dict[str, Any]:
    """Return the global names that a function sees, or that a class's methods see."""
    return next((body.__globals__ for body in bodies_of(function)), {})


def globals_read(code: CodeType) -> Iterator[str]:
    """Yield the global names that some code reads, its inner functions included."""
    yield from (step.argval for step in dis.get_instructions(code) if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"))
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from globals_read(constant)


def reachable(roots: Iterable[Any]) -> list[Any]:
    """Return the functions and classes that these values could call, the nearest first."""
    queue, seen = list(roots), {}
    for value in queue:
        if id(value) not in seen:
            seen[id(value)] = value
            queue += _held_by(value)
    return [value for value in seen.values() if callable(value)]


def _held_by(value: Any) -> list[Any]:
    if isinstance(value, FunctionType):
        held = [value.__defaults__, value.__kwdefaults__, value.__closure__]
        if is_reference(value) or is_learners(value.__code__.co_filename):
            held += [value.__globals__.get(name) for name in globals_read(value.__code__)]
        return held
    if isinstance(value, type):
        return [*bodies_of(value), *value.__bases__]
    is_plain = type(value).__module__.partition(".")[0] in ("builtins", "functools", "groundup", "__main__")
    return gc.get_referents(value) if is_plain and not isinstance(value, ModuleType) else []
