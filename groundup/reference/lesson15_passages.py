"""Lesson 15: how the finished agent cuts a document into passages."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import zip_longest
from pathlib import PurePosixPath
from typing import Any

from groundup.models.embedder import fits
from groundup.reference.given.types import Doc
from groundup.reference.given.words import count_words, full_text, split_sentences
from groundup.reference.lesson02 import tokenize
from groundup.reference.lesson04 import chunk_by_sentence, chunk_corpus, chunk_document
from groundup.state.text import FIGURE

LONGEST_WORDS = 100  # a longer "sentence" would overflow the embedder
LONGEST_CHARACTERS = 1_500  # for text with few spaces, which would overflow the model's window
TABLE = re.compile(r"^\|.*\|$(?:\n\|.*\|$)+", re.MULTILINE)
RULE_CELL = re.compile(r":?-+:?")
ITEM = re.compile(r"^[ \t]*(?:[-*•] |(?=\d{1,3}[.)] ))", re.MULTILINE)

Fits = Callable[[str], bool]


def passages_of(doc: dict[str, Any], words: int) -> list[Doc]:
    """Return paragraphs, lists with their lead-ins, and table rows with their headings, cut to about `words` words.

    Each has its file as `source`, and its `place` there. Its title holds the file's folders and name, and every
    heading above it. The embedder can read the whole of each.
    """

    def by_sentence(text: str) -> list[str]:
        chunks = chunk_by_sentence(text, words)
        return [piece for chunk in chunks for piece in chunk_document(chunk, max(words, LONGEST_WORDS), 20)]

    def cut(title: str, text: str) -> list[str]:
        def fits_beneath(piece: str) -> bool:
            return len(piece) <= LONGEST_CHARACTERS and fits(full_text({"id": "", "title": title, "text": piece}))

        return list(filter(None, _thoughts(text, words, by_sentence, fits_beneath)))

    passages: list[Doc] = []
    path = _path_of(doc) if doc.get("sections") else []  # only a file has sections
    for section in doc.get("sections") or [{"heading": "", "page": None, "text": doc["text"]}]:
        place = ", ".join(filter(None, [section["page"] and f"page {section['page']}", section["heading"]]))
        title = _shortened(" ".join(" > ".join(filter(None, [*path, doc["title"], section["heading"]])).split()))
        whole = {"id": doc["id"], "title": title, "text": section["text"]}
        for chunk in chunk_corpus([whole], partial(cut, title)):
            passages.append(chunk | {"id": f"{doc['id']}#{len(passages)}", "place": place})
    return passages


def _path_of(doc: dict[str, Any]) -> list[str]:
    """Return a file's folders, and its name unless its title says as much."""
    file = PurePosixPath(doc["id"])
    is_said = set(tokenize(file.stem)) <= set(tokenize(doc["title"]))
    return [*file.parent.parts, *([] if is_said else [file.stem])]


def _shortened(title: str) -> str:
    """A title may take half of a passage. Its ends say most: the file, and the nearest heading."""
    while len(title) > LONGEST_CHARACTERS or (len(title) > 200 and not fits(f"{title} {title}")):
        title = f"{title[: len(title) // 3]}…{title[-len(title) // 3 :]}"
    return title


def _thoughts(text: str, words: int, by_sentence: Callable[[str], list[str]], fit: Fits) -> Iterator[str]:
    """A list or a table that needs several passages repeats the sentence that introduces it in each."""
    blocks = [block.strip() for block in re.split(r"\n[ \t]*\n", TABLE.sub(r"\n\n\g<0>\n\n", text)) if block.strip()]
    lead_in = ""
    for block, following in zip(blocks, [*blocks[1:], ""]):
        prose, *items = ["", *_rows(block, fit)] if TABLE.fullmatch(block) else ITEM.split(block)
        chunks = by_sentence(prose)
        introduces = items or TABLE.fullmatch(following) or ITEM.match(following)
        if chunks and introduces and (chunks[-1].endswith(":") or count_words(prose) <= words // 3):
            lead_in = chunks.pop()
        yield from (piece for chunk in chunks for piece in _fitted("", chunk, fit))
        if items:
            pieces = [piece for item in items for piece in by_sentence(_ended(item))]
            for run in _packed(pieces, words) or [""]:
                yield from _fitted(lead_in, run, fit)
                lead_in = "".join(split_sentences(lead_in)[-1:])
            lead_in = ""


def _fitted(lead_in: str, text: str, fit: Fits) -> list[str]:
    """Code and figures make many tokens of few words. Halve such a text, between sentences if it has several."""
    if fit(whole := f"{lead_in} {text}".strip()) or len(whole) < 2:
        return [whole]
    if lead_in and (len(text) < len(lead_in) or not fit(lead_in)):
        return _fitted("", lead_in, fit) + _fitted("", text, fit)
    units = next((units for units in (split_sentences(text), text.split()) if len(units) > 1), None)
    middle = len(units or text) // 2
    halves = [" ".join(units[:middle]), " ".join(units[middle:])] if units else [text[:middle], text[middle:]]
    return [piece for half in halves for piece in _fitted(lead_in, half, fit)]


def _packed(pieces: list[str], words: int) -> list[str]:
    runs: list[str] = []
    for piece in pieces:
        if runs and count_words(f"{runs[-1]} {piece}") <= words and len(runs[-1] + piece) < LONGEST_CHARACTERS:
            runs[-1] += f" {piece}"
        else:
            runs.append(piece)
    return runs


def _ended(item: str) -> str:
    """On one line, only a full stop shows where an item ends."""
    item = item.strip()
    return item if not item or item[-1] in ".!?:;,。" else f"{item}."


def _rows(table: str, fit: Fits) -> list[str]:
    """A row alone does not say what its numbers mean, so put each column's heading beside its cell."""
    lines = [[cell.strip() for cell in line[1:-1].split("|")] for line in table.split("\n")]
    rows = [row for row in lines if not all(map(RULE_CELL.fullmatch, row))]
    if len(rows) == len(lines) and _has_groups_above_headings(rows):
        return ["; ".join(filter(None, rows[0])), *_rows(table.partition("\n")[2], fit)]
    if len(rows) > 1 and (all(map(RULE_CELL.fullmatch, lines[1])) or _has_headings(rows)):
        labelled = (zip_longest(rows[0], row, fillvalue="") for row in rows[1:])
        rows = [[f"{head}: {cell}" if head else cell for head, cell in row if cell] for row in labelled]
    return [part for row in rows for part in _narrowed(list(filter(None, row)), fit)]


def _narrowed(cells: list[str], fit: Fits) -> list[str]:
    """Each part of a row that is too wide for one passage begins with the row's first cell, which names it."""
    text, middle = "; ".join(cells), (len(cells) + 1) // 2
    if len(cells) < 3 or (count_words(text) <= LONGEST_WORDS and fit(f"{text}.")):
        return [text]
    return _narrowed(cells[:middle], fit) + _narrowed([cells[0], *cells[middle:]], fit)


def _has_groups_above_headings(rows: list[list[str]]) -> bool:
    """A spreadsheet's top row may name groups of columns, with gaps. Words follow it, and only then figures."""
    if len(rows) < 3 or all(rows[0][1:]) or not all(rows[1]):
        return False
    return not any(map(FIGURE.match, rows[0] + rows[1])) and any(map(FIGURE.match, rows[2]))


def _has_headings(rows: list[list[str]]) -> bool:
    """For a table that does not mark them. Two columns of mere words are as often a list of pairs."""
    for top, *below in zip(*rows[:20]):
        if rows[0][0] and FIGURE.match(top) and _shape(top) in map(_shape, below):  # "1 year" can head "100"
            return False
    return len(rows[0]) > 2 or (not any(map(FIGURE.match, rows[0])) and any(map(_are_figures, zip(*rows[1:]))))


def _are_figures(column: tuple[str, ...]) -> bool:
    """Most of them, since a column of figures may have a gap or an "n/a" in it."""
    return 2 * sum(bool(FIGURE.match(cell)) for cell in column) > sum(bool(cell.strip("-–")) for cell in column)


def _shape(cell: str) -> str:
    """Return "0 a" for both "1 day" and "12.5 days"."""
    return re.sub(r"[^\W\d]+(?: [^\W\d]+)*", "a", re.sub(r"^-?(\D*)\d[\d.,]*", r"\g<1>0", cell))
