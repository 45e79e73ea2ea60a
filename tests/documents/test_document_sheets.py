"""What a workbook or a CSV file becomes."""

import io
import re
import zipfile
from datetime import date, datetime, timedelta

import openpyxl
import pytest
import xlsxwriter
from openpyxl.styles import Font
from openpyxl.worksheet.filters import FilterColumn, Filters

from groundup.documents import office, spreadsheet_text
from groundup.documents.content import MAX_BYTES, Unreadable


def sheet_of(*rows):
    sheet = openpyxl.Workbook().active
    for row in rows:
        sheet.append(row)
    return sheet


def saved(sheet):
    sheet.parent.save(buffer := io.BytesIO())
    return buffer.getvalue()


def read(sheet):
    return office.read(saved(sheet))


FORMATS = [
    (0.155, "0.0%", "15.5%"),
    (1234.5, "$#,##0.00", "$1,234.50"),
    (1234.5, '#,##0.00\\ "€"', "1,234.50 €"),
    (-500, "#,##0;(#,##0)", "(500)"),
    (-500, "$0;[Red]$0", "-$500"),
    (-0.001, "0.0;[Red]0.0", "0.0"),
    (5, ";;;", ""),
    (501, "00000", "00501"),
    (1, "0.0", "1.0"),
    (True, "0.0", "TRUE"),
    (0.1 + 0.2, "General", "0.3"),
    (date(2027, 1, 5), "dd/mm/yyyy", "2027-01-05"),
    (datetime(2027, 1, 5, 9, 30), "m/d/yy h:mm", "2027-01-05 09:30:00"),
    (timedelta(hours=37.5), "[h]:mm", "37:30:00"),
]


def test_a_number_is_shown_in_its_format():
    sheet = sheet_of(*(["x", value, "y"] for value, _, _ in FORMATS))
    for cell, (_, number_format, _) in zip(sheet["B"], FORMATS):
        cell.number_format = number_format
    assert read(sheet).text.splitlines() == [f"| x | {shown} | y |" for _, _, shown in FORMATS]


def test_what_is_hidden_is_left_out_and_named():
    sheet = sheet_of(["a", "secret", "secret", "b"], ["secret"] * 4, ["c", "secret", "secret", "d"])
    sheet.auto_filter.ref = "A1:D3"  # buttons, with nothing chosen
    sheet.row_dimensions[2].hidden = True
    sheet.column_dimensions["B"].hidden, sheet.column_dimensions["B"].min = True, 2
    sheet.column_dimensions["B"].max = 3
    sheet.parent.create_sheet("Pay").append(["secret"])
    sheet.parent["Pay"].sheet_state = "hidden"
    content = read(sheet)
    assert content.text == "| a | b |\n| c | d |"
    assert "hidden sheets, rows or columns" in content.note


def test_rows_that_are_folded_or_filtered_are_read():
    sheet = sheet_of(["a", "b"], ["c", "d"], ["e", "f"])
    sheet.row_dimensions.group(2, hidden=True)
    sheet.row_dimensions[3].hidden = True
    sheet.auto_filter.ref, sheet.auto_filter.filterColumn = "A1:B3", [FilterColumn(0, filters=Filters(filter=["c"]))]
    assert (read(sheet).text, read(sheet).note) == ("| a | b |\n| c | d |\n| e | f |", "")


def test_a_formula_with_no_result_is_given_and_named():
    content = read(sheet_of([1, 2, "=A1+B1"]))
    assert content.text == "| 1 | 2 | (formula: =A1+B1) |" and "results were never saved" in content.note


@pytest.mark.parametrize(("result", "shown"), [(3, "3"), (0, "(formula: =A1+B1)")], ids=["saved", "a stand-in"])
def test_a_formulas_result(result, shown):
    with xlsxwriter.Workbook(buffer := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, [1, 2])
        sheet.write_formula(0, 2, "=A1+B1", value=result)
    assert office.read(buffer.getvalue()).text == f"| 1 | 2 | {shown} |"


def test_headings_are_known_by_bold_type_or_by_merged_groups():
    bold = sheet_of(["Seats", 10, 20], ["Pro", 200, 360])
    for cell in bold[1]:
        cell.font = Font(b=True)
    assert read(bold).text.startswith("| Seats | 10 | 20 |\n| --- |")
    grouped = sheet_of([None, "Hotel"], ["City", "Winter", "Summer"], ["Oslo", 110, 190])
    grouped.merge_cells("B1:C1")
    assert read(grouped).text.startswith("| City | Hotel, Winter | Hotel, Summer |\n| --- |")


def test_a_second_table_has_its_own_headings_and_a_blank_row_starts_none():
    sheet = sheet_of(["City", "Cap"], ["Oslo", 1], [], ["Rome", 2], [], ["Meals"], ["Meal", "Fee"], ["Tea", 3])
    assert read(sheet).text == "| City | Cap |\n| Oslo | 1 |\n| Rome | 2 |\n\nMeals\n\n| Meal | Fee |\n| Tea | 3 |"


def test_formatting_in_the_farthest_cell_costs_nothing():
    sheet = sheet_of(["a", "b"])
    sheet["XFD1048576"].font = Font(b=True)
    assert read(sheet).text == "| a | b |"


def test_a_workbook_in_offices_strict_form():
    usual = rb"http://schemas\.openxmlformats\.org/(spreadsheetml|officeDocument)/2006/"
    source = zipfile.ZipFile(io.BytesIO(saved(sheet_of(["a", 1]))))
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as target:
        for name in source.namelist():
            target.writestr(name, re.sub(usual, rb"http://purl.oclc.org/ooxml/\1/", source.read(name)))
    assert office.read(buffer.getvalue()).text == "| a | 1 |"


def test_the_unpacked_size_is_limited():
    with zipfile.ZipFile(buffer := io.BytesIO(saved(sheet_of(["a"]))), "a", zipfile.ZIP_DEFLATED) as package:
        package.writestr("xl/worksheets/sheet2.xml", b" " * MAX_BYTES)
    with pytest.raises(Unreadable, match="limit of 50 MB for one file once it is unpacked"):
        office.read(buffer.getvalue())


@pytest.mark.parametrize(
    ("source", "rows"),
    [
        ("Stadt;Preis, netto\nBerlin;12,50\nBonn;9,80\n", "Stadt|Preis, netto/Berlin|12,50/Bonn|9,80"),
        ('Item,Size\nMonitor,"27 inch\nDesk,60 inch\n', 'Item|Size/Monitor|"27 inch/Desk|60 inch'),
        ('Item,Size\nMonitor,27"\nDesk,"1,200 mm"\n', 'Item|Size/Monitor|27"/Desk|1,200 mm'),
        ('a, b\n"x, y" , "two\nlines"\n', "a|b/x, y|two lines"),
        ("Path,Owner\nC:\\\\a\\,'Sam'\nD:\\b,O'Neil\n", "Path|Owner/C:\\\\a\\|'Sam'/D:\\b|O'Neil"),
        ("a,b\nx,1\ny,2\n\nc,d,e\nz,3,4\n", "a|b|/x|1|/y|2|//c|d|e/z|3|4"),
        ("Rule\nWipe your feet\nShut the door\n", "Rule/Wipe your feet/Shut the door"),
        ("a,b\n" + "x,1\n" * 9000 + '"y,z",2\n', "a|b/" + "x|1/" * 9000 + "y,z|2"),
    ],
    ids=["semicolons", "stray quote", "inches", "spaces", "backslashes", "two tables", "one column", "late quotes"],
)
def test_a_csv_files_cells(source, rows):
    lines = spreadsheet_text.read(source.encode()).text.splitlines()
    assert "/".join(line[2:-2].replace(" | ", "|").strip() for line in lines) == rows


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("Item,Price\nPen,2\nInk,3\nDesk,1,200\n", "3 cells on line 4, under 2 headings"),
        ("Item,Price\nDesk,1,200\nSofa,1,500\n", "3 cells on line 2, under 2 headings"),
        ("a,b\n" + "x,1\n" * 9000 + '"y,2\nz,3\n', "double quote on line 9002 that is not closed"),
    ],
    ids=["one row", "every row", "late quote"],
)
def test_an_ambiguous_csv_file_is_refused_by_line(source, cause):
    with pytest.raises(Unreadable, match=cause):
        spreadsheet_text.read(source.encode())
