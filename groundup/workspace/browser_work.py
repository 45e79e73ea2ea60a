"""Read the one file in which a learner's work leaves the browser edition. Its work.js writes that file."""

import base64
import json
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from groundup.state.errors import GroundupError
from groundup.state.text import decode

KIND = "groundup-work"
FORMAT_VERSION = 1
MAX_BYTES = 50_000_000
DAMAGED = "damaged: download it again"


def _table_of(values: Any) -> dict[str, Any]:
    return {"type": "object", "additionalProperties": values}


RECORD = {"source": {"type": ["string", "null"]}, "format": {"type": "integer"}}
# What the browser's lessons store.
STORES = {
    "solved": _table_of({"type": "object", "required": ["source"], "properties": RECORD}),
    "skipped": _table_of({"type": "boolean"}),
    "attempts": _table_of({"type": "string"}) | {"patternProperties": {"^case:": {"type": ["integer", "null"]}}},
    "learner": _table_of({"type": "string"}),
    "labels": _table_of({"type": "string"}),
    "facts": _table_of(True),
}
FIELDS = {
    "format": {"const": FORMAT_VERSION},
    "name": {"type": "string"},
    "exported": {"type": "string"},
    "state": {"type": "object", "properties": STORES},
    "files": _table_of({"type": "object", "required": ["format", "content"]}),
}


class Work(NamedTuple):
    name: str
    exported: datetime
    state: dict[str, dict[str, Any]]  # the entries of each of STORES
    files: dict[str, bytes]  # those that the learner changed or made, by their paths in a workspace

    @property
    def id(self) -> str | None:
        return self.state["learner"].get("id")


class NotWork(GroundupError):
    """Says in a few words what is wrong with the file."""


def is_work(path: Path) -> bool:
    """A course platform renames what is handed in, so go by how the file begins."""
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            start = b"".join(file.read(200).replace(b"\0", b"").split())
        return f'{{"kind":"{KIND}"'.encode() in start[:40]
    except OSError:
        return False


def read_work(path: Path) -> Work:
    from jsonschema import Draft202012Validator

    if not is_work(path):
        raise NotWork("not a file from Course > Download My Work")
    try:
        if path.stat().st_size > MAX_BYTES:
            raise NotWork("larger than 50 MB: delete the largest files in the browser, and download it again")
        content = json.loads(decode(path.read_bytes()))
        if content["format"] > FORMAT_VERSION:
            raise NotWork("written by a newer Groundup: upgrade Groundup to read it")
        if not Draft202012Validator({"required": list(FIELDS), "properties": FIELDS}).is_valid(content):
            raise NotWork(DAMAGED)
        return Work(
            content["name"],
            datetime.fromisoformat(content["exported"]).astimezone(UTC),
            {name: content["state"].get(name, {}) for name in STORES},
            {name: _bytes_of(name, file["format"], file["content"]) for name, file in content["files"].items()},
        )
    except (OSError, ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
        raise NotWork(DAMAGED) from None


def _bytes_of(name: str, form: str, content: Any) -> bytes:
    if form == "base64":
        return base64.b64decode(content)
    if form == "json":
        if name.endswith(".ipynb") and isinstance(content, dict) and isinstance(content.get("metadata"), dict):
            # The browser's kernel has a name that no installed JupyterLab knows.
            content["metadata"]["kernelspec"] = {"display_name": "Python 3", "language": "python", "name": "python3"}
        content = json.dumps(content, indent=1, ensure_ascii=False) + "\n"
    return bytes(content.encode("utf-8", "replace"))
