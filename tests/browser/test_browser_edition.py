"""The course in JupyterLite: under a sub-path, over plain http as from a teacher's laptop, with no other host."""

import csv
import json
import re
import shutil

import nbformat
import pytest
from lab_driver import keep_picture, launch_browser
from lite_driver import Lite, solution_cells, static_host, text_of
from playwright.sync_api import expect

from groundup.checks.catalog import lesson_files
from groundup.cli import main
from groundup.state.paths import FIRST_LESSON, course_folder
from groundup.workspace.browser_work import read_work

pytest.importorskip("jupyterlite_core", reason="the site extra is not installed")

SOLUTIONS = lesson_files(course_folder() / "solutions", ".ipynb")
IN_BROWSER = [path for path in SOLUTIONS if json.loads(path.read_bytes())["metadata"]["groundup"].get("browser")]
ALWAYS_RUN = ("03", "10")
LABELS = {"03": "cannot load sentence-transformers", "10": "cannot start a process"}
SECOND_LESSON = "notebooks/01_what_a_model_knows.ipynb"
STUB, ANSWER = "def make_message", '    return {"role": role, "content": text.strip()}  # my own'
OWN_PROMPT = """
def build_prompt(question, docs):
    return "".join(f"* {doc['title']}: {doc['text']}\\n\\n" for doc in docs) + f"Question: {question}"
check(build_prompt)
"""


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("host") / "course"
    assert main(["site", str(folder)]) == 0
    with static_host(folder) as served:
        yield served


@pytest.fixture
def tabs(site):
    """Return a function that opens a tab. None may log an error, or reach for another host."""
    opened = []
    yield lambda context: opened.append(Lite(context, site)) or opened[-1]
    assert [problem for tab in opened for problem in tab.problems] == []


@pytest.fixture
def context(browser):
    with browser.new_context() as fresh:
        yield fresh


@pytest.fixture(scope="module")
def shared_kernel(browser, site):
    with browser.new_context() as fresh:
        tab = Lite(fresh, site).open(SECOND_LESSON)
        tab.run("import math")
        yield tab


@pytest.fixture
def lite(shared_kernel):
    yield shared_kernel
    assert [shared_kernel.problems.pop() for _ in list(shared_kernel.problems)] == []


@pytest.fixture
def new_build(site, tmp_path):
    """Return a function that changes the first two lessons on the site."""
    files = {name: site.folder / "lite" / "files" / name for name in (FIRST_LESSON, SECOND_LESSON)}
    originals = {path: path.read_bytes() for path in files.values()}
    yield lambda: [path.write_bytes(data.replace(b'"# 0', b'"# New 0')) for path, data in originals.items()]
    for path, data in originals.items():
        path.write_bytes(data)


def test_work_is_checked_kept_used_later_and_leaves_in_one_file(playwright, site, tabs, new_build, tmp_path, capsys):
    with launch_browser(playwright, tmp_path / "profile") as first_day:
        tab = tabs(first_day)
        tab.page.goto(f"{site.url}solutions/00_start_here.html")
        keep_picture(tab.page, "site button")
        tab.page.get_by_role("link", name="Do the exercises in your browser").click()
        tab.wait_for(FIRST_LESSON)
        assert tab.notebook.locator("img").evaluate("image => image.decode().then(() => image.naturalWidth)") > 300
        tab.run("from groundup import")
        tab.run(STUB, typed='return {"role": role, "content": text}')
        failed = tab.run("check(make_message)")
        expect(failed).to_contain_text(re.compile("cases pass.*Hint 1 of", re.DOTALL))
        failed.get_by_text("Hint 1 of").click()
        tab.keep_pictures("lite failed")
        tab.run(STUB, typed=ANSWER.strip())
        expect(tab.run("check(make_message)")).to_contain_text("Saved for later lessons.")
        tab.reload(FIRST_LESSON)
        expect(tab.cell(STUB)).to_contain_text("# my own")
        tab.notebook.get_by_role("link", name="01 What does a model know?").first.click()
        tab.wait_for(SECOND_LESSON)
        tab.wait_until_saved()
    new_build()

    with launch_browser(playwright, tmp_path / "profile") as next_day:
        tab = tabs(next_day).open(SECOND_LESSON)
        expect(tab.notebook.locator("h1")).to_contain_text("New 01")  # it was only opened
        expect(tab.run("import math")).to_contain_text("Your version: make_message.")
        assert "# my own" in tab.add("make_message??")
        file = tab.download(tmp_path, "Zoë Ng")
    assert re.fullmatch(r"groundup-work-zoë-ng-\w{8}\.json", file.name)
    notebook = json.dumps(json.loads(file.read_bytes())["files"][FIRST_LESSON])
    assert "# my own" in notebook and "New 00" not in notebook

    (handed_in := tmp_path / "handed in").mkdir()
    shutil.copy(file, handed_in)
    capsys.readouterr()
    assert main(["status", str(handed_in), "--json"]) == 0
    room = json.loads(capsys.readouterr().out)
    assert ([each["name"] for each in room["learners"]], room["exercises"][0]["passed"]) == (["Zoë Ng"], 1)
    assert main(["grade", str(handed_in)]) == 0
    with open("grades.csv", encoding="utf-8-sig") as marks:
        assert [(row["Student"], row["Lesson 00 (of 1)"]) for row in csv.DictReader(marks)] == [("Zoë Ng", "1")]
    assert main(["import", str(file), str(tmp_path / "mine")]) == 0
    assert b"# my own" in (tmp_path / "mine" / FIRST_LESSON).read_bytes()
    assert "1 passed exercise" in capsys.readouterr().out


def test_two_tabs_keep_each_others_progress(lite, tabs, tmp_path):
    other = tabs(lite.page.context).open(FIRST_LESSON)
    other.start(f"from groundup import check\ndef make_message(role, text):\n{ANSWER}\ncheck(make_message)")
    lite.start("def softmax(scores):\n    return []\ncheck(softmax)")
    assert "Saved" in other.result() and "cases pass" in lite.result()
    assert "# my own" in lite.add("import inspect\nprint(inspect.getsource(mine('make_message')))")
    assert "softmax (1 failed check)" in other.add("from groundup import status\nstatus()")
    other.menu("Course", "Contents")
    other.wait_for("notebooks/contents.ipynb")
    expect(other.notebook).to_contain_text("You have passed 1 of")
    expect(other.notebook.locator("td", has_text="15 Your documents")).to_contain_text("needs the installed course")
    other.keep_pictures("lite contents")
    other.page.close()


@pytest.mark.parametrize(
    ("body", "report"),
    [
        ("while True: pass", "no result after"),
        ("while True:\n        try: sum(range(99))\n        except: pass", "no result after"),
        ("return prompt_cost(*given, **named)", "RecursionError"),
    ],
)
def test_a_check_that_would_never_end_is_stopped(lite, body, report):
    assert report in lite.add(f"def prompt_cost(*given, **named):\n    {body}\ncheck(prompt_cost)")
    assert lite.add("6 * 7") == "42"


def test_a_prompt_with_no_recording_offers_the_reference(lite):
    assert "differ from the recorded" in lite.add(OWN_PROMPT)
    lite.run("question = ")
    cell = next(each["source"] for each in lite.cells() if "ask(build_prompt(" in each["source"])
    lite.start(cell)
    expect(lite.page.locator(".jp-Dialog")).to_contain_text("Your version of build_prompt passes")
    keep_picture(lite.page, "lite offer")
    lite.answer("No")
    assert "Your build_prompt passes, but differs" in lite.result() and "use_reference()" in lite.result()
    lite.start(cell)
    lite.answer("Yes")
    assert "ran with the reference" in lite.result() and "no recording" not in lite.result()
    assert lite.add("build_prompt('Why?', POLICY_DOCS)[0]") == "'*'"
    lite.start("from groundup.experiments import try_five\ntry_five(lambda text: ask(build_prompt(text, POLICY_DOCS)))")
    lite.answer("No")
    assert "use_reference()" in lite.result()


def test_a_skipped_exercise_lets_the_lesson_go_on(lite):
    lite.add('solution("honest_ask");')
    lite.run("def honest_ask")
    expect(lite.run("check(honest_ask)")).to_contain_text("You skipped honest_ask")


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ('ask("What is new?")', "A browser has only the recordings"),
        ('model_tokens("Something new")', "A browser has only the recordings"),
        ('next_tokens("Something new")', "A browser has only the recordings"),
        ('import groundup\ngroundup.embed("Something new")', "A browser has only the recordings"),
        ('import groundup\ngroundup.models.relevance("New?", ["New."])', "A browser has only the recordings"),
        ('from groundup.reference import run_python\nrun_python("print(7)")', "no recorded result"),
        ("from groundup.experiments import try_five\ntry_five(lambda text: ask(text + '!'))", "installed course"),
        ("from groundup import choose_model\nchoose_model()", "no key is asked for"),
        ('import getpass\ngetpass.getpass("Key?")', "cannot ask for input"),
        ("%pip install pandas", "needs the installed course"),
        ("import torch", "needs the installed course"),
        ('from groundup.state.extras import require_extra\nrequire_extra("scale")', "needs the installed course"),
        ("ask_alone", "Run the cells above"),
    ],
)
def test_what_cannot_run_says_why(lite, code, words):
    said = lite.add(code)
    assert words in said
    assert not re.search("Traceback|GROUNDUP_|pip install|live=True", said)


def test_widgets_work_and_leave_still_views(lite):
    lite.add("from groundup import reference, views")
    lite.add("views.explore_chunks(POLICY_DOCS[0]['text'], reference.chunk_document)")
    output = lite.output("views.explore_chunks(")
    panel = output.locator(".widget-html-content")
    before = panel.inner_html()
    output.locator(".noUi-handle").first.press("ArrowRight")
    expect(panel).not_to_have_js_property("innerHTML", before)
    lite.keep_pictures("lite slider")
    lite.wait_until_saved()
    saved = lite.page.evaluate("path => jupyterapp.serviceManager.contents.get(path, {content: true})", SECOND_LESSON)
    assert "A still view" in str(saved) and "widget-view" not in str(saved)


def test_a_rename_neither_writes_over_a_file_unasked_nor_locks_one_away(lite):
    def rename(old, new):
        lite.file(old).click()
        lite.page.keyboard.press("F2")
        lite.page.locator(".jp-DirListing-editor").fill(new)
        lite.page.keyboard.press("Enter")
        return lite.page.locator(".jp-Dialog")

    contents = "jupyterapp.serviceManager.contents"
    for name in ("a.txt", "b.txt"):
        lite.page.evaluate(f"{contents}.save('notebooks/{name}', {{type: 'file', format: 'text', content: '{name}'}})")
    expect(rename("a.txt", "100%.txt")).to_contain_text("cannot have a %")
    lite.answer("Close")
    for button, content in (("Cancel", "b.txt"), ("Overwrite", "a.txt")):
        expect(rename("a.txt", "b.txt")).to_contain_text("Overwrite")
        lite.page.locator(".jp-Dialog .jp-mod-reject" if button == "Cancel" else ".jp-Dialog .jp-mod-accept").click()
        read = f"{contents}.get('notebooks/b.txt', {{content: true}}).then((file) => file.content, () => '')"
        expect(lite.file("a.txt")).to_have_count(int(button == "Cancel"))
        expect(lite.page.locator(".jp-DirListing-item", has_text="b.txt.")).to_have_count(0)
        assert lite.page.evaluate(read) == content


@pytest.mark.full
def test_with_the_site_gone_work_can_still_be_downloaded(context, site, tmp_path):
    tab = Lite(context, site).open(FIRST_LESSON)
    tab.add("'typed before'")
    context.set_offline(True)
    tab.menu("Kernel", "Restart Kernel…")
    tab.page.locator(".jp-Dialog .jp-mod-accept").click()
    expect(tab.page.get_by_text("The site cannot be reached")).to_be_visible()
    tab.answer("Close")
    tab.file("04_chunking.ipynb").dblclick()
    tab.answer("Close")
    tab.answer("Cancel")
    assert b"typed before" in tab.download(tmp_path).read_bytes()


@pytest.mark.parametrize(
    "solution",
    [pytest.param(path, marks=[] if path.name[:2] in ALWAYS_RUN else [pytest.mark.full]) for path in IN_BROWSER],
    ids=lambda path: path.name[:2],
)
def test_a_solution_runs_to_its_end_with_the_same_output(context, tabs, solution):
    cells = tabs(context).open(f"solutions/{solution.name}").run_all()
    for cell, installed in zip(cells, solution_cells(solution), strict=True):
        if not cell["source"].endswith("?"):  # JupyterLab adds that output itself
            assert text_of(cell, ["text/plain"]) == text_of(installed, ["text/plain"]), cell["source"]
        assert cell["execution_count"]
    assert LABELS.get(solution.name[:2], "") in "".join(map(text_of, cells))


def test_the_core_is_in_the_browser_and_any_other_lesson_says_that_it_is_not(site):
    assert {f"{number:02}" for number in (*range(13), 26)} <= {path.name[:2] for path in IN_BROWSER}
    for solution in SOLUTIONS:
        page = (site.folder / "solutions" / f"{solution.stem}.html").read_text(encoding="utf-8")
        has_button = f"lite/lab/index.html?path=notebooks/{solution.name}" in page
        assert has_button == (solution in IN_BROWSER) == ("lesson needs the installed course" not in page)
        for folder in ("notebooks", "solutions"):
            served = site.folder / "lite" / "files" / folder / solution.name
            assert served.read_bytes() == (course_folder() / folder / solution.name).read_bytes()


def test_a_button_on_disk_says_how_to_serve_the_site(context, site):
    (page := context.new_page()).goto((site.folder / "solutions/04_chunking.html").as_uri())
    expect(page.locator("article")).to_contain_text("start.py site --serve")
    expect(page.locator("a.in-browser")).to_have_count(0)


@pytest.mark.full
def test_work_moves_to_another_browser_and_nothing_is_lost(browser, context, tabs, tmp_path):
    first = tabs(context).open(FIRST_LESSON)
    first.add(f"from groundup import check\ndef make_message(role, text):\n{ANSWER}\ncheck(make_message)")
    file = first.download(tmp_path)
    with browser.new_context() as elsewhere:
        tab = tabs(elsewhere).open(FIRST_LESSON)
        (tmp_path / "cut.json").write_bytes(file.read_bytes()[:500])
        expect(tab.load(tmp_path / "cut.json")).to_contain_text("It is damaged")
        tab.answer("Close")
        tab.run("from groundup import")  # to run a lesson is not to edit it
        expect(tab.load(file)).to_contain_text("Your work is loaded")
        tab.answer("Ok")
        assert "# my own" in tab.cells()[-1]["source"]
        assert "Your version" in tab.add("from groundup import mine\nmine('make_message');")
        tab.add(f"from groundup import check\ndef make_message(role, text):\n{ANSWER} too\ncheck(make_message)")
        expect(tab.load(file)).to_contain_text("old-copies: notebooks/00_start_here.ipynb, saved_functions.py")
        tab.answer("Load")
        tab.answer("Ok")
        assert "# my own too" not in str(tab.cells())

        tab.menu("Course", "Start This Lesson Again…")
        tab.answer("Start again")
        expect(tab.notebook).not_to_contain_text("# my own")
        tab.wait_until_idle()
        work = json.loads(tab.download(tmp_path).read_bytes())
        old = [str(each) for name, each in work["files"].items() if name.startswith("old-copies/")]
        assert sorted("# my own too" in each for each in old) == [False, True, True]
        assert list(work["state"]["solved"]) == ["make_message"]

        tab.menu("Course", "Delete My Work From This Browser…")
        tab.answer("Delete")
        tab.wait_for("notebooks/contents.ipynb")
        expect(tab.notebook).to_contain_text("You have passed 0 of")
        assert json.loads(tab.download(tmp_path).read_bytes())["files"] == {}


@pytest.mark.full
def test_one_lesson_in_two_tabs_is_never_saved_over_unasked(context, tabs):
    first, second = tabs(context).open(FIRST_LESSON), tabs(context).open(FIRST_LESSON)
    first.add("'from the first tab'")
    first.wait_until_saved()
    second.start("'from the second'")
    expect(second.page.locator(".jp-Dialog")).to_contain_text("File Changed")
    second.answer("Revert")
    second.reload(FIRST_LESSON)
    assert second.cells()[-1]["source"] == "'from the first tab'"


@pytest.mark.full
def test_an_endless_cell_is_ended_by_a_restart_and_the_pass_before_it_is_kept(context, tabs):
    tab = tabs(context).open(FIRST_LESSON)
    tab.start(f"from groundup import *\ndef make_message(role, text):\n{ANSWER}\ncheck(make_message)\nwhile True: pass")
    expect(tab.notebook).to_contain_text("Saved for later lessons.")
    tab.menu("Kernel", "Interrupt Kernel")
    expect(tab.page.get_by_text("A browser cannot stop a running cell")).to_be_visible()
    tab.menu("Kernel", "Restart Kernel…")
    tab.page.locator(".jp-Dialog .jp-mod-accept").click()
    tab.wait_until_idle()
    assert "Your version" in tab.add("from groundup import mine\nmine('make_message');")


@pytest.mark.full
def test_a_lesson_that_needs_the_install_says_so_at_its_top(context, tabs):
    tab = tabs(context).open("notebooks/15_your_documents.ipynb")
    expect(tab.notebook.get_by_text("This lesson needs the installed course")).to_be_in_viewport()
    tab.keep_pictures("lite needs install")


@pytest.mark.full
def test_the_trace_viewer_and_the_labels(context, tabs, tmp_path):
    tab = tabs(context).open("solutions/08_document_agent.ipynb")
    tab.run_all()
    trace, labels = tab.output("explore_run(run"), tab.output("label_runs(runs)")
    trace.get_by_role("button", name="Next").click()
    trace.get_by_role("checkbox").check()
    expect(trace).to_contain_text("What the model is sent for step 1")
    tab.keep_pictures("lite trace")
    labels.get_by_role("button", name="right").click()
    expect(labels).to_contain_text("You have labelled 1.")
    work = read_work(tab.download(tmp_path))
    assert list(work.state["labels"].values()) == ["right"]
    nbformat.validate(json.loads(work.files["solutions/08_document_agent.ipynb"]))  # or installed, it would not open


@pytest.mark.full
def test_the_chat_box_answers_with_no_thread(context, tabs):
    tab = tabs(context).open("solutions/21_conversation.ipynb")
    tab.run_all()
    box = tab.output("chat_box(chat.ask")
    for question, words in (("Is it paid?", "Taken as"), ("Who is new?", "A browser has only the recordings")):
        box.get_by_role("textbox").fill(question)
        box.get_by_role("textbox").press("Enter")
        expect(box.locator(".widget-html-content")).to_contain_text(re.compile(f"{re.escape(question)}.*{words}", re.S))
