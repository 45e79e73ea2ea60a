"""The likeliest first tokens of a reply, from each kind of model."""

import math

import pytest
from scripted_server import failure, reply

from groundup import GroundupError, Scripted, ask, use_model
from groundup.models import first_tokens
from groundup.reference import chance_of_yes
from groundup.state.notices import without_warnings

SCORES = {"No": -1.5, "Yes": -0.25}


def with_scores(text, scores, **options):
    status, body, headers = reply("openai", text, **options)
    top = [{"token": token, "logprob": score, "bytes": None} for token, score in scores.items()]
    body["choices"][0]["logprobs"] = {"content": [top[0] | {"top_logprobs": top}]}
    return status, body, headers


@pytest.mark.parametrize("provider", ["openai", "ollama", "sarvam"])
def test_a_server_is_asked_for_its_probabilities(use, server, provider):
    use(provider, with_scores("Yes", SCORES))
    assert list(first_tokens("Is it?").items()) == [("Yes", -0.25), ("No", -1.5)]
    assert (server.requests[0].body["logprobs"], server.requests[0].body["top_logprobs"]) == (True, 10)


@pytest.mark.parametrize("provider", ["anthropic", "openai"])
@pytest.mark.parametrize(("text", "chance"), [("**Yes**, it is.", 1), ("No. Yes would be wrong.", 0)])
def test_with_no_probabilities_the_word_decides(use, provider, text, chance):
    use(provider, reply(provider, text))
    assert chance_of_yes(first_tokens("Is it?")) == chance


@pytest.mark.parametrize(
    "response",
    [with_scores("**Yes**", {"**": -0.1, "No": -3.0}), with_scores("Yes", {"Okay": -0.1}, thinking="Okay, so")],
    ids=["stars", "thinking"],
)
def test_a_first_token_that_is_not_the_replys_word_is_ignored(use, response):
    use("openai", response)
    assert first_tokens("Is it?") == {"Yes": 0.0}


def test_a_server_that_rejects_the_question_is_asked_for_the_word(use, server):
    use("openai", failure(400, "Unsupported parameter: 'logprobs'"), reply("openai", "Yes"), reply("openai", "No"))
    with without_warnings():
        assert [first_tokens("Is it?"), first_tokens("Is it not?")] == [{"Yes": 0.0}, {"No": 0.0}]
    assert [{"logprobs", "top_logprobs"} & request.body.keys() for request in server.requests[1:]] == [set(), set()]


def test_tokens_replay_and_are_never_served_as_a_reply(use, server, monkeypatch):
    use("ollama", with_scores("Yes", SCORES), reply("ollama", "Yes"), replay="on")
    assert first_tokens("Is it?") == first_tokens("Is it?") == SCORES
    assert ask("Is it?", max_tokens=16) == "Yes"
    assert len(server.requests) == 2
    monkeypatch.setenv("GROUNDUP_REPLAY", "only")
    with pytest.raises(GroundupError, match="No recorded reply"):
        first_tokens("Something else?")


def test_a_script_gives_tokens_or_a_word():
    with use_model(Scripted([SCORES, "No, sorry.", SCORES])):
        assert chance_of_yes(first_tokens("Is it?")) == pytest.approx(math.exp(-0.25))
        assert first_tokens("Is it?") == {"No": 0.0}
        with pytest.raises(GroundupError, match="for first_tokens"):
            ask("Is it?")
