"""`ask_with_tools`: one call for Anthropic's form of tool use, OpenAI's, and the local model's."""

import json
from collections.abc import Sequence
from dataclasses import replace

from groundup.models import smollm_form
from groundup.models.block_rules import check_conversation, check_tools
from groundup.models.blocks import BlockMessage, Schema, ToolRequest, Turn
from groundup.models.chat import check_settings, current_model, replay_or_run, reply_of, stripped, warn_cut_off
from groundup.models.choice import Choice
from groundup.models.replay import recordings, tally
from groundup.models.request import Reply
from groundup.models.scripted import Scripted
from groundup.state.errors import GroundupError, quiet_interrupt

LOCAL_TOKENS = 200  # a small model can run on for minutes
REMOTE_TOKENS = 1000  # a call that is cut off cannot be run


@quiet_interrupt()
def ask_with_tools(
    prompt_or_messages: str | Sequence[BlockMessage],
    tools: Sequence[Schema],
    *,
    system: str | None = None,
    max_tokens: int | None = None,
    temperature: float = 0.0,
    seed: int = 0,
    think: bool = False,
) -> Turn:
    """Return the model's next turn, as blocks and a stop reason, given the schemas of the tools that it may call.

    Messages, schemas and the turn are in Anthropic's form, whichever model answers. `think` lets a hosted
    model think first. A request that was made before, exactly, is replayed.
    """
    prompt = prompt_or_messages
    messages = [{"role": "user", "content": prompt}] if isinstance(prompt, str) else prompt
    model = current_model()
    is_remote = isinstance(model, Choice) and model.provider != "local"
    if max_tokens is None:
        max_tokens = REMOTE_TOKENS if is_remote else LOCAL_TOKENS
    check_conversation(messages)
    check_tools(tools)
    check_settings(max_tokens, temperature, seed)
    if not isinstance(system, str | None):
        raise GroundupError(f"system must be text, not {repr(system)[:80]}.")
    written = ToolRequest(model.name, messages, tools, system or "", max_tokens, float(temperature), seed, bool(think))
    request = replace(written, messages=list(map(stripped, messages)), system=written.system.strip())
    if isinstance(model, Scripted):
        tally.count(model.name, "scripted")
        return model.take_turn(request)
    if isinstance(model, Choice) and is_remote:
        if request != written:
            recordings.refile(written.key, request.key)
        return _remote_turn(model, request)
    return smollm_form.to_turn(reply_of(model, smollm_form.to_request(request)), request)


def _remote_turn(choice: Choice, request: ToolRequest) -> Turn:
    """The turn is cached as the text of an ordinary reply, signatures and all."""

    def run() -> Reply:
        from groundup.models.remote.model import connect

        turn = connect(choice.provider, choice.model_id, choice.base_url).take_turn(request)
        return Reply(json.dumps(turn), truncated=turn.stop_reason == "max_tokens")

    reply = replay_or_run(choice, request, run)
    if reply.truncated:
        warn_cut_off(request.max_tokens)
    return Turn(*json.loads(reply.text))
