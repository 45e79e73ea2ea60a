import subprocess
import sys

import numpy as np
import pytest

from acme_datasets import MINI_CORPUS
from groundup import GroundupError, Scripted, ask, embed, model_tokens, use_model
from groundup.models import hub
from groundup.models.choice import Choice, choose
from groundup.models.hub import model_files
from groundup.models.replay import recordings
from groundup.models.replay.recordings import NoRecording
from groundup.models.request import Reply, Request, TokenRequest
from groundup.state.notices import GroundupWarning

RECORDED = "In one sentence, what is a rain gauge for?"


@pytest.fixture
def live(monkeypatch):
    """Stands where any real model would be."""
    model = Scripted(f"live {number}" for number in range(9))
    monkeypatch.setattr(Choice, "connect", lambda self: model)
    return model


def test_a_shipped_reply_needs_no_model_and_no_torch(replay_only):
    code = f"""import sys, groundup, acme_datasets
groundup.embed(acme_datasets.MINI_CORPUS)
print(groundup.ask({RECORDED!r}), {{'torch', 'transformers', 'anthropic', 'openai'}} & set(sys.modules))"""
    output = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert "rain" in output
    assert output.strip().endswith("set()")


@pytest.mark.parametrize(
    "change", [{"system": "Hi"}, {"max_tokens": 199}, {"temperature": 0.1}, {"stop": ["x"]}, {"seed": 1}]
)
def test_a_near_match_is_never_served(replay_only, change):
    with pytest.raises(NoRecording, match="GROUNDUP_REPLAY=only"):
        ask(RECORDED, **change)


def test_only_white_space_at_the_ends_of_a_message_is_ignored(replay_only):
    assert (
        ask(f"\n {RECORDED} \r\n") == ask([{"role": "user", "content": RECORDED + "\n"}], system=" ") == ask(RECORDED)
    )
    with pytest.raises(NoRecording):
        ask(RECORDED.replace(" ", "  "))


def test_a_message_is_stripped_before_it_is_sent(live):
    ask(" new\n", system="rule\n")
    assert [message["content"] for message in live.calls[0]] == ["rule", "new"]


def test_a_reply_that_was_cached_with_its_white_space_still_replays(replay_only):
    request = Request(choose().name, [{"role": "user", "content": "mine\n"}])
    recordings.own_cache("replies").put(request.key, {"text": "kept", "truncated": False})
    assert ask("mine\n") == "kept"


def test_a_reply_that_was_cached_with_its_draft_replays_without_it(replay_only):
    request = Request(choose().name, [{"role": "user", "content": "mine"}])
    recordings.own_cache("replies").put(request.key, {"text": "Perhaps 9.</think>\n7", "truncated": False})
    assert ask("mine") == "7"


def test_recordings_belong_to_their_model(live, monkeypatch):
    monkeypatch.setenv("GROUNDUP_MODEL", "ollama:other")
    assert ask(RECORDED) == "live 0"
    monkeypatch.setenv("GROUNDUP_BASE_URL", "http://127.0.0.1:1/v1")
    assert ask(RECORDED) == "live 1"


def test_a_new_reply_is_kept(live):
    assert [ask("new"), ask("new", temperature=0), ask([{"content": "new", "role": "user"}])] == ["live 0"] * 3


def test_replay_off_ignores_the_cache(live, monkeypatch):
    monkeypatch.setenv("GROUNDUP_REPLAY", "off")
    assert [ask(RECORDED), ask(RECORDED)] == ["live 0", "live 1"]


def test_a_key_alone_never_switches_the_provider(monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "present")
    assert choose().provider == "local"


@pytest.mark.parametrize(
    ("name", "value"), [("GROUNDUP_MODEL", "antropic"), ("GROUNDUP_MODEL", "openai"), ("GROUNDUP_REPLAY", "never")]
)
def test_a_bad_setting_is_named(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(GroundupError, match=name):
        ask(RECORDED)


@pytest.mark.parametrize(
    ("prompt", "settings", "words"),
    [
        (None, {}, "return"),
        ([], {}, "list of messages"),
        (["hi"], {}, "not a message"),
        ([{"role": "human", "content": "hi"}], {}, "role is"),
        ("hi", {"max_tokens": 0}, "max_tokens"),
        ("hi", {"temperature": -1}, "temperature"),
        ("hi", {"stop": [""]}, "stop"),
    ],
)
def test_a_bad_request_is_explained(prompt, settings, words):
    with pytest.raises(GroundupError, match=words):
        ask(prompt, **settings)


def test_scripted_keeps_a_copy_of_what_was_sent():
    messages = [{"role": "user", "content": "hi"}]
    with use_model(Scripted(["one STOP two"])) as model:
        assert ask(messages, system="rule", stop="STOP") == "one"
        messages[0]["content"] = "changed"
        with pytest.raises(GroundupError, match="call number 2"):
            ask("again")
    assert model.calls[0] == [{"role": "system", "content": "rule"}, {"role": "user", "content": "hi"}]


def test_a_cut_reply_warns_when_replayed_too(live, monkeypatch):
    monkeypatch.setattr(live, "complete", lambda request: Reply("half a", truncated=True))
    for _ in range(2):
        with pytest.warns(GroundupWarning, match="cut off"):
            assert ask("new") == "half a"


def test_every_shipped_reply_is_filed_under_its_own_request():
    messages = recordings.read_lines(recordings.FOLDER / "messages.jsonl")
    assert recordings.shipped("replies")
    for key, record in recordings.shipped("replies").items():
        sent = [{"role": messages[k]["role"], "content": messages[k]["content"]} for k in record["messages"]]
        settings = record["max_tokens"], record["temperature"], record["stop"], record["seed"]
        assert record["model"] == f"local:{model_files.DEFAULT_CHAT_MODEL}"
        form = TokenRequest if "count" in record else Request
        assert form(record["model"], sent, *settings).key == key


def test_shipped_embeddings_match_fresh_ones(monkeypatch):
    recorded = embed(MINI_CORPUS)
    assert not recordings.own_cache("embeddings").to_dict()
    monkeypatch.setenv("GROUNDUP_REPLAY", "off")
    assert np.allclose(recorded, embed(MINI_CORPUS), atol=1e-4)
    assert np.allclose(np.linalg.norm(recorded, axis=1), 1, atol=1e-5)


def test_embed_shapes():
    assert (embed(MINI_CORPUS[0]).shape, embed(MINI_CORPUS[:1]).shape, embed([]).shape) == ((384,), (1, 384), (0, 384))


@pytest.mark.parametrize("value", [None, {"text": "hi"}, [{"text": "hi"}], 3])
def test_embed_takes_only_text(value):
    with pytest.raises(GroundupError, match="string"):
        embed(value)


def test_a_downloaded_model_needs_no_network():
    hub.fetch(model_files.EMBEDDING_MODEL)
    code = """import sys
def forbid(event, args):
    if event in ("socket.connect", "socket.getaddrinfo"):
        print("tried to connect")
        raise OSError
sys.addaudithook(forbid)
import groundup
print(groundup.embed("a text that was never recorded").shape)"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "(384,)\n"


def test_tokens_add_up_to_the_text():
    assert "".join(model_tokens(MINI_CORPUS[0])) == MINI_CORPUS[0]


def test_a_password_in_the_address_is_never_stored():
    from groundup.models.choice import Choice

    name = Choice("openai", "small", "http://ada:pa@ss@127.0.0.1:8000/v1?key=secret").name
    assert name == "openai:small@http://127.0.0.1:8000/v1"
