"""What every store does, given the few operations that each one supplies."""

import uuid
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any, NamedTuple, Self

import numpy as np

from groundup.models import embed
from groundup.models.hub.model_files import EMBEDDING_MODEL
from groundup.models.request import digest
from groundup.reference import Doc, Hit, full_text
from groundup.state.errors import GroundupError
from groundup.state.notices import progress

FORMAT_VERSION = 1
STAMP: dict[str, Any] = {"groundup_format": FORMAT_VERSION, "embedder": EMBEDDING_MODEL}
BATCH = 256
TIE = 2e-5  # scores this close may round to the same five decimals


class StoreError(GroundupError):
    """The store cannot be used, whatever the question."""


class Changes(NamedTuple):
    """What `sync` had to do. An edited document is one added and one removed."""

    added: int
    removed: int
    kept: int


def key_of(doc: Doc) -> str:
    """Name a document by its contents, so that a list of keys says what has changed. Qdrant needs a UUID."""
    return str(uuid.UUID(digest(doc).ljust(32, "0")))


class Store(ABC):
    """One set of documents and their vectors. Every score is a cosine, whatever the database itself returns."""

    def __init__(self, label: str) -> None:
        self.label = label  # what an error calls it
        self.closing = ExitStack()
        self._closed = False

    def sync(self, docs: Sequence[Doc]) -> Changes:
        """Make the store hold exactly these documents. Only those that it lacks are embedded and sent."""
        wanted = {key_of(doc): doc for doc in _checked(docs)}
        with self.guarded():
            held = set(self._keys())
        new, stale = [key for key in wanted if key not in held], sorted(held - wanted.keys())
        for keys in progress(_batches(new), "Embedding and storing"):
            vectors = embed([full_text(wanted[key]) for key in keys])
            with self.guarded():
                self._add(keys, [wanted[key] for key in keys], vectors)
        with self.guarded():  # last, so that an interruption loses nothing
            for keys in _batches(stale):
                self._remove(keys)
        return Changes(len(new), len(stale), len(wanted) - len(new))

    def retrieve(self, query: str, top_k: int = 2) -> list[Hit]:
        """Return what lesson 03's `retrieve` would. A database keeps no order, so ids break a tie."""
        if top_k < 1:
            return []
        vector, count = embed(query), top_k + 1
        found = self.nearest(vector, count)
        while len(found) == count and found[top_k - 1].score - found[-1].score < TIE:
            count *= 2
            found = self.nearest(vector, count)
        return sorted(found, key=lambda hit: (-round(hit.score, 5), hit.doc["id"], hit.doc["text"]))[:top_k]

    def nearest(self, vector: np.ndarray, count: int) -> list[Hit]:
        """Return up to `count` hits for a query that is already embedded, best first."""
        with self.guarded():
            return sorted(self._nearest(vector, count), key=lambda hit: -hit.score)

    def vectors(self, keys: Sequence[str]) -> dict[str, np.ndarray]:
        """Return the vector under each of these keys that the store holds."""
        with self.guarded():
            return {key: np.asarray(vector) for batch in _batches(keys) for key, vector in self._vectors(batch)}

    def delete(self, ids: str | Iterable[str]) -> None:
        """Remove the documents with these ids. An unknown id is passed over."""
        with self.guarded():
            for batch in _batches([ids] if isinstance(ids, str) else list(ids)):
                self._remove_ids(batch)

    def count(self) -> int:
        with self.guarded():
            return self._count()

    def close(self) -> None:
        self._closed = True
        self.closing.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """Put a library's failure into words. Their errors have no common parent."""
        if self._closed:
            raise StoreError(f"{self.label} has been closed. Open it again with open_store.")
        try:
            yield
        except GroundupError:
            raise
        except Exception as error:
            cause = " ".join(str(error).split())[:200] or type(error).__name__
            raise StoreError(
                f"{self.label} failed: {cause}\nCheck that a server is still running, or that a folder can be written "
                "and is not damaged, and try again. Your documents are untouched."
            ) from error

    def check_stamp(self, stamp: Mapping[str, Any] | None) -> None:
        """Refuse a collection that a sync could spoil, or that a search would misread."""
        version = (stamp or {}).get("groundup_format")
        if not stamp or not isinstance(version, int):
            fault = "has a collection of this name that Groundup did not make. Choose another name"
        elif version > FORMAT_VERSION:
            fault = f"has this collection in format {version}, from a newer Groundup. Upgrade, or choose another name"
        elif stamp.get("embedder") != EMBEDDING_MODEL:
            fault = f"has this collection's vectors from another embedder, {stamp.get('embedder')}. Choose another name"
        else:
            return
        raise StoreError(f"{self.label} {fault}. It has not been changed.")

    @abstractmethod
    def _keys(self) -> Iterable[str]: ...

    @abstractmethod
    def _count(self) -> int: ...

    @abstractmethod
    def _add(self, keys: list[str], docs: list[Doc], vectors: np.ndarray) -> None: ...

    @abstractmethod
    def _remove(self, keys: list[str]) -> None: ...

    @abstractmethod
    def _remove_ids(self, ids: list[str]) -> None: ...

    @abstractmethod
    def _nearest(self, vector: np.ndarray, count: int) -> list[Hit]: ...

    @abstractmethod
    def _vectors(self, keys: list[str]) -> Iterable[tuple[str, Any]]: ...


def _batches(items: Sequence[str]) -> list[list[str]]:
    return [list(items[start : start + BATCH]) for start in range(0, len(items), BATCH)]


def _checked(docs: Sequence[Doc]) -> Iterator[Doc]:
    for doc in docs:
        if not isinstance(doc, dict) or not all(isinstance(doc.get(field), str) for field in ("id", "text")):
            raise GroundupError(
                f'A store takes a list of documents, each a dict whose "id" and "text" are strings. '
                f"It was given {doc!r:.60}. Nothing has been changed."
            )
        yield doc
