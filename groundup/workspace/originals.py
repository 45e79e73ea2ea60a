"""Tell the files that the course handed out from those that a learner has edited."""

import hashlib
import json
from pathlib import Path
from typing import Any

from groundup.models.request import digest
from groundup.state.paths import STATE_FOLDER
from groundup.state.store import KeyValueStore


def of_bytes(data: bytes) -> str:
    """Return a fingerprint of a whole file, whichever line endings it has."""
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()[:20]


def of_writing(data: bytes) -> str:
    """Return a fingerprint of what a person wrote in a notebook: opening, running and saving it change nothing.

    Workspaces store these, so the recipe must stay as it is.
    """
    try:
        cells = json.loads(data)["cells"]
        # Shift+Enter on the last cell adds an empty one.
        return digest([_writing_in(cell) for cell in cells if "".join(cell["source"]).strip()])
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return of_bytes(data)


def _writing_in(cell: dict[str, Any]) -> list[Any]:
    tags = cell.get("metadata", {}).get("tags")
    return [cell["cell_type"], "".join(cell["source"]), cell.get("attachments") or {}, tags or []]


class Originals:
    """The fingerprints of each version of each file that one workspace was given, by path."""

    def __init__(self, workspace: Path) -> None:
        # In the workspace even when GROUNDUP_HOME is set, since several workspaces may share that.
        self._store = KeyValueStore("originals", workspace / STATE_FOLDER)
        self._known: dict[str, list[str]] = self._store.to_dict()
        self._changed: dict[str, list[str]] = {}

    def of(self, name: str) -> list[str]:
        return self._known.get(name, [])

    def add(self, name: str, data: bytes) -> None:
        self._known[name] = self._changed[name] = sorted({*self.of(name), of_bytes(data), of_writing(data)})

    def forget(self, name: str) -> None:
        self._known[name] = self._changed[name] = []

    def save(self) -> None:
        if self._changed != self._store.get_many(self._changed):
            self._store.put_many(self._changed)
