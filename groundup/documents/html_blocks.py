"""Reduce a web page, or the HTML of a Markdown file, to headings, paragraphs, lists and tables, as plain text."""

import re
from collections.abc import Iterator

from lxml import etree, html
from lxml.html import HtmlElement

from groundup.documents.characters import clean, one_line
from groundup.documents.content import TextBlock, Unreadable
from groundup.documents.marks import list_marker, raising, struck_out
from groundup.documents.styles import RAISED, STRUCK, apply_styles, inlined
from groundup.documents.tables import WIDEST_SPAN, Cell, table_text

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
BREAKS = {
    *HEADINGS,
    *("address", "article", "aside", "blockquote", "caption", "center", "dd", "details", "div", "dl", "dt"),
    *("figcaption", "figure", "footer", "header", "hr", "li", "main", "nav", "ol", "p", "pre", "section"),
    *("summary", "table", "td", "th", "tr", "ul"),
}
NEW_LINE = "\u2028"  # a line break that is meant, unlike those in HTML's source
PAGE_END = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)  # lxml would drop what follows
ROWS = "tr | thead/tr | tbody/tr | tfoot/tr"
LIST_STYLE = re.compile(r"list-style(?:-type)?\s*:\s*(lower|upper)-(alpha|latin|roman)")


def parse_html(source: str) -> HtmlElement:
    """Return the page as a browser would show it."""
    page = _tree(source)
    if page.find(".//style") is not None:
        page = _tree(inlined(source))
    etree.strip_elements(page, "script", "style", "template", with_tail=False)
    apply_styles(page)
    return page


def _tree(source: str) -> HtmlElement:
    parser = html.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    page: HtmlElement = etree.fromstring(f"<html>{PAGE_END.sub('', source)}".encode(), parser)
    if any("depth" in error.message for error in parser.error_log):
        raise Unreadable("has tags nested too deeply. Open it in a browser and copy its text into a .txt file.")
    return page


def blocks_of(page: HtmlElement) -> Iterator[TextBlock]:
    _spell_out(page)
    pieces: list[str] = []
    walk = etree.iterwalk(page, events=("start", "end"))
    for event, element in walk:
        if element.tag in BREAKS:
            yield TextBlock(_lines("".join(pieces)))
            pieces = []
        if event == "end":
            pieces.append(element.tail or "")
        elif (whole := _whole(element)) is not None:
            yield whole
            walk.skip_subtree()
        else:
            pieces.append(element.text or "")
    yield TextBlock(_lines("".join(pieces)))


def _whole(element: HtmlElement) -> TextBlock | None:
    """Return an element as one block, unless it only holds others."""
    if element.tag in HEADINGS:
        return TextBlock(one_line(element.text_content()), int(str(element.tag)[1]))
    if element.tag == "pre":
        return TextBlock(re.sub(r"\n{3,}", "\n\n", element.text_content().replace(NEW_LINE, "\n")))
    if element.tag in ("ul", "ol") and next(element.iter("table", *HEADINGS), None) is None:
        return TextBlock(_lines(element.text_content()))
    if element.tag == "table" and not _is_layout(element):
        rows = element.xpath(ROWS)
        headings = {n for n, row in enumerate(rows) if row.xpath("parent::thead or not(td[normalize-space()])")}
        captions = [one_line(caption.text_content()) for caption in element.findall("caption")]
        return TextBlock("\n\n".join([*captions, table_text(_cells(rows), headings)]))
    return None


def _is_layout(table: HtmlElement) -> bool:
    """Older pages and emails sit inside a table, which would turn them into one long row."""
    cells = [cell for row in table.xpath(ROWS) for cell in row.xpath("td | th")]
    holds_a_page = any(cell.xpath("self::td[.//h1 | .//h2 | .//h3][.//p | .//table | .//ul]") for cell in cells)
    return table.get("role") == "presentation" or len(cells) < 2 or holds_a_page


def _cells(rows: list[HtmlElement]) -> Iterator[Cell]:
    taken_until: dict[int, int] = {}  # by column: the first row that no cell from above covers
    for number, row in enumerate(rows):
        column = 0
        for cell in row.xpath("td | th"):
            while taken_until.get(column, 0) > number:
                column += 1
            height = min(_number(cell, "rowspan", 1) or 1, len(rows) - number)
            width = min(_number(cell, "colspan", 1) or 1, WIDEST_SPAN)
            taken_until |= dict.fromkeys(range(column, column + width), number + height)
            yield Cell(number, column, cell.text_content(), height, width)


def _number(element: HtmlElement, name: str, default: int) -> int:
    value = element.get(name, "")
    return int(value) if re.fullmatch(r"\d{1,9}", value) else default


def _spell_out(page: HtmlElement) -> None:
    """Write into the text whatever only the markup says."""
    for element in page.xpath(f"//*[@{RAISED}]"):
        _surround(element, raising(element.text_content(), element.tail or ""))
    for element in page.xpath(f"//*[@{STRUCK}][not(ancestor::*[@{STRUCK}])]"):
        _strike(element)
    for element in page.iter(*BREAKS):
        _surround(element, " ", " ")
    for element in page.iter("br"):
        _surround(element, NEW_LINE)
    for element in page.xpath("//input[@type='checkbox']"):
        _surround(element, "☐" if element.get("checked") is None else "☑")
    for items in page.iter("ul", "ol"):
        _number_items(items)


def _strike(element: HtmlElement) -> None:
    """Each paragraph or cell inside gets a mark of its own."""
    if next(element.iterdescendants(*BREAKS), None) is None:
        for line_break in element.iter("br"):
            _surround(line_break, " ")
        element.text, element[:] = struck_out(clean(element.text_content())), []
        return
    element.text = struck_out(clean(element.text or ""))
    for child in element:
        _strike(child)
        child.tail = struck_out(clean(child.tail or ""))


def _number_items(items: HtmlElement) -> None:
    style = items.get("type", "1") if items.tag == "ol" else ""
    if named := LIST_STYLE.search(items.get("style", "")):
        style = "i" if named[2] == "roman" else "a"
        style = style.upper() if named[1] == "upper" else style
    shown = [item for item in items.findall("li") if item.text_content().strip()]
    step = 1 if items.get("reversed") is None else -1
    number = _number(items, "start", 1 if step == 1 else len(shown)) - step
    for item in shown:
        number = _number(item, "value", number + step)
        _surround(item, NEW_LINE + list_marker(style, number))


def _surround(element: HtmlElement, before: str, after: str = "") -> None:
    element.text, element.tail = before + clean(element.text or ""), after + clean(element.tail or "")


def _lines(text: str) -> str:
    return "\n".join(filter(None, map(one_line, text.split(NEW_LINE))))
