"""Open a versioned SQLite file. Each use is one transaction, so a killed process leaves it whole."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from groundup.state.errors import GroundupError
from groundup.state.paths import private_file

WAIT_SECONDS = 60  # for another kernel's write


@contextmanager
def transaction(
    path: Path, version: int, tables: Sequence[str], *, write: bool = False
) -> Iterator[sqlite3.Connection]:
    """Yield a connection, making the tables if the file is new. With `write`, nobody else writes meanwhile."""
    try:
        private_file(path)
        with closing(sqlite3.connect(path, timeout=WAIT_SECONDS)) as database, database:
            database.execute("PRAGMA secure_delete = ON")  # what is forgotten does not linger in the file
            is_new = _version_of(database, path, version) == 0
            if write or is_new:
                database.execute("BEGIN IMMEDIATE")
                if _version_of(database, path, version) == 0:
                    for statement in (*tables, f"PRAGMA user_version = {version}"):
                        database.execute(statement)
            yield database
    except (sqlite3.Error, OSError) as error:
        raise GroundupError(
            f"{path} cannot be used ({error}). If the file is damaged, move it aside; if the folder "
            "is read-only or full, set GROUNDUP_HOME to a folder that you can write to."
        ) from None


def _version_of(database: sqlite3.Connection, path: Path, newest: int) -> int:
    version: int = database.execute("PRAGMA user_version").fetchone()[0]
    if version > newest:
        raise GroundupError(
            f"{path} was written by a newer Groundup (format {version}; this one reads "
            f"{newest}). It was left as it is: upgrade Groundup to open it."
        )
    return version
