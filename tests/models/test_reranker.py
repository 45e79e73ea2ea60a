import pytest

from groundup.models import reranker
from groundup.models.replay.recordings import NoRecording, replay_only
from groundup.models.reranker import relevance

PASSAGE = "A tennis court costs $9 per hour."
QUESTION = "What is the price of a game of tennis?"


def test_a_pair_is_scored_once(monkeypatch):
    read = []
    monkeypatch.setattr(reranker, "_score", lambda _, texts: read.extend(texts) or [{"score": len(t)} for t in texts])
    assert relevance("Which?", ["a", "bb", "a"]) == [1, 2, 1]
    assert relevance("Which?", ["bb", "ccc"]) == [2, 3]
    assert read == ["a", "bb", "ccc"]


def test_replay_alone_never_downloads_the_model(monkeypatch):
    monkeypatch.setattr(reranker, "on_disk", lambda name: None)
    with replay_only(), pytest.raises(NoRecording, match="forbids a live call or a download"):
        relevance("Never recorded?", [PASSAGE])


@pytest.mark.full
def test_the_real_reranker_prefers_the_answer():
    scores = relevance(QUESTION, ["word " * 2000, "Hens may be kept.", "Rent a shed.", "The spring race.", PASSAGE])
    assert scores[-1] > max(scores[:-1])
