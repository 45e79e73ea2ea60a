"""Native tool use through the real SDKs, against a server on this machine that rejects what the APIs reject."""

import json
import threading
import traceback
from copy import deepcopy
from dataclasses import replace

import anthropic
import openai
import pytest
from strict_server import StrictServer

from groundup.models import ask_with_tools
from groundup.models.remote import model as remote
from groundup.models.remote import providers, spending
from groundup.models.tool_chat import REMOTE_TOKENS
from groundup.reference import DOCUMENT_RULE, examples_in_blocks, handbook_functions, run_native_agent, tool_schema
from groundup.state.errors import GroundupError
from groundup.state.notices import GroundupWarning, without_warnings

KEY = "sk-test-5ecret0123456789"
THOUGHT = {"type": "thinking", "thinking": " Two sums,\nthen naïve division. ", "signature": "c2ln+/=="}
OMITTED = {"type": "thinking", "thinking": "", "signature": "b3RoZXI="}
REDACTED = {"type": "redacted_thinking", "data": "c2VhbGVk"}

both_sdks = pytest.mark.parametrize("provider", ["anthropic", "openai"])
pytestmark = pytest.mark.filterwarnings("error::groundup.state.notices.GroundupWarning")


def divide(a: int, b: int = 2) -> float:
    """Divides a by b."""
    return a / b


SCHEMA = tool_schema(divide)


def text(words):
    return {"type": "text", "text": words}


def call(call_id, arguments, name="divide"):
    return {"type": "tool_use", "id": call_id, "name": name, "input": arguments}


def result(call_id, content="3.0"):
    return {"type": "tool_result", "tool_use_id": call_id, "content": content}


def tool_call(call_id, arguments, name="divide"):
    written = arguments if isinstance(arguments, str) else json.dumps(arguments)
    return {"id": call_id, "type": "function", "function": {"name": name, "arguments": written}}


def reply(provider, *blocks, reason=None, **extra):
    calls = [tool_call(block["id"], block["input"], block["name"]) for block in blocks if block["type"] == "tool_use"]
    if provider == "anthropic":
        reason = reason or ("tool_use" if calls else "end_turn")
        return {"content": list(blocks), "stop_reason": reason, "usage": {"input_tokens": 7, "output_tokens": 2}}
    words = "".join(block.get("text", "") for block in blocks)
    message = {"role": "assistant", "content": words or None, "tool_calls": calls or None} | extra
    choice = {"index": 0, "message": message, "finish_reason": reason or ("tool_calls" if calls else "stop")}
    return {"choices": [choice], "usage": {"prompt_tokens": 7, "completion_tokens": 2}}


@pytest.fixture(autouse=True)
def server(tmp_path, monkeypatch):
    """Stands at every provider's own address, so that no test can reach a live service."""
    server = StrictServer(KEY)
    for name, known in providers.PROVIDERS.items():
        url = server.url if name == "anthropic" else f"{server.url}/v1"
        monkeypatch.setitem(providers.PROVIDERS, name, replace(known, url=url))
        if known.key_setting:
            monkeypatch.setenv(known.key_setting, KEY)
    monkeypatch.setattr(remote, "sleep", lambda seconds: None)
    monkeypatch.setattr(spending, "meter", spending.Meter())
    remote._model_at.cache_clear()
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".env").touch()
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture
def use(server, monkeypatch):
    def use(provider, *script):
        server.script[:] = script
        monkeypatch.setenv("GROUNDUP_MODEL", f"{provider}:tiny")

    return use


def results_sent(body):
    """Return (id, is it an error, text) for each result in a request of either form."""
    found = []
    for message in body["messages"]:
        if message["role"] == "tool":
            found.append((message["tool_call_id"], message["content"].startswith("error: "), message["content"]))
        elif message["role"] == "user" and isinstance(message["content"], list):
            found += [(b["tool_use_id"], b.get("is_error", False), b["content"]) for b in message["content"]]
    return found


def test_what_anthropic_is_sent(use, server):
    first = [text("Both at once."), call("a", {"a": 6}), call("b", {"a": 9, "b": 3})]
    use("anthropic", reply("anthropic", *first), reply("anthropic", text("Both "), text("are 3.")))
    assert run_native_agent("Divide.", [divide], system="Be brief.").answer == "Both are 3."
    assert server.bodies[1] == {
        "model": "tiny",
        "max_tokens": REMOTE_TOKENS,
        "system": "Be brief.",
        "thinking": {"type": "disabled"},
        "tools": [SCHEMA],
        "messages": [
            {"role": "user", "content": "Divide."},
            {"role": "assistant", "content": first},
            {"role": "user", "content": [result("a"), result("b")]},
        ],
    }


def test_what_openai_is_sent(use, server):
    use("openai", reply("openai", call("a", {"a": 6}), call("b", {"a": 9, "b": 3})), reply("openai", text("3.")))
    assert run_native_agent("Divide.", [divide], system="Be brief.", seed=4).answer == "3."
    function = {"name": "divide", "description": "Divides a by b.", "parameters": SCHEMA["input_schema"]}
    calls = [tool_call("a", {"a": 6}), tool_call("b", {"a": 9, "b": 3})]
    assert server.bodies[1] == {
        "model": "tiny",
        "max_completion_tokens": REMOTE_TOKENS,
        "temperature": 0.0,
        "seed": 4,
        "reasoning_effort": "none",
        "tools": [{"type": "function", "function": function}],
        "messages": [
            {"role": "system", "content": "Be brief."},
            {"role": "user", "content": "Divide."},
            {"role": "assistant", "content": None, "tool_calls": calls},
            {"role": "tool", "tool_call_id": "a", "content": "3.0"},
            {"role": "tool", "tool_call_id": "b", "content": "3.0"},
        ],
    }


@both_sdks
def test_each_failed_call_is_reported_and_spoils_no_other(use, server, provider):
    calls = [call("a", {"a": 1, "b": 0}), call("b", {}, "add"), call("c", {"a": "six"}), call("d", {"a": 6})]
    use(provider, reply(provider, *calls), reply(provider, text("3")))
    assert run_native_agent("Divide.", [divide]).status == "answered"
    ids, errors, texts = zip(*results_sent(server.bodies[1]))
    assert (ids, errors) == (tuple("abcd"), (True, True, True, False))
    assert all(map(str.__contains__, texts, ["by zero", "The tools are: divide", "not of type 'integer'", "3.0"]))


@pytest.mark.parametrize("arguments", ['{"a": 6', "[6]", "null", "six"])
def test_arguments_that_are_no_json_object_get_an_error_and_a_second_chance(use, server, arguments):
    turns = [call("a", arguments), call("b", {"a": 6}), text("3")]
    use("openai", *(reply("openai", block) for block in turns))
    assert run_native_agent("Divide.", [divide]).answer == "3"
    assert [error for _, error, _ in results_sent(server.bodies[2])] == [True, False]
    # Some servers parse the calls in the history, so what goes back must be an object.
    assert isinstance(json.loads(server.bodies[2]["messages"][1]["tool_calls"][0]["function"]["arguments"]), dict)


def test_a_compatible_server_may_give_no_id_no_arguments_and_the_wrong_reason(use, server):
    def now() -> str:
        return "noon"

    sloppy = reply("openai", call("", "", "now"), call(None, "", "now"), reason="stop")
    use("openai", sloppy, reply("openai", text("Noon.")))
    assert run_native_agent("When?", [now]).answer == "Noon."
    ids, _, texts = zip(*results_sent(server.bodies[1]))
    assert (len(set(ids)), texts) == (2, ("noon", "noon"))


def test_thinking_goes_back_intact_and_stays_out_of_the_answer(use, server):
    first = [THOUGHT, REDACTED, text("One moment.") | {"citations": None}, call("a", {"a": 6})]
    second = [OMITTED, call("b", {"a": 3}) | {"caller": {"type": "direct"}}]
    use("anthropic", *(reply("anthropic", *blocks) for blocks in (first, second, [THOUGHT, text("1.5")])))
    assert run_native_agent("Divide twice.", [divide], think=True).answer == "1.5"
    assert [message["content"] for message in server.bodies[2]["messages"][1::2]] == [first, second]
    settings = [(body["thinking"], body["max_tokens"]) for body in server.bodies]
    assert settings == [({"type": "adaptive"}, REMOTE_TOKENS + remote.THINKING_TOKENS)] * 3


def test_a_replayed_turn_keeps_its_signature_and_costs_nothing(use, server):
    use("anthropic", reply("anthropic", THOUGHT, REDACTED, call("a", {"a": 6})), reply("anthropic", text("3")))
    assert run_native_agent("Divide.", [divide], 1, think=True).status == "step_limit"
    finished = run_native_agent("Divide.", [divide], think=True)
    assert finished.answer == "3"
    assert run_native_agent("Divide.", [divide], think=True) == finished
    assert len(server.bodies) == spending.meter.calls == 2


@both_sdks
def test_other_tools_or_settings_are_never_replayed(use, server, provider, monkeypatch):
    use(provider, reply(provider, text("Hi")))
    ask_with_tools("Hi", [SCHEMA])
    monkeypatch.setenv("GROUNDUP_REPLAY", "only")
    assert ask_with_tools("Hi", [SCHEMA]).content == [text("Hi")]
    for tools, settings in ([], {}), ([SCHEMA], {"think": True}), ([SCHEMA], {"system": "Be brief."}):
        with pytest.raises(GroundupError, match="No recorded reply"):
            ask_with_tools("Hi", tools, **settings)


def test_a_model_that_thinks_unasked_gets_room_only_when_it_runs_out(use, server):
    calling, cut = reply("anthropic", THOUGHT, call("a", {"a": 6})), reply("anthropic", THOUGHT, reason="max_tokens")
    use("anthropic", calling, cut, reply("anthropic", THOUGHT, text("3")))
    assert run_native_agent("Divide.", [divide], max_tokens=50).answer == "3"
    assert [body["max_tokens"] for body in server.bodies] == [50, 50, 50 + remote.THINKING_TOKENS]


def test_a_compatible_servers_reasoning_goes_back_in_its_own_field(use, server):
    server.extensions = "reasoning_content"
    use("sarvam", reply("openai", call("a", {"a": 6}), reasoning_content="Halve it."), reply("openai", text("3")))
    assert run_native_agent("Divide.", [divide], think=True).answer == "3"
    assert server.bodies[1]["messages"][1]["reasoning_content"] == "Halve it."
    assert "reasoning_effort" not in server.bodies[1]


def test_blank_text_is_not_sent_back_to_anthropic(use):
    use("anthropic", reply("anthropic", text("\n\n"), call("a", {"a": 6})), reply("anthropic", text("3")))
    assert run_native_agent("Divide.", [divide]).answer == "3"


def test_a_conversation_can_move_between_providers(use, server):
    server.extensions = "reasoning"
    use("openai", reply("openai", call("a", "{oops"), reasoning="Hm."))
    messages = run_native_agent("Divide.", [divide], 1).messages
    use("anthropic", reply("anthropic", THOUGHT, call("b", {"a": 6})))
    messages.append({"role": "assistant", "content": ask_with_tools(messages, [SCHEMA], think=True).content})
    messages.append({"role": "user", "content": [result("b", [text("3.0")]), text("In words, please.")]})
    use("openai", reply("openai", text("Three.")))
    assert ask_with_tools(messages, [SCHEMA]) == ([text("Three.")], "end_turn")
    assert [message["content"] for message in server.bodies[-1]["messages"][-2:]] == ["3.0", "In words, please."]


@both_sdks
def test_the_lessons_own_tools_and_examples_are_accepted(use, server, provider):
    functions = handbook_functions(library=None)
    turns = reply(provider, call("a", {"expression": "2 +"}, "calculate")), reply(provider, text("No."))
    use(provider, *(turn | {"usage": None} for turn in turns))  # 7 tokens would mean that the prompt was cut
    conversation = run_native_agent("Sum?", functions, examples=examples_in_blocks(functions), system=DOCUMENT_RULE)
    assert conversation.answer == "No."
    assert [error for _, error, _ in results_sent(server.bodies[1])] == [False] * 6 + [True]


@both_sdks
def test_no_tools_is_a_plain_chat(use, provider):
    use(provider, reply(provider, text("Hi")))
    assert run_native_agent("Hi", []).answer == "Hi"


@both_sdks
def test_the_step_limit(use, server, provider):
    use(provider, *(reply(provider, call(f"c{number}", {"a": 6})) for number in range(9)))
    conversation = run_native_agent("Divide.", [divide], max_steps=3)
    assert (conversation.answer, conversation.status, len(server.bodies)) == (None, "step_limit", 3)


@pytest.mark.parametrize(
    ("provider", "reason", "status"),
    [
        *(("anthropic", word, word) for word in ("max_tokens", "refusal", "pause_turn", "a_new_reason")),
        ("anthropic", "model_context_window_exceeded", "model_context_window_exceeded"),
        ("openai", "length", "max_tokens"),
        ("openai", "content_filter", "refusal"),
    ],
)
def test_a_turn_that_stops_short_runs_no_tool_and_is_no_answer(use, provider, reason, status):
    paid = []

    def pay(amount: int = 100) -> None:
        paid.append(amount)

    use(provider, reply(provider, text("I will"), call("a", {}, "pay"), reason=reason))
    with without_warnings():
        conversation = run_native_agent("Pay.", [pay])
    assert (conversation.answer, conversation.status, paid) == (None, status, [])


def test_openais_refusal_keeps_its_words_and_a_cut_warns(use):
    use("openai", reply("openai", refusal="I will not."), reply("openai", text("Onc"), reason="length"))
    assert ask_with_tools("Hi", [SCHEMA]) == ([text("I will not.")], "refusal")
    with pytest.warns(GroundupWarning, match="limit of 5 tokens"):
        ask_with_tools("Hi", [SCHEMA], max_tokens=5)


@both_sdks
def test_a_retry_in_the_middle_runs_no_tool_twice(use, server, provider):
    paid = []

    def pay(amount: int) -> None:
        paid.append(amount)

    use(provider, reply(provider, call("a", {"amount": 5}, "pay")), 429, 500, reply(provider, text("Paid.")))
    assert run_native_agent("Pay.", [pay]).answer == "Paid."
    assert (paid, len(server.bodies), spending.meter.calls, spending.meter.input_tokens) == ([5], 4, 2, 14)


@both_sdks
def test_the_cap_on_paid_calls_stops_the_loop(use, server, provider, monkeypatch):
    use(provider, *(reply(provider, call(f"c{number}", {"a": 6})) for number in range(9)))
    monkeypatch.setenv("GROUNDUP_MAX_CALLS", "2")
    with pytest.raises(GroundupError, match="limit of 2 paid calls"):
        run_native_agent("Divide.", [divide])
    assert len(server.bodies) == 2


@both_sdks
def test_a_wrong_key_is_named_and_never_shown(use, server, provider):
    use(provider)
    server.key = "another key"
    with pytest.raises(GroundupError, match=f"{provider.upper()}_API_KEY") as caught:
        run_native_agent("Divide.", [divide])
    assert "5ecret" not in "".join(traceback.format_exception(caught.value))


@pytest.mark.parametrize(
    ("provider", "body"),
    [
        ("anthropic", {"content": [{"type": "tool_use"}], "stop_reason": "tool_use"}),
        ("openai", {"choices": [{"message": {"tool_calls": [{"id": "a"}]}}]}),
    ],
)
def test_half_a_call_is_an_unreadable_reply(use, provider, body):
    use(provider, body)
    with pytest.raises(GroundupError, match="not a model's reply"):
        run_native_agent("Divide.", [divide])


def test_a_learner_who_drops_the_thinking_reads_the_servers_complaint(use, server):
    use("anthropic", reply("anthropic", THOUGHT, call("a", {"a": 6})))
    messages = run_native_agent("Divide.", [divide], 1, think=True).messages
    del messages[1]["content"][0]
    with pytest.raises(GroundupError, match=r"error 400.*cannot be modified"):
        ask_with_tools(messages, [SCHEMA], think=True)
    assert len(server.bodies) == 2


# The tests above mean something only if the server is strict. These spoil a good request, one way at a time.


def spoiled(body, path, value):
    """Return a copy with the value put at a path such as "messages.1.content". `...` deletes what is there."""
    *parents, last = (int(part) if part.isdecimal() else part for part in path.split("."))
    holder = body = deepcopy(body)
    for part in parents:
        holder = holder[part]
    if value is ...:
        del holder[last]
    else:
        holder[last] = value
    return body


TURN = [THOUGHT, REDACTED, call("a", {"a": 6}), call("b", {"a": 6})]
ANTHROPIC_FAULTS = [
    ("max_tokens", ..., "max_tokens: Field required"),
    ("temperature", 0, "temperature: Extra inputs"),
    ("tools.0", {"type": "function", "function": {}}, "name: Field required"),
    ("tools.0.name", "<lambda>", "should match pattern"),
    ("tools.0.input_schema.type", "string", "should be 'object'"),
    ("tools.0.input_schema.properties.a.type", "int", "schema is invalid"),
    ("tools", [SCHEMA, SCHEMA], "names must be unique"),
    ("messages.0.role", "system", "Unexpected role"),
    ("messages.0.content", [], "non-empty content"),
    ("messages.0.content", [text(" ")], "non-whitespace"),
    ("messages.0.content", [{"type": "words"}], "expected tags"),
    ("messages.1", ..., "unexpected `tool_use_id`"),
    ("messages.2", ..., "must end with a user message"),
    ("messages.1.role", "user", "can only be in `assistant`"),
    ("messages.1.content.0", ..., "cannot be modified"),
    ("messages.1.content.1", ..., "cannot be modified"),
    ("messages.1.content.0.thinking", THOUGHT["thinking"].strip(), "cannot be modified"),
    ("messages.1.content.0.signature", "forged", "cannot be modified"),
    ("messages.1.content.0.signature", ..., "signature: Field required"),
    ("messages.1.content.1.data", "forged", "cannot be modified"),
    ("messages.1.content", [REDACTED, THOUGHT, *TURN[2:]], "cannot be modified"),
    ("messages.1.content", [OMITTED, text("Hi")], "Invalid `signature`"),
    ("messages.1.content.2.input", '{"a": 6}', "valid dictionary"),
    ("messages.1.content.2.id", "a b", "id: String should match"),
    ("messages.1.content.3.id", "a", "ids must be unique"),
    ("messages.2.role", "tool", "Unexpected role"),
    ("messages.2.content", "3.0", "without `tool_result` blocks"),
    ("messages.2.content.1", ..., "without `tool_result` blocks"),
    ("messages.2.content", [text("Here:"), result("a"), result("b")], "without `tool_result` blocks"),
    ("messages.2.content.1.tool_use_id", "z", "unexpected `tool_use_id`"),
    ("messages.2.content.1.tool_use_id", "a", "single result"),
    ("messages.2.content.0.content", 3.0, "valid string"),
    ("messages.2.content.0.name", "divide", "name: Extra inputs"),
    ("messages.2.content.0", result("a", "") | {"is_error": True}, "cannot be empty"),
]
OPENAI_FAULTS = [
    ("system", "Be brief.", "system: Extra inputs"),
    ("tools", [], "empty array"),
    ("tools.0", SCHEMA, "type: Field required"),
    ("tools.0.type", "tool", "Invalid value for 'type'"),
    ("tools.0.function.name", "a b", "should match pattern"),
    ("tools.0.function.parameters.properties.a.type", "int", "schema is invalid"),
    ("messages.0.role", "human", "Invalid value for 'role'"),
    ("messages.0.content", [result("a")], "Invalid content part"),
    ("messages.1", ..., "must be a response"),
    ("messages.1", {"role": "assistant", "content": "", "tool_calls": []}, "empty array"),
    ("messages.1.tool_calls", ..., "expected a string"),
    ("messages.1.tool_calls.0.id", ..., "id: Field required"),
    ("messages.1.tool_calls.0.function.arguments", {"a": 6}, "'arguments': expected a string"),
    ("messages.2", {"role": "user", "content": "3.0"}, "must be followed by tool messages"),
    ("messages.3", ..., "must be followed by tool messages"),
    ("messages.3.tool_call_id", "z", "must be a response"),
    ("messages.3.tool_call_id", "a", "must be a response"),
    ("messages.3.content", 3.0, "expected a string"),
    ("messages.3.is_error", True, "is_error: Extra inputs"),
]


@pytest.mark.parametrize(
    ("provider", "sdk", "path", "faults"),
    [
        ("anthropic", anthropic, "/v1/messages", ANTHROPIC_FAULTS),
        ("openai", openai, "/chat/completions", OPENAI_FAULTS),
    ],
    ids=["anthropic", "openai"],
)
def test_the_server_rejects_each_fault_in_a_request_that_it_accepted(use, server, provider, sdk, path, faults):
    use(provider, reply(provider, *TURN), reply(provider, text("3")))
    assert run_native_agent("Divide.", [divide], think=True).answer == "3"
    good = server.bodies[1]
    with sdk.Client(api_key=KEY, base_url=providers.PROVIDERS[provider].url, max_retries=0) as client:
        for place, value, complaint in faults:
            with pytest.raises(sdk.BadRequestError, match=complaint):
                client.post(path, body=spoiled(good, place, value), cast_to=object)
        server.script.append(reply(provider, text("Fine.")))
        assert client.post(path, body=good, cast_to=object) == reply(provider, text("Fine."))
