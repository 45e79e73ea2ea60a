"""The form that chooses a model, against the loopback server."""

import os
import re
from pathlib import Path

import pytest
from scripted_server import KEY, failure, reply

from groundup import choose_model
from groundup.state.settings import from_file

OWN, ROOM = "The course's own, on this computer", "My class's server"


def submit(source, **fields):
    form = choose_model()
    form.source.value = source
    for name, value in fields.items():
        getattr(form, name).value = value
    form.button.click()
    return form


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_it_changes_its_own_lines_and_tries_one_call(server, encoding):
    Path(".env").write_text("# café\nGROUNDUP_MODEL=local\nGROUNDUP_MAX_CALLS=9", encoding=encoding, newline="\r\n")
    server.script[:] = [reply("anthropic", "It measures rain.")]
    form = submit("Anthropic", key=f" {KEY} ")
    assert from_file() == {"GROUNDUP_MAX_CALLS": "9", "GROUNDUP_MODEL": "anthropic", "ANTHROPIC_API_KEY": KEY}
    assert "# café" in Path(".env").read_text(encoding="utf-8")
    assert os.name == "nt" or Path(".env").stat().st_mode & 0o077 == 0
    assert [KEY in str(request.headers) for request in server.requests] == [True]
    assert "It measures rain." in form.panel.value and KEY not in form.panel.value + form.key.value


def test_a_rejected_key_is_explained_and_does_not_replace_a_saved_one(server):
    Path(".env").write_text("OPENAI_API_KEY=sk-working", encoding="utf-8")
    server.script[:] = [failure(401, f"Bad key {KEY}")]
    shown = submit("OpenAI", model="tiny", key=KEY).panel.value
    assert "Key box" in shown and "It works" not in shown and KEY not in shown
    assert from_file() == {"OPENAI_API_KEY": "sk-working"}


def test_a_file_above_the_workspace_is_left_alone(server, monkeypatch):
    above, theirs = Path(".env").resolve(), "OPENAI_API_KEY=sk-other\nDATABASE=secret\nGROUNDUP_MAX_CALLS=9\n"
    above.write_text(theirs, encoding="utf-8")
    Path("work/.groundup").mkdir(parents=True)
    monkeypatch.chdir("work")
    server.script[:] = [reply("openai")]
    submit("OpenAI", model="tiny", key=KEY)
    assert above.read_text(encoding="utf-8") == theirs
    assert from_file() == {"OPENAI_API_KEY": KEY, "GROUNDUP_MAX_CALLS": "9", "GROUNDUP_MODEL": "openai:tiny"}


def test_a_key_never_follows_a_change_of_address(server):
    server.script[:] = [reply("openai")] * 4
    for path, key in ("/one/v1", "it's\\room"), ("/one/v1", ""), ("/two/v1", ""):
        submit(ROOM, model="tiny", address=server.url + path, key=key)
    submit("OpenAI", model="tiny", key=KEY)
    sent = [(request.path.split("/")[1], request.headers.get("Authorization", "")) for request in server.requests]
    assert sent[:2] == [("one", "Bearer it's\\room")] * 2 and "room" not in sent[2][1]
    assert sent[3] == ("openai", f"Bearer {KEY}")
    assert "# GROUNDUP_ROOM_KEY=" in Path(".env").read_text(encoding="utf-8")


def test_a_key_that_was_typed_for_one_company_is_dropped_on_choosing_another(server):
    form = choose_model()
    form.source.value, form.key.value = "Anthropic", KEY
    form.source.value = "OpenAI"
    assert form.key.value == ""


@pytest.mark.parametrize(
    ("source", "fields", "cause"),
    [
        ("OpenAI", {"key": KEY}, "Type the model"),
        (ROOM, {"model": "tiny"}, "Type the server"),
        (ROOM, {"model": "tiny", "address": "the front desk"}, "The Address box is not a web address"),
        ("Anthropic", {"key": "two words"}, "The Key box holds a space"),
        ("Anthropic", {}, "Paste yours into the Key box"),
        ("Anthropic", {"key": "your-key-here"}, "placeholder"),
    ],
)
def test_a_form_with_a_slip_saves_nothing(server, source, fields, cause, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY", raising=False)
    assert cause in submit(source, **fields).panel.value
    assert from_file() == {} and server.requests == []


def test_a_setting_in_the_environment_is_named_since_it_wins(server, monkeypatch):
    monkeypatch.setenv("GROUNDUP_MODEL", "local")
    assert "GROUNDUP_MODEL is also set" in submit("Anthropic", key=KEY).panel.value
    assert server.requests == []


def choose_the_courses_own():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GROUNDUP_REPLAY", "only")  # the server's fixture turns replay off
        assert "It works" in submit(OWN).panel.value


def keys_sent(server):
    return [request.headers.get("Authorization", "").removeprefix("Bearer ") for request in server.requests]


@pytest.mark.parametrize("retyped", ["r00m", ""])
@pytest.mark.parametrize("away", ["local", "provider", "another server"])
def test_there_and_back_leaves_one_copy_of_the_key_and_uses_it(server, away, retyped):
    server.script[:] = [reply("openai")] * 5
    submit(ROOM, model="tiny", address=f"{server.url}/one/v1", key="r00m")
    for _ in range(2):
        if away == "local":
            choose_the_courses_own()
        elif away == "provider":
            submit("OpenAI", model="tiny", key=KEY)
        else:
            submit(ROOM, model="tiny", address=f"{server.url}/two/v1", key="0ther")
        assert "r00m" not in from_file().values()
        assert "It works" in submit(ROOM, model="tiny", address=f"{server.url}/one/v1/", key=retyped).panel.value
        assert keys_sent(server)[-1] == "r00m"
    text = Path(".env").read_text(encoding="utf-8")
    assert text.count("r00m") == 1 and text.count(KEY) + text.count("0ther") == (away != "local")
    assert keys_sent(server).count("r00m") == 3


def test_a_new_key_replaces_one_that_was_set_aside_and_old_copies_go(server):
    Path(".env").write_text("# GROUNDUP_ROOM_KEY='first'\n# GROUNDUP_ROOM_KEY='first'\n# mine\n", encoding="utf-8")
    server.script[:] = [reply("openai")] * 2
    submit(ROOM, model="tiny", address=f"{server.url}/one/v1", key="first")
    choose_the_courses_own()
    form = choose_model()
    form.source.value = ROOM
    assert (form.address.value, form.key.placeholder) == (f"{server.url}/one/v1", "Leave empty to keep the saved key")
    form.address.value = f"{server.url}/two/v1"
    assert form.key.placeholder == "No key is saved"
    submit(ROOM, model="tiny", key="second")
    text = Path(".env").read_text(encoding="utf-8")
    assert "first" not in text and "# mine" in text and keys_sent(server) == ["first", "second"]


@pytest.mark.parametrize(
    ("model", "key", "where"),
    [
        ("anthropic", "ANTHROPIC_API_KEY", "Anthropic"),
        ("openai:tiny", "OPENAI_API_KEY", "OpenAI"),
        ("openai:tiny", "GROUNDUP_ROOM_KEY", ROOM),
        ("openai:tiny", "GROUNDUP_GATEWAY_KEY", ROOM),
        ("anthropic:tiny", "GROUNDUP_GATEWAY_KEY", "As saved"),
    ],
)
def test_opened_again_it_shows_what_is_saved_and_saving_changes_nothing(server, model, key, where):
    provider, _, model_id = model.partition(":")
    address = f"{server.url}/own/v1" if key.startswith("GROUNDUP") else ""
    saved = {"GROUNDUP_MODEL": model, key: KEY} | ({"GROUNDUP_BASE_URL": address} if address else {})
    Path(".env").write_text("".join(f"{name}={value}\n" for name, value in saved.items()), encoding="utf-8")
    server.script[:] = [reply(provider)]
    form = choose_model()
    assert (form.source.value, form.model.value, form.address.value, form.key.value) == (where, model_id, address, "")
    form.source.value = OWN
    form.source.value = where
    form.button.click()
    assert "It works" in form.panel.value and from_file() == saved
    assert KEY in str(server.requests[0].headers)
    assert ("Paid calls so far: 1" in form.panel.value) == (key != "GROUNDUP_ROOM_KEY")


def test_another_local_model_is_shown_too():
    Path(".env").write_text("GROUNDUP_MODEL=local:some/model", encoding="utf-8")
    form = choose_model()
    assert (form.source.value, form.model.value, form.model.layout.display) == ("As saved", "some/model", None)


@pytest.mark.parametrize(
    ("status", "box"), [(401, "Key box"), (404, "Model box"), (307, "Address box"), (402, "Where box"), (400, "box")]
)
def test_an_error_names_a_box_and_no_setting(server, status, box):
    server.script[:] = [failure(status, "No")]
    shown = submit(ROOM, model="tiny", address=f"{server.url}/one/v1").panel.value
    assert box in shown and not re.search(r"GROUNDUP_|_KEY|\.env", shown)
