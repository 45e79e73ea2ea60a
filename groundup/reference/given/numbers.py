"""Find the numbers in a text, however they are spelt."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

import text_to_num

_SCALES = {"hundred": 2, "thousand": 3, "lakh": 5, "million": 6, "crore": 7, "billion": 9, "trillion": 12}
_MONEY_SCALES = {"k": 3, "m": 6, "mn": 6, "b": 9, "bn": 9}
_CURRENCIES = ("$", "€", "£", "₹", "¥")

_DIGITS = re.compile(
    r"(?P<minus>(?<![^\s(=:])-[$€£₹¥]?)?"
    r"(?P<digits>(?:\d{1,3}(?:,\d{3})+(?!\d)|\d\d?(?:,\d\d)+,\d{3}(?!\d)|\d+)(?:\.\d+)?"  # India groups in twos
    r"|(?<![^\s(=:$€£₹¥+-])\.\d+)"
)
_TOKEN = re.compile(r"\w+(?:['’]\w+)?|[^\w\s-]|\n\s*[\n-]")
# The library would also read "hundreds", "no one", the letter O, and "thirty seconds" as an ordinal.
_NOT_A_COUNT = re.compile(r"\w*(?:s|th)|first|second|third|o|(?<=\bno[ -])one", re.IGNORECASE)
_HALF = re.compile(r"[ -]and[ -]a[ -]half\b", re.IGNORECASE)
# Without re.ASCII, ignoring case would match the long s of an old book, in a word that has no value here.
_SCALE = re.compile(rf"[ \xa0-]?({'|'.join(_SCALES)})(?:(?<=lakh)s|(?<=crore)s)?\b", re.IGNORECASE | re.ASCII)
_MONEY_SCALE = re.compile(rf"({'|'.join(_MONEY_SCALES)})\b", re.IGNORECASE | re.ASCII)


class Mention(NamedTuple):
    """A number, and where it stands in a text."""

    start: int
    end: int
    value: float


class _Token(text_to_num.Token):
    def __init__(self, match: re.Match[str]) -> None:
        self.match = match

    def text(self) -> str:
        return self.match[0] if self.match[0].isascii() else "?"  # half of an emoji would crash the library

    def not_a_number_part(self) -> bool:
        return bool(_NOT_A_COUNT.fullmatch(self.match.string, *self.match.span()))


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
    tokens = [_Token(match) for match in _TOKEN.finditer(text)]
    for found in text_to_num.find_numbers(tokens, "en", threshold=0):
        yield tokens[found.start].match.start(), tokens[found.end - 1].match.end(), Decimal(str(found.value))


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
