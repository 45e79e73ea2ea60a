"""What holds for every view: alt text, meaning without colour, and markup kept as text."""

import re
from collections import defaultdict

import lxml.etree
import lxml.html
import pytest
from view_gallery import GALLERY, MARKUP, PLOTS, TABLES, WIDGETS

from groundup import reference, views
from groundup.authoring.diagrams import STYLES
from groundup.views.chart import MARKERS
from groundup.views.curves import plot_scores

PICTURES = PLOTS | {"threshold": lambda: WIDGETS["explore_threshold"]().still, "scores": lambda: plot_scores([3, None])}


@pytest.fixture(scope="module", params=PICTURES)
def drawn(request):
    """A plot's name, its picture, and the picture's elements."""
    picture = PICTURES[request.param]()
    return request.param, picture, list(lxml.etree.fromstring(picture.svg).iter())


def test_the_gallery_has_every_view():
    offered = {name for name, value in vars(views).items() if callable(value)}
    assert {*GALLERY, "compare_speed"} == offered  # that one shows a remark, not a view


def test_a_plot_has_alt_text_that_names_its_kind_and_gives_figures(drawn):
    _, picture, _ = drawn
    data, metadata = picture._repr_mimebundle_()
    assert lxml.html.fromstring(data["text/markdown"]).get("alt") == metadata["image/svg+xml"]["alt"] == picture.alt
    assert re.search(r"chart|plot|map|arrows", picture.alt.lower())
    assert re.search(r"\d", picture.alt)


def test_no_two_series_differ_by_colour_alone(drawn):
    _, _, elements = drawn
    colours = defaultdict(set)
    for each in elements:
        if each.get("class") in MARKERS or each.get("class") == "box":
            colours[each.get("class")].add(each.get("fill"))
    if len(shades := colours.pop("box", set())) > 1:
        numbers = [each for each in elements if re.fullmatch(r"-?\d\.\d\d", each.text or "")]
        assert len(numbers) >= len(shades), "each square needs its number"
    assert all(len(found) == 1 for found in colours.values()), colours


def test_a_label_is_drawn_as_it_was_written(drawn):
    name, _, elements = drawn
    assert any(MARKUP in (each.text or "") for each in elements) == (name in PLOTS)


def test_kinds_of_box_in_a_diagram_differ_in_outline():
    assert len({re.sub(r'"#\w+"', "", style) for style in STYLES.values()}) == len(STYLES)


@pytest.mark.parametrize("overlap", [0, 10, 30])
def test_each_chunk_begins_at_its_number(overlap):
    text = " ".join(f"w{number}" for number in range(100))
    shown = lxml.html.fromstring(views.explore_chunks(text, reference.chunk_document).draw(40, overlap).html)
    starts = [(str(n), chunk.split()[0]) for n, chunk in enumerate(reference.chunk_document(text, 40, overlap))]
    assert re.findall(r"(\d+)\xa0(\w+)", shown.text_content()) == starts


@pytest.mark.parametrize("name", [*TABLES, "chat_box", "explore_chunks", "explore_run", "explore_weights"])
def test_markup_is_text_that_mathjax_is_told_to_leave(name):
    shown = lxml.html.fromstring(GALLERY[name]()._repr_mimebundle_()["text/html"])
    assert MARKUP in shown.text_content()
    assert shown.xpath("//u") == []
    exposed = shown.xpath("//text()[not(ancestor::*[contains(@class, 'mathjax_ignore')])]")
    assert not re.search(r"[$\\]", "".join(exposed))
