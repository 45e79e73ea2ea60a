"""OpenAI's form of tool use: calls beside the text, arguments as JSON in a string, and a message for each result."""

import json
import secrets
from collections.abc import Sequence
from typing import Any

from groundup.models.blocks import Block, BlockMessage, blocks_of, input_object, of_type, result_text, text_of

STOP_REASONS = {"stop": "end_turn", "tool_calls": "tool_use", "length": "max_tokens", "content_filter": "refusal"}
THINKING_FIELDS = ("reasoning", "reasoning_content")  # other servers' additions. OpenAI itself sends neither


def to_messages(messages: Sequence[BlockMessage], system: str = "") -> list[dict[str, Any]]:
    """Return a conversation in blocks as OpenAI's messages."""
    translated: list[dict[str, Any]] = [{"role": "system", "content": system}] if system else []
    for message in messages:
        blocks = blocks_of(message)
        if message["role"] == "assistant":
            translated.append(_assistant_message(blocks))
            continue
        for result in of_type(blocks, "tool_result"):
            translated.append({"role": "tool", "tool_call_id": result["tool_use_id"], "content": result_text(result)})
        if text := text_of(blocks):
            translated.append({"role": "user", "content": text})
    return translated


def parts_of(message: Any) -> dict[str, list[Any]]:
    """Sort what the SDK's message says into text, thinking and refusal. Some servers send a list of typed parts."""
    thinking = [thought for name in THINKING_FIELDS if (thought := getattr(message, name, None))]
    parts: dict[str, list[Any]] = {"text": [], "thinking": thinking, "refusal": [message.refusal or ""]}
    for part in message.content if isinstance(message.content, list) else [message.content or ""]:
        if isinstance(part, str):
            parts["text"].append(part)
        elif (kind := part.get("type", "text")) in ("text", "output_text"):
            parts["text"].append(part["text"] or "")
        elif kind in ("thinking", "reasoning"):
            parts["thinking"].append(part)
        elif kind == "refusal":
            parts["refusal"].append(part["refusal"])
    return parts


def to_blocks(message: Any, text: str) -> list[Block]:
    """Return the SDK's message as blocks. Thinking keeps the name of its field, so that it can go back there."""
    blocks: list[Block] = [
        {"type": "thinking", "thinking": thinking, "field": name}
        for name in THINKING_FIELDS
        if (thinking := getattr(message, name, None))
    ]
    if text:
        blocks.append({"type": "text", "text": text})
    for call in message.tool_calls or ():
        call_id = call.id or f"call_{secrets.token_hex(8)}"  # some servers give none
        name, arguments = str(call.function.name), _read_arguments(call.function.arguments)
        blocks.append({"type": "tool_use", "id": call_id, "name": name, "input": arguments})
    return blocks


def _assistant_message(blocks: list[Block]) -> dict[str, Any]:
    message: dict[str, Any] = {"role": "assistant", "content": text_of(blocks)}
    if calls := of_type(blocks, "tool_use"):
        message |= {"content": message["content"] or None, "tool_calls": [_as_tool_call(call) for call in calls]}
    return message | {block["field"]: block["thinking"] for block in of_type(blocks, "thinking") if "field" in block}


def _as_tool_call(call: Block) -> dict[str, Any]:
    arguments = json.dumps(input_object(call), ensure_ascii=False)
    return {"id": call["id"], "type": "function", "function": {"name": call["name"], "arguments": arguments}}


def _read_arguments(arguments: Any) -> Any:
    """What is not JSON stays as text. It fits no schema, and so the model is told."""
    try:
        return json.loads(arguments or "{}")
    except (TypeError, ValueError, RecursionError):
        return arguments
