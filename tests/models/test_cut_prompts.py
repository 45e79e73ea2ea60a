"""A server that reads less of a prompt than it was sent."""

import pytest
from scripted_server import both_sdks, error_from, every_provider, reply

from groundup.models import ask, ask_with_tools
from groundup.models.remote import spending
from groundup.models.remote.cut_prompts import MARGIN, fewest_tokens
from groundup.models.replay import recordings
from groundup.state.errors import GroundupError

SENTENCE = "The keeper of the lighthouse climbs the stairs at dusk, and trims the lamp. "
LONG = SENTENCE * 400  # 5,600 words
TOOLS = [{"name": "read", "input_schema": {"type": "object"}}]


def having_read(provider, tokens, **more):
    status, body, headers = reply(provider)
    usage = {"input_tokens" if provider == "anthropic" else "prompt_tokens": tokens} | more
    return status, body | {"usage": usage}, headers


@every_provider
def test_a_cut_prompt_is_an_error_and_its_reply_is_not_kept(use, server, provider):
    use(provider, having_read(provider, 4096), having_read(provider, 7000), replay="on")
    message = error_from(LONG)
    assert "cut the prompt: it read 4,096 tokens" in message
    assert ("OLLAMA_CONTEXT_LENGTH" in message) == (provider == "ollama")
    assert (len(server.requests), spending.meter.calls) == (1, provider != "ollama")
    assert ask(LONG) == "Hello" and len(server.requests) == 2


@both_sdks
def test_the_system_prompt_and_a_tools_result_count(use, provider):
    use(provider, *[having_read(provider, 40)] * 2)
    assert "cut the prompt" in error_from("Hi", system=LONG)
    messages = [
        {"role": "user", "content": "Read it."},
        {"role": "assistant", "content": [{"type": "tool_use", "id": "a", "name": "read", "input": {}}]},
        {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "a", "content": LONG}]},
    ]
    with pytest.raises(GroundupError, match="cut the prompt"):
        ask_with_tools(messages, TOOLS)


def test_text_with_no_spaces_counts(use):
    use("ollama", having_read("ollama", 2048))
    assert "cut the prompt" in error_from("员工每年有十二天带薪假期。" * 1500)


def test_a_cut_prompt_is_still_cut_when_ollama_has_it_cached(use):
    use("ollama", having_read("ollama", 4096, prompt_tokens_details={"cached_tokens": 4095}))
    assert "cut the prompt" in error_from(LONG)


@pytest.mark.parametrize(
    ("provider", "tokens", "more"),
    [
        ("anthropic", 3, {"cache_read_input_tokens": 7000}),
        ("anthropic", 3, {"cache_creation_input_tokens": 3000, "cache_read_input_tokens": 4000}),
        ("openai", 3600, {"prompt_tokens_details": {"cached_tokens": 3400}}),
        ("openai", 3, {"cache_read_input_tokens": 7000}),
        ("openai", 0, {}),
        ("openai", -1, {}),
        ("ollama", None, {}),
    ],
)
def test_tokens_that_are_cached_or_not_reported_are_not_lost(use, provider, tokens, more):
    use(provider, having_read(provider, tokens, **more))
    assert ask(LONG) == "Hello"


@pytest.mark.parametrize(
    "text", [" " * 20_000 + "Hi", "-" * 20_000, "a" * 20_000, "7" * 20_000, "| --- " * 3000, ". " * 9000, SENTENCE * 9]
)
def test_text_that_is_short_or_may_take_few_tokens_raises_no_alarm(use, text):
    use("ollama", having_read("ollama", 20))
    assert ask(text) == "Hello"


def test_earlier_thinking_which_a_template_drops_is_not_lost(use):
    use("ollama", having_read("ollama", 20))
    earlier = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": f"<think>{LONG}</think>Hello"}]
    assert ask([*earlier, {"role": "user", "content": "Again"}]) == "Hello"


def test_a_real_tokenizer_never_goes_below_the_estimate():
    splits = [record["pieces"] for record in recordings.shipped("tokens").values() if "pieces" in record]
    assert splits and all(len(pieces) >= MARGIN * fewest_tokens("".join(pieces)) for pieces in splits)
