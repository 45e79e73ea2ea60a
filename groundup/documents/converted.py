"""Read a file through anydoc's model of a document. A zipped one can have its XML put right first."""

import io
import zipfile
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby

import anydoc
from lxml import etree
from lxml.etree import _Element as Element

from groundup.documents.characters import one_line
from groundup.documents.content import DAMAGED, LOCKED, TextBlock, Unreadable
from groundup.documents.marks import Span, list_marker, speaker_notes, spelt_out
from groundup.documents.tables import Cell, table_text

# anydoc guesses whether a table has headings. This invisible character begins a row that the file itself marks.
HEADING_ROW = "\u2063"
LIST_STYLES = {"decimal": "1", "lower_alpha": "a", "upper_alpha": "A", "lower_roman": "i", "upper_roman": "I"}


def edited(data: bytes, wanted: Callable[[str], object], edit: Callable[[dict[str, Element]], None]) -> bytes:
    """Return a package whose `wanted` parts have been changed by `edit`, which gets them by name."""
    with zipfile.ZipFile(io.BytesIO(data)) as source:
        trees = {name: parse_xml(source.read(name)) for name in filter(wanted, source.namelist())}
    edit(trees)
    return repacked(data, lambda name, part: etree.tostring(trees[name].getroottree()) if name in trees else part)


def repacked(data: bytes, change: Callable[[str, bytes], bytes]) -> bytes:
    """Return a package in which each part is what `change` makes of its name and contents."""
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(buffer := io.BytesIO(), "w") as target:
        for name in dict.fromkeys(source.namelist()):
            target.writestr(name, change(name, source.read(name)))
    return buffer.getvalue()


def parse_xml(part: bytes) -> Element:
    """An entity is left as it is, since it could pull in another file."""
    return etree.fromstring(part, etree.XMLParser(resolve_entities=False, recover=True))


def attributes(element: Element) -> dict[str, str]:
    """Return the attributes without their namespaces, which differ between versions of a format."""
    return {str(key).rpartition("}")[2]: str(value) for key, value in element.items()}


def attribute(element: Element | None, name: str, default: str = "") -> str:
    return default if element is None else attributes(element).get(name, default)


def remove(element: Element) -> None:
    """Take an element out, and keep the text that follows it."""
    if (parent := element.getparent()) is None:
        return
    if (before := element.getprevious()) is None:
        parent.text = (parent.text or "") + (element.tail or "")
    else:
        before.tail = (before.tail or "") + (element.tail or "")
    parent.remove(element)


def blocks_of(data: bytes, kind: anydoc.Format | None) -> list[TextBlock]:
    try:
        document = anydoc.to_document(data, kind)
    except anydoc.EncryptedError:
        raise Unreadable(LOCKED) from None
    except anydoc.ResourceLimitError as error:
        raise Unreadable(f"is too large or too deeply nested to read ({error}). Split it up.") from None
    except anydoc.ConvertError:
        raise Unreadable(DAMAGED) from None
    return list(_Reader(document, has_slides=kind in ("ppt", "odp")).blocks(document.blocks))


class _Reader:
    def __init__(self, document: anydoc.Document, has_slides: bool) -> None:
        self._notes, self._has_slides = {note.id: note for note in document.notes}, has_slides

    def blocks(self, blocks: list[anydoc.Block]) -> Iterator[TextBlock]:
        filled = (block for block in blocks if block.kind != "paragraph" or block.content)
        for marker, run in groupby(filled, lambda block: block.list and block.list.marker):
            if marker:  # an empty line does not end a list
                yield TextBlock(
                    "\n".join(line for block in run if (items := block.list) for line in self._items(items))
                )
            else:
                yield from self._others(run)

    def _others(self, blocks: Iterable[anydoc.Block]) -> Iterator[TextBlock]:
        for block in blocks:
            if block.kind == "heading":
                yield TextBlock(one_line(spelt_out(self._spans(block.content))), block.level or 1)
            elif block.kind == "paragraph":
                lines = spelt_out(self._spans(block.content)).split("\n")
                yield TextBlock("\n".join(filter(None, map(one_line, lines))))
            elif block.kind == "block_quote" and self._has_slides:
                yield TextBlock(speaker_notes(self._text(block.blocks or [])))
            elif table := block.table:
                yield from self._table(table)
            else:
                yield from self.blocks(block.blocks or [])
                yield TextBlock(block.text or "")

    def _text(self, blocks: list[anydoc.Block]) -> str:
        """For a place that has room for one line only, where a table is just its cells."""
        texts = []
        for block in blocks:
            if table := block.table:
                texts += [self._text(slot.cell.blocks) for row in table.grid for slot in row if slot.cell]
            else:
                texts += [each.text for each in self.blocks([block])]
        return one_line(" ".join(texts))

    def _items(self, items: anydoc.List) -> Iterator[str]:
        for number, item in enumerate(items.items, items.start):
            label = item.marker_label
            marker = f"- {label} " if label else list_marker(LIST_STYLES.get(items.marker, ""), number)
            if text := "\n".join(block.text for block in self.blocks(item.blocks) if block.text):
                yield marker + text

    def _table(self, table: anydoc.Table) -> Iterator[TextBlock]:
        placed = [(r, c, slot.cell) for r, row in enumerate(table.grid) for c, slot in enumerate(row) if slot.cell]
        if table.kind == "layout" or len(placed) < 2:
            for _, _, cell in placed:
                yield from self.blocks(cell.blocks)
            return
        cells = [Cell(r, c, self._text(cell.blocks), cell.row_span, cell.col_span) for r, c, cell in placed]
        headings = {cell.row for cell in cells if HEADING_ROW in cell.text}
        yield TextBlock(
            table_text((cell._replace(text=cell.text.replace(HEADING_ROW, "")) for cell in cells), headings)
        )

    def _spans(self, inlines: list[anydoc.Inline] | None) -> Iterator[Span]:
        for inline in inlines or []:
            if inline.kind == "text":
                yield Span(inline.text or "", struck=bool(inline.style and inline.style.strike))
            elif inline.kind == "link":
                yield from self._spans(inline.content)
            elif inline.kind == "math":
                yield Span(f"${inline.text}$")
            elif inline.kind == "line_break":
                yield Span("\n")
            elif inline.kind == "checkbox":
                yield Span("☑" if inline.checked else "☐")
            elif note := self._notes.pop(inline.note_id or "", None):  # taken out, as a note may refer to itself
                yield Span(f" (footnote: {self._text(note.blocks)})")
                self._notes[note.id] = note
