"""Decode text files as people save them, and make text safe to print."""

import codecs
import re

MARKED_ENCODINGS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# Terminal colour codes, control characters, marks that reverse the text, and halves of a character.
UNPRINTABLE = re.compile(
    r"\x1b\[[0-?]*[ -/]*[@-~]|[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)


def decode(data: bytes) -> str:
    """Return the text of UTF-8, UTF-16 or Windows-1252 bytes, with plain newlines.

    Raise UnicodeDecodeError for anything else.
    """
    marked = next((name for mark, name in MARKED_ENCODINGS if data.startswith(mark)), None)
    try:
        text = data.decode(marked or "utf-8-sig")
    except UnicodeDecodeError:
        if marked:
            raise
        text = data.decode("windows-1252")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def printable(text: str) -> str:
    """Return text with nothing in it that a terminal would obey."""
    return UNPRINTABLE.sub("", text)


def visible(text: str) -> str:
    """Return text with whatever a terminal would obey spelt out, so that a file's name can still be recognized."""
    return UNPRINTABLE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)
