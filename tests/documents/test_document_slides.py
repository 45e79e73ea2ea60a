"""What a deck of slides becomes."""

import io

import pptx
import pytest
from lxml import etree
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from groundup.documents import office

BOX = 0, 0, 1_000_000, 1_000_000


@pytest.fixture
def deck():
    deck = pptx.Presentation()
    deck.slides.add_slide(deck.slide_layouts[5]).shapes.title.text = "Fees"
    return deck


def sections(deck):
    deck.save(buffer := io.BytesIO())
    content = office.read(buffer.getvalue())
    return [(each["heading"] or content.title, each["text"]) for each in content.sections]


def test_a_slide_with_no_title_is_not_filed_under_the_one_before(deck):
    deck.slides[0].shapes.add_group_shape().shapes.add_textbox(*BOX).text = "Grouped"
    deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_textbox(*BOX).text = "Alone"
    assert sections(deck) == [("Fees", "Grouped"), ("Slide 2", "Alone")]


def test_text_is_read_as_it_looks(deck):
    secret = deck.slides[0].shapes.add_textbox(*BOX)
    secret.text = "Secret"
    secret.element.find(".//{*}cNvPr").set("hidden", "1")
    frame = deck.slides[0].shapes.add_textbox(*BOX).text_frame
    for text, look in ("50", {"strike": "dblStrike"}), ("75 m", {}), ("2", {"baseline": "30000"}):
        run = frame.paragraphs[0].add_run()
        run.text = text
        run._r.get_or_add_rPr().attrib.update(look)
    for text in "Ask", "Wait":
        item = frame.add_paragraph()
        item.text, settings = text, item._p.get_or_add_pPr()
        etree.SubElement(settings, settings.tag.replace("pPr", "buAutoNum"), type="arabicPeriod", startAt="3")
    assert sections(deck) == [("Fees", "(struck out: 50)75 m^2\n3. Ask\n4. Wait")]


def test_a_table_and_a_chart(deck):
    table = deck.slides[0].shapes.add_table(3, 2, *BOX).table
    for place, text in {(0, 0): "Region", (0, 1): "Cap", (1, 0): "EU", (1, 1): "9", (2, 1): "8"}.items():
        table.cell(*place).text = text
    table.cell(1, 0).merge(table.cell(2, 0))
    data = CategoryChartData()
    data.categories = ["May", "June"]
    data.add_series("Sales", [1.5, -2])
    plot = deck.slides[0].shapes.add_chart(XL_CHART_TYPE.LINE, *BOX, data).chart.element.find(".//{*}lineChart")
    plot.tag = plot.tag.replace("lineChart", "line3DChart")
    assert sections(deck)[0][1].split("\n\n") == [
        "| Region | Cap |\n| --- | --- |\n| EU | 9 |\n| EU | 8 |",
        "|  | Sales |\n| --- | --- |\n| May | 1.5 |\n| June | -2 |",
    ]
