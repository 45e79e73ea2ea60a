"""Work out arithmetic by walking its syntax tree, so that nothing but arithmetic can run."""

import ast
import operator
import re
from collections.abc import Callable
from contextlib import suppress
from decimal import Context, Decimal, DecimalException, localcontext

MAX_CHARACTERS = 500
MAX_DIGITS = 300
MAX_BRACKETS = 50
TOO_BIG = f"a number in it would have more than {MAX_DIGITS} digits"
NOT_ARITHMETIC = "that is not arithmetic; use only numbers, brackets and + - * / ^"
AMBIGUOUS = "adding or subtracting a percentage is ambiguous; say what it is a percentage of, as in 80 + 25% * 80"

_OPERATORS: dict[type, Callable[..., Decimal]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: lambda a, b: (a / b).to_integral_value("ROUND_FLOOR"),
    ast.Mod: lambda a, b: a - b * (a / b).to_integral_value("ROUND_FLOOR"),
    ast.Pow: lambda a, b: a**b if b else Decimal(1),
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Invert: lambda a: a / 100,
}
# A word, with the slash of "$55/month". The x of "3 x 4" and the "of" after a percentage are operators.
_UNIT = re.compile(r"/? ?\b(?!x\b|(?<=% )of\b)[^\W\d]+\b")
_OPERATOR = re.compile(r"[\d)%] ?(?:[-−–+*/×÷^x]|of) ?[$€£₹(]*\.?\d")
_SPELLINGS = (
    (r"[$€£₹]|=\s*$", ""),
    (r"(?<=\d),(?=(?:\d\d,)*\d{3}(?!\d))", ""),
    (r"%\s*of\b", "% *"),
    (r"(\d+(?:\.\d+)?|\.\d+)\s*%(?!\s*[\d(])", r"(~\1)"),  # ~ marks a percentage in the tree
    (r"×|(?<=[\d)])\s*x\s*(?=[\d(])", "*"),
    (r"÷", "/"),
    (r"[−–]", "-"),
    (r"\^", "**"),
    (r"(?<![\d.])0+(?=\d)", ""),
    (r"\s+", " "),
)


def evaluate_arithmetic(expression: str) -> Decimal:
    """Return the value of an expression as people write it: "$4,500 × 22%" is fine.

    Raise ValueError, with the cause, for anything that is not arithmetic or has no value.
    """
    if len(expression) > MAX_CHARACTERS:
        raise ValueError(f"the expression is longer than {MAX_CHARACTERS} characters")
    if expression.count("(") > MAX_BRACKETS:
        raise ValueError(f"the expression has more than {MAX_BRACKETS} brackets")
    if "~" in expression:
        raise ValueError(NOT_ARITHMETIC)
    for pattern, replacement in _SPELLINGS:
        expression = re.sub(pattern, replacement, expression).strip()
    try:
        tree = ast.parse(expression, mode="eval")
        # Decimal keeps 0.1 + 0.2 exact, and signals an overflow before it does the work.
        with localcontext(Context(prec=MAX_DIGITS + 20, Emax=MAX_DIGITS - 1, Emin=-MAX_DIGITS)):
            return _value(tree.body, expression)
    except SyntaxError:
        raise ValueError(NOT_ARITHMETIC) from None
    except RecursionError:
        raise ValueError("the expression is nested too deeply") from None
    except ZeroDivisionError:
        raise ValueError("division by zero") from None
    except DecimalException as error:
        raise ValueError(TOO_BIG if "Overflow" in type(error).__name__ else "it has no real value") from None


def arithmetic_in(line: str) -> str | None:
    """Return the first sum in a line of working, without its words: "Pay = 7 shifts * $35 = $245" gives "7 * $35"."""
    for side in line.rpartition(": ")[2].split("="):
        bare = " ".join(re.sub(r"\(\s*\)", "", _UNIT.sub(" ", side)).split())
        if _OPERATOR.search(bare):
            with suppress(ValueError):
                evaluate_arithmetic(bare)
                return bare
    return None


def format_number(value: Decimal | float) -> str:
    """Return a number without needless zeros or an exponent, to ten significant decimal places."""
    number = Decimal(str(value))
    text = f"{number:.{10 - min(number.adjusted() + 1, 0)}f}".rstrip("0").rstrip(".")
    return "0" if text == "-0" else text


def _value(node: ast.expr, source: str) -> Decimal:
    match node:
        case ast.Constant(value=int() | float()) if not isinstance(node.value, bool):
            return +Decimal(ast.get_source_segment(source, node) or "")
        case ast.UnaryOp(op, operand) if type(op) in _OPERATORS:
            return _OPERATORS[type(op)](_value(operand, source))
        case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
            a, b = _value(left, source), _value(right, source)
            if isinstance(op, ast.Add | ast.Sub) and (
                _is_added_to_amount(left, right) or _is_added_to_amount(right, left)
            ):
                raise ValueError(AMBIGUOUS)
            divides = isinstance(op, ast.Div | ast.FloorDiv | ast.Mod)
            if (divides and b == 0) or (isinstance(op, ast.Pow) and a == 0 and b < 0):
                raise ZeroDivisionError
            return _OPERATORS[type(op)](a, b)
        case ast.Name(name):
            raise ValueError(f"{name} is a name, not a number")
        case ast.Call():
            raise ValueError("a function call is not allowed; use only numbers, brackets and + - * / ^")
    raise SyntaxError


def _is_added_to_amount(term: ast.expr, other: ast.expr) -> bool:
    """80 + 25% may mean 100 or 80.25. But 1 + 25% and 10% + 25% each have one meaning."""
    return _is_rate(term, or_one=False) and not _is_rate(other, or_one=True)


def _is_rate(node: ast.expr, or_one: bool) -> bool:
    match node:
        case ast.UnaryOp(op, operand):
            return isinstance(op, ast.Invert) or _is_rate(operand, or_one)
        case ast.BinOp(left, ast.Add() | ast.Sub(), right):
            return _is_rate(left, or_one) and _is_rate(right, or_one)
    return or_one and isinstance(node, ast.Constant) and node.value == 1
