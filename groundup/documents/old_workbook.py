"""Read an .xls file, by copying what it shows into a workbook of the newer kind."""

import io
from typing import Any

import openpyxl
import xlrd
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from groundup.documents.content import LOCKED, Content, Unreadable
from groundup.documents.workbook import content_of


def read(data: bytes) -> Content:
    try:
        old = xlrd.open_workbook(file_contents=data, formatting_info=True, logfile=io.StringIO())
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise Unreadable(LOCKED) from None
        raise
    book = openpyxl.Workbook()
    book.remove(book.worksheets[0])
    filtered = {name.scope for name in old.name_obj_list if name.name == "_FilterDatabase"}
    for number, source in enumerate(old.sheets()):
        sheet = book.create_sheet(source.name)
        sheet.sheet_state = "hidden" if source.visibility else "visible"
        _copy_cells(old, source, sheet)
        for top, bottom, left, right in source.merged_cells:
            sheet.merge_cells(start_row=top + 1, end_row=bottom, start_column=left + 1, end_column=right)
        for row, details in source.rowinfo_map.items():
            sheet.row_dimensions[row + 1].hidden = details.hidden and not (details.outline_level or number in filtered)
        for column, details in source.colinfo_map.items():
            own = sheet.column_dimensions[get_column_letter(column + 1)]
            own.hidden = details.hidden and not details.outline_level
            own.reindex()
    return content_of(book)


def _copy_cells(old: Any, source: Any, sheet: Any) -> None:
    looks = [
        {"b": font.bold, "strike": font.struck_out, "vertAlign": "superscript" if font.escapement == 1 else None}
        for font in old.font_list
    ]
    fonts = [Font(**look) for look in looks]
    for r, row in enumerate(source.get_rows()):
        for c, cell in enumerate(row):
            if cell.value == "":
                continue
            style, value = old.xf_list[cell.xf_index], _value(cell, old.datemode)
            if runs := source.rich_text_runlist_map.get((r, c)):
                starts, own = zip(*[(0, style.font_index), *runs])
                parts = zip(own, starts, [*starts[1:], None])
                value = CellRichText([TextBlock(InlineFont(**looks[font]), value[a:b]) for font, a, b in parts])
            copy = sheet.cell(r + 1, c + 1, value)
            copy.font, copy.number_format = fonts[style.font_index], old.format_map[style.format_key].format_str or ""


def _value(cell: Any, date_mode: int) -> Any:
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return bool(cell.value)
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code[cell.value]
    if cell.ctype == xlrd.XL_CELL_DATE and date_mode and cell.value >= 1:  # an old Mac counts from 1904
        return xlrd.xldate_as_datetime(cell.value, date_mode)
    return ILLEGAL_CHARACTERS_RE.sub(" ", cell.value) if cell.ctype == xlrd.XL_CELL_TEXT else cell.value
