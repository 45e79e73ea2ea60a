"""The finished agent on a store: the same search, and `--store`."""

import json
import shutil
import socket
from contextlib import closing

import pytest

from acme_datasets import DEV_SET, HANDBOOK
from groundup import Scripted, reference, use_model
from groundup.assistant import Assistant, Config
from groundup.assistant.search import MatrixSearch, keyword_segment, segment_of
from groundup.assistant.store_search import StoreSearch
from groundup.checks.toys import toy_vector
from groundup.cli import main
from groundup.documents import load
from groundup.models.embedder import use_embedder
from groundup.models.reranker import use_reranker
from groundup.stores import ListStore, StoreError

COST = "What does a cat cost?"
SEARCH_AND_REFUSE = "TOOL: search_docs\nINPUT: cat", f"ANSWER: {reference.REFUSAL}"


@pytest.fixture
def embedded(sure):
    texts = []
    with (
        use_reranker(lambda question, passage: 0),
        use_embedder(lambda text: texts.append(text) or toy_vector(text)),
    ):
        yield texts


@pytest.fixture
def folder(tmp_path, embedded):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/fees.md").write_text("# Fees\n\nA cat costs €7 per day.\n\nA fish is free.", encoding="utf-8")
    (tmp_path / "docs/rules.txt").write_text("A dog must wear a collar.", encoding="utf-8")
    return tmp_path / "docs"


@pytest.fixture
def run(capsys):
    def command(*arguments):
        with use_model(Scripted(["EVIDENCE: A cat costs €7 per day.\nANSWER: €7", '{"score": 10}'])):
            status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return command


def test_hybrid_search_ranks_as_it_does_without_a_store(store, replay_only, monkeypatch):
    monkeypatch.setattr("groundup.assistant.store_search.DEPTH", 1)  # so that keywords must bring in the unlisted
    passages = [doc for doc, _ in reference.build_library(HANDBOOK).vector_index]
    passages.append(passages[0] | {"id": "a repeat"})
    plain, stored = MatrixSearch([segment_of(passages)]), StoreSearch([keyword_segment(passages)], store)
    for item in DEV_SET[::2]:
        wanted, found = plain.search(item["question"], 16), stored.search(item["question"], 16)
        assert [hit.doc for hit in found.hits] == [hit.doc for hit in wanted.hits]
        assert [hit.score for hit in found.hits] == pytest.approx([hit.score for hit in wanted.hits], abs=1e-5)
        assert found.nearest == pytest.approx(wanted.nearest, abs=1e-5)


def test_ask_gives_the_same_answer_and_sends_only_what_changed(run, folder, address):
    _, plain, _ = run("ask", "--json", folder, COST)
    assert json.loads(plain)["status"] == "answered"
    ask = "ask", "--json", "--store", address, folder, COST
    status, out, err = run(*ask)
    assert (status, out) == (0, plain)
    assert "3 passages sent, 0 removed" in err
    assert run(*ask) == (0, plain, "")
    assert run(*ask, "--mine")[:2] == (0, plain)
    (folder / "rules.txt").unlink()
    fees = (folder / "fees.md").read_text(encoding="utf-8")
    (folder / "fees.md").write_text(fees.replace("A cat", "Pay at the desk.\n\nA cat"), encoding="utf-8")
    assert "1 passages sent, 1 removed, 2 unchanged" in run(*ask)[2]
    assert run("ask", "--json", folder, COST)[:2] == (0, plain)  # the local index has its vectors again


def test_eval_takes_a_store(run, folder, chroma_server, tmp_path):
    (tmp_path / "questions.csv").write_text(f"question,expected\n{COST},7\nWho won?,\n")
    status, out, _ = run("eval", "--json", "--store", chroma_server, folder, tmp_path / "questions.csv")
    assert (status, json.loads(out)["correct"]) == (0, 2)


def test_machines_share_vectors_only_under_a_name(run, folder, embedded, chroma_server, tmp_path, monkeypatch):
    ask = "ask", "--store", chroma_server
    run(*ask, folder, COST)
    run(*ask, "--collection", "shared", folder, COST)
    monkeypatch.setenv("GROUNDUP_HOME", str(tmp_path / "another learner"))
    embedded.clear()
    status, out, _ = run(*ask, "--collection", "shared", shutil.copytree(folder, tmp_path / "copy"), COST)
    assert (status, out[:2], set(embedded)) == (0, "€7", {COST})
    assert "3 passages sent" in run(*ask, folder, COST)[2]


def test_a_collection_that_another_run_has_changed_is_not_trusted(folder, chroma_server):
    with closing(Assistant.open(folder, store=chroma_server, collection="contested")) as first:
        Assistant.open(folder / "rules.txt", store=chroma_server, collection="contested").close()
        with pytest.raises(StoreError, match="another run"):
            first.ask(COST)


def test_the_tool_agent_does_not_take_a_failed_store_for_an_empty_search(folder):
    agent = Assistant(load(folder), config=Config(strategy="tools"), store=ListStore())
    agent.close()
    with use_model(Scripted(SEARCH_AND_REFUSE)), pytest.raises(StoreError, match="closed"):
        agent.ask(COST)


@pytest.mark.full
def test_a_server_that_dies_is_an_error_and_not_a_refusal(folder, doomed_server):
    address, stop = doomed_server
    agents = [Assistant.open(folder, store=address, config=Config(strategy=name)) for name in ("read", "tools")]
    stop()
    for agent in agents:
        with closing(agent), use_model(Scripted(SEARCH_AND_REFUSE)), pytest.raises(StoreError, match="still running"):
            agent.ask(COST)


def test_faults_are_named_before_any_document_is_read(run, monkeypatch):
    pytest.importorskip("chromadb")
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        status, out, err = run("ask", "--store", f"chroma:http://127.0.0.1:{ours.getsockname()[1]}", "absent", COST)
    assert (status, out) == (1, "")
    assert "cannot be reached" in err
    assert "needs --store" in run("ask", "--collection", "shared", "absent", COST)[2]
    monkeypatch.setattr("groundup.state.extras._installed", lambda module: False)
    assert "groundup[scale]" in run("ask", "--store", "qdrant", "absent", COST)[2]
