"""pip, and the course's start.py as a module. That alone says which computers are supported, and why pip failed."""

import runpy
import subprocess
import sys
from functools import cache
from pathlib import Path
from types import SimpleNamespace

from groundup.state.paths import PACKAGE


@cache
def installer() -> SimpleNamespace:
    """It cannot be imported: it lies beside the package in a checkout, and among the course's files in a wheel."""
    in_wheel = PACKAGE / "course" / "start.py"
    return SimpleNamespace(**runpy.run_path(str(in_wheel if in_wheel.is_file() else PACKAGE.parent / "start.py")))


def run_pip(command: str, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
    """Have pip download or build just what is named, with no question, and return what it said."""
    pip = [sys.executable, "-P", "-X", "utf8", "-m", "pip", command, "--no-deps", "--no-input"]
    return subprocess.run([*pip, *map(str, arguments)], capture_output=True, encoding="utf-8", errors="replace")
