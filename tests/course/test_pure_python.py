import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from groundup.authoring.build import CHECKOUT

CORE = [path for path in sorted(CHECKOUT.glob("solutions/*.ipynb")) if path.name[:2] <= "12" or path.name[:2] == "26"]


def run(notebook):
    command = [sys.executable, Path(__file__).with_name("pure_python.py"), notebook]
    return subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")


@pytest.mark.parametrize("notebook", CORE, ids=lambda path: path.name[:2])
def test_a_core_lesson_replays_on_python_and_numpy_alone(notebook, replay_only):
    result = run(notebook)
    assert result.returncode == 0, result.stdout[-3000:] + result.stderr[-2000:]


@pytest.mark.parametrize(
    "source",
    [
        "import lxml.etree",
        "import psutil",
        "import threading\ntry: threading.Thread(target=print).start()\nexcept RuntimeError: pass",
        "import subprocess, sys\nsubprocess.run([sys.executable, '-V'])",
    ],
)
def test_what_a_browser_lacks_is_noticed(source, tmp_path):
    nbformat.write(new_notebook(cells=[new_code_cell("import numpy, sqlite3"), new_code_cell(source)]), tmp_path / "a")
    assert run(tmp_path / "a").stderr.endswith(f"{source}\n")
