"""A conversation with the finished agent, by lesson 21's functions."""

from dataclasses import replace

from groundup.assistant.agent import Assistant, Trace, checked
from groundup.assistant.response import Response
from groundup.reference import Exchange

# In bytes: no model makes more tokens than that of a text, so these hold without its tokenizer.
HISTORY_BYTES = 2_000
FOLLOW_UP_BYTES = 400  # a longer question stands alone, since the reply would have no room to copy it


class Chat:
    """Each question is rewritten to stand alone, so the agent never sees the history, however long that grows."""

    def __init__(self, assistant: Assistant) -> None:
        self._assistant = assistant
        self._rewrite, self._newest = assistant.parts["rewrite_follow_up"], assistant.parts["newest_turns"]
        self.turns: list[Exchange] = []

    def ask(self, question: str, trace: Trace | None = None) -> Response:
        typed = whole = checked(question)
        if bytes_in(typed) <= FOLLOW_UP_BYTES:
            with self._assistant.in_use():
                whole = checked(self._rewrite(typed, self.turns))
        response = self._assistant.ask(whole, trace)
        # The whole question is kept, so that its subject outlasts the turn that named it.
        self.turns = self._newest([*self.turns, (whole, response.answer)], HISTORY_BYTES, bytes_in)
        return response if whole == typed else replace(response, rewritten=whole)

    def forget(self) -> None:
        self.turns = []


def bytes_in(text: str) -> int:
    return len(text.encode("utf-8", "replace"))
