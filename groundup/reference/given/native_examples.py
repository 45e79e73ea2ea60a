"""Lesson 08's worked examples, as blocks."""

import inspect
from collections.abc import Callable, Sequence
from typing import Any

from groundup.models.blocks import Block, BlockMessage
from groundup.reference.earlier import DOCUMENT_EXAMPLES
from groundup.reference.given.types import Answer, ToolCall
from groundup.reference.lesson06 import parse_response


def examples_in_blocks(functions: Sequence[Callable[..., Any]]) -> list[BlockMessage]:
    """Return those of lesson 08's examples that use only these functions. A thought before a call is a text block."""
    parameters = {function.__name__: list(inspect.signature(function).parameters) for function in functions}
    messages: list[BlockMessage] = []
    for question, *turns in DOCUMENT_EXAMPLES:
        actions = [parse_response(reply) for reply in turns[::2]]
        if any(isinstance(action, ToolCall) and action.name not in parameters for action in actions):
            continue
        messages.append({"role": "user", "content": question})
        for action, reply, result in zip(actions, turns[::2], [*turns[1::2], ""], strict=True):
            if isinstance(action, Answer):
                messages.append({"role": "assistant", "content": action.text})
                continue
            call_id = f"example_{len(messages)}"
            arguments = dict(zip(parameters[action.name], [action.input]))
            thought: Block = {"type": "text", "text": reply.partition("\n")[0].removeprefix("THOUGHT: ")}
            call: Block = {"type": "tool_use", "id": call_id, "name": action.name, "input": arguments}
            messages.append({"role": "assistant", "content": [thought, call]})
            returned = {"type": "tool_result", "tool_use_id": call_id, "content": result}
            messages.append({"role": "user", "content": [returned]})
    return messages
