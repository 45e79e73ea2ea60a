"""The whole team, with its real members, on a scripted model."""

import pytest

from groundup.checks.toys import make_docs
from groundup.models import Scripted, use_model
from groundup.models.scripted import OutOfReplies
from groundup.reference import NO_SUM, REFUSAL, coordinate, grounded_rag, index_documents, make_team, route_by_rule

QUESTION, LOOK_UP, FACT = "What do 6 cat baskets cost?", "What does a cat basket cost?", "A cat basket costs $7."


@pytest.fixture
def index(toy_embedder):
    return index_documents(make_docs(FACT))


def run_team(index, *replies):
    with use_model(Scripted(replies)) as model:
        return coordinate(QUESTION, make_team(index)), model


def test_the_calculator_gets_the_fact_and_the_original_question(index):
    run, model = run_team(index, "Calculate.", LOOK_UP, FACT, "TOOL: calculate\nINPUT: 7 * 6")
    assert run.answer == "42"
    assert model.calls[-1][-1]["content"] == f"Fact: {FACT}\nQuestion: {QUESTION}"


@pytest.mark.parametrize("reply", ["lookup", "", "Forty-two", "Do not calculate."])
def test_any_other_route_sends_exactly_the_request_of_grounded_rag(index, reply):
    run, model = run_team(index, reply, FACT)
    with use_model(Scripted([FACT])) as alone:
        assert run.answer == grounded_rag(QUESTION, index)
    assert model.requests[1:] == alone.requests


@pytest.mark.parametrize(
    "replies", [[LOOK_UP, "EVIDENCE: none\nANSWER: I don't know."], [LOOK_UP, ""], ["What does a piano cost?"]]
)
def test_no_sum_is_tried_without_a_fact(index, replies):
    run, _ = run_team(index, "calculate", *replies)
    assert (run.answer, run.handovers[-1].member) == (REFUSAL, "retrieval")


@pytest.mark.parametrize("reply", ["ANSWER: 41", "", "TOOL: abacus\nINPUT: 6", "TOOL: calculate\nINPUT: 6 / 0"])
def test_a_failed_sum_is_said_to_have_failed(index, reply):
    run, _ = run_team(index, "calculate", LOOK_UP, FACT, reply)
    assert run.answer == NO_SUM + FACT
    assert run.handovers[-1].reply.startswith("error")


def test_a_model_that_fails_is_not_taken_for_a_refusal(index):
    with pytest.raises(OutOfReplies):
        run_team(index, "calculate", LOOK_UP)


def test_the_rule_tells_a_quantity_from_a_code():
    questions = [QUESTION, "How many days until the picnic?", "What is form EX-91 for?", LOOK_UP]
    assert [route_by_rule(question) for question in questions] == ["calculate", "calculate", "lookup", "lookup"]
