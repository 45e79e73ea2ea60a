"""Turn a file's bytes into text, and take out the characters that nobody can see."""

import re
import unicodedata

from groundup.documents.content import Unreadable
from groundup.state.text import decode

CONTROL_CODES = re.compile(r"[\x00-\x08\x0e-\x1f]")
COLOUR_CODES = re.compile(r"\x1b\[[\d;]*m")  # in text saved from a terminal
INVISIBLE = re.compile("[\ufeff\u200b\u2063\u00ad\ufffe\uffff]")
SPACES = str.maketrans("\u00a0\v\f", " \n\n")


def text_of(data: bytes) -> str:
    try:
        source = COLOUR_CODES.sub("", decode(data))
    except UnicodeDecodeError:
        source = "\0"
    # A stray control code is noise from an old editor. Many of them, or a zero byte, mean binary data.
    if "\0" in source or CONTROL_CODES.subn("", source)[1] > max(1, len(source) // 50):
        raise Unreadable("is not text, or is in an encoding that Groundup cannot read. Save it again as UTF-8.")
    return clean(source)


def clean(text: str) -> str:
    return unicodedata.normalize("NFC", INVISIBLE.sub("", CONTROL_CODES.sub("", text)).translate(SPACES))


def one_line(text: str) -> str:
    return " ".join(text.split())
