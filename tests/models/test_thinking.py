"""Models that think: what they are sent, and what is read from their replies.

The complaints are worded as the services' documents and public bug reports quote them.
"""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from scripted_server import both_sdks, error_from, every_provider, failure, reply

from groundup.models import ask, ask_with_tools
from groundup.models.remote import model as remote
from groundup.models.remote import spending
from groundup.workspace.doctor import provider as doctor

TOOLS = [{"name": "now", "input_schema": {"type": "object"}}]
NO_EFFORT = failure(400, "Unrecognized request argument supplied: reasoning_effort")
NO_NONE = failure(
    400, "'reasoning_effort' does not support 'none' with this model. Supported values are: 'low', 'high'."
)
NO_TEMPERATURE = failure(400, "Unsupported value: 'temperature' does not support 0 with this model.")
NO_TOOLS = failure(400, "Function tools with reasoning_effort are not supported for tiny. Set it to 'none'.")
TOO_FEW = failure(400, "Could not finish the message because max_tokens or model output limit was reached.")

pytestmark = pytest.mark.filterwarnings("error::groundup.state.notices.GroundupWarning")


def sent(server, name):
    return [request.body.get(name, "absent") for request in server.requests]


@pytest.mark.parametrize("provider", ["openai", "ollama"])
@pytest.mark.parametrize("path", ["", "/gateway/v1"])
def test_thinking_is_off_with_and_without_tools_unless_it_is_asked_for(use, server, provider, path):
    use(provider, *[reply(provider)] * 3, base_url=path and server.url + path)
    ask("Hi"), ask_with_tools("Hi", TOOLS), ask_with_tools("Hi", TOOLS, think=True)
    assert sent(server, "reasoning_effort") == ["none", "none", "absent"]


@pytest.mark.parametrize(
    ("provider", "complaint", "then"),
    [
        ("openai", NO_EFFORT, "absent"),
        ("openai", NO_NONE, "low"),
        ("openai", failure(422, "reasoning_effort: Input should be 'low', 'medium' or 'high'"), "low"),
        ("openai", failure(400, "Reasoning is mandatory for this model"), "absent"),
        ("ollama", failure(400, 'think value "none" is not supported for this model'), "absent"),
    ],
)
def test_a_model_that_rejects_none_costs_one_more_request_once(use, server, provider, complaint, then):
    use(provider, complaint, reply(provider), reply(provider))
    assert [ask("Hi"), ask("Again")] == ["Hello", "Hello"]
    assert sent(server, "reasoning_effort") == ["none", then, then]


def test_a_server_that_complains_of_thinking_whatever_it_is_sent_is_quoted(use, server):
    use("openai", *[NO_NONE] * 9)
    assert "does not support 'none'" in error_from()
    assert sent(server, "reasoning_effort") == ["none", "low", "absent"]


def test_two_threads_that_meet_one_complaint_skip_no_switch(use, server, monkeypatch):
    use("openai", NO_NONE, NO_NONE, reply("openai"), reply("openai"))
    model = remote.connect("openai", "tiny")
    exchange, together = model._exchange, Barrier(2)

    def in_step(arguments):
        outcome = exchange(arguments)
        together.wait(600)
        return outcome

    monkeypatch.setattr(model, "_exchange", in_step)
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(ask, ["One", "Two"])) == ["Hello", "Hello"]
    assert sent(server, "reasoning_effort") == ["none", "none", "low", "low"]


def test_a_model_that_cannot_think_with_tools_says_so_and_keeps_its_temperature(use, server, capsys):
    use("openai", NO_TEMPERATURE, NO_TOOLS, *[reply("openai")] * 3)
    ask_with_tools("Hi", TOOLS, think=True), ask_with_tools("Again", TOOLS, think=True)
    ask_with_tools("With no tools", [], think=True)
    assert sent(server, "reasoning_effort") == ["absent", "absent", "none", "none", "absent"]
    assert sent(server, "temperature") == [0, "absent", 0, 0, "absent"]
    assert capsys.readouterr().err.count("cannot think while it has tools") == 1


def test_a_model_that_must_think_and_so_takes_no_tools_names_one_that_does(use):
    use("openai", NO_NONE, *[NO_TOOLS] * 2)
    with pytest.raises(remote.CallFailed, match="cannot be given tools here.*gpt-6-luna"):
        ask_with_tools("Hi", TOOLS)


@pytest.mark.parametrize(
    "call", [ask, lambda prompt, **limit: ask_with_tools(prompt, TOOLS, **limit).content[0]["text"]]
)
def test_a_400_for_too_few_tokens_is_given_room_and_counted(use, server, call):
    use("openai", TOO_FEW, reply("openai"))
    assert call("Hi", max_tokens=1) == "Hello"
    assert (sent(server, "max_completion_tokens"), spending.meter.calls) == ([1, 1 + remote.THINKING_TOKENS], 2)


def test_too_few_tokens_twice_is_an_error_and_once_is_no_problem_to_the_doctor(use):
    use("openai", TOO_FEW, TOO_FEW, TOO_FEW, retry_seconds=0)
    assert "Raise max_tokens" in error_from()
    assert [finding.level for finding in doctor.connection(call=True)] == ["ok"]


@pytest.mark.parametrize(
    ("complaint", "thinking", "output_config"),
    [
        ('To turn thinking off on this model, send "thinking": {"type": "between_tools"}.', "between_tools", "absent"),
        (
            '"thinking.type.disabled" is not supported for this model. Use "thinking.type.adaptive" and '
            '"output_config.effort" to control thinking behavior.',
            None,
            {"effort": "low"},
        ),
    ],
    ids=["in part", "not at all"],
)
def test_claude_thinks_as_little_as_it_can_unless_asked_to(use, server, complaint, thinking, output_config):
    use("anthropic", failure(400, complaint), *[reply("anthropic")] * 3)
    ask("Hi"), ask_with_tools("Hi", TOOLS), ask_with_tools("Hi", TOOLS, think=True)
    kinds = [request.body.get("thinking", {}).get("type") for request in server.requests]
    assert kinds == ["disabled", thinking, thinking, "adaptive"]
    assert sent(server, "output_config") == ["absent", output_config, output_config, "absent"]


def test_a_claude_with_no_adaptive_thinking_still_has_it_turned_off(use, server):
    use("anthropic", failure(400, "adaptive thinking is not supported on this model"), *[reply("anthropic")] * 2)
    ask_with_tools("Hi", TOOLS, think=True), ask("Hi")
    assert sent(server, "thinking") == [{"type": "adaptive"}, "absent", {"type": "disabled"}]


@every_provider
@pytest.mark.parametrize(
    ("written", "answer"),
    [
        ("It may be 10. END\n</think>\n\n12 weeks", "12 weeks"),
        ("</think>12 weeks", "12 weeks"),
        ("<think>10?</think>\n<think>11?</think> 12?</think>12 weeks", "12 weeks"),
        ("Models put it between <think> and </think>.", "Models put it between <think> and </think>."),
    ],
)
def test_the_answer_is_what_follows_the_thinking(use, server, provider, written, answer):
    use(provider, *[reply(provider, written)] * 2, base_url=f"{server.url}/room/v1")
    assert ask("Hi", stop=["END"]) == answer
    assert ask_with_tools("Hi", TOOLS).content == [{"type": "text", "text": answer}]


@both_sdks
def test_a_draft_and_nothing_more_is_no_answer(use, server, provider):
    use(provider, *[reply(provider, "It may be 10.</think>")] * 2, base_url=f"{server.url}/room/v1")
    assert "replied with no text" in error_from()


def test_a_model_seen_to_think_with_no_opening_tag_is_not_stopped_in_its_draft_again(use, server):
    use("ollama", *[reply("ollama", "Hm.</think>Hello")] * 2)
    assert [ask("Hi", stop=["END"]), ask("Again", stop=["END"])] == ["Hello", "Hello"]
    assert (sent(server, "stop"), sent(server, "max_tokens")) == ([["END"], "absent"], [200, 4200])


@pytest.mark.parametrize(
    "parts",
    [
        [{"type": "text", "text": "Hel"}, {"type": "text", "text": "lo"}],
        [{"type": "thinking", "thinking": [{"type": "text", "text": "Hm"}]}, {"type": "text", "text": "Hello"}],
        [{"type": "reasoning", "text": "Hm"}, {"type": "output_text", "text": "Hello"}, {"type": "reference"}],
        ["Hm</think>", {"text": "Hello"}],
    ],
)
def test_content_may_be_a_list_of_parts(use, parts):
    use("openai", *[reply("openai", parts)] * 2)
    assert ask("Hi") == "Hello"
    assert ask_with_tools("Hi", TOOLS) == ([{"type": "text", "text": "Hello"}], "end_turn")


def test_parts_that_hold_only_thinking_or_a_refusal_are_known_as_that(use):
    thinking, refusal = [{"type": "thinking", "thinking": "Hm"}], [{"type": "refusal", "refusal": "I will not."}]
    use("openai", reply("openai", thinking, cut=True), reply("openai"), reply("openai", refusal), reply("openai", []))
    assert ask("Hi") == "Hello"
    assert 'Its reason: "I will not."' in error_from()
    assert "replied with no text" in error_from()
