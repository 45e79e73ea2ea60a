"""What every reader returns, or raises."""

from typing import NamedTuple, TypedDict

MAX_BYTES = 50_000_000
SIZE_LIMIT = f"the limit of {MAX_BYTES // 1_000_000} MB for one file"
DAMAGED = "is damaged. Get a fresh copy, or open it and save it again under a new name."
LOCKED = "is locked with a password. Open it and save a copy without the password."
HIDDEN_CELLS = "has hidden sheets, rows or columns, which were left out. To have them read, unhide them."


class Unreadable(Exception):
    """Why one file cannot be used, and what to try. Reads on from the file's name."""


class TextBlock(NamedTuple):
    """A heading, a paragraph, a list or a table, as plain text."""

    text: str
    level: int = 0  # of a heading
    page: int | None = None


class Section(TypedDict):
    """A stretch of text, and where a citation should send the reader."""

    heading: str  # every heading above it, as in "Leave > Sick days"
    page: int | None
    text: str


class Content(NamedTuple):
    title: str  # may be empty
    text: str
    sections: list[Section]
    note: str = ""  # what was left out or may be misread, and what to try; reads on from the file's name

    def noting(self, note: str) -> "Content":
        return self._replace(note=f"{self.note} It also {note}" if self.note else note)
