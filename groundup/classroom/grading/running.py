"""Have a child process mark one submission, in an empty folder and under caps."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from groundup.checks.catalog import by_lesson
from groundup.classroom.grading.submissions import Submission
from groundup.exam import stages
from groundup.models.hub import fetch
from groundup.models.hub.model_files import EMBEDDING_MODEL
from groundup.state.errors import GroundupError
from groundup.state.extras import require_extra
from groundup.state.processes import Limits, run_limited
from groundup.workspace.exports import one_line

SECONDS = 120
MEMORY_MB = 2_048
OUTPUT_BYTES = 100_000
# No key is among these.
KEPT_SETTINGS = (
    *("SYSTEMROOT", "LD_LIBRARY_PATH", "PYTHONPATH", "HOME", "USERPROFILE", "APPDATA"),
    *("HF_HOME", "HF_HUB_CACHE", "XDG_CACHE_HOME"),
)


def run_checks(submission: Submission, number: str) -> None:
    """Fill in what passed. This runs the learner's code."""
    try:
        for extra in {exercise.extra for exercise in by_lesson().get(number, [])} - {""}:
            require_extra(extra)
        if number == stages.LESSON_NUMBER:
            fetch(EMBEDDING_MODEL)  # the marker may download nothing
    except GroundupError as error:
        submission.notes.append(" ".join(str(error).split()))
        return
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        cells, results, log, work = (Path(scratch, name) for name in ("cells", "results", "log", "work"))
        cells.write_text(json.dumps(submission.cells), encoding="utf-8")
        results.touch()
        work.mkdir()
        environment = {name: os.environ[name] for name in KEPT_SETTINGS if name in os.environ}
        environment |= dict.fromkeys(("GROUNDUP_HOME", "IPYTHONDIR", "TMPDIR"), str(work))
        environment["GROUNDUP_REPLAY"] = "only"
        python = [sys.executable, "-P", "-X", "utf8", "-m"]
        marker = [*python, f"{__package__}.marker", str(cells), str(results), number, str(submission.beside)]
        command = [*python, f"{__package__}.keeper", *marker]
        limits = Limits(SECONDS, MEMORY_MB, OUTPUT_BYTES)
        _, problem = run_limited(command, limits, log, cwd=work, env=environment, stdin=subprocess.PIPE)
        lines = [json.loads(line) for line in results.read_text("utf-8").splitlines() if line.endswith("}")]
    submission.passed = {line["passed"] for line in lines if "passed" in line}
    submission.notes += dict.fromkeys(one_line(line["note"], 200) for line in lines if "note" in line)
    if not any("finished" in line for line in lines):
        submission.notes.append(f"{problem or 'its code ended the process'}, so only what had passed by then counts")
