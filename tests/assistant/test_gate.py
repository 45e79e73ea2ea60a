"""`answered` means that an answer passed lesson 26's gate. Here the judge's replies are scripted, and nothing else."""

import json
import math

import pytest
from asking import COST, FACTS, answer, reflecting, said

from groundup import Scripted, reference, use_model
from groundup.assistant import CORE_AGENT, Assistant, Config
from groundup.checks.toys import make_docs, toy_relevance
from groundup.cli import main
from groundup.experiments import answers_on, as_recorded
from groundup.models.reranker import use_reranker
from groundup.views.chat import show_response

RIGHT = said("€7", "A cat costs €7 per day.")


@pytest.fixture
def sure():
    """In place of the fixture that takes the gate away."""


@pytest.fixture
def toys(toys):
    """This reranker finds a fact in a passage that shares its words, so a doubted answer need have no flaw."""
    with use_reranker(toy_relevance):
        yield toys


def yes(chance):
    return {"Yes": math.log(chance), "No": math.log(1 - chance)}


def test_the_agents_weights_are_those_that_lesson_26_fits(replay_only):
    answers = answers_on("handbook") + answers_on("manual")
    names = [name for name in reference.GATE_WEIGHTS if name != "bias"]
    with as_recorded():
        signals = [{name: reference.SIGNALS[name](each.question, each.run) for name in names} for each in answers]
    fitted = reference.fit_weights(names, signals, [each.right for each in answers])
    assert {name: round(weight, 2) for name, weight in fitted.items()} == reference.GATE_WEIGHTS
    assert Config().min_confidence == reference.threshold_for(3)


@pytest.mark.parametrize(
    ("judged", "status"),
    [(yes(0.999), "answered"), (yes(0.6), "unverified"), ("Yes", "answered"), ("No", "unverified")],
)
def test_the_status_follows_the_confidence_and_the_word_alone_will_do(toys, judged, status):
    result = answer(COST, said("$7"), judged, *[FACTS] * (status != "answered"))[0].as_dict()
    assert (result["status"], result["answer"]) == (status, "$7")
    assert (result["confidence"] >= 0.75) == (status == "answered") == ("nearest" not in result)


def test_the_threshold_is_a_setting(toys):
    confidence = answer(COST, said("$7"), yes(0.6), FACTS)[0].confidence
    for needed, status, more in (confidence, "answered", []), (confidence + 0.01, "unverified", [FACTS]):
        assert answer(COST, said("$7"), yes(0.6), *more, config=Config(min_confidence=needed))[0].status == status


def test_a_doubted_answer_is_retried_only_if_a_fact_is_missing_and_each_is_judged_once(toys):
    assert len(answer(COST, said("$7"), "No", FACTS)[0].outcome.attempts) == 1
    both = said("$7, and a collar.", "A cat costs $7 per day.", "A dog must wear a collar.")
    response, _ = answer(COST, said("$7"), "No", "cat\ndog", "SEARCH: dog", both, "Yes")
    assert (response.status, len(response.sources)) == ("answered", 2)


def test_the_judge_sees_the_answer_and_only_the_passages_that_it_used(toys):
    _, calls = answer(COST, said("$7"), "Yes", docs=make_docs("A cat costs $7 per day.", "A cat naps."))
    assert "naps" in calls[0][-1]["content"] and "naps" not in calls[1][-1]["content"]
    assert calls[1][-1]["content"].endswith("Answer: $7")


def test_a_refusal_has_no_confidence_and_an_answer_with_no_source_is_not_judged(toys):
    assert answer("What does a cat weigh?", said("No idea.", "none"), "weight")[0].as_dict()["confidence"] is None
    assert answer(COST, "Mice.", config=reflecting(max_attempts=0))[0].confidence == 0


def test_a_sure_judge_does_not_excuse_wrong_arithmetic(toys):
    reply = said("$21").replace("ANSWER", "CALCULATION: 7 * 3 * 2 = 21\nANSWER")
    response, _ = answer("What does a cat cost for 3 days, 2 times?", reply, "Yes", config=reflecting(max_attempts=0))
    assert (response.status, response.flaws) == ("unverified", ["The calculation 7 * 3 * 2 really gives 42."])


def test_a_fact_that_was_listed_and_not_needed_does_not_hold_back_a_sure_answer(toys):
    config = CORE_AGENT._replace(self_reflection_config=reference.ReflectionConfig(False))
    response, _ = answer(COST, "TOOL: search_docs\nINPUT: cat", said("$7"), "cat\ndog", "Yes", "Yes", config=config)
    assert response.outcome.attempts[0].verdict.flaws
    assert (response.status, response.flaws) == ("answered", [])


def test_the_doubt_comes_before_the_guess_and_there_is_always_a_passage_to_read(toys):
    doubted = answer(COST, said("$7"), "No", FACTS)[0]
    unsupported = answer(COST, "Mice.", config=reflecting(max_attempts=0))[0]
    for response, heading in (doubted, "Sources:"), (unsupported, "Nearest passage:"):
        text, html = str(response), show_response(response).html.partition("<details>")[0]
        assert text.startswith("The agent is not sure") and f"\nIts guess: {response.answer}\n" in text
        assert text.endswith(f"{heading}\n  a: A cat costs $7 per day.")
        assert html.index("not sure") < html.index("(unverified)") and html.count("A cat costs") == 1


@pytest.mark.parametrize(("judged", "kept"), [("Yes", 1), ("No", 0)])
def test_a_lesson_is_kept_only_if_its_answer_passed_the_gate(folder, judged, kept):
    agent = Assistant.open(folder)
    with use_model(Scripted(["€99", FACTS, "LESSON: Use the passage.", RIGHT, judged])):
        agent.ask(COST)
    assert len(agent.memory.all()) == kept


def test_eval_counts_the_wrong_answers_that_were_given_as_answered(folder, tmp_path, capsys):
    (quiz := tmp_path / "quiz.csv").write_text(f"question,expected\n{COST},€7\nA cat's fee?,€8\nA cat's bed?,€9\n")
    replies = [RIGHT, "Yes", RIGHT, "Yes", RIGHT, "No", FACTS, '{"score": 1}', '{"score": 1}']
    outputs = []
    for options in [], ["--json"]:
        with use_model(Scripted(replies)):
            assert main(["eval", str(folder), str(quiz), *options]) == 0
        outputs.append(capsys.readouterr().out)
    assert "Score: 1 of 3 right" in outputs[0] and "Given as answered: 1 of 2 wrong, 50%" in outputs[0]
    assert (outputs[0].count("    answered: €7"), outputs[0].count("    guessed: €7")) == (1, 1)
    run = json.loads(outputs[1])
    assert (run["answered"]["total"], run["answered"]["correct"]) == (2, 1)
    assert [result["confidence"] > 0.75 for result in run["results"]] == [True, True, False]
