"""What both engines share: stop strings, thinking, and showing a reply as it grows."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from groundup.models.cancelling import stop_if_cancelled
from groundup.models.request import Reply, Request, TokenRequest, Tokens, cut_at_stop, first_word, opens_with_a_word
from groundup.models.thinking import THINKING_TOKENS, without_thinking
from groundup.state.errors import GroundupError
from groundup.state.notices import live_text, notice

Listener = Callable[[str], bool]  # is given the reply so far, and returns True to end it


class Usage(NamedTuple):
    read: int  # the prompt's tokens
    written: int
    cut_off: bool  # by max_tokens or the window


class LocalModel(ABC):
    def __init__(self, name: str) -> None:
        self.name = name
        self._thinks = False

    @abstractmethod
    def write(self, request: Request, listener: Listener) -> Usage:
        """Write a reply, thinking included. A prompt that does not fit is an error, never cut."""

    @abstractmethod
    def weigh(self, request: TokenRequest) -> Tokens:
        """Return the likeliest tokens to follow the prompt."""

    def first_tokens(self, request: TokenRequest) -> Tokens:
        with live_text("The model is reading."):
            tokens = {} if self._thinks else self.weigh(request)
        return tokens if opens_with_a_word(tokens) else first_word(self.complete(request).text)

    def complete(self, request: Request) -> Reply:
        reply = self._reply(request)
        if reply is None and not self._thinks:
            notice(f"{self.name} thinks before it answers. Asking again, with {THINKING_TOKENS:,} tokens for that.")
            self._thinks = True
            reply = self._reply(request)
        if reply is None:
            raise GroundupError(
                f"{self.name} thought about the request, but gave no answer. Raise max_tokens, send less text, or "
                "choose a model that does not think, such as GROUNDUP_MODEL=local."
            )
        return reply

    def too_long(self, tokens: int, window: int) -> GroundupError:
        return GroundupError(
            f"The prompt is {tokens:,} tokens, but {self.name} has a window of {window:,}, which must hold the reply "
            "too. Send less text."
        )

    def _reply(self, request: Request) -> Reply | None:
        """Return the reply, or None if thinking took the place of the answer."""
        if self._thinks:
            request = replace(request, max_tokens=request.max_tokens + THINKING_TOKENS)
        text, answer, stopped = "", "", False

        def listen(so_far: str) -> bool:
            nonlocal text, answer, stopped
            stop_if_cancelled()
            text, answer = so_far, without_thinking(so_far)
            stopped = any(mark in answer for mark in request.stop)  # one inside the thinking must not end the reply
            show(cut_at_stop(answer, request.stop))
            return stopped

        with live_text("The model is reading.") as show:
            finished = not self.write(request, listen).cut_off or stopped
        if answer != text and (not answer.strip() or not (finished or self._thinks)):
            return None
        return Reply(cut_at_stop(answer, request.stop).strip(), truncated=not finished)
