"""A larger embedder, too slow for a whole index, for a second look at some passages. Its results are recorded."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any

import numpy as np

from groundup.models import recordings
from groundup.models.batches import encode_and_keep
from groundup.models.device import device
from groundup.models.hub import LIKENESS_MODEL, fetch
from groundup.models.pairs import Record, pair_scores
from groundup.models.request import digest
from groundup.state.scoped import holding

BATCH = 16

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
    asked, *vectors = _vectors([question, *passages])
    return [{"score": round(float(asked @ vector), 3)} for vector in vectors]


def _vectors(texts: list[str]) -> list[np.ndarray]:
    """The same passages come up for many questions, so each vector is kept on disk as soon as it is known."""
    keys = [digest([LIKENESS_MODEL, text]) for text in texts]
    # Not `look_up`: a lesson ships the scores, and never these vectors.
    known = {} if recordings.replay_mode() == "off" else recordings.cached("likeness", keys)
    missing = {key: text for key, text in zip(keys, texts, strict=True) if key not in known}
    known |= encode_and_keep("likeness", missing, _encode, BATCH, "Comparing passages")
    return [np.frombuffer(known[key], "<f4") for key in keys]


def _encode(texts: list[str]) -> np.ndarray:
    return _load().encode(texts, normalize_embeddings=True, show_progress_bar=False)


@cache
def _load() -> Any:
    folder = fetch(LIKENESS_MODEL)
    import transformers
    from sentence_transformers import SentenceTransformer

    transformers.utils.logging.disable_progress_bar()
    return SentenceTransformer(str(folder), device=device(), local_files_only=True)
