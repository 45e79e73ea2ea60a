"""Every view as JupyterLab shows it: live, and as a saved output with no widget behind it."""

import re
import runpy
from html import unescape
from pathlib import Path

import nbformat
import numpy as np
import pytest
from lab_driver import Lab, grey_levels
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect

from groundup.authoring import execution
from groundup.authoring.notebooks import METADATA

SOURCE = Path(__file__).parents[1] / "views" / "view_gallery.py"
MARKUP, GALLERY, WIDGETS, PLOTS, NO_OUTSIDE_TEXT = map(
    runpy.run_path(str(SOURCE)).get, ("MARKUP", "GALLERY", "WIDGETS", "PLOTS", "NO_OUTSIDE_TEXT")
)
PICTURES = [*PLOTS, "explore_threshold", "plotted"]
PANEL = ".widget-html-content"


def call(name):
    return f'GALLERY["{name}"]()'


@pytest.fixture(scope="module")
def tabs(browser, server):
    """The gallery twice. The saved one is untrusted, as a solution is, so JupyterLab sanitises its output."""
    setup = f"from runpy import run_path\nGALLERY = run_path({str(SOURCE)!r})['GALLERY']"
    # A real formula comes last: once it is typeset, any that a view let through would have been.
    formula = "from IPython.display import HTML\nHTML('$x$')"
    cells = [new_code_cell(source) for source in (setup, *map(call, GALLERY), formula)]
    notebook = new_notebook(cells=cells, metadata=METADATA)
    nbformat.write(notebook, server.workspace / "live.ipynb")
    nbformat.write(execution.replay("gallery", notebook)[0], server.workspace / "saved.ipynb")
    opened = {name: Lab(browser, server) for name in ("live", "saved")}
    for name, tab in opened.items():
        tab.open(f"{name}.ipynb")
        if name == "live":
            tab.menu("Run", "Run All Cells")
            expect(tab.notebook.locator(PANEL)).to_have_count(len(WIDGETS))
            tab.output(call("explore_run")).get_by_role("button", name="Next").click()
        expect(tab.output("$x$").locator("mjx-container")).to_have_count(1)
    yield opened
    for tab in opened.values():
        tab.page.close()


@pytest.fixture(autouse=True)
def no_console_error_or_outside_request(tabs):
    yield
    problems = [tab.problems.pop() for tab in tabs.values() for _ in list(tab.problems)]
    assert problems == []


@pytest.mark.parametrize("tab", ["live", "saved"])
def test_markup_shows_as_text(tabs, tab):
    for name in GALLERY.keys() - NO_OUTSIDE_TEXT:
        output = tabs[tab].output(call(name))
        if name in PLOTS:
            assert MARKUP in output.locator("img").get_attribute("alt"), name
        else:
            expect(output, name).to_contain_text(MARKUP)
        assert output.locator("u, em, mjx-container").count() == 0, name


@pytest.mark.parametrize("tab", ["live", "saved"])
def test_every_picture_loads_and_has_its_alt_text(tabs, tab):
    saved = nbformat.read(tabs[tab].server.workspace / "saved.ipynb", as_version=4)
    outputs = {cell.source: cell.outputs for cell in saved.cells}
    for name in PICTURES:
        picture = tabs[tab].output(call(name)).locator("img")
        expect(picture, name).to_have_attribute("alt", outputs[call(name)][0].metadata["image/svg+xml"]["alt"])
        assert picture.evaluate("image => image.decode().then(() => image.naturalWidth)") > 300, name


def test_a_widget_leaves_a_still_view(tabs):
    for name in WIDGETS:
        output = tabs["saved"].output(call(name))
        assert output.locator(".jupyter-widgets").count() == 0
        expect(output.locator("img, table, blockquote, b").first, name).to_be_visible()


@pytest.mark.parametrize("name", [name for name in WIDGETS if name not in ("chat_box", "explore_run", "label_runs")])
def test_dragging_each_slider_changes_the_picture(tabs, name):
    output = tabs["live"].output(call(name))
    panel, sliders = output.locator(PANEL), output.locator(".widget-slider").all()
    assert sliders
    for slider, share in zip(sliders, (0.9, 0.6)):
        html, before = panel.inner_html(), grey_levels(panel)
        track = slider.locator(".noUi-base")
        goal = {"x": share * track.bounding_box()["width"], "y": 1}
        slider.locator(".noUi-handle").drag_to(track, target_position=goal, force=True)
        expect(panel).not_to_have_js_property("innerHTML", html)
        expect(panel).not_to_contain_text("Error")
        assert not np.array_equal(grey_levels(panel), before)


def test_the_trace_goes_back_and_on_and_shows_its_prompt(tabs):
    output = tabs["live"].output(call("explore_run"))
    output.get_by_role("button", name="Back").click()
    expect(output).to_contain_text("Before step 1")
    output.get_by_role("button", name="Next").click()
    output.get_by_role("checkbox").check()
    expect(output).to_contain_text("What the model is sent for step 1")
    assert output.locator("u, em, mjx-container").count() == 0
    tabs["live"].keep_pictures("trace")


def test_a_typed_name_becomes_a_button_that_labels_runs(tabs):
    output = tabs["live"].output(call("label_runs"))
    entry = output.get_by_role("textbox")
    entry.press_sequentially("<u>old</u> policy")
    entry.press("Enter")
    for number in (1, 2):
        output.get_by_role("button", name="<u>old</u> policy").click()
        expect(output).to_contain_text(f"Run {number + 1} of 3. You have labelled {number}.")
    expect(entry).to_have_value("")
    output.get_by_role("button", name="Back").click()
    expect(output).to_contain_text("Your label: <u>old</u> policy.")
    assert output.locator("u").count() == 0
    tabs["live"].keep_pictures("labels")


def test_a_notebook_that_was_saved_with_widgets_reopens_with_still_views(tabs, lab):
    tabs["live"].save()
    saved = (lab.server.workspace / "live.ipynb").read_text(encoding="utf-8")
    assert "widget-view" in saved
    (lab.server.workspace / "reopened.ipynb").write_text(saved, encoding="utf-8")
    lab.open("reopened.ipynb")
    for name in WIDGETS:
        expect(lab.output(call(name))).to_contain_text("A still view")
    expect(lab.notebook).not_to_contain_text("model not found")


def test_the_chat_box_answers_on_enter_and_on_a_click(tabs):
    output = tabs["live"].output(call("chat_box"))
    entry = output.get_by_role("textbox")
    for question, send in (("Why?", lambda: entry.press("Enter")), (f"{MARKUP}?", output.get_by_role("button").click)):
        entry.fill(question)
        send()
        expect(output.locator(PANEL)).to_contain_text(f"You asked: {question}")
        expect(entry).to_have_value("")
    assert output.locator("u, em, mjx-container").count() == 0


def test_the_chat_box_keeps_the_cursor_and_waits_for_enter(tabs):
    output = tabs["live"].output(call("chat_box"))
    entry, panel = output.get_by_role("textbox"), output.locator(PANEL)
    for before, after in ("Half", " and whole?"), ("Unchanged?", ""):
        entry.press_sequentially(before)
        entry.blur()
        entry.press("End")
        entry.press_sequentially(after)
        entry.press("Enter")
        expect(panel).to_contain_text(f"You asked: {before}{after}")
        expect(entry).to_have_value("")
        expect(entry).to_be_focused()
    assert panel.inner_text().count("You asked: Half") == 1


def test_every_view_follows_the_dark_theme(tabs):
    tab = tabs["live"]
    parts = {name: tab.output(call(name)) for name in GALLERY}
    parts |= {name: parts[name].locator("img") for name in PICTURES}
    assert np.median(grey_levels(parts["plot_rates"])) > 200
    tab.menu("Settings", "Theme", "JupyterLab Dark")
    expect(tab.page.locator("body")).to_have_attribute("data-jp-theme-light", "false")
    expect(tab.page.locator("#jupyterlab-splash")).to_have_count(0)
    for name, part in parts.items():
        levels = grey_levels(part)
        assert np.median(levels) < 80 and levels.max() > 180, f"{name} is not light on dark"


def test_a_solution_shows_its_diagram_and_plots_with_alt_text(lab):
    lab.server.set("apputils-extension/themes", theme="JupyterLab Dark")
    path = "solutions/03_search_by_meaning.ipynb"
    lab.open(path)
    cells = nbformat.read(lab.server.workspace / path, as_version=4).cells
    plots = [
        o.metadata["image/svg+xml"]["alt"]
        for c in cells
        for o in c.get("outputs", [])
        if "image/svg+xml" in o.get("data", {})
    ]
    pictures = lab.notebook.locator(".jp-Cell img:not(.cm-widgetBuffer)")
    expect(pictures).to_have_count(1 + len(plots))
    diagram, *others = [picture.get_attribute("alt") for picture in pictures.all()]
    assert f"![{diagram}]" in unescape(cells[1].source)
    assert others == plots
    expect(pictures.first).not_to_have_js_property("naturalWidth", 0)
    assert np.median(grey_levels(pictures.first)) < 80


# A question is answered only once the test has made a file of its name.
SLOW_CHAT = f"""import pathlib, runpy, time
from groundup.models.replay import tally
from groundup.views import chat_box
respond = runpy.run_path({str(SOURCE)!r})["respond"]

def slowly(question):
    while question != "zero" and not pathlib.Path(question).exists():
        time.sleep(0.05)
    tally.count(f"model-{{question}}", "live")
    return respond(question)

chat_box(slowly, "zero")"""
BUSY_CELL = 'print("busy")\nwhile not pathlib.Path("three").exists():\n    time.sleep(0.05)'


def test_a_busy_chat_box_queues_questions_reports_its_own_calls_and_says_when_it_has_stopped(lab):
    cells = [new_code_cell(SLOW_CHAT), new_code_cell(BUSY_CELL)]
    nbformat.write(new_notebook(cells=cells, metadata=METADATA), lab.server.workspace / "chat.ipynb")
    lab.open("chat.ipynb")
    output = lab.run("chat_box")
    entry, panel = output.get_by_role("textbox"), output.locator(PANEL)
    for question, note in ("one", "Working."), ("two", "Waiting for its turn."):
        entry.press_sequentially(question)
        entry.press("Enter")
        expect(panel).to_contain_text(note)
        expect(entry).to_have_value("")
    entry.press_sequentially("half typ")
    for question in "one", "two":
        (lab.server.workspace / question).touch()
    expect(panel).to_contain_text(re.compile("asked: zero.*asked: one.*model-one.*asked: two.*model-two", re.DOTALL))
    expect(entry).to_have_value("half typ")
    expect(panel.get_by_text("model-two")).to_be_in_viewport()

    lab.cell('"busy"').locator(".jp-InputPrompt").click()
    lab.page.keyboard.press("Shift+Enter")
    expect(lab.output('"busy"')).to_contain_text("busy")
    entry.fill("three")
    entry.press("Enter")
    entry.fill("the next")
    (lab.server.workspace / "three").touch()
    expect(panel).to_contain_text("model-three")
    expect(entry).to_have_value("the next")
    expect(lab.output('"busy"')).not_to_contain_text("live")

    stopped = panel.get_by_text("This has stopped")
    expect(stopped).to_be_hidden()
    lab.menu("Kernel", "Restart Kernel…")
    lab.page.locator(".jp-Dialog .jp-mod-accept").click()
    expect(stopped).to_be_visible()
    lab.keep_pictures("chat")
    lab.wait_until_idle()
    lab.cell("chat_box").locator(".jp-InputPrompt").click()
    lab.page.keyboard.press("Shift+Enter")  # its count is 1 again, which `run` would not notice
    expect(entry).to_have_value("")
    expect(stopped).to_be_hidden()
    lab.menu("Kernel", "Shut Down Kernel")
    expect(stopped).to_be_visible()
