"""A misspelt name, and a name from a cell that has not been run: in a check's report, and in the course's kernel."""

import json
import os
import re
import sys

import nbformat
import pytest
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager
from nbformat.v4 import new_code_cell, new_notebook

from groundup.checks.catalog import exercises
from groundup.checks.report import find_fault
from groundup.checks.saved import load_source
from groundup.classroom import hub_server
from groundup.workspace import lab

HEADER = """from groundup.reference import Hit
def idf(containing, total):
    words, d, hits = [], {"text": "a"}, [Hit(1.0, {"title": "b"})]
    """


def diagnosis(body):
    return find_fault(exercises()["idf"], load_source("idf", HEADER + body)).splitlines()[-1]


@pytest.mark.parametrize(
    ("body", "meant"),
    [
        ("return toatl", "`total`"),
        ("toatl += 1", "`total`"),
        ("wrods.append(1)", "`words`"),
        ("return [wrods for _ in hits] + words", "`words`"),
        ("return none", "`None`"),
        ("return null", "`None`"),
        ("return ture", "`True`"),
        ("return lne(words)", "`len`"),
        ("return Math.log(2)", "`math`"),
        ("return hit(1.0, d)", "`Hit`"),
        ("for hit in hits: hit(1.0, d)", "`Hit`"),
        ("content = 1; return contents", "`content`"),
        ("words.apend(1)", "`.append`"),
        ("words.push(1)", "`.append`"),
        ("'a'.startsWith('a')", "`.startswith`"),
        ("import math; math.ln(2)", "`.log`"),
        ("return ln(2)", "math.log"),
        ("return hits[0].scroe", "`.score`"),
        ("return d.text", '`["text"]`'),
        ("return d['txt']", '"text"'),
        ("return [hit.doc['Title'] for hit in hits]", '"title"'),
        ("return sorted(words, revers=True)", "`reverse`"),
        ("return Hit(scor=1, doc=d)", "`score`"),
    ],
)
def test_a_typo_gets_the_nearest_name(body, meant):
    assert meant in diagnosis(body) and "cells above" not in diagnosis(body)


@pytest.mark.parametrize(
    "body",
    ["words.frobnicate()", "d['zebra']", "d['texts'[:5] + str(total)]", "words[3]", "len(total)", "None.strip()"],
)
def test_any_other_error_gets_neither_a_guess_nor_the_cases_hint(body):
    assert "you mean" not in diagnosis(body)
    assert not any(case.cause in diagnosis(body) for case in exercises()["idf"].cases)


CELLS = {
    "first": "import math\nfrom groundup import check\nfrom groundup.reference import Doc",
    "broken": "def half(:",
    "demo": "%config Application.log_level\nquestion = 'Why?'\ndef helper(): ...",
    "exercise": "def idf(containing, total): ...",
    "here": "",
    "below": "later = 1",
}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Return a function that runs code as the cell `here`, in the kernel of `groundup lab`, and returns its error."""
    folder = tmp_path_factory.mktemp("kernel")
    cells = [new_code_cell(source, id=name) for name, source in CELLS.items()]
    nbformat.write(new_notebook(cells=cells), folder / "lesson.ipynb")
    lab.write_kernel_spec(folder)
    manager = KernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[str(folder / "kernels")]))
    settings = {"JPY_SESSION_NAME": folder / "lesson.ipynb", "IPYTHONDIR": folder, "GROUNDUP_HOME": folder}
    manager.start_kernel(cwd=folder, env=os.environ | {name: str(path) for name, path in settings.items()})
    client = manager.client()
    client.start_channels()
    client.wait_for_ready(120)

    def run(code):
        content = {"code": f"%reset -f\n{code}", "silent": False, "stop_on_error": False}
        client.shell_channel.send(client.session.msg("execute_request", content, metadata={"cellId": "here"}))
        while (message := client.get_shell_msg(timeout=120))["msg_type"] != "execute_reply":
            continue
        reply = message["content"]
        return re.sub(r"\x1b\[[\d;]*m", "", "\n".join(reply["traceback"])) if reply["status"] == "error" else ""

    yield run
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def test_the_kernel_starts_without_the_courses_libraries(run):
    assert run("import sys\nassert 'groundup.workspace.kernel' in sys.modules and 'numpy' not in sys.modules") == ""


@pytest.mark.parametrize(
    ("code", "name"),
    [
        ("check(idf)", "check"),
        ("def f(doc: Doc): ...\nf.__annotations__", "Doc"),
        ("print(question)", "question"),
        ("check = print\ncheck(idf)", "idf"),
        ("def f(): return math.pi\nf()", "math"),
        ("from groundup import check\ndef idf(containing, total): return math.log(total)\ncheck(idf)", "math"),
        ("from groundup import check\ndef idf(containing, helpers): return helper()\ncheck(idf)", "helper"),
    ],
)
def test_a_name_from_a_cell_above_says_how_to_run_it(run, code, name):
    *report, line = run(code).splitlines()
    assert line.startswith("Run the cells above") and f"`{name}`" in line and "Run All Above Selected Cell" in line
    assert bool(report) == code.startswith("from groundup")


@pytest.mark.parametrize(
    ("code", "ending"),
    [
        ("chekc(1)", "If you meant `check`"),
        ("total = 1\ntoatl", "If you meant `total`"),
        ("[].apend(1)", "Did you mean `.append`?"),
        ("d = {'text': 1}\nd['txt']", 'Did you mean "text"?'),
        ("later", "name 'later' is not defined"),
        ("1 + 'a'", "'int' and 'str'"),
    ],
)
def test_any_other_slip_in_a_cell_keeps_its_traceback(run, code, ending):
    shown = run(code)
    assert ending in shown.strip().splitlines()[-1] and "Traceback" in shown
    assert "cells above" not in shown and "run_code" not in shown


@pytest.mark.parametrize("code", ["from groundup.reference import verify_reading", "import groundup.models.reader"])
def test_a_notebook_from_an_older_course_is_told_so(run, code):
    assert "python start.py reset NN" in run(code) and "Traceback" not in run(code)
    assert "Traceback" in run("import no_such_library")


@pytest.mark.skipif(sys.platform == "win32", reason="JupyterHub does not run on Windows")
def test_the_hubs_server_has_the_same_kernel(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "environ", {"HOME": str(tmp_path)})
    hub_server.enter_workspace()
    lab.write_kernel_spec(tmp_path)
    ours = json.loads((tmp_path / "kernels" / "python3" / "kernel.json").read_bytes())
    assert KernelSpecManager().get_kernel_spec("python3").argv == ours["argv"]
