"""Read an HTML page: its title and its content, without what surrounds it."""

import re

from lxml.html import HtmlElement

from groundup.documents.characters import one_line, text_of
from groundup.documents.content import Content, Unreadable
from groundup.documents.html_blocks import blocks_of, parse_html
from groundup.documents.sections import assemble

NOT_CONTENT = {"title", "noscript", "noframes", "nav", "svg", "iframe", "select", "xml"}
NAVIGATION_NAME = re.compile(r"(?:\b|_)(?:nav|navbar|navigation|menu|breadcrumbs?|sidebar|toc|skip)(?:\b|_)")
NO_TITLE = re.compile(r"untitled( document| page)?|document", re.IGNORECASE)


def read(data: bytes) -> Content:
    page = parse_html(text_of(data))
    if page.find(".//frameset") is not None:
        raise Unreadable(
            "only shows other files, as when Excel saves a whole workbook as a web page. "
            "The text is in the folder beside it: include that folder."
        )
    title = one_line(page.xpath("string(//title[not(ancestor::svg)])"))
    for element in [element for element in page.iterdescendants() if _is_not_content(element)]:
        element.drop_tree()
    return assemble(blocks_of(page), "" if NO_TITLE.fullmatch(title) else title)


def _is_not_content(element: HtmlElement) -> bool:
    if element.tag in NOT_CONTENT or element.get("role") in ("navigation", "search"):
        return True
    if element.tag in ("body", "main"):
        return False
    if not NAVIGATION_NAME.search(f"{element.get('id', '')} {element.get('class', '')}".lower()):
        return False
    # The name is not enough: the canteen has a menu too, and a heading may link to the contents.
    linked = sum(len(one_line(link.text_content())) for link in element.iter("a") if link.get("href"))
    is_heading = element.xpath("ancestor-or-self::*[self::h1 or self::h2 or self::h3 or self::h4]")
    return linked > 0.6 * len(one_line(element.text_content())) and not is_heading
