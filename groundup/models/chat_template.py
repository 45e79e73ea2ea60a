"""The text that the default model really reads."""

from collections.abc import Sequence

from groundup.models.request import Message


def chat_text(messages: Sequence[Message]) -> str:
    """Return messages as one text that ends where the model's reply begins.

    This is SmolLM3's own form with thinking off, less the header in which its makers write today's date.
    """
    text = ""
    for message in messages:
        text += f"{_opening(message['role'])}{message['content']}<|im_end|>\n"
    return text + _opening("assistant")


def _opening(role: str) -> str:
    return f"<|im_start|>{role}\n" + ("<think>\n\n</think>\n" if role == "assistant" else "")
