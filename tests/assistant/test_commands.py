import io
import json
import sys
from pathlib import Path

import pytest
from asking import said

from groundup import Scripted, reference, use_model
from groundup.cli import main
from groundup.reference import LessonStore, Memory, read_log

COST = "What does a cat cost?"
RIGHT, WRONG = (said(amount, "A cat costs €7 per day.") for amount in ("€7", "€99"))
REPAIRED = WRONG, "cat", "LESSON: Use the passage.", RIGHT
PASS, FAIL = '{"score": 10}', '{"score": 1}'


@pytest.fixture
def run(capsys):
    """Run a command on scripted replies. Return its exit status, its output and the model's calls."""

    def command(*arguments, replies=()):
        with use_model(Scripted(replies)) as model:
            status = main([str(argument) for argument in arguments])
        return status, capsys.readouterr(), model.calls

    return command


def test_ask_prints_an_answer_and_its_source(run, folder):
    status, output, _ = run("ask", folder, COST, replies=[RIGHT])
    assert (status, output.out) == (0, "€7\n\nSources:\n  pet fees.md (Boarding): A cat costs €7 per day.\n")


def test_json_stays_one_object_beside_a_trace(run, folder):
    _, output, _ = run("ask", "--json", "--trace", "--mine", folder, COST, replies=REPAIRED)
    result = json.loads(output.out)
    assert (result["answer"], result["status"], result["attempts"]) == ("€7", "answered", 2)
    assert (result["sources"][0]["id"], result["sources"][0]["place"]) == ("pet fees.md", "Boarding")
    heads = [line.split()[0] for line in output.err.splitlines() if not line.startswith(" ")]
    assert heads == ["Yours:", "The", "Attempt", "Verdict:", "Lesson:", "Attempt", "Verdict:", "Confidence:"]


def test_a_trace_is_shown_as_it_happens(run, folder):
    status, output, _ = run("ask", "--trace", folder, COST, replies=["€99", "cat"])  # the reflector's call fails
    assert status == 1
    assert "Verdict: " in output.err


def test_a_reply_cannot_command_the_terminal(run, folder):
    _, output, _ = run("ask", "--trace", folder, COST, replies=["\x1b[2J€7\x07", "cat", "a", RIGHT])
    assert not {"\x1b", "\x07"} & set(output.out + output.err)


def test_ask_reads_its_config(run, folder, tmp_path):
    (tmp_path / "c.yaml").write_text("agents:\n  a:\n  b:\n    self_reflection_config:\n      self_reflection: no")
    _, output, _ = run("ask", folder, COST, "--json", "--config", tmp_path / "c.yaml", "--agent", "b", replies=["€99"])
    assert json.loads(output.out)["status"] == "unverified"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["ask", "nowhere", "Why?"], "nowhere"),
        (["ask", "", "Why?"], "path to the documents is empty"),
        (["ask", ".", " "], "question is empty"),
        (["ask", ".", "x" * 4001], "4,000"),
        (["ask", ".", "Why?", "--config", "none.yaml"], "none.yaml"),
        (["ask", ".", "Why?", "--agent", "a"], "--config"),
        (["eval", ".", "none.csv"], "none.csv"),
        (["memory", "clear", "mistyped"], "mistyped"),
        (["memory", "forget", "7"], "memory list"),
    ],
)
def test_bad_input_is_one_clear_message(run, arguments, words):
    status, output, _ = run(*arguments)
    assert (status, output.out) == (1, "")
    assert words in output.err


def test_a_lesson_comes_back_for_the_same_documents_only(run, folder, tmp_path, monkeypatch):
    def lesson_used(path):
        return "Lesson: Use the passage." in run("ask", path, COST, replies=[RIGHT])[2][0][-1]["content"]

    run("ask", folder, COST, replies=REPAIRED)
    (other := tmp_path / "other" / "docs").mkdir(parents=True)
    (other / "pet fees.md").write_bytes((folder / "pet fees.md").read_bytes())
    monkeypatch.chdir(tmp_path)
    assert [lesson_used(path) for path in (folder, "other/../docs/", other)] == [True, True, False]
    (folder / "pet fees.md").write_text("A cat costs €7 per day, from June.", encoding="utf-8")
    assert not lesson_used(folder)  # it was learned from a passage that is gone


def test_nothing_is_learned_from_an_answer_that_never_passed(run, folder):
    run("ask", folder, COST, replies=["€99", "cat", "LESSON: Guess again.", "€98"])
    assert json.loads(run("memory", "list", "--json")[1].out) == []


def test_memory_list_forget_and_clear(run, folder):
    def listed(*docs):
        return json.loads(run("memory", "list", "--json", *docs)[1].out)

    assert "Nothing is kept" in run("memory", "list")[1].out
    run("ask", folder, COST, replies=REPAIRED)
    for text in "ab":
        LessonStore("notes").write(Memory("fact", text, text))
    (kept,) = listed(folder)
    assert kept["id"] in (text := run("memory", "list")[1].out)
    assert "lesson: Use the passage." in text
    assert "could mean" in run("memory", "forget", "1")[1].err
    assert run("memory", "forget", kept["id"], "nonsense")[0] == 1
    assert len(listed()) == 3
    assert run("memory", "forget", "2")[0] == 0
    assert run("memory", "clear", folder, "--yes")[1].out == "Memories forgotten: 1.\n"
    assert [memory["text"] for memory in listed()] == ["a"]
    run("memory", "clear", "-y")
    assert listed() == []


@pytest.mark.parametrize(("typed", "left"), [("n\n", 1), ("", 1), ("\n", 1), ("yes, not\n", 1), ("Y\r\n", 0)])
def test_clear_forgets_nothing_without_a_yes(run, monkeypatch, typed, left):
    LessonStore("notes").write(Memory("fact", "a", "a"))
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    assert run("memory", "clear")[0] == left
    assert len(LessonStore("notes").all()) == left


@pytest.mark.skipif(sys.platform == "win32", reason="Windows allows no such name")
def test_an_escape_code_in_a_name_is_shown_as_text(run, folder):
    (folder / "pet fees.md").rename(folder / "\x1b[2Jfees.md")
    (folder / "\x1b[31mbad.pdf").write_text("no PDF")
    (folder / "odd.\x1b[1m").touch()
    outputs = [run("ask", path, COST, replies=[RIGHT])[1] for path in (folder, folder / "\x1b[31mbad.pdf")]
    text = "".join(output.out + output.err for output in outputs)
    assert "\x1b" not in text
    assert [text.count(name) for name in (r"\x1b[2Jfees.md", r"\x1b[31mbad.pdf", r"\x1b[1m")] == [1, 2, 1]


@pytest.fixture
def quiz(tmp_path):
    (tmp_path / "quiz.csv").write_text(
        f"My quiz\n\nQuestion;Expected\n{COST};7\nWhat do trout eat?;\n", encoding="utf-16"
    )
    return tmp_path / "quiz.csv"


def test_eval_logs_compares_and_learns_nothing(run, folder, quiz, tmp_path):
    log = tmp_path / "runs.jsonl"
    first = json.loads(run("eval", folder, quiz, "--json", "--log", log, replies=[*REPAIRED, PASS])[1].out)
    assert (first["total"], first["correct"], len(first["interval"]), first["comparison"]) == (2, 2, 2, None)
    assert json.loads(run("memory", "list", "--json")[1].out) == []
    status, output, _ = run(
        "eval", folder, quiz, "--log", log, "--fail-under", "80%", replies=[WRONG, "cat", "Hm.", WRONG, FAIL]
    )
    assert status == 3
    assert f"Broken (1):\n  {COST}" in output.out
    assert [entry["correct"] for entry in read_log(log)] == [2, 1]
    assert read_log(log)[0]["grader"].startswith("grade_answer, with ")


def test_eval_never_shows_the_agent_its_answer_key(run, folder):
    (quiz := folder / "quiz.csv").write_text(f"question,expected\n{COST},seven\n")
    _, _, (asking, marking) = run("eval", folder, quiz, replies=[RIGHT, PASS])
    assert "seven" not in asking[-1]["content"] and "seven" in marking[-1]["content"]


def test_a_question_may_follow_an_option(run, folder):
    assert json.loads(run("ask", folder, "--json", COST, replies=[RIGHT])[1].out)["answer"] == "€7"


def test_with_no_question_it_holds_a_conversation(run, folder, monkeypatch):
    typed = f"What must a dog wear?\r\n\nAnd the cost of a cat?\nNew\nWhat do trout eat?\nquit\n{COST}\n"
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    replies = [said("A collar.", "A dog must wear a collar."), COST, RIGHT]
    status, output, calls = run("ask", folder, "--json", replies=replies)
    results = [(result["status"], result.get("rewritten")) for result in map(json.loads, output.out.splitlines())]
    assert (status, results) == (0, [("answered", None), ("answered", COST), ("refused", None)])
    assert "Assistant: A collar." in calls[1][-1]["content"]


@pytest.mark.parametrize(("typing", "status", "answers"), [(True, 0, 1), (False, 1, 0)])
def test_a_bad_question_ends_a_script_but_not_a_conversation(run, folder, monkeypatch, typing, status, answers):
    monkeypatch.setattr("sys.stdin", io.StringIO(f"{'x' * 4001}\n{COST}\n"))
    monkeypatch.setattr("sys.stdin.isatty", lambda: typing)
    got, output, _ = run("ask", folder, replies=[RIGHT])
    assert (got, output.out.count("Sources:")) == (status, answers)
    assert "4,000" in output.err


def test_eval_resumes_after_ctrl_c(run, folder, tmp_path, monkeypatch):
    (quiz := tmp_path / "quiz.csv").write_text(f"question,expected\n{COST},7\nWhat must a dog wear?,collar\n")
    complete = Scripted.complete

    def interrupted(model, request):
        if "dog wear" in request.messages[-1]["content"]:
            raise KeyboardInterrupt
        return complete(model, request)

    with monkeypatch.context() as patch:
        patch.setattr(Scripted, "complete", interrupted)
        assert run("eval", folder, quiz, replies=[RIGHT])[0] == 130
    _, output, calls = run("eval", folder, quiz, "--json", replies=[said("collar", "A dog must wear a collar."), PASS])
    assert (json.loads(output.out)["correct"], len(calls)) == (2, 2)


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [([], ("my-course", [])), (["--port", "9000"], ("my-course", ["--port", "9000"])), (["x", "-y"], ("x", ["-y"]))],
)
def test_lab_hands_unknown_options_on(monkeypatch, arguments, expected):
    opened = []
    monkeypatch.setattr("groundup.workspace.lab.open_lab", lambda folder, rest: opened.append((str(folder), rest)) or 0)
    assert main(["lab", *arguments]) == 0
    assert opened == [expected]


REAL_HANDBOOK = Path(__file__).resolve().parents[3] / "shared" / "data" / "handbook"


@pytest.mark.full
@pytest.mark.skipif(not REAL_HANDBOOK.is_dir(), reason="needs a copy of Clef's handbook beside the checkout")
def test_a_real_handbook_live(capsys):
    assert main(["ask", str(REAL_HANDBOOK), "How many weeks of paid leave do new parents get?", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert reference.is_correct(result["answer"], "12")
    assert result["status"] == "answered"
    assert "12 weeks" in result["sources"][0]["text"]
