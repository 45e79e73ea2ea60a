"""Find the numbers in a text, however they are spelt."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from typing import NamedTuple

_SCALES = {"hundred": 2, "thousand": 3, "lakh": 5, "million": 6, "crore": 7, "billion": 9, "trillion": 12}
_MONEY_SCALES = {"k": 3, "m": 6, "mn": 6, "b": 9, "bn": 9}
_CURRENCIES = ("$", "€", "£", "₹", "¥")

_DIGITS = re.compile(
    r"(?P<minus>(?<![^\s(=:])-[$€£₹¥]?)?"
    r"(?P<digits>(?:\d{1,3}(?:,\d{3})+(?!\d)|\d\d?(?:,\d\d)+,\d{3}(?!\d)|\d+)(?:\.\d+)?"  # India groups in twos
    r"|(?<![^\s(=:$€£₹¥+-])\.\d+)"
)
_HALF = re.compile(r"[ -]and[ -]a[ -]half\b", re.IGNORECASE)
# Without re.ASCII, ignoring case would match the long s of an old book, in a word that has no value here.
_SCALE = re.compile(rf"[ \xa0-]?({'|'.join(_SCALES)})(?:(?<=lakh)s|(?<=crore)s)?\b", re.IGNORECASE | re.ASCII)
_MONEY_SCALE = re.compile(rf"({'|'.join(_MONEY_SCALES)})\b", re.IGNORECASE | re.ASCII)


class Mention(NamedTuple):
    """A number, and where it stands in a text."""

    start: int
    end: int
    value: float


_COUNTS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = dict(zip(_COUNTS.split(), range(20))) | dict(zip(_TENS.split(), range(20, 100, 10)))
_GAP = r"(?:[ \t\xa0]+|[ \t]*\n[ \t]*|-)"  # not a blank line, nor the dash of a list


def _one_of(values: range) -> str:
    return "(?:" + "|".join(word for word, value in _VALUES.items() if value in values) + r")(?![\w'’])"


@cache  # compiling it would slow every start
def _spelt_number() -> re.Pattern[str]:
    """Return a pattern that is built from the inside out: "fifty", then "two hundred and fifty", and so on."""
    pattern = rf"(?:{_one_of(range(20, 100))}(?:{_GAP}{_one_of(range(1, 10))})?|{_one_of(range(1, 20))})"
    count, scales = pattern, ["hundred", "thousand", "million", "billion"]
    for place, scale in enumerate(scales):
        # In "one million and two million", the "two" begins another number.
        higher = "|".join(scales[place:] if place else [scale])
        rest = rf"(?:{_GAP}(?:and{_GAP})?(?>{pattern})(?!{_GAP}(?:{higher})\b))?"
        pattern = rf"(?:(?:{count}{_GAP})?{scale}\b{rest}|{pattern})"
        count = pattern if place == 0 else count
    whole = rf"(?<![\w'’])(?!(?<=\bno[ -])one)({pattern}|zero\b)(?:{_GAP}point((?:{_GAP}{_one_of(range(10))})+))?"
    return re.compile(whole, re.IGNORECASE | re.ASCII)


def numbers_in(text: str) -> list[float]:
    """Return the numbers in a text, in order: "$1,200.00 for three days" gives [1200.0, 3.0]."""
    return [mention.value for mention in mentions_in(text)]


def mentions_in(text: str) -> list[Mention]:
    """Return each number in a text with its place, in order."""
    mentions: list[Mention] = []
    for start, end, value in sorted([*_in_digits(text), *_in_words(text)]):
        if not mentions or start >= mentions[-1].end:  # or it is the "million" of "2 million"
            mentions.append(_scaled(text, start, end, value))
    return mentions


def _in_digits(text: str) -> Iterator[tuple[int, int, Decimal]]:
    for match in _DIGITS.finditer(text):
        value = Decimal(match["digits"].replace(",", ""))
        yield *match.span("digits"), value.copy_negate() if match["minus"] else value


def _in_words(text: str) -> Iterator[tuple[int, int, Decimal]]:
    for match in _spelt_number().finditer(text):
        if text[match.start() - 1 : match.start()].isalpha() or text[match.end() : match.end() + 1].isalpha():
            continue  # part of a word with an accent
        total = group = 0
        for word in re.findall("[a-z]+", match[1].lower()):
            if word == "hundred":
                group = (group or 1) * 100
            elif word in _SCALES:
                total, group = total + (group or 1) * 10 ** _SCALES[word], 0
            elif word != "and":
                group += _VALUES[word]
        decimals = "".join(str(_VALUES[word]) for word in re.findall("[a-z]+", (match[2] or "").lower()))
        yield *match.span(), Decimal(f"{total + group}.{decimals}")


def _scaled(text: str, start: int, end: int, value: Decimal) -> Mention:
    """Take in what follows a number and changes it. An exponent keeps 4.1 million exact, as a product would not."""
    exponent = 0
    if half := _HALF.match(text, end):
        value, end = value + Decimal("0.5").copy_sign(value), half.end()
    if text.endswith(_CURRENCIES, 0, start) and (scale := _MONEY_SCALE.match(text, end)):  # $70k, but not a 401k
        exponent, end = _MONEY_SCALES[scale[1].lower()], scale.end()
    while scale := _SCALE.match(text, end):
        exponent, end = exponent + _SCALES[scale[1].lower()], scale.end()
    return Mention(start, end, float(f"{value:f}e{exponent}"))
