"""Show a cell's value in its format: 15%, $1,200.00, 00501 or a date."""

import io
from datetime import datetime, time
from typing import Any

import anydoc
import openpyxl
from openpyxl.cell import WriteOnlyCell

from groundup.documents.marks import signed

BATCH = 20_000


def formatted(cells: list[tuple[Any, str]]) -> list[str]:
    """Return the text of each (value, format). Dates are year first, which no country reads in another way."""
    numbers = list({cell: None for cell in cells if type(cell[0]) in (int, float) and cell[1] != "General"})
    shown: dict[tuple[Any, str], str] = {}
    for start in range(0, len(numbers), BATCH):
        shown |= zip(numbers[start : start + BATCH], _in_their_formats(numbers[start : start + BATCH]), strict=True)
    return [shown[cell] if type(cell[0]) in (int, float) and cell in shown else _plain(cell[0]) for cell in cells]


def _in_their_formats(numbers: list[tuple[Any, str]]) -> list[str]:
    """openpyxl cannot apply a format. anydoc can, to a sheet, so it is given one that holds only these numbers."""
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for value, number_format in numbers:
        cell = WriteOnlyCell(sheet, value)
        cell.number_format = number_format
        sheet.append(["-", cell, "-"])  # or a number that shows as nothing could lose its row
    book.save(buffer := io.BytesIO())
    [table] = [block.table for block in anydoc.to_document(buffer.getvalue(), "xlsx").blocks if block.table]
    cells = [row[1].cell.blocks if row[1].cell else [] for row in table.grid]
    texts = ["".join(inline.text or "" for block in blocks for inline in block.content or []) for blocks in cells]
    return [signed(text.strip(), value < 0) for text, (value, _) in zip(texts, numbers, strict=True)]


def _plain(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return f"{value:.15g}"  # as many digits as Excel keeps
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    if hasattr(value, "total_seconds"):  # a length of time, such as 37:30:00
        minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
        return f"{'-' * (value.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return str(value)
