"""Read an OpenDocument text, sheet or deck. As for Word, one pass over the XML first writes in how text is set."""

import re
from collections.abc import Iterator

import anydoc
from lxml.etree import _Element as Element

from groundup.documents.content import HIDDEN_CELLS, Content, TextBlock
from groundup.documents.converted import attribute, attributes, blocks_of, edited, remove
from groundup.documents.marks import raising, signed, struck_out
from groundup.documents.sections import assemble

RAISED = re.compile(r"super|[1-9]")  # or else "sub", "0%" or a negative percentage
Styles = dict[str, dict[str, str]]


def read(data: bytes, kind: anydoc.Format) -> Content:
    sheets: list[str] = []
    left_out: list[Element] = []

    def as_shown(parts: dict[str, Element]) -> None:
        content, styles = parts["content.xml"], _styles(parts)
        _show_text(content, styles)
        for sheet in content.findall(".//{*}spreadsheet/{*}table"):
            left_out.extend(_hidden_in(sheet, styles))
            if sheet not in left_out:
                sheets.append(attribute(sheet, "name"))
        for element in left_out:
            element[:] = []
            for name in [name for name in element.attrib if str(name).endswith(("value", "value-type"))]:
                del element.attrib[name]

    blocks = blocks_of(edited(data, ("content.xml", "styles.xml").__contains__, as_shown), kind)
    if sheets and not any(block.level for block in blocks):  # anydoc names a sheet only if there are several
        blocks.insert(0, TextBlock(sheets[0], level=2))
    return assemble(blocks)._replace(note=HIDDEN_CELLS if left_out else "")


def _styles(parts: dict[str, Element]) -> Styles:
    """Return each style's settings, with those that it inherits."""
    elements = [each for name in sorted(parts, reverse=True) for each in parts[name].iter("{*}style")]
    by_name = {attribute(style, "name"): style for style in elements}
    styles: Styles = {}
    for name, style in by_name.items():
        chain = [style]
        while (parent := by_name.get(attribute(chain[0], "parent-style-name"))) is not None and parent not in chain:
            chain.insert(0, parent)
        styles[name] = dict(pair for each in chain for group in each for pair in attributes(group).items())
    return styles


def _show_text(content: Element, styles: Styles) -> None:
    for element in list(content.iter("{*}span", "{*}p", "{*}h", "{*}section", "{*}page", "{*}hidden-text")):
        style = styles.get(attribute(element, "style-name"), {})
        displays = style.get("display"), attribute(element, "display")
        if "none" in displays or style.get("visibility") == "hidden" or attribute(element, "is-hidden") == "true":
            remove(element)
        elif RAISED.match(style.get("text-position", "")):
            element.text = raising(_text(element), element.tail or "") + (element.text or "")
    for placeholder in content.findall(".//{*}notes//{*}page-number"):
        remove(placeholder)


def _hidden_in(sheet: Element, styles: Styles) -> Iterator[Element]:
    """Yield the sheet or the cells that are hidden and have text, and write in what the other cells show."""
    if styles.get(attribute(sheet, "style-name"), {}).get("display") == "false":
        yield sheet
        return
    columns = [column for column in sheet.iter("{*}table-column") for _ in range(_repeats(column))]
    for row in sheet.iter("{*}table-row"):
        place = 0
        for cell in row:
            column, place = columns[place] if place < len(columns) else None, place + _repeats(cell)
            if not (lines := cell.findall("{*}p")):
                continue
            if _is_hidden(row) or (column is not None and _is_hidden(column)):
                yield cell
                continue
            style = styles.get(attribute(cell, "style-name") or attribute(column, "default-cell-style-name"), {})
            for line in lines:
                text = signed(_text(line), attribute(cell, "value").startswith("-"))
                text = text if style.get("text-line-through-style", "none") == "none" else struck_out(text)
                if text != _text(line):
                    line.text, line[:] = text, []


def _is_hidden(line: Element) -> bool:
    """A row that is filtered out, or folded into a group, is one click from view."""
    in_a_group = next(line.iterancestors("{*}table-row-group", "{*}table-column-group"), None) is not None
    return attribute(line, "visibility") == "collapse" and not in_a_group


def _repeats(element: Element) -> int:
    return min(int(attribute(element, "number-columns-repeated", "1")), 16_384)


def _text(element: Element) -> str:
    return "".join(map(str, element.itertext()))
