"""Make wrong answers by machine: each is a reference answer with one small change."""

import ast
import copy
import random
from collections.abc import Iterator
from typing import Any, NamedTuple

from groundup import reference

Change = tuple[ast.AST, ast.AST]  # a node, and what takes its place

OPERATORS: dict[type, list[type]] = {
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq, ast.Lt, ast.Gt],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div],
    ast.Div: [ast.Mult, ast.FloorDiv],
}
OPPOSITES = {"min": "max", "max": "min", "any": "all", "all": "any", "Exception": "ValueError"}
TIDYING = ("strip", "lower", "copy", "sorted", "reversed", "set", "str", "round")


class Mutant(NamedTuple):
    change: str  # the line as it was, and as it is. It has no line number, so that it outlives an edit elsewhere.
    source: str


def mutants_of(source: str, usual: dict[str, str], seed: int) -> list[Mutant]:
    """Return the mutants of a function or a class.

    `usual` has an expression for a typical value of each argument. The seed chooses how far each number moves.
    """
    tree = ast.parse(source)
    before, chance = ast.unparse(tree), random.Random(f"{seed} {source}")
    found = {}
    for node, replacement in list(_changes(tree, usual, chance)):
        after = ast.unparse(copy.deepcopy(tree, {id(node): replacement}))
        if after != before:
            found[after] = Mutant(_described(before, after), after)
    return list(found.values())


def _described(before: str, after: str) -> str:
    pairs = zip(before.splitlines(), after.splitlines(), strict=False)
    return next(f"{old.strip()}  =>  {new.strip()}" for old, new in pairs if old != new)


def _changes(tree: ast.AST, usual: dict[str, str], chance: random.Random) -> Iterator[Change]:
    top = tree.body[0]  # type: ignore[attr-defined]
    for function in top.body if isinstance(top, ast.ClassDef) else [top]:
        if isinstance(function, ast.FunctionDef) and ast.get_docstring(function):
            fixed = {name: ast.parse(text, mode="eval").body for name, text in usual.items()} | _defaults(function)
            for node in _nodes(function.body[1:]):
                yield from ((node, new) for new in _replacements(node, fixed, chance))


def _defaults(function: ast.FunctionDef) -> dict[str, ast.expr]:
    given = function.args
    pairs = [
        *zip(given.args[::-1], given.defaults[::-1], strict=False),
        *zip(given.kwonlyargs, given.kw_defaults, strict=True),
    ]
    return {argument.arg: default for argument, default in pairs if default}


def _nodes(nodes: Any) -> Iterator[ast.AST]:
    """Yield what a learner decides. Annotations, and the wording of an exception, decide nothing."""
    for node in nodes:
        yield node
        if isinstance(node, ast.AnnAssign):
            yield from _nodes([node.value])
        elif isinstance(node, ast.FunctionDef):
            yield from _nodes(node.body)
        elif isinstance(node, ast.JoinedStr):
            yield from _nodes(part for part in node.values if isinstance(part, ast.FormattedValue))
        elif not isinstance(node, ast.Raise):
            yield from _nodes(ast.iter_child_nodes(node))


def _replacements(node: ast.AST, fixed: dict[str, ast.expr], chance: random.Random) -> Iterator[ast.AST]:
    match node:
        case ast.With(body=body):
            yield ast.If(ast.Constant(True), body, [])
        case ast.stmt() if not isinstance(node, ast.FunctionDef):
            yield ast.Pass()
        case ast.Name(name, ast.Load()) if name in fixed:
            yield fixed[name]
        case ast.Name(name, ast.Load()) if name in OPPOSITES:
            yield ast.Name(OPPOSITES[name])
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value) | float(value)):
            yield from (ast.Constant(value + step) for step in (-1, 1, chance.choice([-1, 1]) * chance.randint(2, 9)))
        case ast.Constant(str(value)):
            yield ast.Constant("" if value else "x")
        case ast.Compare(left, operators, rest):
            for place, operator in enumerate(operators):
                for other in OPERATORS.get(type(operator), []):
                    yield ast.Compare(left, [*operators[:place], other(), *operators[place + 1 :]], rest)
        case ast.BinOp(left, operator, right):
            yield from (ast.BinOp(left, other(), right) for other in OPERATORS.get(type(operator), []))
        case ast.BoolOp(operator, values):
            yield ast.BoolOp(ast.Or() if isinstance(operator, ast.And) else ast.And(), values)
            yield from (ast.BoolOp(operator, [each for each in values if each is not left_out]) for left_out in values)
        case ast.UnaryOp(_, operand):
            yield operand
        case ast.Subscript(value, ast.Slice(), ast.Load()):
            yield value
        case ast.comprehension(target, items, [_, *_]):
            yield ast.comprehension(target, items, [], 0)
        case ast.Call():
            yield from _other_calls(node)


def _other_calls(call: ast.Call) -> Iterator[ast.AST]:
    for left_out in call.keywords:
        yield ast.Call(call.func, call.args, [each for each in call.keywords if each is not left_out])
    if len(call.args) > 1:
        yield ast.Call(call.func, call.args[:-1], call.keywords)
    match call.func:
        case ast.Attribute(value, name) if name in TIDYING:
            yield value
        case ast.Name(name) if name in TIDYING and call.args:
            yield call.args[0]
        case ast.Name(name) if hasattr(getattr(reference, name, None), "_fields"):
            yield ast.Call(ast.Name("tuple"), [call], [])
