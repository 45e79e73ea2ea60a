import json
import subprocess
import sys
from types import SimpleNamespace

import pytest

from groundup.assistant import scoring
from groundup.assistant.report import compare, describe, trend
from groundup.assistant.scoring import STORE
from groundup.models.remote.spending import Meter
from groundup.models.replay.recordings import NoRecording
from groundup.reference import REFUSAL, is_correct, paired_difference, wilson_interval
from groundup.reference.given.run_log import append_run, read_log
from groundup.state.errors import GroundupError
from groundup.state.store import KeyValueStore
from groundup.stores.base import StoreError

IDENTITY = {"docs": "handbook", "model": "small"}
QUESTIONS = [{"question": name, "expected": "24"} for name in "abcd"] + [{"question": "e", "expected": ""}]


def score(system, questions, identity, grade=lambda question, answer, expected: is_correct(answer, expected)):
    return scoring.score(system, questions, grade=grade, identity=identity)


class System:
    """Answers "24 days", except to the questions that it is given an answer or an exception for."""

    def __init__(self, **special):
        self.special, self.asked = special, ""

    def __call__(self, question):
        self.asked += question
        answer = self.special.get(question, "24 days")
        if isinstance(answer, BaseException):
            raise answer
        return SimpleNamespace(as_dict=lambda: {"answer": answer, "status": "answered", "sources": [], "attempts": 1})


def interrupt(**special):
    with pytest.raises(KeyboardInterrupt):
        score(System(d=KeyboardInterrupt(), **special), QUESTIONS, identity=IDENTITY)


def asked_next(identity=IDENTITY):
    score(system := System(), QUESTIONS, identity=identity)
    return system.asked


def test_a_run_has_its_rates_and_survives_the_log(tmp_path):
    run = score(System(a="25 days", b=REFUSAL, e=REFUSAL), QUESTIONS, identity=IDENTITY)
    assert (run["total"], run["correct"], run["errors"], run["identity"]) == (5, 3, 0, IDENTITY)
    assert run["interval"] == list(wilson_interval(3, 5))
    assert run["answerable"] == {"total": 4, "correct": 2, "interval": list(wilson_interval(2, 4))}
    assert run["unanswerable"] == {"total": 1, "correct": 1, "interval": list(wilson_interval(1, 1))}
    assert [result["correct"] for result in run["results"]] == [False, False, True, True, True]
    append_run(tmp_path / "runs.jsonl", run)
    assert read_log(tmp_path / "runs.jsonl")[0].items() >= run.items()


def test_an_error_is_not_right_even_where_a_refusal_is_right_and_the_others_go_on():
    declined = GroundupError("Declined.")
    run = score(System(a=declined, b=declined, d=declined, e=KeyError("x")), QUESTIONS, identity=IDENTITY)
    assert [result["error"] for result in run["results"]] == ["Declined."] * 2 + [None, "Declined.", "KeyError: 'x'"]
    assert (run["correct"], run["errors"]) == (1, 4)


def test_resuming_retries_errors_and_grades_afresh(capsys):
    interrupt(b=ValueError("once"))
    edited = [{"question": "a", "expected": "25", "kind": "sums"}, *QUESTIONS[1:]]
    run = score(system := System(), edited, identity=IDENTITY)
    assert system.asked == "bde"
    assert "Resuming an unfinished run: 2 of 5" in capsys.readouterr().err
    assert [result["correct"] for result in run["results"]] == [False, True, True, True, False]
    assert run["results"][0]["kind"] == "sums"


def test_a_killed_run_resumes():
    script = f"""
import os, types
from groundup.assistant.scoring import score
reply = types.SimpleNamespace(as_dict=lambda: {{"answer": "24"}})
score(lambda question: os._exit(9) if question == "c" else reply, {QUESTIONS!r}, grade=None, identity={IDENTITY!r})
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 9
    assert asked_next() == "cde"


def test_progress_belongs_to_one_identity_and_ends_with_its_run():
    interrupt()
    assert asked_next(IDENTITY | {"model": "large"}) == "abcde"
    assert asked_next(dict(reversed(IDENTITY.items()))) == "de"
    assert KeyValueStore(STORE).to_dict() == {}
    assert asked_next() == "abcde"


def test_a_broken_set_up_stops_the_run_and_keeps_progress():
    error = GroundupError("The key is wrong.")
    with pytest.raises(GroundupError) as raised:
        score(system := System(**dict.fromkeys("bcde", error)), QUESTIONS, identity=IDENTITY)
    assert raised.value is error
    assert system.asked == "abcd"
    assert asked_next() == "bcde"


def test_a_limit_stops_the_run_even_at_the_last_question(monkeypatch):
    monkeypatch.setenv("GROUNDUP_MAX_CALLS", "0")
    with pytest.raises(GroundupError) as cap:
        Meter().reserve()
    for error in (cap.value, NoRecording("No recording."), StoreError("The server is down.")):
        with pytest.raises(GroundupError) as raised:
            score(System(e=error), QUESTIONS, identity=IDENTITY)
        assert raised.value is error
        assert asked_next() == "e"


@pytest.mark.parametrize(("error", "count"), [(GroundupError("no model"), 1), (MemoryError("no model"), 5)])
def test_a_run_of_nothing_but_errors_has_no_score(error, count):
    with pytest.raises(GroundupError, match="no model"):
        score(System(**dict.fromkeys("abcde", error)), QUESTIONS[:count], identity=IDENTITY)


def test_a_repeated_question_is_asked_once():
    run = score(system := System(), [QUESTIONS[0], {"question": "a", "expected": "25"}], identity=IDENTITY)
    assert (system.asked, run["correct"], run["total"]) == ("a", 1, 2)


def logged(marks, day=1, expected="24", **identity):
    """Return a run with one question for each letter. A capital was answered rightly."""
    results = [
        {"question": mark.lower(), "expected": expected, "answer": "7", "correct": mark.isupper(), "error": None}
        for mark in marks
    ]
    run = {"total": len(marks), "correct": sum(map(str.isupper, marks)), "results": results}
    return run | {"time": f"2027-03-{day:02}T09:00:00+00:00"} | ({"identity": identity} if identity else {})


def test_runs_are_paired_by_question_not_position():
    change = compare(logged("zDCBa", docs="x", model="large"), [logged("AbcDY", docs="x", model="small")])
    wanted = paired_difference([True, False, False, True], [False, True, True, True])
    assert json.loads(json.dumps(change)) == {
        "time": "2027-03-01T09:00:00+00:00",
        "shared": 4,
        "before": 2,
        "after": 3,
        "fixed": ["c", "b"],
        "broken": ["a"],
        "gain": 0.25,
        "interval": [wanted.low, wanted.high],
        "changed": ["model"],
        "graders": ["is_correct", "is_correct"],
    }


def test_the_last_comparable_run_is_chosen():
    earlier = [logged("a", 1, docs="x"), logged("a", 2, docs="x"), logged("z", 3, docs="x"), logged("a", 4, docs="y")]
    assert compare(logged("A", docs="x"), earlier)["time"] == earlier[1]["time"]
    assert compare(logged("A"), earlier)["time"] == earlier[3]["time"]
    assert compare(logged("A", docs="x"), [logged("a")])["fixed"] == ["a"]
    assert compare(logged("A", docs="new"), earlier) is None
    assert compare(logged("A", expected="25"), earlier) is None


def test_the_trend_has_a_point_for_each_run():
    assert [(point["rate"], point["interval"]) for point in trend([logged("Ab"), logged("")])] == [
        (0.5, list(wilson_interval(1, 2))),
        (0.0, [0.0, 1.0]),
    ]


def test_a_first_report_gives_the_scores_and_the_wrong_answers():
    assert describe(score(System(a=ValueError("oops")), QUESTIONS, identity=IDENTITY), []).splitlines() == [
        "Score: 3 of 5 right, 60% (95% interval: 23% to 88%)",
        "  Should answer: 3 of 4 right, 75% (95% interval: 30% to 95%)",
        "  Should refuse: 0 of 1 right, 0% (95% interval: 0% to 79%)",
        "  Given as answered: 1 of 4 wrong, 25% (95% interval: 5% to 70%)",
        "  Could not be run or marked, and so not right: 1",
        "",
        "Wrong (1):",
        "  e",
        "    expected: (a refusal)",
        "    answered: 24 days",
        "",
        "Could not be run or marked (1):",
        "  a",
        "    ValueError: oops",
    ]


def test_the_report_charts_the_last_ten_runs_on_the_same_documents():
    earlier = [logged("Ab", day, docs="x") for day in range(1, 13)] + [logged("Z", 13, docs="x")]
    text = describe(logged("AB", docs="x"), [*earlier, logged("ab", 14, docs="y")])
    chart = [line.split() for line in text.splitlines() if "#" in line]
    assert [line[0] for line in chart] == [f"2027-03-{day:02}" for day in range(5, 14)] + ["this"]
    assert chart[0][3:5] == ["##########..........", "50%"]
    assert text.count("(questions differ)") == 1
    assert text.isascii()


@pytest.mark.parametrize(
    ("before", "after", "verdict"),
    [
        ("abC", "ABc", "includes zero, so the change may be luck"),
        ("Ab", "Ab", "No question was fixed or broken"),
        ("abcdefgh", "ABCDEFGH", "above zero"),
        ("ABCDEFGH", "abcdefgh", "below zero"),
        ("a", "B", "none can be compared"),
        ("a", "abcdefghijklmnopqrstuv", "and 2 more"),
    ],
)
def test_the_report_says_what_the_comparison_shows(before, after, verdict):
    assert verdict in describe(logged(after), [logged(before)])


def test_control_characters_never_reach_the_terminal():
    run = score(System(a="\x1b[2Jवेतन\x07\r\nScore:\x9b\u202e 99\ud83d"), QUESTIONS, identity=IDENTITY)
    assert "    answered: वेतन Score: 99" in describe(run, []).splitlines()


def test_runs_that_were_marked_differently_say_so():
    text = describe(logged("ABCDEFGH") | {"grader": "grade_answer, with small"}, [logged("abcdefgh")])
    assert "marked by is_correct, and this one by grade_answer, with small" in text
    assert text.count("(marked differently)") == 1
    assert "unlikely to be luck" not in text


def test_a_question_that_did_not_run_is_not_called_broken():
    run = logged("aB")
    run["results"][0]["error"] = "The server is down."
    change = compare(run, [logged("AB")])
    assert (change["shared"], change["broken"]) == (1, [])


def failing_on(questions):
    def grade(question, answer, expected):
        if question in questions:
            raise GroundupError("No score.")
        return True

    return grade


def test_an_answer_that_could_not_be_marked_is_kept_beside_its_error():
    run = score(System(), QUESTIONS, IDENTITY, failing_on("b"))
    assert (run["correct"], run["errors"], run["results"][1]["answer"]) == (4, 1, "24 days")


def test_a_grader_that_keeps_failing_costs_no_answer():
    with pytest.raises(GroundupError, match="No score"):
        score(System(), QUESTIONS, IDENTITY, failing_on("abcde"))
    assert asked_next() == ""
