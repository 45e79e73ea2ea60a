"""Write a notebook's value as source code, and tell whether a loaded value is the same one."""

import math
import re
from collections import Counter, OrderedDict, defaultdict
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from groundup.checks.functions import bodies_of, is_reference

LONGEST = 200_000  # characters. A larger value is made again, by the statement that made it.


class NotALiteral(Exception):
    """The value holds something that only a statement can make."""


def literal(value: Any) -> str | None:
    """Return an expression for the value as it is now, or None. It needs no import."""
    try:
        text = _literal(value)
    except (NotALiteral, RecursionError):
        return None
    return text if len(text) <= LONGEST else None


def _literal(value: Any) -> str:
    kind = type(value)
    if kind is float and not math.isfinite(value):
        return f'float("{value}")'
    if value is None or kind in (bool, int, float, str, bytes, range):
        return repr(value)
    if kind is dict:
        return "{" + ", ".join(f"{_literal(key)}: {_literal(item)}" for key, item in value.items()) + "}"
    if kind in (list, tuple, set, frozenset):
        items = [_literal(item) for item in value]
        if kind is list:
            return f"[{', '.join(items)}]"
        return f"({', '.join(items)}{',' * (len(items) == 1)})" if kind is tuple else _set(kind, items)
    if kind is re.Pattern:
        return f'__import__("re").compile({value.pattern!r}, {value.flags})'
    if kind in (Counter, OrderedDict):
        return f'__import__("collections").{kind.__name__}({_literal(dict(value))})'
    if kind is defaultdict and value.default_factory in (int, float, str, bool, list, set, dict):
        return f'__import__("collections").defaultdict({value.default_factory.__name__}, {_literal(dict(value))})'
    raise NotALiteral


def _set(kind: type, items: list[str]) -> str:
    return "{" + ", ".join(sorted(items)) + "}" if kind is set and items else f"{kind.__name__}([{', '.join(items)}])"


def same(one: Any, other: Any) -> bool:
    """Say whether two values would behave alike. What cannot be told is not the same."""
    try:
        return _same(one, other, {})
    except Exception:  # any object may refuse to be taken apart, in any way
        return False


def _same(one: Any, other: Any, seen: dict[tuple[int, int], Any]) -> bool:
    if one is other or (id(one), id(other)) in seen:
        return True
    seen[id(one), id(other)] = one, other  # held, so that their ids are not used again
    if is_reference(other) and getattr(one, "__name__", None) == other.__name__:
        return True  # which version of it is in use is the resolver's business
    if type(one).__qualname__ != type(other).__qualname__ or isinstance(one, ModuleType):
        return False
    if isinstance(one, str | bytes | int | float | np.generic | set | frozenset | re.Pattern):
        return bool(one == other) or (one != one and other != other)
    if isinstance(one, np.ndarray):
        return np.array_equal(one, other)
    ours, theirs = _pieces(one), _pieces(other)
    return len(ours) == len(theirs) and all(_same(a, b, seen) for a, b in zip(ours, theirs, strict=True))


def _pieces(value: Any) -> list[Any]:
    """Take a value apart, into all that decides how it behaves. A function's globals are compared apart."""
    if type(value) is dict:
        return [*value, *value.values()]
    if isinstance(value, list | tuple):
        return list(value)
    if isinstance(value, CodeType):
        return [value.co_consts, value.co_names, value.co_varnames]
    if isinstance(value, FunctionType):
        cells = [cell.cell_contents for cell in value.__closure__ or ()]
        return [value.__code__, value.__defaults__, value.__kwdefaults__, cells, vars(value)]
    if isinstance(value, type):
        attributes = {name: each for name, each in vars(value).items() if not name.startswith("__") and _is_data(each)}
        return [value.__name__, value.__bases__, bodies_of(value), attributes]
    if hasattr(value, "__wrapped__"):
        return [value.__wrapped__]
    return [list(piece) if hasattr(piece, "__next__") else piece for piece in value.__reduce_ex__(4)]


def _is_data(attribute: Any) -> bool:
    return not hasattr(attribute, "__get__")
