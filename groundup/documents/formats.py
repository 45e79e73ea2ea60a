"""Which reader each kind of file goes to."""

from importlib import import_module

from groundup.documents.content import Content
from groundup.state.text import NOT_UTF8, guessed_encoding

# Each module has `read(data: bytes) -> Content`, and is imported only when a file needs it.
SUFFIXES = {
    "markdown": ".md .markdown",
    "plain_text": ".txt",
    "web_page": ".html .htm .xhtml",
    "spreadsheet_text": ".csv",
    "office": ".pdf .docx .docm .doc .odt .rtf .epub .pptx .ppt .odp .xlsx .xlsm .xls .ods",
}
READERS = {suffix: reader for reader, suffixes in SUFFIXES.items() for suffix in suffixes.split()}
FORMATS = "Markdown, text, HTML, PDF, Word, PowerPoint, Excel, CSV, OpenDocument, RTF and EPUB"
NOT_TEXT = (b"%PDF-", b"{\\rtf", b"PK\x03\x04")


def reader_for(suffix: str, data: bytes) -> str:
    """A PDF that has been named .txt is still a PDF."""
    return "office" if data.startswith(NOT_TEXT) else READERS[suffix.lower()]


def read(reader: str, data: bytes) -> Content:
    content: Content = import_module(f"groundup.documents.{reader}").read(data)
    encoding = reader != "office" and guessed_encoding(data)
    return content.noting(NOT_UTF8.format(encoding)) if encoding else content
