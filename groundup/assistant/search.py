"""Hybrid search on arrays: the same ranking as the hand-written loops, without the loops."""

from collections import Counter
from collections.abc import Sequence
from inspect import signature
from typing import NamedTuple

import numpy as np

from groundup.checks.resolver import Resolver
from groundup.models import embed
from groundup.reference import Doc, Hit, Library, full_text, hybrid_search, saturate, terms

KEYWORD_WEIGHT = signature(hybrid_search).parameters["weight"].default


class Found(NamedTuple):
    nearest: float  # the best cosine of any passage, which is what the gate looks at
    hits: list[Hit]


class Segment(NamedTuple):
    """One file's passages, ready to search."""

    passages: list[Doc]
    words: list[str]  # its distinct terms
    counts: np.ndarray  # rows of (passage number, term number, mentions)
    vectors: np.ndarray


def count_terms(passages: list[Doc]) -> tuple[list[str], np.ndarray]:
    """Return the `words` and `counts` of a Segment."""
    numbers: dict[str, int] = {}
    rows = [
        (place, numbers.setdefault(term, len(numbers)), mentions)
        for place, passage in enumerate(passages)
        for term, mentions in Counter(terms(full_text(passage))).items()
    ]
    return list(numbers), np.array(rows, dtype="<i4").reshape(-1, 3)


def keyword_segment(passages: list[Doc]) -> Segment:
    """Return a Segment whose vectors have no numbers, for when a store holds them."""
    return Segment(passages, *count_terms(passages), np.empty((len(passages), 0), "<f4"))


def segment_of(passages: list[Doc]) -> Segment:
    return Segment(passages, *count_terms(passages), embed([full_text(passage) for passage in passages]))


class MatrixSearch:
    """One matrix of vectors, and for each term the BM25 credit of every passage that holds it."""

    def __init__(self, segments: Sequence[Segment]) -> None:
        segments = [segment for segment in segments if segment.passages]
        self.passages = [passage for segment in segments for passage in segment.passages]
        if not segments:
            return
        self._matrix = np.concatenate([segment.vectors for segment in segments])
        self._numbers: dict[str, int] = {}
        rows, start = np.concatenate([segment.counts for segment in segments]), 0
        first_passage = 0
        for segment in segments:
            renumbered = np.array([self._numbers.setdefault(word, len(self._numbers)) for word in segment.words], int)
            own = rows[start : start + len(segment.counts)]
            own[:, 0] += first_passage
            own[:, 1] = renumbered[own[:, 1]]
            start, first_passage = start + len(own), first_passage + len(segment.passages)
        self._places, term_numbers, mentions = rows[np.argsort(rows[:, 1], kind="stable")].T.copy()
        total = len(self.passages)
        lengths = np.bincount(self._places, mentions, total) * total / max(1, mentions.sum())
        containing = np.bincount(term_numbers, minlength=len(self._numbers))
        self._starts = np.concatenate([[0], containing.cumsum()])
        rarity = np.log((total + 1) / (containing + 0.5))
        self._credits = rarity[term_numbers] * saturate(mentions, lengths[self._places])  # type: ignore[arg-type]

    def search(self, query: str, top_k: int) -> Found:
        return self.search_with(query, embed(query), top_k) if self.passages else Found(-1.0, [])

    def search_with(self, query: str, vector: np.ndarray, top_k: int) -> Found:
        """Search for a query whose embedding is already known."""
        scores = (self._matrix @ vector).astype(float)
        nearest = float(scores.max())
        return Found(nearest, self.best(self.add_keywords(scores, query), top_k))

    def add_keywords(self, scores: np.ndarray, query: str) -> np.ndarray:
        """Add each passage's weighted BM25 score to its entry in `scores`, and return that array."""
        for term, repeats in Counter(terms(query)).items():
            if (number := self._numbers.get(term)) is not None:
                span = slice(self._starts[number], self._starts[number + 1])
                scores[self._places[span]] += KEYWORD_WEIGHT * repeats * self._credits[span]
        return scores

    def best(self, scores: np.ndarray, top_k: int) -> list[Hit]:
        rounded, top_k = scores.round(5), min(top_k, len(scores))
        contenders = np.flatnonzero(rounded >= np.partition(rounded, -top_k)[-top_k])
        best = contenders[np.argsort(-rounded[contenders], kind="stable")[:top_k]]
        return [Hit(float(scores[place]), self.passages[place]) for place in best]


class LoopSearch:
    """The same search, made of the course's own functions, so that a learner's can take their place."""

    def __init__(self, passages: list[Doc], parts: Resolver) -> None:
        self.passages = passages
        self.library = Library(parts["build_bm25"](passages), parts["index_documents"](passages))
        self._retrieve, self._hybrid_search = parts["retrieve"], parts["hybrid_search"]

    def search(self, query: str, top_k: int) -> Found:
        nearest = self._retrieve(query, self.library.vector_index, top_k=1)
        hits = self._hybrid_search(query, *self.library, top_k=top_k)
        return Found(nearest[0].score if nearest else -1.0, hits)


SearchEngine = MatrixSearch | LoopSearch
