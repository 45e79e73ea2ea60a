"""Slips in Python itself, which any exercise can have, and which explain a failure better than its case can."""

import builtins
import math
import re
import traceback
from collections.abc import Iterator
from types import FrameType, FunctionType
from typing import Any

import groundup
from groundup import reference
from groundup.checks.catalog import exercises
from groundup.checks.compare import Raised
from groundup.checks.functions import globals_read
from groundup.checks.runner import Trial
from groundup.checks.spec import Function
from groundup.checks.watchdog import is_learners
from groundup.state.cells import made_above, run_above
from groundup.state.spelling import OTHER_NAMES, misspelling, nearest, unknown_name

MODULES = {"math": "math", "re": "re", "json": "json", "np": "numpy as np"}
NAMED_TUPLES = [kind for kind in vars(reference).values() if isinstance(kind, type) and hasattr(kind, "_fields")]


def python_slip(trial: Trial, right: Trial, function: Function) -> str | None:
    """Return a sentence on the slip, or None. `right` is the reference's run of the same case."""
    return (
        _name_slip(trial)
        or _printed_for_returned(trial, right)
        or _tuple_for_named_tuple(trial, right, function)
        or _spelling_slip(trial)
        or _argument_read_from_the_notebook(function)
    )


def _name_slip(trial: Trial) -> str | None:
    if not isinstance(trial.got, Raised):
        return None
    error = trial.got.error
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__) if is_learners(frame.f_code.co_filename)]
    if not frames:
        return None
    frame = frames[-1]
    if isinstance(error, UnboundLocalError) and (name := unknown_name(error)):
        return _hidden(name) if _is_called(name, frame, error) else misspelling(error) or _unassigned(name)
    if isinstance(error, NameError):
        return _unknown(error, frame)
    if isinstance(error, TypeError) and "object is not callable" in str(error):
        values = frame.f_globals | frame.f_locals
        for name, value in values.items():
            if not callable(value) and _is_called(name, frame, error):
                if _is_a_function(name):
                    return _hidden(name, in_notebook=name not in frame.f_locals)
                if meant := nearest(name, [each for each in values if callable(values[each])]):
                    return f"`{name}` is a variable, which cannot be called. Did you mean `{meant}`?"
    return None


def _spelling_slip(trial: Trial) -> str | None:
    """An error that the course's code raised is about what it was given, and not about a name."""
    if not isinstance(trial.got, Raised):
        return None
    frames = traceback.extract_tb(trial.got.error.__traceback__)
    return misspelling(trial.got.error) if frames and is_learners(frames[-1].filename) else None


def _is_a_function(name: str) -> bool:
    return name in ("ask", "embed", "today") or callable(getattr(reference, name, getattr(builtins, name, None)))


def _is_called(name: str, frame: FrameType, error: BaseException) -> bool:
    lines = [each.line or "" for each in traceback.extract_tb(error.__traceback__) if each.name == frame.f_code.co_name]
    return bool(re.search(rf"(?<![\w.]){name}\(", lines[-1]))


def _hidden(name: str, in_notebook: bool = False) -> str:
    if in_notebook:
        return (
            f"A cell has made `{name}` a variable, which hides the function of that name. "
            "Give the variable another name, restart the kernel, and run the cells again."
        )
    return f"Your variable `{name}` hides the function of that name. Give the variable another name."


def _unassigned(name: str) -> str:
    return f"`{name}` is used before it has a value. Give it a starting value earlier in the function."


def _unknown(error: NameError, frame: FrameType) -> str:
    name, above = error.name or "", made_above() or {}
    if name in above and not above[name]:
        return run_above(name)
    typo = misspelling(error, [*MODULES, *above])
    # `contents` is one of the course's names, but beside a variable `content` it is a slip.
    if (
        typo
        and nearest(name, frame.f_locals)
        and name.islower()
        and name not in MODULES
        and not _is_called(name, frame, error)
    ):
        return typo
    if name in exercises():
        return f'{name} is another exercise. Run its cell, or fetch it with {name} = mine("{name}").'
    if name in reference.__all__:
        advice = f"Run the cells above. If {name} is still unknown, add: from groundup.reference import {name}"
        return run_above(name) if name in above else advice
    if hasattr(math, in_math := OTHER_NAMES.get(name, name)):
        return f"{in_math} lives in the math module. After `import math`, write math.{in_math}."
    if name in groundup.__all__:
        return f"Run the cells above. If {name} is still unknown, add: from groundup import {name}"
    if name in MODULES:
        return f"{name} is a module. Run the cells above, or add: import {MODULES[name]}"
    return typo or (run_above(name) if name in above else _unassigned(name))


def _printed_for_returned(trial: Trial, right: Trial) -> str | None:
    if not trial.printed or trial.printed == right.printed or isinstance(right.result, Raised):
        return None
    gave_nothing = trial.result is None and right.result is not None
    # After the print, the function runs on, and may return something else or fail.
    ran_on = str(right.result) in trial.printed.splitlines() and repr(trial.result) != repr(right.result)
    if gave_nothing or ran_on:
        return "You printed it; return it. `print` only shows a value, and `return` hands it to whoever called."
    return None


def _tuple_for_named_tuple(trial: Trial, right: Trial, function: Function) -> str | None:
    kinds = [*_lost_names(right.result, trial.result), *_lost_names(right.got, trial.got)]
    error = trial.got.error if isinstance(trial.got, Raised) else None
    if isinstance(error, AttributeError) and type(error.obj) is tuple:
        fitting = [kind for kind in NAMED_TUPLES if error.name in dir(kind) and len(error.obj) <= len(kind._fields)]
        kinds += sorted(fitting, key=lambda kind: (kind.__name__ not in _specification(function), len(kind._fields)))
    if not kinds:
        return None
    name, fields = kinds[0].__name__, ", ".join(kinds[0]._fields)
    return f"That is a plain tuple, whose parts have no names. Write {name}({fields}) instead."


def _specification(function: Function) -> str:
    original = getattr(reference, function.__name__, function)
    return f"{original.__doc__} {getattr(original, '__annotations__', '')}"


def _lost_names(wanted: Any, got: Any) -> Iterator[Any]:
    """Yield the class of each named tuple in `wanted` that has a plain tuple in its place in `got`."""
    if hasattr(wanted, "_fields") and type(got) is tuple:
        yield type(wanted)
    elif isinstance(wanted, dict) and isinstance(got, dict):
        yield from (kind for key in wanted for kind in _lost_names(wanted[key], got.get(key)))
    elif isinstance(wanted, list | tuple) and isinstance(got, list | tuple):
        yield from (kind for pair in zip(wanted, got, strict=False) for kind in _lost_names(*pair))


def _argument_read_from_the_notebook(function: Function) -> str | None:
    """A helper that uses the notebook's `index` works in the notebook, and ignores the one that a check passes."""
    if not isinstance(function, FunctionType):
        return None
    scope, code = function.__globals__, function.__code__
    arguments = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    for name in globals_read(code):
        helper = scope.get(name)
        if isinstance(helper, FunctionType) and helper.__globals__ is scope:
            for stray in globals_read(helper.__code__):
                if stray in arguments and not callable(scope.get(stray)):
                    return (
                        f"{name} uses the notebook's `{stray}`, not the one that your function was given. Pass it in."
                    )
    return None
