"""Run a learner's file as a program, with a model behind the course's server."""

import atexit
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from groundup.exam.server import THINKING_OFF, MessagesServer, Model, course_model
from groundup.exam.worker import run
from groundup.models.request import Reply, Request
from groundup.state.errors import GroundupError, quiet_interrupt
from groundup.state.processes import Limits, Stopped, Worker
from groundup.state.text import printable

SECONDS = 120  # of the program's own time: waiting for the model does not count
OUTPUT_BYTES = 1_000_000
MAX_CALLS = 40
STOPPED = {
    "time": "was stopped after {0:g} seconds. Does one of its loops never end?",
    "output": "was stopped after printing {1:,} bytes. Is a `print` inside a loop that never ends?",
}

_worker = Worker()
atexit.register(_worker.close)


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

    def serve() -> None:
        server.handle_request()
        if server.failure:
            raise server.failure

    arguments = [str(existing(file)), str(folder.absolute()), question]
    with MessagesServer(limited) as server, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        logs = [Path(name, "output"), Path(name, "errors")]
        for log in logs:
            log.touch()
        limits, problem = Limits(seconds, output_bytes=OUTPUT_BYTES), ""
        try:
            failed = _worker.call(limits, run, arguments, server.environment(), name, outputs=logs, pause=serve)
        except TooManyCalls:
            problem = f"was stopped after {MAX_CALLS} calls to the model. Every loop needs a limit."
        except Stopped as stopped:
            failed, problem = stopped.status != 0, STOPPED.get(stopped.cause, "").format(seconds, OUTPUT_BYTES)
        output, errors = (log.read_text("utf-8", "replace") for log in logs)
        if not problem and failed:
            problem = f"stopped with an error.\n{printable(errors[-1500:].rstrip())}"
            if "ThinkingBlock" in errors:
                problem += f"\nA reply begins with a block of thinking, unless the request has {THINKING_OFF}."
        return Finished(printable(output.strip()), problem, os.listdir(name))
