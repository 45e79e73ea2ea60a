"""Find the questions in a CSV file or a workbook. The documents' readers give the cells."""

import csv
import io
import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Any

import openpyxl

from groundup.documents.question_schema import (
    HEADER_WITHIN,
    Problem,
    Row,
    find_columns,
    is_header,
    no_header,
    number_text,
    quoted,
)
from groundup.documents.spreadsheet_text import rows_of
from groundup.documents.workbook import FORMULA, filled_cells, put_in_results
from groundup.state.notices import warn

SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar"}
# Quoted text, [colours and locales], escaped characters and padding say nothing about a format's value.
DECORATION = re.compile(r'"[^"]*"|\[[^]]*]|[\\_*].')


def read_csv(text: str) -> Iterator[Row]:
    lines = text.split("\n")
    start, separator, headings = _find_header(lines)
    columns = find_columns(headings, f"line {start}")
    below = rows_of("\n" * start + "\n".join(lines[start:]), separator)
    filled = {number: [cell.strip() for cell in cells] for number, cells in below.items() if "".join(cells).strip()}
    records = [(f"line {number}", cells) for number, cells in filled.items() if not is_header(cells)]
    word = SEPARATORS[separator]
    use_quotes = f'Put double quotes around a cell that has a {word} in it, as in "one{separator} two".'
    widths = {len(cells) for _, cells in records}
    # One empty cell too many is what an unquoted separator leaves in a must-refuse row. On every row, it is padding.
    padded = len(records) > 1 and len(widths) == 1
    ragged = any(width < len(headings) for width in widths)
    for place, cells in records:
        if len(cells) > len(headings) and (any(cells[len(headings) :]) or not padded):
            raise Problem(f"This row has {len(cells)} cells, but the header has {len(headings)}. {use_quotes}", place)
        for name in ("question", "expected"):
            if columns[name] >= len(cells):
                raise Problem(
                    f"The row {quoted(separator.join(cells))} has no `{name}` cell. Add a {word} and then the cell, "
                    "even if it is empty. If the row is not a question, delete it.",
                    place,
                )
        at = columns["expected"]
        # Where the next column is often left off, half of a number can land in it without making the row too long.
        optional = ragged or not "".join(headings[at + 1 : at + 2])
        pair = separator.join(cells[at : at + 2])
        split_number = r"[^,]*(?<!\d)\d{1,3}," + (r"\d{3}" if optional else "000") + r"(?!\d)"
        if separator == "," and "," not in cells[at] and re.match(split_number, pair):
            raise Problem(
                f"{quoted(pair)} could be one answer or two cells. If it is one, put double quotes around it. "
                "If it is two, put a word before the second number.",
                place,
            )
        yield Row(place, {name: cells[index] if index < len(cells) else "" for name, index in columns.items()})


def _find_header(lines: list[str]) -> tuple[int, str, list[str]]:
    """Return the header's line number, separator and cells. What is above it, a title or `sep=;`, is passed over."""
    candidates = []
    for number, line in enumerate(lines[:HEADER_WITHIN], start=1):
        for separator in SEPARATORS:
            cells = next(csv.reader([line[: csv.field_size_limit()]], delimiter=separator, skipinitialspace=True))
            if is_header(cells):
                return number, separator, cells
            candidates.append((f"line {number}", cells))
    raise no_header(candidates)


def read_xlsx(data: bytes, max_bytes: int) -> Iterator[Row]:
    """Yield the rows of the first visible sheet that has the headings."""
    values = _open(data, max_bytes)
    sheets = {sheet.title: _rows(sheet) for sheet in values.worksheets if sheet.sheet_state == "visible"}
    tops = [
        (title, number, [str(cell.value) for cell in rows[number]])
        for title, rows in sheets.items()
        for number in list(rows)[:HEADER_WITHIN]
    ]
    headers = [(title, number, headings) for title, number, headings in tops if is_header(headings)]
    if not headers:
        raise no_header([(_place(title, number), headings) for title, number, headings in tops])
    title, start, headings = headers[0]
    if others := sorted({other for other, _, _ in headers} - {title}):
        warn(
            f"Only the questions on the sheet {quoted(title)} are used, not those on {', '.join(map(quoted, others))}. "
            "To use another sheet, move it to the front."
        )
    positions = find_columns(headings, _place(title, start))
    columns = {name: sheets[title][start][position].column for name, position in positions.items()}
    sheet = values[title]
    for number in (number for number in sheets[title] if number > start):
        place = _place(title, number)
        cells = {name: _merged_into(sheet.cell(number, column), sheet) for name, column in columns.items()}
        if cells["question"] is cells["expected"]:  # a heading, merged across the columns
            continue
        for cell in cells.values():
            if str(cell.value).startswith(FORMULA):
                raise Problem(f"The formula in {cell.coordinate} has no value yet. Open the file and save it.", place)
        texts = {name: _text(cell, place) for name, cell in cells.items()}
        if not is_header(list(texts.values())):
            yield Row(place, texts)


def _open(data: bytes, max_bytes: int) -> Any:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        if unpacked <= max_bytes:
            with warnings.catch_warnings(action="ignore"):  # of styles and extensions that it would not save again
                put_in_results(book := openpyxl.load_workbook(io.BytesIO(data)), data)
            return book
    except Exception:  # openpyxl raises many unrelated types for one cause
        raise Problem("It is damaged, or is not an Excel workbook. Save it again as .xlsx or as CSV UTF-8.") from None
    raise Problem(f"Unpacked, it is over the limit of {max_bytes // 1_000_000} MB. Save just the questions as CSV.")


def _rows(sheet: Any) -> dict[int, list[Any]]:
    rows = defaultdict(list)
    for cell in sorted(filled_cells(sheet), key=lambda cell: (cell.row, cell.column)):
        rows[cell.row].append(cell)
    return rows


def _merged_into(cell: Any, sheet: Any) -> Any:
    """Of merged cells, only the first holds the value."""
    if cell.value is not None:
        return cell
    return next((area.start_cell for area in sheet.merged_cells.ranges if cell.coordinate in area), cell)


def _place(title: str, number: int) -> str:
    return f"sheet {quoted(title)}, row {number}"


def _text(cell: Any, place: str) -> str:
    value = cell.value
    if value is None or isinstance(value, str | bool):
        return "" if value is None else str(value).replace("_x000D_", "")  # Excel's spelling of a carriage return
    style = DECORATION.sub("", cell.number_format).split(";")[0].lower()
    if isinstance(value, int | float):
        return _number(value, style)
    text = _moment(value, style)
    # Excel also makes a date of "3-5" or "1/2", and what was typed is lost.
    warn(
        f"Excel holds a date or a time in {place}, which was read as {quoted(text)}. "
        "To keep an answer just as you type it, start it with an apostrophe (')."
    )
    return text


def _number(value: float, style: str) -> str:
    percent = "%" if "%" in style else ""
    number = Decimal(number_text(value * 100 if percent else value))
    if "0" in style and not re.search("[e/]", style):  # a format with a fixed number of decimals
        places = len(re.findall("[0#?]", style.partition(".")[2]))
        number = number.quantize(Decimal(10) ** -places, context=Context(prec=400, rounding=ROUND_HALF_UP))
    text = format(number, "f")
    return (text.rstrip("0").rstrip(".") if "." in text else text) + percent


def _moment(value: date | time | timedelta, style: str) -> str:
    """Spell a date as an answer would: grading looks for each number, so "May 7" must not gain a year or a 5."""
    if isinstance(value, timedelta):
        return "{}:{:02}".format(*divmod(round(value.total_seconds() / 60), 60))
    if isinstance(value, time):
        if "am/pm" not in style:
            return f"{value.hour}:{value.minute:02}"
        return f"{value.hour % 12 or 12}:{value.minute:02} {'AM' if value.hour < 12 else 'PM'}".replace(":00", "")
    if style.startswith("yyyy-mm-dd"):
        day = f"{value:%Y-%m-%d}"
    elif "d" in style:
        day = f"{value:%B} {value.day}" + (f", {value.year}" if "y" in style else "")
    else:
        day = f"{value:%B %Y}"
    return f"{day} {_moment(value.time(), style)}" if isinstance(value, datetime) and value.time() != time() else day
