"""What a Word document becomes."""

import io
import zipfile

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml.parser import parse_xml

from groundup.documents import load, office
from groundup.documents.content import MAX_BYTES, Unreadable

NAMES = (
    'xmlns="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
)


def saved(document):
    document.save(buffer := io.BytesIO())
    return buffer.getvalue()


def with_body(xml):
    document = docx.Document()
    document.element.body[:] = parse_xml(f"<body {NAMES}>{xml}</body>")
    return document


def run(text, settings=""):
    return f"<r><rPr>{settings}</rPr><t>{text}</t></r>"


def paragraph(text):
    return f"<p>{run(text)}</p>"


def row(left, right, settings=""):
    return f"<tr>{settings}<tc>{paragraph(left)}</tc><tc>{paragraph(right)}</tc></tr>"


BOX = f"<mc:Fallback><pict><txbxContent>{paragraph('Boxed')}</txbxContent></pict></mc:Fallback>"
RAISED = '<vertAlign w:val="superscript"/>'
NOT_STRUCK = '<strike w:val="0"/>'
NOT_HIDDEN = '<vanish w:val="false"/>'
GREEK = '<rFonts w:ascii="Symbol"/>'
DANGLING = 'xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships" r:id="rId404"'
HEADINGS = "<trPr><tblHeader/></trPr>"
ITEM = '<pPr><numPr><numId w:val="3"/></numPr></pPr>'


def test_headings_lists_and_tables_keep_their_order():
    document = docx.Document()
    document.add_heading("Travel", 0)
    document.add_heading("Hotels", 1)
    document.add_paragraph("Bring:")
    document.add_paragraph("a card", "List Bullet")
    document.add_paragraph("a form", "List Number")
    table = document.add_table(3, 3)
    table.cell(0, 0).merge(table.cell(0, 1)).text = "Place"
    table.cell(1, 0).merge(table.cell(2, 0)).text = "EU"
    for row, column, text in [(0, 2, "Limit"), (1, 1, "Paris"), (1, 2, "200"), (2, 1, "Rome")]:
        table.cell(row, column).text = text
    for cell, text in zip(table.cell(2, 2).add_table(1, 2).rows[0].cells, ["May", "150"]):
        cell.text = text
    document.add_heading("Meals", 1)
    document.add_paragraph("Lunch")
    content = office.read(saved(document))
    rows = "| Place | Place | Limit |\n| EU | Paris | 200 |\n| EU | Rome | May 150 |"
    assert content.title == "Travel"
    assert [(section["heading"], section["text"]) for section in content.sections] == [
        ("Hotels", f"Bring:\n\n- a card\n\n1. a form\n\n{rows}"),
        ("Meals", "Lunch"),
    ]


def test_a_heading_in_a_style_of_ones_own():
    name, base = "House", "Heading 2"
    document = with_body(paragraph("Intro"))
    document.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = document.styles[base]
    document.add_paragraph("Urlaub", name)
    document.add_paragraph("30 Tage")
    assert office.read(saved(document)).sections[1]["heading"] == "Urlaub"


@pytest.mark.parametrize(("headings", "title"), [(["Leave"], "Leave"), (["Leave", "Pay"], "")])
def test_one_of_several_top_headings_is_not_the_title(headings, title):
    document = docx.Document()
    for heading in headings:
        document.add_heading(heading, 1)
        document.add_paragraph("Text")
    assert office.read(saved(document)).title == title


@pytest.mark.parametrize(
    ("xml", "text"),
    [
        (f"<p>{run('See ')}<hyperlink>{run('the form')}</hyperlink></p>", "See the form"),
        (f"<p><del><r><delText>20</delText></r></del><ins>{run('25')}</ins></p>", "25"),
        (f"<p><moveFrom>{run('a')}</moveFrom>{run('b')}<moveTo>{run('a')}</moveTo></p>", "ba"),
        (f"<sdt><sdtContent><p><sdt><sdtContent>{run('In')}</sdtContent></sdt></p></sdtContent></sdt>", "In"),
        (f"<p>{run('Name')}<sdt><sdtPr><showingPlcHdr/></sdtPr>{run('Click here')}</sdt></p>", "Name"),
        (f"<p>{run('By')}<r><mc:AlternateContent>{BOX}</mc:AlternateContent></r></p>", "By\n\nBoxed"),
        ("<p><r><instrText>PAGE</instrText><t>a</t><tab/><t>b</t><br/><t>c</t><noBreakHyphen/></r></p>", "a b\nc‑"),
        (f"<p>{run('1', '<strike/>')}{run(' 2', NOT_STRUCK)}</p>", "(struck out: 1) 2"),
        (f"<p>{run('20')}{run('1', RAISED)}</p>", "20^1"),
        (f"<p>{ITEM}{run('a')}</p><p/><p>{ITEM}{run('b')}</p>", "- a\n- b"),
        (f"<p>{run('a')}{run('x', '<vanish/>')}{run('b', NOT_HIDDEN)}</p>", "ab"),
        (f"<p>{run('10')}{run('-', RAISED)}{run('3', RAISED)}{run(', 1')}{run('st', RAISED)}</p>", "10^-3, 1st"),
        (f"<p>{run('3')}{run('1', RAISED)}{run('/2')}</p>", "3 1/2"),
        (f"<p><r><sym w:font='Symbol' w:char='F0A3'/></r>{run('5')}{run('m', GREEK)}{run('g')}</p>", "≤5μg"),
        (f"<p>{run('See ')}<hyperlink {DANGLING}>{run('the form')}</hyperlink></p>", "See the form"),
        (f"<tbl><tr><trPr><hidden/></trPr><tc>{paragraph('a')}</tc></tr></tbl>{paragraph('b')}", "b"),
        (f"<tbl>{row('a', 'b', HEADINGS)}{row('c', 'd')}</tbl>", "| a | b |\n| --- | --- |\n| c | d |"),
        (f"<tbl><tr><tc>{paragraph('a')}{paragraph('b')}</tc></tr></tbl>", "a\n\nb"),
        (f"<tbl><tr><trPr><del/></trPr><tc>{paragraph('a')}</tc></tr></tbl>{paragraph('b')}", "b"),
    ],
)
def test_the_text_is_what_a_reader_would_see(xml, text):
    assert office.read(saved(with_body(xml))).text == text


@pytest.mark.parametrize("kind", [WD_STYLE_TYPE.PARAGRAPH, WD_STYLE_TYPE.CHARACTER])
def test_text_is_hidden_by_a_style_or_the_style_that_it_is_based_on(kind):
    document = docx.Document()
    document.styles.add_style("Secret", kind).font.hidden = True
    document.styles.add_style("Drafting", kind).base_style = document.styles["Secret"]
    by_paragraph = kind == WD_STYLE_TYPE.PARAGRAPH
    line = document.add_paragraph(style="Drafting" if by_paragraph else None)
    line.add_run("90", None if by_paragraph else "Drafting")
    line.add_run("30 days", None if by_paragraph else "Drafting").font.hidden = False
    assert office.read(saved(document)).text == "30 days"


def test_a_numbered_list_goes_on_after_a_paragraph():
    document = docx.Document()
    for text, style in ("Ask", "List Number"), ("Be patient.", None), ("Wait", "List Number"):
        document.add_paragraph(text, style)
    assert "2. Wait" in office.read(saved(document)).text


def test_a_footnote_stays_beside_its_mark():
    document = with_body(f"<p>{run('20')}<r><footnoteReference w:id='2'/></r>{run(' days')}</p>")
    xml = f"<footnotes {NAMES}><footnote w:id='2'>{paragraph('Pro rata')}</footnote></footnotes>"
    part = Part(PackURI("/word/footnotes.xml"), "application/xml", xml.encode(), document.part.package)
    document.part.relate_to(part, docx.opc.constants.RELATIONSHIP_TYPE.FOOTNOTES)
    assert office.read(saved(document)).text == "20 (footnote: Pro rata) days"


def repacked(name, content):
    with zipfile.ZipFile(io.BytesIO(saved(docx.Document()))) as source:
        members = {other: source.read(other) for other in source.namelist() if other != name}
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as target:
        for member in (members | {name: content}).items():
            target.writestr(*member)
    return buffer.getvalue()


def test_the_unpacked_size_is_limited():
    data = repacked("word/document.xml", b" " * MAX_BYTES)
    with pytest.raises(Unreadable, match="limit of 50 MB for one file once it is unpacked"):
        office.read(data)


def test_an_entity_cannot_pull_in_another_file(tmp_path):
    (tmp_path / "other").write_text("private", encoding="utf-8")
    entity = f'<!DOCTYPE document [<!ENTITY x SYSTEM "{(tmp_path / "other").as_uri()}">]>'
    xml = f"{entity}<document {NAMES}><body>{paragraph('Text&x;')}</body></document>"
    (tmp_path / "a.docx").write_bytes(repacked("word/document.xml", xml))
    assert "private" not in load(tmp_path / "a.docx")[0]["text"]
