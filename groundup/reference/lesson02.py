"""Lesson 02: find documents by the words that they share with a question, and measure a search."""

import math
from collections import Counter
from collections.abc import Callable

from groundup.reference.given.types import Doc, Hit, KeywordIndex, Question
from groundup.reference.given.words import full_text, is_word_character, standard_form, stem


def tokenize(text: str) -> list[str]:
    """Return the words of a text, in order and in lower case.

    Put the text in `standard_form` first. A word is an unbroken run of characters for which
    `is_word_character` is true; every other character separates words.
    """
    spaced = ""
    for character in standard_form(text):
        spaced += character if is_word_character(character) else " "
    return spaced.split()


def find_relevant_docs(question: str, docs: list[Doc]) -> list[Doc]:
    """Return a list that holds the one best document, or an empty list if no word matches.

    A document scores a point for each word of `full_text(doc)`, repeats included, that is
    also a word of the question. The earlier document wins a tie.
    """
    wanted = set(tokenize(question))
    best, best_score = [], 0
    for doc in docs:
        score = sum(word in wanted for word in tokenize(full_text(doc)))
        if score > best_score:
            best, best_score = [doc], score
    return best


def idf(containing: int, total: int) -> float:
    """Return the weight of a word that is found in `containing` documents out of `total`.

    It is the natural logarithm of (total + 1) / (containing + 0.5).
    """
    return math.log((total + 1) / (containing + 0.5))


def terms(text: str) -> list[str]:
    """Return the words of a text without their endings."""
    return [stem(word) for word in tokenize(text)]


def build_bm25(docs: list[Doc]) -> KeywordIndex:
    """Count every term in every document, once, ahead of any search."""
    counts = [Counter(terms(full_text(doc))) for doc in docs]
    total_length = sum(count.total() for count in counts) or 1
    lengths = [count.total() * len(docs) / total_length for count in counts]
    containing = Counter(term for count in counts for term in count)
    rarity = {term: idf(number, len(docs)) for term, number in containing.items()}
    return KeywordIndex(list(docs), counts, lengths, rarity)


def saturate(count: int, length: float, k1: float = 1.5, b: float = 0.75) -> float:
    """Return the credit for `count` mentions in a document `length` times as long as the average."""
    return count * (k1 + 1) / (count + k1 * (1 - b + b * length))


def best_first(hits: list[Hit]) -> list[Hit]:
    """Sort hits by score, rounded so that every computer agrees. The earlier hit wins a tie."""
    return sorted(hits, key=lambda hit: -round(hit.score, 5))


def bm25_search(query: str, index: KeywordIndex, top_k: int = 2) -> list[Hit]:
    """Return a Hit for each of the `top_k` best documents, best first.

    For each of `terms(query)`, repeats included, a document that contains it earns the term's
    rarity times `saturate(count, length)`. Leave out documents that earn nothing.
    """
    wanted = terms(query)
    hits = []
    for doc, counts, length in zip(index.docs, index.counts, index.lengths):
        score = 0.0
        for term in wanted:
            if term in counts:
                score += index.rarity[term] * saturate(counts[term], length)
        if score > 0:
            hits.append(Hit(score, doc))
    return best_first(hits)[:top_k]


def evidence_rank(evidence: str, docs: list[Doc]) -> int | None:
    """Return the place, from 1, of the first document that holds the whole evidence sentence, or None."""
    for rank, doc in enumerate(docs, start=1):
        if evidence in doc["text"]:
            return rank
    return None


def evidence_ranks(search: Callable[[str], list[Doc]], questions: list[Question]) -> list[int | None]:
    """Run a search on each question that has an answer, and return where its evidence came."""
    return [evidence_rank(item["evidence"], search(item["question"])) for item in questions if item["evidence"]]


def hit_rate(ranks: list[int | None], k: int) -> float:
    """Return the share of the ranks, from 0 to 1, that are `k` or better.

    Rank 1 is the best. None means that the evidence was not found, and counts as a miss.
    With no ranks at all, return 0.0.
    """
    hits = [rank for rank in ranks if rank is not None and rank <= k]
    return len(hits) / len(ranks) if ranks else 0.0


def mean_reciprocal_rank(ranks: list[int | None]) -> float:
    """Return the average of 1 / rank, where None counts as 0. With no ranks at all, return 0.0."""
    total = sum(1 / rank for rank in ranks if rank is not None)
    return total / len(ranks) if ranks else 0.0
