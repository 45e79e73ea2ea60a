"""The download from the browser edition, as `import`, `status` and `grade` read it. The fixture is a real one."""

import csv
import json
import re
from pathlib import Path

import nbformat
import pytest

from groundup.checks.saved import SKIPPED, SOLVED
from groundup.classroom.room import read_room
from groundup.cli import main
from groundup.state.paths import FIRST_LESSON, course_folder, home
from groundup.workspace import browser_work
from groundup.workspace.folder import prepare_workspace
from groundup.workspace.progress import read_progress

FIXTURE = Path(__file__).parents[1] / "fixtures" / "formats" / "work_v1.json"
MINE = Path("my-course")


def download(path="work.json", change=lambda work: None, **fields):
    work = json.loads(FIXTURE.read_bytes()) | fields
    change(work)
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(json.dumps(work), encoding="utf-8")
    return str(path)


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def edit(path, change):
    notebook = nbformat.read(path, as_version=4)
    change(next(cell for cell in notebook.cells if cell.cell_type == "code"))
    nbformat.write(notebook, path)


def marks(folder):
    assert main(["grade", folder]) == 0
    with open("grades.csv", encoding="utf-8-sig") as file:
        return [(row["Student"], row.get("Lesson 00 (of 1)"), row["Notes"]) for row in csv.DictReader(file)]


def test_a_new_workspace_gets_it_all_and_a_second_import_changes_nothing(capsys):
    assert main(["import", str(FIXTURE)]) == 0
    notebook = nbformat.read(MINE / FIRST_LESSON, as_version=4)
    nbformat.validate(notebook)
    assert "# my own" in str(notebook.cells) and notebook.metadata.kernelspec.name == "python3"
    assert "# my own" in SOLVED.get("make_message")["source"]
    assert read_progress(home()).exercises[0][2:4] == ("passed", 1)
    before = snapshot(MINE), snapshot(home())
    assert main(["import", str(FIXTURE)]) == 0
    assert (snapshot(MINE), snapshot(home())) == before
    assert "nothing was changed" in capsys.readouterr().out


def test_what_was_done_in_the_workspace_stays(capsys):
    prepare_workspace(MINE)
    edit(MINE / FIRST_LESSON, lambda cell: cell.update(source="# typed here"))
    typed = (MINE / FIRST_LESSON).read_bytes()
    SOLVED.put_many({name: {"source": "# solved here", "format": 2} for name in ("make_message", "softmax")})
    file = download(change=lambda work: work["state"].update(skipped={"softmax": True, "dot": True}))
    for _ in range(2):
        assert main(["import", file]) == 0
    assert (MINE / FIRST_LESSON).read_bytes() == typed
    assert (SOLVED.get("make_message")["source"], SKIPPED.to_dict()) == ("# solved here", {"dot": True})
    (copy,) = (MINE / "old-copies").iterdir()
    said = capsys.readouterr().out
    assert b"# my own" in copy.read_bytes() and copy.name in said and "both places" in said


def test_a_notebook_that_was_only_run_here_makes_way_and_is_kept():
    prepare_workspace(MINE)
    edit(MINE / FIRST_LESSON, lambda cell: cell.update(execution_count=7))
    run = (MINE / FIRST_LESSON).read_bytes()
    SOLVED.put("make_message", {"source": None, "format": 2})
    assert main(["import", str(FIXTURE)]) == 0
    assert b"# my own" in (MINE / FIRST_LESSON).read_bytes() and "# my own" in SOLVED.get("make_message")["source"]
    assert list(snapshot(MINE / "old-copies").values()) == [run]


def test_a_later_download_follows_an_earlier_one_and_never_the_reverse():
    def day(number, learner=None):
        work = json.loads(FIXTURE.read_text(encoding="utf-8").replace("# my own", f"# day {number}"))
        work["state"]["learner"]["id"] = learner or work["state"]["learner"]["id"]
        assert main(["import", download(**work | {"exported": f"2030-01-0{number}T09:00:00Z"})]) == 0
        texts = (MINE / FIRST_LESSON).read_text(encoding="utf-8"), SOLVED.get("make_message")["source"]
        return {re.search(r"# day (\d)", text)[1] for text in texts}

    assert [day(2), day(3), day(1), day(4, "someone else")] == [{"2"}, {"3"}, {"3"}, {"3"}]
    assert len(snapshot(MINE / "old-copies")) == 3


def test_other_files_come_whole_and_stay_inside_the_workspace():
    names = ["../out.txt", "/root.txt", ".env", ".groundup/solved.sqlite", "C:\\a?.txt", "notes/é.md", "notebooks"]
    files = {name: {"format": "text", "content": f"é {name}"} for name in names}
    files["a.png"] = {"format": "base64", "content": "AP8="}
    file = download(files=files, change=lambda work: work["state"].update(replies={"key": "made up"}))
    prepare_workspace(MINE)
    before = snapshot(Path())
    assert main(["import", file]) == 0
    new = {path: data for path, data in snapshot(Path()).items() if path not in before}
    del new[MINE / ".groundup" / "imported.sqlite"]
    assert sorted(new.values()) == sorted([b"\x00\xff", *(f"é {name}".encode() for name in names)])
    assert all(path.parts[0] == MINE.name and not any(part[0] == "." for part in path.parts) for path in new)
    assert not (home() / "replies.sqlite").exists()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_download_that_an_editor_saved_again_reads_the_same(encoding):
    text = json.dumps(json.loads(FIXTURE.read_bytes()), indent=4, ensure_ascii=False).replace("\n", "\r\n")
    Path("work.txt").write_bytes(text.encode(encoding))
    assert browser_work.read_work(Path("work.txt")) == browser_work.read_work(FIXTURE)


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"format": 2}, "newer Groundup"),
        ({"format": "1"}, "damaged"),
        ({"kind": "groundup-status"}, "not a file from Course > Download My Work"),
        ({"exported": "today"}, "damaged"),
        ({"state": {"solved": {"dot": "def dot(): pass"}}}, "damaged"),
        ({"state": {"attempts": {"failed:1": ["dot"]}}}, "damaged"),
        ({"files": {"a.txt": {"format": "text", "content": 7}}}, "damaged"),
        ({"name": "x" * 99_000}, "larger than 50 MB"),
    ],
)
def test_a_bad_file_is_named_and_changes_nothing(fields, words, capsys, monkeypatch):
    monkeypatch.setattr(browser_work, "MAX_BYTES", 99_000)
    assert main(["import", download(**fields)]) == 1
    assert words in capsys.readouterr().err
    assert not MINE.exists() and snapshot(home()) == {}


def test_status_counts_downloads_beside_exports_and_never_writes_over_one(capsys):
    download("room/old.json", exported="2020-01-01T00:00:00Z", change=lambda work: work["state"].pop("solved"))
    file = download("room/new.json")
    Path("room/cut.json").write_bytes(FIXTURE.read_bytes()[:999])
    assert main(["status", "--export", "room/ada.json", "--name", "Ada"]) == 0
    room = read_room(Path("room"))
    assert {name: each.passed for name, each in room.learners.items()} == {"Ada": set(), "Zoë Ng": {"make_message"}}
    assert (room.duplicates, room.left_out) == (["old.json"], {"cut.json": browser_work.DAMAGED})
    assert room.on_other_versions() == []
    main(["import", file])  # now the workspace has the download's id
    assert main(["status", "--export", file]) == 1
    assert browser_work.is_work(Path(file))


def test_grade_marks_the_code_in_each_learners_newest_download():
    def unsolved(work):  # its state still claims the pass
        work["files"] = {FIRST_LESSON: {"format": "text", "content": stub.replace("raise NotImplementedError", "pass")}}
        work["state"]["learner"]["id"] = "another"

    def with_a_copy(work):
        work["files"] |= dict.fromkeys(["notebooks/copy.ipynb", "old-copies/a.ipynb"], work["files"][FIRST_LESSON])

    stub = (course_folder() / FIRST_LESSON).read_text(encoding="utf-8")
    download("class/a.json", with_a_copy, name="")
    download("class/a (older).json", exported="2020-01-01T00:00:00Z")
    download("class/Cy/work.json", lambda work: work["state"]["learner"].update(id="Cy's"), name="")
    download("class/b.json", unsolved)
    download("class/lovelaceada_41_9001_groundup-work.json", name="=a joke")
    download("class/idle.json", name="", files={}, state={})
    Path("class/cut.json").write_bytes(FIXTURE.read_bytes()[:999])
    rows = {name: (mark, notes) for name, mark, notes in marks("class")}
    assert {name: mark for name, (mark, _) in rows.items()} == {
        "Zoë Ng (a.json)": "1",
        "Zoë Ng (b.json)": "0",
        "lovelaceada": "1",
        "Cy": "1",
        "idle.json": "",
        "cut.json": "",
    }
    assert "2 notebooks of lesson 00, and the best counts" in rows["Zoë Ng (a.json)"][1]
    assert "a newer download" in rows["Zoë Ng (a.json)"][1]
    assert "damaged" in rows["cut.json"][1] and "no work to mark" in rows["idle.json"][1]
