"""A larger embedder, too slow for a whole index, for a second look at a few passages. Its results are recorded."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, lru_cache
from typing import Any

import numpy as np

from groundup.models.hub import LIKENESS_MODEL, fetch
from groundup.models.pairs import Record, pair_scores
from groundup.state.scoped import holding

KEPT_VECTORS = 4_096  # the same passages come up for many questions

_stand_in: ContextVar[Callable[[str, str], float] | None] = ContextVar("likeness", default=None)


def likeness(question: str, passages: Sequence[str]) -> list[float]:
    """Return the cosine between the question and each passage."""
    return pair_scores(LIKENESS_MODEL, question, passages, _score, _stand_in.get())


@contextmanager
def use_likeness(function: Callable[[str, str], float]) -> Iterator[None]:
    """Score with a function of a question and a passage. For tests."""
    with holding(_stand_in, function):
        yield


def _score(question: str, passages: list[str]) -> list[Record]:
    return [{"score": round(float(_vector(question) @ _vector(passage)), 3)} for passage in passages]


@lru_cache(KEPT_VECTORS)
def _vector(text: str) -> np.ndarray:
    return _load().encode(text, normalize_embeddings=True, show_progress_bar=False)


@cache
def _load() -> Any:
    folder = fetch(LIKENESS_MODEL)
    import transformers
    from sentence_transformers import SentenceTransformer

    transformers.utils.logging.disable_progress_bar()
    return SentenceTransformer(str(folder), local_files_only=True)
