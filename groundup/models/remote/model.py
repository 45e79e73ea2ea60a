"""A chat model behind an API: Anthropic, OpenAI, Sarvam, Ollama, or any server that speaks like one."""

import re
from dataclasses import replace
from functools import lru_cache
from itertools import dropwhile, islice
from json import JSONDecodeError
from time import sleep
from typing import Any

from groundup.models.blocks import ToolRequest, Turn
from groundup.models.cancelling import stop_if_cancelled
from groundup.models.remote import spending
from groundup.models.remote.cut_prompts import cut_prompt
from groundup.models.remote.dialects import AnthropicDialect, Completion, Dialect, OpenAIDialect
from groundup.models.remote.failures import (
    NO_TOOLS_WHILE_THINKING,
    TOO_FEW_TOKENS,
    CallFailed,
    Failure,
    diagnose,
    quote,
    unreadable,
)
from groundup.models.remote.providers import Endpoint, Switch, read_endpoint
from groundup.models.remote.retries import Retries
from groundup.models.request import Reply, Request, TokenRequest, Tokens, cut_at_stop, first_word, opens_with_a_word
from groundup.models.thinking import THINKING_TOKENS
from groundup.state.errors import GroundupError
from groundup.state.notices import duration, notice

MOST_MODELS = 5000

# Arguments that some models reject, and what takes the place of each.
STAND_INS = {
    "temperature": None,
    "seed": None,
    "stop": None,
    "stop_sequences": None,
    "thinking": None,
    "logprobs": None,
    "top_logprobs": None,
    "max_tokens": "max_completion_tokens",
}
LOGPROBS = {"logprobs", "top_logprobs"}  # neither is of use without the other
UNSUPPORTED = re.compile(r"support|unexpected|unknown|unrecogni|not (be )?(permitted|allowed)|disabled", re.IGNORECASE)
ABOUT_THINKING = re.compile(r"think|reasoning", re.IGNORECASE)
ABOUT_THE_MESSAGES = re.compile(r"block|signature|reasoning_content|messages", re.IGNORECASE)


def connect(provider: str, model_id: str, base_url: str = "") -> "RemoteModel":
    """Return the model. Settings are read each time, so an edit to `.env` applies to the next call."""
    return _model_at(read_endpoint(provider, model_id, base_url))


class RemoteModel:
    """Remembers what its model turned out to need, so that each surprise costs one extra request only."""

    def __init__(self, endpoint: Endpoint) -> None:
        self.name = f"{endpoint.provider}:{endpoint.model_id}"
        self._endpoint = endpoint
        self._dialect: Dialect = (AnthropicDialect if endpoint.known.sdk == "anthropic" else OpenAIDialect)(endpoint)
        # By whether the request is to think, since a model may take a temperature only while it does not.
        self._rejected: dict[bool, set[str]] = {False: set(), True: set()}
        self._switches = endpoint.known.switches
        self._thinks = False
        self._can_think_with_tools = True

    def complete(self, request: Request) -> Reply:
        completion = self._text_for(request)
        # Not every server honours stop strings, and a reply that reached one is whole.
        text = cut_at_stop(completion.text, request.stop)
        return Reply(text.strip(), truncated=completion.truncated and text == completion.text)

    def first_tokens(self, request: TokenRequest) -> Tokens:
        completion = self._text_for(request)
        tokens = {} if completion.thought else dict(completion.first_tokens)
        return tokens if opens_with_a_word(tokens) else first_word(completion.text)

    def take_turn(self, request: ToolRequest) -> Turn:
        """A refusal or an empty reply is no error here: the caller reads the stop reason."""
        completion = self.send(_with_room_to_think(request)) if request.think else self._send_with_room(request)
        if completion.declined:
            notice(self._why_declined(completion))
        return completion.turn

    def listed_models(self) -> list[str]:
        """Return the ids that the server offers. No provider charges for this."""
        try:
            return [str(model.id) for model in islice(self._dialect.client.models.list(), MOST_MODELS)]
        except self._dialect.sdk.APIError as error:
            failure = diagnose(error, self._dialect.sdk, self._endpoint)
        except (AttributeError, LookupError, TypeError, ValueError):
            failure = unreadable(self._endpoint)
        raise CallFailed(failure)

    def send(self, request: Request | ToolRequest) -> Completion:
        """Return what the server makes of a request, or raise CallFailed once the retries are spent."""
        retries = Retries()
        while True:
            stop_if_cancelled()
            arguments = self._arguments(request)
            outcome = self._try_once(arguments)
            if isinstance(outcome, Completion):
                if cut := cut_prompt(arguments, outcome.prompt_tokens, self._endpoint):
                    raise CallFailed(cut)
                return outcome
            if TOO_FEW_TOKENS.search(outcome.complaint):  # OpenAI's way to say what others say with an empty reply
                return Completion("", "length", thought=True, input_tokens=0, output_tokens=0)
            if outcome.rejected and (change := self._adapt(request, arguments, outcome.complaint)):
                notice(f"{self.name} {change}.")
            elif seconds := retries.next_wait(outcome):
                what = outcome.what if outcome.busy else outcome.what + outcome.quoted
                notice(f"{what}. Trying again in {duration(seconds)} ({retries.standing(outcome)}).")
                sleep(seconds)
            else:
                # Raised away from the SDK's exception, which holds the request and so the key.
                raise CallFailed(outcome, retries.count + 1)

    def _text_for(self, request: Request) -> Completion:
        completion = self._send_with_room(request)
        if completion.declined:
            raise GroundupError(self._why_declined(completion))
        if not completion.text.strip():
            advice = "Raise max_tokens or send less text" if completion.truncated else "Reword the prompt"
            raise GroundupError(
                f"{self.name} replied with no text (its reason: {completion.reason or 'none given'}). "
                f"{advice}, or try another model."
            )
        return completion

    def _send_with_room(self, request: Request | ToolRequest) -> Completion:
        completion = self.send(_with_room_to_think(request) if self._thinks else request)
        if not self._thinks and _cut_short_by_thinking(completion):
            notice(f"{self.name} thinks before it answers. Asking again, with {THINKING_TOKENS:,} tokens for that.")
            self._thinks = True
            completion = self.send(_with_room_to_think(request))
        # Cut short, this model's thinking would pass for its answer.
        self._thinks |= completion.unmarked_thinking
        return completion

    def _adapt(self, request: Request | ToolRequest, arguments: dict[str, Any], complaint: str) -> str:
        """Learn from a server's complaint, and say what changes. With nothing to learn, return no text.

        It goes by the arguments that were sent, since another thread may have learnt the same in the meantime.
        """
        switches = _switches_from(self._endpoint.known.switches, arguments)
        switch = switches[0].arguments if switches else {}
        think = isinstance(request, ToolRequest) and request.think and not switch
        if name := _rejected_argument(complaint, arguments.keys() - switch.keys()):
            self._rejected[think] |= LOGPROBS if name in LOGPROBS else {name}
            return f"does not accept `{name}`. Asking again without it"
        if think and self._switches and NO_TOOLS_WHILE_THINKING.search(complaint) and "tools" in arguments:
            self._can_think_with_tools = False
            return "cannot think while it has tools. Asking again, with thinking off"
        if switch and _rejects_switch(complaint):
            self._switches = _switches_left(switches, complaint)
            if self._switches:
                return "cannot turn thinking off in the usual way. Asking again, for as little as it allows"
            return f"does not accept `{next(iter(switch))}`. Asking again without it"
        return ""

    def _why_declined(self, completion: Completion) -> str:
        reason = f' Its reason: "{quote(completion.refusal, self._endpoint.key)}"' if completion.refusal else ""
        advice = "Reword it, or try another model."
        if completion.refusal.startswith("reasoning_extraction"):
            advice = (
                "It may refuse a prompt that asks it to write out its reasoning, as a THOUGHT: line does. "
                "Take that out of the prompt, or set GROUNDUP_MODEL=local."
            )
        return f"{self.name} declined to answer this request.{reason} {advice}"

    def _arguments(self, request: Request | ToolRequest) -> dict[str, Any]:
        dialect = self._dialect
        arguments = dialect.tool_arguments(request) if isinstance(request, ToolRequest) else dialect.arguments(request)
        think = isinstance(request, ToolRequest) and request.think
        if self._switches and (not think or "tools" in arguments and not self._can_think_with_tools):
            arguments |= self._switches[0].arguments  # thinking would use up max_tokens
            think = False
        for name in self._rejected[think] & arguments.keys():
            value = arguments.pop(name)
            if stand_in := STAND_INS[name]:
                arguments[stand_in] = value
        return arguments

    def _try_once(self, arguments: dict[str, Any]) -> Completion | Failure:
        if not self._endpoint.is_paid:
            return self._exchange(arguments)
        spending.meter.reserve()
        outcome = self._exchange(arguments)
        if isinstance(outcome, Completion):
            spending.meter.record(outcome.input_tokens, outcome.output_tokens)
        elif not outcome.maybe_billed:
            spending.meter.refund()
        return outcome

    def _exchange(self, arguments: dict[str, Any]) -> Completion | Failure:
        try:
            response = self._dialect.create(**arguments)
        except self._dialect.sdk.APIError as error:
            return diagnose(error, self._dialect.sdk, self._endpoint)
        except JSONDecodeError:
            return unreadable(self._endpoint)
        try:
            return self._dialect.read(response)
        except (AttributeError, LookupError, TypeError, ValueError):  # the SDKs do not validate what they receive
            return unreadable(self._endpoint, getattr(response, "error", None))


_model_at = lru_cache(maxsize=8)(RemoteModel)


def _rejected_argument(complaint: str, names: set[str]) -> str | None:
    if not UNSUPPORTED.search(complaint):
        return None
    return next((word for word in re.findall(r"\w+", complaint) if word in STAND_INS and word in names), None)


def _rejects_switch(complaint: str) -> bool:
    """Say whether a server's complaint is about the switch, and not about thinking that was sent back to it."""
    return bool(ABOUT_THINKING.search(complaint)) and not ABOUT_THE_MESSAGES.search(complaint)


def _switches_from(switches: tuple[Switch, ...], arguments: dict[str, Any]) -> tuple[Switch, ...]:
    """Return the switch that is among a request's arguments, and those that come after it."""
    return tuple(dropwhile(lambda switch: not switch.arguments.items() <= arguments.items(), switches))


def _switches_left(switches: tuple[Switch, ...], complaint: str) -> tuple[Switch, ...]:
    """Return what is worth trying, now that the first of them has been rejected."""
    return tuple(dropwhile(lambda switch: not re.search(rf"\b{switch.word}\b", complaint), switches[1:]))


def _cut_short_by_thinking(completion: Completion) -> bool:
    said_nothing = not completion.text.strip() and not completion.calls_tools
    return completion.thought and not completion.declined and (completion.truncated or said_nothing)


def _with_room_to_think(request: Request | ToolRequest) -> Request | ToolRequest:
    """Stop strings stay on our side, since a server may match them inside the thinking."""
    if isinstance(request, Request):
        request = replace(request, stop=())
    return replace(request, max_tokens=request.max_tokens + THINKING_TOKENS)
