"""Real servers with a real, small model: `transformers serve`, and llama.cpp and Ollama where they are installed."""

import pytest
from real_servers import PATIENCE_SECONDS, ROOM_KEY, llama_server, ollama_server, program, transformers_serve

from groundup.models import ask, ask_with_tools
from groundup.models.hub import fetch
from groundup.models.hub.model_files import TEST_CHAT_MODEL
from groundup.reference import run_native_agent
from groundup.state.errors import GroundupError
from groundup.state.notices import GroundupWarning
from groundup.workspace.doctor import provider as doctor

SERVERS = {"llama-server": llama_server, "ollama": ollama_server}
SENTENCE = "The keeper of the lighthouse climbs the stairs at dusk, and trims the lamp. "

pytestmark = pytest.mark.full


@pytest.fixture(scope="module", params=["transformers", *SERVERS])
def served(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    if request.param == "transformers":
        server = transformers_serve(fetch(TEST_CHAT_MODEL), folder)
    else:
        program(request.param)  # skips before anything is downloaded
        server = SERVERS[request.param](request.getfixturevalue("small_gguf"), folder)
    with server as settings:
        yield request.param, settings


@pytest.fixture(autouse=True)
def kind(served, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".env").touch()
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    waits = dict.fromkeys(("TIMEOUT", "RETRY_SECONDS"), str(PATIENCE_SECONDS))
    for name, value in (served[1] | waits | {"REPLAY": "off"}).items():
        monkeypatch.setenv(f"GROUNDUP_{name}", value)
    return served[0]


def test_it_answers_and_stops_where_asked(capsys):
    question = "What is the capital of France?"
    whole = ask(question, system="Answer in one sentence.", max_tokens=30, stop=["."])
    assert "Paris" in whole
    assert ask(question, system="Answer in one sentence.", stop=["Paris"]) == whole.partition("Paris")[0].strip()
    assert "does not accept" not in capsys.readouterr().err


def test_the_token_limit_is_honoured_and_reported():
    with pytest.warns(GroundupWarning, match="cut off"):
        text = ask("Write a long story about a lighthouse.", max_tokens=5)
    assert 1 <= len(text.split()) <= 5


def test_the_doctor_reaches_it():
    assert [finding.level for finding in doctor.connection(call=False)] == ["ok"]


def test_a_prompt_that_the_server_has_cached_is_not_taken_for_a_cut_one():
    prompt = f"{SENTENCE * 22}\nWhat is the capital of France?"
    with pytest.warns(GroundupWarning, match="cut off"):
        first, second = ask(prompt, max_tokens=2), ask(prompt, max_tokens=2)
    assert first == second


def test_ollama_thinks_only_when_asked_to(kind):
    if kind != "ollama":
        pytest.skip("only Ollama's template here has a place for thinking")
    turns = [ask_with_tools("What is the capital of France?", [], think=think) for think in (False, True)]
    assert [turn.content[0]["type"] for turn in turns] == ["text", "thinking"]


def worked_example(number, city, degrees):
    call = {"type": "tool_use", "id": f"call_{number}", "name": "temperature", "input": {"city": city}}
    return [
        {"role": "user", "content": f"How warm is it in {city}?"},
        {"role": "assistant", "content": [call]},
        {"role": "user", "content": [{"type": "tool_result", "tool_use_id": call["id"], "content": str(degrees)}]},
        {"role": "assistant", "content": f"It is {degrees} degrees in {city}."},
    ]


def test_the_model_calls_a_tool_and_uses_its_result(kind):
    if kind == "transformers":
        pytest.skip("it serves SmolLM2 with the model's own template, which has no tools")
    asked = []

    def temperature(city: str) -> int:
        """Returns the temperature in a city."""
        asked.append(city)
        return 37

    # So small a model calls a tool only by imitation.
    examples = [*worked_example(1, "Paris", 12), *worked_example(2, "Oslo", 4), *worked_example(3, "Lima", 21)]
    conversation = run_native_agent("How warm is it in Cairo?", [temperature], examples=examples, max_tokens=60)
    assert (asked, conversation.status) == (["Cairo"], "answered")
    assert "37" in conversation.answer


@pytest.mark.parametrize("roles", [["user"], ["user", "assistant", "user"]], ids=["one message", "a conversation"])
def test_a_prompt_beyond_the_context_is_never_answered(kind, roles):
    if kind == "transformers":
        pytest.skip("it has no context length to set")
    messages = [{"role": role, "content": "Go on."} for role in roles]
    messages[0]["content"] = SENTENCE * 120
    with pytest.raises(GroundupError, match="cut the prompt" if kind == "ollama" else "context size.*send less text"):
        ask(messages, max_tokens=2)


def test_only_the_rooms_key_opens_the_room(kind, monkeypatch):
    if kind != "llama-server":
        pytest.skip("it asks for no key")
    monkeypatch.delenv("GROUNDUP_ROOM_KEY")
    monkeypatch.setenv("OPENAI_API_KEY", ROOM_KEY)  # it would be let in, if it were sent
    with pytest.raises(GroundupError, match="It wants a key"):
        ask("Hi")
