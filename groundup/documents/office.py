"""Read PDFs and the files of office programs, whatever their names say. Nothing leaves this machine."""

import io
import re
import zipfile
from importlib import import_module

import anydoc

from groundup.documents import converted, open_document
from groundup.documents.content import MAX_BYTES, SIZE_LIMIT, Content, Unreadable
from groundup.documents.sections import assemble

OLD_OFFICE = b"\xd0\xcf\x11\xe0"  # also the wrapping of a new Office file that has a password
READERS = {"pdf": "pdf", "docx": "word", "rtf": "rich_text", "pptx": "slides", "xlsx": "workbook", "epub": "ebook"}
OLD_READERS = {"xlsx": "old_workbook"}  # anydoc has one name for both kinds of workbook
TEXT_PARTS = (".xml", ".rels", ".xhtml", ".html", ".htm")
STRICT_NAMESPACE = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")
OLD_FORMAT = (
    "is in an old format, in which hidden text and slides are read, and raised or struck-out figures can run "
    "together. To have it read as it looks, save it as .{}x."
)


def read(data: bytes) -> Content:
    kind, is_old = anydoc.format_from_bytes(data), data.startswith(OLD_OFFICE)
    if kind is None and not is_old:
        raise Unreadable(
            "is damaged, or is not the kind of file that its name says: a sign-in page may have been saved "
            "in its place. Get a fresh copy, or if it is text or a web page, rename it to end in .txt or .html."
        )
    if data.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(data)) as package:
            if sum(part.file_size for part in package.infolist() if part.filename.endswith(TEXT_PARTS)) > MAX_BYTES:
                raise Unreadable(f"is over {SIZE_LIMIT} once it is unpacked. Split it up.")
            is_strict = "_rels/.rels" in package.namelist() and b"purl.oclc.org" in package.read("_rels/.rels")
        if is_strict and kind in ("xlsx", "pptx"):
            data = _from_strict(data)
    if kind in ("odt", "ods", "odp"):
        return open_document.read(data, kind)
    if reader := (OLD_READERS if is_old else READERS).get(str(kind)):
        content: Content = import_module(f"groundup.documents.{reader}").read(data)
        return content
    return assemble(converted.blocks_of(data, kind)).noting(OLD_FORMAT.format(kind))


def _from_strict(data: bytes) -> bytes:
    """Office's "Strict" files differ by their namespaces, and openpyxl and python-pptx know only the usual ones."""
    usual = rb"http://schemas.openxmlformats.org/\1/2006/"
    return converted.repacked(data, lambda _name, part: STRICT_NAMESPACE.sub(usual, part))
