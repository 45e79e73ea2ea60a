"""Lesson 25's check, on right files and wrong ones, through the real SDK and the real embedder."""

import ast
import csv
import os
import re
import socket
import subprocess
import sys
import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import anthropic
import pytest

from groundup import CheckFailed, GroundupError, Scripted, use_model
from groundup.authoring.build import CHECKOUT
from groundup.classroom.grading.gradebook import grade
from groundup.cli import main
from groundup.exam import check_stage, reference_program, run_program, running
from groundup.exam.server import MessagesServer, course_model
from groundup.exam.stages import MANY, STAGES, STARS
from groundup.reference import REFUSAL
from groundup.state.paths import home
from groundup.workspace.progress import read_progress
from groundup.workspace.status_views import show_progress

SOLUTION = reference_program().read_text(encoding="utf-8")
LESSON = (CHECKOUT / "lessons" / "25_from_an_empty_file.md").read_text(encoding="utf-8")
OTHER = Path(__file__).with_name("other_agent.py")
REAL_HANDBOOK = Path(__file__).resolve().parents[3] / "shared" / "data" / "handbook"
FIRST_STAGE_ONLY = """
import sys, pathlib, anthropic
text = " ".join(file.read_text() for file in pathlib.Path(sys.argv[1]).rglob("*.*"))
messages = [{"role": "user", "content": f"{text} {sys.argv[2]}"}]
reply = anthropic.Anthropic().messages.create(
    model="any", max_tokens=9, messages=messages, thinking={"type": "disabled"}
)
print(reply.content[0].text.split("ANSWER:")[-1])
"""
KEYWORDS_ONLY = {  # it matches parts of words, so "honeybees" finds the bees
    'self.embedder = SentenceTransformer(EMBEDDER, device="cpu")': "pass",
    "self.embedder.encode(self.chunks, normalize_embeddings=True)": r"[re.findall(r'\w{4,}', c) for c in self.chunks]",
    "self.vectors @ self.embedder.encode(query, normalize_embeddings=True)": (
        "np.array([sum(word in query for word in words) for words in self.vectors])"
    ),
}


def written(source, name="agent.py"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(source, encoding="utf-8")
    return Path(name)


def report(source, stage):
    with pytest.raises(CheckFailed) as failure:
        check_stage(written(source), stage)
    return str(failure.value)


def exam_states():
    return {each.name: each.state for each in read_progress(home()).exercises if each.lesson.number == "25"}


def test_the_solution_is_short_and_stands_alone():
    nodes = list(ast.walk(ast.parse(SOLUTION)))
    imported = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    imported += [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    others = {name.partition(".")[0] for name in imported} - sys.stdlib_module_names
    assert others == {"anthropic", "numpy", "sentence_transformers"}
    assert len(SOLUTION.splitlines()) < 250


def test_a_file_with_other_prompts_names_and_structure_passes_and_its_count_is_its_own(capsys):
    for number, stage in enumerate(STAGES, start=1):
        check_stage(written(OTHER.read_text(encoding="utf-8") + f"# Stage {number}\n"), stage)
        assert f"passes. {number} of 6 stages" in capsys.readouterr().out
    report(FIRST_STAGE_ONLY, "gate")
    check_stage("agent.py", "ask")
    assert "not checked since: search, tools, verify, reflect. 1 of 6 stages" in capsys.readouterr().out
    assert list(exam_states().values()) == ["passed"] * 6 + ["open"]


def test_the_solution_cites_its_source_and_catches_an_invented_input_and_that_stage_is_optional():
    check_stage(written(SOLUTION + "pass\n"), "finish")
    progress = read_progress(home())
    assert (progress.totals()["passed"], progress.totals(optional=True)["passed"]) == (0, 1)


def test_the_question_about_the_sky_shares_no_word_with_its_files():
    assert not set(re.findall(r"\w+", STARS.lower())) & set(re.findall(r"\w+", str(MANY).lower()))


def test_the_courses_own_file_does_not_count(capsys):
    check_stage(written(SOLUTION.replace("\n", "\r\n")), "gate")
    assert "does not count" in capsys.readouterr().out
    assert set(exam_states().values()) == {"open"}


@pytest.mark.parametrize(
    ("stage", "changes", "words"),
    [
        ("gate", {"scores.max() < THRESHOLD": "False"}, "Passages reached the model"),
        ("gate", {"THRESHOLD = 0.3": "THRESHOLD = 0.99"}, "too strict"),
        ("ask", {'folder.rglob("*")': 'folder.glob("*")', "THRESHOLD = 0.3": "THRESHOLD = -1"}, "subfolders"),
        ("search", {"TOP_K = 3": "TOP_K = 99"}, "more than 600 words"),
        ("search", {"argsort(-scores": "argsort(scores"}, "highest scores"),
        ("tools", {'r"^TOOL:(.*)': r'r"^TOOL:(?![\s\S]*ANSWER)(.*)'}, "that the model invented"),
        ("tools", {"reply[: action.end()]": "reply"}, "that the model invented"),
        ("tools", {"for _ in range(MAX_STEPS)": "while True"}, "after 40 calls"),
        ("tools", {"value_of(ast.parse(": "eval(text) or value_of(ast.parse("}, "Do not use eval"),
        ("tools", {"except (SyntaxError, ": "except (KeyError, "}, "SyntaxError"),
        ("tools", {"index.search(text)": "[]"}, "search for its INPUT"),
        ("tools", {"MAX_STEPS = 5": "MAX_STEPS = 3"}, "gave up too soon"),
        ("tools", {"[question, *run.passages]": "run.passages"}, "may come from the question"),
        ("tools", {"for passage in passages": "for passage in passages[:TOP_K]"}, "a passage too"),
        ("verify", {"if not source_of(sentence, run.passages)": "if False"}, "in no passage"),
        ("verify", {"sorted(numbers_in(run.answer)": "sorted(set()"}, "11 is not in"),
        ("reflect", {"attempt(question, index, lessons)": "attempt(question, index, [])"}, "no later request held it"),
        ("reflect", {"if number < MAX_ATTEMPTS": "if False"}, "never asked for a lesson"),
        ("search", KEYWORDS_ONLY, "no keyword can do that"),
        ("verify", {"words_of(quotation) in": "words_of(quotation)[:15] in"}, "the whole quotation"),
        ("verify", {"words_of(quotation) in": "words_of(quotation)[-15:] in"}, "the whole quotation"),
        ("reflect", {'Flaws:", *flaws]': 'Flaws:", *run.quotations, *run.passages]'}, "could only guess"),
        ("ask", {"    print(answer_question": "    print('Thinking.', answer_question"}, "more than the answer"),
        (
            "verify",
            {"        if number < MAX": "        print(flaws)\n        if number < MAX"},
            "more than the answer",
        ),
        ("finish", {"[run.answer, *sources]": "[run.answer]"}, 'begins "Source:"'),
        ("finish", {"sorted(numbers_in(text) - known)": "[]"}, "a calculator's input"),
    ],
)
def test_a_wrong_file_fails_with_its_cause(stage, changes, words):
    source = SOLUTION
    for right, wrong in changes.items():
        assert source.count(right) == 1
        source = source.replace(right, wrong)
    assert words in report(source, stage)


def test_a_stage_needs_nothing_from_the_later_ones():
    check_stage(written(FIRST_STAGE_ONLY), "ask")
    for stage in list(STAGES)[1:]:
        heading = rf"{stage}: a run failed\. The run tests what happens when the [\w ,]+\.\n"
        assert re.match(heading, report(FIRST_STAGE_ONLY, stage))
    assert "Next: exam_reflect, in lesson 25" in (text := show_progress(read_progress(home())).text)
    assert "hint(" not in text


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("# to do\n", "not started"),
        ("def f(:\n", "line 1"),
        ("from groundup.reference import dot", "imports groundup.reference"),
        ("__import__('acme_datasets')", "ModuleNotFoundError"),
        ("x = 1\nprint(x / 0)", "print(x / 0)"),
        ("input()", "EOFError"),
        (FIRST_STAGE_ONLY.replace("disabled", "adaptive"), "A reply begins with a block of thinking, unless"),
        ("import sys; sys.exit('No folder.')", "No folder."),
        ("import os; os._exit(3)", "stopped with an error"),
        ("while True: print('x' * 999)", "after printing"),
        ("print('\\x1b[2JHello')", "printed   Hello"),
    ],
)
def test_a_file_that_cannot_run_is_told_why(source, words):
    assert words in report(source, "ask")


def test_a_loop_with_no_end_is_stopped_and_the_next_run_works():
    assert "never end" in running.run_with(course_model, written("while True: pass"), Path(), "Why?", 0.5).problem
    assert run_program(written("import sys; print(sys.argv[2])"), ".", "¿Qué?") == "¿Qué?"


def test_a_wrong_name_is_named():
    with pytest.raises(GroundupError, match="The stages are: ask, search"):
        check_stage(OTHER, "chunk")
    with pytest.raises(GroundupError, match="There is no file .*agnet.py"):
        check_stage("agnet.py", "ask")


def test_the_solution_runs_from_another_folder_as_a_process_of_its_own(capfd, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_AUTH_TOKEN", "a real one")
    written(SOLUTION + "assert 'a real one' not in os.environ.values()\n", "elsewhere/agent.py")
    written("\ufeff# Café\r\n\r\nA coffee costs $3.\r\n", "my notes/menu.md")
    replies = ["EVIDENCE: A coffee costs $3.\nTOOL: calculate\nINPUT: $3 * 1,100", "ANSWER: $3,300."]
    with use_model(model := Scripted(replies)):
        assert main(["run", "elsewhere/agent.py", "my notes", "What do 1,100 coffees cost?"]) == 0
    assert capfd.readouterr().out.splitlines() == ["$3,300.", "Source: menu > Café: A coffee costs $3."]
    assert model.calls[0][-1]["content"].startswith("menu > Café: A coffee costs $3.")
    assert model.calls[1][-1]["content"] == "RESULT: 3300"


def test_what_stops_the_model_is_raised_as_itself(replay_only):
    with pytest.raises(GroundupError, match="No recorded reply"):
        run_program(written(FIRST_STAGE_ONLY), ".", "Never recorded?")


def served(call):
    with MessagesServer(course_model) as server, ThreadPoolExecutor() as pool:
        settings = server.environment()
        future = pool.submit(call, settings["ANTHROPIC_BASE_URL"], settings["ANTHROPIC_API_KEY"])
        while not future.done():
            server.handle_request()
    return future.result()


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"messages": [{"role": "system", "content": "Hi"}]}, "as system="),
        ({"messages": [{"role": "assistant", "content": "Hi"}]}, "last message"),
        ({"messages": [{"role": "user", "content": " "}]}, "is empty"),
        ({"messages": ["Hi"]}, "messages such as"),
        ({"stream": True}, "no stream"),
        ({"stop_sequences": ["\n"]}, "blank"),
        ({"thinking": False}, "To turn thinking off"),
    ],
)
def test_the_server_refuses_a_bad_request(change, words):
    request = {"model": "any", "max_tokens": 9, "messages": [{"role": "user", "content": "Hi"}]} | change
    with pytest.raises(anthropic.BadRequestError, match=words):
        served(lambda url, key: anthropic.Anthropic(base_url=url, api_key=key).messages.create(**request))


def test_a_reply_begins_with_thinking_unless_that_is_off_and_may_be_sent_back_whole():
    def converse(url, key):
        create = partial(anthropic.Anthropic(base_url=url, api_key=key).messages.create, model="any", max_tokens=9)
        first = create(messages=[hello := {"role": "user", "content": "Hi"}])
        turns = [hello, {"role": "assistant", "content": first.content}, hello]
        return first, create(messages=turns, thinking={"type": "disabled"})

    with use_model(model := Scripted(["One", "Two"])):
        replies = served(converse)
    assert [[block.type for block in reply.content] for reply in replies] == [["thinking", "text"], ["text"]]
    assert model.calls[1][1] == {"role": "assistant", "content": "One"}


def test_the_solution_and_the_lessons_snippet_turn_thinking_off():
    for source in (SOLUTION, re.search(r"(?s)```python\n(import os\n.*?)```", LESSON)[1]):
        calls = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)]
        [call] = [call for call in calls if ast.unparse(call.func).endswith("messages.create")]
        assert "thinking={'type': 'disabled'}" in ast.unparse(call)


def test_the_lessons_first_cell_makes_the_file_and_then_leaves_it_untouched():
    """JupyterLab takes a new date for a change by another program, and offers to throw the typing away."""
    cell = re.search(r"(?s)```python\n(.*?)```", LESSON)[1]
    exec(cell, {})
    os.utime("agent.py", (1e9, 1e9))
    exec(cell, {})
    assert Path("agent.py").stat().st_mtime == 1e9


@pytest.mark.parametrize("runner", ["check", "run"])
def test_a_program_reaches_the_server_past_any_proxy_and_keeps_it_for_other_hosts(monkeypatch, runner):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        proxy = f"http://127.0.0.1:{unused.getsockname()[1]}"
    for name, value in {"http_proxy": proxy, "ALL_PROXY": "socks://127.0.0.1:1080", "no_proxy": "room.invalid"}.items():
        monkeypatch.setenv(name, value)
    kept = f"assert request.getproxies()['http'] == {proxy!r} and request.proxy_bypass('room.invalid')"
    file = written(f"from urllib import request\n{kept}\n{FIRST_STAGE_ONLY}")
    with use_model(model := Scripted(["ANSWER: Yes."])):
        if runner == "check":
            assert run_program(file, ".", "Why?") == "Yes."
        else:
            assert main(["run", str(file), ".", "Why?"]) == 0
    assert len(model.calls) == 1


def test_the_server_needs_its_key():
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with pytest.raises(urllib.error.HTTPError, match="401"):
        served(lambda url, _: direct.open(f"{url}/v1/messages", b""))


def test_a_teacher_can_mark_the_file():
    written(FIRST_STAGE_ONLY, "in/Ada_agent.py")
    written(SOLUTION, "in/Ben/agent.py")
    written("", "in/Cy/notebooks/agent.py")
    grade(Path("in"), Path("grades.csv"))
    rows = {row["Student"]: row for row in csv.DictReader(Path("grades.csv").read_text("utf-8-sig").splitlines())}
    assert {name: row["Lesson 25 (of 6)"] for name, row in rows.items()} == {"Ada": "1", "Ben": "", "Cy": ""}
    assert "the course's own" in rows["Ben"]["Notes"]


@pytest.mark.full
@pytest.mark.skipif(not REAL_HANDBOOK.is_dir(), reason="needs a copy of Clef's handbook")
def test_the_local_model_answers_and_refuses_on_a_real_handbook():
    def asked(question):
        command = [sys.executable, "-m", "groundup", "run", reference_program(), REAL_HANDBOOK, question]
        settings = os.environ | {"GROUNDUP_REPLAY": "off", "GROUNDUP_DOWNLOAD": "yes"}
        return subprocess.run(command, env=settings, capture_output=True, text=True, check=True).stdout.strip()

    assert "5,000" in asked("How large is the referral bonus?")
    assert asked("Does Clef offer pet insurance?") == REFUSAL
