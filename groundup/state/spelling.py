"""Find the name that was meant, when Python meets one that it does not know."""

import builtins
import inspect
import re
import traceback
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from types import FrameType
from typing import Any

# What mathematics and other languages call a thing, where no spelling leads to Python's name for it.
OTHER_NAMES = {"ln": "log", "push": "append", "add": "append", "append": "add", "trim": "strip", "null": "None"}
IPYTHONS = {"In", "Out", "exit", "quit", "get_ipython"}
MOST_ITEMS = 200  # of one list or dict, when looking for keys


def misspelling(error: BaseException, also_known: Iterable[str] = ()) -> str | None:
    """Return a sentence that offers the nearest variable, attribute, key or argument, or None if none is near."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    if not frames:
        return None
    frame = frames[-1]
    if isinstance(error, NameError):
        name, known = unknown_name(error), [*frame.f_locals]
        if not isinstance(error, UnboundLocalError):
            # A comprehension or an inner function also sees the variables of the function around it.
            codes = [each.f_code for each in reversed(frames) if each.f_globals is frame.f_globals]
            known += [each for code in codes for each in (*code.co_varnames, *code.co_cellvars)]
            known += [*frame.f_globals, *also_known, *dir(builtins)]
        meant = nearest(name, [each for each in known if each not in IPYTHONS])
        advice = f"If you meant `{meant}`, correct the spelling. If not, give it a value first."
        return meant and f"`{name}` has no value. {advice}"
    if isinstance(error, AttributeError) and error.name:
        if isinstance(error.obj, dict) and (key := nearest(error.name, error.obj, or_itself=True)):
            return f'A dict\'s values are reached with square brackets. Did you mean `["{key}"]`?'
        meant = nearest(error.name, dir(error.obj))
        return meant and f"There is no `.{error.name}` here. Did you mean `.{meant}`?"
    # Only a key that is written in the code can be misspelt. One that comes from the data is simply missing.
    if isinstance(error, KeyError) and error.args and isinstance(key := error.args[0], str):
        keys = [each for each in _keys_in(_values_in(frame)) if isinstance(each, str)]
        meant = nearest(key, keys) if key in frame.f_code.co_consts and key not in keys else None
        return meant and f'There is no key "{key}" here. Did you mean "{meant}"?'
    if isinstance(error, TypeError) and "keyword argument" in str(error) and (name := unknown_name(error)):
        meant = nearest(name, _parameters_of([*_values_in(frame), sorted, str.split]))
        return meant and f"There is no argument `{name}` here. Did you mean `{meant}`?"
    return None


def unknown_name(error: BaseException) -> str:
    """Return the name that an error quotes. An UnboundLocalError has no `name` of its own."""
    quoted = re.search(r"'(\w+)'", str(error))
    return quoted[1] if quoted else ""


def nearest(name: str, known: Iterable[Any], or_itself: bool = False) -> str | None:
    """Return the first of the nearest names, if a third of its letters at most are wrong. Capitals do not count."""
    names = [each for each in known if isinstance(each, str) and each[:1] != "_" and (or_itself or each != name)]
    if OTHER_NAMES.get(name) in names:
        return OTHER_NAMES[name]
    slips = {each: _slips(name.lower(), each.lower()) for each in names if abs(len(each) - len(name)) <= 3}
    near = [each for each in slips if slips[each] <= max(len(name), len(each)) // 3]
    return min(near, key=slips.__getitem__, default=None)


def _slips(a: str, b: str) -> int:
    """Count the letters added, dropped, changed or swapped. difflib would put `lne` no nearer to `len` than `one`."""
    rows = [[i + j for j in range(len(b) + 1)] for i in range(len(a) + 1)]
    for i in range(1, len(a) + 1):
        for j in range(1, len(b) + 1):
            rows[i][j] = min(rows[i - 1][j] + 1, rows[i][j - 1] + 1, rows[i - 1][j - 1] + (a[i - 1] != b[j - 1]))
            if i > 1 and j > 1 and a[i - 2 : i] == b[j - 2 : j][::-1]:
                rows[i][j] = min(rows[i][j], rows[i - 2][j - 2] + 1)
    return rows[-1][-1]


def _values_in(frame: FrameType) -> list[Any]:
    """Return the values of the variables that some code names."""
    code, scope = frame.f_code, {**vars(builtins), **frame.f_globals, **frame.f_locals}
    return [
        scope[name]
        for name in (*code.co_varnames, *code.co_cellvars, *code.co_freevars, *code.co_names)
        if name in scope
    ]


def _keys_in(value: Any, depth: int = 5) -> Iterator[Any]:
    """A KeyError does not say which dict it came from, so look in all that are within reach."""
    if isinstance(value, dict):
        yield from islice(value, MOST_ITEMS)
    if depth and isinstance(value, dict | list | tuple):
        items = value.values() if isinstance(value, dict) else value
        for item in islice(items, MOST_ITEMS if depth > 3 else 5):
            yield from _keys_in(item, depth - 1)


def _parameters_of(values: list[Any]) -> Iterator[str]:
    for value in filter(callable, values):
        with suppress(TypeError, ValueError):  # some built-in functions have no signature
            yield from inspect.signature(value).parameters
