"""Lesson 16: search a few groups of vectors instead of them all, and read the best hits closely."""

from typing import NamedTuple

import numpy as np

from groundup.models.reranker import relevance
from groundup.reference.given.types import Hit
from groundup.reference.given.words import full_text
from groundup.reference.lesson02 import best_first

BLOCK = 10_000


class IVFIndex(NamedTuple):
    """Vectors sorted into groups. Each field has the groups in the same order."""

    centres: np.ndarray  # a matrix, with a row for each group's centre
    rows: list[np.ndarray]  # for each group, its members' original row numbers
    vectors: list[np.ndarray]  # for each group, a matrix of its members


def highest(scores: np.ndarray, top_k: int) -> np.ndarray:
    """Return the places of the `top_k` highest scores, best first, without sorting all the others."""
    places = np.arange(len(scores))
    if top_k < len(scores):
        places = np.argpartition(-scores, top_k)[:top_k]
    return places[np.argsort(-scores[places], kind="stable")]


def exact_search(query: np.ndarray, vectors: np.ndarray, top_k: int = 10) -> np.ndarray:
    """Return the row numbers of the `top_k` vectors nearest to the query vector, best first."""
    return highest(vectors @ query, top_k)


def nearest_centres(vectors: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Return, for each vector, the number of the centre with which it has the highest dot product."""
    # In blocks, since a million vectors against a thousand centres would make 4 GB of scores.
    blocks = np.array_split(vectors, len(vectors) // BLOCK + 1)
    return np.concatenate([(block @ centres.T).argmax(axis=1) for block in blocks])


def centre_of(members: np.ndarray) -> np.ndarray:
    """Return the average of a matrix's rows, stretched to length 1."""
    if not len(members):
        raise ValueError("A group with no members has no centre.")
    average = np.mean(members, axis=0)
    return average / (np.linalg.norm(average) or 1)


def kmeans(vectors: np.ndarray, k: int, rounds: int = 10) -> np.ndarray:
    """Return a matrix of `k` centres for a matrix of vectors, which must be left unchanged.

    Start with a copy of the first `k` vectors. In each round, find every vector's nearest centre,
    and then move each centre to the `centre_of` its members. A centre with no members stays put.
    Raise ValueError unless `k` is from 1 to the number of vectors.
    """
    if not 1 <= k <= len(vectors):
        raise ValueError(f"k must be from 1 to the number of vectors, {len(vectors)}, and is {k}.")
    centres = vectors[:k].copy()
    for _ in range(rounds):
        groups = nearest_centres(vectors, centres)
        for group in range(k):
            members = vectors[groups == group]
            if len(members) > 0:
                centres[group] = centre_of(members)
    return centres


def build_ivf(vectors: np.ndarray, centres: np.ndarray) -> IVFIndex:
    """Return an IVFIndex with these centres, in which each vector is in the group of the nearest one.

    A group's row numbers are an array, in rising order, and its matrix has those rows of `vectors`.
    A group with no members keeps its place in both lists.
    """
    groups = nearest_centres(vectors, centres)
    rows = [np.flatnonzero(groups == group) for group in range(len(centres))]
    return IVFIndex(centres, rows, [vectors[own] for own in rows])


def ivf_search(query: np.ndarray, index: IVFIndex, top_k: int = 10, probes: int = 1) -> np.ndarray:
    """Return the original row numbers of the `top_k` vectors nearest to the query vector, best first.

    Look only in the `probes` groups whose centres are nearest to the query.
    If those hold fewer than `top_k` vectors, return as many as there are.
    """
    chosen = exact_search(query, index.centres, probes)
    scores = np.concatenate([index.vectors[group] @ query for group in chosen])
    rows = np.concatenate([index.rows[group] for group in chosen])
    return rows[highest(scores, top_k)]


def rerank(query: str, hits: list[Hit], top_k: int = 3) -> list[Hit]:
    """Return the `top_k` of these hits that the reranker likes best, with its scores in place of the old ones."""
    scores = relevance(query, [full_text(hit.doc) for hit in hits])
    return best_first([Hit(score, hit.doc) for score, hit in zip(scores, hits)])[:top_k]
