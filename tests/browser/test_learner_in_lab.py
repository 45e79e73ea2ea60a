import re
import socket
import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect

from groundup.authoring.notebooks import METADATA

EXERCISE, CHECK, FETCH = "def make_message", "check(make_message)", 'mine("make_message")'


def test_a_learner_solves_an_exercise_and_finds_it_in_the_next_lesson(lab):
    lab.page.goto(lab.server.url)
    lab.wait_for("00_start_here.ipynb")
    lab.run("from groundup import")
    expect(lab.run("what is a rain gauge for")).to_contain_text("↺ replayed")
    expect(lab.run("ask?")).to_contain_text("Return the model's reply")

    lab.notebook.get_by_role("link", name="Contents", exact=True).first.click()
    lab.wait_for("contents.ipynb")
    expect(lab.notebook.locator("tr", has_text="00 Start here").last).to_contain_text("0 of 1")
    lab.notebook.get_by_role("heading", name="Begin").get_by_role("link").first.click()
    lab.wait_for("00_start_here.ipynb")

    lab.run(EXERCISE)
    expect(lab.run(CHECK)).to_contain_text("make_message: not started")
    lab.run(EXERCISE, typed='return {"role": role, "content": txet}')
    expect(lab.run(CHECK)).to_contain_text("If you meant `text`")
    lab.keep_pictures("typo")
    lab.run(EXERCISE, typed='return {"role": role, "content": text}')
    report = lab.run(CHECK)
    expect(report).to_contain_text("2 of 3 cases pass")
    expect(report).to_contain_text("Which string method removes them?")
    expect(report).not_to_contain_text("Traceback")
    for title in ("Hint 1 of 2", "Hint 2 of 2", "The solution"):
        expect(report.locator("pre code")).to_be_hidden()
        report.get_by_text(title).click()
    expect(report.locator("pre code span", has_text="def").first).to_be_visible()
    lab.keep_pictures("hints")

    expect(lab.run('hint("make_message")')).to_contain_text("Hint 1 of 2")
    expect(lab.run('hint("make_message")')).to_contain_text(".strip()")
    lab.run(EXERCISE, typed='return {"role": role, "content": text.strip()}')
    expect(lab.run(CHECK)).to_contain_text("all 3 cases pass. Saved for later lessons.")
    expect(lab.output(CHECK)).to_contain_text("1 of 1 in this lesson")
    lab.keep_pictures("pass")

    choice = lab.notebook.locator("details", has_text="The model has to run live.")
    expect(choice.get_by_text("Right.")).to_be_hidden()
    choice.locator("summary").click()
    expect(choice.get_by_text("Right.")).to_be_visible()
    lab.keep_pictures("quiz")

    lab.restart_kernel()
    expect(lab.run(CHECK)).to_have_text(re.compile(r"^Run the cells above: .* They make `check`\.\s*$"))
    lab.keep_pictures("tomorrow")
    lab.output(CHECK).get_by_text("click here").click()
    lab.menu("Run", "Run All Above Selected Cell")
    expect(lab.run(CHECK)).to_contain_text("all 3 cases pass")
    expect(lab.run(FETCH)).to_contain_text("Your version: make_message.")

    lab.notebook.get_by_role("link", name="Contents", exact=True).last.click()
    lab.wait_for("contents.ipynb")
    expect(lab.notebook.locator("tr", has_text="00 Start here").last).to_contain_text("1 of 1")
    lab.keep_pictures("contents")
    lab.notebook.get_by_role("heading", name="Carry on").get_by_role("link", name="01 What").click()
    lab.wait_for("01_what_a_model_knows.ipynb")
    expect(lab.run(FETCH)).to_contain_text("Your version: make_message.")
    expect(lab.run("My name is Noor")).to_contain_text("Portland")
    slip = lab.run("My name is Noor", typed="pritn(1)")
    expect(slip).to_contain_text("If you meant `print`")
    expect(slip).not_to_contain_text("cells above")
    lab.keep_pictures("typo in a cell")


@pytest.mark.full
def test_there_is_no_news_and_a_learner_can_make_and_edit_env(lab):
    page, workspace, asked = lab.page, lab.server.workspace, []
    page.on("request", lambda request: asked.append(request.url))
    lab.open("notebooks/02_keyword_search.ipynb")
    page.locator(".jp-BreadCrumbs-home").click()
    lab.file(".env.example").click(button="right")
    page.locator(".lm-Menu-itemLabel").get_by_text("Rename", exact=True).click()
    page.locator(".jp-DirListing-editor").fill(".env")
    page.keyboard.press("Enter")
    lab.file(".env").dblclick()
    page.locator(".jp-FileEditor .cm-line", has_text="GROUNDUP_MODEL").click()
    page.keyboard.press("ControlOrMeta+End")
    page.keyboard.type("GROUNDUP_ROOM_KEY=5ecret")
    lab.save()
    assert (workspace / ".env").read_text(encoding="utf-8").endswith("\nGROUNDUP_ROOM_KEY=5ecret")
    assert [path.name for path in workspace.rglob("*env*") if b"5ecret" in path.read_bytes()] == [".env"]
    expect(lab.file(".groundup")).to_have_count(0)
    expect(page.locator(".jp-Dialog, .Toastify__toast")).to_have_count(0)
    assert [url for url in asked if "/lab/api/news" in url or "/lab/api/update" in url] == []


def test_the_form_hides_a_key_and_saves_a_choice(lab):
    lab.open("notebooks/choose_a_model.ipynb")
    form = lab.run("choose_model()")
    with socket.create_server(("127.0.0.1", 0)) as ours:  # it never answers, and is never reached: the id is missing
        form.get_by_role("combobox").select_option("My class's server")
        form.get_by_label("Address").fill(f"http://127.0.0.1:{ours.getsockname()[1]}/v1")
        form.get_by_label("Key").fill("an0ther")
        expect(form.get_by_label("Key")).to_have_attribute("type", "password")
        form.get_by_role("button").click()
        expect(form).to_contain_text("Nothing was saved.")
    lab.keep_pictures("form")
    lab.save()
    assert b"an0ther" not in (lab.server.workspace / "notebooks/choose_a_model.ipynb").read_bytes()
    form.get_by_role("combobox").select_option(index=0)
    form.get_by_role("button").click()
    expect(form).to_contain_text("It works.")
    assert "GROUNDUP_MODEL='local'" in (lab.server.workspace / ".env").read_text(encoding="utf-8")


@pytest.mark.full
def test_a_learner_downloads_an_export_and_the_teacher_sees_the_room(lab, tmp_path):
    cells = ['from groundup import status\nstatus(export=True, name="Zoë")', f"status({str(tmp_path)!r})"]
    nbformat.write(
        new_notebook(cells=list(map(new_code_cell, cells)), metadata=METADATA), lab.server.workspace / "t.ipynb"
    )
    lab.open("t.ipynb")
    with lab.page.expect_download() as download:
        lab.run("export=True").get_by_role("link", name="Download").click()
    download.value.save_as(tmp_path / download.value.suggested_filename)
    assert download.value.suggested_filename.startswith("groundup-status-zoë-")
    expect(lab.run(tmp_path.name).locator("tr", has_text="Zoë").first).to_contain_text(re.compile("just now|min ago"))
    lab.keep_pictures("room")


@pytest.mark.full
def test_reset_waits_for_unsaved_typing_to_be_saved(lab):
    def reset(answer):
        command = [sys.executable, "-m", "groundup", "reset", "04", lab.server.workspace]
        return subprocess.run(command, env=lab.server.environment, input=answer, capture_output=True, text=True)

    lesson = lab.server.workspace / "notebooks/04_chunking.ipynb"
    fresh = lesson.read_bytes()
    lab.open("notebooks/04_chunking.ipynb")
    for typed in ("# saved", "# not saved yet"):
        lab.cell("from groundup import").locator(".cm-line").last.click()
        lab.page.keyboard.press("End")
        lab.page.keyboard.type(typed)
        if typed == "# saved":
            lab.save()
    told = reset("")
    assert told.returncode == 1 and "save it and close its tab" in told.stdout
    assert b"# saved" in lesson.read_bytes() and not (lab.server.workspace / "old-copies").exists()
    lab.save()
    assert reset("y").returncode == 0
    [copy] = (lab.server.workspace / "old-copies").iterdir()
    assert b"# not saved yet" in copy.read_bytes() and lesson.read_bytes() == fresh
    assert list(lesson.parent.glob(".ipynb_checkpoints/04_*"))
