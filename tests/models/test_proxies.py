"""The proxy is a second server on loopback, so a request for another host never leaves this machine."""

import os
import socket
import traceback

import pytest
from scripted_server import both_sdks, error_from, reply, scripted_server

from groundup import GroundupError
from groundup.models import ask, ask_with_tools, hub, proxies, tokens
from groundup.models.hub import model_files

ELSEWHERE = "http://room.invalid:8080/v1"
SOCKS = [f"{scheme}://me:5ecret@127.0.0.1:1080" for scheme in ("socks", "socks4", "socks5", "socks5h")]


@pytest.fixture(autouse=True)
def known_network(monkeypatch):
    """No proxy, no support for SOCKS, and no name that needs a name server."""
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setattr(proxies, "find_spec", lambda _: None)
    hosts, look_up = {"localhost": "127.0.0.1", "my-laptop": "127.0.1.1"}, socket.getaddrinfo

    def from_hosts(host, port, family=0, type=0, proto=0, flags=0):
        return look_up(hosts.get(host, host), port, family, type, proto, socket.AI_NUMERICHOST)

    monkeypatch.setattr(socket, "getaddrinfo", from_hosts)


@pytest.fixture
def proxy(monkeypatch):
    with scripted_server() as proxy:
        monkeypatch.setenv("HTTP_PROXY", proxy.url)
        yield proxy


@pytest.mark.parametrize(
    "host",
    [
        *("localhost", "LOCALHOST.", "models.localhost", "localhost.localdomain", "my-laptop", "me:pw@127.0.0.1"),
        *("127.8.9.10", "0.0.0.0", "[::1]", "[0:0:0:0:0:0:0:1]", "[::ffff:127.0.0.1]", "[::]"),
        *(("127.1", "2130706433") if os.name != "nt" else ()),
    ],
)
def test_this_machine_is_known_in_every_spelling(monkeypatch, host):
    monkeypatch.setenv("ALL_PROXY", "http://127.0.0.1:3128")
    assert proxies.proxy_setting(f"http://{host}:8080/v1") == ""


@pytest.mark.parametrize(
    "host", ["192.0.2.7", "[2001:db8::1]", "localhost.invalid", "127.0.0.1.invalid", "nolocalhost"]
)
def test_no_other_host_is_taken_for_it(monkeypatch, host):
    monkeypatch.setenv("ALL_PROXY", "http://127.0.0.1:3128")
    assert proxies.proxy_setting(f"http://{host}:8080/v1") == "ALL_PROXY"
    monkeypatch.setenv("NO_PROXY", f"other.invalid, {host.strip('[]')}")
    assert proxies.proxy_setting(f"http://{host}:8080/v1") == ""


@both_sdks
@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_a_server_on_this_machine_is_called_directly(use, server, proxy, monkeypatch, provider, host):
    monkeypatch.setenv("ALL_PROXY", SOCKS[0])
    monkeypatch.setenv("NO_PROXY", "::1/128")  # more than one of the SDKs can read
    use(provider, *[reply(provider)] * 2, base_url=f"http://{host}:{server.server_port}/room/v1")
    before = dict(os.environ)
    assert ask("Pay is $9.") == ask_with_tools("Pay is $9.", []).content[0]["text"] == "Hello"
    assert (len(server.requests), proxy.requests, dict(os.environ)) == (2, [], before)


@both_sdks
def test_another_host_still_goes_through_the_proxy(use, proxy, monkeypatch, provider):
    monkeypatch.setenv("ALL_PROXY", SOCKS[0])  # as a Linux desktop sets it, beside the others
    use(provider, base_url=ELSEWHERE)
    proxy.script.append(reply(provider))
    assert ask("Hi") == "Hello"
    assert proxy.requests[0].path.startswith(ELSEWHERE)


@both_sdks
@pytest.mark.parametrize("address", [*SOCKS, "http://me:5ecret@proxy:port", "ftp://127.0.0.1"])
def test_a_proxy_that_cannot_be_used_is_named_without_its_password(use, monkeypatch, provider, address):
    monkeypatch.setenv("all_proxy", address)
    use(provider, base_url=ELSEWHERE)
    assert error_from().startswith("ALL_PROXY, in your environment")


def test_a_proxy_that_is_down_is_named(use, monkeypatch):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HTTP_PROXY", f"me:5ecret@127.0.0.1:{unused.getsockname()[1]}")
    use("openai", base_url=ELSEWHERE, retry_seconds=0)
    assert "through the proxy in HTTP_PROXY" in error_from()


@pytest.mark.parametrize("download", [lambda: hub.fetch(model_files.EMBEDDING_MODEL), tokens.tokenizer_file])
@pytest.mark.parametrize("address", SOCKS)
def test_a_download_names_it_too(monkeypatch, tmp_path, capsys, download, address):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.ENDPOINT", "https://hub.invalid")
    monkeypatch.setenv("ALL_PROXY", address)
    with pytest.raises(GroundupError, match="^ALL_PROXY.*SOCKS") as caught:
        download()
    assert "5ecret" not in "".join(traceback.format_exception(caught.value))
    assert "Downloading" not in capsys.readouterr().err
