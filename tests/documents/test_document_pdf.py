"""What a PDF becomes, and what is said when it cannot be read."""

import io
import re

import pytest
from PIL import Image
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

from groundup.documents import load, pdf
from groundup.documents.content import Unreadable
from groundup.state.notices import GroundupWarning

SCAN = "scan"
LEFT = ["Staff may work from home on two", "days of each week, if they tell", "their manager the day before."]
RIGHT = ["Hotels are paid up to a limit that", "depends on the city and on the", "length of the whole journey."]


def column(lines, x=72, y=700):
    return [(x, y - 14 * index, line) for index, line in enumerate(lines)]


def drawn(*pages, title=None, **options):
    """Each page is a list of (x, y, text) and SCAN."""
    canvas = Canvas(buffer := io.BytesIO(), **options)
    if title:
        canvas.setTitle(title)
    for page in pages:
        for item in page:
            if item == SCAN:
                canvas.drawImage(ImageReader(Image.new("L", (4, 4))), 0, 0, 595, 842)
            else:
                canvas.drawString(*item)
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()


def flowed(*parts):
    SimpleDocTemplate(buffer := io.BytesIO()).build(list(parts))
    return pdf.read(buffer.getvalue()).text


def test_a_section_for_each_page_with_text():
    content = pdf.read(drawn(column(["One"]), [], column(["Three"]), title="Leave"))
    assert (content.title, content.text) == ("Leave", "One\n\nThree")
    assert content.sections == [{"heading": "", "page": 1, "text": "One"}, {"heading": "", "page": 3, "text": "Three"}]


@pytest.mark.parametrize("title", [None, "Microsoft Word - draft3", "draft3.indd"])
def test_a_title_that_a_program_made_up_is_ignored(title):
    assert pdf.read(drawn(column(["One"]), title=title)).title == ""


def test_a_word_broken_between_lines():
    assert pdf.read(drawn(column(["Ask for reim-", "bursement."]))).text == "Ask for reimbursement."


def test_two_short_columns():
    assert " ".join(LEFT) in pdf.read(drawn(column(LEFT) + column(RIGHT, 320))).text


@pytest.mark.xfail(strict=True, reason="no library that was tried rebuilds this")
def test_a_table_with_no_lines_whose_cells_wrap():
    rows = [["Topic", "Rule"], ["Home", " ".join(LEFT)], [" ".join(RIGHT), " ".join(LEFT)]]
    assert f"| Home | {' '.join(LEFT)} |" in flowed(Table([list(map(Paragraph, row)) for row in rows], 170))


def test_a_table_with_lines_whose_cells_wrap():
    rows = [["Topic", "Rule"], ["Home", " ".join(LEFT)], [" ".join(RIGHT), " ".join(LEFT)]]
    table = Table([list(map(Paragraph, row)) for row in rows], 170, style=[("GRID", (0, 0), (-1, -1), 1, "black")])
    assert flowed(table).splitlines() == [f"| {' | '.join(row)} |" for row in rows]


def test_a_numbered_list_is_not_a_table():
    pieces = [(72, 700, "1."), (100, 700, "Ask."), (72, 686, "2."), (100, 686, "Wait.")]
    assert pdf.read(drawn(pieces)).text == "1. Ask.\n2. Wait."


def test_justified_text_is_not_a_table():
    text = " ".join((LEFT + RIGHT) * 4)
    assert flowed(Paragraph(text, ParagraphStyle("narrow", alignment=4, rightIndent=320))) == text


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("Take 20<super>1</super> days, or 201", "Take 20^1 days, or 201"),
        ("Take 11<super>1</super> days", "Take 11^1 days"),
        ("At most 10<super>-3</super> g on the 1<super>st</super>", "At most 10^-3 g on the 1st"),
        ("The fee is <strike>50</strike>75 dollars.", "The fee is (struck out: 50)75 dollars."),
        ("The fee is 75<strike>50</strike> dollars.", "The fee is 75(struck out: 50) dollars."),
        (
            "<strike>Dogs are free. So are cats.</strike> Pay.",
            "(struck out: Dogs are free.) (struck out: So are cats.) Pay.",
        ),
        ("It is 12*5*8 in a_b, or C:\\x.", "It is 12*5*8 in a_b, or C:\\x."),
    ],
)
def test_figures_do_not_run_together(source, text):
    assert flowed(Paragraph(source)) == text


def test_a_struck_paragraph_of_several_lines_and_a_struck_cell():
    rule = " ".join((LEFT + RIGHT) * 2)
    rows = [["Item", "Fee"], ["Desk", Paragraph("<strike>50</strike>75")], ["Chair", "5075"]]
    table = Table(rows, 170, style=[("GRID", (0, 0), (-1, -1), 1, "black")], spaceBefore=30)
    text = flowed(Paragraph(f"<strike>{rule}</strike>"), table)
    assert " ".join(re.findall(r"\(struck out: ([^)]*)", text)) == f"{rule} 50"
    assert "| Desk | (struck out: 50)75 |\n| Chair | 5075 |" in text


def test_a_range_broken_between_lines_stays_two_figures():
    assert re.search("10- ?12 days", pdf.read(drawn(column(["It takes 10-", "12 days."]))).text)


def test_a_raised_figure_on_a_page_that_is_turned():
    canvas = Canvas(io.BytesIO(), pagesize=(842, 595))
    canvas.setPageRotation(90)
    canvas.translate(595, 0)
    canvas.rotate(90)
    line = Paragraph("Up to 10<super>3</super> things.")
    line.wrap(400, 100)
    line.drawOn(canvas, 100, 400)
    assert pdf.read(canvas.getpdfdata()).text == "Up to 10^3 things."


def test_an_underline_or_a_charts_grid_strikes_nothing_out():
    assert flowed(Paragraph("Pay <u>50</u> dollars.")) == "Pay 50 dollars."
    canvas = Canvas(io.BytesIO())
    canvas.drawString(200, 700, "Sales 50")
    canvas.line(72, 704, 500, 704)
    assert pdf.read(canvas.getpdfdata()).text == "Sales 50"


def test_the_thousand_and_first_page_is_read():
    assert pdf.read(drawn(*[[]] * 1000, column(["Last"]))).sections == [{"heading": "", "page": 1001, "text": "Last"}]


def test_a_scan_is_refused():
    with pytest.raises(Unreadable, match="scanned.*OCR"):
        pdf.read(drawn([SCAN], [SCAN]))


def test_scanned_pages_are_named_and_the_others_load(tmp_path):
    pages = column(LEFT), [SCAN], [SCAN], [SCAN, *column(RIGHT)], [SCAN]
    (tmp_path / "mixed.pdf").write_bytes(drawn(*pages))
    with pytest.warns(GroundupWarning, match="mixed.pdf is scanned.* on pages 2-3, 5. "):
        [document] = load(tmp_path)
    assert [section["page"] for section in document["sections"]] == [1, 4]


def test_only_a_password_to_open_locks_a_file():
    assert pdf.read(drawn(column(["Open"]), encrypt=StandardEncryption("", "owner", canCopy=0))).text == "Open"
    with pytest.raises(Unreadable, match="locked with a password"):
        pdf.read(drawn(column(["Shut"]), encrypt="secret"))


@pytest.mark.parametrize("share", [0.01, 0.3, 0.6, 0.8])
def test_a_truncated_file_is_refused(share):
    data = drawn(column(LEFT), column(RIGHT))
    with pytest.raises(Unreadable, match="is damaged"):
        pdf.read(data[: int(len(data) * share)])
