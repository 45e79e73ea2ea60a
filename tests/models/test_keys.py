"""A key goes to the address that it was set for, and nowhere else."""

import base64
from pathlib import Path

import pytest
from scripted_server import (
    KEY,
    KEY_SETTINGS,
    both_sdks,
    error_from,
    every_provider,
    failure,
    paid_providers,
    reply,
    scripted_server,
)

from groundup.models import ask
from groundup.models.remote import spending
from groundup.models.remote.providers import PROVIDERS, read_endpoint
from groundup.stores.address import parse_address
from groundup.workspace.doctor import provider as doctor
from groundup.workspace.doctor.redaction import redact

# All that the two SDKs read from the environment and can put in a request.
AMBIENT = dict.fromkeys(KEY_SETTINGS.values(), KEY) | {
    "ANTHROPIC_AUTH_TOKEN": "5ecret-token",
    "ANTHROPIC_PROFILE": "5ecret-profile",
    "ANTHROPIC_CUSTOM_HEADERS": "X-Api-Key: 5ecret\nAuthorization: Bearer 5ecret\nanthropic-workspace-id: 5ecret",
    "OPENAI_ADMIN_KEY": "5ecret-admin",
    "OPENAI_ORG_ID": "5ecret-org",
    "OPENAI_PROJECT_ID": "5ecret-project",
    "OPENAI_CUSTOM_HEADERS": "Helicone-Auth: 5ecret\nauthorization: Bearer 5ecret\nCookie: 5ecret",
}


@pytest.fixture
def ambient(server, monkeypatch):
    for name, value in AMBIENT.items():
        monkeypatch.setenv(name, value)


def write_env(**settings):
    lines = [f"GROUNDUP_{name.upper()}={value}" for name, value in settings.items()]
    Path(".env").write_text("\n".join(lines), encoding="utf-8")


def key_sent(server):
    [header] = server.requests[-1].headers.get_all("Authorization")
    return header.removeprefix("Bearer ")


@every_provider
@pytest.mark.parametrize("room_key", ["", "xxx", "changeme", "your-key-here", "open-sesame"])
def test_a_room_gets_nothing_of_the_learners_own(use, server, ambient, provider, room_key):
    use(provider, reply(provider), base_url=f"{server.url}/room/v1", room_key=room_key, max_calls=0)
    assert ask("Hi") == "Hello"
    assert "5ecret" not in str(server.requests[0].headers)
    assert key_sent(server) == (room_key if room_key == "open-sesame" else "none")


@pytest.mark.parametrize(("provider", "key"), [("ollama", "none"), ("sarvam", "for-sarvam")])
def test_one_provider_gets_nothing_of_anothers(use, server, ambient, provider, key):
    use(provider, reply(provider), key=key)
    ask("Hi")
    assert "5ecret" not in str(server.requests[0].headers) and key_sent(server) == key


@pytest.mark.parametrize(
    ("provider", "own"),
    [("openai", {"openai-organization", "openai-project"}), ("anthropic", {"anthropic-workspace-id"})],
)
def test_a_provider_gets_its_key_and_its_own_headers_but_none_meant_for_a_proxy(use, server, ambient, provider, own):
    use(provider, reply(provider), key="the-chosen-one")
    ask("Hi")
    assert key_sent(server) == "the-chosen-one"
    assert {name.lower() for name, value in server.requests[0].headers.items() if "5ecret" in value} == own


@both_sdks
def test_the_sdks_own_setting_cannot_move_the_key(use, server, monkeypatch, provider):
    monkeypatch.setenv(f"{provider.upper()}_BASE_URL", f"{server.url}/elsewhere")
    use(provider, reply(provider))
    ask("Hi")
    assert server.requests[0].path.startswith(f"/{provider}/")


@paid_providers
def test_a_server_that_wants_a_key_is_told_apart_from_the_provider(use, server, provider):
    use(provider, failure(401), base_url=f"{server.url}/gateway/v1")
    message = error_from()
    assert all(name in message for name in ("GROUNDUP_ROOM_KEY", "GROUNDUP_GATEWAY_KEY", KEY_SETTINGS[provider]))
    assert len(server.requests) == 1


@every_provider
def test_a_rooms_key_is_free_and_stands_in_for_the_learners_own(use, server, provider, capsys):
    use(provider, reply(provider), failure(401), base_url=f"{server.url}/room/v1", room_key="open-sesame", max_calls=0)
    assert ask("Hi") == "Hello"
    assert "open-sesame" in str(server.requests[0].headers) and KEY not in str(server.requests[0].headers)
    assert "Paid" not in capsys.readouterr().err
    assert "Check that GROUNDUP_ROOM_KEY" in error_from()


@paid_providers
def test_a_rooms_key_neither_reaches_a_provider_nor_lifts_the_cap(use, server, provider):
    use(provider, reply(provider), room_key="open-sesame", max_calls=1)
    ask("Hi")
    assert "open-sesame" not in str(server.requests[0].headers)
    assert "GROUNDUP_MAX_CALLS" in error_from()


@every_provider
def test_a_gateways_key_is_counted_and_capped(use, server, provider, capsys):
    use(provider, reply(provider), base_url=f"{server.url}/gateway/v1", gateway_key="toll", max_calls=1)
    ask("Hi")
    assert key_sent(server) == "toll" and "Paid calls so far: 1 of at most 1" in capsys.readouterr().err
    assert "GROUNDUP_MAX_CALLS" in error_from()


@every_provider
def test_a_gateways_key_does_not_reach_the_provider(use, server, provider):
    use(provider, reply(provider), gateway_key="toll")
    ask("Hi")
    assert "toll" not in str(server.requests[0].headers)


@pytest.mark.parametrize("room_key", ["open-sesame", "changeme"])
def test_a_rooms_lines_pasted_beside_a_gateways_key_send_nothing(use, server, room_key):
    use("openai")
    write_env(gateway_key="5ecret", base_url=f"{server.url}/room/v1", room_key=room_key)
    assert "are both set" in error_from()
    assert server.requests == []


@pytest.mark.parametrize(
    ("in_environment", "in_file", "sent"),
    [
        ({"base_url": "here"}, {"base_url": "there", "gateway_key": "toll"}, "none"),
        ({"base_url": "here"}, {"base_url": "there", "room_key": "door"}, "none"),
        ({"base_url": "here", "room_key": "door"}, {"base_url": "there", "gateway_key": "toll"}, "door"),
        ({"gateway_key": "toll"}, {"base_url": "here"}, "none"),
        ({"base_url": "here"}, {"gateway_key": "toll"}, "none"),
        ({"base_url": "here"}, {"room_key": "door"}, "door"),
        ({"base_url": "here"}, {"base_url": "here/", "gateway_key": "toll"}, "toll"),
        ({}, {"base_url": "here", "gateway_key": "toll"}, "toll"),
        ({}, {"base_url": "here", "gateway_key": "your-key-here", "room_key": "door"}, "door"),
    ],
)
def test_a_key_does_not_follow_an_address_that_was_set_elsewhere(use, server, in_environment, in_file, sent):
    def in_full(settings):
        return {name: f"{server.url}/{value}" if name == "base_url" else value for name, value in settings.items()}

    use("openai", reply("openai"), **in_full(in_environment))
    write_env(**in_full(in_file))
    ask("Hi")
    assert (key_sent(server), spending.meter.calls) == (sent, sent == "toll")


@both_sdks
def test_a_password_in_the_address_goes_there(use, server, ambient, provider):
    use(provider, reply(provider), base_url=server.url.replace("//", "//me:word@"))
    ask("Hi")
    assert key_sent(server) == f"Basic {base64.b64encode(b'me:word').decode()}"


@both_sdks
@pytest.mark.parametrize("status", [301, 302, 307, 308])
def test_a_redirect_is_not_followed(use, server, provider, status):
    with scripted_server() as other:
        other.script.append(reply(provider))
        use(provider, (status, "", {"Location": f"{other.url}/v1"}))
        assert "pointed to another address" in error_from()
    assert (other.requests, len(server.requests), spending.meter.calls) == ([], 1, 0)


# The next two only read settings, and connect to nothing.


@pytest.mark.parametrize(
    ("provider", "url"),
    [
        ("openai", "https://api.openai.com"),
        ("openai", "HTTPS://API.OpenAI.com.:443/v1"),
        ("openai", "http://api.openai.com/v1"),
        ("anthropic", "https://api.anthropic.com/v1"),
        ("anthropic", "http://api.anthropic.com:80"),
        ("sarvam", "http://api.sarvam.ai"),
    ],
)
def test_a_providers_address_in_any_spelling_is_its_own_and_encrypted(monkeypatch, provider, url):
    monkeypatch.setenv(KEY_SETTINGS[provider], KEY)
    monkeypatch.setenv("GROUNDUP_ROOM_KEY", "open-sesame")
    endpoint = read_endpoint(provider, "tiny", url)
    assert (endpoint.url, endpoint.key, endpoint.is_paid) == (PROVIDERS[provider].url, KEY, True)


@pytest.mark.parametrize(
    ("provider", "url"),
    [
        ("openai", "https://api.openai.com.example/v1"),
        ("openai", "https://api.openai.com@room.example/v1"),
        ("openai", "https://room.example/api.openai.com/v1"),
        ("openai", "https://api.openai.com:8443/v1"),
        ("openai", "https://api.sarvam.ai/v1"),
        ("ollama", "https://localhost:11434/v1"),
    ],
)
def test_an_address_that_only_looks_like_the_providers_gets_no_key(monkeypatch, provider, url):
    for name in KEY_SETTINGS.values():
        monkeypatch.setenv(name, KEY)
    endpoint = read_endpoint(provider, "tiny", url)
    assert (endpoint.url, endpoint.key) == (url, "")


@both_sdks
@pytest.mark.parametrize(("gateway_key", "last_part"), [("", ("messages", "completions")), ("toll", ("models",))])
def test_the_doctor_sends_no_personal_key_and_pays_no_gateway(use, server, ambient, provider, gateway_key, last_part):
    answer = (200, {"data": [{"id": "tiny"}]}, {}) if gateway_key else reply(provider)
    use(provider, answer, base_url=f"{server.url}/other/v1", gateway_key=gateway_key, retry_seconds=0)
    findings = list(doctor.connection(call=False))
    [request] = server.requests
    assert findings[-1].level == "ok" and request.path.endswith(last_part) and "5ecret" not in str(request.headers)
    assert ("unencrypted" in str(findings)) == bool(gateway_key)


def test_the_doctor_says_why_a_gateways_key_is_not_sent(use, server):
    use("openai", failure(401), gateway_key="toll", retry_seconds=0)
    write_env(base_url=f"{server.url}/gateway/v1")
    assert "GROUNDUP_GATEWAY_KEY is not sent" in str(list(doctor.connection(call=False)))


def test_the_doctor_knows_the_gateways_key_and_hides_it():
    write_env(gateway_key="toll-5ecret", store_key="5ecret-store", store_url="http://127.0.0.1:1", device="cpu")
    assert [finding.level for finding in doctor.settings()] == ["ok"]
    assert redact("no to toll-5ecret or 5ecret-store") == "no to [hidden] or [hidden]"
    write_env(gatway_key="toll-5ecret")
    assert "Did you mean GROUNDUP_GATEWAY_KEY?" in str(list(doctor.settings()))


@pytest.mark.parametrize(("kind", "header"), [("chroma", "x-chroma-token"), ("qdrant", "api-key")])
def test_a_stores_key_goes_only_to_the_address_that_is_set_with_it(kind, header):
    def headers(url):
        return parse_address(f"{kind}:{url}").headers()

    write_env(store_key="mine")
    assert headers("https://vectors.example") == {}
    write_env(store_key="mine", store_url="https://Vectors.example/")
    assert headers("https://vectors.example") == {header: "mine"}
    for other in ("http://vectors.example", "https://vectors.example:8000", "https://room.example"):
        assert headers(other) == {}
