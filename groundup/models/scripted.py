"""A stand-in model for checks and tests. It never poses as a model in a lesson."""

from collections.abc import Iterable
from copy import deepcopy

from groundup.models import smollm_form
from groundup.models.blocks import ToolRequest, Turn
from groundup.models.request import Message, Reply, Request, TokenRequest, Tokens, first_word
from groundup.state.errors import GroundupError


class OutOfReplies(GroundupError):
    """The code under test called the model more often than the script allows."""


class Scripted:
    """Gives the listed replies in order. `calls` holds the message lists sent; `requests` their settings too.

    For `ask_with_tools`, a reply is a Turn, or text in the local model's form. `tool_requests` holds the blocks sent.
    For `first_tokens`, a reply is a dict of tokens and their scores, or text, whose first word is then certain.
    """

    name = "scripted"

    def __init__(self, replies: Iterable[str | Turn | Tokens]) -> None:
        self.replies: list[str | Turn | Tokens] = [replies] if isinstance(replies, str) else list(replies)
        self.requests: list[Request] = []
        self.tool_requests: list[ToolRequest] = []

    @property
    def calls(self) -> list[list[Message]]:
        return [list(request.messages) for request in self.requests]

    def complete(self, request: Request) -> Reply:
        return Reply(_as_text(self._next(request), "ask"))

    def first_tokens(self, request: TokenRequest) -> Tokens:
        reply = self._next(request)
        return dict(reply) if isinstance(reply, dict) else first_word(_as_text(reply, "first_tokens"))

    def take_turn(self, request: ToolRequest) -> Turn:
        self.tool_requests.append(deepcopy(request))
        reply = self._next(smollm_form.to_request(request))
        if isinstance(reply, Turn):
            return deepcopy(reply)
        return smollm_form.to_turn(Reply(_as_text(reply, "ask_with_tools")), request)

    def _next(self, request: Request) -> str | Turn | Tokens:
        self.requests.append(request)
        if len(self.requests) > len(self.replies):
            raise OutOfReplies(
                f"This is model call number {len(self.requests)}, and the script holds replies for {len(self.replies)}."
            )
        return self.replies[len(self.requests) - 1]


def _as_text(reply: str | Turn | Tokens, called: str) -> str:
    if isinstance(reply, Turn):
        raise GroundupError(f"{called} was called, and the script's next reply is a Turn, which is for ask_with_tools.")
    if isinstance(reply, dict):
        raise GroundupError(f"{called} was called, and the script's next reply is tokens, which are for first_tokens.")
    return reply
