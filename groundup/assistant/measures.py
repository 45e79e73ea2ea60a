"""Numbers with their units, as English writes them."""

import re
from typing import NamedTuple

from groundup.assistant.cues import SMALL_WORDS
from groundup.reference import numbers_in

MONEY = "money"
_WORDS = "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|twenty"
_QUALIFIERS = "full|whole|paid|unpaid|working|work|business|calendar|contiguous|consecutive|more|other|extra"
# The brackets are for contracts, which write "twelve (12) months".
_MEASURE = re.compile(
    r"(?P<money>[$€£]\d(?:[\d,.]*\d)?(?:[km]\b| (?:thousand|million|billion|trillion)\b)?)(?!\w)"
    rf"|(?<![\w.,/$€£-])(?:\((?=\d+\)))?(?P<count>\d(?:[\d,.]*\d)?|(?a:{_WORDS}))\)?[ -]"
    rf"(?:of (?:an?|my|our|the|your|this \w+['’]s) )?"
    rf"(?:(?:{_QUALIFIERS}) )*(?P<noun>[a-z]+)(?: (?P<period>days|hours))?",
    re.IGNORECASE,
)
_ASKED = re.compile(rf"\bhow many (?:(?:{_QUALIFIERS}|fewer) )*([a-z]+)(?: (days|hours))?", re.IGNORECASE)
_NO_NOUN = SMALL_WORDS | {"remain", "left"}
# Only exact ones. A week may be five days or seven.
_SMALLER = {("year", "month"): 12, ("hour", "minute"): 60}


class Measure(NamedTuple):
    value: float
    unit: str  # "money", or a noun in the singular
    text: str  # as it was written


def measures_in(text: str) -> list[Measure]:
    """Return each amount of money, and each number with the noun that it counts: "9 vacation days" counts days."""
    return [
        Measure(numbers_in(found["money"] or found["count"])[0], _unit(found), found[0])
        for found in _MEASURE.finditer(text)
        if found["money"] or found["period"] or found["noun"].lower() not in _NO_NOUN
    ]


def asked_unit(question: str) -> str:
    """Return the unit that "how many" names. It is empty for "how many more?", which leaves it to the context."""
    found = _ASKED.search(question)
    return singular(found[2] or found[1]) if found and found[1].lower() not in _NO_NOUN else ""


def how_many_in(unit: str, smaller: str) -> int:
    """Return how many of the smaller unit make one of the other, or 0 if one cannot be turned into the other."""
    return 1 if unit == smaller else _SMALLER.get((unit, smaller), 0)


def _unit(found: re.Match[str]) -> str:
    return MONEY if found["money"] else singular(found["period"] or found["noun"])


def singular(noun: str) -> str:
    return re.sub(r"^(dollar|euro)$", MONEY, noun.lower().removesuffix("s"))
