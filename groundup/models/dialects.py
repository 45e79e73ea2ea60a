"""Put a request into each SDK's words, and read what comes back. An SDK is imported only when it is chosen."""

from dataclasses import dataclass
from typing import Any, Protocol

from groundup.models import openai_form
from groundup.models.blocks import Block, BlockMessage, ToolRequest, Turn, as_function, blocks_of, input_object, of_type
from groundup.models.clients import client_for
from groundup.models.providers import Endpoint
from groundup.models.request import Request

OPENAI_MAX_STOPS = 4


@dataclass(frozen=True)
class Completion:
    """A reply in neither SDK's words. `reason` is the server's own word for why it ended."""

    text: str
    reason: str
    thought: bool
    input_tokens: int
    output_tokens: int
    blocks: tuple[Block, ...] = ()

    @property
    def truncated(self) -> bool:
        return self.reason in ("length", "max_tokens", "model_context_window_exceeded", "pause_turn")

    @property
    def declined(self) -> bool:
        return self.reason in ("refusal", "content_filter")

    @property
    def calls_tools(self) -> bool:
        return bool(of_type(self.blocks, "tool_use"))

    @property
    def turn(self) -> Turn:
        """The reply in Anthropic's words. Some servers say "stop" after a call, so the blocks decide."""
        reason = openai_form.STOP_REASONS.get(self.reason, self.reason)
        if reason in ("", "end_turn", "tool_use"):
            reason = "tool_use" if self.calls_tools else "end_turn"
        return Turn(list(self.blocks), reason)


class Dialect(Protocol):
    sdk: Any  # the module, for its exception classes
    client: Any
    create: Any

    def arguments(self, request: Request) -> dict[str, Any]: ...

    def tool_arguments(self, request: ToolRequest) -> dict[str, Any]: ...

    def read(self, response: Any) -> Completion: ...


class AnthropicDialect:
    def __init__(self, endpoint: Endpoint) -> None:
        import anthropic

        self.sdk: Any = anthropic
        self.client: Any = client_for(anthropic, endpoint)
        self.create: Any = self.client.messages.create
        self._endpoint = endpoint

    def arguments(self, request: Request) -> dict[str, Any]:
        """This API has no temperature and no seed."""
        arguments: dict[str, Any] = {
            "model": self._endpoint.model_id,
            "messages": [message for message in request.messages if message["role"] != "system"],
            "max_tokens": request.max_tokens,
            "thinking": {"type": "disabled"},  # it would use up max_tokens
        }
        if system := "\n\n".join(message["content"] for message in request.messages if message["role"] == "system"):
            arguments["system"] = system
        # The API rejects a stop string that is all white space.
        if stops := [mark for mark in request.stop if mark.strip()]:
            arguments["stop_sequences"] = stops
        return arguments

    def tool_arguments(self, request: ToolRequest) -> dict[str, Any]:
        arguments = self.arguments(_settings_of(request))
        arguments["messages"] = [_for_anthropic(message) for message in request.messages]
        if request.system:
            arguments["system"] = request.system
        if request.tools:
            arguments["tools"] = list(request.tools)
        if request.think:
            arguments["thinking"] = {"type": "adaptive"}
        return arguments

    def read(self, response: Any) -> Completion:
        return Completion(
            "".join(block.text for block in response.content if block.type == "text"),
            response.stop_reason or "",
            any(block.type in ("thinking", "redacted_thinking") for block in response.content),
            _count(response.usage, "input_tokens"),
            _count(response.usage, "output_tokens"),
            tuple(map(_as_block, response.content)),
        )


class OpenAIDialect:
    def __init__(self, endpoint: Endpoint) -> None:
        import openai

        self.sdk: Any = openai
        self.client: Any = client_for(openai, endpoint)
        self.create: Any = self.client.chat.completions.create
        self._endpoint = endpoint

    def arguments(self, request: Request) -> dict[str, Any]:
        # OpenAI wants the newer name. Other servers may ignore it without a word, as Ollama does.
        is_openai = self._endpoint.provider == "openai" and not self._endpoint.is_custom
        arguments: dict[str, Any] = {
            "model": self._endpoint.model_id,
            "messages": list(request.messages),
            "max_completion_tokens" if is_openai else "max_tokens": request.max_tokens,
            "temperature": request.temperature,
            "seed": request.seed,
        }
        if request.stop:
            arguments["stop"] = list(request.stop[:OPENAI_MAX_STOPS])
        if self._endpoint.provider == "sarvam":
            arguments["reasoning_effort"] = None  # it reasons unless this is sent, as null
        return arguments

    def tool_arguments(self, request: ToolRequest) -> dict[str, Any]:
        arguments = self.arguments(_settings_of(request))
        arguments["messages"] = openai_form.to_messages(request.messages, request.system)
        if request.tools:  # the API rejects an empty list
            arguments["tools"] = [as_function(tool) for tool in request.tools]
        if request.think:
            arguments.pop("reasoning_effort", None)
        return arguments

    def read(self, response: Any) -> Completion:
        choice, usage = response.choices[0], response.usage
        message = choice.message
        text, thought = _without_thinking(message.content or "")
        thought = thought or any(getattr(message, name, None) for name in openai_form.THINKING_FIELDS)
        return Completion(
            text,
            "refusal" if message.refusal else choice.finish_reason or "",
            thought or _count(getattr(usage, "completion_tokens_details", None), "reasoning_tokens") > 0,
            _count(usage, "prompt_tokens"),
            _count(usage, "completion_tokens"),
            tuple(openai_form.to_blocks(message, text)),
        )


def _as_block(received: Any) -> Block:
    """Return all that the server put in a block, even fields that the SDK does not know, and nothing more."""
    block: Block = received.to_dict(mode="json", warnings=False)
    if received.type == "tool_use" and not {"id", "name", "input"} <= block.keys():
        raise ValueError("a call with a part missing")
    return block


def _settings_of(request: ToolRequest) -> Request:
    return Request(request.model, [], request.max_tokens, request.temperature, seed=request.seed)


def _for_anthropic(message: BlockMessage) -> BlockMessage:
    """Leave every block as it came, but for what the API rejects: blank text, and another server's thinking."""
    if isinstance(message["content"], str):
        return {"role": message["role"], "content": message["content"]}
    content = [
        block | {"input": input_object(block)} if block["type"] == "tool_use" else block
        for block in blocks_of(message)
        if "field" not in block and (block["type"] != "text" or block["text"].strip())
    ]
    return {"role": message["role"], "content": content}


def _without_thinking(content: str) -> tuple[str, bool]:
    """Some servers leave a model's thinking at the start of its text, in tags."""
    if content.lstrip().startswith("<think>"):
        return content.partition("</think>")[2].lstrip(), True
    return content, False


def _count(usage: Any, name: str) -> int:
    return int(getattr(usage, name, None) or 0)
