import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from groundup import GroundupError
from groundup.assistant import Assistant, Config
from groundup.assistant.index import Index
from groundup.checks.toys import toy_vector
from groundup.models.embedder import use_embedder
from groundup.state import notices


def texts(folder, **settings):
    return [passage["text"] for passage in Assistant.open(folder, config=Config(**settings)).chunks]


def test_a_second_run_reads_and_embeds_nothing(folder, toys, monkeypatch):
    first = Assistant.open(folder)
    toys.clear()
    monkeypatch.setattr("groundup.assistant.index.passages_of", None)
    second = Assistant.open(folder)
    assert toys == []
    assert second.search.search("cat collar", 2) == first.search.search("cat collar", 2)


def test_only_a_changed_file_is_embedded_even_at_the_same_size_and_date(folder, toys):
    texts(folder)
    toys.clear()
    before = (folder / "rules.txt").stat()
    (folder / "rules.txt").write_text("A dog must wear a muzzle.")
    os.utime(folder / "rules.txt", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert texts(folder) == ["A cat costs €7 per day.", "A dog must wear a muzzle."]
    assert toys == ["rules: A dog must wear a muzzle."]


@pytest.mark.filterwarnings("ignore:Left out")
@pytest.mark.parametrize("spoil", [os.remove, lambda file: file.write_bytes(b"\0\0")], ids=["deleted", "unreadable"])
def test_a_file_that_is_gone_is_forgotten(folder, spoil):
    texts(folder)
    spoil(folder / "rules.txt")
    assert texts(folder) == ["A cat costs €7 per day."]
    assert b"collar" not in Index(folder).path.read_bytes()


def test_a_new_passage_size_is_applied(folder):
    (folder / "rules.txt").write_text("A dog must wear a collar. A dog must be on a lead.")
    assert [len(texts(folder, passage_words=words)) for words in (40, 6, 40)] == [2, 3, 2]


def test_ctrl_c_keeps_the_finished_files(folder, toys):
    def interrupted(text):
        if "dog" in text:
            raise KeyboardInterrupt
        return toy_vector(text)

    with use_embedder(interrupted), pytest.raises(KeyboardInterrupt):
        texts(folder)
    assert len(texts(folder)) == 2
    assert toys == ["rules: A dog must wear a collar."]


def test_a_file_of_several_batches_keeps_its_vectors_in_order(folder):
    (folder / "long.txt").write_text("\n\n".join(["A dog barks."] * 150 + ["A trout swims."]))
    for _ in range(2):
        assert Assistant.open(folder).search.search("fish", 1).hits[0].doc["id"] == "long.txt#150"


def test_a_newer_index_is_refused_and_left_alone(folder):
    texts(folder)
    with closing(sqlite3.connect(Index(folder).path)) as database:
        database.execute("PRAGMA user_version = 2")
    before = Index(folder).path.read_bytes()
    with pytest.raises(GroundupError, match="newer Groundup"):
        texts(folder)
    assert Index(folder).path.read_bytes() == before


def test_long_work_shows_a_bar_on_stderr(folder, monkeypatch, capsys):
    texts(folder)
    assert capsys.readouterr() == ("", "")
    monkeypatch.setattr(notices, "QUIET_SECONDS", 0)
    texts(folder, passage_words=30)
    output = capsys.readouterr()
    assert "Indexing [##########----------] 1 of 2" in output.err
    assert not output.out


@pytest.mark.parametrize("mine", [False, True])
def test_an_open_agent_sees_the_folder_as_it_is_now(folder, mine):
    agent = Assistant.open(folder, mine=mine)

    def found():
        return {passage["text"] for passage in agent.find("cat dog")}

    (folder / "rules.txt").write_text("A dog must wear a muzzle.")
    assert found() == {"A cat costs €7 per day.", "A dog must wear a muzzle."}
    (folder / "pet fees.md").unlink()
    (folder / "new.txt").write_text("A cat naps.")
    assert found() == {"A cat naps.", "A dog must wear a muzzle."}
    for file in folder.iterdir():
        file.unlink()
    for _ in range(2):
        with pytest.raises(GroundupError, match="Nothing in .* could be read"):
            found()


def test_an_unchanged_folder_is_not_read_at_each_question(folder, monkeypatch):
    agent = Assistant.open(folder)
    monkeypatch.setattr("groundup.assistant.index.load", None)
    assert agent.find("cat")


def test_an_index_from_release_92652ea_opens_and_loses_its_misreadings(tmp_path, toys):
    fixtures = Path(__file__).parents[1] / "fixtures"
    (tmp_path / "Japan").mkdir()
    shutil.copy(fixtures / "documents" / "hidden_text.docx", tmp_path / "Japan")
    index = Index(tmp_path)
    index.path.parent.mkdir()
    shutil.copy(fixtures / "formats" / "index_v1_hidden_text.sqlite", index.path)
    assert list(index.hashes()) == ["Japan/hidden_text.docx"] and b"9030" in index.path.read_bytes()
    [passage] = Assistant.open(tmp_path).chunks
    assert (passage["title"], passage["text"]) == ("Japan > hidden_text", "The notice period is 30 days.")
    assert b"9030" not in index.path.read_bytes()
