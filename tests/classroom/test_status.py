"""A learner's status, its export, and the teacher's view of a room."""

import getpass
import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from groundup import CheckFailed, check, contents, mine, reference, solution, status
from groundup.authoring.build import CHECKOUT, find_lessons
from groundup.authoring.markers import source_of
from groundup.checks.catalog import exercises
from groundup.checks.saved import ATTEMPTS, SKIPPED, SOLVED
from groundup.classroom.room import read_room
from groundup.cli import main
from groundup.exam.stages import EXERCISE_NAMES
from groundup.state.paths import home
from groundup.workspace.contents import where_left_off
from groundup.workspace.exports import write_export
from groundup.workspace.lab import lab_command
from groundup.workspace.outline import lessons
from groundup.workspace.progress import read_progress

EVERY_NAME = [*(name for name, exercise in exercises().items() if not exercise.retired), *EXERCISE_NAMES]


def attempt(name, how, **options):
    def right(*arguments, **keywords):
        return getattr(reference, name)(*arguments, **keywords)

    def wrong(*_, **__):
        return "a secret mistake"

    def stub(*_, **__):
        raise NotImplementedError

    function = {"right": right, "wrong": wrong, "stub": stub}[how]
    function.__name__ = name
    with suppress(CheckFailed):
        check(function, **options)


@pytest.fixture
def command(capsys):
    def run(*arguments, exits=0):
        capsys.readouterr()
        assert main(["status", *map(str, arguments)]) == exits
        output = capsys.readouterr()
        return output.err if exits else json.loads(output.out) if "--json" in arguments else output.out

    return run


@pytest.fixture
def room(tmp_path):
    (tmp_path / "room").mkdir()
    return tmp_path / "room"


@pytest.fixture
def laptop(tmp_path, monkeypatch):
    """Move to another learner's state, and fail some checks there."""

    def use(label, *failures):
        monkeypatch.setenv("GROUNDUP_HOME", str(tmp_path / label))
        for name in failures:
            attempt(name, "wrong")

    return use


def row(data, name):
    return next(exercise for exercise in data["exercises"] if exercise["name"] == name)


def test_the_outline_is_that_of_the_lessons():
    for source, lesson in zip(find_lessons(CHECKOUT), lessons(), strict=True):
        text = source.read_text(encoding="utf-8")
        assert f"\n# {lesson.number} {lesson.title}\n\n*{lesson.minutes} minutes" in text
        assert lesson.exercises == re.findall(r"^# exercise: (\w+)$", text, re.MULTILINE) + [
            f"exam_{stage}" for stage in re.findall(r'(?m)^check_stage\(program, "(\w+)"[,)]', text)
        ]


@pytest.mark.parametrize("has_home", [True, False])
def test_asking_makes_no_state(command, monkeypatch, room, has_home):
    if not has_home:
        monkeypatch.delenv("GROUNDUP_HOME")
    assert "Next: make_message, in lesson 00. Open notebooks/00_start_here.ipynb." in command()
    data = command("--json", "--export", room)
    assert (data["passed"], data["open"] + data["optional"]["open"]) == (0, len(EVERY_NAME))
    assert "1 learner." in command(room)
    assert not any(Path.cwd().iterdir()) and not any(home().glob("*"))


def test_passed_skipped_and_open(command, capsys):
    solution("make_message")
    attempt("make_message", "wrong")
    attempt("make_message", "right")
    solution("make_message")
    solution("cite")
    solution("honest_ask")
    for _ in range(2):
        attempt("build_prompt", "wrong")
    data, text = command("--json"), command()
    assert (data["passed"], data["skipped"], data["optional"]["skipped"]) == (1, 1, 1)
    assert (data["next"]["name"], data["next"]["lesson"], data["next"]["failed_checks"]) == ("build_prompt", "01", 2)
    for line in ("passed   make_message\n", "skipped  cite (optional)\n", "softmax, build_prompt (2 failed checks), "):
        assert line in text
    assert 'hint("build_prompt")' in text
    status()
    assert capsys.readouterr().out == text


def test_a_retired_exercise_still_counts_and_runs_for_whoever_passed_it(command, room):
    assert "wilson_interval" not in [each.name for each in read_progress(home()).exercises]
    SOLVED.put("wilson_interval", {"source": f"{source_of('wilson_interval')}\nimport math", "format": 2})
    progress = read_progress(home())
    assert progress.totals()["passed"] == 1 and len(progress.exercises) == len(EVERY_NAME) + 1
    assert mine("wilson_interval").__module__ == "__main__"
    write_export(progress, home(), room, "Ada")
    assert read_room(room).on_other_versions() == []
    assert "1/4" in str(command(room))


def test_only_a_learners_own_failure_counts():
    attempt("idf", "stub")
    attempt("cite", "stub", optional=True)
    attempt("idf", "wrong", save=False)
    attempt("idf", "right", save=False)
    check(reference.idf)
    SOLVED.put("idf", {"source": "def idf(a, b): return 0"})
    mine("idf")
    assert not ATTEMPTS.path.exists()


def test_a_failure_is_reported_even_if_it_cannot_be_stored():
    ATTEMPTS.path.mkdir()

    def idf(containing, total):
        return 0

    with pytest.raises(CheckFailed, match="cases pass"):
        check(idf)


def test_the_next_step_follows_the_learner_and_passes_over_optional_ones(command):
    attempt("dot", "right")
    assert "Next: normalize" in (text := command()) and "from make_message in lesson 00" in text
    SKIPPED.put_many(dict.fromkeys(["normalize", "semantic_search", "index_documents", "retrieve"], True))
    assert "Next: chunk_document" in command()
    SOLVED.put_many({name: {"source": None} for name in EVERY_NAME if name not in ("idf", "cite")})
    assert "Next: idf" in command()
    attempt("idf", "right")
    assert command("--json")["next"] is None and "go back to cite" in command()
    attempt("cite", "right")
    assert "passed every exercise" in command()


def test_a_workspace_can_be_named(command, monkeypatch, tmp_path):
    (tmp_path / "work" / "notebooks").mkdir(parents=True)
    monkeypatch.setenv("GROUNDUP_HOME", str(tmp_path / "work" / ".groundup"))
    solution("make_message")
    monkeypatch.delenv("GROUNDUP_HOME")
    command(tmp_path / "work", "--export", tmp_path / "work")
    assert command(tmp_path / "work", "--json")["skipped"] == 1


def test_an_export_holds_nothing_private(command, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret")
    monkeypatch.setenv("LOGNAME", "secret-user")
    SOLVED.put("dot", {"source": "def dot(): return 'secret'"})
    attempt("idf", "wrong")
    path = Path(command("--export", "--json")["export"])
    text = path.read_text(encoding="utf-8")
    assert path.parent == Path.cwd() and len(text) < 12_000 and json.loads(text)["name"] is None
    assert not any(private in text + path.name for private in ("secret", "/", "\\", getpass.getuser()))
    command("--export")
    assert list(Path.cwd().iterdir()) == [path]


def test_an_export_replaces_only_its_own_kind(command, laptop):
    Path("notes.json").write_text("{}", encoding="utf-8")
    assert "left alone" in command("--export", "notes.json", exits=1)
    assert "could not be written" in command("--export", "notes.json/inside.json", exits=1)
    assert Path("notes.json").read_text(encoding="utf-8") == "{}"
    laptop("a", "idf")
    command("--export", "status.json")
    laptop("b", "idf")
    assert "not an export of yours" in command("--export", "status.json", exits=1)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--name", "Ada"], "Add --export"),
        (["typo"], f"{os.sep}typo. Name the folder"),
        (["."], "holds no export"),
        ([".", "--export"], "after --export"),
        (["--export", "typo/"], "There is no folder"),
    ],
)
def test_mistakes_are_named(command, arguments, cause):
    assert cause in command(*arguments, exits=1)
    assert not any(Path.cwd().iterdir())


def test_the_room_is_stuck_where_most_have_failed_and_not_moved_on(command, laptop, room):
    laptop("a", "idf", "idf", "idf", "idf")
    command("--export", room, "--name", "Ada")
    laptop("b", "idf", "dot")
    attempt("idf", "right")
    command("--export", room, "--name", "Bo")
    laptop("c", "idf", "dot", "dot")
    solution("idf")
    command("--export", room / "platform" / "c" / "file.txt")
    data = command(room, "--json")
    assert data["stuck"] == ["dot", "idf"]
    assert row(data, "dot")["stuck"] == ["Bo", "platform/c/file.txt"]
    assert [row(data, "idf")[key] for key in ("passed", "skipped", "open", "failed_checks", "up_next")] == [
        1,
        1,
        1,
        4,
        1,
    ]
    assert re.search(r"who\n03 +dot +2 +0 +Bo, platform", command(room))


def test_the_room_shows_each_learner_and_who_needs_help(command, laptop, room):
    laptop("a", "idf", "idf", "idf")
    solution("idf")
    attempt("dot", "right")

    def make_message(role, text):
        return {"role": role, "content": text}

    with pytest.raises(CheckFailed):
        check(make_message)
    path = Path(command("--export", room, "--name", "Ada", "--json")["export"])
    earlier = datetime.now(UTC) - timedelta(minutes=25)
    path.write_text(json.dumps(json.loads(path.read_bytes()) | {"exported": earlier.isoformat()}), encoding="utf-8")
    laptop("b", "dot")
    attempt("make_message", "right")
    laptop("b", "cite", "cite", "cite")
    command("--export", room, "--name", "Bo")
    grid, _, now, _, _, gave_up, *_ = command(room).split("\n\n")[1:]
    assert [re.split("  +", line) for line in grid.splitlines()] == [
        ["learner", "exported", "now on", "00", "02", "03"],
        ["Ada", "25 min ago", "00 make_message", "0/1!", "0/5s", "1/5"],
        ["Bo", "just now", "05 cite", "1/1", ".", "0/5!"],
    ]
    assert re.fullmatch(r"who.*\nBo +05 +cite +3 .*\nAda +00 +make_message +1 +3 of 3: make_message\(.*", now)
    assert re.fullmatch(r"who.*\nAda +02 +idf +3 +1 of .*", gave_up)


def test_the_room_shows_where_a_learner_is_though_no_check_has_failed(command, room):
    attempt("dot", "right")
    command("--export", room, "--name", "Ada")
    assert re.search(r"\nAda +just now +03 normalize +1/5\n", command(room))
    assert command(room, "--json")["learners"][0]["current"] == "normalize"


@pytest.mark.parametrize(
    ("one", "other", "alike"),
    [
        ("Zoë Martin", "martin, zoe", True),
        ("Jonathan", "Jonathon", True),
        ("Ada", "Ada Lovelace", True),
        ("Team 1", "Team 2", False),
        ("Ada", "Adam Smith", False),
        ("李明", "王芳", False),
    ],
)
def test_one_learner_under_two_spellings_is_pointed_out(command, laptop, room, one, other, alike):
    for label, name in ("a", one), ("b", other):
        laptop(label, "idf")
        command("--export", room, "--name", name)
    assert ("may be one learner: their names are alike" in command(room)) == alike
    command("--export", room, "--name", "Quite another")
    assert "both come from one workspace" in command(room)


def test_the_course_opens_where_the_learner_left_off(tmp_path):
    assert where_left_off(tmp_path) == "notebooks/00_start_here.ipynb" and "Begin: " in contents().html
    attempt("idf", "wrong")
    assert "--LabApp.default_url=/lab/tree/notebooks/02_keyword_search.ipynb" in lab_command(tmp_path, [])
    assert 'Carry on: <a href="../notebooks/02_keyword_search.ipynb">' in contents().html
    SKIPPED.put_many(dict.fromkeys(EVERY_NAME, True))
    assert where_left_off(tmp_path) == "notebooks/contents.ipynb"
    SKIPPED.path.write_text("damaged" * 99, encoding="utf-8")
    assert where_left_off(tmp_path) == "notebooks/00_start_here.ipynb"


def test_a_pass_counts_its_lessons_exercises(capsys):
    for name, count in ("dot", "1 of 5 in"), ("hybrid_search", "1 of 1 optional in"), ("normalize", "2 of 5 in"):
        attempt(name, "right")
        assert capsys.readouterr().out.endswith(f"{count} this lesson.\n")


def test_each_learner_counts_once_by_their_newest_export(command, laptop, room):
    laptop("a")
    command("--export", room / "z-before-starting.json", "--name", "sam")
    laptop("a", "idf")
    command("--export", room / "y.json", "--name", "Sam")
    attempt("idf", "right")
    command("--export", room / "x.json")
    shutil.copy(room / "x.json", room / "x (1).json")
    data = command(room, "--json")
    assert ([learner["name"] for learner in data["learners"]], len(data["duplicates"])) == (["Sam"], 3)
    assert (data["stuck"], row(data, "idf")["passed"]) == ([], 1)
    laptop("b", "dot")
    command("--export", room / "namesake.json", "--name", "Sam")
    command("--export", room / "same-laptop.json", "--name", "Kim")
    assert len(command(room, "--json")["learners"]) == 3


def test_stray_and_damaged_files_are_named_and_the_rest_count(command, room):
    command("--export", room / "good.json", "--name", "Zoë")
    text = (room / "good.json").read_text(encoding="utf-8")
    good = json.loads(text)
    (room / "good.json").write_text(text, encoding="utf-16", newline="\r\n")
    bad = {
        "cut.json": (text[:300], "damaged"),
        "empty.json": ("", "damaged"),
        "date.json": (json.dumps(good | {"exported": "0001-01-01T00:00+23:00"}), "damaged"),
        "name.json": (json.dumps(good | {"name": ["x"]}), "damaged"),
        "count.json": (json.dumps(good | {"exercises": {"dot": {"state": "open", "failed_checks": -1}}}), "damaged"),
        "future.json": (json.dumps({"kind": good["kind"], "format": 2}), "newer Groundup"),
        "deep.json": ("[" * 100_000, "not a status export"),
        "huge.json": (text + " " * 300_000, "not a status export"),
        "notes.txt": ("hello", "not a status export"),
    }
    for name, (content, _) in (bad | {".DS_Store": ("", "")}).items():
        (room / name).write_text(content, encoding="utf-8")
    other = good | {"name": "Old", "next": "gone", "exercises": {"gone": {"state": "open", "failed_checks": 1}}}
    (room / "other.json").write_text(json.dumps(other), encoding="utf-8")
    data, shown = command(room, "--json"), command(room)
    assert ([learner["name"] for learner in data["learners"]], data["other_versions"]) == (["Old", "Zoë"], ["Old"])
    assert data["left_out"].keys() == bad.keys()
    assert all(re.search(f"Left out {name}: .*{why}", shown) for name, (_, why) in bad.items())


def test_a_hostile_name_is_plain_text(command, laptop, room, monkeypatch):
    laptop("a", "idf")
    path = Path(command("--export", room, "--json", "--name", "../../a/b")["export"])
    assert path.parent == room
    hostile = "<img src=x onerror=a()>\x1b[2J\nNobody\u202e\ud800" + "x" * 9000
    path.write_text(json.dumps(json.loads(path.read_bytes()) | {"name": hostile}), encoding="utf-8")
    assert "<img src=x onerror=a()> Nobody" + "x" * 27 + "...  " in command(room)
    shown = []
    monkeypatch.setattr("groundup.classroom.status.kernel", lambda: True)
    monkeypatch.setattr("IPython.display.display", shown.append)
    status(room)
    assert "&lt;img src=x" in shown[0].html and "<img" not in shown[0].html


def test_importing_groundup_does_not_load_the_classroom():
    program = "import groundup, sys; assert 'groundup.classroom' not in sys.modules; groundup.status()"
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, timeout=300)
    assert "Next: make_message" in result.stdout, result.stderr
