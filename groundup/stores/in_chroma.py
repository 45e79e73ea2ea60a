"""A store in Chroma: a folder, or a server started with `chroma run`."""

import json
import tempfile
from collections.abc import Iterable
from contextlib import chdir
from pathlib import Path
from typing import Any

import numpy as np

from groundup.models.proxies import connecting_to
from groundup.reference import Doc, Hit
from groundup.stores.address import REQUEST_SECONDS, Address
from groundup.stores.base import STAMP, Store

PAGE = 5_000
# The default is squared L2. The search is approximate, and a wider one than the default misses less.
INDEX = {"hnsw": {"space": "cosine", "ef_search": 400, "ef_construction": 200}}


def connect(address: Address, folder: Path | None) -> Any:
    # Chroma reads any .env in the current folder, even on import, and crashes on one that PowerShell wrote.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as empty, chdir(empty):
        import chromadb

        settings = chromadb.Settings(anonymized_telemetry=False)
        if folder:
            return chromadb.PersistentClient(folder, settings)
        secure = address.url.startswith("https")
        with connecting_to(address.url):
            client: Any = chromadb.HttpClient(address.url, ssl=secure, headers=address.headers(), settings=settings)
    client._server._session.timeout = REQUEST_SECONDS  # it has no setting for this, and would wait for ever
    return client


class ChromaStore(Store):
    def __init__(self, label: str, client: Any, name: str) -> None:
        super().__init__(label)
        with self.guarded():
            # No embedding function: Chroma's own would download a model.
            self._collection = client.get_or_create_collection(
                name, configuration=INDEX, metadata=STAMP, embedding_function=None
            )
        self.check_stamp(self._collection.metadata)

    def _keys(self) -> Iterable[str]:
        for start in range(0, self._count(), PAGE):
            yield from self._collection.get(include=[], limit=PAGE, offset=start)["ids"]

    def _count(self) -> int:
        return int(self._collection.count())

    def _add(self, keys: list[str], docs: list[Doc], vectors: np.ndarray) -> None:
        records = [{"id": doc["id"], "doc": json.dumps(doc)} for doc in docs]
        self._collection.upsert(keys, embeddings=vectors.astype(np.float32), metadatas=records)

    def _remove(self, keys: list[str]) -> None:
        self._collection.delete(keys)

    def _remove_ids(self, ids: list[str]) -> None:
        self._collection.delete(where={"id": {"$in": ids}})

    def _nearest(self, vector: np.ndarray, count: int) -> list[Hit]:
        count = count if count <= PAGE else min(count, self._count() or 1)
        found = self._collection.query([vector.tolist()], n_results=count, include=["distances", "metadatas"])
        pairs = zip(found["distances"][0], found["metadatas"][0])
        # A distance is 0 for identical texts, so the gate would refuse the best matches of all.
        return [Hit(1 - distance, json.loads(record["doc"])) for distance, record in pairs if record]

    def _vectors(self, keys: list[str]) -> Iterable[tuple[str, Any]]:
        found = self._collection.get(keys, include=["embeddings"])
        return zip(found["ids"], found["embeddings"])
