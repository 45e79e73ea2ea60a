"""Read an RTF file. As for Word, one pass first drops its hidden text, and marks what is raised."""

import re
from collections.abc import Iterator

from groundup.documents.content import Content
from groundup.documents.converted import blocks_of
from groundup.documents.marks import raising
from groundup.documents.sections import assemble

TOKEN = re.compile(r"\\([a-z]+)(-?\d+)? ?|\\'..|\\.|[{}]|[\r\n]+|[^\\{}\r\n]+", re.DOTALL)
CHARACTERS = ("u", "tab", "line", "bullet", "emdash", "endash", "lquote", "rquote", "ldblquote", "rdblquote")


def read(data: bytes) -> Content:
    source = "".join(_as_shown(data.decode("latin-1")))  # byte for byte: anydoc works out the encoding
    return assemble(blocks_of(source.encode("latin-1"), "rtf"))


def _as_shown(source: str) -> Iterator[str]:
    hidden = raised = was_raised = False
    outer: list[tuple[bool, bool]] = []
    for token in TOKEN.finditer(source):
        word, text = token[1], token[0]
        if text == "{":
            outer.append((hidden, raised))
        elif text == "}":
            hidden, raised = outer.pop() if outer else (False, False)
        elif word == "v":
            hidden = token[2] != "0"
        elif word in ("super", "sub", "nosupersub", "plain"):
            hidden, raised = hidden and word != "plain", word == "super"
        elif word in CHARACTERS or not (word or text.startswith(("\r", "\n", "\\*"))):
            if hidden:
                yield "{}"  # which ends the control word before it, as the text did
                continue
            if raised and not was_raised and not word:
                yield raising("0" if text in "-+" else text, "")
            was_raised = raised
        yield text
