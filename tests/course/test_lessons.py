import ast
import re
import shutil
import subprocess
import sys

import lxml.html
import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

from groundup.authoring.build import CHECKOUT, find_lessons
from groundup.authoring.line_width import WIDTH, fit
from groundup.authoring.listings import with_terms
from groundup.authoring.notebooks import expand
from groundup.checks.catalog import by_lesson
from groundup.views.widgets import WIDGET

LESSONS = find_lessons(CHECKOUT)
every_lesson = pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.name[:2])


def cells(folder, lesson):
    return nbformat.read(CHECKOUT / folder / f"{lesson.stem}.ipynb", as_version=4).cells


@every_lesson
def test_a_lesson_has_its_exercises_and_a_diagram(lesson):
    text = lesson.read_text(encoding="utf-8")
    exercises = by_lesson().get(lesson.name[:2], [])
    assert sorted(re.findall(r"^# exercise: (\w+)$", text, re.MULTILINE)) == sorted(each.name for each in exercises)
    assert sum(not each.optional for each in exercises) <= 5
    assert text.count("### Optional exercise") == sum(each.optional for each in exercises)
    assert "```diagram" in text
    prose = "".join(cell.source for cell in cells("notebooks", lesson) if cell.cell_type == "markdown")
    for link in re.findall(r"\]\((?!http)([^)]+)\)", re.sub(r"(?s)```.*?```", "", prose)):
        assert (CHECKOUT / "notebooks" / link).exists(), link


@every_lesson
def test_a_lesson_leads_on_from_both_ends(lesson):
    place = LESSONS.index(lesson)
    before, after = (
        [f"{each.stem}.ipynb" for each in some] for some in (LESSONS[:place][-1:], LESSONS[place + 1 :][:1])
    )
    for folder in ("notebooks", "solutions"):
        for cell in cells(folder, lesson)[0], cells(folder, lesson)[-1]:
            links = re.findall(r"\]\((.*?)\)", cell.source.splitlines()[-1])
            assert links == [*before, "../notebooks/contents.ipynb", *after]
    text = "\n".join(cell.source for cell in cells("notebooks", lesson))
    assert text.index("## What you built") < text.index("## Check your understanding") < text.index("## Next step")
    assert text.count("✓ Right.") in (2, 3)


def test_the_glossary_defines_each_term_once_and_every_one_that_a_lesson_names():
    glossary = with_terms(CHECKOUT / "lessons/pages/glossary.md", LESSONS)
    entries = re.findall(r"(?m)^\*\*(.+?)\.\*\* .+ \[Lesson (\d\d)\]\(\2(\w+)\.ipynb\)$", glossary)
    terms = [term.lower() for term, *_ in entries]
    assert len(terms) == glossary.count("\n**") and terms == sorted(set(terms))
    assert {number + rest for _, number, rest in entries} == {lesson.stem for lesson in LESSONS}
    for lesson in LESSONS:
        ending = lesson.read_text(encoding="utf-8").partition("## What you built")[2].partition("```teacher")[0]
        named = re.findall(r"\*\*([^*.]+)\*\*", ending)
        assert [term for term in named if term.lower().removesuffix("s") not in glossary.lower()] == []


@every_lesson
def test_nbval_is_given_nothing_to_skip(lesson):
    for cell in cells("solutions", lesson):
        if cell.cell_type == "code":
            assert cell.execution_count
            assert not cell.metadata
            assert not re.search(r"NBVAL|^\s*[%!]", cell.source, re.MULTILINE)
            for output in cell.outputs:
                remark = output.get("data", {}).get("text/markdown")
                if remark and "image/svg+xml" not in output.data:
                    assert re.search(r"replayed from|The reference&#58;|Warning| ms", remark), (
                        "a result is not compared"
                    )


@every_lesson
def test_every_picture_has_alt_text_and_no_output_needs_a_widget(lesson):
    alts = []
    for cell in cells("solutions", lesson):
        if cell.cell_type == "markdown":
            alts += re.findall(r"!\[(.*?)\]\(", cell.source)
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            assert WIDGET not in data
            if "image/svg+xml" in data:
                alts.append(output.metadata["image/svg+xml"]["alt"])
                assert lxml.html.fromstring(data["text/markdown"]).xpath("//img/@alt") == alts[-1:]
        if re.search(r"^(explore_\w+|chat_box)\(", cell.source, re.MULTILINE):
            assert any({"image/svg+xml", "text/html"} & set(output.get("data", {})) for output in cell.outputs)
    assert alts
    assert all(len(alt.split()) >= 10 for alt in alts)


@every_lesson
def test_an_exercise_notebook_gives_nothing_away(lesson):
    code = [cell for cell in cells("notebooks", lesson) if cell.cell_type == "code"]
    assert not any(cell.outputs for cell in code)
    assert sum("raise NotImplementedError" in cell.source for cell in code) == len(by_lesson().get(lesson.name[:2], []))


@every_lesson
def test_no_line_of_code_is_too_wide_to_read(lesson):
    for notebook in expand(lesson)[:2]:
        code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
        assert [line for line in code.splitlines() if len(line) > WIDTH] == []


def test_wrapping_changes_no_code_and_no_word():
    spec = 'Call `f(a, b)` for "exact words" or 1 - x. ' * 9 + "End."
    source = f'def f():\n    """{spec}"""\n    return [{"1234, " * 30}]'
    before, after = (ast.parse(text).body[0] for text in (source, fit(source)))
    assert max(map(len, fit(source).splitlines())) <= WIDTH
    assert ast.dump(after.body[1]) == ast.dump(before.body[1])
    assert ast.get_docstring(after).split() == spec.split()
    assert all(ast.get_docstring(after).count(part) == 9 for part in ("`f(a, b)`", '"exact words"', "1 - x"))


def one_cell(source, printed):
    outputs = [new_output("stream", name="stdout", text=printed)] if printed else []
    return new_notebook(cells=[new_code_cell(source, execution_count=1, outputs=outputs)])


def test_what_nbval_lets_through(tmp_path):
    """One pytest run, with the project's own conftest, over a real solution and some sabotaged notebooks."""
    shutil.copy(CHECKOUT / "conftest.py", tmp_path)
    original = (CHECKOUT / "solutions" / "00_start_here.ipynb").read_text(encoding="utf-8")
    notebooks = {
        "changed": nbformat.reads(original.replace("amount of rainfall", "amount of snowfall"), as_version=4),
        "plot": one_cell("from groundup.views import plot_rates\nplot_rates({'a': [True]}, 'T')", ""),
        "unrecorded": one_cell("import groundup\nreply = groundup.ask('never recorded')", ""),
        "warning": one_cell("import warnings\nwarnings.warn('new')\nprint(1)", "1\n"),
    }
    stale_plot = {"image/svg+xml": "", "text/plain": "T\n  a: 0 of 1, 0% (0% to 79%)"}
    notebooks["plot"].cells[0].outputs = [new_output("execute_result", stale_plot, execution_count=1)]
    for name, notebook in notebooks.items():
        nbformat.write(notebook, tmp_path / f"{name}.ipynb")
    command = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", "-q", "-rfp", "--tb=no"]
    output = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert sorted(re.findall(r"^FAILED (\w+)\.ipynb", output, re.MULTILINE)) == ["changed", "plot", "unrecorded"]
    assert "PASSED warning.ipynb" in output
