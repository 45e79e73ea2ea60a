"""The `--full` option, and how nbval runs the solutions."""

import os
import re
import tempfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import pytest

from groundup.models.hub import fetch
from groundup.models.hub.model_files import EMBEDDING_MODEL
from groundup.state.errors import GroundupError
from groundup.state.extras import require_extra

# stderr is for warnings, which come and go with library versions. Markdown is for replay labels and timings.
# A picture's figures are compared as text.
NOT_COMPARED = ("stderr", "text/markdown", "image/svg+xml")


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--full", action="store_true", help="also run the slow tests, and those that run a real model")


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    for item in items:
        if item.get_closest_marker("full") and not config.getoption("--full"):
            item.add_marker(pytest.mark.skip(reason="slow, or runs a real model: add --full"))
        if item.path.suffix == ".ipynb" and (reason := _missing_extra(item.path)):
            item.add_marker(pytest.mark.skip(reason=reason))


@cache
def _missing_extra(notebook: Path) -> str:
    try:
        for extra in re.findall(r"require_extra\(\W+(\w+)", notebook.read_text(encoding="utf-8")):
            require_extra(extra)
    except GroundupError as error:
        return str(error)
    return ""


def pytest_collectstart(collector: pytest.Collector) -> None:
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += NOT_COMPARED


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup(item: pytest.Item) -> Iterator[None]:
    """A notebook's kernel starts during the set-up of its first cell: on replay alone, with fresh state."""
    if item.path.suffix != ".ipynb" or item.parent is None or getattr(item.parent, "kernel", None):
        return (yield)
    fetch(EMBEDDING_MODEL)  # lesson 03 runs it for real, and replay alone may not download
    home = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
    item.config.add_cleanup(home.cleanup)
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("GROUNDUP_")]:
            if name != "GROUNDUP_DEVICE":  # it describes the machine, and changes no result
                patch.delenv(name)
        for name, value in {"HOME": home.name, "MODEL": "local", "REPLAY": "only"}.items():
            patch.setenv(f"GROUNDUP_{name}", value)
        return (yield)
