"""Sums with a rate. The units say whether to multiply or divide, where a small model guesses."""

import re
from typing import NamedTuple

from groundup.assistant.cues import asking_part, asks_for_total, quantities
from groundup.assistant.measures import MONEY, Measure, asked_unit, how_many_in, measures_in, singular
from groundup.assistant.plans import Plan, difference_asked, without_its_number
from groundup.assistant.rates import Rate, rates_in, units_per
from groundup.reference import numbers_in, split_sentences

_PERIODS = ("hour", "day", "week", "month", "year")
_OVER = r"\b(?:over|for|in|across) "
_A_YEAR = re.compile(rf"{_OVER}(?P<amount>(?P<half>half )?(?:a|the) (?:full |whole |entire )?year)\W*$")
_PILING_UP = re.compile(
    r"\b(?:accrued?|earn(?:ed)?|buil[dt] up|saved?|comes? to|adds? up|(?:is|does|will) that|are those)\b", re.IGNORECASE
)
_NUMBER_OF = re.compile(r"\bnumber of ([a-z]+)", re.IGNORECASE)
_FEWEST = re.compile(r"\b(?:fewest|least|minimum|smallest|need|needed)\b", re.IGNORECASE)
_CAP = r"\b(?:up to|at most|maximum of) "
_NOT_FLAT = re.compile(r"\b(?:for the first|then|thereafter|after that|plus)\b", re.IGNORECASE)
# In order, each pattern and what takes its place in a question that asks for the rate alone.
_PLAINER = [
    (r"\bwhat (?:do|does|would|will) (.*) (?:adds? up|comes?|amounts?) to\b", r"How much is \1"),
    (r" (?:in total|in all|altogether|combined|total)\b", ""),
]


class Scaling(NamedTuple):
    question: str
    given: Measure  # the question's own amount
    wanted: str  # the unit of the answer, or empty if the question leaves that to the documents
    price: Measure | None = None  # what the asker pays for one, if the question says


def scaling_asked(question: str) -> Scaling | None:
    """Return the one amount that a question may want scaled by a rate."""
    asking, amounts = asking_part(question), measures_in(question)
    if not asking or len(amounts) != len(quantities(question)) or difference_asked(question):
        return None
    counted = _NUMBER_OF.search(asking)
    wanted = asked_unit(asking) or (singular(counted[1]) if counted else "")
    if not amounts and (year := _A_YEAR.search(asking)):
        return Scaling(question, Measure(0.5 if year["half"] else 1, "year", year["amount"]), wanted)
    rates = [rate for sentence in split_sentences(question) for rate in rates_in(sentence)]
    prices = [rate.amount for rate in rates if rate.amount.unit == MONEY]
    amounts = [amount for amount in amounts if amount not in prices]
    if len(amounts) != 1 or len(prices) > 1 or _only_describes(amounts[0], question):
        return None
    return Scaling(question, amounts[0], wanted, *prices)


def rate_look_up(scaling: Scaling) -> str:
    """Return the question without its amount, so that it asks for the rate."""
    question, given, *_ = scaling
    amount, asking = re.escape(given.text), asking_part(question)
    per = f" per {given.unit}" if numbers_in(given.text) else ""
    per_one = re.sub(rf" (?:{_OVER}|after ){amount}(?=\W*$| at | in | of )", per, asking)
    if given.unit in _PERIODS and given.text not in asking:
        per_one = re.sub(r"(?: so far| by now)?\W*$", f"{per}?", asking, count=1)
    plain = question if " if " in asking else question.removesuffix(asking) + per_one
    plain = re.sub(rf"{amount} of (?=the|my|our)", "", plain).replace(given.text, without_its_number(given))
    for pattern, plainer in _PLAINER:
        plain = re.sub(pattern, plainer, plain, flags=re.IGNORECASE)
    return plain


def plan_scaling(scaling: Scaling, answer: str, passage: str) -> Plan | None:
    """Return the sum, if a sentence that the reader points to has one flat rate between the question's two units."""
    pointed = set(numbers_in(answer))
    sentences = [
        own for own in split_sentences(passage) if pointed & set(numbers_in(own)) and not _NOT_FLAT.search(own)
    ]
    rates = [rate for sentence in sentences for rate in rates_in(sentence)]
    if any(rate.per[:2] == scaling.given[:2] and not _divided(scaling, rate, passage) for rate in rates):
        return None  # the passage gives the very figure
    if scaling.price:
        rates = [rate for rate in rates if _caps(rate, scaling.price, passage)]
    if not scaling.wanted:
        rates = [rate for rate in rates if rate.amount.value in pointed]
    plans = [plan for rate in rates if (plan := _divided(scaling, rate, passage) or _multiplied(scaling, rate))]
    return _the_one_meant(plans, pointed) if plans else _in_groups(scaling, pointed, sentences)


def _only_describes(given: Measure, question: str) -> bool:
    """Neither "I have been here 3 years. What grant do I get?" nor "With 3 cats, what is the fee per cat?" is a sum."""
    asking = asking_part(question)
    if given.unit in units_per(asking):
        return True
    if given.unit not in ("year", "month") or asks_for_total(question) or _PILING_UP.search(asking):
        return False
    return not re.search(rf"{_OVER}{re.escape(given.text)}(?! of (?:experience|service))", asking)


def _the_one_meant(plans: list[Plan], pointed: set[float]) -> Plan | None:
    """A rate in the question's own unit beats one that must be converted. Between two such, the reader chooses."""
    plans = [plan for plan in plans if not plan.known] or plans
    plans = [plan for plan in plans if plan.figure.value in pointed] or plans
    rivals = {plan.figure.value for plan in plans if plan.figure.unit == plans[0].figure.unit}
    return plans[0] if len(rivals) == 1 else None


def _caps(rate: Rate, price: Measure, passage: str) -> bool:
    """An own price makes no difference to what is paid, once it is over the cap."""
    is_cap = re.search(_CAP + re.escape(rate.amount.text), passage, re.IGNORECASE)
    return bool(is_cap) and rate.amount.unit == MONEY and price.value >= rate.amount.value


def _multiplied(scaling: Scaling, rate: Rate) -> Plan | None:
    given, (amount, per) = scaling.given, rate
    size = how_many_in(given.unit, per.unit)
    if not size or scaling.wanted not in ("", amount.unit):
        return None
    counts, known = [given.value], ""
    if not numbers_in(given.text):
        counts, known = [given.value * size], f"There are {given.value * size:g} {per.unit}s in {given.text}."
    elif size > 1:
        counts, known = [given.value, size], f"Each {given.unit} has {size} {per.unit}s."
    factors = " * ".join(f"{value:.12g}" for value in (amount.value, *counts))
    return Plan(amount, factors + (f" / {per.value:.12g}" if per.value != 1 else ""), known)


def _divided(scaling: Scaling, rate: Rate, passage: str) -> Plan | None:
    """In "1 hour of rest for every 6 hours of work", only the words after the units tell the two apart."""
    given, (amount, per) = scaling.given, rate
    if (given.unit, scaling.wanted) != (amount.unit, per.unit) or not amount.value or not numbers_in(given.text):
        return None
    if amount.unit == per.unit and not _made_of(given, scaling.question) & _made_of(amount, passage):
        return None
    times = f" * {per.value:.12g}" if per.value != 1 else ""
    return Plan(amount, f"{given.value:.12g} / {amount.value:.12g}{times}")


def _made_of(measure: Measure, text: str) -> set[str]:
    return set(re.findall(rf"{re.escape(measure.text.lower())} of (?:paid )?(\w+)", text.lower()))


def _in_groups(scaling: Scaling, pointed: set[float], sentences: list[str]) -> Plan | None:
    """Boats that hold "up to 4 people" have a rate too. A part of a boat takes a whole one."""
    given, asking = scaling.given, asking_part(scaling.question)
    groups = "|".join(sorted({singular(word) for word in re.findall(r"\b[a-z]{3,}s\b", asking)} - {given.unit}))
    if scaling.wanted == given.unit or not groups or not _FEWEST.search(asking):
        return None
    for sentence in sentences:
        for size in measures_in(sentence):
            group = re.search(rf"\b({groups})s?\b.*{_CAP}{re.escape(size.text)}", sentence, re.IGNORECASE)
            if group and size.unit == given.unit and size.value in pointed - {0}:
                if spare := -given.value % size.value:
                    known = f"The last {group[1]} has room for {spare:.12g} more."
                    return Plan(size, f"({given.value:.12g} + {spare:.12g}) / {size.value:.12g}", known)
                return Plan(size, f"{given.value:.12g} / {size.value:.12g}")
    return None
