"""Lessons as a learner meets them when something comes between two cells: a restart, a no, or a bad key."""

import ast
import builtins
import re
import symtable
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from groundup import GroundupError
from groundup.authoring.build import CHECKOUT, find_lessons
from groundup.authoring.notebooks import expand
from groundup.models import hub
from groundup.models.hub import consent

RESTART = re.compile(r"restart the kernel(?: now)?, run the first (?:code )?cell( and the exercise)?")
RESTARTING = [lesson for lesson in find_lessons(CHECKOUT) if RESTART.search(lesson.read_text(encoding="utf-8"))]


def cells_of(lesson):
    return expand(lesson)[1].cells


def code_of(cells):
    return [cell.source for cell in cells if cell.cell_type == "code"]


def global_names(table):
    """Return the names that some code reads from the notebook, inside its functions too."""
    own = {symbol.get_name() for symbol in table.get_symbols() if symbol.is_referenced() and symbol.is_global()}
    return own.union(*map(global_names, table.get_children()))


@pytest.mark.parametrize("lesson", RESTARTING, ids=lambda lesson: lesson.name[:2])
def test_the_cells_after_a_restart_need_only_what_the_lesson_says_to_run(lesson):
    cells = cells_of(lesson)
    place, told = next((n, match) for n, cell in enumerate(cells) if (match := RESTART.search(cell.source)))
    first, *earlier = code_of(cells[:place])
    exercises = [source for source in earlier if re.match(r"(def|class) ", source)]
    known = set(dir(builtins))
    for source in [first, *(exercises[-1:] if told[1] else []), *code_of(cells[place:])]:
        for statement in ast.parse(source).body:
            table = symtable.symtable(ast.unparse(statement), lesson.name, "exec")
            known |= {symbol.get_name() for symbol in table.get_symbols() if symbol.is_local()}
            assert global_names(table) <= known, source


@pytest.fixture
def lesson_15(toy_embedder):
    """Run the lesson up to the first run of the agent, with 45 and 0 typed as numbers. Return that cell, unrun."""
    (lesson,) = find_lessons(CHECKOUT, "15")
    names = {}
    for source in code_of(cells_of(lesson)):
        if "before, responses =" in source:
            return source, names
        if not source.startswith("check("):
            exec(source.replace(', "$28")', ", 45)").replace(', "$12")', ", 0)"), names)


def test_an_expected_answer_may_be_typed_as_a_number(lesson_15):
    _, names = lesson_15
    assert [item["expected"] for item in names["questions"][1:3]] == ["45", "0"]


def test_a_declined_download_is_asked_about_once_and_leaves_no_results(lesson_15, monkeypatch):
    asked = []
    monkeypatch.setattr(consent, "kernel", lambda: True)
    monkeypatch.setattr(consent, "_answers", {})
    monkeypatch.setattr(hub, "on_disk", lambda name: None)
    monkeypatch.setattr("builtins.input", lambda prompt: asked.append(prompt) or "n")
    with pytest.raises(consent.NotDownloaded):
        exec(*lesson_15)
    assert len(asked) == 1
    assert "before" not in lesson_15[1]


def test_a_rejected_key_stops_the_run_at_once(lesson_15, monkeypatch):
    requests = []

    class Rejecting(BaseHTTPRequestHandler):
        def do_POST(self):
            requests.append(self.rfile.read(int(self.headers["Content-Length"])))
            self.send_error(401)

    with HTTPServer(("127.0.0.1", 0), Rejecting) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("GROUNDUP_MODEL", "ollama:tiny")
        monkeypatch.setenv("GROUNDUP_BASE_URL", f"http://127.0.0.1:{server.server_port}/v1")
        try:
            with pytest.raises(GroundupError, match="key"):
                exec(*lesson_15)
        finally:
            server.shutdown()
    assert len(requests) == 1
    assert "before" not in lesson_15[1]
