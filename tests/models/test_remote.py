"""The real SDKs, talking to a scripted server on this machine."""

import asyncio
import json
import random
import re
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate
from pathlib import Path
from types import SimpleNamespace

import pytest
from scripted_server import (
    KEY,
    KEY_SETTINGS,
    SILENCE,
    both_sdks,
    error_from,
    every_provider,
    failure,
    paid_providers,
    reply,
)

from groundup.models import ask, ask_with_tools
from groundup.models.cancelling import cancellable
from groundup.models.remote import retries, spending
from groundup.state.notices import GroundupWarning
from groundup.workspace.doctor import provider as doctor

EXAMPLE = Path(__file__).resolve().parents[2] / ".env.example"

pytestmark = pytest.mark.filterwarnings("error::groundup.state.notices.GroundupWarning")


def test_what_anthropic_is_sent(use, server):
    use("anthropic", reply("anthropic"))
    assert ask("Hi", system="Be brief.", temperature=0.7, stop=["END", "\n"], max_tokens=30) == "Hello"
    [request] = server.requests
    assert request.path == "/anthropic/v1/messages"
    assert KEY in str(request.headers)
    assert request.body == {
        "model": "tiny",
        "system": "Be brief.",
        "messages": [{"role": "user", "content": "Hi"}],
        "max_tokens": 30,
        "stop_sequences": ["END"],
        "thinking": {"type": "disabled"},
    }


@pytest.mark.parametrize(
    ("provider", "own"),
    [
        ("openai", {"max_completion_tokens": 30, "reasoning_effort": "none"}),
        ("ollama", {"max_tokens": 30, "reasoning_effort": "none"}),
        ("sarvam", {"max_tokens": 30, "reasoning_effort": None}),
    ],
)
def test_what_the_others_are_sent(use, server, provider, own):
    use(provider, reply(provider))
    assert ask("Hi", system="Be brief.", temperature=0.7, stop=list("12345"), max_tokens=30, seed=3) == "Hello"
    [request] = server.requests
    messages = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Hi"}]
    assert request.path == f"/{provider}/v1/chat/completions"
    assert (
        request.body
        == {"model": "tiny", "messages": messages, "temperature": 0.7, "seed": 3, "stop": list("1234")} | own
    )


@pytest.mark.parametrize(("provider", "path"), [("anthropic", "messages"), ("openai", "chat/completions")])
def test_a_server_of_ones_own_needs_no_key_and_is_free(use, server, provider, path):
    use(provider, reply(provider), key=None, base_url=f"{server.url}/room/v1/", max_calls=0)
    assert ask("Hi") == "Hello"
    assert (server.requests[0].path, server.requests[0].body["max_tokens"]) == (f"/room/v1/{path}", 200)


@every_provider
def test_thinking_before_the_text_is_left_out(use, provider):
    use(provider, reply(provider, thinking="Let me see."))
    assert ask("Hi") == "Hello"


def test_thinking_in_tags_is_left_out_and_usage_may_be_missing(use):
    status, body, headers = reply("openai", "<think>RESULT: hm</think>\n\nHello")
    use("openai", (status, body | {"usage": None}, headers))
    assert ask("Hi", stop=["RESULT:"]) == "Hello"


@both_sdks
def test_a_model_that_thinks_its_tokens_away_is_given_room(use, server, provider, capsys):
    use(provider, reply(provider, None, thinking="Hm", cut=True), reply(provider, "Hello END x"), reply(provider))
    assert [ask("Hi", stop=["END"]), ask("Again")] == ["Hello", "Hello"]
    bodies = [request.body for request in server.requests]
    assert [body.get("max_tokens") or body["max_completion_tokens"] for body in bodies] == [200, 4200, 4200]
    assert "thinks before it answers" in capsys.readouterr().err


@both_sdks
def test_room_to_think_is_given_once(use, server, provider):
    use(provider, *[reply(provider, None, thinking="Hm", cut=True)] * 2)
    assert "Raise max_tokens" in error_from()
    assert len(server.requests) == 2


@every_provider
def test_no_text_is_a_clear_error(use, provider):
    use(provider, reply(provider, None))
    assert "replied with no text" in error_from()


@pytest.mark.parametrize(("provider", "reason"), [("anthropic", "refusal"), ("openai", "content_filter")])
def test_a_declined_request_is_never_an_answer(use, provider, reason):
    use(provider, reply(provider, "Half a", reason=reason))
    assert "declined" in error_from()


@pytest.mark.parametrize(
    ("details", "words"),
    [
        (
            {"category": "cyber", "explanation": f"Not \x1b[2Jwith {KEY}."},
            r'"cyber: Not \S*with \[your key\]\." Reword',
        ),
        ({"category": "reasoning_extraction", "explanation": None}, '"reasoning_extraction" .* THOUGHT:'),
        ({"category": None, "explanation": "Not this."}, '"Not this."'),
        (None, r"this request\. Reword"),
    ],
)
def test_claudes_refusal_gives_its_own_reason_with_or_without_tools(use, capsys, details, words):
    status, body, headers = reply("anthropic", None, reason="refusal")
    use("anthropic", *[(status, body | {"stop_details": details}, headers)] * 2)
    message = error_from()
    assert re.search(words, message) and "\x1b" not in message
    assert ask_with_tools("Hi", []).stop_reason == "refusal"
    assert message in capsys.readouterr().err


@every_provider
def test_a_cut_reply_warns_unless_it_reached_a_stop_string(use, provider):
    use(provider, *[reply(provider, "One. END Tw", cut=True)] * 2)
    with pytest.warns(GroundupWarning, match="cut off"):
        assert ask("Hi") == "One. END Tw"
    assert ask("Hi", stop=["END"]) == "One."


@pytest.mark.parametrize(
    ("provider", "name", "complaint"),
    [
        ("openai", "temperature", "Unsupported value: 'temperature' does not support 0 with this model."),
        ("openai", "stop", "Unsupported parameter: 'stop' is not supported with this model."),
        ("ollama", "max_tokens", "'max_tokens' is not supported with this model. Use 'max_completion_tokens'."),
        ("anthropic", "thinking", '"thinking.type.disabled" is not supported for this model.'),
    ],
)
def test_a_rejected_argument_is_dropped_for_good(use, server, capsys, provider, name, complaint):
    use(provider, failure(400, complaint), *[reply(provider, "Hello END x")] * 2)
    assert [ask("Hi", stop=["END"]), ask("Again", stop=["END"])] == ["Hello", "Hello"]
    assert [name in request.body for request in server.requests] == [True, False, False]
    assert {"max_tokens", "max_completion_tokens"} & server.requests[-1].body.keys()
    assert f"does not accept `{name}`" in capsys.readouterr().err


@both_sdks
def test_another_bad_request_is_quoted_without_the_key(use, provider):
    use(provider, failure(400, f"temperature is above 2 for {KEY}"))
    assert '"temperature is above 2 for [your key]"' in error_from()


@every_provider
def test_a_rate_limit_is_retried_in_plain_sight(use, server, provider, capsys):
    use(provider, failure(429), failure(429, headers={"Retry-After": 9000}), reply(provider))
    assert ask("Hi") == "Hello"
    first, second = server.waits
    assert 0.5 <= first <= 1.5 and 0 <= second - retries.LONGEST_ASKED_WAIT <= 2
    shown = capsys.readouterr().err
    assert "(retry 1; giving up after 2 minutes)" in shown and f"{round(second)} seconds (retry 2;" in shown


def test_a_wait_may_be_asked_for_as_a_date(use, server):
    dates = [formatdate(time.time() + 3600, usegmt=True), formatdate(0, usegmt=True), "soon"]
    use("openai", *[failure(503, headers={"Retry-After": date}) for date in dates], reply("openai"))
    assert ask("Hi") == "Hello"
    assert [wait >= retries.LONGEST_ASKED_WAIT for wait in server.waits] == [True, False, False]


@both_sdks
def test_a_fault_is_retried_three_times_and_costs_nothing(use, server, provider, capsys):
    use(provider, *[failure(500)] * 9)
    assert "(error 500), after 4 tries" in error_from()
    assert (len(server.requests), spending.meter.calls) == (4, 0)
    assert "(retry 3 of 3)" in capsys.readouterr().err


@both_sdks
@pytest.mark.parametrize("body", [{"error": {"code": 500, "message": "@"}}, {"error": "@"}, {"detail": "@"}, "@"])
def test_a_server_of_ones_own_that_fails_twice_alike_is_quoted_and_left(use, server, provider, body):
    body = json.loads(json.dumps(body).replace("@", "System role not supported"))
    use(provider, *[(500, body, {})] * 4, base_url=f"{server.url}/room/v1")
    message = error_from()
    assert '(error 500), after 2 tries: "System role not supported". Choose another model' in message
    assert len(server.requests) == 2


def test_its_passing_fault_is_still_outlived(use):
    use("ollama", failure(500, "Slot 1 is lost."), failure(500, "Slot 2 is lost."), reply("ollama"))
    assert ask("Hi") == "Hello"


@both_sdks
@pytest.mark.parametrize("status", [200, 404, 429, 500, 502, 503])
def test_any_other_failure_gives_its_reason_and_changes_no_argument(use, server, provider, status):
    use(provider, *[failure(status, f"Reasoning \x1b[2Jis unsupported for {KEY}")] * 2, retry_seconds=0)
    assert re.search(r'"Reasoning [^\x1b]*is unsupported for \[your key\]"', error_from())
    assert len(server.requests) == 1


def test_a_cancelled_call_is_not_tried_again(use, server):
    def check():
        if server.requests:
            raise asyncio.CancelledError

    use("openai", failure(503), reply("openai"))
    with pytest.raises(asyncio.CancelledError), cancellable(check):
        ask("Hi")
    assert len(server.requests) == 1


def test_an_error_page_is_not_quoted(use):
    use("ollama", *[(500, "<html><h1>Oops</h1></html>", {"Content-Type": "text/html"})] * 4)
    assert "has a fault (error 500), after 4 tries. Wait" in error_from()


@pytest.mark.parametrize(("provider", "status"), [("openai", 429), ("ollama", 503), ("anthropic", 529)])
@pytest.mark.parametrize("headers", [{}, {"Retry-After": 0}])
def test_waiting_for_a_busy_server_ends_and_costs_nothing(use, server, provider, status, headers):
    use(provider, *[failure(status, headers=headers)] * 34)
    message = error_from()
    assert f"(error {status}), after {len(server.requests)} tries" in message and "GROUNDUP_RETRY_SECONDS" in message
    assert (sum(server.waits), spending.meter.calls) == (pytest.approx(retries.DEFAULT_PATIENCE), 0)


@pytest.mark.parametrize(("seconds", "headers"), [(0, {}), (5, {"Retry-After": 6})])
def test_a_retry_is_never_sent_sooner_than_asked_to_fit_the_limit(use, server, seconds, headers):
    use("openai", failure(429, headers=headers), retry_seconds=seconds)
    assert '(error 429): "No.". Wait' in error_from()
    assert server.waits == []


def test_a_seeded_notebook_still_waits_its_own_time_and_keeps_its_numbers(use, server):
    for _ in range(2):
        use("openai", failure(429, headers={"Retry-After": 1}), reply("openai"))
        random.seed(0)
        ask("Hi")
        assert random.random() == random.Random(0).random()
    assert len(set(server.waits)) == 2


@pytest.mark.parametrize("code", ["insufficient_quota", "credit_balance_exhausted"])
def test_an_empty_account_is_not_retried(use, server, code):
    use("openai", failure(429, code=code))
    assert "out of credit" in error_from()
    assert server.waits == []


@pytest.mark.parametrize(
    ("provider", "status", "error"),
    [
        ("anthropic", 400, {"message": "You have reached your specified API usage limits."}),
        ("anthropic", 400, {"message": "You have reached your specified workspace API usage limits."}),
        ("anthropic", 429, {"type": "rate_limit_error", "details": {"error_code": "enforced_spend_limit_reached"}}),
        (
            "anthropic",
            429,
            {"message": "You have reached your API usage limits. You will regain access on 2027-02-01."},
        ),
        ("openai", 429, {"type": "insufficient_quota", "code": "project_spend_limit_exceeded"}),
        ("openai", 429, {"type": "insufficient_quota", "code": "organization_usage_limit_exceeded"}),
        ("openai", 429, {"type": "insufficient_quota", "code": "insufficient_quota"}),
        ("openai", 400, {"code": "billing_hard_limit_reached"}),
    ],
)
def test_a_spending_limit_is_named_and_never_retried(use, server, provider, status, error):
    use(provider, *[(status, {"error": error}, {"Retry-After": 1})] * 2, retry_seconds=120)
    message = error_from()
    assert "has reached a spending limit" in message and ("2027-02-01" in message) == ("2027" in str(error))
    assert (len(server.requests), server.waits, spending.meter.calls) == (1, [], 0)
    [finding] = doctor.connection(call=False)
    assert finding.level == "PROBLEM" and "spending limit" in finding.detail


def test_a_rate_limit_that_speaks_of_usage_limits_is_still_retried(use):
    use("openai", failure(429, "Rate limit reached. See your usage limits and spend limit online."), reply("openai"))
    assert ask("Hi") == "Hello"


@pytest.mark.parametrize(
    "complaint",
    ['"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser', "tiny does not support tools"],
)
def test_a_server_that_is_not_set_up_for_tools_is_named_as_that(use, complaint):
    use("openai", failure(400, complaint))
    assert "not set up for tools" in error_from()


@paid_providers
@pytest.mark.parametrize("status", [401, 403])
def test_a_rejected_key_names_its_setting(use, server, provider, status):
    use(provider, failure(status, f"Incorrect API key provided: {KEY[:16]}***"))
    assert KEY_SETTINGS[provider] in error_from()
    assert len(server.requests) == 1


@every_provider
def test_a_retired_model_names_its_setting(use, provider):
    use(provider, failure(404))
    message = error_from()
    assert "no model called tiny" in message and "GROUNDUP_MODEL" in message
    assert ("ollama pull tiny" in message) == (provider == "ollama")


@both_sdks
def test_a_silent_server_times_out_without_a_retry(use, server, provider):
    use(provider, SILENCE, timeout=0.5)
    assert "GROUNDUP_TIMEOUT" in error_from()
    assert (server.waits, spending.meter.calls) == ([], 1)


@both_sdks
def test_a_server_that_is_down_names_its_setting_but_not_its_password(use, provider):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        use(provider, base_url=f"http://me:5ecret@127.0.0.1:{unused.getsockname()[1]}/v1")
    message = error_from()  # the port is closed now, so connections are refused
    assert "could not be reached" in message and "GROUNDUP_BASE_URL" in message


@both_sdks
@pytest.mark.parametrize(
    "response",
    [(200, "<html>Sign in</html>", {"Content-Type": "text/html"}), (200, "{", {}), (200, {"choices": []}, {})],
    ids=["sign-in page", "broken JSON", "wrong shape"],
)
def test_something_that_is_no_reply_is_a_clear_error(use, provider, response):
    use(provider, response)
    assert "not a model's reply" in error_from()


@paid_providers
def test_a_missing_key_and_the_placeholder_are_named(use, server, provider):
    use(provider, key=None)
    name = KEY_SETTINGS[provider]
    assert f"{name} is not set" in error_from()
    Path(".env").write_text(EXAMPLE.read_text(encoding="utf-8").replace(f"# {name}", name), encoding="utf-8")
    assert f"{name} still holds the placeholder" in error_from()
    assert server.requests == []


def test_a_key_is_read_from_the_env_file_each_time(use, server):
    use("openai", reply("openai"), reply("openai"), key=None)
    for key in ("sk-first", "sk-second"):
        Path(".env").write_text(f'OPENAI_API_KEY="{key}" \r\n', encoding="utf-16")
        ask("Hi")
    assert [request.headers["Authorization"] for request in server.requests] == ["Bearer sk-first", "Bearer sk-second"]


@pytest.mark.parametrize(
    ("settings", "name"),
    [
        ({"key": f"“{KEY}”"}, "OPENAI_API_KEY"),
        ({"key": f"{KEY}\nmore"}, "OPENAI_API_KEY"),
        ({"timeout": "soon"}, "GROUNDUP_TIMEOUT"),
        ({"timeout": "0"}, "GROUNDUP_TIMEOUT"),
        ({"timeout": "inf"}, "GROUNDUP_TIMEOUT"),
        ({"retry_seconds": "long"}, "GROUNDUP_RETRY_SECONDS"),
        ({"base_url": "http://127.0.0.1:1/5ecret@127.0.0.1/v1"}, "GROUNDUP_BASE_URL"),
        ({"max_calls": "-1"}, "GROUNDUP_MAX_CALLS"),
        ({"base_url": "127.0.0.1/v1"}, "GROUNDUP_BASE_URL"),
        ({"base_url": "http://127.0.0.1:port/v1"}, "GROUNDUP_BASE_URL"),
    ],
)
def test_a_bad_setting_is_named_before_anything_is_sent(use, server, settings, name):
    use("openai", **settings)
    assert error_from().startswith(name)
    assert server.requests == []


@paid_providers
def test_paid_calls_are_shown_and_capped_and_a_replay_is_free(use, server, provider, capsys, monkeypatch, tmp_path):
    monkeypatch.setenv("GROUNDUP_HOME", str(tmp_path / "home"))
    use(provider, *[reply(provider)] * 3, max_calls=2, replay="on")
    assert [ask("One"), ask("Two"), ask("One")] == ["Hello"] * 3
    assert "Paid calls so far: 2 of at most 2 (14 tokens in, 4 out)" in capsys.readouterr().err
    assert "GROUNDUP_MAX_CALLS" in error_from("Three")
    assert len(server.requests) == 2
    assert all(KEY.encode() not in path.read_bytes() for path in (tmp_path / "home").iterdir())


def test_threads_cannot_pass_the_cap(use, server):
    use("openai", *[reply("openai")] * 8, max_calls=3)
    with ThreadPoolExecutor(8) as pool:
        futures = [pool.submit(ask, "Hi") for _ in range(8)]
    assert sum(future.exception() is None for future in futures) == len(server.requests) == 3


def test_a_notebook_shows_the_count_once_for_each_cell_that_paid(use, monkeypatch, capsys):
    hooks = []
    events = SimpleNamespace(callbacks={"post_run_cell": hooks}, register=lambda _event, hook: hooks.append(hook))
    monkeypatch.setattr(spending, "kernel", lambda: SimpleNamespace(events=events))
    use("openai", reply("openai"), reply("openai"))
    ask("One"), ask("Two")
    [after_cell] = hooks
    after_cell(None), after_cell(None)
    assert capsys.readouterr().err == "Paid calls so far: 2 of at most 200 (14 tokens in, 4 out).\n"
