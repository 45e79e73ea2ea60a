"""Rates, as English writes them: "$7 a day", "an annual grant of $300", "1 stamp for every 25 miles"."""

import re
from typing import NamedTuple

from groundup.assistant.measures import Measure, measures_in, singular
from groundup.reference import numbers_in

_PERIOD_OF = {
    "hourly": "hour",
    "daily": "day",
    "weekly": "week",
    "monthly": "month",
    "yearly": "year",
    "annual": "year",
}
# The day in "$7 a day" makes a rate. Those in "after a day" and "1.5 of a day" do not.
_A_PERIOD = "".join(rf"(?<!\b{word} )" for word in ("of", "after", "within", "for", "in", "than", "over", "half"))
_A_PERIOD += r"\ban? (?=(?:hour|day|night|week|month|quarter|year)\b)"
_PER = re.compile(
    rf"(?:(?P<each>\b(?:each|every) )|\bper |{_A_PERIOD}|(?<=[\dk])/)(?:(?P<count>[1-9][\d,.]*) )?(?P<noun>[a-z]+)"
    rf"|\b(?P<adjective>(?a:{'|'.join(_PERIOD_OF)}))(?:ly)?\b",
    re.IGNORECASE,
)
_OPENS_A_CLAUSE = re.compile(r"(?:^|[,;]|\band|^For|^After)\s*$")


class Rate(NamedTuple):
    amount: Measure
    per: Measure


def rates_in(sentence: str) -> list[Rate]:
    """Return each rate. Its amount comes before "per day", and after "daily" or an "Each day" that opens a clause."""
    phrases, rates = list(_PER.finditer(sentence)), []
    starts, ends = [0, *(found.end() for found in phrases)], [*(found.start() for found in phrases[1:]), len(sentence)]
    for start, found, end in zip(starts, phrases, ends):
        before, after = measures_in(sentence[start : found.start()])[::-1], measures_in(sentence[found.end() : end])
        leads = (found["adjective"] and after) or (found["each"] and _OPENS_A_CLAUSE.search(sentence[: found.start()]))
        # The nearest two, for "3 weeks (15 days) a year".
        rates += [Rate(amount, _per(found)) for amount in (after if leads else before)[:2]]
    return rates


def units_per(text: str) -> set[str]:
    """Return the units that a text gives or asks for something per."""
    return {_per(found).unit for found in _PER.finditer(text)}


def _per(found: re.Match[str]) -> Measure:
    unit = _PERIOD_OF[found["adjective"].lower()] if found["adjective"] else singular(found["noun"])
    return Measure(numbers_in(found["count"] or "1")[0], unit, found[0])
