"""Load a file of questions and expected answers, as people save them."""

import json
import math
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from groundup.documents.content import MAX_BYTES, Unreadable
from groundup.documents.loading import read_bytes
from groundup.documents.question_schema import (
    REQUIRED,
    Problem,
    Row,
    checked_questions,
    find_columns,
    number_text,
    quoted,
)
from groundup.state.errors import GroundupError
from groundup.state.notices import warn
from groundup.state.text import NOT_UTF8, decode, guessed_encoding

LOOKS_LIKE_JSON = re.compile(r'\s*(\[\s*)?\{\s*"')
CODE_FENCE = re.compile(r"^```\w* *$", re.MULTILINE)  # around questions pasted from a chat
EXAMPLE = '{"question": "How long is the leave?", "expected": "24 days"}'
BETWEEN = re.compile(r"[\s,\ufeff]*")


def load_questions(path: str | os.PathLike[str]) -> list[dict[str, str]]:
    """Return the questions in a CSV, TSV, JSON Lines, JSON or XLSX file, in order.

    Each has a `question` and an `expected` answer, which is empty if the right reply is a refusal,
    and a `kind` if the file gives one.
    """
    file = Path(os.path.expanduser(path))
    try:
        return checked_questions(file, _rows(file))
    except Problem as problem:
        raise GroundupError(f"{file}{', ' if problem.place else ''}{problem.place}: {problem}") from None
    except Unreadable as problem:
        raise GroundupError(f"{file} {problem}") from None


def _rows(file: Path) -> Iterable[Row]:
    """The content says what kind of file it is, because a renamed file keeps its old insides."""
    if not file.exists():
        raise Problem("No such file was found. Check the spelling, and put quotes around a path that has spaces.")
    if not file.is_file():
        raise Problem("It is not a file. Give the file that holds the questions, such as questions.csv.")
    data = read_bytes(file)
    if data.startswith(b"PK\x03\x04"):
        from groundup.documents.question_tables import read_xlsx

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
    if LOOKS_LIKE_JSON.match(text) or file.suffix.lower() in (".json", ".jsonl", ".ndjson"):
        return read_json(text)
    from groundup.documents.question_tables import read_csv  # its libraries take half a second to load

    return read_csv(text)


def read_json(text: str) -> Iterator[Row]:
    for place, pairs in _values(text):
        if not isinstance(pairs, tuple):
            raise Problem(f"This is not a JSON object. Write each question like {EXAMPLE}", place)
        keys = [key for key, _ in pairs]
        columns = find_columns(keys, place)
        for name in REQUIRED:
            if name not in columns:
                raise Problem(
                    f"There is no `{name}` key (found: {', '.join(map(quoted, keys[:8])) or 'none'}). "
                    f'Write each question like {EXAMPLE}, with "expected": "" where the right reply is a refusal.',
                    place,
                )
        yield Row(place, {name: _text(pairs[position][1], name, place) for name, position in columns.items()})


def _values(text: str) -> Iterator[tuple[str, Any]]:
    """Yield each value with its line. They are decoded one by one, so that an array's items have lines too."""
    decoder = json.JSONDecoder(object_pairs_hook=tuple)  # pairs, so that a repeated key is seen
    if text.lstrip().startswith("["):
        if not text.rstrip().endswith("]"):
            raise Problem("The list is never closed. Check that the file is whole, and that it ends with ].")
        text = text.rstrip()[:-1].replace("[", " ", 1)
    line, start, end = 1, 0, 0
    while (gap := BETWEEN.match(text, end)) and gap.end() < len(text):
        line += text.count("\n", start, gap.end())
        start = gap.end()
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            cause = error if isinstance(error, json.JSONDecodeError) else "it is too large or too deeply nested"
            raise Problem(
                f"This is not valid JSON ({cause}). Write each question, with straight double quotes, like {EXAMPLE}",
                f"line {line}",
            ) from None
        yield f"line {line}", value


def _text(value: Any, name: str, place: str) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    if type(value) is int or (type(value) is float and math.isfinite(value)):
        return number_text(value)
    raise Problem(
        f'`{name}` must be text or a number. Put it in double quotes, as in "yes", or write null for nothing.', place
    )
