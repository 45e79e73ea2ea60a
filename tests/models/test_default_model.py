"""Both routes to the default model's file, against a hub on loopback."""

import hashlib
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest

from groundup.models import hub
from groundup.models.hub import model_files

READY = f"/{model_files.READY_MADE}/resolve/{model_files.REVISIONS[model_files.READY_MADE]}/{model_files.GGUF_FILE}"
SOURCE = f"/{model_files.SOURCE_MODEL}/resolve/{model_files.REVISIONS[model_files.SOURCE_MODEL]}/"
CONTENT = b"GGUF, ready-made"


@pytest.fixture
def mirror(monkeypatch, tmp_path):
    """Serves `files`, and answers anything else with `status`. `fetch` runs in a process that knows no other hub."""
    mirror = SimpleNamespace(files={}, status=403, asked=[], cache=tmp_path / "cache")

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            mirror.asked.append(self.path)
            body = mirror.files.get(self.path.partition("?")[0])
            self.send_response(mirror.status if body is None else 200)
            self.send_header("Content-Length", str(len(body or b"")))
            if body is not None:
                self.send_header("ETag", hashlib.sha256(body).hexdigest())
                self.send_header("X-Repo-Commit", self.path.split("/")[4])
            self.end_headers()
            if self.command == "GET":
                self.wfile.write(body or b"")

        do_HEAD = do_GET

        def log_message(self, *_):
            pass

    def fetch(before=""):
        code = f"""from groundup.models import hub
from groundup.models.hub import default_model, model_files
default_model.SHA256 = {hashlib.sha256(CONTENT).hexdigest()!r}
{before}
print(hub.fetch(model_files.DEFAULT_CHAT_MODEL))"""
        return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("HF_HUB_CACHE", str(mirror.cache))
        monkeypatch.setenv("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1")
        monkeypatch.setenv("HF_HUB_DISABLE_TELEMETRY", "1")
        monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
        mirror.fetch = fetch
        yield mirror
        server.shutdown()


def test_the_ready_made_file_is_downloaded_once_and_a_mirror_on_this_machine_needs_no_proxy(mirror, monkeypatch):
    monkeypatch.setenv("http_proxy", os.environ["HF_ENDPOINT"])  # as a proxy, it would be asked for whole addresses
    monkeypatch.setenv("all_proxy", "socks://127.0.0.1:1080")
    mirror.files[READY] = CONTENT
    first = mirror.fetch()
    assert "1.9 GB" in first.stderr
    assert Path(first.stdout.strip()).read_bytes() == CONTENT
    mirror.asked.clear()
    assert (mirror.fetch().stdout, mirror.asked) == (first.stdout, [])


def test_a_file_with_the_wrong_checksum_is_not_kept(mirror):
    mirror.files[READY] = b"something else"
    assert "wrong checksum" in mirror.fetch().stderr
    mirror.files[READY] = CONTENT
    assert Path(mirror.fetch().stdout.strip()).read_bytes() == CONTENT


def test_a_hub_in_trouble_does_not_start_the_larger_download(mirror):
    mirror.status = 400
    assert "could not be downloaded" in mirror.fetch().stderr
    assert not [path for path in mirror.asked if model_files.SOURCE_MODEL in path]


@pytest.fixture(scope="module")
def weights():
    """The 135M model stands in for the 6 GB one. It comes from the real hub, before `mirror` hides that."""
    return {path.name: path.read_bytes() for path in hub.fetch(model_files.TEST_CHAT_MODEL).iterdir() if path.is_file()}


def test_without_the_file_it_is_built_and_the_weights_are_not_kept(mirror, small_gguf, weights):
    revision, api = model_files.REVISIONS[model_files.SOURCE_MODEL], f"/api/models/{model_files.SOURCE_MODEL}"
    about = {"id": model_files.SOURCE_MODEL, "sha": revision, "siblings": [{"rfilename": name} for name in weights]}
    tree = [{"type": "file", "path": name, "size": len(body), "oid": "0" * 40} for name, body in weights.items()]
    mirror.files = {SOURCE + name: body for name, body in weights.items()}
    mirror.files[f"{api}/revision/{revision}"] = json.dumps(about).encode()
    mirror.files[f"{api}/tree/{revision}"] = json.dumps(tree).encode()

    in_a_notebook = "hub.consent.kernel = lambda: True; hub.consent.confirm = lambda question: '1.9 GB' in question"
    assert "HuggingFaceTB/SmolLM3-3B (6.2 GB)" in mirror.fetch(in_a_notebook).stderr.partition("NotDownloaded")[2]
    assert not [path for path in mirror.asked if model_files.SOURCE_MODEL in path]

    done = mirror.fetch()
    assert "6.2 GB" in done.stderr
    [kept] = [path for path in mirror.cache.rglob("*") if path.is_file() and path.stat().st_size > 10_000]
    assert str(kept) == done.stdout.strip(), done.stderr
    assert kept.read_bytes() == small_gguf.read_bytes()


def test_a_system_that_cannot_build_it_says_so_before_the_download(mirror):
    said = mirror.fetch("from groundup.models.hub import quantize; quantize.quantizer = lambda: None").stderr
    assert "cannot build the model itself" in said
    assert not [path for path in mirror.asked if model_files.SOURCE_MODEL in path]
