"""Addresses, folders, servers that fail, and the stored format."""

import json
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from filelock import FileLock

from groundup import GroundupError
from groundup.checks.toys import make_docs
from groundup.stores import StoreError, open_store
from groundup.stores.address import Address, parse_address
from groundup.stores.opening import collection_name

chromadb = pytest.importorskip("chromadb")
qdrant = pytest.importorskip("qdrant_client")

FIXTURE = json.loads((Path(__file__).parents[1] / "fixtures/formats/collection_v1.json").read_text(encoding="utf-8"))
both = pytest.mark.parametrize("kind", ["chroma", "qdrant"])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Chroma", Address("chroma")),
        ("qdrant:my vectors", Address("qdrant", folder="my vectors")),
        (r"qdrant:C:\vectors", Address("qdrant", folder=r"C:\vectors")),
        ("chroma:http://localhost:8000/", Address("chroma", url="http://localhost:8000")),
        ("qdrant:HTTPS://[::1]/under", Address("qdrant", url="https://[::1]/under")),
    ],
)
def test_an_address_is_read(text, expected):
    assert parse_address(text) == expected


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "is not a store"),
        ("faiss", "is not a store"),
        ("http://localhost:8000", "which database"),
        ("chroma:localhost:8000", "looks like a server"),
        ("chroma://localhost", "looks like a server"),
        ("chroma:http:/localhost", "looks like a server"),
        ("qdrant:http://", "host and port"),
        ("qdrant:http://localhost:port", "host and port"),
        ("qdrant:https://me:hunter2@localhost", "GROUNDUP_STORE_KEY"),
    ],
)
def test_a_faulty_address_is_named(text, words):
    with pytest.raises(StoreError, match=words) as caught:
        parse_address(text)
    assert "hunter2" not in str(caught.value)


def test_collections_stay_apart_and_outlast_their_client(address, toy_embedder):
    with open_store(address, "Pets") as first, open_store(address, "pets") as second:
        first.sync(make_docs("cat"))
        second.sync(make_docs("dog", "fish"))
        second.delete("a")
    with open_store(address, "Pets") as again:
        assert again.sync(make_docs("cat")) == (0, 0, 1)
        assert [hit.doc["text"] for hit in again.retrieve("dog")] == ["cat"]


@both
def test_a_cell_that_opens_a_folder_can_be_run_twice(kind, toy_embedder):
    with open_store(kind, "pets") as first:
        with open_store(kind, "pets") as second:
            second.sync(make_docs("cat"))
        assert first.count() == 1


@both
def test_a_folder_that_is_busy_or_is_a_file_is_named(kind, tmp_path, monkeypatch):
    monkeypatch.setattr("groundup.stores.opening.LOCK_SECONDS", 0)
    with FileLock(tmp_path / f"groundup-{kind}.lock"), pytest.raises(StoreError, match="another notebook or command"):
        open_store(f"{kind}:{tmp_path}", "pets")
    (tmp_path / "file").write_text("mine")
    with pytest.raises(StoreError, match="cannot be opened"):
        open_store(f"{kind}:{tmp_path / 'file'}", "pets")
    with pytest.raises(GroundupError, match="needs a name"):
        open_store(kind, " ")


def test_chroma_opens_beside_a_powershell_env_file_and_sends_no_telemetry():
    Path(".env").write_text("GROUNDUP_MODEL=local", encoding="utf-16")
    code = "from groundup.stores import *; print(open_store('chroma', 'a')._collection._client.get_settings())"
    assert "anonymized_telemetry=False" in subprocess.check_output([sys.executable, "-c", code], text=True)


def plant(kind, folder, metadata):
    """Write the fixture with the library alone."""
    name, keys, vectors, records = (FIXTURE[field] for field in ("name", "keys", "vectors", "records"))
    if kind == "chroma":
        with chromadb.PersistentClient(folder, chromadb.Settings(anonymized_telemetry=False, _env_file=None)) as client:
            made = client.create_collection(name, configuration={"hnsw": {"space": "cosine"}}, metadata=metadata)
            made.add(keys, vectors, records)
    else:
        client = qdrant.QdrantClient(path=str(folder))
        client.create_collection(name, qdrant.models.VectorParams(size=4, distance="Cosine"), metadata=metadata)
        client.upsert(name, qdrant.models.Batch(ids=keys, vectors=vectors, payloads=records))
        client.close()


@both
def test_format_1_opens(kind, tmp_path, toy_embedder):
    assert collection_name("pets") == FIXTURE["name"]
    plant(kind, tmp_path, FIXTURE["metadata"])
    with open_store(f"{kind}:{tmp_path}", "pets") as store:
        assert store.retrieve("puppy", 1)[0].doc["text"] == "dog"
        assert store.sync(make_docs("cat", "dog")) == (0, 0, 2)


@both
@pytest.mark.parametrize(
    ("change", "words"),
    [({"groundup_format": 2}, "newer"), ({"embedder": "other"}, "another embedder"), (None, "did not make")],
)
def test_a_collection_that_is_not_ours_is_refused(kind, change, words, tmp_path):
    plant(kind, tmp_path, change and FIXTURE["metadata"] | change)
    for _ in range(2):  # the first try must not have stamped it, or kept the folder locked
        with pytest.raises(StoreError, match=words):
            open_store(f"{kind}:{tmp_path}", "pets")


@both
def test_a_server_that_is_down_or_silent_is_named(kind, monkeypatch):
    monkeypatch.setattr("groundup.stores.address.GREETING_SECONDS", 0.2)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{ours.getsockname()[1]}"
        with pytest.raises(StoreError, match=f"{url} cannot be reached"):
            open_store(f"{kind}:{url}", "pets")
        ours.listen()
        with pytest.raises(StoreError, match=r"no reply in 0\.2 seconds"):
            open_store(f"{kind}:{url}", "pets")


def test_the_wrong_kind_of_server_is_named(chroma_server):
    with pytest.raises(StoreError, match="does not answer as a working Qdrant"):
        open_store(chroma_server.replace("chroma", "qdrant"), "pets")


@contextmanager
def empty_qdrant(key):
    """Stands in for a server with no collections. It shows where requests go, and nothing of Qdrant's own conduct."""
    paths = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            paths.append(self.path)
            self.send_response(200 if self.headers["api-key"] == key else 401)
            self.send_header("content-type", "application/json")
            self.end_headers()
            self.wfile.write(b'{"result": {"exists": false}, "status": "ok", "time": 0}')

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield f"qdrant:http://127.0.0.1:{server.server_port}/under", paths
        finally:
            server.shutdown()


@pytest.mark.filterwarnings("ignore:Api key is used with an insecure connection")
def test_qdrant_is_sent_the_key_at_the_url_given(monkeypatch):
    with empty_qdrant("right") as (address, paths):
        monkeypatch.setenv("GROUNDUP_STORE_URL", address.removeprefix("qdrant:"))
        monkeypatch.setenv("GROUNDUP_STORE_KEY", "hunter2")
        with pytest.raises(StoreError, match="valid key") as caught:
            open_store(address, "pets")
        assert "hunter2" not in str(caught.value)
        monkeypatch.setenv("GROUNDUP_STORE_KEY", "right")
        with open_store(address, "pets") as store:
            assert store.count() == 0
    assert paths[-1] == f"/under/collections/{FIXTURE['name']}/exists"


def test_a_server_on_this_machine_is_never_reached_through_a_proxy(chroma_server, toy_embedder, monkeypatch):
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.setenv("all_proxy", "socks://127.0.0.1:1080")
    with empty_qdrant(None) as (proxy, proxied), empty_qdrant(None) as (qdrant_server, _):
        monkeypatch.setenv("http_proxy", proxy.removeprefix("qdrant:").removesuffix("/under"))
        with open_store(chroma_server.replace("127.0.0.1", "localhost"), "proxied") as store:
            assert store.sync(make_docs("cat")) == (1, 0, 0)
        with open_store(qdrant_server, "proxied") as store:
            assert store.count() == 0
        assert proxied == []
        look_up = socket.getaddrinfo  # from here on, no name server is asked
        monkeypatch.setattr(socket, "getaddrinfo", lambda *place, **_: look_up(*place[:2], flags=socket.AI_NUMERICHOST))
        with open_store("qdrant:http://store.invalid:6333", "proxied") as store:  # the proxy answers for it
            assert store.count() == 0
        assert len(proxied) > 1 and all(path.startswith("http://store.invalid:6333/") for path in proxied)


@both
def test_a_proxy_that_cannot_be_used_is_named(kind, monkeypatch):
    monkeypatch.setenv("https_proxy", "socks://127.0.0.1:1080")
    with pytest.raises(GroundupError, match="^HTTPS_PROXY.*SOCKS"):
        open_store(f"{kind}:https://store.invalid", "pets")
