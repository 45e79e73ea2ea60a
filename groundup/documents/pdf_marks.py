"""Find a PDF's struck-out and raised text. In liteparse's text, 20¹ is 201, and a struck figure joins the next."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate
from typing import Any, NamedTuple

import pdf_inspector

from groundup.documents.marks import Span, spelt_out

RISE = (0.15, 0.75)  # how far a raised figure stands above its line, as a share of the line's size
MIDDLE = (0.3, 0.7)  # where a stroke crosses the words that it strikes out, as a share of their height
NARROW = ".,:;'!()il "


class Figure(NamedTuple):
    text: str
    x: float
    width: float
    baseline: float  # from the top of the page


def raised_by_page(data: bytes) -> dict[int, list[Any]]:
    """Return the raised figures, with their places. Only pdf-inspector keeps them apart from their neighbours."""
    pages = defaultdict(list)
    for item in sorted(pdf_inspector.extract_text_with_positions_bytes(data), key=lambda item: item.y):
        pages[item.page].append(item)
    return {number: [item for item in items if _is_raised(item, items)] for number, items in pages.items()}


def _is_raised(item: Any, by_height: list[Any]) -> bool:
    if len(item.text) > 8 or not re.search(r"\d", item.text):
        return False
    start, end = (bisect_left(by_height, item.y - drop, key=lambda each: each.y) for drop in (2 * item.font_size, 0))
    return item.baseline_shift > 0 or any(
        line.x < item.x < line.x + line.width + 1
        and item.font_size < line.font_size
        and RISE[0] < (item.y - line.y) / line.font_size < RISE[1]
        for line in by_height[start:end]
    )


class PageMarks:
    """Matches one page's strokes and raised figures to liteparse's lines, and so to the text of its blocks."""

    def __init__(self, page: Any, raised: list[Any]) -> None:
        self._lines = []
        # On a page that is turned, pdf-inspector's places are off by its whole width or height.
        placed = [Figure(each.text, each.x % page.width, each.width, -each.y % page.height) for each in raised]
        level = [each for each in page.vector_graphics.lines if abs(each.y1 - each.y2) < 0.5]
        for line in page.text_items:
            strokes = [each for each in level if MIDDLE[0] < (each.y1 - line.y) / (line.height or 1) < MIDDLE[1]]
            strokes = [each for each in strokes if _keeps_to_the_text(each, line.height, page.text_items)]
            figures = [each for each in placed if 0 <= each.baseline - line.y <= line.height + 1]
            words = line.words if strokes or figures else []
            letters = [letter for word in words for letter in _letters(word, strokes, figures)]
            if any(letter.struck or letter.raised for letter in letters):
                self._lines.append((line, letters[:-1] if letters[-1].text == "-" else letters))

    def spelt_out(self, text: str, box: Any) -> str:
        """Return the text of a block or a cell, with the marks of the lines that lie in its box."""
        if not (lines := [letters for line, letters in self._lines if box is None or _overlaps(line, box)]):
            return text
        spans = list(map(Span, text))
        places = [place for place, character in enumerate(text) if not character.isspace()]
        unspaced = "".join(text.split())
        for letters in lines:
            line = "".join(letter.text for letter in letters)
            start = unspaced.find(line)
            if start < 0 and unspaced in line:  # a list's number, or the next cell, is on the line too
                start, letters = 0, letters[line.rfind(unspaced) :]
            elif start < 0:
                start, letters = 0, next((letters[n:] for n in range(1, 8) if unspaced.startswith(line[n:])), [])
            for place, letter in zip(places[start:], letters):
                spans[place] = letter
        for before, after in zip(places, places[1:]):  # a space between two struck words is struck too
            if spans[before].struck and spans[after].struck:
                spans[before + 1 : after] = [Span(space, struck=True) for space in text[before + 1 : after]]
        return spelt_out(spans)


def _keeps_to_the_text(stroke: Any, slack: float, lines: list[Any]) -> bool:
    """A chart's grid or a table's rule may cross words too, but does not begin and end among them."""
    crossed = [line for line in lines if line.y < stroke.y1 < line.y + line.height]
    ends = stroke.x1, stroke.x2
    return all(any(-slack < end - line.x < line.width + slack for line in crossed) for end in ends)


def _letters(word: Any, strokes: list[Any], figures: list[Figure]) -> Iterator[Span]:
    """Yield each character of a word, with what covers it. Only the word has a place, so theirs are estimated."""
    widths = [1 if character in NARROW else 2 for character in word.text]
    middles = [word.x + word.width * (end - own / 2) / sum(widths) for own, end in zip(widths, accumulate(widths))]
    raised = set[int]()
    for figure in figures:
        text = figure.text.strip().replace("−", "-")
        starts = [place for place in range(len(word.text)) if word.text.replace("−", "-").startswith(text, place)]
        if starts and word.x < figure.x + figure.width / 2 < word.x + word.width:
            start = min(starts, key=lambda place: abs(middles[place] - figure.x - 1))
            raised.update(range(start, start + len(text)))
    for place, (character, middle) in enumerate(zip(word.text, middles)):
        yield Span(character, any(min(s.x1, s.x2) < middle < max(s.x1, s.x2) for s in strokes), place in raised)


def _overlaps(line: Any, box: Any) -> bool:
    return box.y <= line.y + line.height / 2 <= box.y + box.height and -line.width < line.x - box.x < box.width
