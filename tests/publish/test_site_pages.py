"""What `groundup site` makes of the real course, and of awkward notebooks."""

import json
import os
import re
import subprocess
import sys
from itertools import pairwise
from pathlib import Path
from urllib.parse import urlsplit

import lxml.html
import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from groundup import views
from groundup.checks.catalog import by_lesson, lesson_files
from groundup.publish.build import build_site
from groundup.publish.slides import slides_of
from groundup.state.errors import GroundupError
from groundup.state.paths import course_folder
from groundup.workspace.outline import lessons

pytest.importorskip("zensical", reason="the site extra is not installed")

SOLUTIONS = lesson_files(course_folder() / "solutions", ".ipynb")
WIDGET_CLASSES = ("Explorer", "TraceViewer", "ChatBox")
NO_NETWORK = """
import os, sys
sys.addaudithook(lambda event, _: event in ("socket.connect", "socket.getaddrinfo") and os._exit(9))
"""


def run_site(folder, python_path):
    environment = os.environ | {"PYTHONPATH": str(python_path)}
    subprocess.run(
        [sys.executable, "-m", "groundup", "site", "--pages-only"], cwd=folder, env=environment, check=True, timeout=300
    )
    return folder / "course-site"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Built by the command. Its Python processes die if they reach for the network."""
    folder = tmp_path_factory.mktemp("café site")
    (folder / "sitecustomize.py").write_text(NO_NETWORK, encoding="utf-8")
    return run_site(folder, folder)


def read(path):
    return lxml.html.fromstring(path.read_text(encoding="utf-8"))


def page_of(site, solution):
    return read(site / "solutions" / f"{solution.stem}.html")


def images(element):
    return [(image.get("src"), image.get("alt")) for image in element.iter("img")]


def test_every_link_and_file_is_in_the_site(site):
    pages = {path.resolve(): read(path) for path in site.rglob("*.html")}
    assert len(pages) == len(SOLUTIONS) + 3  # home, glossary and providers
    for path, page in pages.items():
        for element, _, link, _ in page.iterlinks():
            url = urlsplit(link)
            if url.scheme == "data" or (element.tag == "a" and url.scheme == "https"):
                continue
            assert not url.scheme and not link.startswith("/"), f"{path.name} loads {link}"
            target = (path.parent / url.path).resolve() if url.path else path
            assert target.is_file(), f"{path.name} links to {link}"
            assert not url.fragment or pages[target].xpath("//*[@id=$id]", id=url.fragment), f"{path.name}: {link}"


def test_no_style_sheet_loads_from_the_network(site):
    sheets = [path.read_text(encoding="utf-8").replace('"', "").replace("'", "") for path in site.rglob("*.css")]
    assert sheets
    assert not [mark for sheet in sheets for mark in ("@import", "url(http", "url(//") if mark in sheet]


def test_lessons_name_the_next_one(site):
    for solution, following in pairwise(SOLUTIONS):
        [link] = page_of(site, solution).find_class("md-footer__link--next")
        assert link.get("href").endswith(f"{following.stem}.html")
        assert nbformat.read(following, as_version=4).metadata.groundup.title in link.text_content()


def test_the_home_page_has_a_picture_and_each_lessons_part_topics_and_time(site):
    [home] = read(site / "index.html").xpath("//article")
    assert home.xpath(".//img[@alt]")
    for lesson in lessons():
        assert all(fact in home.text_content() for fact in (lesson.part, lesson.topics, f"{lesson.minutes} minutes"))


@pytest.mark.parametrize("solution", SOLUTIONS, ids=lambda path: path.stem[:2])
def test_a_page_holds_all_of_its_notebook_with_the_solutions_folded(site, solution):
    [page], cells = page_of(site, solution).xpath("//article"), nbformat.read(solution, as_version=4).cells
    cells = [cell for cell in cells if "save=False)" not in cell.source]
    blocks = [block.text_content().strip() for block in page.xpath(".//pre")]
    assert not [cell.source for cell in cells if cell.cell_type == "code" and cell.source.strip() not in blocks]
    for exercise in by_lesson().get(solution.stem[:2], []):
        [fold] = page.xpath("//details[not(@open)][summary=$title]", title=f"Solution: {exercise.name}")
        assert "NotImplementedError" in fold.getprevious().text_content()
        assert f" {exercise.name}" in fold.xpath("string(.//pre)")
    assert page.xpath("//a/@download") == [solution.name]
    assert not re.search(r"(?i)slider|press next|Run the cell to|\]\(|\{ \.", "".join(page.xpath(".//p//text()")))

    ran = [cell for cell in cells if cell.get("outputs")]
    for cell, figure in zip(ran, page.find_class("output"), strict=True):
        for output in cell.outputs:
            data = output.get("data", {})
            if markup := data.get("text/html") or data.get("text/markdown"):
                shown = lxml.html.fromstring(markup)
                assert shown.text_content().partition(" Run the cell")[0] in figure.text_content()
                assert all(image in images(figure) for image in images(shown))
            else:
                assert (output.get("text") or data["text/plain"]).rstrip() in figure.text_content()

    prose = "".join(cell.source for cell in cells if cell.cell_type == "markdown")
    assert len(page.xpath("//details[not(ancestor::figure)][not(@class)][summary][p]")) == prose.count("<details>")
    assert len(page.xpath("//table[not(ancestor::figure)]")) == prose.count("\n|---")
    assert page.xpath("//img[contains(@src, '.svg')]")
    assert all(alt for _, alt in images(page))


def test_every_widget_leaves_a_still_view(site):
    makers = [
        name
        for name, view in vars(views).items()
        if getattr(getattr(view, "__annotations__", {}).get("return"), "__name__", "") in WIDGET_CLASSES
    ]
    code = [block for path in SOLUTIONS for block in page_of(site, path).find_class("highlight")]
    widgets = [block for block in code if any(f"{name}(" in block.text_content() for name in makers)]
    assert len(widgets) >= len(makers) > 0
    for block in widgets:
        still = block.getnext()
        assert still.tag == "figure"
        assert still.xpath(".//img | .//table | .//span[@style] | .//blockquote"), block.text_content()


def small_course(folder, *cells):
    (folder / "provider_setup.md").write_text("# Models\n\nSee [the manual](docs/manual.md#top).", encoding="utf-8")
    about = {"title": "Café", "minutes": 5, "part": "One", "builds": "it", "topics": "all"}
    notebook = new_notebook(
        cells=[new_markdown_cell("# 00 Café"), *cells], metadata=nbformat.from_dict({"groundup": about})
    )
    for name in ("solutions", "notebooks"):
        (folder / name).mkdir()
        nbformat.write(notebook, folder / name / "00_a.ipynb")
    nbformat.write(new_notebook(cells=[new_markdown_cell("# Glossary")]), folder / "notebooks/glossary.ipynb")
    return folder


def test_markup_in_an_output_shows_as_text_and_alt_text_is_kept(tmp_path):
    text = '</pre><script>alert(1)</script>\n\n```\n# *no* [link](00_a.ipynb) &amp; {{ 1 }}\n```\n\t<img src="x">'
    source = 'print("""\n```\n<b>\n""")'
    alt = 'Two "bars" <side> by side'
    outputs = [
        new_output("stream", name="stdout", text=text),
        new_output("display_data", views.table(["a"], [[text]])._repr_mimebundle_()),
        new_output("display_data", views.display.Picture("<svg/>", "other", alt)._repr_mimebundle_()[0]),
    ]
    files = build_site(small_course(tmp_path, new_code_cell(source, outputs=outputs)))
    page = lxml.html.fromstring(files["solutions/00_a.html"].decode())
    assert page.find_class("highlight")[0].text_content().strip() == source
    assert [element.text_content() for element in page.xpath("//figure//pre | //figure//td")] == [text, text]
    assert page.xpath("//figure//img/@alt") == [alt]
    assert not page.xpath("//figure//script | //figure//a")
    assert "the manual (in the course's <code>docs/manual.md</code>)" in files["provider_setup.html"].decode()


@pytest.mark.parametrize("solution", SOLUTIONS, ids=lambda path: path.stem[:2])
def test_each_lesson_has_slides_and_no_prediction_shows_its_answer(solution):
    slides = slides_of(course_folder(), solution.stem)
    headings = [heading for heading, _ in slides]
    assert headings[1] == "The idea" and headings.count("The result") == 1 and headings[-1] == "Discuss"
    for (heading, html), (following, answer) in pairwise(slides):
        if heading == "Predict":
            assert "?" in html and following == "What happened" and answer not in html
    assert all(html.strip() and "slider" not in html for _, html in slides)


def test_missing_or_damaged_solutions_are_named(tmp_path):
    with pytest.raises(GroundupError, match="no solutions"):
        build_site(tmp_path)
    (small_course(tmp_path) / "solutions" / "01_b.ipynb").write_text('{"cells": [', encoding="utf-8")
    with pytest.raises(GroundupError, match="01_b.ipynb is damaged"):
        build_site(tmp_path)


@pytest.mark.full
def test_an_installed_wheel_exports_the_same_site(site, tmp_path):
    installed = tmp_path / "installed"
    install = [sys.executable, "-m", "pip", "install", "--no-deps", "--target", installed, Path(__file__).parents[2]]
    subprocess.run(install, check=True, timeout=600)
    with (installed / "groundup" / "course" / "provider_setup.md").open("a", encoding="utf-8") as page:
        page.write("\nFrom the wheel.\n")
    exported = run_site(tmp_path, installed)
    assert "From the wheel." in read(exported / "provider_setup.html").text_content()
    ours, theirs = (dict(json.loads((top / ".groundup-site.json").read_bytes())["files"]) for top in (site, exported))
    assert ours.keys() == theirs.keys()
    assert all(ours[name] == theirs[name] for name in ours if name.startswith(("solutions/", "notebooks/")))
