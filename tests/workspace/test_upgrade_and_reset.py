"""A workspace after the course has changed, and `groundup reset`."""

import io
import json
import os
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import nbformat
import pytest
from filelock import FileLock
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from groundup.checks.saved import SOLVED
from groundup.cli import main
from groundup.state.errors import GroundupError
from groundup.state.files import DRAFT_SUFFIX
from groundup.state.paths import FIRST_LESSON
from groundup.workspace import safe_files
from groundup.workspace.folder import prepare_workspace
from groundup.workspace.originals import Originals

LESSON, SOLUTION, FIGURE = "notebooks/04_chunks.ipynb", "solutions/04_chunks.ipynb", "notebooks/figures/04_1.svg"
FILES = [FIRST_LESSON, LESSON, SOLUTION, FIGURE]


def publish(course, version, names=FILES):
    for name in names:
        (course / name).parent.mkdir(parents=True, exist_ok=True)
        notebook = new_notebook(cells=[new_markdown_cell(f"{name}\ncafé {version}"), new_code_cell("pass")])
        text = nbformat.writes(notebook) if name.endswith(".ipynb") else f"<svg>\n{version}</svg>"
        (course / name).write_text(text, encoding="utf-8")


def change(path, how):
    notebook = nbformat.read(path, as_version=4)
    how(notebook)
    nbformat.write(notebook, path)
    return path.read_bytes()


def run(notebook):
    """Do all that JupyterLab does to a notebook in which nothing is typed."""
    notebook.metadata.language_info = {"name": "python", "version": "3.13.1"}
    notebook.cells.append(new_code_cell(""))
    for number, cell in enumerate(notebook.cells):
        cell.id, cell.metadata = f"new-{number}", {"scrolled": True, "tags": []}
        if cell.cell_type == "code":
            cell.execution_count, cell.outputs = 1, [new_output("stream", name="stdout", text="a live reply")]


def edit(notebook):
    notebook.cells[1].source += "\nmine = 1"


def files(folder):
    found = (path for path in folder.rglob("*") if path.is_file() and path.parent.name != ".groundup")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


def old_copies(folder):
    return sorted(files(folder / "old-copies").values())


@pytest.fixture
def course(tmp_path, monkeypatch):
    publish(tmp_path / "course", "one")
    monkeypatch.setattr("groundup.state.paths.PACKAGE", tmp_path / "course" / "groundup")
    return tmp_path / "course"


@pytest.fixture
def mine(course, capsys):
    prepare_workspace(Path.cwd() / "my-course")
    capsys.readouterr()
    return Path.cwd() / "my-course"


def test_new_and_untouched_files_come_in_once(course, mine, capsys):
    (mine / FIGURE).write_bytes((mine / FIGURE).read_bytes().replace(b"\r", b"").replace(b"\n", b"\r\n"))
    publish(course, "two", [*FILES, "notebooks/16_new.ipynb"])
    prepare_workspace(mine)
    assert files(mine) == files(course)
    assert not (mine / "old-copies").exists()
    copied, updated = capsys.readouterr().err.splitlines()
    assert "16_new" in copied and all(name in updated for name in FILES)
    assert (prepare_workspace(mine), capsys.readouterr().err) == ([], "")


def test_a_large_upgrade_names_its_lessons_and_counts_the_rest(course, mine, capsys):
    for version in ("two", "three"):
        capsys.readouterr()
        publish(course, version, [LESSON, *(f"notebooks/figures/05_{number}.svg" for number in range(12))])
        prepare_workspace(mine)
    assert capsys.readouterr().err.endswith(f": {LESSON}, 12 solutions, figures and other files.\n")


@pytest.mark.parametrize(
    "how",
    [
        edit,
        lambda notebook: notebook.cells.append(new_markdown_cell("a note")),
        lambda notebook: notebook.cells.pop(),
        lambda notebook: notebook.cells.reverse(),
        lambda notebook: notebook.cells[0].metadata.update(tags=["revise"]),
        lambda notebook: notebook.cells[0].update(attachments={"a.png": {"image/png": "AAAA"}}),
    ],
)
def test_an_edit_outlives_every_upgrade(course, mine, capsys, how):
    work = change(mine / LESSON, how)
    assert (prepare_workspace(mine), capsys.readouterr().err) == ([], "")
    for version in ("two", "three"):
        publish(course, version)
        prepare_workspace(mine)
        assert files(mine) == files(course) | {LESSON: work}
        said = capsys.readouterr().err
        assert f"has newer versions: {LESSON}." in said and "groundup reset 04" in said


@pytest.mark.parametrize("data", [b"", b'{"cells": [{"sour', b"[1]", b'{"cells": [3]}', b"\xff\xfe\x00"])
def test_a_damaged_notebook_is_the_learners(course, mine, data):
    (mine / LESSON).write_bytes(data)
    publish(course, "two")
    prepare_workspace(mine)
    assert (mine / LESSON).read_bytes() == data


def test_running_is_not_editing_and_the_output_is_never_lost(course, mine, capsys):
    with_output = change(mine / LESSON, run)
    assert prepare_workspace(mine) == []
    publish(course, "two")
    prepare_workspace(mine)
    assert (mine / LESSON).read_bytes() == (course / LESSON).read_bytes()
    assert old_copies(mine) == [with_output]
    assert f"old-copies/: {LESSON}" in capsys.readouterr().err


def test_a_solution_whose_output_alone_is_new_is_updated(course, mine):
    change(course / SOLUTION, run)
    assert prepare_workspace(mine) == [mine / SOLUTION]


def test_a_solution_copied_over_a_lesson_is_an_edit(course, mine):
    shutil.copy(mine / SOLUTION, mine / LESSON)
    publish(course, "two")
    assert mine / LESSON not in prepare_workspace(mine)


def test_an_old_version_saved_again_by_an_open_tab_is_still_known(course, mine):
    first = (mine / LESSON).read_bytes()
    publish(course, "two")
    prepare_workspace(mine)
    (mine / LESSON).write_bytes(first)
    assert prepare_workspace(mine) == [mine / LESSON]


def test_without_its_record_a_workspace_keeps_all_that_differs_and_records_the_rest(course, mine):
    (mine / ".groundup" / "originals.sqlite").unlink()
    before = files(mine)
    publish(course, "two", [LESSON])
    assert (prepare_workspace(mine), files(mine)) == ([], before)
    publish(course, "three")
    prepare_workspace(mine)
    assert files(mine) == files(course) | {LESSON: before[LESSON]}


def test_a_dropped_lesson_is_set_aside_unless_edited(course, mine, capsys):
    dropped = (mine / SOLUTION).read_bytes()
    own = {LESSON: change(mine / LESSON, edit), FIGURE: (mine / FIGURE).read_bytes(), "notebooks/notes.ipynb": b"{}"}
    (mine / "notebooks/notes.ipynb").write_bytes(b"{}")
    for name in (LESSON, SOLUTION, FIGURE):
        (course / name).unlink()
    prepare_workspace(mine)
    assert own.items() <= files(mine).items()
    assert old_copies(mine) == [dropped] and not (mine / SOLUTION).exists()
    said = capsys.readouterr().err
    assert f"kept as you edited them: {LESSON}." in said and "notes" not in said
    assert (prepare_workspace(mine), capsys.readouterr().err) == ([], "")


@pytest.mark.skipif(os.name != "posix", reason="makes a symbolic link")
def test_a_link_is_left_alone(course, mine, tmp_path):
    (mine / LESSON).symlink_to((mine / LESSON).rename(tmp_path / "elsewhere.ipynb"))
    publish(course, "two")
    prepare_workspace(mine)
    assert (mine / LESSON).is_symlink() and b"one" in (mine / LESSON).read_bytes()


def test_the_courses_own_folder_is_never_changed(course, capsys):
    change(course / LESSON, edit)
    before = files(course)
    assert prepare_workspace(course) == []
    assert main(["reset", "04", str(course)]) == 1
    assert "no original to go back to" in capsys.readouterr().err
    assert files(course) == before and not any((course / ".groundup").iterdir())


def test_a_save_in_the_middle_of_an_update_wins(course, mine, monkeypatch):
    set_aside = safe_files.set_aside

    def save_first(folder, path):
        path.write_bytes(b"my work")
        return set_aside(folder, path)

    monkeypatch.setattr(safe_files, "set_aside", save_first)
    publish(course, "two")
    assert prepare_workspace(mine) == []
    assert files(mine) == dict.fromkeys(FILES, b"my work")


@pytest.mark.parametrize(("owner", "step"), [(safe_files, "set_aside"), (os, "link"), (Originals, "save")])
def test_an_interrupted_upgrade_is_finished_by_the_next(course, mine, monkeypatch, owner, step):
    def interrupt(*_):
        raise KeyboardInterrupt

    publish(course, "two")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(owner, step, interrupt)
        prepare_workspace(mine)
    assert sorted(files(mine)) == sorted(FILES)
    (mine / "notebooks" / f".killed{DRAFT_SUFFIX}").write_bytes(b"half")
    for _ in range(2):
        prepare_workspace(mine)
        assert files(mine) == files(course)
        publish(course, "three")


def test_a_locked_file_does_not_stop_the_others(course, mine, monkeypatch, capsys):
    rename = Path.rename

    def refuse(path, target):
        if path == mine / LESSON:
            raise PermissionError(13, "In use")
        return rename(path, target)

    publish(course, "two")
    with monkeypatch.context() as patch:
        patch.setattr(Path, "rename", refuse)
        assert len(prepare_workspace(mine)) == len(FILES) - 1
        assert main(["reset", "04"]) == 1
    said = capsys.readouterr().err
    assert f"{LESSON} (In use)" in said and "could not be reset (In use)" in said
    assert prepare_workspace(mine) == [mine / LESSON]


def test_runs_at_once_take_turns(course, mine):
    with_output = change(mine / LESSON, run)
    publish(course, "two")
    with ThreadPoolExecutor(4) as pool:
        assert sorted(map(len, pool.map(prepare_workspace, [mine] * 4))) == [0, 0, 0, len(FILES)]
    assert old_copies(mine) == [with_output]


def test_the_wait_for_another_run_ends(mine, monkeypatch):
    monkeypatch.setattr("groundup.workspace.folder.WAIT_SECONDS", 0)
    with FileLock(mine / ".groundup" / "originals.lock"), pytest.raises(GroundupError, match="Another groundup"):
        prepare_workspace(mine)


@pytest.mark.parametrize("problem", ["newer Groundup", "damaged"])
def test_with_an_unreadable_record_files_are_only_added(course, mine, capsys, problem):
    record = mine / ".groundup" / "originals.sqlite"
    with closing(sqlite3.connect(record)) as database:
        database.execute("PRAGMA user_version = 2")
    if problem == "damaged":
        record.write_bytes(b"not a database, but long enough to be taken for one" * 9)
    before = record.read_bytes()
    (mine / FIGURE).unlink()
    publish(course, "two")
    assert prepare_workspace(mine) == [mine / FIGURE]
    assert problem in capsys.readouterr().err and record.read_bytes() == before


@pytest.mark.parametrize("arguments", [["04"], ["4", "my-course"], ["04_chunks"], [LESSON]])
def test_reset_keeps_the_old_copy_the_progress_and_the_other_lessons(course, mine, capsys, arguments):
    work, other = change(mine / LESSON, edit), change(mine / FIRST_LESSON, edit)
    SOLVED.put("chunk_document", {"source": "mine"})
    assert main(["reset", *arguments]) == 0
    (copy,) = (mine / "old-copies").iterdir()
    assert files(mine) == files(course) | {FIRST_LESSON: other, f"old-copies/{copy.name}": work}
    assert SOLVED.get("chunk_document") == {"source": "mine"}
    said = capsys.readouterr().out
    assert str(copy) in said and "progress is kept" in said


@pytest.fixture
def serve(tmp_path, monkeypatch):
    """Leave the file that a running Jupyter server does."""
    monkeypatch.setenv("JUPYTER_RUNTIME_DIR", str(tmp_path))
    monkeypatch.delenv("JPY_SESSION_NAME", raising=False)
    file = tmp_path / "jpserver-1.json"
    return lambda root: file.write_text(json.dumps({"pid": os.getpid(), "root_dir": str(root)}), encoding="utf-8")


@pytest.mark.parametrize(
    ("root", "typed", "options", "is_reset"),
    [
        *((root, "", [], False) for root in (".", "..", "notebooks")),
        (".", "n\n", [], False),
        (".", "\n", [], False),
        (".", " Y\n", [], True),
        (".", "", ["--yes"], True),
        ("../elsewhere", "", [], True),
    ],
)
def test_reset_asks_while_jupyter_runs(mine, serve, monkeypatch, capsys, root, typed, options, is_reset):
    work = change(mine / LESSON, edit)
    serve(mine / root)
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    assert main(["reset", "04", *options]) == (0 if is_reset else 1)
    assert ((mine / LESSON).read_bytes() != work, old_copies(mine)) == (is_reset, [work] * is_reset)
    assert ("any unsaved typing is only there" if is_reset else "save it") in capsys.readouterr().out


def test_reset_in_a_notebook_does_not_wait_for_an_answer(mine, serve, monkeypatch, capsys):
    serve(mine)
    monkeypatch.setenv("JPY_SESSION_NAME", LESSON)
    monkeypatch.setattr("builtins.input", lambda _: pytest.fail("waited"))
    assert main(["reset", "04"]) == 1
    assert "in a terminal" in capsys.readouterr().err


def test_reset_again_and_again_loses_nothing(mine, monkeypatch, capsys):
    monkeypatch.chdir(mine / "notebooks")
    versions = []
    for how in (edit, run, edit):
        versions.append(change(mine / LESSON, how))
        assert main(["reset", "04"]) == main(["reset", "04"]) == 0
    assert old_copies(mine) == sorted(versions)
    assert capsys.readouterr().out.count("already as new") == 3


def test_reset_takes_the_new_version_which_then_counts_as_untouched(course, mine):
    work = [change(mine / name, edit) for name in (LESSON, SOLUTION)]
    (mine / FIGURE).unlink()
    publish(course, "two", [LESSON, SOLUTION, FIGURE])
    assert main(["reset", "04"]) == 0
    assert files(course).items() <= files(mine).items()
    publish(course, "three")
    assert len(prepare_workspace(mine)) == len(FILES)
    assert old_copies(mine) == sorted(work)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["99"], "from 00 to 04"), ([""], "no lesson"), (["*"], "no lesson"), (["04", "typo"], "no workspace at")],
)
def test_a_reset_that_makes_no_sense_changes_nothing(mine, capsys, arguments, cause):
    change(mine / FIRST_LESSON, edit)
    before = files(Path.cwd())
    assert main(["reset", *arguments]) == 1
    assert cause in capsys.readouterr().err
    assert files(Path.cwd()) == before and not Path("typo").exists()
