"""The index of a file or folder, kept on disk so that only what changed is read and embedded again."""

import hashlib
import json
import os
import sqlite3
from collections.abc import Collection
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Any

import numpy as np

from groundup.assistant.search import Segment, count_terms, keyword_segment
from groundup.documents import load
from groundup.documents.loading import MAX_BYTES, files_in
from groundup.models import embed
from groundup.models.hub.model_files import EMBEDDING_MODEL
from groundup.models.request import digest
from groundup.reference import full_text
from groundup.reference.lesson15_passages import passages_of
from groundup.state.database import transaction
from groundup.state.errors import GroundupError
from groundup.state.files import write_atomically
from groundup.state.homes import list_home
from groundup.state.notices import progress
from groundup.state.paths import home, private_folder
from groundup.state.store import KeyValueStore

FORMAT_VERSION = 1
PIPELINE_VERSION = 4  # raise it when the readers or `passages_of` change, and every file is read again
BATCH = 64
LABEL = "documents.txt"
TABLES = (
    "CREATE TABLE documents (name TEXT PRIMARY KEY, fingerprint TEXT NOT NULL, document TEXT NOT NULL)",
    "CREATE TABLE shelves (name TEXT PRIMARY KEY, recipe TEXT, passages TEXT, words TEXT, counts BLOB, vectors BLOB)",
)


def identity_of(path: str | os.PathLike[str]) -> str:
    """Return the name of a set of documents: the same however its path is spelt."""
    real = os.path.normcase(os.path.realpath(os.path.expanduser(path)))
    return real.encode("utf-8", "backslashreplace").decode("utf-8")


class Index:
    """Each file's work is saved as soon as it is done, so an interrupted run resumes."""

    def __init__(self, path: str | os.PathLike[str], *, confined: bool = False, leave_out: str | None = None) -> None:
        self._source, self.name = os.path.expanduser(path), identity_of(path)
        self._confined, self._leave_out = confined, leave_out and identity_of(leave_out)
        self.path = home() / "indexes" / f"{digest(self.name)}.sqlite"
        self.cache = home() / "caches" / self.path.stem  # what the models made of these documents
        self._as_read: list[object] | None = None

    def documents(self) -> list[dict[str, Any]]:
        """Return the documents as they are now. Files that are gone, or cannot be read, are forgotten."""
        self._source = self._source and os.path.abspath(self._source)  # the current folder may change
        stamps = self._stamps()
        saved = self._fingerprints()
        fingerprints: dict[Path, str] = {}
        current: set[str] = set()

        def known(file: Path, name: str) -> dict[str, Any] | None:
            fingerprints[file] = f"{PIPELINE_VERSION}:{content_hash(file)}"
            if saved.get(name) != fingerprints[file]:
                return None
            rows = self._run("SELECT document FROM documents WHERE name = ?", name)
            current.add(name)
            return json.loads(rows[0][0]) if rows else None

        def keep(file: Path, document: dict[str, Any]) -> None:
            self._label()
            row = document["id"], fingerprints[file], json.dumps(document)
            self._run("INSERT OR REPLACE INTO documents VALUES (?, ?, ?)", *row)
            current.add(document["id"])

        try:
            documents = load(self._source, known=known, on_read=keep, confined=self._confined)
        except GroundupError:  # not one file is left
            self._drop(saved.keys() - current)
            raise
        self._drop(saved.keys() - current)
        self._label()
        list_home()
        self._as_read = stamps
        return [doc for doc in documents if not self._is_left_out(doc["id"])]

    def is_stale(self) -> bool:
        """Say whether a file has been added, changed or removed since `documents` last read them."""
        return self._as_read is not None and self._as_read != self._stamps()

    def make_stale(self) -> None:
        self._as_read = [None]

    def is_forgotten(self) -> bool:
        """Say whether `groundup forget` has removed this index since `documents` last read them."""
        return self._as_read is not None and not (self.cache / LABEL).exists()

    def require_kept(self) -> None:
        """Whatever is still running must not write it all back."""
        if self.is_forgotten():
            raise GroundupError(
                f"`groundup forget` has removed what was kept from {self.name}, so this agent has stopped. "
                "To go on, start it again."
            )

    def hashes(self) -> dict[str, str]:
        """Return the `content_hash` of each file that the index holds. A damaged one must not stop `forget`."""
        try:
            return {name: fingerprint.rpartition(":")[2] for name, fingerprint in self._fingerprints().items()}
        except GroundupError:
            return {}

    def _fingerprints(self) -> dict[str, str]:
        return dict(self._run("SELECT name, fingerprint FROM documents")) if self.path.exists() else {}

    def _stamps(self) -> list[object]:
        stamps: list[object] = []
        for file in files_in(self._source):
            with suppress(OSError):
                details = file.stat()
                stamps.append((file, details.st_size, details.st_mtime_ns, details.st_ctime_ns))
        return stamps

    def _is_left_out(self, name: str) -> bool:
        return bool(self._leave_out) and identity_of(os.path.join(self._source, name)) == self._leave_out

    def _label(self) -> None:
        if not (self.cache / LABEL).exists():
            write_atomically(private_folder(self.cache) / LABEL, self.name)

    def _drop(self, names: Collection[str]) -> None:
        """Forget some files, and the cached replies that may quote them."""
        if not names:
            return
        for cache in (KeyValueStore("replies", self.cache), KeyValueStore("spans", self.cache)):
            if cache.path.exists():
                cache.clear()
        with self._open() as database:
            for table in ("documents", "shelves"):
                database.executemany(f"DELETE FROM {table} WHERE name = ?", [(name,) for name in names])

    def segments(self, documents: list[dict[str, Any]], words: int, *, embedded: bool = True) -> list[Segment]:
        """Return each document's passages, ready to search. Unless `embedded`, their vectors are left to a store."""
        embedder = EMBEDDING_MODEL if embedded else None
        fingerprints = {doc["id"]: _fingerprint(doc, embedder, words) for doc in documents}
        with self._open() as database:
            rows = database.execute("SELECT * FROM shelves")
            segments = {
                name: _segment(*rest) for name, fingerprint, *rest in rows if fingerprints.get(name) == fingerprint
            }
        changed = [doc for doc in documents if doc["id"] not in segments]
        passages = {doc["id"]: passages_of(doc, words) for doc in progress(changed, "Cutting up")}
        for name in progress([] if embedded else list(passages), "Indexing"):
            if own := passages.pop(name):
                segments[name] = keyword_segment(own)
                self._save(name, fingerprints[name], segments[name])
        batches = [(name, start) for name, own in passages.items() for start in range(0, len(own), BATCH)]
        vectors = []
        for name, start in progress(batches, "Indexing"):
            # `embed` keeps each batch, so even one long file resumes where it stopped.
            vectors.append(embed([full_text(passage) for passage in passages[name][start : start + BATCH]]))
            if start + BATCH >= len(passages[name]):
                segments[name] = Segment(
                    passages[name], *count_terms(passages[name]), np.concatenate(vectors, dtype="<f4")
                )
                self._save(name, fingerprints[name], segments[name])
                vectors = []
        return [segments[doc["id"]] for doc in documents if doc["id"] in segments]

    def _save(self, name: str, fingerprint: str, segment: Segment) -> None:
        texts = json.dumps(segment.passages), json.dumps(segment.words)
        arrays = segment.counts.tobytes(), segment.vectors.tobytes()
        self._run("INSERT OR REPLACE INTO shelves VALUES (?, ?, ?, ?, ?, ?)", name, fingerprint, *texts, *arrays)

    def _run(self, statement: str, *values: Any) -> list[Any]:
        with self._open() as database:
            return database.execute(statement, values).fetchall()

    def _open(self) -> AbstractContextManager[sqlite3.Connection]:
        return transaction(self.path, FORMAT_VERSION, TABLES)


def known_paths() -> list[str]:
    """Return the name of each set of documents that has a cache, whether or not it still exists."""
    return [label.read_text(encoding="utf-8") for label in home().glob(f"caches/*/{LABEL}")]


def _fingerprint(document: dict[str, Any], embedder: str | None, words: int) -> str:
    """Fingerprint all that a document's passages and vectors depend on."""
    return digest([PIPELINE_VERSION, embedder, words, document])


def _segment(passages: str, words: str, counts: bytes, vectors: bytes) -> Segment:
    own = json.loads(passages)
    matrix = np.frombuffer(vectors, "<f4").reshape(len(own), -1)
    return Segment(own, json.loads(words), np.frombuffer(counts, "<i4").reshape(-1, 3), matrix)


def content_hash(file: Path) -> str:
    """Hash the contents, since an edit can keep both the size and the date."""
    try:
        if file.is_file() and file.stat().st_size <= MAX_BYTES:
            with file.open("rb") as contents:
                return hashlib.file_digest(contents, "sha256").hexdigest()
    except OSError:
        pass
    return os.urandom(8).hex()  # it matches nothing, so the reader gets to say what is wrong
