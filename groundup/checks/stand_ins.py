"""Let the reference stand in for a learner's function for a while, wherever that function is held."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from types import FunctionType
from typing import Any
from weakref import WeakSet

from groundup import reference
from groundup.checks.catalog import exercises
from groundup.checks.functions import bodies_of, is_reference, reachable
from groundup.checks.report import find_fault
from groundup.checks.spec import Exercise, Function

PASSED: WeakSet[Function] = WeakSet()  # the learner's functions in this process that have passed their checks
_cell = ExitStack()
_is_standing_in = False


def note_passed(function: Function) -> None:
    PASSED.add(function)
    if _is_standing_in:
        _cell.enter_context(standing_in([function]))


def stand_in_for_all(on: bool) -> None:
    """Begin or end standing in for every function that has passed, and for any that is fetched meanwhile."""
    global _is_standing_in
    _cell.close()
    _is_standing_in = on
    if on:
        _cell.enter_context(standing_in(PASSED))


@contextmanager
def standing_in(functions: Iterable[Function]) -> Iterator[None]:
    """Inside the block, each of these functions does what the reference of its name does.

    Rebinding its name would miss a dict of tools, a default argument or an agent, so the function itself is changed.
    """
    with ExitStack() as undo:
        for function in functions:
            original = getattr(reference, function.__name__)
            for body in bodies_of(function):
                target = getattr(original, body.__name__, None) if isinstance(function, type) else original
                if isinstance(target, FunctionType) and not body.__closure__:
                    undo.enter_context(_forwarding(body, target))
        yield


def _forward(*arguments: Any, _target: Function, **keywords: Any) -> Any:
    return _target(*arguments, **keywords)


@contextmanager
def _forwarding(function: FunctionType, target: FunctionType) -> Iterator[None]:
    before = function.__code__, function.__kwdefaults__
    function.__code__, function.__kwdefaults__ = _forward.__code__, {"_target": target}
    try:
        yield
    finally:
        function.__code__, function.__kwdefaults__ = before


def exercises_beneath(function: Function) -> list[Function]:
    """Return the learner's versions of the other exercises that a function uses.

    A helper that happens to have the name of a later exercise is not one.
    """
    names = list(exercises())
    earlier = names[: names.index(function.__name__)]
    return [
        other
        for other in reachable([function])
        if getattr(other, "__qualname__", None) in names
        and other.__name__ != function.__name__
        and not is_reference(other)
        and bodies_of(other)
        and (other.__name__ in earlier or other in PASSED)
    ]


def on_its_own_merits(exercise: Exercise, function: Function) -> tuple[str | None, list[Function]]:
    """Return the function's fault, if it has one of its own, and the functions that had to be stood in for."""
    fault = find_fault(exercise, function)
    if not (fault and (others := exercises_beneath(function))):
        return fault, []

    def fault_without(functions: list[Function]) -> str | None:
        with standing_in(functions):
            return find_fault(exercise, function)

    if fault := fault_without(others):
        return fault, others
    return None, next(([other] for other in others if not fault_without([other])), others)
