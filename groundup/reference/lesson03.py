"""Lesson 03: search by meaning, and by meaning and keywords together."""

import math

from groundup.models import embed
from groundup.reference.given.types import Doc, Hit, KeywordIndex, Vector, VectorIndex
from groundup.reference.given.words import full_text
from groundup.reference.lesson02 import best_first, bm25_search


def dot(a: Vector, b: Vector) -> float:
    """Multiply two vectors place by place, and return the sum as a float. Use a loop, not numpy.

    Raise ValueError if their lengths differ.
    """
    if len(a) != len(b):
        raise ValueError(f"The vectors have different lengths: {len(a)} and {len(b)}.")
    total = 0.0
    for x, y in zip(a, b):
        total += x * y
    return float(total)


def normalize(vector: Vector) -> list[float]:
    """Return a new list that points the same way as the vector and has length 1.

    A vector's length is the square root of its dot product with itself.
    Raise ValueError if that is 0, since such a vector points nowhere.
    """
    length = math.sqrt(dot(vector, vector))
    if length == 0:
        raise ValueError("A vector of zeros has no direction.")
    return [x / length for x in vector]


def semantic_search(query: str, corpus: list[str]) -> list[tuple[float, str]]:
    """Return a (score, text) pair for every text in the corpus, highest score first.

    The score is the dot product of the query's embedding and the text's.
    """
    query_vector = embed(query)
    pairs = [(dot(query_vector, embed(text)), text) for text in corpus]
    return sorted(pairs, key=lambda pair: -round(pair[0], 5))


def index_documents(docs: list[Doc]) -> VectorIndex:
    """Return a new list with a (doc, vector) pair for each document, in order.

    The vector is the embedding of `full_text(doc)`, so that the title counts too.
    """
    vectors = embed([full_text(doc) for doc in docs]).tolist()  # a loop is faster on plain lists
    return list(zip(docs, vectors))


def retrieve(query: str, index: VectorIndex, top_k: int = 2) -> list[Hit]:
    """Return a Hit for each of the `top_k` documents nearest to the query, best first.

    The score is the dot product of the query's embedding and the document's vector.
    Embed the query once, and nothing else.
    """
    query_vector = embed(query).tolist()
    hits = [Hit(dot(query_vector, vector), doc) for doc, vector in index]
    return best_first(hits)[:top_k]


def hybrid_search(
    query: str, keyword_index: KeywordIndex, vector_index: VectorIndex, top_k: int = 2, weight: float = 0.01
) -> list[Hit]:
    """Return a Hit for each of the `top_k` documents that do best in both searches together.

    Ask `bm25_search` and `retrieve` for every document, and match their hits by document id.
    A document scores its `retrieve` score plus `weight` times its BM25 score, which is 0 if missing.
    """
    everything = len(vector_index)
    bm25 = {hit.doc["id"]: hit.score for hit in bm25_search(query, keyword_index, everything)}
    hits = []
    for score, doc in retrieve(query, vector_index, everything):
        hits.append(Hit(score + weight * bm25.get(doc["id"], 0), doc))
    return best_first(hits)[:top_k]
