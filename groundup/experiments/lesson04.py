"""Measure one way of cutting the handbook into chunks."""

from collections.abc import Callable
from statistics import mean

from acme_datasets import HANDBOOK
from groundup.experiments.recorded import as_recorded
from groundup.reference import Question, chunk_corpus, evidence_rank, hit_rate, index_documents, retrieve


def measure_chunks(
    chunker: Callable[[str], list[str]], questions: list[Question], top_k: int = 3
) -> tuple[float, float]:
    """Return the average number of words retrieved, and the share of questions whose evidence was among them."""
    words, ranks = [], []
    with as_recorded():
        index = index_documents(chunk_corpus(HANDBOOK, chunker))
        for item in questions:
            if item["evidence"]:
                found = [hit.doc for hit in retrieve(item["question"], index, top_k)]
                words.append(sum(len(chunk["text"].split()) for chunk in found))
                ranks.append(evidence_rank(item["evidence"], found))
    return mean(words), hit_rate(ranks, top_k)
