"""Lessons 15, 17 and 18 replay SmolLM2. Anything new there goes to the default model."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from groundup.models import hub, recordings
from groundup.models.blocks import ToolRequest
from groundup.models.request import Request

EARLIER_MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"

_is_on = False


def replay_earlier_model(on: bool = True) -> None:
    """From now on, prefer SmolLM2's recording of a request to the default model's reply."""
    global _is_on
    _is_on = on


def replays_earlier_model() -> bool:
    return _is_on


def earlier_key(request: Request | ToolRequest) -> str | None:
    """Return the key of SmolLM2's recording of a request, if that is the one to serve."""
    if not _is_on or request.model != f"local:{hub.DEFAULT_CHAT_MODEL}" or recordings.replay_mode() == "off":
        return None
    key = replace(request, model=f"local:{EARLIER_MODEL}").key
    return key if key in recordings.shipped("replies") else None


@contextmanager
def earlier_model(on: bool = True) -> Iterator[None]:
    """The same, for one block."""
    before = _is_on
    replay_earlier_model(on)
    try:
        yield
    finally:
        replay_earlier_model(before)
