"""Read an EPUB file: its chapters are web pages, in the order of its spine."""

import io
import posixpath
import zipfile
from urllib.parse import unquote

from lxml import etree

from groundup.documents.characters import one_line, text_of
from groundup.documents.content import Content, TextBlock, Unreadable
from groundup.documents.converted import parse_xml
from groundup.documents.html_blocks import blocks_of, parse_html
from groundup.documents.sections import assemble


def read(data: bytes) -> Content:
    blocks: list[TextBlock] = []
    with zipfile.ZipFile(io.BytesIO(data)) as book:
        if "META-INF/rights.xml" in book.namelist():
            raise Unreadable("is locked against copying (DRM). Use a copy that is not.")
        container = parse_xml(book.read("META-INF/container.xml"))
        index = container.findall(".//{*}rootfile")[0].get("full-path", "")
        package = parse_xml(book.read(index))
        files = {item.get("id"): _beside(index, item.get("href", "")) for item in package.iter("{*}item")}
        for name in (files[entry.get("idref")] for entry in package.iter("{*}itemref")):
            chapter = parse_xml(book.read(name))
            for link in chapter.findall(".//{*}link[@rel='stylesheet']"):
                if (sheet := _beside(name, link.get("href", ""))) in book.namelist():
                    link.tag, link.text = "style", text_of(book.read(sheet))
            etree.strip_elements(chapter, "{*}title", "{*}nav", "{*}svg", with_tail=False)
            blocks += blocks_of(parse_html(etree.tostring(chapter, method="html", encoding="unicode")))
    return assemble(blocks, one_line(package.findtext(".//{*}title") or ""))


def _beside(file: str, link: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(file), unquote(link)))
