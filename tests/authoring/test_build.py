import shutil

import pytest

from groundup import GroundupError, ask
from groundup.authoring import recorder
from groundup.authoring.build import CHECKOUT, build, stale_files
from groundup.authoring.diagrams import draw_diagram
from groundup.authoring.notebooks import expand
from groundup.models import Scripted
from groundup.models.choice import Choice
from groundup.models.replay import recordings

LESSON = "lessons/00_start_here.md"
GENERATED = ["notebooks/00_start_here.ipynb", "notebooks/figures/00_1.svg", "solutions/00_start_here.ipynb"]


@pytest.fixture
def root(tmp_path):
    for name in ("lessons", "notebooks", "solutions"):
        shutil.copytree(CHECKOUT / name, tmp_path / name)
    return tmp_path


def edit(path, old, new):
    assert old in path.read_text(encoding="utf-8")
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "old", "new", "stale"),
    [
        (LESSON, "A first question", "One question", [GENERATED[0], GENERATED[2]]),
        (LESSON, "topics: notebooks", "topics: cells", [GENERATED[0], GENERATED[2]]),
        ("lessons/pages/glossary.md", "Each term", "A term", ["notebooks/glossary.ipynb"]),
        (LESSON, "```glossary\n", "```glossary\n**Aardvark.** An animal.\n", ["notebooks/glossary.ipynb"]),
        (LESSON, "code Find", "code Seek", [GENERATED[1]]),
        (GENERATED[0], "NotImplementedError", "ValueError", [GENERATED[0]]),
        (GENERATED[2], '"execution_count": 2', '"execution_count": null', [GENERATED[2]]),
    ],
)
def test_an_edit_makes_files_stale(root, name, old, new, stale):
    assert stale_files("00", root) == []
    edit(root / name, old, new)
    assert sorted(stale_files("00", root)) == [root / path for path in stale]


def test_a_left_over_notebook_is_stale(root):
    shutil.copy(root / GENERATED[0], root / "notebooks/99_gone.ipynb")
    assert stale_files(root=root) == [root / "notebooks/99_gone.ipynb"]


def test_a_build_is_repeatable(root):
    for name in GENERATED:
        (root / name).unlink()
    build("0", root=root)
    assert [(root / name).read_bytes() for name in GENERATED] == [(CHECKOUT / name).read_bytes() for name in GENERATED]


def test_a_change_of_prose_alone_keeps_the_outputs_and_runs_nothing(root, monkeypatch):
    monkeypatch.setattr("groundup.authoring.execution.replay", lambda *_: 1 / 0)
    edit(root / LESSON, "A first question", "One question")
    build("0", root=root, prose=True)
    before, after = ((folder / GENERATED[2]).read_text(encoding="utf-8") for folder in (CHECKOUT, root))
    assert after == before.replace("A first question", "One question")
    edit(root / LESSON, "from groundup import", "import os\nfrom groundup import")
    with pytest.raises(ZeroDivisionError):
        build("0", root=root, prose=True)


def test_a_failing_cell_behind_an_unknown_magic_fails_the_build(root):
    edit(root / LESSON, "## What you built", "```python\n%%nonsense\n1 / 0\n```\n\n## What you built")
    with pytest.raises(GroundupError, match="magic"):
        stale_files(root=root)


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [("\n+ The model has", "\n- The model has", "one `\\+ right"), ("part: Start here\n", "", "front matter")],
)
def test_a_slip_in_a_lessons_source_is_named(root, old, new, complaint):
    edit(root / LESSON, old, new)
    with pytest.raises(GroundupError, match=complaint):
        stale_files("00", root)


def test_the_further_questions_replay(replay_only):
    further = expand(CHECKOUT / LESSON).further
    replies = []
    for cell in further:
        exec(cell.source, {"ask": ask, "print": replies.append})
    assert len(set(replies)) == len(further) == 2


def test_an_unknown_lesson_is_named(root):
    with pytest.raises(GroundupError, match="no lesson 77"):
        build("77", root=root)


def test_recording_ships_what_is_used_and_drops_the_rest(tmp_path, monkeypatch, request):
    request.addfinalizer(recordings.shipped.cache_clear)
    monkeypatch.setattr(recordings, "FOLDER", tmp_path)
    model = Scripted(["one", "two"])
    monkeypatch.setattr(Choice, "connect", lambda self: model)
    ask("first", system="shared")
    ask("second", system="shared")
    first, second = (request.key for request in model.requests)
    recorder.ship("01", {"replies": {first}}, ["01", "02"])
    recorder.ship("02", {"replies": {first, second}}, ["01", "02"])
    recordings.own_cache("replies").clear()
    assert [ask("first", system="shared"), ask("second", system="shared")] == ["one", "two"]
    recorder.ship("02", {}, ["01", "02"])
    assert list(recordings.shipped("replies")) == [first]
    assert {m["content"] for m in recordings.read_lines(tmp_path / "messages.jsonl").values()} == {"shared", "first"}


@pytest.mark.parametrize("text", ["a 0,0 code Box", "alt: x\na 0,0 code Box\na -> b", "alt: x\na 0,0 blob Box"])
def test_a_bad_diagram_is_explained(text):
    with pytest.raises(GroundupError, match="diagram"):
        draw_diagram(text)
