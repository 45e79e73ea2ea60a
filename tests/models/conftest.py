from dataclasses import replace

import pytest
from scripted_server import KEY, KEY_SETTINGS, scripted_server

from groundup.models import hub
from groundup.models.hub import model_files
from groundup.models.remote import model as remote
from groundup.models.remote import providers, spending


@pytest.fixture(scope="session")
def small_gguf(tmp_path_factory):
    """The 135M model, converted as the default one is."""
    from groundup.models.hub.quantize import quantizer, write_gguf

    quantize = quantizer() or pytest.skip("this system's build of llama.cpp exports no quantizer")
    file = tmp_path_factory.mktemp("gguf") / "small.gguf"
    write_gguf(hub.fetch(model_files.TEST_CHAT_MODEL), file, quantize)
    return file


@pytest.fixture
def server(tmp_path, monkeypatch):
    """Stands at every provider's own address, so that no test can reach a live service."""
    monkeypatch.setattr(spending, "meter", spending.Meter())
    remote._model_at.cache_clear()
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".env").touch()
    for name in KEY_SETTINGS.values():
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("GROUNDUP_REPLAY", "off")
    with scripted_server() as server:
        for name, known in providers.PROVIDERS.items():
            path = f"/{name}" if name == "anthropic" else f"/{name}/v1"
            monkeypatch.setitem(providers.PROVIDERS, name, replace(known, url=server.url + path))
        monkeypatch.setattr(remote, "sleep", server.waits.append)
        yield server


@pytest.fixture
def use(server, monkeypatch):
    def use(provider, *script, key=KEY, **settings):
        server.script[:] = script
        monkeypatch.setenv("GROUNDUP_MODEL", f"{provider}:tiny")
        if key and provider in KEY_SETTINGS:
            monkeypatch.setenv(KEY_SETTINGS[provider], key)
        for name, value in settings.items():
            monkeypatch.setenv(f"GROUNDUP_{name.upper()}", str(value))

    return use
