"""One server for a room: thirty clients at once, and whose recordings are whose."""

import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from room_server import PATIENCE_SECONDS, Bucket, Slots, room_server

from groundup import ask, use_model
from groundup.models.hub.model_files import DEFAULT_CHAT_MODEL
from groundup.models.replay.recordings import NoRecording

CLIENTS = 30
RECORDED = "In one sentence, what is a rain gauge for?"
RETRY = re.compile(r"\(error 429\)\. Trying again in .* \(retry \d+; giving up after 2 minutes\)")


@pytest.fixture
def join(monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("GROUNDUP_TIMEOUT", str(PATIENCE_SECONDS))

    def join(room, model="room-model"):
        monkeypatch.setenv("GROUNDUP_MODEL", f"openai:{model}")
        monkeypatch.setenv("GROUNDUP_BASE_URL", room.url)

    return join


@pytest.mark.parametrize(
    ("limit", "retry_after"),
    [
        pytest.param(Slots(4, 0.02), 1, id="slots, Retry-After"),
        pytest.param(Bucket(5, 30), None, id="bucket"),
        pytest.param(Slots(4, 1), None, id="slow slots", marks=pytest.mark.full),
        pytest.param(Bucket(5, 2), 1, id="slow bucket, Retry-After", marks=pytest.mark.full),
    ],
)
def test_thirty_clients_all_finish_and_every_retry_is_shown(join, capsys, monkeypatch, limit, retry_after):
    monkeypatch.setenv("GROUNDUP_ROOM_KEY", "open-sesame")
    monkeypatch.setenv("GROUNDUP_MAX_CALLS", "0")
    prompts = [f"Question {number}" for number in range(CLIENTS)]
    with room_server(limit, clients=CLIENTS, retry_after=retry_after) as room, ThreadPoolExecutor(CLIENTS) as pool:
        join(room)
        replies = list(pool.map(ask, prompts))
    assert replies == [f"room heard: {prompt}" for prompt in prompts]
    assert room.served == dict.fromkeys(prompts, 1)
    assert len(room.refused) >= CLIENTS - 5
    assert len(RETRY.findall(capsys.readouterr().err)) == room.refused.total()


@pytest.mark.full
def test_thirty_processes_each_finish_an_agents_worth_of_calls(join, tmp_path, monkeypatch):
    """A client that has just been served asks again at once, and must not starve those that are waiting."""
    code = "import sys, groundup\nfor step in range(3): print(groundup.ask(f'{sys.argv[1]} {step}'))"

    def laptop(number):
        command = [sys.executable, "-c", code, str(number)]
        return subprocess.run(command, capture_output=True, text=True, timeout=2 * PATIENCE_SECONDS)

    monkeypatch.setenv("GROUNDUP_REPLAY", "off")
    with room_server(Slots(4, 2), clients=CLIENTS) as room, ThreadPoolExecutor(CLIENTS) as pool:
        join(room)
        laptops = list(pool.map(laptop, range(CLIENTS)))
    for number, done in enumerate(laptops):
        prompts = [f"{number} {step}" for step in range(3)]
        assert done.stdout.splitlines() == [f"room heard: {prompt}" for prompt in prompts], done.stderr
        assert len(RETRY.findall(done.stderr)) == sum(room.refused[prompt] for prompt in prompts)
    print(f"{room.refused.total()} retries in all, and at most {max(room.refused.values())} for one call")


@pytest.mark.parametrize("model", [DEFAULT_CHAT_MODEL, f"local:{DEFAULT_CHAT_MODEL}"])
def test_a_server_with_the_default_models_name_neither_gets_nor_replaces_its_recordings(join, monkeypatch, model):
    monkeypatch.setenv("GROUNDUP_REPLAY", "only")
    recorded = ask(RECORDED)
    with room_server() as room:
        join(room, model)
        with pytest.raises(NoRecording):
            ask(RECORDED)
        monkeypatch.setenv("GROUNDUP_REPLAY", "on")
        assert [ask(RECORDED), ask("New")] == [f"room heard: {RECORDED}", "room heard: New"]
        monkeypatch.setenv("GROUNDUP_REPLAY", "only")
        with use_model("local"):
            assert ask(RECORDED) == recorded
            with pytest.raises(NoRecording):
                ask("New")


def test_two_servers_with_one_model_name_keep_their_own_replies(join):
    with room_server(name="east") as east, room_server(name="west") as west:
        for room in (east, west, east, west):
            join(room)
            assert ask("Hi") == f"{room.name} heard: Hi"
        join(east, "another-model")
        ask("Hi")
    assert (east.served.total(), west.served.total()) == (2, 1)
