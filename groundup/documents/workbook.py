"""Read an Excel workbook: each sheet that is shown, under its name, as a table."""

import io
import zipfile
from collections.abc import Iterator
from typing import Any

import openpyxl
from openpyxl.cell.rich_text import CellRichText
from openpyxl.worksheet.cell_range import CellRange

from groundup.documents.content import HIDDEN_CELLS, Content, TextBlock
from groundup.documents.marks import Span, spelt_out
from groundup.documents.number_formats import formatted
from groundup.documents.sections import assemble
from groundup.documents.tables import Cell, table_text

FORMULA = "(formula: "
NO_RESULTS = (
    "has formulas whose results were never saved, so the formulas are given in their place. "
    "Open it in a spreadsheet program, and save it again."
)


def read(data: bytes) -> Content:
    book = openpyxl.load_workbook(io.BytesIO(data), rich_text=True, keep_links=False)
    has_results = put_in_results(book, data)
    content = content_of(book)
    return content if has_results else content.noting(NO_RESULTS)


def content_of(book: openpyxl.Workbook) -> Content:
    blocks, left_out = [], False
    for sheet in book.worksheets:
        filled = filled_cells(sheet)
        rows, columns = _hidden_rows(sheet), _hidden_columns(sheet)
        cells = [cell for cell in filled if cell.row not in rows and cell.column not in columns]
        cells = cells if sheet.sheet_state == "visible" else []
        left_out |= len(cells) < len(filled)
        if text := table_text(_shown(sheet, cells), _bold_rows(cells)):
            blocks += [TextBlock(sheet.title, level=2), TextBlock(text)]
    return assemble(blocks)._replace(note=HIDDEN_CELLS if left_out else "")


def filled_cells(sheet: Any) -> list[Any]:
    """`iter_rows` would make every empty cell, and formatting can reach to the millionth row."""
    return [cell for cell in sheet._cells.values() if cell.value is not None]


def put_in_results(book: openpyxl.Workbook, data: bytes) -> bool:
    """Replace each formula by the result that was saved with it. Say whether they all had one."""
    formulas = {sheet.title: [c for c in filled_cells(sheet) if c.data_type == "f"] for sheet in book.worksheets}
    if not any(formulas.values()):
        return True
    saved = openpyxl.load_workbook(io.BytesIO(data), data_only=True, keep_links=False)
    pairs = [(cell, saved[name].cell(cell.row, cell.column)) for name, cells in formulas.items() for cell in cells]
    # A program that cannot calculate may save 0 for every result, and ask Excel to work them out.
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        asks = any(b'fullCalcOnLoad="1"' in package.read(n) for n in package.namelist() if n == "xl/workbook.xml")
    are_stand_ins = asks and all(result.value == 0 for _, result in pairs)
    complete = True
    for cell, result in pairs:
        if are_stand_ins or (result.value is None and result.data_type == "n"):  # empty text is a result
            cell.value, complete = f"{FORMULA}{getattr(cell.value, 'text', cell.value)})", False
        else:
            cell.value = result.value
    return complete


def _hidden_rows(sheet: Any) -> set[int]:
    """A row that is filtered out, or folded into a group, is one click from view."""
    filters = [sheet.auto_filter, *(table.autoFilter for table in sheet.tables.values())]
    filtered = [CellRange(each.ref) for each in filters if each is not None and each.ref and each.filterColumn]
    hidden = {number for number, row in sheet.row_dimensions.items() if row.hidden and not row.outlineLevel}
    return {number for number in hidden if not any(number > area.min_row for area in filtered)}


def _hidden_columns(sheet: Any) -> set[int]:
    hidden = [each for each in sheet.column_dimensions.values() if each.hidden and not each.outlineLevel]
    return {column for each in hidden for column in range(each.min, each.max + 1)}


def _bold_rows(cells: list[Any]) -> set[int]:
    """Near the top, a row in bold above one that is not holds the headings."""
    is_bold: dict[int, bool] = {}
    for cell in cells:
        if cell.row < cells[0].row + 20:
            is_bold[cell.row] = is_bold.get(cell.row, True) and bool(cell.font.b)
    return {row for row, bold in is_bold.items() if bold and not is_bold.get(row + 1, True)}


def _shown(sheet: Any, cells: list[Any]) -> Iterator[Cell]:
    merged = {(area.min_row, area.min_col): area.size for area in sheet.merged_cells.ranges}
    last_row = max((cell.row for cell in cells), default=0)
    for cell, text in zip(cells, formatted([(cell.value, cell.number_format) for cell in cells])):
        if isinstance(cell.value, CellRichText):
            spans = [_span(str(part), getattr(part, "font", cell.font)) for part in cell.value]
        else:
            spans = [_span(text, cell.font)]
        size = merged.get((cell.row, cell.column), {"rows": 1, "columns": 1})
        yield Cell(cell.row, cell.column, spelt_out(spans), min(size["rows"], last_row - cell.row + 1), size["columns"])


def _span(text: str, font: Any) -> Span:
    return Span(text, bool(font.strike), font.vertAlign == "superscript")
