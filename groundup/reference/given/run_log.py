"""A log of scored runs: one JSON object on each line, only ever added to."""

import json
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from groundup.state.errors import GroundupError
from groundup.state.notices import warn
from groundup.state.paths import home, private_folder

FORMAT = 1
RESULT_FIELDS = {"question", "expected", "answer", "correct", "error"}
LINE_START = b'{"format": 1, "time": "'


def append_run(path: str | Path, run: dict[str, Any]) -> dict[str, Any]:
    """Add a run to the log, with its `format` and the `time` in UTC, and return what was written."""
    if not _is_run(run):
        raise GroundupError(
            "The run was not logged. It must be a dict with the counts `total` and `correct`, and `results`: "
            "a list of dicts, each with `question`, `expected`, `answer`, `correct` and `error`."
        )
    stamp = {"format": FORMAT, "time": datetime.now(UTC).isoformat(timespec="seconds")}
    record = stamp | run | stamp  # the stamp comes first on the line, and wins over an older one
    try:
        line = json.dumps(record).encode() + b"\n"
    except (TypeError, ValueError) as error:
        raise GroundupError(f"The run was not logged ({error}). Keep to text, numbers, lists and dicts.") from None
    with _locked(path) as log:
        _read(log)
        log.parent.mkdir(parents=True, exist_ok=True)
        with log.open("a+b") as file:
            file.seek(max(0, file.tell() - 1))
            torn = file.read(1) not in (b"", b"\n")  # an earlier writer was killed in mid-line
            file.write(b"\n" + line if torn else line)
            file.flush()
            os.fsync(file.fileno())
    return record


def read_log(path: str | Path) -> list[dict[str, Any]]:
    """Return the logged runs, oldest first. With no file there are none. A damaged line is skipped."""
    with _locked(path) as log:
        lines = _read(log)
    for number in (number for number, run in lines.items() if run is None):
        warn(f"Line {number} of {path} is damaged or unfinished, and was skipped. Delete it to end this warning.")
    return [run for run in lines.values() if run is not None]


def check_log(path: str | Path) -> None:
    """Raise now if a run could not be added to this log later. The log is neither made nor changed."""
    with _locked(path) as log:
        _read(log)
        if log.exists():
            log.open("ab").close()
        else:
            tempfile.TemporaryFile(dir=next(folder for folder in log.parents if folder.exists())).close()


@contextmanager
def _locked(path: str | Path) -> Iterator[Path]:
    from filelock import FileLock  # here, since every lesson imports this module, and it is slow to load

    try:
        # The lock is kept with the learner's state, so that no stray file appears beside the log.
        with FileLock(private_folder(home()) / "run_log.lock"):
            yield Path(os.path.expanduser(path)).absolute()
    except OSError as error:
        raise GroundupError(
            f"The log {path} cannot be used ({error}). Close any program that has it open, "
            "or choose a file in a folder that you can write to."
        ) from None


def _read(log: Path) -> dict[int, dict[str, Any] | None]:
    """Return the run on each line, by line number, or None if it is damaged. Refuse any other kind of file."""
    if not log.exists():
        return {}
    if not log.is_file():
        raise GroundupError(f"{log} is not a file. Give the log a file's name, such as runs.jsonl.")
    lines = {number: line for number, line in enumerate(log.read_bytes().splitlines(), start=1) if line.strip()}
    runs = {number: _parse(line, log) for number, line in lines.items()}
    first = next(iter(lines.values()), b"")
    starts_as_a_log = first.startswith(LINE_START) or (len(lines) <= 1 and LINE_START.startswith(first))
    if not starts_as_a_log and list(runs.values()).count(None) > len(runs) / 2:
        raise GroundupError(
            f"{log} is not a log of runs, so it was left as it is. Give the log a name of its own, such as runs.jsonl."
        )
    return runs


def _parse(line: bytes, log: Path) -> dict[str, Any] | None:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        return None
    version = record.get("format") if isinstance(record, dict) else None
    if isinstance(version, int) and version > FORMAT:
        raise GroundupError(
            f"{log} was written by a newer Groundup (format {version}; this one reads {FORMAT}). "
            "It was left as it is: upgrade Groundup, or start another log."
        )
    return record if version == FORMAT and _is_run(record) else None


def _is_run(run: Any) -> bool:
    return (
        isinstance(run, dict)
        and isinstance(run.get("total"), int)
        and isinstance(run.get("correct"), int)
        and 0 <= run["correct"] <= run["total"]
        and isinstance(run.get("results"), list)
        and all(isinstance(result, dict) and result.keys() >= RESULT_FIELDS for result in run["results"])
    )
