"""Read a PDF, page by page."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

import liteparse
import pdf_inspector

from groundup.documents.content import DAMAGED, LOCKED, Content, TextBlock, Unreadable
from groundup.documents.pdf_marks import PageMarks, raised_by_page
from groundup.documents.sections import assemble
from groundup.documents.tables import Cell, table_text

NO_TEXT = "scanned, blank, or in a font that cannot be read"
USE_OCR = "Run the file through a text recognition (OCR) program, or use the document that it was made from."
# Programs fill in the title with a file's name, or with a word like these.
NO_TITLE = re.compile(r"\(?(untitled|anonymous|unspecified)\b.*|microsoft \w+ - .*|.*\.[a-z]{3,4}|document\d*", re.I)
MOST_RANGES = 10
# Outside tables, liteparse's text is Markdown: escapes, code, emphasis, and a rough guess at what is struck out.
MARKUP = re.compile(r"\\([\\*_`])|`([^`]+)`|\*|~~")

_parser = liteparse.LiteParse(
    ocr_enabled=False,
    keep_headers_footers=True,  # what it takes for one may be a sentence, or a figure
    max_pages=1_000_000,  # or it stops at 1,000 without a word
    extract_blocks=True,
    extract_links=False,
    extract_vector_graphics=True,
    emit_word_boxes=True,
    include_complexity=True,
    quiet=True,
)


def read(data: bytes) -> Content:
    blocks, unread = [], []
    try:
        batches = _parser.parse_batches(data)  # so that memory holds a few pages' layout at a time
        raised = raised_by_page(data)
        title = " ".join((pdf_inspector.detect_pdf_bytes(data).title or "").split())
        for page in (page for batch in batches for page in batch.result.pages):
            reasons = page.complexity.reasons if page.complexity else []
            is_readable = page.text.strip() and "garbled" not in reasons
            if not is_readable or "scanned" in reasons:  # a scan may have a stamp that can be read
                unread.append(page.page_num)
            if is_readable:
                own = _blocks(page, PageMarks(page, raised.get(page.page_num, [])))
                blocks += [block._replace(page=page.page_num) for block in own]
    except (liteparse.ParseError, ValueError) as error:
        raise Unreadable(LOCKED if re.search("password|encrypted", str(error)) else DAMAGED) from None
    if not blocks:
        raise Unreadable(f"has no text in it: its pages are {NO_TEXT}. {USE_OCR}")
    content = assemble(blocks, "" if NO_TITLE.fullmatch(title) else title)
    return content._replace(note=f"is {NO_TEXT} on {_named(unread)}. {USE_OCR}" if unread else "")


def _blocks(page: Any, marks: PageMarks) -> Iterator[TextBlock]:
    def text_of(block: Any) -> str:
        return marks.spelt_out(MARKUP.sub(r"\1\2", block.text or "") + "\n".join(block.lines or []), block.bbox)

    for is_list, run in groupby(page.blocks, lambda block: block.kind == "list_item"):
        if is_list:
            yield TextBlock("\n".join(_marker(item) + text_of(item) for item in run))
            continue
        for block in run:
            rows = enumerate([block.header or [], *(block.rows or [])])
            cells = [Cell(r, c, marks.spelt_out(cell.text, cell.bbox)) for r, row in rows for c, cell in enumerate(row)]
            yield TextBlock(table_text(cells) or text_of(block), block.level if block.kind == "heading" else 0)


def _marker(item: Any) -> str:
    if re.fullmatch(r"\d+[.)]", item.marker):
        return f"{item.marker} "
    return f"- {item.marker} " if item.ordered else "- "


def _named(numbers: list[int]) -> str:
    """Return, say, "pages 2, 5-9"."""
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    ranges = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    more = " and others" if len(ranges) > MOST_RANGES else ""
    return f"page{'s' if len(numbers) > 1 else ''} {', '.join(ranges[:MOST_RANGES])}{more}"
