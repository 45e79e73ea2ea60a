"""A small model that reads a question beside a passage, and says how relevant it is. Its results are recorded."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any

from groundup.models.hub import fetch
from groundup.models.hub.model_files import RERANKER_MODEL, SIZES, on_disk
from groundup.models.replay import recordings
from groundup.models.request import digest
from groundup.state.scoped import holding

WINDOW_TOKENS = 512
BATCH = 4

_stand_in: ContextVar[Callable[[str, str], float] | None] = ContextVar("reranker", default=None)


def relevance(question: str, passages: Sequence[str]) -> list[float]:
    """Return a score for each passage, from about -11 to 11. Above 0, it is more likely relevant than not."""
    if stand_in := _stand_in.get():
        return [stand_in(question, passage) for passage in passages]
    keys = [digest([RERANKER_MODEL, question, passage]) for passage in passages]
    known = recordings.look_up("relevance", keys)
    if missing := {key: passage for key, passage in zip(keys, passages, strict=True) if key not in known}:
        if not on_disk(RERANKER_MODEL) and not recordings.may_run_live():
            recordings.announce_miss("")
            raise recordings.no_recording(
                f"This question has no recording, so it needs {RERANKER_MODEL} ({SIZES[RERANKER_MODEL]})."
            )
        new = dict(zip(missing, _score(question, list(missing.values())), strict=True))
        if recordings.replay_mode() != "off":
            recordings.own_cache("relevance").put_many(new)
        known |= new
    return [known[key]["score"] for key in keys]


@contextmanager
def use_reranker(function: Callable[[str, str], float]) -> Iterator[None]:
    """Score with a function of a question and a passage. For tests."""
    with holding(_stand_in, function):
        yield


def _score(question: str, passages: list[str]) -> list[dict[str, float]]:
    import torch

    (tokenizer, network), scores = _load(), []
    for start in range(0, len(passages), BATCH):
        pairs = [[question, passage] for passage in passages[start : start + BATCH]]
        inputs = tokenizer(pairs, padding=True, truncation=True, max_length=WINDOW_TOKENS, return_tensors="pt")
        with torch.inference_mode():
            scores += network(**inputs).logits[:, 0].tolist()
    return [{"score": round(score, 2)} for score in scores]


@cache
def _load() -> tuple[Any, Any]:
    folder = fetch(RERANKER_MODEL)
    import transformers

    transformers.utils.logging.disable_progress_bar()
    network = transformers.AutoModelForSequenceClassification.from_pretrained(folder, local_files_only=True).eval()
    return transformers.AutoTokenizer.from_pretrained(folder, local_files_only=True), network
