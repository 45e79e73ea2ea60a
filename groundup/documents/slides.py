"""Read a .pptx file: the slides that are shown, each under its own title, with their notes labelled."""

import io
from collections.abc import Iterable, Iterator
from itertools import count
from typing import Any

import pptx
from lxml import etree
from lxml.etree import _Element as Element
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.shapes.group import GroupShape

from groundup.documents.characters import one_line
from groundup.documents.content import Content, TextBlock
from groundup.documents.converted import attribute
from groundup.documents.marks import Span, list_marker, speaker_notes, spelt_out
from groundup.documents.sections import assemble
from groundup.documents.tables import Cell, table_text

FURNITURE = (PP_PLACEHOLDER.SLIDE_NUMBER, PP_PLACEHOLDER.DATE, PP_PLACEHOLDER.FOOTER)
LIST_STYLES = {"alphaLc": "a", "alphaUc": "A", "romanLc": "i", "romanUc": "I"}


def read(data: bytes) -> Content:
    blocks = []
    for number, slide in enumerate(pptx.Presentation(io.BytesIO(data)).slides, start=1):
        if slide.element.get("show") in ("0", "false"):
            continue
        title = slide.shapes.title
        heading = "" if title is None else one_line(_text(title.element))
        body = [text for text in _texts(shape for shape in slide.shapes if shape != title) if text]
        body += [_text(shape) for shape in slide.element.findall(".//{*}Choice/{*}sp")]  # it holds an equation
        if slide.has_notes_slide and (notes := slide.notes_slide.notes_placeholder) is not None:
            body += filter(None, [speaker_notes(_text(notes.element))])
        if heading or body:
            blocks += [TextBlock(heading or f"Slide {number}", level=2), *map(TextBlock, body)]
    return assemble(blocks)


def _texts(shapes: Iterable[Any]) -> Iterator[str]:
    for shape in shapes:
        if attribute(shape.element.find(".//{*}cNvPr"), "hidden") in ("1", "true"):
            continue
        if isinstance(shape, GroupShape):
            yield from _texts(shape.shapes)
        elif getattr(shape, "has_table", False):
            yield table_text(_table_cells(shape.table), [0] if shape.table.first_row else [])
        elif getattr(shape, "has_chart", False):
            yield from _chart(shape.chart.element)
        elif (diagram := shape.element.find(".//{*}relIds")) is not None:  # SmartArt keeps its words in another part
            yield _text(etree.fromstring(shape.part.related_part(attribute(diagram, "dm")).blob))
        elif not (shape.is_placeholder and shape.placeholder_format.type in FURNITURE):
            yield _text(shape.element)


def _table_cells(table: Any) -> Iterator[Cell]:
    for r, row in enumerate(table.rows):
        for c, cell in enumerate(row.cells):
            if not cell.is_spanned:
                yield Cell(r, c, _text(cell._tc), cell.span_height, cell.span_width)


def _chart(chart: Element) -> Iterator[str]:
    """A chart is given as the table that it was drawn from. python-pptx's own model lacks some kinds, such as 3D."""
    yield from map(_text, chart.findall("{*}chart/{*}title"))
    cells = []
    for column, series in enumerate(chart.iter("{*}ser"), start=1):
        cells.append(Cell(0, column, series.findtext("{*}tx//{*}v") or ""))
        for name, place in ("cat", 0), ("xVal", 0), ("val", column), ("yVal", column):
            for point in series.findall(f"{{*}}{name}//{{*}}pt"):
                cells.append(Cell(int(point.get("idx", "0")) + 1, place, point.findtext("{*}v") or ""))
    yield table_text(cells, [0])


def _text(element: Element) -> str:
    lines = []
    counters: dict[int, Iterator[int]] = {}  # by the level of the list
    for paragraph in element.iter("{*}p"):
        if not (line := one_line(spelt_out(map(_span, paragraph.iter("{*}t", "{*}br"))))):
            continue
        level, numbering = int(attribute(paragraph.find("{*}pPr"), "lvl", "0")), paragraph.find("{*}pPr/{*}buAutoNum")
        counters = {key: counter for key, counter in counters.items() if key < level + (numbering is not None)}
        if numbering is not None:
            number = next(counters.setdefault(level, count(int(numbering.get("startAt", "1")))))
            line = list_marker(LIST_STYLES.get(numbering.get("type", "")[:7], "1"), number) + line
        elif element.find(".//{*}ph[@idx]") is not None and element.find(".//{*}ph[@type]") is None:
            line = list_marker("", 0) + line  # the body of a slide is a list
        lines.append(line)
    return "\n".join(lines)


def _span(text: Element) -> Span:
    look = next(text.itersiblings("{*}rPr", preceding=True), None)
    is_raised = attribute(look, "baseline")[:1] not in ("", "0", "-")
    return Span(text.text or " ", attribute(look, "strike", "noStrike") != "noStrike", is_raised)
