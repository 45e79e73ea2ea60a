"""Notice a server that drops part of a prompt to fit its context, and says nothing."""

import re
from typing import Any

from groundup.models.blocks import blocks_of, of_type, result_text, text_of
from groundup.models.remote.failures import Failure
from groundup.models.remote.providers import Endpoint
from groundup.models.thinking import without_thinking

MARGIN = 0.8  # for a tokenizer that joins common words
SMALLEST_LOSS = 200  # tokens. No server's context is so small that a short prompt is cut
CLAUSE_END = re.compile(r"(?<=\w)[.,;:?!](?=\s)")
HAN = re.compile(r"[\u4e00-\u9fff]")  # written without spaces
HAN_IN_A_TOKEN = 4


def fewest_tokens(text: str) -> int:
    """Return a count that the server's tokenizer, which we do not have, is unlikely to go below.

    It counts words and not characters, since one token can hold a long run of spaces, dashes or one letter.
    """
    words = sum(any(map(str.isalnum, word)) for word in text.split())
    return words + len(CLAUSE_END.findall(text)) + len(HAN.findall(text)) // HAN_IN_A_TOKEN


def cut_prompt(arguments: dict[str, Any], tokens_read: int, endpoint: Endpoint) -> Failure | None:
    """Return a failure if the server read far fewer tokens than it was sent. With 0 or less, it has not said."""
    texts = [arguments.get("system", ""), *map(_text_of, arguments["messages"])]
    sent = sum(map(fewest_tokens, texts))
    if tokens_read <= 0 or tokens_read >= MARGIN * sent or sent - tokens_read < SMALLEST_LOSS:
        return None
    return Failure(
        f"{endpoint.title} cut the prompt: it read {tokens_read:,} tokens of about {sent:,} or more",
        "The model did not see it all, so its reply was not used. Send less text, or raise "
        f"{endpoint.known.context_setting} and restart it.",
    )


def _text_of(message: dict[str, Any]) -> str:
    """Schemas, calls and earlier thinking are left out: a chat template may shorten those, or drop them."""
    blocks = blocks_of({"content": message["content"] or ""})
    text = without_thinking(text_of(blocks)) if message["role"] == "assistant" else text_of(blocks)
    return "\n".join([text, *map(result_text, of_type(blocks, "tool_result"))])
