"""Lesson 19: the graph is the hand-built loop, it resumes, and neither framework leaves the machine."""

import json
import os
import random
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

import pytest

from acme_datasets import HANDBOOK, TWO_FACT_QUESTIONS
from groundup import GroundupError, Scripted, ask, reference, set_today, use_model
from groundup.experiments import lesson19
from groundup.experiments.logbook import Logbook
from groundup.experiments.recorded import handbook_search
from groundup.reference import (
    LessonStore,
    LoopNodes,
    Mem0Store,
    Memory,
    Run,
    Verdict,
    build_graph,
    draft_claim,
    learn,
    open_checkpoints,
    opening_state,
    reflect,
    run_or_resume,
    run_reflexion_loop,
    run_with_memory,
    with_recall,
)
from groundup.reference.lesson19_mem0_setup import open_mem0
from groundup.state.paths import home

pytest.importorskip("langgraph.checkpoint.sqlite")  # importing mem0 here would turn its telemetry on

ROOT = Path(__file__).parents[2]
LESSON = (ROOT / "lessons" / "19_frameworks.md").read_text(encoding="utf-8")
# Two failures and a pass, from a judge, so that every one of the eight calls goes to the model.
REPLIES = ["draft 0", "3", "Mind the cat.", "draft 1", "5", "Mind the dog.", "draft 2", "9"]


def judge(task, answer):
    score = ask(f"Score {answer} for {task}")
    return Verdict(int(score), [f"flaw of {answer}"]) if score.isdigit() else None


ROLES = {"generate": draft_claim, "evaluate": judge, "reflect": reflect}


class ByRole(Scripted):
    """Gives scores to the judge and lessons to the reflector, in whatever order it is asked."""

    def __init__(self, scores, lessons):
        super().__init__([])
        self.scores, self.lessons = iter(scores), iter(lessons)

    def complete(self, request):
        start = request.messages[-1]["content"].split()[0]
        source = {"Score": self.scores, "Task:": self.lessons, "Note:": iter([f"draft {len(self.requests)}"])}[start]
        self.replies.append(str(next(source)))
        return super().complete(request)


def stocked(name):
    store = LessonStore(name)
    with store.together():
        store.clear()
        store.write(Memory("episode", "pets", "kitten food", "{}"))
        store.write(Memory("episode", "pets", "cat and dog beds", "[]"))
        store.write(Memory("preference", "pets", "Be brief.", confidence=0.5))
        store.write(Memory("preference", "pets", "Be doubtful.", confidence=0.4))
        store.write(Memory("preference", "cars", "Be elsewhere."))
    return store


def by_hand(store, roles, max_iterations=3, score_threshold=8):
    if score_threshold == 8:
        return run_with_memory("cat", store, "pets", **roles, max_iterations=max_iterations)
    # run_with_memory has no threshold to set, so these are its three steps.
    roles = roles | {"generate": with_recall(roles["generate"], "cat", store, "pets")}
    outcome = run_reflexion_loop("cat", **roles, max_iterations=max_iterations, score_threshold=score_threshold)
    episode = Memory("episode", "pets", "cat", outcome.answer, " ".join(outcome.lessons), source="verifier")
    learn(store, episode, outcome.passed)
    return outcome


def by_graph(store, roles, **limits):
    return build_graph(LoopNodes(store, "pets", **roles)).invoke(opening_state("cat", **limits))["outcome"]


def the_same_both_ways(scores, lessons="abcdefghijkl", **limits):
    """Compare every request with its settings, the outcome, and what is left in the store."""
    seen = []
    for way in (by_hand, by_graph):
        store = stocked(way.__name__)
        with use_model(ByRole(scores, lessons)) as model:
            outcome = way(store, ROLES, **limits)
        seen.append((outcome, model.requests, [memory[:7] for memory in store.all()]))
    assert seen[0] == seen[1]
    return seen[1]


@pytest.mark.parametrize(
    ("scores", "lessons", "limits", "score", "passed", "kept", "calls"),
    [
        ([7, 5, 2], "ab", {}, 7, False, ["a", "b"], 8),
        ([3], "", {"max_iterations": 1}, 3, False, [], 2),
        ([8], "", {}, 8, True, [], 2),
        ([3, 3, 9], "aa", {}, 9, True, ["a"], 8),
        ([None, None, None], "", {}, None, False, [], 6),
        ([9] * 12, "abcdefghijk", {"max_iterations": 12, "score_threshold": 10}, 9, False, ["i", "j", "k"], 35),
    ],
    ids=["scores 7, 5, 2", "one iteration", "a first pass", "the same lesson twice", "no verdicts", "a long run"],
)
def test_the_hard_cases_go_the_same_both_ways(toy_embedder, scores, lessons, limits, score, passed, kept, calls):
    outcome, requests, memories = the_same_both_ways(scores, lessons, **limits)
    assert (outcome.score, outcome.passed, outcome.lessons, len(requests)) == (score, passed, kept, calls)
    assert len(memories) == 5 + passed  # nothing is learned from a run that never passed
    assert requests[0].messages[-3:] == [
        {"role": "user", "content": "Note: kitten food"},
        {"role": "assistant", "content": "{}"},
        {"role": "user", "content": "Note: cat\nLesson: Be brief."},
    ]


def test_random_verdicts_go_the_same_both_ways(toy_embedder):
    endings = set()
    for dice in map(random.Random, range(60)):
        scores, lessons = dice.choices([None, None, *range(1, 11)], k=6), dice.choices(["", *"abcde"], k=6)
        limits = {"max_iterations": dice.randint(1, 6), "score_threshold": dice.choice([5, 8, 8, 10])}
        outcome, *_ = the_same_both_ways(scores, lessons, **limits)
        endings.add((outcome.passed, len(outcome.attempts) > 1, any(not one.verdict for one in outcome.attempts)))
    assert len(endings) == 7  # every mixture but a first pass with no verdict


def test_no_attempts_is_an_error_both_ways(toy_embedder):
    for way in (by_hand, by_graph):
        with pytest.raises(ValueError, match="at least one attempt"):
            way(stocked("a"), ROLES, max_iterations=0)


def test_the_diagram_has_the_edges_of_the_compiled_graph():
    diagram = LESSON.split("```diagram")[1].split("```")[0].replace("START", "__start__").replace("END", "__end__")
    graph = build_graph(LoopNodes(None, "", **ROLES)).get_graph()
    arrows = re.findall(r"^(\w+) (?:->|-\||\|-) (\w+)", diagram, re.MULTILINE)
    assert sorted(arrows) == sorted((edge.source, edge.target) for edge in graph.edges)
    assert sorted(re.findall(r"^(\w+) [\d.]+,", diagram, re.MULTILINE)) == sorted(graph.nodes)


def run_thread(roles):
    graph = build_graph(LoopNodes(LessonStore("graph"), "pets", **roles), open_checkpoints())
    return run_or_resume(graph, opening_state("cat"), "one")


def uninterrupted():
    with use_model(Scripted(REPLIES)) as model:
        return by_hand(stocked("hand"), ROLES), model.requests


@pytest.mark.parametrize("call", range(1, 9))
def test_an_outage_at_any_call_repeats_no_request(toy_embedder, call, caplog):
    store, log = stocked("graph"), Logbook(ROLES, outage_at=call)
    with use_model(Scripted(REPLIES)) as model:
        with pytest.raises(ConnectionError):
            run_thread(log.roles)
        assert len(model.requests) == call - 1
        resumed, again = run_thread(log.roles), run_thread(log.roles)
    assert (resumed, model.requests) == (again, model.requests) == uninterrupted()
    assert [memory.confidence for memory in store.all() if memory.text == "cat"] == [0.8]  # learned once
    assert not caplog.records


def python(program, *arguments, environment=None):
    command = [sys.executable, "-c", program, *arguments]
    return subprocess.run(command, capture_output=True, text=True, env=environment, timeout=300)


RUN_THREAD = """import dataclasses, json, os, sys
from groundup import Scripted, ask, use_model
from groundup.checks.toys import toy_vector
from groundup.models.embedder import use_embedder
from groundup.reference import *

class Mortal(Scripted):
    def complete(self, request):
        if len(self.requests) == len(self.replies):
            os._exit(9)  # as if killed: nothing is flushed or closed
        print(json.dumps(dataclasses.asdict(request)), flush=True)
        return super().complete(request)

def judge(task, answer):
    return Verdict(int(ask(f"Score {answer} for {task}")), [f"flaw of {answer}"])

with use_model(Mortal(sys.argv[1:])), use_embedder(toy_vector):
    nodes = LoopNodes(LessonStore("graph"), "pets", generate=draft_claim, evaluate=judge, reflect=reflect)
    print(repr(run_or_resume(build_graph(nodes, open_checkpoints()), opening_state("cat"), "one")))
"""


def test_a_fresh_process_finishes_the_run_of_one_that_died(toy_embedder):
    stocked("graph")
    died, fresh = python(RUN_THREAD, *REPLIES[:4]), python(RUN_THREAD, *REPLIES[4:])
    assert (died.returncode, fresh.returncode, fresh.stderr) == (9, 0, "")
    outcome, requests = uninterrupted()
    expected = [*(json.dumps(asdict(request)) for request in requests), repr(outcome)]
    assert (died.stdout + fresh.stdout).splitlines() == expected
    with closing(sqlite3.connect(home() / "checkpoints.sqlite")) as database:
        kinds = database.execute("SELECT type FROM checkpoints UNION SELECT type FROM writes").fetchall()
    assert sorted(kinds) == [("msgpack",), ("null",)]


def test_what_would_need_pickle_is_refused(toy_embedder):
    with pytest.raises(TypeError, match="not msgpack serializable"):
        run_thread(ROLES | {"generate": lambda *_: object()})


def test_a_run_of_the_agent_survives_a_checkpoint(toy_embedder):
    steps = [reference.Step("a", reference.ToolCall("calculate", "1"), "1"), reference.Step("b", reference.Answer("1"))]
    run = Run("1", steps, "answered")
    roles = {"generate": lambda *_: run, "evaluate": lambda *_: Verdict(1, []), "reflect": lambda *_: ""}
    run_thread(roles)
    assert repr(run_thread(roles).answer) == repr(run)


def test_a_checkpoint_of_format_1_resumes(toy_embedder):
    """The fixture is RUN_THREAD on the stocked store, stopped after four replies."""
    shutil.copy(ROOT / "tests" / "fixtures" / "formats" / "checkpoints_v1.sqlite", home() / "checkpoints.sqlite")
    with use_model(Scripted(REPLIES[4:])) as model:
        resumed = run_thread(ROLES)
    outcome, requests = uninterrupted()
    assert (resumed, model.requests) == (outcome, requests[4:])


def test_a_newer_or_damaged_checkpoint_file_is_refused_and_left_alone():
    path = home() / "checkpoints.sqlite"
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 2")
    for content, words in [(path.read_bytes(), "newer Groundup"), (b"my notes " * 50, "move it aside")]:
        path.write_bytes(content)
        with pytest.raises(GroundupError, match=words):
            open_checkpoints()
        assert path.read_bytes() == content


def test_write_memory_runs_again_if_it_is_stopped_after_learning(toy_embedder):
    """The limit that the closing table admits."""

    class Stopped(LoopNodes):
        def write_memory(self, state):
            super().write_memory(state)
            raise ConnectionError

    store = LessonStore("graph")
    with use_model(Scripted(["draft", "9"])):
        with pytest.raises(ConnectionError):
            run_or_resume(build_graph(Stopped(store, "pets", **ROLES), open_checkpoints()), opening_state("cat"), "one")
        run_thread(ROLES)
    assert [memory.confidence for memory in store.all()] == [pytest.approx(0.96)]


def test_lesson_11s_agent_replays_through_the_graph(replay_only):
    set_today("2027-03-15")
    library, question = reference.build_library(HANDBOOK), TWO_FACT_QUESTIONS["dev"][10]["question"]
    generate = reference.with_retries(lambda task: reference.rag_agent(task, library), handbook_search)

    class Forgetful(LoopNodes):  # a store keeps text, and this answer is a whole Run
        def retrieve(self, state):
            return {"examples": [], "preferences": []}

        def write_memory(self, state):
            return {"outcome": reference.best_outcome(state["attempts"], state["lessons"], 8)}

    roles = {
        "generate": lambda task, lessons, attempt, *_: generate(task, lessons, attempt),
        "evaluate": lambda task, run: reference.evaluate_run(task, run, handbook_search),
        "reflect": reference.reflect_on_run,
    }
    graph = build_graph(Forgetful(None, "", **roles), open_checkpoints())
    outcome = run_or_resume(graph, opening_state(question, max_iterations=2), "agent")
    assert outcome == run_reflexion_loop(question, **roles, max_iterations=2)
    assert len(outcome.attempts) == 2


# Any use of a socket is noted and stopped before it happens. spaCy and fastembed would each download a model.
STAY_LOCAL = """import sys, types
reached = []

def no_sockets(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto"):
        reached.append(event)
        raise OSError("no network in this test")

class Downloader(types.ModuleType):
    def __getattr__(self, name):
        if sys._getframe(1).f_globals["__name__"].startswith("mem0"):
            reached.append(f"{self.__name__}.{name}")
        raise AttributeError(name)

sys.addaudithook(no_sockets)
from groundup.checks.toys import toy_vector
from groundup.models.embedder import use_embedder
from groundup.reference import *
from groundup.reference.lesson19_mem0_setup import load_mem0

load_mem0()
sys.modules.update(spacy=Downloader("spacy"), fastembed=Downloader("fastembed"))
from langchain_core.tracers.context import _tracing_v2_is_enabled as tracing
assert tracing(), "the environment should have turned it on"

def generate(*arguments):
    assert not tracing()
    return "answer"

with use_embedder(toy_vector):
    store = Mem0Store("a")
    nodes = LoopNodes(store, "pets", generate=generate, evaluate=lambda *_: Verdict(9, []), reflect=None)
    for thread in "ab":
        run_or_resume(build_graph(nodes, open_checkpoints()), opening_state("cat"), thread)
    assert len(store.search("cat")) == 1

from mem0.memory import telemetry
assert telemetry.client_telemetry.posthog is None and telemetry._oss_telemetry_instance is None
assert not reached, reached
"""


def test_nothing_leaves_the_machine_or_lands_in_the_home_folder(tmp_path):
    switches = ["LANGSMITH_TRACING", "LANGSMITH_TRACING_V2", "LANGCHAIN_TRACING_V2", "LANGCHAIN_TRACING"]
    environment = {name: value for name, value in os.environ.items() if not name.endswith(("_KEY", "MEM0_DIR"))}
    environment |= dict.fromkeys([*switches, "MEM0_TELEMETRY"], "true")
    environment |= dict.fromkeys(["HOME", "USERPROFILE"], str(tmp_path))
    result = python(STAY_LOCAL, environment=environment)
    assert (result.returncode, result.stderr) == (0, "")
    assert list(tmp_path.iterdir()) == list(Path.cwd().iterdir()) == []


def test_mem0_alone_refuses_a_second_client_and_the_error_says_so(toy_embedder):
    with Mem0Store("a").open(), pytest.raises(GroundupError, match="already accessed.*Close any other program"):
        open_mem0(Mem0Store("a").path).__enter__()


def test_a_store_that_another_notebook_never_lets_go_is_named(toy_embedder, monkeypatch):
    monkeypatch.setattr("groundup.reference.lesson19_mem0.WAIT_SECONDS", 0.01)
    with Mem0Store("a").open(), pytest.raises(GroundupError, match="another notebook"):
        Mem0Store("a").all()


WITHOUT_THE_EXTRA = """import sys
sys.modules.update(dict.fromkeys(["langgraph", "langsmith", "mem0", "qdrant_client"]))
from groundup import GroundupError, check, hint, mine, reference
from groundup.checks.catalog import by_lesson
from groundup.cli import main

for exercise in by_lesson()["19"]:
    for action in check, hint, mine:
        try:
            action(getattr(reference, exercise.name))
        except GroundupError as error:
            print(str(error).splitlines()[-1])
sys.exit(main(["status"]))
"""


def test_without_the_extra_the_exercises_name_it_and_status_works():
    result = python(WITHOUT_THE_EXTRA)
    assert result.returncode == 0, result.stderr
    lines = result.stdout.splitlines()
    assert [line.endswith('pip install "groundup[frameworks]"') for line in lines[:16]] == [True] * 15 + [False]
    assert "Mem0Store" in "".join(lines[15:])


def test_the_closing_table_counts_the_code_as_it_is():
    row = re.search(r"^\| Lines of our code.*", LESSON, re.MULTILINE)[0]
    ways = ["LangGraph", "the loop by hand", "Mem0", "the store by hand"]
    counted = [lesson19.lines_of_code(lesson19.CODE[way]) for way in ways]
    assert list(map(int, re.findall(r"\d+", row))) == counted


def test_a_framework_is_charged_only_for_what_the_core_lacks():
    added = lesson19.needed_by(["mem0ai"]) - lesson19.needed_by(["groundup"])
    assert {"mem0ai", "qdrant-client", "grpcio"} <= added
    assert not {"openai", "numpy", "spacy", "langgraph"} & added
