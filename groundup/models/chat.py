"""`ask`: the one door to a chat model."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import asdict, replace
from typing import TypeVar

from groundup.models import hub
from groundup.models.blocks import BlockMessage, ToolRequest
from groundup.models.cancelling import chat_call
from groundup.models.choice import Choice, choose
from groundup.models.hub import model_files
from groundup.models.replay import recordings, tally
from groundup.models.request import ChatModel, Message, Reply, Request, TokenRequest, Tokens, cut_at_stop
from groundup.models.thinking import without_thinking
from groundup.state.errors import GroundupError, quiet_interrupt
from groundup.state.notices import warn
from groundup.state.scoped import holding

Model = TypeVar("Model", bound=ChatModel | str)
_override: ContextVar[ChatModel | str | None] = ContextVar("model", default=None)
_kept: ContextVar[list[list[Message]] | None] = ContextVar("prompts", default=None)


@quiet_interrupt()
def ask(
    prompt_or_messages: str | Sequence[Message],
    *,
    system: str | None = None,
    max_tokens: int = 200,
    temperature: float = 0.0,
    stop: Sequence[str] = (),
    seed: int = 0,
) -> str:
    """Return the model's reply to a prompt, or to a list of messages.

    The reply ends before the first `stop` string, or after `max_tokens` tokens. A request that
    was made before, exactly, is replayed. White space at the ends of a message is dropped first.
    """
    messages = _as_messages(prompt_or_messages, system)
    stop = (stop,) if isinstance(stop, str) else tuple(stop or ())
    check_settings(max_tokens, temperature, seed)
    if not all(isinstance(mark, str) and mark for mark in stop):
        raise GroundupError(f"stop must be a list of strings, none of them empty, not {list(stop)!r}.")
    model = current_model()
    written = Request(model.name, messages, max_tokens, float(temperature), stop, seed)
    request = replace(written, messages=list(map(stripped, messages)))
    if request != written:
        recordings.refile(written.key, request.key)
    if (kept := _kept.get()) is not None:
        kept.append(list(request.messages))
    return reply_of(model, request).text


@quiet_interrupt()
def first_tokens(prompt_or_messages: str | Sequence[Message]) -> Tokens:
    """Return the ten tokens that the model thinks likeliest to begin its reply, best first, each with its score.

    A score is the natural logarithm of the token's probability. Some providers keep those to themselves:
    then the result is only the reply's first word, with a score of 0. It is recorded as a reply is.
    """
    model = current_model()
    request = TokenRequest(model.name, list(map(stripped, _as_messages(prompt_or_messages, None))), max_tokens=16)
    if (kept := _kept.get()) is not None:
        kept.append(list(request.messages))
    if not isinstance(model, Choice):
        with chat_call():
            tokens = model.first_tokens(request)
        tally.count(model.name, "scripted")
        return tokens

    def run() -> Reply:
        best_first = sorted(model.connect().first_tokens(request).items(), key=lambda pair: -pair[1])
        return Reply(json.dumps({token: round(score, 4) for token, score in best_first}))

    return dict(json.loads(replay_or_run(model, request, run).text))


@contextmanager
def keeping_prompts() -> Iterator[list[list[Message]]]:
    """Yield a list that gains the messages of each call to `ask` inside the block, as the model gets them."""
    prompts: list[list[Message]] = []
    with holding(_kept, prompts):
        yield prompts


def stripped(message: BlockMessage) -> BlockMessage:
    """Return a message without white space at its ends. Blocks stay as they are: a model's own go back untouched."""
    return message | {"content": message["content"].strip()} if isinstance(message["content"], str) else message


def check_settings(max_tokens: object, temperature: object, seed: object) -> None:
    if not isinstance(max_tokens, int) or max_tokens < 1:
        raise GroundupError(f"max_tokens must be a whole number of at least 1, not {max_tokens!r}.")
    if not isinstance(temperature, int | float) or not temperature >= 0:
        raise GroundupError(f"temperature must be a number, 0 or more, not {temperature!r}.")
    if not isinstance(seed, int):
        raise GroundupError(f"seed must be a whole number, not {seed!r}.")


def reply_of(model: ChatModel | Choice, request: Request) -> Reply:
    """Return what `ask` returns, and whether it was cut off."""
    if isinstance(model, Choice):
        reply = replay_or_run(model, request, lambda: model.connect().complete(request))
        reply = Reply(without_thinking(reply.text), reply.truncated)  # a cached one may still hold its draft
    else:
        with chat_call():
            reply = model.complete(request)
        tally.count(model.name, "scripted")
    if reply.truncated:
        warn_cut_off(request.max_tokens)
    return Reply(cut_at_stop(reply.text, request.stop).strip(), reply.truncated)


def warn_cut_off(max_tokens: int) -> None:
    warn(f"A reply was cut off at its limit of {max_tokens} tokens (max_tokens).")


@contextmanager
def use_model(model: Model) -> Iterator[Model]:
    """Inside the block, `ask` uses this model: a `Scripted` one, or a GROUNDUP_MODEL value such as "local"."""
    with holding(_override, model):
        yield model


def current_model() -> ChatModel | Choice:
    """Return what `ask` would use now."""
    model = _override.get()
    return choose(model) if model is None or isinstance(model, str) else model


def replay_or_run(choice: Choice, request: Request | ToolRequest, run: Callable[[], Reply]) -> Reply:
    """Return the recorded reply to exactly this request. With none, call `run`, and keep its reply."""
    if record := recordings.look_up("replies", [request.key]).get(request.key):
        tally.count(choice.model_id, "replayed")
        return Reply(record["text"], record["truncated"])
    if choice.model_id == model_files.DEFAULT_CHAT_MODEL and recordings.replay_mode() != "off":
        recordings.announce_miss(str(request.messages[-1]["content"]))
    if not recordings.may_run_live():
        raise recordings.no_recording(
            f"No recorded reply of {choice.model_id} matches this request.\n"
            "A recording needs exactly the same messages and settings.\n"
            f"Its last message ends: {str(request.messages[-1]['content'])[-120:]!r}"
        )
    if choice.provider == "local":
        hub.require_consent(choice.model_id)
    with chat_call():
        reply = run()
    tally.count(choice.model_id, "live")
    if recordings.replay_mode() == "on":
        recordings.own_cache("replies").put(request.key, asdict(request) | reply._asdict())
    return reply


def _as_messages(prompt: object, system: str | None) -> list[Message]:
    messages = [{"role": "user", "content": prompt}] if isinstance(prompt, str) else prompt
    if not isinstance(messages, list | tuple) or not messages:
        raise GroundupError(
            f"ask takes a string or a list of messages, and was given {repr(prompt)[:80]}. "
            "If a function of yours builds the prompt, check that it ends with `return`."
        )
    if system and str(system).strip():
        messages = [{"role": "system", "content": system}, *messages]
    for message in messages:
        if (
            not isinstance(message, dict)
            or message.get("role") not in ("system", "user", "assistant")
            or not isinstance(message.get("content"), str)
        ):
            raise GroundupError(
                f'{repr(message)[:80]} is not a message. Write {{"role": "user", "content": "some text"}}; '
                "the role is system, user or assistant."
            )
    return [{"role": message["role"], "content": message["content"]} for message in messages]
