"""A store in Qdrant: a folder, or a server."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from qdrant_client import QdrantClient, models

from groundup.models.proxies import connecting_to
from groundup.reference import Doc, Hit
from groundup.stores.address import REQUEST_SECONDS, Address
from groundup.stores.base import STAMP, Store

PAGE = 5_000


def connect(address: Address, folder: Path | None) -> Any:
    if folder:
        return QdrantClient(path=str(folder))
    # port=None: a URL without a port means the usual one for its scheme, as it does everywhere else.
    key = address.key() or None
    with connecting_to(address.url):
        return QdrantClient(address.url, port=None, api_key=key, timeout=REQUEST_SECONDS, check_compatibility=False)


class QdrantStore(Store):
    """Qdrant must be told a vector's size, so the collection is made when the first vector arrives."""

    def __init__(self, label: str, client: Any, name: str) -> None:
        super().__init__(label)
        self._client, self._name, self._is_made = client, name, False
        with self.guarded():
            self._exists()

    def _exists(self) -> bool:
        if not self._is_made and self._client.collection_exists(self._name):
            self.check_stamp(self._client.get_collection(self._name).config.metadata)
            self._is_made = True
        return self._is_made

    def _keys(self) -> Iterable[str]:
        offset, more = None, self._exists()
        while more:
            points, offset = self._client.scroll(self._name, limit=PAGE, offset=offset, with_payload=False)
            yield from (str(point.id) for point in points)
            more = offset is not None

    def _count(self) -> int:
        return int(self._client.count(self._name).count) if self._exists() else 0

    def _add(self, keys: list[str], docs: list[Doc], vectors: np.ndarray) -> None:
        if not self._exists():
            shape = models.VectorParams(size=vectors.shape[1], distance=models.Distance.COSINE)
            self._client.create_collection(self._name, vectors_config=shape, metadata=STAMP)
        records = [{"id": doc["id"], "doc": json.dumps(doc)} for doc in docs]
        self._client.upsert(self._name, models.Batch(ids=[*keys], vectors=vectors.tolist(), payloads=records))

    def _remove(self, keys: list[str]) -> None:
        self._client.delete(self._name, keys)

    def _remove_ids(self, ids: list[str]) -> None:
        if self._exists():
            condition = models.FieldCondition(key="id", match=models.MatchAny(any=ids))
            self._client.delete(self._name, models.Filter(must=[condition]))

    def _nearest(self, vector: np.ndarray, count: int) -> list[Hit]:
        points = self._client.query_points(self._name, vector.tolist(), limit=count).points if self._exists() else []
        return [Hit(point.score, json.loads(point.payload["doc"])) for point in points]

    def _vectors(self, keys: list[str]) -> Iterable[tuple[str, Any]]:
        points = (
            self._client.retrieve(self._name, keys, with_payload=False, with_vectors=True) if self._exists() else []
        )
        return [(str(point.id), point.vector) for point in points]
