"""Load a file of questions and expected answers, as people save them."""

import os
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from groundup.documents.content import MAX_BYTES
from groundup.documents.question_csv import read_csv
from groundup.documents.question_json import read_json
from groundup.documents.question_rows import NO_ANSWER, Problem, Row, quoted
from groundup.documents.question_xlsx import read_xlsx
from groundup.reference import is_refusal, tokenize
from groundup.state.errors import GroundupError
from groundup.state.notices import warn
from groundup.state.text import NOT_UTF8, decode, guessed_encoding

MAX_QUESTION_CHARACTERS = 4_000
LOOKS_LIKE_JSON = re.compile(r'\s*(\[\s*)?\{\s*"')
CODE_FENCE = re.compile(r"^```\w* *$", re.MULTILINE)  # around questions pasted from a chat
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


def load_questions(path: str | os.PathLike[str]) -> list[dict[str, str]]:
    """Return the questions in a CSV, TSV, JSON Lines, JSON or XLSX file, in order.

    Each has a `question` and an `expected` answer, which is empty if the right reply is a refusal,
    and a `kind` if the file gives one.
    """
    file = Path(os.path.expanduser(path))
    try:
        rows = [Row(place, {name: _tidy(text) for name, text in cells.items()}) for place, cells in _rows(file)]
        rows = [row for row in rows if row.cells["question"] or row.cells["expected"]]
        if not rows:
            raise Problem("It has no questions in it. Add at least one, with its expected answer.")
        for row in rows:
            _check(row)
    except Problem as problem:
        raise GroundupError(f"{file}{', ' if problem.place else ''}{problem.place}: {problem}") from None
    _warn_of_doubts(file, rows)
    return [row.cells for row in rows]


def _rows(file: Path) -> Iterable[Row]:
    """The content says what kind of file it is, because a renamed file keeps its old insides."""
    data = _read(file)
    if data.startswith(b"PK\x03\x04"):
        return read_xlsx(data, MAX_BYTES)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise Problem("It is an old Office file, or has a password. Save it as .xlsx with no password, or as CSV.")
    try:
        text = decode(data)
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text or text.startswith("%PDF"):
        raise Problem("It is not text, or is in an encoding that Groundup cannot read. Save it as CSV UTF-8 or .xlsx.")
    if encoding := guessed_encoding(data):
        warn(f"{file} {NOT_UTF8.format(encoding)}")
    text = CODE_FENCE.sub("", text)
    if not text.strip():
        return []
    is_json = LOOKS_LIKE_JSON.match(text) or file.suffix.lower() in (".json", ".jsonl", ".ndjson")
    return read_json(text) if is_json else read_csv(text)


def _read(file: Path) -> bytes:
    try:
        if not file.exists():
            raise Problem("No such file was found. Check the spelling, and put quotes around a path that has spaces.")
        if not file.is_file():
            raise Problem("It is not a file. Give the file that holds the questions, such as questions.csv.")
        if file.stat().st_size > MAX_BYTES:
            raise Problem(f"It is over the limit of {MAX_BYTES // 1_000_000} MB for one file. Split it up.")
        return file.read_bytes()
    except OSError as error:
        raise Problem(
            f"It cannot be opened ({error.strerror}). Close any program that has it open, and check its permissions."
        ) from None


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
