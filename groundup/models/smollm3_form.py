"""SmolLM3's function-calling form. Given SmolLM2's, it leaves the tags off and repeats its calls."""

import json

from groundup.models.blocks import ToolRequest, as_function, blocks_of, of_type, result_text, text_of
from groundup.models.request import Message, Request
from groundup.models.smollm_form import STOP

# From the chat template of HuggingFaceTB/SmolLM3-3B (Apache 2.0).
BEFORE_TOOLS = (
    "### Tools\n\nYou may call one or more functions to assist with the user query.\n"
    "You are provided with function signatures within <tools></tools> XML tags:\n\n<tools>\n"
)
AFTER_TOOLS = (
    "</tools>\n\nFor each function call, return a json object with function name and arguments within "
    '<tool_call></tool_call> XML tags:\n<tool_call>\n{"name": <function-name>, "arguments": <args-json-object>}\n'
    "</tool_call>"
)


def to_request(request: ToolRequest) -> Request:
    """Return the request of an ordinary `ask`. `smollm_form.to_turn` reads the reply."""
    listed = "".join(f"{json.dumps(as_function(tool), ensure_ascii=False)}\n" for tool in request.tools)
    system = "\n\n".join(filter(None, [request.system, listed and BEFORE_TOOLS + listed + AFTER_TOOLS]))
    messages: list[Message] = [{"role": "system", "content": system}] if system else []
    for message in request.messages:
        blocks = blocks_of(message)
        for result in of_type(blocks, "tool_result"):
            messages.append({"role": "user", "content": _tagged("tool_response", result_text(result))})
        calls = [{"name": call["name"], "arguments": call["input"]} for call in of_type(blocks, "tool_use")]
        parts = [text_of(blocks), *(_tagged("tool_call", json.dumps(call, ensure_ascii=False)) for call in calls)]
        if any(parts):
            messages.append({"role": message["role"], "content": "\n".join(filter(None, parts))})
    return Request(request.model, messages, request.max_tokens, request.temperature, STOP, request.seed)


def _tagged(tag: str, text: str) -> str:
    return f"<{tag}>\n{text}\n</{tag}>"
