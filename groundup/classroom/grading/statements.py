"""Cut a notebook's cells into statements, and find those that its exercises depend on."""

import ast
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from groundup.checks.functions import globals_read

DEFINITION = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


class Cell(NamedTuple):
    number: int  # from 1, among cells of every kind
    is_code: bool
    source: str
    run: int  # the number in brackets beside it, or 0


class Statement(NamedTuple):
    cell: Cell
    source: str
    reads: set[str]
    sets: set[str]  # the names that it binds, or whose values it may change
    changes: dict[str, set[str]]  # for a function that it defines, the names that a call of it may change
    checks: list[str]  # the names that it hands to `check`


def statements_in(cell: Cell, transform: Callable[[str], str]) -> Iterator[Statement]:
    """`transform` turns IPython's syntax into Python's. What a kernel could not compile raises here too."""
    source = transform(cell.source)
    for node in ast.parse(source).body:
        parts = [node, *_inside_magics(node, transform)]
        yield Statement(
            cell,
            _source_of(node, source),
            {name for part in parts for name in _names_read_by(part)},
            {name for part in parts for name in _names_set_by(part)},
            {part.name: _changed_by_calling(part) for part in parts if isinstance(part, ast.FunctionDef)},
            [name for part in parts for inner in ast.walk(part) for name in _checked_by(inner)],
        )


def needed_by(exercises: set[str], statements: list[Statement]) -> list[Statement]:
    """Return the statements that the exercises depend on. The lesson's demonstrations are not among them."""
    changes = {name: changed for each in statements for name, changed in each.changes.items()}
    sets = [each.sets.union(*(changes.get(name, ()) for name in each.reads if not each.changes)) for each in statements]
    names, before = exercises | {"*"}, 0
    while True:
        needed = [each for each, own in zip(statements, sets) if own & names]
        if len(names) == before:
            return needed
        before = len(names)
        names |= {name for each in needed for name in each.reads}


def _source_of(node: ast.stmt, cell: str) -> str:
    if isinstance(node, DEFINITION) and node.decorator_list:  # Python's positions leave them out
        return "".join(f"@{ast.unparse(each)}\n" for each in node.decorator_list) + str(
            ast.get_source_segment(cell, node)
        )
    return str(ast.get_source_segment(cell, node))


def _inside_magics(node: ast.stmt, transform: Callable[[str], str]) -> Iterator[ast.stmt]:
    """Yield the Python that a magic is given, as in `%time x = f()` or beneath `%%prun`."""
    match node:
        case ast.Expr(ast.Call(ast.Attribute(attr="run_line_magic"), [_, ast.Constant(str(code))])):
            pass
        case ast.Expr(
            ast.Call(ast.Attribute(attr="run_cell_magic"), [_, ast.Constant(str(line)), ast.Constant(str(code))])
        ):
            for word in re.findall(r"\w+", line):  # what `%%capture out` or `%%writefile tools.py` makes
                yield ast.Import([ast.alias(word)])
        case _:
            return
    with suppress(SyntaxError, ValueError):
        for inner in ast.parse(transform(code)).body:
            yield inner
            yield from _inside_magics(inner, transform)


def _names_read_by(node: ast.stmt) -> Iterator[str]:
    module = ast.fix_missing_locations(ast.Module([node], []))
    return globals_read(compile(module, "<cell>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT))


def _names_set_by(node: ast.AST) -> set[str]:
    match node:
        case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name) | ast.ClassDef(name=name):
            return {name}
        case ast.ImportFrom(module="__future__") | ast.Call(
            ast.Attribute(attr="run_line_magic"), [ast.Constant("run"), _]
        ):
            return {"*"}  # it may bear on any name
        case ast.alias(name=name, asname=asname):
            return {asname or name.partition(".")[0]}
        case ast.Name(id=name, ctx=ast.Store()):
            return {name}
    return _changed_in_place_by(node).union(*map(_names_set_by, ast.iter_child_nodes(node)))


def _changed_in_place_by(node: ast.AST) -> set[str]:
    """As `words` is by `words.add("a")`, `words[0] = "a"` and `words.size = 1`."""
    match node:
        case (
            ast.Expr(ast.Call(ast.Attribute(changed)))
            | ast.Subscript(changed, ctx=ast.Store())
            | ast.Attribute(changed, ctx=ast.Store())
        ):
            return {part.id for part in ast.walk(changed) if isinstance(part, ast.Name)}
    return set()


def _changed_by_calling(function: ast.FunctionDef) -> set[str]:
    nodes = list(ast.walk(function))
    declared = {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
    return declared | {name for node in nodes for name in _changed_in_place_by(node)} & set(_names_read_by(function))


def _checked_by(node: ast.AST) -> list[str]:
    match node:
        case ast.Call(ast.Name("check") | ast.Attribute(attr="check"), [ast.Name(name)]):
            return [name]
    return []
