import numpy as np
import pytest

from groundup.models import likeness, pairs, reader, reranker
from groundup.models.reader import Span, best_spans, prompts_question, yes_or_no
from groundup.models.recordings import NoRecording, replay_only
from groundup.models.reranker import relevance

PASSAGE = "The rotavator is hired out at £7 per day."
QUESTION = "What does it cost to hire the rotavator?"


def test_a_span_is_read_once(monkeypatch):
    read = []

    def reading(question, passages):
        read.extend(passages)
        return [Span(passage, 1.5) for passage in passages]

    monkeypatch.setattr(reader, "_guesses", reading)
    monkeypatch.setattr(reader, "_yes", lambda *arguments: 1.5)
    assert best_spans("Which?", ["a", "b", "a"]) == [Span("a", 1.5), Span("b", 1.5), Span("a", 1.5)]
    assert [span.text for span in best_spans("Which?", list("bcdefgh"))] == list("bcdefgh")
    assert read == list("abcdefgh")


def test_a_guess_is_checked_and_a_hopeless_passage_is_not(monkeypatch):
    checked = []
    monkeypatch.setattr(reader, "_guesses", lambda question, passages: [Span("£7", -1), Span("", -5)])
    monkeypatch.setattr(reader, "_yes", lambda prompt, *arguments: checked.append(arguments) or 9)
    assert best_spans("How much?", ["a", "b"]) == [Span("£7", 4), Span("", -5)]
    assert checked == [("How much?", "a")]


def test_a_new_checking_prompt_is_not_answered_from_the_cache(monkeypatch):
    monkeypatch.setattr(reader, "_guesses", lambda question, passages: [Span("£7", 0)])
    monkeypatch.setattr(reader, "_yes", lambda prompt, *arguments: 6 if "Really" in prompt else 2)
    assert best_spans("How much?", ["a"]) == [Span("£7", 1)]
    monkeypatch.setattr(reader, "CHECK_PROMPT", "{} {} Really?")
    assert best_spans("How much?", ["a"]) == [Span("£7", 3)]


def test_each_kind_of_result_is_kept_apart(monkeypatch):
    monkeypatch.setattr(reader, "_guesses", lambda question, passages: [Span("it is", 2)])
    monkeypatch.setattr(reader, "_yes", lambda *arguments: 2)
    monkeypatch.setattr(likeness, "_score", lambda question, passages: [{"score": 0.5}])
    monkeypatch.setattr(reranker, "_score", lambda question, passages: [{"score": 3}])
    monkeypatch.setattr(reader, "_likelihoods", lambda question, passages: [{"score": -4}])
    for _ in range(2):
        assert prompts_question("Is it?", ["a"]) == [-4]
        assert best_spans("Is it?", ["a"]) == [Span("it is", 2)]
        assert likeness.likeness("Is it?", ["a"]) == [0.5]
        assert (yes_or_no("Is it?", "a"), relevance("Is it?", ["a"])) == (Span("yes", 2), [3])


@pytest.fixture
def encoded(monkeypatch):
    """The texts that the larger embedder is given. It puts those with a price at right angles to the rest."""
    texts = []

    def encode(batch):
        if "interrupt" * 9 in batch:
            raise KeyboardInterrupt
        texts.extend(batch)
        return np.array([[1.0, 0.0] if "£" in text else [0.0, 1.0] for text in batch])

    monkeypatch.setattr(likeness, "_encode", encode)
    return texts


def test_a_passage_is_embedded_once_for_all_questions(encoded, monkeypatch):
    assert likeness.likeness("£?", [PASSAGE, "Hens.", PASSAGE]) == [1, 0, 1]
    assert likeness.likeness("Birds?", [PASSAGE, "Hens."]) == [0, 1]
    assert sorted(encoded) == sorted(["£?", "Birds?", "Hens.", PASSAGE])
    monkeypatch.setenv("GROUNDUP_REPLAY", "off")
    likeness.likeness("Birds?", ["Hens."])
    assert encoded[4:] == ["Hens.", "Birds?"]


def test_comparing_resumes_after_an_interruption(encoded):
    passages = [f"Passage {number}" for number in range(40)]
    with pytest.raises(KeyboardInterrupt):
        likeness.likeness("£?", [*passages, "interrupt" * 9])
    assert 0 < len(encoded) < 41
    assert likeness.likeness("£?", passages) == [0] * 40
    assert len(encoded) == 41


@pytest.mark.parametrize("judge", [best_spans, prompts_question, relevance, likeness.likeness])
def test_replay_alone_never_downloads_a_model(monkeypatch, judge):
    monkeypatch.setattr(pairs, "on_disk", lambda name: None)
    with replay_only(), pytest.raises(NoRecording, match="not on this machine"):
        judge("Never recorded?", [PASSAGE])


def test_a_streamed_network_gives_the_same_result_and_keeps_no_weights(tmp_path):
    import torch
    from safetensors.torch import save_file

    from groundup.models.streaming import stream

    network = torch.nn.Sequential(torch.nn.Sequential(torch.nn.Linear(3, 4), torch.nn.ReLU()), torch.nn.Linear(4, 2))
    save_file(network.state_dict(), tmp_path / "weights")
    expected = network(torch.ones(3))
    stream(network, tmp_path / "weights", ["0", "1"])
    with pytest.raises(RuntimeError):
        network(torch.ones(5))
    assert torch.equal(network(torch.ones(3)), expected)
    assert sum(weights.numel() for weights in network.parameters()) == 0


@pytest.mark.full
def test_the_real_reader_agrees_with_its_recording(monkeypatch):
    with replay_only():
        (recorded,) = best_spans(QUESTION, [PASSAGE])
    monkeypatch.setenv("GROUNDUP_REPLAY", "off")
    assert best_spans(QUESTION, [PASSAGE]) == [(recorded.text, pytest.approx(recorded.margin, abs=0.05))]
    assert "£7" in recorded.text
    assert best_spans("Is further leave paid or unpaid?", ["Further leave is unpaid."])[0].text == "unpaid"
    assert yes_or_no("Is the rotavator free?", PASSAGE).text == "no"
    assert best_spans(QUESTION, [PASSAGE + " word" * 2000])[0].margin > 0


@pytest.mark.full
def test_the_real_reader_finds_the_passage_that_prompts_a_question():
    others = ["word " * 2000, "Hens may be kept.", "The shed is hired out at £9 per day.", "The rotavator is red."]
    scores = prompts_question(QUESTION, [*others, PASSAGE])
    assert 0 > scores[-1] > max(scores[:-1])


@pytest.mark.full
def test_the_real_reranker_prefers_the_answer():
    scores = relevance(QUESTION, ["word " * 2000, "Hens may be kept.", "Hire a shed.", "The seed swap.", PASSAGE])
    assert scores[-1] > 0 > max(scores[:-1])


@pytest.mark.full
def test_the_real_larger_embedder_sees_through_a_paraphrase():
    scores = likeness.likeness(
        "How much to borrow the digging machine?", ["word " * 2000, "Hens may be kept.", PASSAGE]
    )
    assert scores[-1] > max(scores[:-1])
