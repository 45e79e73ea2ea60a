"""`groundup site` replaces its own files, and nobody else's."""

import hashlib
import json
import shutil
import sys
from pathlib import Path

import pytest

from groundup.cli import main
from groundup.publish import folder as site_folder
from groundup.publish.folder import MANIFEST, write_site
from groundup.state.errors import GroundupError

FORMATS = Path(__file__).parents[1] / "fixtures" / "formats"


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != MANIFEST)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_a_second_export_updates_its_own_files_and_keeps_the_rest(tmp_path):
    write_site(tmp_path, {"index.html": b"one", "a/gone.html": b"old", "a/noted.html": b"old"})
    (tmp_path / "CNAME").write_bytes(b"mine")
    (tmp_path / "a" / "noted.html").write_bytes(b"my notes")
    write_site(tmp_path, {"index.html": b"two"})
    assert contents(tmp_path) == {"index.html": b"two", "CNAME": b"mine", "a/noted.html": b"my notes"}


@pytest.mark.parametrize("name", ["index.html", "new.html"])
def test_a_file_that_was_edited_or_added_is_not_overwritten(tmp_path, name):
    write_site(tmp_path, {"index.html": b"one", "other.html": b"one"})
    (tmp_path / name).write_bytes(b"mine")
    before = contents(tmp_path)
    with pytest.raises(GroundupError, match=f"your changes to {name}"):
        write_site(tmp_path, dict.fromkeys(["other.html", "index.html", "new.html"], b"two"))
    assert contents(tmp_path) == before


@pytest.mark.parametrize("target", [".", "index.html"])
def test_a_folder_or_file_that_it_did_not_make_is_refused(target, capsys):
    Path("index.html").write_bytes(b"mine")
    assert main(["site", target]) == 1
    assert "did not make it" in capsys.readouterr().err
    assert [(path.name, path.read_bytes()) for path in Path().iterdir()] == [("index.html", b"mine")]


def test_a_folder_that_cannot_be_made_is_explained(monkeypatch, capsys):
    monkeypatch.setattr("groundup.publish.build.build_site", lambda course, **_: {"index.html": b"one"})
    Path("file").touch()
    assert main(["site", "file/site"]) == 1
    assert "choose a folder that you can write to" in capsys.readouterr().err


def test_an_interrupted_export_can_be_run_again(tmp_path, monkeypatch):
    write = site_folder.write_atomically

    def stop_at_b(path, content):
        if path.name == "b":
            raise KeyboardInterrupt
        write(path, content)

    write_site(tmp_path, {"a": b"one", "b": b"one"})
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(site_folder, "write_atomically", stop_at_b)
        write_site(tmp_path, {"a": b"two", "b": b"two"})
    write_site(tmp_path, {"a": b"three", "b": b"three"})
    assert contents(tmp_path) == {"a": b"three", "b": b"three"}


def test_a_manifest_cannot_claim_a_file_outside_its_folder(tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "notes").write_bytes(b"mine")
    record = {"format": 1, "files": [["../notes", hashlib.sha256(b"mine").hexdigest()]]}
    (tmp_path / "site" / MANIFEST).write_text(json.dumps(record), encoding="utf-8")
    write_site(tmp_path / "site", {"a": b"one"})
    assert contents(tmp_path) == {"notes": b"mine", "site/a": b"one"}


@pytest.mark.parametrize(
    ("text", "complaint"), [('{"format": 2}', "newer Groundup"), ("{", "damaged"), ("[]", "damaged")]
)
def test_a_newer_or_damaged_manifest_is_refused(tmp_path, text, complaint):
    (tmp_path / MANIFEST).write_text(text, encoding="utf-8")
    with pytest.raises(GroundupError, match=complaint):
        write_site(tmp_path, {"a": b"one"})
    assert [path.read_text(encoding="utf-8") for path in tmp_path.iterdir()] == [text]


def test_manifest_format_1(tmp_path):
    shutil.copy(FORMATS / "site_v1.json", tmp_path / MANIFEST)
    (tmp_path / "index.html").write_bytes(b"one")
    write_site(tmp_path, {"home.html": b"two"})
    assert contents(tmp_path) == {"home.html": b"two"}


def test_without_its_tools_it_gives_the_command_that_installs_it(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "zensical", None)
    assert main(["site"]) == 1
    command = capsys.readouterr().err.splitlines()[-1]
    assert sys.executable in command and '-m pip install "groundup[site]"' in command
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    ("words", "decks"),
    [
        (["04", "7"], {"slides-04": "04", "slides-07": "07"}),
        (["notebooks/04_chunking.ipynb", "07", "04", "talks"], {"talks/slides-04": "04", "talks/slides-07": "07"}),
        (["04", "talk"], {"talk": "04"}),
        (["04", "./07"], {"07": "04"}),
        (["04", "99"], {}),
    ],
)
def test_each_lesson_named_gets_its_own_deck(words, decks, monkeypatch):
    monkeypatch.setattr("groundup.publish.slides.build_slides", lambda _, stem: {"index.html": stem.encode()})
    assert main(["slides", *words]) == (0 if decks else 1)
    assert {page.parent.as_posix(): page.read_text("utf-8")[:2] for page in Path().rglob("index.html")} == decks
