"""The small file that a learner hands to a teacher: states and counts, with no code, path, key or user name."""

import json
import re
import secrets
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from groundup.state.errors import GroundupError
from groundup.state.files import write_atomically
from groundup.state.store import KeyValueStore
from groundup.state.text import decode, printable
from groundup.workspace.browser_work import NotWork, is_work, read_work
from groundup.workspace.progress import STATES, Progress, progress_of

KIND = "groundup-status"
FORMAT_VERSION = 1
MAX_BYTES = 200_000
MAX_NAME = 60
TEXT = {"type": ["string", "null"]}
EXERCISE = {
    "type": "object",
    "required": ["state", "failed_checks"],
    "properties": {
        "state": {"enum": list(STATES)},
        "failed_checks": {"type": "integer", "minimum": 0, "maximum": 10**6},
        "case": {"type": ["integer", "null"], "minimum": 1},  # an export may lack it
    },
}
FIELDS = {
    "format": {"const": FORMAT_VERSION},
    "id": TEXT,
    "name": TEXT,
    "exported": {"type": "string"},
    "next": TEXT,
    "exercises": {"type": "object", "additionalProperties": EXERCISE},
}


class Export(NamedTuple):
    id: str | None  # random, and the same each time that one learner exports
    name: str
    exported: datetime
    next: str | None
    exercises: dict[str, dict[str, Any]]
    latest: object  # the exercise last worked on

    @property
    def passed(self) -> set[str]:
        return {name for name, standing in self.exercises.items() if standing["state"] == "passed"}

    @property
    def current(self) -> str | None:
        """The exercise in hand. A cell that Python cannot read never reaches its check, so none need have failed."""
        is_open = isinstance(self.latest, str) and self.exercises.get(self.latest, {}).get("state") == "open"
        return str(self.latest) if is_open else self.next


class NotAnExport(GroundupError):
    """Says in a few words what the file is instead."""


def one_line(text: str, limit: int = MAX_NAME) -> str:
    """Return someone else's text as a short line, with nothing in it that a terminal would obey."""
    line = " ".join(printable(text).split())
    return line if len(line) <= limit else line[: limit - 3] + "..."


def write_export(progress: Progress, state_folder: Path, destination: Path, name: str = "") -> Path:
    """Write to a file, or into a folder under a name that nobody else's export has. Return the path."""
    learner, name = _learner_id(state_folder), one_line(name)
    content = {
        "kind": KIND,
        "format": FORMAT_VERSION,
        "id": learner,
        "name": name or None,
        "exported": datetime.now(UTC).isoformat(),
        "next": progress.next.name if progress.next else None,
        "latest": progress.latest,
        "exercises": _standings(progress),
    }
    try:
        if destination.is_dir():
            words = [KIND, *re.findall(r"\w+", name[:30].lower()), (learner or secrets.token_hex(4))[:8]]
            destination /= "-".join(words) + ".json"
        if destination.exists() and not _may_replace(destination, learner):
            raise GroundupError(
                f"{destination} exists and is not an export of yours, so it was left alone. Choose another name."
            )
        write_atomically(destination, json.dumps(content, indent=1, ensure_ascii=False) + "\n")
        return destination
    except OSError as error:
        raise GroundupError(
            f"{destination} could not be written ({error.strerror}). Export to a folder that you can write to."
        ) from None


def read_export(path: Path) -> Export:
    """Read a status export, or the progress in the work that was downloaded from a browser."""
    from jsonschema import Draft202012Validator

    if is_work(path):
        return _export_of(path)
    try:
        if not path.is_file() or path.stat().st_size > MAX_BYTES:
            raise NotAnExport("not a status export")
        data = path.read_bytes()
    except OSError as error:
        raise NotAnExport(f"cannot be read ({error.strerror})") from None
    damaged = NotAnExport("damaged: ask for it again")
    try:
        content = json.loads(decode(data))
    except (ValueError, RecursionError):
        if not data or KIND.encode() in data[:100]:
            raise damaged from None
        content = None
    if not isinstance(content, dict) or content.get("kind") != KIND:
        raise NotAnExport("not a status export")
    if isinstance(content.get("format"), int) and content["format"] > FORMAT_VERSION:
        raise NotAnExport("written by a newer Groundup: upgrade Groundup to read it")
    try:
        if not Draft202012Validator({"required": list(FIELDS), "properties": FIELDS}).is_valid(content):
            raise damaged
        exported = datetime.fromisoformat(content["exported"]).astimezone(UTC)
    except (ValueError, OverflowError, OSError, RecursionError):
        raise damaged from None
    name, latest = one_line(content["name"] or ""), content.get("latest", content["next"])
    return Export(content["id"], name, exported, content["next"], content["exercises"], latest)


def _export_of(download: Path) -> Export:
    try:
        work = read_work(download)
    except NotWork as reason:
        raise NotAnExport(str(reason)) from None
    progress = progress_of(work.state)
    step = progress.next.name if progress.next else None
    return Export(work.id, one_line(work.name), work.exported, step, _standings(progress), progress.latest)


def _standings(progress: Progress) -> dict[str, dict[str, Any]]:
    return {
        each.name: {"state": each.state, "failed_checks": each.failed_checks, "case": each.case}
        for each in progress.exercises
    }


def _may_replace(path: Path, learner: str | None) -> bool:
    try:
        return not is_work(path) and read_export(path).id in (learner, None)
    except NotAnExport:
        return path.is_file() and path.stat().st_size == 0


def _learner_id(state_folder: Path) -> str | None:
    """It is made at the first export, so that copies of a prepared workspace do not share one."""
    with suppress(GroundupError, OSError):
        if any(state_folder.iterdir()):  # where there is no state, none is made
            store = KeyValueStore("learner", state_folder)
            if store.get("id") is None:
                store.put("id", secrets.token_hex(8))
            return str(store.get("id"))
    return None
