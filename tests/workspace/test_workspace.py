"""Copying the course, and opening JupyterLab on the copy."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest

from groundup.state import paths
from groundup.state.errors import GroundupError
from groundup.state.paths import FIRST_LESSON
from groundup.workspace import lab
from groundup.workspace.folder import prepare_workspace

FILES = {FIRST_LESSON, "notebooks/01_next.ipynb", "solutions/00_start_here.ipynb", "provider_setup.md", ".env.example"}


def write_course(folder, text="original"):
    for name in [*FILES, "solutions/conftest.py", "notebooks/.ipynb_checkpoints/old.ipynb", ".env"]:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.parent.name != ".groundup")
    return {path.relative_to(folder).as_posix(): path.read_text(encoding="utf-8") for path in files}


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture(autouse=True)
def checkout(tmp_path, monkeypatch):
    write_course(tmp_path / "checkout")
    monkeypatch.setattr("groundup.state.paths.PACKAGE", tmp_path / "checkout" / "groundup")
    return tmp_path / "checkout"


@pytest.fixture
def mine(tmp_path):
    return tmp_path / "my café" / "course"


def test_a_new_workspace_gets_the_course_and_nothing_else(mine):
    assert len(prepare_workspace(mine)) == len(FILES)
    assert contents(mine) == dict.fromkeys(FILES, "original")
    assert (mine / ".groundup").is_dir()


@pytest.mark.skipif(os.name != "posix", reason="Windows has no such permissions")
def test_a_new_workspace_is_closed_to_others_and_of_an_old_one_only_the_state(mine):
    def open_to_others():
        return [bool(folder.stat().st_mode & 0o077) for folder in (mine, mine / ".groundup")]

    prepare_workspace(mine)
    assert open_to_others() == [False, False]
    for folder in (mine, mine / ".groundup"):
        folder.chmod(0o755)
    prepare_workspace(mine)
    assert open_to_others() == [True, False]


def test_an_installed_package_carries_its_own_copy(mine):
    write_course(paths.PACKAGE / "course", "from the wheel")
    prepare_workspace(mine)
    assert contents(mine) == dict.fromkeys(FILES, "from the wheel")


def test_edits_are_kept_and_a_deleted_lesson_comes_back(mine, checkout):
    prepare_workspace(mine)
    (mine / FIRST_LESSON).write_text("my work", encoding="utf-8")
    (mine / "notebooks/01_next.ipynb").unlink()
    write_course(checkout, "newer")
    assert set(prepare_workspace(mine)) == {mine / name for name in FILES - {FIRST_LESSON}}
    assert contents(mine) == dict.fromkeys(FILES, "newer") | {FIRST_LESSON: "my work"}


def test_a_file_that_appears_during_the_copy_is_kept(mine, monkeypatch):
    link = os.link

    def save_first(draft, target):
        target.write_text("my work", encoding="utf-8")
        link(draft, target)

    monkeypatch.setattr(os, "link", save_first)
    assert prepare_workspace(mine) == []
    assert contents(mine) == dict.fromkeys(FILES, "my work")


def test_a_drive_without_hard_links(mine, monkeypatch):
    def refuse(*_paths):
        raise PermissionError(1, "Operation not permitted")

    monkeypatch.setattr(os, "link", refuse)
    prepare_workspace(mine)
    assert contents(mine) == dict.fromkeys(FILES, "original")


def test_a_full_disk_leaves_no_half_file(mine, monkeypatch):
    def write_half(path, _data):
        path.write_text("orig", encoding="utf-8")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", write_half)
    with pytest.raises(GroundupError, match="No space left on device"):
        prepare_workspace(mine)
    assert contents(mine) == {}


def test_a_file_in_the_way_is_a_clear_error(checkout):
    with pytest.raises(GroundupError, match="choose a folder"):
        prepare_workspace(checkout / "provider_setup.md")


def test_a_copy_without_notebooks_says_so(mine, checkout):
    (checkout / FIRST_LESSON).unlink()
    with pytest.raises(GroundupError, match="has no notebooks/00_start_here"):
        prepare_workspace(mine)
    assert not mine.exists()


def test_options_go_to_jupyterlab_and_replace_ours(mine):
    command = lab.lab_command(mine, ["--port", "9000", "--LabApp.default_url=/lab"])
    assert command[:4] == [sys.executable, "-P", "-m", "jupyterlab"]
    assert f"--ServerApp.root_dir={mine}" in command
    assert command[-3:] == ["--port", "9000", "--LabApp.default_url=/lab"]
    assert not any(FIRST_LESSON in part for part in command)


def test_a_relative_home_means_the_same_in_every_notebook(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GROUNDUP_HOME", "state")
    assert lab.lab_environment(tmp_path)["GROUNDUP_HOME"] == str(Path.cwd() / "state")


def test_a_failure_of_jupyterlab_is_passed_on(mine, monkeypatch, capsys):
    monkeypatch.setattr(lab, "lab_command", lambda *_: [sys.executable, "-c", "raise SystemExit(3)"])
    assert lab.open_lab(mine, []) == 3
    assert "stopped with an error" in capsys.readouterr().err


@pytest.mark.skipif(os.name != "posix", reason="sends Ctrl-C to a process group")
def test_the_real_jupyterlab_opens_at_the_first_lesson_and_stops_on_ctrl_c(mine, checkout, tmp_path):
    rival = tmp_path / "jupyter" / "kernels" / "python3"
    rival.mkdir(parents=True)
    (rival / "kernel.json").write_text('{"argv": ["another-python"], "display_name": "Other"}', encoding="utf-8")
    environment = os.environ | {f"JUPYTER_{kind}_DIR": str(tmp_path / "jupyter") for kind in ("DATA", "CONFIG")}
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    program = (
        "import pathlib, signal, sys; from groundup.workspace import lab\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "from groundup.state import paths\n"
        "paths.PACKAGE = pathlib.Path(sys.argv[1])\n"
        "sys.exit(lab.open_lab(pathlib.Path(sys.argv[2]), sys.argv[3:]))"
    )
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port", str(port), "--IdentityProvider.token=t"]
    options += ["--ServerApp.port_retries=0"]
    log = tmp_path / "lab.log"

    def get(path):
        return build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}{path}?token=t", timeout=120)

    with log.open("wb") as output:
        command = [sys.executable, "-c", program, checkout / "groundup", mine, *options]
        process = subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL, stderr=output, process_group=0)
    try:
        deadline = time.monotonic() + 300
        while not is_listening(port):
            assert process.poll() is None and time.monotonic() < deadline, log.read_text(encoding="utf-8")
            time.sleep(0.2)
        assert f"/lab/tree/{FIRST_LESSON}" in get("/").url
        assert get("/files/provider_setup.md").read() == b"original"
        assert json.load(get("/api/kernelspecs"))["kernelspecs"]["python3"]["spec"]["argv"][0] == sys.executable
        os.killpg(process.pid, signal.SIGINT)
        assert process.wait(120) == 0
        assert b"Traceback" not in log.read_bytes()
    finally:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()
