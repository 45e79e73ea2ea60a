"""Put a request into each SDK's words, and read what comes back. An SDK is imported only when it is chosen."""

from dataclasses import dataclass
from typing import Any, Protocol

from groundup.models import openai_form
from groundup.models.blocks import Block, BlockMessage, ToolRequest, Turn, as_function, blocks_of, input_object, of_type
from groundup.models.remote.clients import client_for
from groundup.models.remote.providers import Endpoint
from groundup.models.request import Request, TokenRequest
from groundup.models.thinking import CLOSING, OPENING, without_thinking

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
    cached_tokens: int = 0  # of the prompt, which `input_tokens` may leave out
    refusal: str = ""  # the server's reason for declining
    unmarked_thinking: bool = False  # nothing showed that it was thinking, until the closing tag
    first_tokens: tuple[tuple[str, float], ...] = ()  # if they were asked for, and the server has them

    @property
    def prompt_tokens(self) -> int:
        """The most of the prompt that the server can be said to have read."""
        return self.input_tokens + self.cached_tokens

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
        blocks, usage = list(map(_as_block, response.content)), response.usage
        written = text = "".join(block["text"] for block in of_type(blocks, "text"))
        # Claude's thinking has its own blocks, but another model can be served in Claude's form.
        if self._endpoint.is_custom and (text := without_thinking(written)) != written:
            blocks = [{"type": "text", "text": text}, *(block for block in blocks if block["type"] != "text")]
        details = (getattr(response.stop_details, name, None) for name in ("category", "explanation"))
        return Completion(
            text,
            response.stop_reason or "",
            text != written or any(block["type"] in ("thinking", "redacted_thinking") for block in blocks),
            _count(usage, "input_tokens"),
            _count(usage, "output_tokens"),
            tuple(blocks),
            cached_tokens=_cached_apart(usage),
            refusal=": ".join(filter(None, details)),
            unmarked_thinking=text != written and _has_only_closing_tag(written),
        )


class OpenAIDialect:
    def __init__(self, endpoint: Endpoint) -> None:
        import openai

        self.sdk: Any = openai
        self.client: Any = client_for(openai, endpoint)
        self.create: Any = self.client.chat.completions.create
        self._endpoint = endpoint

    def arguments(self, request: Request) -> dict[str, Any]:
        token_limit = "max_tokens" if self._endpoint.is_custom else self._endpoint.known.token_limit
        arguments: dict[str, Any] = {
            "model": self._endpoint.model_id,
            "messages": list(request.messages),
            token_limit: request.max_tokens,
            "temperature": request.temperature,
            "seed": request.seed,
        }
        if request.stop:
            arguments["stop"] = list(request.stop[:OPENAI_MAX_STOPS])
        if isinstance(request, TokenRequest):
            arguments |= {"logprobs": True, "top_logprobs": request.count}
        return arguments

    def tool_arguments(self, request: ToolRequest) -> dict[str, Any]:
        arguments = self.arguments(_settings_of(request))
        arguments["messages"] = openai_form.to_messages(request.messages, request.system)
        if request.tools:  # the API rejects an empty list
            arguments["tools"] = [as_function(tool) for tool in request.tools]
        return arguments

    def read(self, response: Any) -> Completion:
        choice, usage = response.choices[0], response.usage
        message = choice.message
        parts = openai_form.parts_of(message)
        written = "".join(parts["text"])
        text, refusal = without_thinking(written), "".join(parts["refusal"])
        reasoning_tokens = _count(getattr(usage, "completion_tokens_details", None), "reasoning_tokens")
        cached_tokens = _count(getattr(usage, "prompt_tokens_details", None), "cached_tokens") or _cached_apart(usage)
        return Completion(
            text,
            "refusal" if refusal else choice.finish_reason or "",
            text != written or bool(parts["thinking"] or reasoning_tokens),
            _count(usage, "prompt_tokens"),
            _count(usage, "completion_tokens"),
            tuple(openai_form.to_blocks(message, text or refusal)),
            # These belong inside prompt_tokens, as Ollama has them, but a gateway may count them apart.
            cached_tokens=0 if self._endpoint.known.is_self_hosted else cached_tokens,
            refusal=refusal,
            unmarked_thinking=_has_only_closing_tag(written),
            first_tokens=_first_tokens(choice),
        )


def _first_tokens(choice: Any) -> tuple[tuple[str, float], ...]:
    tokens = getattr(getattr(choice, "logprobs", None), "content", None)
    return tuple((each.token, float(each.logprob)) for each in tokens[0].top_logprobs or ()) if tokens else ()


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


def _has_only_closing_tag(text: str) -> bool:
    return CLOSING in text and OPENING not in text


def _cached_apart(usage: Any) -> int:
    return _count(usage, "cache_read_input_tokens") + _count(usage, "cache_creation_input_tokens")


def _count(usage: Any, name: str) -> int:
    return int(getattr(usage, name, None) or 0)
