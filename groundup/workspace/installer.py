"""The course's start.py, as a module. It alone says which computers are supported, and why pip failed."""

import runpy
from functools import cache
from types import SimpleNamespace

from groundup.state.paths import PACKAGE


@cache
def installer() -> SimpleNamespace:
    """It cannot be imported: it lies beside the package in a checkout, and among the course's files in a wheel."""
    in_wheel = PACKAGE / "course" / "start.py"
    return SimpleNamespace(**runpy.run_path(str(in_wheel if in_wheel.is_file() else PACKAGE.parent / "start.py")))
