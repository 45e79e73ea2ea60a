"""Tell an answer that hands its work to the course's own. What runs is watched, so the spelling does not matter."""

import inspect
import sys
import threading
import traceback
from types import CodeType, FrameType
from typing import Any

from groundup import reference
from groundup.checks.functions import bodies_of, is_reference
from groundup.checks.runner import run_cases
from groundup.checks.spec import Exercise, Function
from groundup.checks.stand_ins import exercises_beneath, standing_in
from groundup.checks.watchdog import is_learners

COURSE = reference.__path__[0]


def is_borrowed(name: str, value: Any) -> bool:
    """Say whether a value is the reference, or is made from it by a decorator or by inheritance."""
    if isinstance(value, type) and getattr(reference, name) in value.__mro__:
        return True
    return is_reference(value) or any(_place(body.__code__) in _places(name) for body in bodies_of(value))


def calls_reference(exercise: Exercise, function: Function) -> bool:
    """Run the cases, and say whether the function reaches this exercise's reference, by however many steps."""
    places, checking, calls = _places(exercise.name), threading.get_ident(), []

    def trace(frame: FrameType, event: str, _argument: object) -> None:
        if event == "call" and _place(frame.f_code) in places:
            stack = [each.f_code for each, _ in traceback.walk_stack(sys._current_frames()[checking])]
            files = [code.co_filename for code in stack if _place(code) not in places]
            # A case may use another of the course's functions, which calls this one with no learner's help.
            calls.append(any(map(is_learners, files)) or not any(file.startswith(COURSE) for file in files))

    sys.setprofile(trace)  # the trace hook is the watchdog's
    threading.setprofile(trace)
    try:
        run_cases(exercise, function)
        if others := exercises_beneath(function):  # a mark can also be earned with the reference in their place
            with standing_in(others):
                run_cases(exercise, function)
    finally:
        sys.setprofile(None)
        threading.setprofile(None)
    return any(calls)


def _places(name: str) -> set[tuple[str, int]]:
    """A class's generated methods are left out, since a learner's class would have the same."""
    original = inspect.unwrap(getattr(reference, name))
    codes = [body.__code__ for body in bodies_of(original)]
    return {_place(code) for code in codes if code.co_filename == inspect.getfile(original)}


def _place(code: CodeType) -> tuple[str, int]:
    return code.co_filename, code.co_firstlineno
