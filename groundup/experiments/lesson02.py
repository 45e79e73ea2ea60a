"""Lesson 02's experiment: BM25 on the dev questions, with any values of its two settings."""

from functools import cache

from acme_datasets import DEV_SET, HANDBOOK
from groundup.reference import (
    Doc,
    Hit,
    KeywordIndex,
    best_first,
    build_bm25,
    evidence_ranks,
    saturate,
    terms,
)


@cache
def _index() -> KeywordIndex:
    return build_bm25(HANDBOOK)


def first_places(k1: float, b: float) -> tuple[int, int]:
    """Return how many dev questions have their evidence in the best document, and how many have any."""
    index = _index()

    def search(question: str) -> list[Doc]:
        wanted, hits = terms(question), []
        for doc, counts, length in zip(index.docs, index.counts, index.lengths, strict=True):
            shared = [term for term in wanted if term in counts]
            hits.append(Hit(sum(index.rarity[term] * saturate(counts[term], length, k1, b) for term in shared), doc))
        return [hit.doc for hit in best_first(hits)]

    ranks = evidence_ranks(search, DEV_SET)
    return ranks.count(1), len(ranks)
