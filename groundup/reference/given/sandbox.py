"""Run model-written code in a child process, under caps.

This guards against accidents: an endless loop, a flood of output, a huge list, and any use of your files, the
network or other programs. It is not a security sandbox: code that sets out to escape can.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from groundup.models.replay import recordings
from groundup.models.request import digest
from groundup.state.processes import Limits, run_limited

SECONDS = 5.0
MEMORY_MB = 512
OUTPUT_BYTES = 100_000
GUARD = Path(__file__).with_name("sandbox_guard.py")


class Finished(NamedTuple):
    output: str
    problem: str | None  # None if the program ended normally


recorded_result: Callable[[str], Finished] | None = None  # set in a browser, which cannot start a process


def run_python(program: str, seconds: float = SECONDS) -> Finished:
    """Run a program in an empty temporary folder that it cannot leave, with no keys in its environment."""
    key = digest([program, seconds])
    if recorded_result:
        return recorded_result(key)
    finished = _run(program, seconds)
    recordings.note_program(key, {"program": program, "seconds": seconds, **finished._asdict()})
    return finished


def _run(program: str, seconds: float) -> Finished:
    environment = {name: os.environ[name] for name in ("SYSTEMROOT", "LD_LIBRARY_PATH") if name in os.environ}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        script, log, empty = Path(folder, "program.py"), Path(folder, "output"), Path(folder, "work")
        script.write_text(program, encoding="utf-8", errors="replace")
        empty.mkdir()
        shutil.copyfile(GUARD, Path(folder, "sitecustomize.py"))
        environment |= {"PYTHONPATH": os.pardir, "TMPDIR": str(empty)}
        command = [sys.executable, "-s", "-P", "-B", "-X", "utf8", str(script)]
        limits = Limits(seconds, MEMORY_MB, OUTPUT_BYTES)
        status, problem = run_limited(command, limits, log, cwd=empty, env=environment, stdin=subprocess.DEVNULL)
        with log.open("rb") as file:
            text = file.read(OUTPUT_BYTES).decode("utf-8", errors="replace").replace(str(script), script.name)
    if problem is None and status != 0:
        problem = (text.strip().splitlines() or [f"it exited with status {status}"])[-1][:200]
    return Finished(text, problem)
