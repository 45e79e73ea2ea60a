"""Cut documents into the passages that the agent searches and cites."""

import re
from itertools import zip_longest
from typing import Any

from groundup.checks.resolver import Resolver
from groundup.reference import Doc

LONGEST_WORDS = 120  # a longer "sentence" is a list or a table, and would overflow the embedder
LONGEST_CHARACTERS = 1_500  # for text with few spaces, which would overflow the model's window
STATEMENT = re.compile(r"(?:\S+ ){3,}\S+[.!]")  # four words or more, and a sentence's end
TABLE = re.compile(r"^\|.*\|$(?:\n\|.*\|$)+", re.MULTILINE)
RULE_CELL = re.compile(r":?-+:?")
# Before a list's item of several sentences, unless that is indented, or follows the line that introduces the list.
BEFORE_LONG_ITEM = re.compile(r"(?<![:\n])\n+(?=(?:[-*•]|\d{1,2}[.)]) [^\n]*\w\W?[.!?] \S)")
FIGURE = re.compile(r"\d")
PERIOD = re.compile(r"(?<![$€£])\b(?:20\d\d|Q\d)\b")


def passages_of(doc: dict[str, Any], words: int, parts: Resolver) -> list[Doc]:
    """Return runs of whole sentences from one paragraph. Each has its file as `source`, and its `place` there."""

    def cut(text: str) -> list[str]:
        runs = [run for block in _blocks(text) for run in _runs_of_items(block, words)]
        chunks = [chunk for run in runs for chunk in parts["chunk_by_sentence"](run, words)]
        pieces = [piece for chunk in chunks for piece in parts["chunk_document"](chunk, max(words, LONGEST_WORDS), 20)]
        step = LONGEST_CHARACTERS
        return [piece[start : start + step] for piece in pieces for start in range(0, len(piece), step)]

    passages: list[Doc] = []
    for section in doc.get("sections") or [{"heading": "", "page": None, "text": doc["text"]}]:
        place = ", ".join(filter(None, [section["page"] and f"page {section['page']}", section["heading"]]))
        for chunk in parts["chunk_corpus"](_texts(doc, section), cut):
            passages.append(chunk | {"id": f"{doc['id']}#{len(passages)}", "place": place})
    return passages


def position(passage: Doc) -> tuple[str, int]:
    """Return a key that sorts a file's passages in the order that they were written."""
    file, _, number = passage["id"].rpartition("#")
    return file, int(number)


def _texts(doc: dict[str, Any], section: dict[str, Any]) -> list[Doc]:
    """A heading that states a fact is also a text, since an answer that only echoes its passage's title is doubted."""
    statements = filter(STATEMENT.fullmatch, section["heading"].split(" > "))
    title = ", ".join(filter(None, [doc["title"], section["heading"]]))
    return [
        *({"id": doc["id"], "title": doc["title"], "text": statement} for statement in statements),
        {"id": doc["id"], "title": title, "text": section["text"]},
    ]


def _blocks(text: str) -> list[str]:
    """Return the paragraphs. A table's row is one, and a list stays with the line that introduces it."""
    text = TABLE.sub(lambda table: "\n\n".join(["", *_rows(table[0]), ""]), text)
    return [block for block in re.split(r"(?<!:)\n\s*\n", text) if block.strip()]


def _runs_of_items(block: str, words: int) -> list[str]:
    """Cut by sentences alone, a long list could leave an item's label at the end of the passage before its own."""
    return BEFORE_LONG_ITEM.split(block) if len(block.split()) > words else [block]


def _rows(table: str) -> list[str]:
    """A row alone does not say what its numbers mean, so put each column's heading beside its cell."""
    rows = [[cell.strip() for cell in line[1:-1].split("|")] for line in table.splitlines()]
    rows = [row for row in rows if not all(map(RULE_CELL.fullmatch, row))]
    if not _has_headings(rows):
        return ["; ".join(filter(None, row)) for row in rows]
    labelled = (zip_longest(rows[0], row, fillvalue="") for row in rows[1:])
    return ["; ".join(f"{head}: {cell}" if head else cell for head, cell in row if cell) for row in labelled]


def _has_headings(rows: list[list[str]]) -> bool:
    """Headings hold no figure but a year or a quarter. Two columns of mere words are as often a list of pairs."""
    if len(rows) < 2 or any(FIGURE.search(PERIOD.sub("", cell)) for cell in rows[0]):
        return False
    return len(rows[0]) > 2 or all(FIGURE.search(row[-1]) for row in rows[1:])
