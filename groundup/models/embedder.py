"""Turn texts into vectors."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from groundup.models.hub import fetch
from groundup.models.hub.model_files import EMBEDDING_MODEL, SIZES, on_disk
from groundup.models.local.device import device
from groundup.models.replay import recordings
from groundup.models.replay.batches import encode_and_keep
from groundup.models.request import digest
from groundup.state.errors import GroundupError
from groundup.state.notices import warn
from groundup.state.scoped import holding

DIMENSIONS = 384
WINDOW_TOKENS = 256
BATCH = 32

_stand_in: ContextVar[Callable[[str], Any] | None] = ContextVar("embedder", default=None)


def embed(text_or_texts: str | Iterable[str]) -> np.ndarray:
    """Return a unit-length vector for one text, or a matrix with a row for each of several."""
    if isinstance(text_or_texts, str):
        return embed([text_or_texts])[0]
    is_collection = isinstance(text_or_texts, Iterable) and not isinstance(text_or_texts, dict)
    texts: list[Any] = list(text_or_texts) if is_collection else [text_or_texts]
    for text in texts:
        if not isinstance(text, str):
            raise GroundupError(
                f"embed takes a string or a list of strings, and was given a {type(text).__name__}. "
                "For a document, pass its text."
            )
    if stand_in := _stand_in.get():
        return np.array([stand_in(text) for text in texts], dtype=float)
    keys = [digest([EMBEDDING_MODEL, text]) for text in texts]
    known = recordings.look_up("embeddings", keys)
    missing = {key: text for key, text in zip(keys, texts, strict=True) if key not in known}
    known |= encode_and_keep("embeddings", missing, _encode, BATCH, "Embedding")
    # A stored row is the vector followed by the text's length in tokens.
    rows = np.frombuffer(b"".join(known[key] for key in keys), dtype="<f4").reshape(-1, DIMENSIONS + 1)
    if too_long := int((rows[:, -1] > WINDOW_TOKENS).sum()):
        which = "a text was" if too_long == 1 else f"{too_long} texts were"
        warn(
            f"The embedder reads only {WINDOW_TOKENS} tokens, so {which} truncated. "
            "Cut long texts into chunks, as in lesson 04."
        )
    return rows[:, :-1].astype(np.float32)


def fits(text: str) -> bool:
    """Say whether the embedder would read all of a text."""
    if len(text.encode("utf-8", "replace")) <= WINDOW_TOKENS - 2 or _stand_in.get():  # a token is a byte at least
        return True
    if recorded := recordings.shipped("embeddings").get(digest([EMBEDDING_MODEL, text])):
        return bool(np.frombuffer(recorded, dtype="<f4")[-1] <= WINDOW_TOKENS)
    return len(_tokenizer().encode(text)) <= WINDOW_TOKENS


@contextmanager
def use_embedder(function: Callable[[str], Any]) -> Iterator[None]:
    """Embed with a function from one text to a vector. For checks and tests."""
    with holding(_stand_in, function):
        yield


def _encode(texts: list[str]) -> np.ndarray:
    model = _load()
    vectors = model.encode(texts, normalize_embeddings=True, show_progress_bar=False)
    lengths = [len(ids) for ids in model.tokenizer(texts, truncation=False, verbose=False)["input_ids"]]
    return np.column_stack([vectors, lengths])


def embedder_folder() -> str:
    """Return the folder of the embedding model, for `SentenceTransformer`. Downloads it once."""
    folder = _fetched()
    import transformers

    transformers.utils.logging.disable_progress_bar()
    return os.fspath(folder)


def _fetched() -> Path:
    if recordings.replay_mode() == "only" and not on_disk(EMBEDDING_MODEL):
        recordings.announce_miss("")
        raise recordings.no_recording(
            f"This has no recording, so it needs {EMBEDDING_MODEL} ({SIZES[EMBEDDING_MODEL]})."
        )
    return Path(fetch(EMBEDDING_MODEL))


@cache
def _tokenizer() -> Any:
    file = _fetched() / "tokenizer.json"
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(os.fspath(file))
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return tokenizer


@cache
def _load() -> Any:
    folder = embedder_folder()
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(folder, device=device(), local_files_only=True)
