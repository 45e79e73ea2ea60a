"""Making and serving the browser edition. tests/browser has it at work."""

import gzip
import re
import socket
import subprocess
import sys
import threading
from http.server import ThreadingHTTPServer
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from json_handler import JSONHandler

from groundup.models.replay import recordings
from groundup.models.request import digest
from groundup.publish import downloads
from groundup.publish.folder import MANIFEST, write_site
from groundup.publish.serving import serve
from groundup.reference import run_python
from groundup.state.errors import GroundupError
from groundup.state.paths import course_folder
from groundup.workspace.installer import installer

SERVE = "import sys; from groundup.publish.serving import *; serve(Path(sys.argv[1]), '127.0.0.1', {})"
NO_NETWORK = """
import os, sys
sys.addaudithook(lambda event, _: event in ("socket.connect", "socket.getaddrinfo") and os._exit(9))
"""
NEWER_IN_A_BROWSER = {"numpy"}


def test_each_recorded_result_is_what_its_program_gives():
    records = recordings.shipped("programs")
    assert records
    for key, record in records.items():
        assert key == digest([record["program"], record["seconds"]])
        output, problem = run_python(record["program"], record["seconds"])
        assert (problem, "the test ran" in output) == (record["problem"], "the test ran" in record["output"])
        assert not re.search(r'File "[/\\]', record["output"])


def test_the_browsers_packages_are_the_installed_versions():
    ours = dict(re.findall(r"(?m)^([\w-]+)==(\S+) --hash=sha256:\w{64}$", downloads.WHEELS.read_text(encoding="utf-8")))
    pins = installer().Environment(course_folder()).pins()
    assert {name for name in ours.keys() & pins.keys() if ours[name] != pins[name]} == NEWER_IN_A_BROWSER


@pytest.mark.parametrize(
    ("status", "words"), [(200, "is damaged, or is another file"), (404, "could not be downloaded")]
)
def test_a_failed_download_says_why_and_leaves_nothing(status, words, tmp_path, monkeypatch):
    class Mirror(JSONHandler):
        def do_GET(self):
            self.answer(status, "Please log in to the wifi.", {})

    monkeypatch.setattr(downloads, "user_cache_path", lambda *_, **__: tmp_path)
    monkeypatch.setattr(downloads, "_wheels", lambda folder: folder.mkdir())
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Mirror) as mirror:
        threading.Thread(target=mirror.serve_forever, daemon=True).start()
        monkeypatch.setenv("NPM_CONFIG_REGISTRY", f"http://127.0.0.1:{mirror.server_port}/")
        with pytest.raises(GroundupError, match=f"{words}.*--pages-only"):
            downloads.downloads()
        mirror.shutdown()
    assert list(tmp_path.iterdir()) == []


@pytest.mark.full
def test_a_second_export_needs_no_connection(tmp_path, monkeypatch):
    downloads.downloads()
    (tmp_path / "sitecustomize.py").write_text(NO_NETWORK)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    subprocess.run([sys.executable, "-m", "groundup", "site", tmp_path / "site"], check=True)
    assert (tmp_path / "site/lite/pyodide/pyodide.asm.wasm").is_file()


def test_the_room_gets_the_site_and_nothing_else_in_its_folder(tmp_path):
    write_site(tmp_path, {"index.html": b"home", "lite/a.mjs": b"1", "lite/a.wasm": b"2"})
    (tmp_path / "grades.csv").write_text("private")
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
        with pytest.raises(GroundupError, match="choose another with --port"):
            serve(tmp_path, "127.0.0.1", port)
    with subprocess.Popen(
        [sys.executable, "-c", SERVE.format(port), tmp_path], stdout=subprocess.PIPE, text=True
    ) as run:
        try:
            run.stdout.readline()
            address, get = run.stdout.readline().strip(), build_opener(ProxyHandler({})).open
            assert get(address).read() == b"home"
            assert gzip.decompress(get(Request(address, headers={"Accept-Encoding": "gzip"})).read()) == b"home"
            assert get(f"{address}lite/a.mjs").headers.get_content_type().endswith("/javascript")
            assert get(f"{address}lite/a.wasm").headers.get_content_type() == "application/wasm"
            for name in ("grades.csv", MANIFEST, "lite/"):
                with pytest.raises(HTTPError, match="404"):
                    get(address + name)
        finally:
            run.terminate()
