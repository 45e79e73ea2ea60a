"""Decode text files as people save them, and make text safe to print."""

import re
from contextlib import suppress
from functools import lru_cache

# Terminal colour codes, control characters, marks that reverse the text, and halves of a character.
UNPRINTABLE = re.compile(
    r"\x1b\[[0-?]*[ -/]*[@-~]|[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)
FIGURE = re.compile(r"(?:\(struck out: )?(?!(?:19|20)\d\d$)\W{0,2}\d")  # it opens with a number, but no year
NOT_UTF8 = "is not UTF-8, so it was read as {}, which is a guess. If any letters look wrong, save it again as UTF-8."


def decode(data: bytes) -> str:
    """Return the text of some bytes, with plain newlines. Raise UnicodeDecodeError if they are not text."""
    return data.decode(_encoding(data)).replace("\r\n", "\n").replace("\r", "\n")


def guessed_encoding(data: bytes) -> str:
    """Return the encoding that `decode` chooses, unless it is Unicode, which leaves no doubt."""
    encoding = _encoding(data)
    return "" if encoding.lower().startswith(("ascii", "utf")) else encoding


@lru_cache(maxsize=1)
def _encoding(data: bytes) -> str:
    with suppress(UnicodeDecodeError):  # chardet can mistake UTF-8 that holds a control code for something else
        if not re.search(r"\x00|\x1b\$", data.decode()):  # UTF-16 and ISO-2022-JP can be valid UTF-8
            return "utf-8-sig"
    import chardet

    era = chardet.EncodingEra.MODERN_WEB
    found = chardet.detect_all(data, ignore_threshold=True, encoding_era=era, max_bytes=len(data) + 1)
    best = max(found, key=lambda each: (each["confidence"], each["encoding"] == "Windows-1252"))  # the commonest
    return best["encoding"] or "utf-8-sig"


def printable(text: str) -> str:
    """Return text with nothing in it that a terminal would obey."""
    return UNPRINTABLE.sub("", text)


def visible(text: str) -> str:
    """Return text with whatever a terminal would obey spelt out, so that a file's name can still be recognized."""
    return UNPRINTABLE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)
