"""Making a kit from toy wheels and models, and copying it to a learner's computer. Nothing is installed."""

import ast
import errno
import json
import os
import re
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from huggingface_hub import constants

from groundup.classroom import kit_start, wheels
from groundup.cli import main
from groundup.models.hub import model_files
from groundup.models.hub.model_files import (
    DEFAULT_CHAT_MODEL,
    EMBEDDING_MODEL,
    GGUF_FILE,
    READY_MADE,
    RERANKER_MODEL,
    REVISIONS,
    SOURCE_MODEL,
)
from groundup.models.tokens import tokenizer_file
from groundup.state.errors import GroundupError
from groundup.workspace import course_wheel

FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "formats" / "kit_v1"
LARGE_MODELS = [DEFAULT_CHAT_MODEL]
MODEL_FILES = ["config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json", "1_Pooling/config.json"]
TORCH = "wheels/torch-2-cp312-cp312-windows.whl"


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def snapshot(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): (path.read_bytes(), path.stat().st_mtime_ns) for path in files}


def toy_download(_pins, target, folder):
    tag = f"cp{target.python.replace('.', '')}"
    names = ["pip-9-py3-none-any.whl", f"torch-2-{tag}-{tag}-{target.platform}.whl"]
    return [write(folder / name, name) for name in names]


@pytest.fixture
def room(tmp_path, monkeypatch, capsys, pretend):
    """A teacher's computer with every model on it, a stick, and a learner's Windows laptop with Python 3.12."""
    root = tmp_path.resolve()
    room = SimpleNamespace(stick=root / "my stick" / "kit", home=root / "Zoë" / "groundup-course", launched=None)
    files = dict.fromkeys([EMBEDDING_MODEL, RERANKER_MODEL], MODEL_FILES)
    for model, names in (files | {READY_MADE: [GGUF_FILE], SOURCE_MODEL: ["tokenizer.json"]}).items():
        cached = root / "teacher" / f"models--{model.replace('/', '--')}"
        for name in [*names, "onnx/config.json", "pytorch_model.bin"]:
            file = write(cached / "snapshots" / REVISIONS[model] / name, f"{model} {name}")
            if os.name == "posix":  # as the real cache does
                file.symlink_to(file.replace(cached / name.replace("/", "-")))
    monkeypatch.setattr(wheels, "download", toy_download)
    monkeypatch.setattr(course_wheel, "pack", lambda folder: write(folder / "groundup-1-py3-none-any.whl", "course"))
    monkeypatch.setattr(kit_start, "this_computer", lambda: ("windows", "3.12", ""))
    pretend()
    monkeypatch.setattr(kit_start, "launch", lambda command: setattr(room, "launched", command))
    monkeypatch.setattr(Path, "home", lambda: room.home.parent)
    monkeypatch.setenv("HF_HUB_CACHE", str(root / "learner"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)  # a model that is not found must not be downloaded

    def make(*options, platform="windows,macos"):
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(root / "teacher"))
        return main(["kit", str(room.stick), "--platform", platform, "--python", "3.12", *options])

    def start(*arguments):
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(root / "learner"))
        capsys.readouterr()
        room.launched = None
        return kit_start.main(list(arguments), room.stick), capsys.readouterr().err

    room.make, room.start = make, start
    return room


def test_a_learner_gets_their_own_wheels_and_the_embedder_and_the_stick_is_untouched(room):
    assert room.make() == 0
    before = snapshot(room.stick)
    status, said = room.start("--port", "9000")
    assert (status, room.launched, Path.cwd()) == (0, [str(room.home / "start.py"), "--port", "9000"], room.home)
    assert "pass it on" in said
    wheel_files = {TORCH, "wheels/pip-9-py3-none-any.whl", "wheels/groundup-1-py3-none-any.whl"}
    assert snapshot(room.home).keys() == {"start.py", "requirements.txt", "from-kit.txt", *wheel_files}
    assert (room.home / "requirements.txt").read_text(encoding="utf-8") == "--no-index\npip==9\ntorch==2\n"
    assert snapshot(model_files.on_disk(EMBEDDING_MODEL)).keys() == set(MODEL_FILES)
    assert not any(model_files.on_disk(model) for model in LARGE_MODELS)
    assert tokenizer_file().is_relative_to(kit_start.model_cache())
    assert snapshot(room.stick) == before
    assert "Copying" not in room.start()[1]


def test_a_kit_suits_a_fat_stick(room):
    room.make("--chat-model")
    assert not any(path.is_symlink() or re.search(r'[<>:"|?*\\]', path.name) for path in room.stick.rglob("*"))
    listed = json.loads((room.stick / "kit.json").read_bytes())["files"]
    assert snapshot(room.stick).keys() == {"kit.json", *listed}


def test_the_chat_model_comes_unless_the_learner_declines(room):
    room.make("--chat-model")
    room.start("--no-chat-model")
    assert model_files.on_disk(RERANKER_MODEL) and not model_files.on_disk(DEFAULT_CHAT_MODEL)
    room.start()
    assert all(model_files.on_disk(model) for model in LARGE_MODELS)


def test_every_damaged_file_is_named_and_building_again_mends_them(room):
    room.make()
    [weights] = room.stick.glob("models/*all-MiniLM*/**/*.safetensors")
    weights.write_bytes(weights.read_bytes().swapcase())
    (room.stick / TORCH).unlink()
    for arguments in ([], ["--verify"]):
        status, said = room.start(*arguments)
        assert (status, room.launched) == (1, None)
        assert re.findall(r"^  (\S+)$", said, re.MULTILINE) == [TORCH, weights.relative_to(room.stick).as_posix()]
    assert model_files.on_disk(EMBEDDING_MODEL) is None
    room.make()
    assert room.start("--verify")[0] == room.start()[0] == 0


def test_a_model_with_a_damaged_small_file_does_not_count_as_there(room):
    room.make("--chat-model")
    write(next(room.stick.glob("models/*all-MiniLM*/**/tokenizer.json")), "spoiled")
    assert room.start()[0] == 1
    assert model_files.on_disk(EMBEDDING_MODEL) is None and model_files.on_disk(RERANKER_MODEL)


def test_a_kit_has_the_pinned_revisions_and_leaves_others_alone(room, tmp_path):
    model = f"models--{EMBEDDING_MODEL.replace('/', '--')}"
    for cache in ("teacher", "learner"):
        write(tmp_path / cache / model / "refs/main", "newer")
        for name in MODEL_FILES:
            write(tmp_path / cache / model / "snapshots/newer" / name, "newer")
    room.make()
    assert room.start()[0] == 0
    assert [path.name for path in room.stick.glob(f"models/{model}/*/*")] == [REVISIONS[EMBEDDING_MODEL]]
    assert model_files.on_disk(EMBEDDING_MODEL).name == REVISIONS[EMBEDDING_MODEL]
    assert (tmp_path / "learner" / model / "refs/main").read_bytes() == b"newer"


def test_damage_to_another_platforms_file_stops_nobody_else(room):
    room.make()
    next(room.stick.glob("wheels/*macos.whl")).write_bytes(b"")
    assert (room.start()[0], room.start("--verify")[0]) == (0, 1)


def test_a_repeated_build_rewrites_nothing_and_drops_only_what_it_put_there(room):
    room.make("--chat-model")
    write(room.stick / "slides.pdf", "the teacher's")
    before = snapshot(room.stick)
    room.make("--chat-model")
    assert snapshot(room.stick) == before
    room.make(platform="windows")
    assert len(list(room.stick.glob("wheels/torch*"))) == 1
    assert len(list(room.stick.rglob("*.safetensors"))) == 2 and not list(room.stick.rglob("*.gguf"))
    assert (room.stick / "slides.pdf").exists()


@pytest.mark.parametrize("problem", [KeyboardInterrupt(), GroundupError("No network.")], ids=repr)
def test_a_stopped_build_is_never_trusted_and_spares_an_earlier_kit(room, monkeypatch, problem):
    def stop_at_macos(pins, target, folder):
        if target.platform == "macos":
            raise problem
        return toy_download(pins, target, folder)

    monkeypatch.setattr(wheels, "download", stop_at_macos)
    assert room.make() != 0
    assert "not finished" in room.start()[1]
    assert room.make(platform="windows") == 0
    assert room.make() != 0
    assert room.start("--verify")[0] == room.start()[0] == 0


@pytest.mark.parametrize(("code", "advice"), [(errno.ENOSPC, "have room"), (errno.EFBIG, "exFAT")])
def test_a_disk_that_refuses_a_file_gets_advice_and_no_half_file(room, monkeypatch, capsys, code, advice):
    def refuse(_descriptor):
        raise OSError(code, os.strerror(code))

    room.make(platform="windows")
    before = snapshot(room.stick)
    monkeypatch.setattr(os, "fsync", refuse)
    assert room.make() == 1
    assert advice in capsys.readouterr().err
    assert snapshot(room.stick) == before
    assert "your disk has room" in room.start()[1]


@pytest.mark.parametrize(
    ("computer", "words"),
    [
        (("windows", "3.14", ""), "py -3.12 start.py"),
        (("macos", "3.9", "15.1"), "python3.12 start.py"),
        (("linux", "3.12", "2.39"), "only for windows-3.12, macos-3.12"),
        (("macos", "3.12", "13.6.1"), "macOS 14 or later"),
    ],
)
def test_a_computer_that_the_kit_does_not_serve_is_told_what_to_do(room, monkeypatch, computer, words):
    room.make()
    monkeypatch.setattr(kit_start, "this_computer", lambda: computer)
    status, said = room.start()
    assert status == 1 and words in said
    assert not room.home.exists()


@pytest.fixture
def pretend(monkeypatch):
    """Change what the course's start.py, which the kit's consults, finds out about this computer."""
    run_path = kit_start.runpy.run_path

    def pretend(**changes):
        def load(path):
            course = run_path(path)
            usual = course["Computer"]("win-amd64", (3, 12), "CPython", (), True)
            return course | {"this_computer": lambda: usual._replace(**changes)}

        monkeypatch.setattr(kit_start.runpy, "run_path", load)

    return pretend


@pytest.mark.parametrize(
    ("changes", "options", "words"),
    [
        ({"python": (3, 15)}, [], "py -3.12 start.py"),
        ({"python": (3, 15)}, ["--online"], "py -3.14 start.py"),
        ({"platform": "win-arm64"}, [], "Windows on ARM"),
        ({"platform": "macos-arm64", "release": (13, 6)}, ["--online"], "macOS 14 or later"),
        ({"long_paths": False}, ["--into", "x" * 67], "--into C:"),
    ],
)
def test_a_computer_that_no_kit_could_serve_is_told_before_the_copy(room, pretend, changes, options, words):
    room.make()
    pretend(**changes)
    status, said = room.start(*options)
    assert status == 1 and words in said and "--online" not in said
    assert not room.home.exists() and not any(Path.cwd().iterdir()) and not model_files.on_disk(EMBEDDING_MODEL)


def test_a_kit_upgrades_an_install_that_works_whatever_starts_it(room, pretend, monkeypatch):
    room.make()
    room.start("--online")
    pretend(python=(3, 15))
    assert room.start("--online")[0] == 1
    monkeypatch.setattr("subprocess.run", lambda *_, **__: SimpleNamespace(returncode=0))  # torch is there
    assert room.start("--online")[0] == 0


def test_a_damaged_start_is_named_and_never_run(room):
    room.make()
    write(room.stick / "course/start.py", "raise AssertionError")
    assert "  course/start.py" in room.start()[1]


def test_online_takes_only_the_course_and_the_models_from_the_kit(room):
    room.make(platform="linux")
    assert room.start("--online")[0] == 0
    assert [path.name for path in room.home.glob("wheels/*")] == ["groundup-1-py3-none-any.whl"]
    assert "\ntorch==" in (room.home / "requirements.txt").read_text(encoding="utf-8")
    assert model_files.on_disk(EMBEDDING_MODEL)


def test_neither_end_takes_over_a_folder_that_is_in_use(room, tmp_path):
    mine = [write(folder / "start.py", "mine") for folder in (room.stick, room.home)]
    assert room.make() == 1
    assert [path.read_bytes() for path in mine] == [b"mine"] * 2
    mine[0].unlink()
    room.make()
    assert "has other files in it" in room.start()[1]
    assert "which others share" in room.start("--into", str(room.stick / "me"))[1]
    assert "needs a folder" in room.start("--into")[1]
    assert room.start(f"--into={tmp_path / 'elsewhere'}")[0] == 0
    assert (tmp_path / "elsewhere/start.py").exists() and mine[1].read_bytes() == b"mine"


def test_a_newer_kit_keeps_the_learners_work_and_a_path_keeps_its_meaning(room, monkeypatch):
    room.make()
    room.start()
    work = write(room.home / "my-course/notebooks/00.ipynb", "mine")
    old = write(room.home / "wheels/torch-1-py3-none-any.whl", "old")
    monkeypatch.chdir(room.stick)
    room.start("ask", "README.txt", "How long?")
    assert room.launched[1:] == ["ask", str(room.stick / "README.txt"), "How long?"]
    assert work.exists() and not old.exists()


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda text: text.replace('"format": 1', '"format": 2'), "newer Groundup"),
        (lambda text: text[:200], "kit.json is missing or damaged"),
        (lambda text: text.replace("course/start.py", "course/../../start.py"), "kit.json is missing or damaged"),
    ],
    ids=["newer", "cut short", "a path that leaves the kit"],
)
def test_a_list_that_cannot_be_trusted_is_refused_at_both_ends(room, change, words):
    room.make()
    write(room.stick / "kit.json", change((room.stick / "kit.json").read_text(encoding="utf-8")))
    before = snapshot(room.stick)
    assert words in room.start()[1]
    assert (room.make(), snapshot(room.stick)) == (1, before)


def test_format_1_opens(room, monkeypatch):
    monkeypatch.setattr(kit_start, "refuse_unsupported", lambda *_: None)  # its course's start.py is a stand-in
    shutil.copytree(FORMAT_1, room.stick)
    assert room.start("--verify")[0] == room.start()[0] == 0
    assert (room.home / "wheels/toy-1-py3-none-any.whl").read_bytes() == b"toy\n"
    assert room.make() == room.start()[0] == 0
    assert (room.home / TORCH).exists() and not list(room.stick.rglob("*toy*"))


@pytest.mark.parametrize(
    ("option", "value"), [("--platform", "amiga"), *(("--python", v) for v in ("3.9", "3.15", "312"))]
)
def test_a_bad_name_is_refused_before_any_work(room, capsys, option, value):
    assert room.make(option, value) == 1
    assert repr(value) in capsys.readouterr().err and not room.stick.exists()


@pytest.mark.parametrize("setting", ["HF_HOME", "HF_HUB_CACHE", "XDG_CACHE_HOME", "NONE"])
def test_models_go_where_the_hub_looks(run, monkeypatch, setting):
    for name in ("HF_HOME", "HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE", "XDG_CACHE_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv(setting, "~/models")
    looks = run(sys.executable, "-Xutf8", "-c", "from huggingface_hub import constants; print(constants.HF_HUB_CACHE)")
    assert kit_start.model_cache() == Path(looks.strip())


def test_the_kits_start_needs_only_an_old_standard_library():
    source = Path(kit_start.__file__).read_text(encoding="utf-8")
    ast.parse(source, feature_version=(3, 8))
    assert set(re.findall(r"^\s*(?:from|import) (\w+)", source, re.MULTILINE)) <= sys.stdlib_module_names
