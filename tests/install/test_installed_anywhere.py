"""pip installs the course outside the checkout, as docs/offline.md says, and it works there."""

import json
import os
import platform
import shutil
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from groundup.classroom.wheels import CPU_INDEX
from groundup.reference import FACTS_RULE, YES_RULE
from groundup.workspace.course_wheel import runtime_pins

pytestmark = pytest.mark.full
HERE = Path(__file__).parent
INSTALL = ["-m", "pip", "install", "--quiet", "--no-compile"]


class SearchThenAnswer(BaseHTTPRequestHandler):
    """An OpenAI-style model that searches, and answers once it has been shown the fee."""

    def do_POST(self):
        messages = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"]
        found = "costs $7" in messages[-1]["content"]
        text = "ANSWER: $7 per day" if found else "TOOL: search_docs\nINPUT: cost of boarding a cat"
        if messages[0]["content"] == FACTS_RULE:
            text = messages[-1]["content"]
        if messages[0]["content"] == YES_RULE:
            text = "Yes"
        choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": "stop"}
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [choice]}).encode())


@pytest.fixture
def model_server():
    with ThreadingHTTPServer(("127.0.0.1", 0), SearchThenAnswer) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield {"GROUNDUP_MODEL": "ollama:toy", "GROUNDUP_BASE_URL": f"http://127.0.0.1:{server.server_port}/v1"}
        server.shutdown()


@pytest.fixture(scope="module")
def python(run, tmp_path_factory):
    """A new environment. The tests share its 2 GB of dependencies, but each starts with no Groundup in it."""
    folder = tmp_path_factory.mktemp("new venv")
    run(sys.executable, "-m", "venv", folder)
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if platform.system() == "Linux":
        torch = ["--no-deps", f"torch=={runtime_pins()['torch']}+cpu"]
        try:
            run(python, *INSTALL, *torch)
        except AssertionError:
            run(python, *INSTALL, *torch, "--index-url", CPU_INDEX)
    yield python
    shutil.rmtree(folder, ignore_errors=True)


@pytest.fixture
def git_url(run, used_checkout, tmp_path):
    if not shutil.which("git"):
        pytest.skip("needs git")
    repository = shutil.copytree(used_checkout, tmp_path / "repository")
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    for step in (["init"], ["add", "."], ["commit", "-m", "The course"]):
        run(*git, *step, cwd=repository)
    return f"git+{repository.as_uri()}"


@pytest.mark.parametrize("source", ["built_wheel", "git_url"])
def test_the_lab_opens_a_solution_runs_and_ask_answers(run, python, source, model_server, request, monkeypatch):
    monkeypatch.delenv("GROUNDUP_HOME")
    run(python, "-m", "pip", "uninstall", "--yes", "groundup")
    run(python, "-c", "import importlib.util; assert not importlib.util.find_spec('groundup')")
    # The solutions' stored output is that of the pinned versions. A constraint adds no package.
    run(python, *INSTALL, "--constraint", HERE.parents[1] / "requirements.txt", request.getfixturevalue(source))
    assert "nvidia" not in run(python, "-m", "pip", "list")
    groundup = shutil.which("groundup", path=python.parent)

    run(sys.executable, HERE / "lab_visitor.py", groundup, "lab")

    shutil.copy(HERE.parents[1] / "conftest.py", "my-course")  # replay only, and what nbval compares
    solution = "solutions/05_grounded_answers.ipynb"
    assert " passed" in run(python, "-m", "pytest", "--nbval", "--nbval-current-env", solution, cwd="my-course")

    Path("fees.md").write_text("# Fees\n\nBoarding a cat costs $7 per day.\n", encoding="utf-8")
    Path("agent.yaml").write_text("strategy: tools\n", encoding="utf-8")
    ask = [groundup, "ask", "fees.md", "What does boarding a cat cost?", "--json", "--config", "agent.yaml"]
    response = json.loads(run(*ask, env=os.environ | model_server | {"no_proxy": "127.0.0.1"}))
    assert (response["status"], response["sources"][0]["id"]) == ("answered", "fees.md")
    assert "7" in response["answer"] and response["attempts"] >= 1
