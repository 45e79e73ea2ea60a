"""The agent's hybrid search, with the vectors in a store. The passages and their keywords stay here."""

import platform
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from groundup.assistant.search import Found, MatrixSearch, Segment
from groundup.models.request import digest
from groundup.reference import Doc
from groundup.state.paths import home
from groundup.stores import Store, StoreError
from groundup.stores.base import BATCH, TIE, key_of

DEPTH = 100  # how many neighbours the store is asked for


def private_collection(documents: str) -> str:
    """Return a name for one path of one learner on one machine. A room of laptops can all have the same path."""
    return digest([platform.node(), str(home().resolve()), documents])


class StoreSearch(MatrixSearch):
    """Gives the ranking of MatrixSearch, as long as the store finds the true neighbours."""

    def __init__(self, segments: Sequence[Segment], store: Store) -> None:
        super().__init__(segments)
        self.store = store
        self._failure: StoreError | None = None
        records = [_record(passage) for passage in self.passages]
        self._keys = [key_of(record) for record in records]
        self._places_of: dict[str, list[int]] = defaultdict(list)
        for place, key in enumerate(self._keys):
            self._places_of[key].append(place)
        self.changes = store.sync(records)

    def search_with(self, query: str, vector: np.ndarray, top_k: int) -> Found:
        self._failure = None
        try:
            credit = self.add_keywords(np.zeros(len(self.passages)), query)
            cosines = self._cosines(vector, credit, top_k)
        except StoreError as error:
            self._failure = error
            raise
        return Found(float(cosines.max()), self.best(cosines + credit, top_k))

    def raise_any_failure(self) -> None:
        """`run_tool` turns an error into text for the model, whose refusal would then blame the documents."""
        if self._failure:
            raise self._failure

    def _cosines(self, vector: np.ndarray, credit: np.ndarray, top_k: int) -> np.ndarray:
        """Return the cosine of each passage that could be a hit, and minus infinity for the others.

        A passage that the store did not list is no nearer than the last that it did. So its vector is fetched
        only if its keywords could still carry it into the best `top_k`.
        """
        hits, cosines = self.store.nearest(vector, max(DEPTH, top_k)), np.full(len(credit), -np.inf)
        keys = [key_of(hit.doc) for hit in hits]
        self._expect(bool(hits) and all(key in self._places_of for key in keys))
        for key, hit in zip(keys, hits):
            cosines[self._places_of[key]] = hit.score
        top_k = min(top_k, len(credit))
        while True:
            bar = np.partition(cosines + credit, -top_k)[-top_k]
            hopeful = np.flatnonzero(np.isinf(cosines) & (hits[-1].score + credit > bar - TIE))
            if not len(hopeful):
                return cosines
            keys = sorted({self._keys[place] for place in hopeful[np.argsort(-credit[hopeful])[:BATCH]]})
            vectors = self.store.vectors(keys)
            self._expect(len(vectors) == len(keys))
            for key, own in vectors.items():
                cosines[self._places_of[key]] = own @ vector

    def _expect(self, is_as_synced: bool) -> None:
        if not is_as_synced:
            raise StoreError(
                f"{self.store.label} no longer holds these passages: another run has changed the collection. "
                "Run this again. Different documents, or different passage_words, each need their own --collection."
            )


def _record(passage: Doc) -> Doc:
    """Leave out the passage's number, so that a new paragraph does not change all those after it."""
    return {"id": passage["source"], "title": passage["title"], "text": passage["text"]}
