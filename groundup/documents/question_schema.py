"""What a question file must hold, whatever its format: its columns, and what their cells may say."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from groundup.reference import is_refusal, tokenize
from groundup.state.notices import warn

MAX_QUESTION_CHARACTERS = 4_000
REQUIRED = ("question", "expected")
HEADER_WITHIN = 50  # rows
NO_ANSWER = "Leave it empty where the right reply is a refusal."
COLUMNS = {
    "question": "question",
    "questions": "question",
    "expected": "expected",
    "expectedanswer": "expected",
    "expectedanswers": "expected",
    "kind": "kind",
}
INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1b\ufeff\u200b\u00ad\ud800-\udfff]")
SPREADSHEET_ERROR = re.compile(r"#(N/A|NAME\?|[A-Z/0]+!)")
# Expected answers that are kept as they are, but that a right answer would probably not match.
DOUBTFUL = {
    r"n/?a|nan|null|none|\\n|refuse|refusal|unanswerable|unknown|i don.t know": (
        f"is taken as words that the answer must hold. {NO_ANSWER}"
    ),
    r"[\d.,]+e[+-]\d+": "looks like a long number that a spreadsheet shortened. Write all of its digits.",
    r"\D*\d[\d.]*,\d\d?\D*": "is graded as two numbers. If the comma is a decimal point, write a full stop.",
    r"\D*\d{1,3}([ '’]\d{3})+(?!\d).*": "is graded as several numbers. If it is one, write it without gaps.",
    r"[^\d,]*[1-9]\d{0,2}(\.\d{3})+[^\d,]*": "is graded as a decimal. If it means thousands, leave out the full stop.",
    r"\d\d?[/.]\d\d?[/.]\d{2,4}": "is graded as numbers. If the answer would name the month, write it so: May 7.",
}


class Row(NamedTuple):
    place: str  # such as "line 3"
    cells: dict[str, str]  # "question", "expected" and perhaps "kind"


class Problem(Exception):
    """Why a question file cannot be used, and what to try."""

    def __init__(self, message: str, place: str = "") -> None:
        super().__init__(message)
        self.place = place


def column_name(heading: str) -> str | None:
    """Return which column a heading names, whatever its capitals, spaces and punctuation."""
    return COLUMNS.get("".join(filter(str.isalnum, heading.lower())))


def is_header(headings: Sequence[str]) -> bool:
    return set(map(column_name, headings)) >= set(REQUIRED)


def find_columns(headings: Sequence[str], place: str) -> dict[str, int]:
    """Return the position of each column that matters."""
    names = [column_name(heading) for heading in headings]
    for name in (*REQUIRED, "kind"):
        if names.count(name) > 1:
            raise Problem(f"`{name}` appears twice. Rename or remove one of them.", place)
    return {name: position for position, name in enumerate(names) if name}


def no_header(candidates: Sequence[tuple[str, Sequence[str]]]) -> Problem:
    """Return what is wrong with the row that looks most like a header."""

    def header_score(candidate: tuple[str, Sequence[str]]) -> tuple[bool, int]:
        return any(column_name(cell) in REQUIRED for cell in candidate[1]), sum(map(bool, candidate[1]))

    place, headings = max(candidates, key=header_score, default=("", []))
    missing = " or ".join(f"`{name}`" for name in REQUIRED if name not in map(column_name, headings))
    found = ", ".join([quoted(heading) for heading in headings if heading][:8]) or "nothing"
    return Problem(
        f"No column is headed {missing} (found: {found}). Above the questions, put a row with the headings "
        "`question` and `expected`. Leave an expected answer empty where the right reply is a refusal.",
        place,
    )


def number_text(number: float) -> str:
    """Return a number as a person writes it: 1200, not 1200.0 or 1.2e3, and 0.3, not 0.30000000000000004."""
    return str(number) if isinstance(number, int) else format(Decimal(f"{number:.15g}"), "f")


def quoted(text: str) -> str:
    return repr(text if len(text) <= 60 else text[:60] + "...")


def checked_questions(file: Path, found: Iterable[Row]) -> list[dict[str, str]]:
    rows = [Row(place, {name: _tidy(text) for name, text in cells.items()}) for place, cells in found]
    rows = [row for row in rows if row.cells["question"] or row.cells["expected"]]
    if not rows:
        raise Problem("It has no questions in it. Add at least one, with its expected answer.")
    for row in rows:
        _check(row)
    _warn_of_doubts(file, rows)
    return [row.cells for row in rows]


def _tidy(text: str) -> str:
    """One spelling for the same text, so that a question saved by another program still matches the log."""
    return unicodedata.normalize("NFC", " ".join(INVISIBLE.sub("", text).split()))


def _check(row: Row) -> None:
    question, expected = row.cells["question"], row.cells["expected"]
    if not question:
        raise Problem(f"The answer {quoted(expected)} has no question. Add one, or delete the row.", row.place)
    if len(question) > MAX_QUESTION_CHARACTERS:
        raise Problem(
            f"The question has {len(question):,} characters, and the limit is {MAX_QUESTION_CHARACTERS:,}. Shorten it.",
            row.place,
        )
    for text in (question, expected):
        if SPREADSHEET_ERROR.fullmatch(text):
            raise Problem(f"{quoted(text)} is a spreadsheet's error. Type in what the cell should hold.", row.place)
    if expected and not tokenize(expected):  # any answer at all would be graded as right
        raise Problem(
            f"The expected answer {quoted(expected)} has no word or number to look for. Write it out. {NO_ANSWER}",
            row.place,
        )


def _warn_of_doubts(file: Path, rows: list[Row]) -> None:
    """Give each kind of warning once, at the first row that earns it."""
    doubts: dict[str, list[tuple[str, str]]] = {}
    seen = set()
    for place, cells in rows:
        question, expected = cells["question"], cells["expected"]
        found = [(doubt, expected) for pattern, doubt in DOUBTFUL.items() if re.fullmatch(pattern, expected.lower())]
        if is_refusal(expected):
            found.append((f"reads as a refusal, so it may never be matched. {NO_ANSWER}", expected))
        if question in seen:
            found.append(("is asked more than once, and counts each time. Delete the repeat.", question))
        seen.add(question)
        for doubt, text in found:
            doubts.setdefault(doubt, []).append((place, text))
    for doubt, ((place, text), *others) in doubts.items():
        warn(f"{file}, {place}{f' (and {len(others)} more)' if others else ''}: {quoted(text)} {doubt}")
