"""What is kept from a user's documents is private, and can be removed."""

import io
import os
import shutil
import sys

import pytest

from groundup import GroundupError, Scripted, ask
from groundup.assistant import Assistant, Chat
from groundup.assistant.index import identity_of
from groundup.checks.saved import SOLVED
from groundup.cli import main
from groundup.models.choice import Choice
from groundup.reference import LessonStore, Memory
from groundup.state.paths import home

COST = "What does a cat cost?"
posix = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such permissions")


@pytest.fixture(autouse=True)
def live(monkeypatch):
    """A model whose replies are cached. It errs once, so that a lesson is kept."""
    model = Scripted(
        ["€99", "cat", "LESSON: Use the passage on the cat.", *["EVIDENCE: costs €7 per day\nANSWER: €7"] * 9]
    )
    monkeypatch.setattr(Choice, "connect", lambda self: model)
    return model


def holding(word):
    files = [path for path in home().rglob("*") if path.is_file() and word.encode() in path.read_bytes()]
    return {path.relative_to(home()).parts[0] for path in files}


@pytest.mark.parametrize("deleted", [False, True])
@pytest.mark.parametrize(("opened", "forgotten"), [(".", "."), ("pet fees.md", "."), (".", "pet fees.md")])
def test_one_command_removes_all_that_came_from_a_path(folder, opened, forgotten, deleted):
    Assistant.open(folder / opened).ask(COST)
    ask("A notebook asks: what does a cat cost?")
    assert holding("cat") == {"indexes", "caches", "memory", "replies.sqlite"}
    if deleted:
        shutil.rmtree(folder)
    assert main(["forget", str(folder / forgotten), "--yes"]) == 0
    assert holding("cat") == set()


def test_it_removes_an_embedded_store_too(folder):
    pytest.importorskip("qdrant_client")
    Assistant.open(folder, store="qdrant").close()
    assert "stores" in holding("collar")
    main(["forget", str(folder), "--yes"])
    assert holding("collar") == set()


def test_other_documents_and_the_learners_work_stay(folder, live):
    other = shutil.copytree(folder, folder.with_name("docs 2"))
    Assistant.open(other).ask(COST)
    Assistant.open(folder)
    LessonStore("lesson 13").write(Memory("fact", "a", "a"))
    SOLVED.put("dot", {"source": None})
    before = {path: path.read_bytes() for path in home().rglob("*") if path.is_file()}
    main(["forget", str(folder), "--yes"])
    gone = {path.stem for path, data in before.items() if not path.exists() or path.read_bytes() != data}
    assert len(gone) == 2  # its index, and the label of its cache
    assert holding("cat") == {"indexes", "caches", "memory"}


@pytest.mark.parametrize("typed", ["n\n", ""])
def test_nothing_is_removed_without_a_yes(folder, monkeypatch, typed):
    Assistant.open(folder)
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    assert main(["forget", str(folder)]) == 1
    assert holding("collar") == {"indexes"}


def test_a_mistyped_path_is_named(capsys):
    assert main(["forget", "mistyped", "--yes"]) == 1
    assert "mistyped" in capsys.readouterr().err


@pytest.mark.parametrize("is_last", [False, True])
def test_a_deleted_document_leaves_no_text_behind(folder, is_last):
    Assistant.open(folder).ask(COST)
    (folder / "pet fees.md").unlink()
    if is_last:
        (folder / "rules.txt").unlink()
    main(["ask", str(folder), "Who wrote it?"])
    main(["memory", "clear", "--yes"])
    assert holding("cat costs") == set()


@posix
@pytest.mark.parametrize("chosen", [False, True])
def test_state_is_closed_to_other_users(folder, monkeypatch, chosen):
    if chosen:
        home().chmod(0o755)
    else:
        monkeypatch.delenv("GROUNDUP_HOME")
        os.mkdir(".groundup", 0o755)  # as an earlier release left it
    (home() / "replies.sqlite").touch(0o644)
    Assistant.open(folder).ask(COST)
    assert {path.stat().st_mode & 0o077 for path in home().iterdir()} == {0}
    assert home().stat().st_mode & 0o777 == (0o755 if chosen else 0o700)


def text_under(top):
    states = [path for state in top.rglob(".groundup") for path in state.rglob("*") if path.is_file()]
    return [path for path in states if b"cat" in path.read_bytes()]


@pytest.mark.parametrize(("asked_in", "is_listed"), [("a", False), ("docs", False), ("far/b/c/d/e", True)])
def test_it_finds_the_state_folder_of_a_command_that_was_run_elsewhere(folder, monkeypatch, asked_in, is_listed):
    monkeypatch.delenv("GROUNDUP_HOME")
    if not is_listed:  # as the last release left it
        monkeypatch.setattr("groundup.assistant.index.list_home", lambda: None)
    (folder.parent / asked_in).mkdir(parents=True, exist_ok=True)
    monkeypatch.chdir(folder.parent / asked_in)
    Assistant.open(folder).ask(COST)
    monkeypatch.chdir(folder.parent)
    assert text_under(folder.parent)
    assert main(["forget", "docs", "--yes"]) == 0
    assert not text_under(folder.parent)


@pytest.mark.parametrize("moved", [".", "pet fees.md"])
def test_it_follows_a_folder_or_a_file_that_was_moved(folder, moved):
    Assistant.open(folder).ask(COST)
    new = (folder / moved).rename(folder.with_name("new.md"))
    assert main(["forget", str(new), "--yes"]) == 0
    assert holding("cat") == set()


@posix
@pytest.mark.parametrize("by_link", [True, False])
def test_it_follows_a_linked_file(folder, by_link):
    link = folder / "pet fees.md"
    link.symlink_to(target := link.rename(folder.with_name("private.md")))
    Assistant.open(folder).ask(COST)
    target.write_text("Edited since.", encoding="utf-8")
    assert main(["forget", str(link if by_link else target), "--yes"]) == 0
    assert holding("cat") == set()


def test_finding_nothing_is_no_success_and_names_what_may_be_meant(folder, capsys):
    Assistant.open(folder).ask(COST)
    new = folder.rename(folder.with_name("new"))
    for file in new.iterdir():
        file.write_text("Edited since.", encoding="utf-8")
    assert main(["forget", str(new), "--yes"]) == 1
    output = capsys.readouterr()
    assert "Removed" not in output.out and f'groundup forget "{identity_of(folder)}"' in output.err


def test_a_damaged_index_is_removed_too(folder):
    Assistant.open(folder).index.path.write_text("A cat, and no database.")
    assert main(["forget", str(folder), "--yes"]) == 0
    assert holding("cat") == set()


def test_a_copy_that_stays_is_named(folder, capsys):
    other = shutil.copytree(folder, folder.with_name("docs 2"))
    for path in folder, other:
        Assistant.open(path)
    assert main(["forget", str(folder), "--yes"]) == 0
    assert f"Still kept: {identity_of(other)}, which has a copy" in capsys.readouterr().out


def test_a_conversation_that_is_open_writes_nothing_back(folder):
    chat = Chat(Assistant.open(folder))
    chat.ask(COST)
    main(["forget", str(folder), "--yes"])
    with pytest.raises(GroundupError, match="start it again"):
        chat.ask("And a cat for two days?")
    assert holding("cat") == set()


def test_nor_does_an_answer_that_is_under_way(folder):
    def trace(line):
        if line == "Attempt 1":
            main(["forget", str(folder), "--yes"])

    assert Assistant.open(folder).ask(COST, trace).status == "answered"
    assert holding("cat") == set()
