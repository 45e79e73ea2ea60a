"""Sums whose operation the wording gives away. Asked what is left, a small model may multiply or divide."""

import re
from typing import NamedTuple

from groundup.assistant.measures import MONEY, Measure, asked_unit, how_many_in, measures_in
from groundup.reference import numbers_in

_ASKING = re.compile(r"\b(?:how (?:many|much|long)|what)\b(?:[^.!?]|\.\d)*\W*$", re.IGNORECASE)
_KINDS = {
    "left": r"\b(?:left|remains?|remaining|still have|that leave)\b|\b(?:more|longer)\b.*\b(?:until|before|last)\b",
    "beyond": r"\b(?:beyond|outside|exceeds?|(?:is|are|go|goes|be|am I) (?:over|above)|myself|out of pocket)\b"
    r"|(?:\bnot|n['’]t) (?:be )?(?:cover|pa[iy]|reimburse)",
    "gap": r"\bhow (?:many|much) (?:more|less|fewer|higher|lower)\b",
}
# In order, each pattern and what takes its place in a question that asks for the figure alone.
_PLAINER = [
    (r"\b(how (?:many|much))(?: more| less| fewer| higher| lower| of (?:that|those|it|them)\b)+", r"\1"),
    (r"\bhow (?:many (?:months|years)(?= until| before| does)|many(?= until| before)|much longer)", "how long"),
    (r" (?:(?:is|are|go|goes|be|falls?) )?(?:beyond|outside|over|above|exceeds?)\b(?! \d)", " is"),
    (r"\b(is|are) (?:left|remaining)(?=\W*$)", r"\1 there"),
    (r"(?: not|n['’]t)(?= (?:be )?(?:cover|pa[iy]|reimburse))| left\b| remaining\b| still\b", ""),
    (r"\bremains?\b|\bdoes that leave\b", "do I get"),
]


class Difference(NamedTuple):
    given: Measure  # the question's own amount
    kind: str  # "left" takes it from the documents' figure, "beyond" takes that from it, and "gap" goes either way
    look_up: str  # the question, with neither its amount nor its comparison


class Plan(NamedTuple):
    figure: Measure
    expression: str
    known: str = ""  # a fact that the sum uses, and that no document need state


def difference_asked(question: str) -> Difference | None:
    """Return the subtraction that a question asks for, if it gives just one amount in the unit that it wants back."""
    if not (asking := _ASKING.search(question)):
        return None
    kind = next((name for name, cue in _KINDS.items() if re.search(cue, asking[0], re.IGNORECASE)), "")
    amounts = _amounts_in_the_unit_asked(question, asking[0], kind)
    if not kind or len(amounts) != 1:
        return None
    given, plain = amounts[0], asking[0]
    if re.search(rf"{re.escape(given.text)}(?: \w+){{0,3}} (?:left|remaining)\b", question[: asking.start()]):
        return None  # it is the balance, and not what was spent
    for pattern, plainer in _PLAINER:
        plain = re.sub(pattern, plainer, plain, flags=re.IGNORECASE)
    if given.unit != MONEY and not asked_unit(plain):
        plain = re.sub(r"^how many\b(?! of)", f"how many {given.text.split()[-1]}", plain, flags=re.IGNORECASE)
    look_up = question[: asking.start()] + asking[0][0] + plain[1:]
    return Difference(given, kind, look_up.replace(given.text, _without_its_number(given), 1))


def plan_difference(difference: Difference, answer: str, passage: str) -> Plan | None:
    """Return the sum, if the reader's answer points to just one figure that fits, and the result is not below zero."""
    given, kind, _ = difference
    figures = _figures(given.unit, answer, passage)
    if len(figures) != 1:
        return None
    ((value, figure),) = figures.items()
    if (kind == "left" and given.value > value) or (kind == "beyond" and given.value < value):
        return None
    size = how_many_in(figure.unit, given.unit)
    asked, stated, known = f"{given.value:.12g}", f"{figure.value:.12g}", ""
    if size > 1:
        stated, known = f"{stated} * {size}", f"Each {figure.unit} has {size} {given.unit}s."
    return Plan(figure, f"{asked} - {stated}" if given.value > value else f"{stated} - {asked}", known)


def plan_later_year(year: float, answer: str, passage: str) -> Plan | None:
    """Return the sum that adds the passage's span of years to the question's year."""
    figures = list(_figures("year", answer, passage).values())
    return Plan(figures[0], f"{year:g} + {figures[0].value:g}") if len(figures) == 1 else None


def _amounts_in_the_unit_asked(question: str, asking: str, kind: str) -> list[Measure]:
    amounts = measures_in(question)
    if unit := asked_unit(asking):
        return [amount for amount in amounts if amount.unit == unit]
    if asking.lower().startswith(("how many", "how long")):
        return amounts
    # "How much is left?" may be about days. "How much more do I get after 5 years?" is not about years.
    return [amount for amount in amounts if amount.unit == MONEY] or (amounts if kind == "left" else [])


def _without_its_number(amount: Measure) -> str:
    return "some money" if amount.unit == MONEY else re.sub(r"^[^ -]+[ -]", "some ", amount.text)


def _figures(unit: str, answer: str, passage: str) -> dict[float, Measure]:
    """Return the figures that could be meant, by their value in the unit. The reader often leaves the unit out."""

    def fitting(text: str) -> dict[float, Measure]:
        return {own.value * size: own for own in measures_in(text) if (size := how_many_in(own.unit, unit))}

    stated = fitting(passage)
    pointed = {value: own for value, own in stated.items() if own.value in numbers_in(answer)}
    # Asked for a year's days, the reader may point to "1.5 of a day per month" in the same sentence.
    return pointed or (stated if unit in answer.lower() else {})
