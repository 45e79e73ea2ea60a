"""`groundup doctor`, on healthy and broken machines. Every server is on loopback."""

import json
import os
import re
import socket
import subprocess
import sys
import threading
import time
from contextlib import closing
from dataclasses import replace
from http.server import ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from json_handler import JSONHandler
from safetensors.numpy import save_file

from groundup.models import hub
from groundup.models.choice import Choice
from groundup.models.hub import model_files
from groundup.models.remote import providers, spending
from groundup.state.processes import Worker
from groundup.workspace.doctor import jupyter, machine, models, packages, provider
from groundup.workspace.doctor.findings import cause
from groundup.workspace.doctor.redaction import redact
from groundup.workspace.doctor.worker import Unfinished, run_check
from groundup.workspace.installer import installer

KEY = "k-5ecret0123456789"
SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
HELLO = {"choices": [{"message": {"content": "Hello"}, "finish_reason": "stop"}]}
TOPICS = {"Python", "Packages", "Kernel", "Widgets", "Disk", "Memory", "Processor", "Settings", "Models", "Provider"}


class Handler(JSONHandler):
    def do_GET(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.methods.append(self.command)
        self.answer(*self.server.replies[self.command], {})

    do_POST = do_GET


@pytest.fixture
def server(monkeypatch):
    """Stands at every provider's own address, so that no test can reach a live service."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.methods, server.replies = [], {"GET": (200, {"data": [{"id": "tiny"}]}), "POST": (200, HELLO)}
        server.url = f"http://127.0.0.1:{server.server_port}"
        for name, known in providers.PROVIDERS.items():
            monkeypatch.setitem(providers.PROVIDERS, name, replace(known, url=f"{server.url}/{name}"))
            monkeypatch.delenv(f"{name.upper()}_API_KEY", raising=False)
        monkeypatch.setattr(spending, "meter", spending.Meter())
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("GROUNDUP_RETRY_SECONDS", "1")  # the check changes it, and this puts it back
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def write_env(*lines):
    Path(".env").write_text("\n".join(lines), encoding="utf-8")


def doctor(*options, **environment):
    """Return the exit status and everything printed, having checked that each problem has a fix."""
    command = [sys.executable, "-m", "groundup", "doctor", *options]
    environment = os.environ | {name: str(value) for name, value in environment.items()}
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=1200)
    report = done.stdout + done.stderr
    assert "Traceback" not in report and "resource_tracker" not in report
    assert not re.search(r"^PROBLEM.*\n(?! +Fix: \S)", report, re.MULTILINE), report
    assert set(re.findall(r"^\w+ +(\w+)", report, re.MULTILINE)) >= TOPICS, report
    return done.returncode, report


def said(findings, level="PROBLEM"):
    return "\n".join(f"{finding.detail} {finding.fix}" for finding in findings if finding.level == level)


def test_a_healthy_machine_with_no_model_exits_0_and_tells_no_secret(server, tmp_path, monkeypatch):
    home = tmp_path / "pat-5ecret"
    home.mkdir()
    monkeypatch.chdir(home)
    monkeypatch.delenv("GROUNDUP_HOME")
    address = server.url.replace("//", "//me:5ecret-word@")
    write_env("GROUNDUP_MODEL=openai:tiny", f"GROUNDUP_BASE_URL={address}/5ecret/v1", f"OPENAI_API_KEY={KEY}")
    status, report = doctor("--quick", HOME=home, USERPROFILE=home, HF_HUB_CACHE=home / "models")
    assert status == 0, report
    assert "5ecret" not in report and str(Path("~", ".env")) in report
    assert "made a slider" in report and "llama.cpp loads" in report
    for name in (model_files.EMBEDDING_MODEL, model_files.RERANKER_MODEL, model_files.DEFAULT_CHAT_MODEL):
        assert re.search(rf"^note +Models +{name} .* is not downloaded", report, re.MULTILINE)
    assert server.methods == ["GET"]
    assert not (home / ".groundup").exists() and not (home / "models").exists()


def test_broken_packages_and_a_bad_env_file_are_all_reported(tmp_path):
    broken = {
        "torch": "import multiprocessing, os; left_behind = multiprocessing.Lock(); os._exit(132)",
        "openpyxl": f"print('{KEY}'); raise OSError('no DLL for {KEY} at http://127.0.0.1/5ecret')",
        "ipykernel": "raise ImportError('half there')",
        **dict.fromkeys(["openai", "anthropic", "jupyterlab"], "import no_such_module"),
        **dict.fromkeys(["jupytext", "nbclient", "nbval", "ipywidgets"], "import openpyxl"),
    }
    for name, source in broken.items():
        (tmp_path / f"{name}.py").write_text(source, encoding="utf-8")
    Path(".env").write_bytes(b"\x89PNG\r\n\x1a\n\0\0")
    status, report = doctor("--quick", PYTHONPATH=tmp_path, SOME_TOKEN=KEY)
    assert status == 1
    assert "torch does not load (Python crashed, with status 132)" in report
    assert report.count("openpyxl does not load (OSError: no DLL for [hidden] at [address])") == 1
    assert "jupytext" not in report
    assert re.search(r"^PROBLEM +Kernel", report, re.MULTILINE)
    assert report.count(".env cannot be read") == 1 and "5ecret" not in report


@pytest.mark.full
def test_it_still_reports_when_numpy_is_broken(tmp_path):
    (tmp_path / "numpy.py").write_text("raise ImportError('damaged')", encoding="utf-8")
    status, report = doctor("--quick", PYTHONPATH=tmp_path)
    assert status == 1
    assert "numpy does not load (ImportError: damaged)" in report and "Traceback" not in report


@pytest.mark.full
def test_the_speed_of_a_real_model_is_measured_and_nothing_is_cached():
    hub.fetch(model_files.EMBEDDING_MODEL), hub.fetch(SMALL_MODEL)
    status, report = doctor(GROUNDUP_MODEL=f"local:{SMALL_MODEL}", GROUNDUP_REPLAY="only")
    print(report)
    assert status == 0
    assert re.search(r"reads [1-9]\d* tokens a second, and writes \d", report) and "384 numbers" in report
    assert not list(Path(os.environ["GROUNDUP_HOME"]).iterdir())


@pytest.mark.parametrize(("has_torch", "level"), [(False, "PROBLEM"), (True, "note")])
def test_what_start_would_refuse_is_a_problem_unless_torch_is_there(monkeypatch, has_torch, level):
    start = installer()
    monkeypatch.setattr(start, "this_computer", lambda: start.Computer("win-arm64", (3, 15), "CPython", (), False))
    monkeypatch.setattr(machine, "find_spec", lambda _: has_torch)
    monkeypatch.setattr(sys, "prefix", "x" * 80)
    report = said(machine.python(), level)
    assert "this is 3.15" in report and "Windows on ARM" in report and "too long" in report


@pytest.mark.parametrize(("value", "words"), [("auto", "NVIDIA GPU. If a model fails"), ("cpu", "processor, because")])
def test_the_device_is_the_one_that_the_models_use(monkeypatch, value, words):
    monkeypatch.setattr("torch.cuda.is_available", lambda: True)
    monkeypatch.setenv("GROUNDUP_DEVICE", value)
    assert words in said(machine.processor(), "ok")


def test_a_check_that_hangs_is_stopped():
    with closing(Worker()) as worker, pytest.raises(Unfinished, match="ran for more than 0.1 seconds"):
        run_check(worker, time.sleep, 600, patience=0.1)


@pytest.mark.parametrize(
    ("requirement", "words"), [("no-such-package>=1", "is not installed"), ("numpy<1", "the course needs <1")]
)
def test_a_missing_or_unfit_package_is_named(requirement, words):
    assert words in said(packages.one_package(requirement, True))


def test_the_fix_for_a_package_suits_the_kind_of_install(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    assert 'pip install --force-reinstall --no-deps "numpy>=2"' in packages.reinstall_advice("numpy>=2")
    (tmp_path / "groundup-installed.txt").touch()
    assert "python start.py" in packages.reinstall_advice("numpy>=2")


def test_widgets_that_are_turned_off_or_missing_are_a_problem(tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_CONFIG_PATH", str(tmp_path))
    (tmp_path / "labconfig").mkdir()
    page = {"disabledExtensions": {jupyter.WIDGET_MANAGER: True}}
    (tmp_path / "labconfig" / "page_config.json").write_text(json.dumps(page), encoding="utf-8")
    assert "labextension enable" in said(jupyter.widgets())
    monkeypatch.setattr("jupyter_core.paths.jupyter_path", lambda *_: [str(tmp_path)])
    assert "lacks the extension" in said(jupyter.widgets())


def test_a_full_disk_or_an_unusable_state_folder_is_a_problem(tmp_path, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=5e6))
    assert "Only 5 MB" in said(machine.disk())
    (tmp_path / "file").touch()
    monkeypatch.setenv("GROUNDUP_HOME", str(tmp_path / "file" / "state"))
    assert "GROUNDUP_HOME" in said(machine.disk())


@pytest.mark.parametrize(("limit", "level"), [(10**9, "PROBLEM"), (2 * 10**9, "note")])
def test_little_memory_is_a_problem_only_if_the_lessons_cannot_replay(tmp_path, monkeypatch, limit, level):
    (tmp_path / "memory.max").write_text(f"{limit}\n", encoding="utf-8")
    monkeypatch.setattr(machine, "CONTAINER_LIMITS", [tmp_path / "memory.max"])
    assert f"of {limit / 1e9} GB" in said(machine.memory(), level)


def test_a_model_that_is_cut_short_or_a_folder_that_is_gone_is_a_problem(tmp_path, monkeypatch):
    monkeypatch.setenv("GROUNDUP_MODEL", f"local:{tmp_path}")
    weights = tmp_path / "model.safetensors"
    save_file({"weight": np.zeros(100)}, weights)
    assert not said(models.files())
    weights.write_bytes(weights.read_bytes()[:-8])
    assert "is damaged" in said(models.files())
    monkeypatch.setenv("GROUNDUP_MODEL", f"local:{tmp_path / 'gone'}")
    assert "There is no folder" in said(models.files())


def test_a_gguf_file_that_is_gone_or_damaged_is_a_problem(tmp_path, monkeypatch):
    monkeypatch.setenv("GROUNDUP_MODEL", "local:mine.gguf")
    assert "There is no file" in said(models.files())
    Path("mine.gguf").write_text("<html>Sign in to the wifi</html>")
    assert "is damaged" in said(models.files())
    Path("mine.gguf").write_bytes(b"GGUF")
    assert not said(models.files())
    monkeypatch.delenv("GROUNDUP_MODEL")
    cut_short = tmp_path / "model" / "snapshots" / "revision" / model_files.GGUF_FILE
    cut_short.parent.mkdir(parents=True)
    cut_short.write_bytes(b"GGUF")
    monkeypatch.setattr(model_files, "on_disk", {model_files.DEFAULT_CHAT_MODEL: cut_short}.get)
    assert f"Delete {tmp_path / 'model'}," in said(models.files())


def test_a_processor_that_llama_cpp_cannot_use_is_only_a_note(monkeypatch):
    monkeypatch.setattr("platform.machine", lambda: "x86_64")
    monkeypatch.setitem(np._core._multiarray_umath.__cpu_features__, "AVX2", False)
    assert "AVX2" in said(machine.engine(), "note")


def test_a_model_named_with_a_revision_is_not_taken_for_a_folder():
    write_env("GROUNDUP_MODEL=local:nobody/absent@v2")
    assert "nobody/absent@v2 (size unknown) is not downloaded" in said(models.files(), "note")


def test_a_model_that_is_absent_or_too_large_is_not_loaded(tmp_path, monkeypatch):
    monkeypatch.setattr(Choice, "connect", lambda _: pytest.fail("loaded"))
    monkeypatch.setenv("GROUNDUP_MODEL", "local:nobody/nothing")
    assert "not downloaded" in said(models.speed(), "note")
    (tmp_path / "model.safetensors").write_bytes(bytes(1000))
    monkeypatch.setenv("GROUNDUP_MODEL", f"local:{tmp_path}")
    monkeypatch.setattr(models, "memory_bytes", lambda: (1000, 1000))
    assert "free memory" in said(models.speed(), "note")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (KEY, "Line 3 of"),
        (f'OPENAI_API_KEY="{KEY}', "Line 3 of"),
        ("GROUNDUP_MODLE=anthropic", "Did you mean GROUNDUP_MODEL?"),
        (f"GROUNDUP_REPLAY={KEY}", "GROUNDUP_REPLAY must be"),
        ("GROUNDUP_MAX_CALLS=many", "GROUNDUP_MAX_CALLS must be"),
    ],
)
def test_a_bad_line_is_pointed_at_and_never_quoted(line, words):
    write_env("# Mine", "", line)
    assert words in (report := said(provider.settings())) and "5ecret" not in report


@pytest.mark.parametrize("name", ["openai", "anthropic"])
def test_a_paid_provider_is_only_asked_for_its_models(server, name):
    write_env(f"GROUNDUP_MODEL={name}:tiny", f"{name.upper()}_API_KEY={KEY}")
    assert "No paid call" in said(provider.connection(call=False), "ok")
    write_env(f"GROUNDUP_MODEL={name}:tin", f"{name.upper()}_API_KEY={KEY}")
    assert "does not list tin" in said(provider.connection(call=False))
    server.replies["GET"] = 401, {"error": {"message": KEY}}
    assert f"{name.upper()}_API_KEY" in said(provider.connection(call=False))
    server.replies["GET"] = 404, {}
    assert "--call" in said(provider.connection(call=False), "note")
    assert set(server.methods) == {"GET"}


@pytest.mark.parametrize(("key", "call"), [("OPENAI_API_KEY", True), ("GROUNDUP_ROOM_KEY", False)])
def test_one_request_is_sent_when_it_is_asked_for_or_free(server, key, call):
    write_env("GROUNDUP_MODEL=openai:tiny", f"GROUNDUP_BASE_URL={server.url}/room", f"{key}={KEY}")
    assert "answered as tiny" in said(provider.connection(call), "ok")
    assert server.methods == ["POST"]


@pytest.mark.parametrize(("status", "level"), [(400, "PROBLEM"), (404, "PROBLEM"), (500, "PROBLEM"), (429, "note")])
def test_a_servers_own_words_are_never_shown(server, status, level):
    server.replies["POST"] = status, {"error": {"message": "The 5ecret of the staff room"}}
    write_env("GROUNDUP_MODEL=ollama:tiny")
    findings = list(provider.connection(call=False))
    assert f"(error {status})" in said(findings, level) and "5ecret" not in str(findings)
    assert server.methods == ["POST"]


@pytest.mark.parametrize("scheme", ["http", "gopher", "socks"])
def test_a_proxy_that_fails_is_named_without_its_password(server, monkeypatch, scheme):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        monkeypatch.setenv("https_proxy", f"{scheme}://me:5ecret@127.0.0.1:{unused.getsockname()[1]}")
        monkeypatch.setenv("http_proxy", os.environ["https_proxy"])
        monkeypatch.setenv("no_proxy", "")
        write_env("GROUNDUP_MODEL=openai:tiny", "GROUNDUP_BASE_URL=https://room.invalid/v1")
        findings = list(provider.connection(call=False))
        assert "HTTPS_PROXY" in said(findings) and "5ecret" not in str(findings)
        assert "NO_PROXY" in said(findings, "note")
        write_env("GROUNDUP_MODEL=ollama:tiny")
        assert "answered as tiny" in said(provider.connection(call=False), "ok")


@pytest.mark.parametrize(
    "text",
    [
        "the key is from-file-5ecret",
        "the proxy said no to p@ss-5ecret",
        "http://me:other5ecret@127.0.0.1/v1?token=5ecret",
        "openai:sk-proj-5ecret0123456789abcdef",
        "/home/Pat 5ecret/my-course, or '\\\\HOME\\\\pat 5ecret\\\\x'",
        "/media/Pat 5ecret/stick",
    ],
)
def test_what_is_redacted(monkeypatch, text):
    Path(".env").write_text('SARVAM_API_KEY = "from-file-5ecret"\r\n', encoding="utf-16")
    monkeypatch.setenv("https_proxy", "http://me:p%40ss-5ecret@127.0.0.1:1")
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, "/home/Pat 5ecret")
    assert "5ecret" not in redact(text)
    assert redact("Python 3.11 in /opt/groundup") == "Python 3.11 in /opt/groundup"


def test_a_long_error_is_left_out_rather_than_cut_inside_a_secret():
    assert cause(ValueError(KEY * 100)) == "ValueError"
