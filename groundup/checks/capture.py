"""Turn a notebook's function into source code that behaves the same in a later kernel, or say why it cannot be.

The source holds the function and whatever it uses from the notebook. Another exercise is not copied but
imported from `groundup.reference`, where the resolver puts the learner's latest version in its place.
"""

import ast
import inspect
import symtable
import sys
import textwrap
from collections.abc import Collection, Iterator
from contextlib import suppress
from types import FunctionType, ModuleType
from typing import Any

from groundup import reference
from groundup.checks.functions import is_reference, scope_of
from groundup.checks.imports import PUBLIC, private_imports, with_public_imports
from groundup.checks.saved import run_source
from groundup.checks.spec import Function
from groundup.checks.values import literal, same
from groundup.checks.watchdog import TookTooLong

ADVICE = "Make it inside the function, or pass it in, and check again."


class CannotCapture(Exception):
    """Names the variable that stands in the way, and says what to try."""


def capture(function: Function, other_exercises: Collection[Function]) -> str:
    """Return a module's worth of source that defines the function under its own name."""
    name, scope = function.__name__, scope_of(function)
    source = _source_of(function, scope)
    if source is None:
        raise CannotCapture("it is not an ordinary function. Define it with `def`, at the left edge of a cell.")
    blocks: dict[str, str] = {}
    _add(name, source, scope, other_exercises, blocks)
    _verify(blocks, scope | {name: function}, name)
    return "\n\n".join(blocks.values()) + "\n"


def _add(name: str, source: str, scope: dict[str, Any], others: Collection[Function], blocks: dict[str, str]) -> None:
    """Add the source that makes a name, after the source of each global name that it uses."""
    blocks[name] = ""
    for used in sorted(set(_global_names(symtable.symtable(source, "<cell>", "exec")))):
        if used in scope and used not in blocks and not used.startswith("__"):
            _add(used, _one_line(used, scope[used], others) or _definition(used, scope), scope, others, blocks)
    del blocks[name]
    blocks[name] = with_public_imports(source.strip())
    for private in private_imports(blocks[name]):
        raise CannotCapture(f"it uses `{private}`, which is from inside Groundup and may move. Do without it.")


def _verify(blocks: dict[str, str], notebook: dict[str, Any], own_name: str) -> None:
    loaded: dict[str, Any] = {}
    for name, block in blocks.items():
        try:
            run_source(own_name, block, loaded)
        except (Exception, TookTooLong) as error:
            raise CannotCapture(
                f"it uses `{name}`, which cannot be made again outside this notebook ({type(error).__name__}). {ADVICE}"
            ) from None
    for name in blocks:
        if changed := _changed_default(notebook[name], loaded.get(name)):
            raise CannotCapture(
                f"the default of `{changed}` has changed since `{name}` was defined. Run that cell, and check again."
            )
        if not same(notebook[name], loaded.get(name)):
            raise CannotCapture(f"`{name}` has been changed since the statement that made it. {ADVICE}")


def _changed_default(original: Any, copy: Any) -> str | None:
    if isinstance(original, FunctionType) and isinstance(copy, FunctionType):
        pairs = zip(*(inspect.signature(each).parameters.values() for each in (original, copy)), strict=False)
        return next((one.name for one, other in pairs if not same(one.default, other.default)), None)
    return None


def _global_names(table: symtable.SymbolTable) -> Iterator[str]:
    for symbol in table.get_symbols():
        if symbol.is_global() and (symbol.is_referenced() or table.get_type() != "module"):
            yield symbol.get_name()
    for child in table.get_children():
        yield from _global_names(child)


def _one_line(name: str, value: Any, others: Collection[Function]) -> str | None:
    """Return one line that gives the name its present value, if there is such a line."""
    if isinstance(value, ModuleType):
        return f"import {value.__name__}" + f" as {name}" * (name != value.__name__)
    original = getattr(value, "__name__", "")
    if (is_reference(value) and original in reference.__all__) or any(value is other for other in others):
        return _import(reference.__name__, original, name)
    for path in PUBLIC:
        if name in sys.modules[path].__all__ and getattr(sys.modules[path], name) is value:
            return _import(path, name, name)
    if expression := literal(value):
        return f"{name} = {expression}"
    origin = getattr(value, "__module__", None) or ""
    if origin != "__main__" and getattr(sys.modules.get(origin), original, None) is value:
        return _import(origin, original, name)
    return None


def _import(path: str, original: str, name: str) -> str:
    return f"from {path} import {original}" + f" as {name}" * (name != original)


def _definition(name: str, scope: dict[str, Any]) -> str:
    """Return a function's or a class's own source, or else the notebook's latest statements that made the name."""
    value = scope[name]
    if getattr(value, "__name__", None) == name and (source := _source_of(value, scope)):
        return source
    statements = _statements(scope)
    for start in reversed(range(len(statements))):
        if _binds(statements[start][1], name):
            later = [each for _, each in statements[start + 1 :] if _fills(each, name)]
            return "\n".join(map(ast.unparse, [_narrowed(statements[start][1], name), *later]))
    raise CannotCapture(f"it uses `{name}`, and no cell that made it can be found. {ADVICE}")


def _statements(scope: dict[str, Any]) -> list[tuple[str, ast.stmt]]:
    """Return every statement that the notebook has run, each with its cell."""
    found = []
    for cell in scope.get("In", []):
        with suppress(SyntaxError):
            found += [(cell, statement) for statement in ast.parse(cell).body]
    return found


def _binds(statement: ast.stmt, name: str) -> bool:
    with suppress(SyntaxError):
        symbols = symtable.symtable(ast.unparse(statement), "<cell>", "exec").get_symbols()
        return any(each.get_name() == name and (each.is_assigned() or each.is_imported()) for each in symbols)
    return False


def _narrowed(statement: ast.stmt, name: str) -> ast.stmt:
    """An import of several names becomes an import of this one."""
    if isinstance(statement, ast.ImportFrom):
        statement.names = [alias for alias in statement.names if (alias.asname or alias.name) == name]
    return statement


def _fills(statement: ast.stmt, name: str) -> bool:
    """Say whether a statement is of the form `name[key] = value`."""
    targets = statement.targets if isinstance(statement, ast.Assign) else []
    return any(isinstance(target, ast.Subscript) and ast.unparse(target.value) == name for target in targets)


def _source_of(value: Any, scope: dict[str, Any]) -> str | None:
    if isinstance(value, type):  # `inspect` cannot find a class that was defined in a notebook
        for cell, statement in reversed(_statements(scope)):
            if isinstance(statement, ast.ClassDef) and statement.name == value.__name__:
                first = min([statement.lineno, *(decorator.lineno for decorator in statement.decorator_list)])
                return textwrap.dedent("\n".join(cell.split("\n")[first - 1 : statement.end_lineno]))
        return None
    plain = inspect.unwrap(value) if callable(value) else None
    if not isinstance(plain, FunctionType) or plain.__name__ == "<lambda>" or plain.__closure__:
        return None
    try:
        return textwrap.dedent(inspect.getsource(plain))
    except OSError:
        return None
