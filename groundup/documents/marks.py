"""Write into plain text what a page shows only by its look: struck-out words, raised figures and a list's numbers."""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])")
ROMAN = dict(m=1000, cm=900, d=500, cd=400, c=100, xc=90, l=50, xl=40, x=10, ix=9, v=5, iv=4, i=1)  # noqa: C408


class Span(NamedTuple):
    text: str
    struck: bool = False
    raised: bool = False


def spelt_out(spans: Iterable[Span]) -> str:
    pieces = []
    for is_struck, run in groupby((span for span in spans if span.text), lambda span: span.struck):
        parts = [(up, "".join(span.text for span in part)) for up, part in groupby(run, lambda span: span.raised)]
        following = [text for _, text in parts[1:]] + [""]
        text = "".join(raising(text, after) + text if up else text for (up, text), after in zip(parts, following))
        pieces.append(struck_out(text) if is_struck else text)
    return "".join(pieces)


def struck_out(text: str) -> str:
    """Each sentence is marked, since a passage or a quotation may hold only one of them."""
    if not (words := text.strip()):
        return text
    marked = " ".join(f"(struck out: {sentence})" for sentence in SENTENCE_END.split(words) if sentence)
    return text.replace(words, marked, 1)


def speaker_notes(text: str) -> str:
    """Notes are not on the slide. As with struck-out text, each sentence says so."""
    sentences = [sentence for line in text.splitlines() for sentence in SENTENCE_END.split(line) if sentence]
    return "\n\n".join(f"Speaker notes: {sentence}" for sentence in sentences)


def raising(text: str, following: str) -> str:
    """Return what goes before raised text, so that 10 to the power 3 does not read as 103. "1st" needs nothing."""
    if following.startswith(("/", "⁄")):  # the top of a fraction
        return " "
    return "^" if re.search(r"\d|^\s*[^\W_]\s*$", text) else ""


def signed(shown: str, is_negative: bool) -> str:
    """A spreadsheet may show a loss only by its colour."""
    return f"-{shown}" if is_negative and re.search("[1-9]", shown) and not re.search("[-−–(]", shown) else shown


def list_marker(style: str, number: int) -> str:
    """Return how an item begins. The styles are HTML's: "1", "a", "A", "i" and "I", or none for a bullet."""
    if not style:
        return "- "
    if style.lower() not in ("a", "i") or not 0 < number < 4000:
        return f"{number}. "
    label = _roman(number) if style.lower() == "i" else _letters(number)
    return f"- {label.upper() if style.isupper() else label}. "


def _letters(number: int) -> str:
    return _letters((number - 1) // 26) + chr(ord("a") + (number - 1) % 26) if number else ""


def _roman(number: int) -> str:
    return next((letters + _roman(number - value) for letters, value in ROMAN.items() if value <= number), "")
