"""A small versioned key-value store on SQLite, safe with several kernels open."""

import json
import sqlite3
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from groundup.state.database import transaction
from groundup.state.paths import home

FORMAT_VERSION = 1
TABLES = ("CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, value)",)

observers: list[Callable[["KeyValueStore", Mapping[str, Any]], None]] = []  # each is told of whatever is put


class KeyValueStore:
    """JSON values or bytes by key, in `NAME.sqlite` in the learner's state folder."""

    def __init__(self, name: str, folder: Path | None = None) -> None:
        self.name = name
        self._folder = folder

    @property
    def path(self) -> Path:
        return (self._folder or home()) / f"{self.name}.sqlite"

    def get(self, key: str, default: Any = None) -> Any:
        return self.get_many([key]).get(key, default)

    def get_many(self, keys: Iterable[str]) -> dict[str, Any]:
        if not self.path.exists():
            return {}
        with self._open() as database:
            query = "SELECT key, value FROM entries WHERE key = ?"
            return {key: _load(value) for wanted in keys for key, value in database.execute(query, (wanted,))}

    def to_dict(self) -> dict[str, Any]:
        if not self.path.exists():
            return {}
        with self._open() as database:
            rows = database.execute("SELECT key, value FROM entries ORDER BY key")
            return {key: _load(value) for key, value in rows}

    def put(self, key: str, value: Any) -> None:
        self.put_many({key: value})

    def put_many(self, entries: Mapping[str, Any]) -> None:
        rows = [(key, value if isinstance(value, bytes) else json.dumps(value)) for key, value in entries.items()]
        with self._open() as database:
            database.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?)", rows)
        for observer in observers:
            observer(self, entries)

    def delete(self, keys: Iterable[str]) -> None:
        with self._open() as database:
            database.executemany("DELETE FROM entries WHERE key = ?", [(key,) for key in keys])

    def clear(self) -> None:
        with self._open() as database:
            database.execute("DELETE FROM entries")

    def _open(self) -> AbstractContextManager[sqlite3.Connection]:
        return transaction(self.path, FORMAT_VERSION, TABLES)


def _load(value: bytes | str) -> Any:
    return value if isinstance(value, bytes) else json.loads(value)
