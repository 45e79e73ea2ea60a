"""Sums whose operation the wording gives away. Asked what is left, a small model may multiply or divide."""

import re
from itertools import pairwise
from typing import NamedTuple

from groundup.assistant.cues import asking_part
from groundup.assistant.measures import MONEY, Measure, asked_unit, how_many_in, measures_in
from groundup.reference import numbers_in

_KINDS = {
    "left": r"\b(?:left|remains?|remaining|still have|that leave)\b|\b(?:more|longer)\b.*\b(?:until|before|last)\b",
    "beyond": r"\b(?:beyond|outside|unpaid(?=\W*$)|exceeds?|(?:is|are|go|goes|be|am I) (?:over|above))\b"
    r"|\b(?:myself|out of (?:my )?(?:own )?pocket|my (?:share|part))\b"
    r"|(?:\bnot|n['’]t) (?:be )?(?:cover|pa[iy]|reimburse)",
    "gap": r"\bhow (?:many|much) (?:more|less|fewer|higher|lower)\b",
}
# A second amount may leave its unit out: "4 days in May and 5 in June".
_AND_ANOTHER = re.compile(r"\b(?:and|plus)(?: then| another)? (\d+)(?=[.,?](?!\d)| (?:more|in|on|at|for|last|this)\b)")
_LISTED = r"[^.!?]{0,80}(?:,|\band\b|\bplus\b)[^.!?]{0,80}"
_NOT_ADDED = re.compile(r"\b(?:but|each|per|back|refund\w*|returned|cancel+ed|of (?:that|those|which|it|them))\b")
# In order, each pattern and what takes its place in a question that asks for the figure alone.
_PLAINER = [
    (r"\b(how (?:many|much))(?: more| less| fewer| higher| lower| of (?:that|those|it|them)\b)+", r"\1"),
    (
        r"^(?:how much|what)\b.*\b(?:pay myself|for me to pay|pocket|my (?:share|part))\b.*",
        "how much of it is covered?",
    ),
    (r"\bhow (?:many (?:months|years)(?= until| before| does)|many(?= until| before)|much longer)", "how long"),
    (r" (?:(?:is|are|go|goes|be|falls?) )?(?:beyond|outside|over|above|exceeds?)\b(?! \d)", " is"),
    (r"^what(?:['’]s| is) (?:left|remaining)\b", "how much is there"),
    (r"\b(is|are) (?:left|remaining)(?=\W*$)", r"\1 there"),
    (r"(?: not|n['’]t)(?= (?:be )?(?:cover|pa[iy]|reimburse))| left\b| remaining\b| still\b", ""),
    (r"\bunpaid(?=\W*$)", "paid"),
    (r"\bremains?\b|\bdoes that leave\b", "do I get"),
]


class Difference(NamedTuple):
    given: tuple[Measure, ...]  # the question's own amounts, which count as their total
    kind: str  # "left" takes it from the documents' figure, "beyond" takes that from it, and "gap" goes either way
    look_up: str  # the question, with neither its amount nor its comparison


class Plan(NamedTuple):
    figure: Measure
    expression: str
    known: str = ""  # a fact that the sum uses, and that no document need state


def difference_asked(question: str) -> Difference | None:
    """Return the subtraction that a question asks for, if it gives an amount in the unit that it wants back."""
    asking = asking_part(question)
    scene = question.removesuffix(asking)
    kind = next((name for name, cue in _KINDS.items() if re.search(cue, asking, re.IGNORECASE)), "")
    given = _amounts_in_the_unit_asked(question, asking, kind)
    if not kind or not given:
        return None
    first, plain = given[0], asking
    given += [first._replace(value=float(number), text=number) for number in _AND_ANOTHER.findall(scene)]
    if len(given) > 1 and (kind == "gap" or not _are_added(given, scene)):
        return None
    if any(re.search(rf"{re.escape(own.text)}(?: \w+){{0,3}} (?:left|remaining)\b", scene) for own in given):
        return None  # it is the balance, and not what was spent
    for pattern, plainer in _PLAINER:
        plain = re.sub(pattern, plainer, plain, flags=re.IGNORECASE)
    if first.unit != MONEY and not asked_unit(plain):
        plain = re.sub(r"^how many\b(?! of)", f"how many {first.text.split()[-1]}", plain, flags=re.IGNORECASE)
    look_up = scene + (plain[0].upper() if asking[0].isupper() else plain[0]) + plain[1:]
    for amount in given:
        look_up = look_up.replace(amount.text, without_its_number(amount), 1)
    return Difference(tuple(given), kind, look_up)


def plan_difference(difference: Difference, answer: str, passage: str) -> Plan | None:
    """Return the sum, if the reader's answer points to just one figure that fits, and the result is not below zero."""
    given, kind, _ = difference
    unit, total = given[0].unit, sum(amount.value for amount in given)
    figures = _figures(unit, answer, passage)
    if len(figures) != 1:
        return None
    ((value, figure),) = figures.items()
    if (kind == "left" and total > value) or (kind == "beyond" and total < value):
        return None
    size, asked = how_many_in(figure.unit, unit), [f"{amount.value:.12g}" for amount in given]
    if len(given) > 1 and f"{value:.12g}" in asked:
        return None  # the question repeats the figure, so its amounts are not all of one kind
    stated, known = f"{figure.value:.12g}", ""
    if size > 1:
        stated, known = f"{stated} * {size}", f"Each {figure.unit} has {size} {unit}s."
    return Plan(figure, f"{' + '.join(asked)} - {stated}" if total > value else " - ".join([stated, *asked]), known)


def plan_later_year(year: float, answer: str, passage: str) -> Plan | None:
    """Return the sum that adds the passage's span of years to the question's year."""
    figures = list(_figures("year", answer, passage).values())
    return Plan(figures[0], f"{year:g} + {figures[0].value:g}") if len(figures) == 1 else None


def _are_added(amounts: list[Measure], scene: str) -> bool:
    """Say whether amounts of one unit are listed in one sentence, with nothing to set one against another."""
    # Pair by pair: one pattern for the whole list takes exponential time to fail.
    listed = all(re.search(_LISTED.join(re.escape(own.text) for own in pair), scene) for pair in pairwise(amounts))
    alike = len({amount.unit for amount in amounts}) == 1
    return alike and listed and not _NOT_ADDED.search(scene)


def _amounts_in_the_unit_asked(question: str, asking: str, kind: str) -> list[Measure]:
    amounts = measures_in(question)
    if unit := asked_unit(asking):
        return [amount for amount in amounts if amount.unit == unit]
    if asking.lower().startswith(("how many", "how long")):
        return amounts
    # "How much is left?" may be about days. "How much more do I get after 5 years?" is not about years.
    return [amount for amount in amounts if amount.unit == MONEY] or (amounts if kind == "left" else [])


def without_its_number(amount: Measure) -> str:
    return "some money" if amount.unit == MONEY else re.sub(r"^[^ -]+[ -]?", "some ", amount.text).strip()


def _figures(unit: str, answer: str, passage: str) -> dict[float, Measure]:
    """Return the figures that could be meant, by their value in the unit. The reader often leaves the unit out."""

    def fitting(text: str) -> dict[float, Measure]:
        whole = [own for own in measures_in(text) if not re.search(r" of an? ", own.text)]
        return {own.value * size: own for own in whole if (size := how_many_in(own.unit, unit))}

    stated = fitting(passage)
    pointed = {value: own for value, own in stated.items() if own.value in numbers_in(answer)}
    # Asked for a year's days, the reader may point to "1.5 of a day per month" in the same sentence.
    return pointed or (stated if unit in answer.lower() else {})
