"""Synthetic vectors to search, and a race between searches that give up some of the true neighbours."""

import sys
import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

from groundup.models.embedder import DIMENSIONS
from groundup.reference import exact_search

BLOCK = 10_000

VectorSearch = Callable[[np.ndarray], Any]
ProbingSearch = Callable[[np.ndarray, int], Any]


class Lap(NamedTuple):
    """How one search did with one number of probes."""

    recall: float  # the share of the ten true neighbours that it found
    milliseconds: float  # of processor time, for one query


class Race(NamedTuple):
    exact: float  # milliseconds
    laps: dict[str, dict[int, Lap]]  # by search, and then by probes


def synthetic_vectors(count: int, topics: int, noise: float = 1.0, seed: int = 0) -> np.ndarray:
    """Return unit vectors of 384 numbers that stand for no text. Every seed draws on the same topics.

    Each is a random topic, plus up to as much of a second, plus a random vector `noise` times as long as a topic.
    The second topic fills the gaps between clusters. As in real embeddings, a few directions vary more than the rest.
    """
    directions = np.random.default_rng([topics, DIMENSIONS]).standard_normal((topics, DIMENSIONS), np.float32)
    widths = (np.arange(DIMENSIONS, dtype=np.float32) + 10) ** -0.75
    random, vectors = np.random.default_rng(seed), np.empty((count, DIMENSIONS), np.float32)
    for start in range(0, count, BLOCK):
        size = min(BLOCK, count - start)
        main, second = directions[random.integers(topics, size=(2, size))]
        own = random.standard_normal((size, DIMENSIONS), np.float32)
        block = (main + random.random((size, 1), np.float32) * second + noise * own) * widths
        vectors[start : start + size] = block / np.linalg.norm(block, axis=1, keepdims=True)
    return vectors


def recall_of(found: Sequence[Any], truth: Sequence[Any]) -> float:
    """Return the share of each query's true neighbours that were found, averaged over the queries."""
    return float(np.mean([len(set(got) & set(wanted)) / len(wanted) for got, wanted in zip(found, truth, strict=True)]))


def run_in_turns(
    searches: Mapping[Any, VectorSearch], queries: np.ndarray, turn: int = 20
) -> dict[Any, tuple[list, float]]:
    """Return each search's results, and its milliseconds for one query, on one thread.

    They take turns, so that a busy spell falls on them all.
    """
    results: dict[Any, list] = {name: [] for name in searches}
    seconds = dict.fromkeys(searches, 0.0)
    with threadpool_limits(1):
        for start in range(0, len(queries), turn):
            for name, search in searches.items():
                started = _clock()
                results[name] += [search(query) for query in queries[start : start + turn]]
                seconds[name] += _clock() - started
    return {name: (results[name], 1000 * seconds[name] / len(queries)) for name in searches}


def race(searches: Mapping[str, ProbingSearch], vectors: np.ndarray, queries: np.ndarray, probes: list[int]) -> Race:
    """Run exact search, and each `search(query, probes)` with each number of probes, on the same queries."""

    def with_probes(search: ProbingSearch, number: int) -> VectorSearch:
        return lambda query: search(query, number)

    entries = {(name, number): with_probes(search, number) for name, search in searches.items() for number in probes}
    results = run_in_turns({None: lambda query: exact_search(query, vectors), **entries}, queries)
    truth, exact = results.pop(None)
    laps: dict[str, dict[int, Lap]] = {name: {} for name in searches}
    for (name, number), (found, milliseconds) in results.items():
        laps[name][number] = Lap(recall_of(found, truth), milliseconds)
    return Race(exact, laps)


# Windows counts processor time in steps of 16 ms, which is longer than a turn.
_clock = time.perf_counter if sys.platform == "win32" else time.thread_time
