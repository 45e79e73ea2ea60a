"""Files written in each stored format must open whole, for ever. Never regenerate these: add new ones."""

import shutil
from pathlib import Path

import numpy as np
import pytest

from groundup.assistant import memories
from groundup.assistant.index import Index
from groundup.assistant.search import MatrixSearch
from groundup.checks.resolver import Resolver
from groundup.checks.saved import SOLVED
from groundup.checks.toys import toy_vector
from groundup.classroom.room import read_room
from groundup.models.embedder import use_embedder
from groundup.reference import LessonStore, Memory
from groundup.state.paths import home
from groundup.state.store import KeyValueStore
from groundup.workspace.exports import read_export, write_export
from groundup.workspace.originals import Originals, of_bytes, of_writing
from groundup.workspace.progress import read_progress

FORMATS = Path(__file__).parents[1] / "fixtures" / "formats"
FEES = b"# Fees\n\nA cat costs $7.\n\nA dog costs $9.\n"


def install(fixture, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(FORMATS / fixture, path)


def test_store_1():
    install("store_v1.sqlite", KeyValueStore("old").path)
    assert KeyValueStore("old").to_dict() == {
        "bytes": b"\x00\x01",
        "dot": {"source": "def dot(a, b): ..."},
        "text": "café",
    }


def test_memory_1():
    store = LessonStore("/docs/pets")
    install("memory_v1.sqlite", store.path)
    assert store.all() == [
        Memory("fact", "budget", "It is €2,000.", "", "", 0.96, "the user", 1),
        Memory("episode", "fees.md", "What does a cat cost?", "$7", "Use the passage.", 0.8, "verifier", 2),
        Memory("preference", "claims", "Round amounts.", "", "", 0.5, "", 3),
    ]
    assert [memory["docs"] for memory in memories.listing()] == ["/docs/pets"] * 3


def test_index_1(tmp_path):
    (tmp_path / "fees.md").write_bytes(FEES)
    index = Index(tmp_path)
    install("index_v1.sqlite", index.path)
    with use_embedder(toy_vector):
        index.segments(index.documents(), 40)  # its passages were cut in another way, and are replaced once
    with use_embedder(lambda text: pytest.fail(f"{text} was embedded again")):
        search = MatrixSearch(index.segments(index.documents(), 40))
    hits = search.search_with("dog", np.array([0, 1, 0, 0], np.float32), 2).hits
    assert [hit.doc["text"] for hit in hits] == ["A dog costs $9.", "A cat costs $7."]


def test_index_1_with_chinese_that_has_no_keywords(tmp_path):
    (tmp_path / "fees.md").write_bytes(FEES)
    (tmp_path / "leave.md").write_bytes("# 休假\n\n员工每年有二十天年假。\n".encode())
    index, embedded = Index(tmp_path), []
    install("index_v1_chinese.sqlite", index.path)
    with use_embedder(lambda text: embedded.append(text) or toy_vector(text)):
        index.segments(index.documents(), 40)
        search = MatrixSearch(index.segments(index.documents(), 40))
    assert sum(text.endswith("休假: 员工每年有二十天年假。") for text in embedded) == 1
    assert search.search_with("年假", np.zeros(4, np.float32), 1).hits[0].doc["source"] == "leave.md"


def test_attempts_1():
    install("attempts_v1.sqlite", KeyValueStore("attempts").path)
    progress = read_progress(home())
    assert {each.name: each.failed_checks for each in progress.exercises if each.failed_checks} == {"idf": 2, "dot": 1}
    assert progress.next.name == "dot"


def test_learner_1(tmp_path):
    install("learner_v1.sqlite", KeyValueStore("learner").path)
    assert read_export(write_export(read_progress(home()), home(), tmp_path)).id == "0123456789abcdef"


def test_status_export_1():
    export = read_export(FORMATS / "status_v1.json")
    assert (export.id, export.name, export.next, export.exported.year) == ("0123456789abcdef", "Zoë", "dot", 2026)
    assert export.exercises["make_message"]["state"] == "passed"
    assert export.exercises["idf"] == {"state": "skipped", "failed_checks": 2}


@pytest.fixture
def progress_2():
    """One learner's state, as real kernels left it. `export.json` is their export of it."""
    for file in (FORMATS / "progress_v2").glob("*.sqlite"):
        install(file, home() / file.name)
    return read_export(FORMATS / "progress_v2" / "export.json")


def test_saved_functions_2(progress_2):
    stored, resolver = SOLVED.to_dict(), Resolver(mine=True)
    assert len(stored) == 32 and {record["format"] for record in stored.values()} == {2}
    assert all(f"import {name}\n" in stored["is_correct"]["source"] for name in ("contradicts", "is_refusal"))
    functions = {name: resolver[name] for name in stored}
    assert resolver.reports == {}
    assert all(function.__module__ == "__main__" for function in functions.values())
    assert functions["is_correct"]("It is $75.", 75) and not functions["is_correct"]("It is $175.", 75)
    assert SOLVED.to_dict() == stored


def test_progress_2(progress_2, tmp_path):
    progress = read_progress(home())
    assert {each.name for each in progress.exercises if each.state == "passed"} == set(SOLVED.to_dict())
    unfinished = [each[1:] for each in progress.exercises if each.state == "skipped" or each.failed_checks]
    assert unfinished == [("dot", "skipped", 3, 1), ("normalize", "open", 2, 1), ("run_agent", "skipped", 0, None)]
    again = read_export(write_export(progress, home(), tmp_path))
    assert (again.id, again.next, again.latest) == (progress_2.id, "normalize", "normalize")
    begun = {name: each for name, each in progress_2.exercises.items() if each["state"] != "open" or each["case"]}
    assert len(begun) == 35 and begun.items() <= again.exercises.items()


def test_status_export_1_with_cases():
    room = read_room(FORMATS / "progress_v2" / "export.json")
    assert [(name, each.current) for name, each in room.learners.items()] == [("Zoë", "normalize")]
    assert [(each.name, each.failed_checks) for each in room.stuck()] == [("normalize", 2)]
    assert [sum(getattr(each, state) for each in room.exercises) for state in ("passed", "skipped")] == [32, 2]


def test_originals_1(tmp_path):
    install("originals_v1.sqlite", tmp_path / ".groundup" / "originals.sqlite")
    lesson = (FORMATS / "unrecorded_lesson.json").read_bytes()
    assert set(Originals(tmp_path).of("notebooks/99_old.ipynb")) == {of_bytes(lesson), of_writing(lesson)}
