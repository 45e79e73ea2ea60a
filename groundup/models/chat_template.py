"""The text that the default model really reads."""

from collections.abc import Sequence

from groundup.models.request import Message


def chat_text(messages: Sequence[Message]) -> str:
    """Return messages as one text that ends where the model's reply begins.

    This is SmolLM3's own form with thinking off, less the header in which its makers write today's date.
    """
    return _turns(messages) + _opening("assistant")


def opening_text(messages: Sequence[Message]) -> str:
    """Return what `chat_text` begins with, if one message of the user's follows these."""
    return _turns(messages) + _opening("user")


def _turns(messages: Sequence[Message]) -> str:
    return "".join(f"{_opening(message['role'])}{message['content']}<|im_end|>\n" for message in messages)


def _opening(role: str) -> str:
    return f"<|im_start|>{role}\n" + ("<think>\n\n</think>\n" if role == "assistant" else "")
