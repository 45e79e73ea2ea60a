"""What is sent to a chat model, and what comes back."""

import hashlib
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

Message = dict[str, str]
Tokens = dict[str, float]  # each token, and the natural logarithm of its probability


def digest(value: object) -> str:
    """Return a short fingerprint of a JSON value, the same on every machine."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:20]


@dataclass(frozen=True)
class Request:
    """Everything that decides a reply. A system prompt is the first message."""

    model: str
    messages: Sequence[Message]
    max_tokens: int = 200
    temperature: float = 0.0
    stop: tuple[str, ...] = ()
    seed: int = 0

    @property
    def key(self) -> str:
        messages = list(self.messages)
        return digest([self.model, messages, self.max_tokens, float(self.temperature), self.stop, self.seed])


@dataclass(frozen=True)
class TokenRequest(Request):
    """A request for the likeliest first tokens of the reply. Its `max_tokens` is for a model that shows none."""

    count: int = 10

    @property
    def key(self) -> str:
        return digest([super().key, self.count])


class Reply(NamedTuple):
    text: str
    truncated: bool = False


class ChatModel(Protocol):
    name: str

    def complete(self, request: Request) -> Reply: ...

    def first_tokens(self, request: TokenRequest) -> Tokens: ...


def opens_with_a_word(tokens: Tokens) -> bool:
    """If a model begins with a tag or with Markdown's stars, its first token says nothing of its reply."""
    return bool(tokens) and max(tokens, key=tokens.__getitem__).strip().isalpha()


def first_word(reply: str) -> Tokens:
    """Return the word that a reply begins with, as a token that was certain."""
    word = re.search(r"[^\W_]+", reply)
    return {word[0] if word else "": 0.0}


def cut_at_stop(text: str, stop: Sequence[str]) -> str:
    """Return the text before the first stop string."""
    return text[: min((text.index(mark) for mark in stop if mark in text), default=len(text))]
