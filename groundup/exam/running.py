"""Run a learner's file as a program, with a model behind the course's server."""

import atexit
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from groundup.exam.server import THINKING_OFF, MessagesServer, Model, course_model
from groundup.models.request import Reply, Request
from groundup.state.errors import GroundupError, quiet_interrupt
from groundup.state.text import printable

SECONDS = 120  # of the program's own time: waiting for the model does not count
OUTPUT_BYTES = 1_000_000
MAX_CALLS = 40


class Finished(NamedTuple):
    output: str
    problem: str  # "" if it ended normally
    folder_holds: list[str]  # the names in the folder that it ran in


class TooManyCalls(Exception):
    pass


@quiet_interrupt()
def run_program(file: str | Path, folder: str | Path, question: str) -> str:
    """Return what `python FILE FOLDER QUESTION` prints. Its calls to Anthropic go to the model that `ask` uses."""
    finished = run_with(course_model, file, Path(folder).expanduser(), question, seconds=10 * SECONDS)
    if finished.problem:
        raise GroundupError(f"{Path(file).name} {finished.problem}")
    return finished.output


def run_in_terminal(file: str, arguments: list[str]) -> int:
    """Run a file on this terminal, in a process of its own and with no limits, and return its exit status."""
    command = [sys.executable, str(existing(file)), *arguments]
    with MessagesServer(course_model) as server, subprocess.Popen(command, env=server.environment()) as child:
        try:
            while child.poll() is None and not server.failure:
                server.handle_request()
        finally:
            child.kill()
    if server.failure:
        raise server.failure
    return child.returncode


def existing(file: str | Path) -> Path:
    path = Path(file).expanduser().absolute()
    if not path.is_file():
        raise GroundupError(f"There is no file {path}. Check its name, and that you have saved it.")
    return path


def run_with(model: Model, file: str | Path, folder: Path, question: str, seconds: float = SECONDS) -> Finished:
    calls = iter(range(MAX_CALLS))

    def limited(request: Request) -> Reply:
        if next(calls, None) is None:
            raise TooManyCalls
        return model(request)

    arguments = [str(existing(file)), str(folder.absolute()), question]
    with MessagesServer(limited) as server, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        job = {"arguments": arguments, "environment": server.environment(), "folder": name}
        scratch = Path(name)
        for each in ("output", "errors"):
            (scratch / each).touch()
        try:
            problem = _wait(_started(job), server, scratch, seconds)
        finally:
            if not (scratch / "status").exists():
                _end_worker()
        output, errors = ((scratch / each).read_text("utf-8", "replace") for each in ("output", "errors"))
        if problem is None:
            problem = f"stopped with an error.\n{printable(errors[-1500:].rstrip())}"
            if "ThinkingBlock" in errors:
                problem += f"\nA reply begins with a block of thinking, unless the request has {THINKING_OFF}."
        return Finished(printable(output.strip()), problem, os.listdir(scratch))


def _wait(worker: subprocess.Popen[str], server: MessagesServer, scratch: Path, seconds: float) -> str | None:
    """Serve until the run ends. Return "" for a normal end, None for an error, or the limit that it broke."""
    for _ in range(int(seconds / server.timeout)):
        server.handle_request()
        if isinstance(server.failure, TooManyCalls):
            return f"was stopped after {MAX_CALLS} calls to the model. Every loop needs a limit."
        if server.failure:
            raise server.failure
        if (scratch / "status").exists():
            return "" if (scratch / "status").read_text() == "0" else None
        if worker.poll() is not None:
            return "" if worker.returncode == 0 else None
        if any((scratch / each).stat().st_size > OUTPUT_BYTES for each in ("output", "errors")):
            return f"was stopped after printing {OUTPUT_BYTES:,} bytes. Is a `print` inside a loop that never ends?"
    return f"was stopped after {seconds:g} seconds. Does one of its loops never end?"


def _started(job: Mapping[str, object]) -> subprocess.Popen[str]:
    if _worker().poll() is not None:
        _end_worker()
    print(json.dumps(job), file=_worker().stdin, flush=True)
    return _worker()


@cache
def _worker() -> subprocess.Popen[str]:
    command = [sys.executable, "-P", "-X", "utf8", str(Path(__file__).with_name("worker.py"))]
    nowhere = subprocess.DEVNULL
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=nowhere, stderr=nowhere, text=True)


@atexit.register
def _end_worker() -> None:
    if _worker.cache_info().currsize:
        _worker().kill()
        _worker().communicate()
        _worker.cache_clear()
