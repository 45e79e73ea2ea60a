"""The verifier that sees a missing fact, and the retry that finds it."""

from functools import partial

import pytest

from groundup import Scripted, use_model
from groundup.checks.toys import toy_relevance
from groundup.models.reranker import use_reranker
from groundup.reference import (
    NOTHING_FOUND,
    REFUSAL,
    Answer,
    Run,
    Step,
    ToolCall,
    arithmetic_in,
    evaluate_run,
    needed_facts,
    passages_used,
    queries_in,
    read_evidence,
    reflect_on_run,
    repeat_flaws,
    run_reflexion_loop,
    search_first,
    search_step,
    verify_facts,
    verify_run,
    with_retries,
    workings,
)

FEES = {"cat": "Fees: A cat is $7.", "dog": "Fees: A dog is $9.", "hen": "Birds: The hen is called Mabel."}
BOTH = "What do a cat and a dog cost?"


@pytest.fixture(autouse=True)
def reranker():
    with use_reranker(toy_relevance):
        yield


def search(query):
    return FEES.get(query, NOTHING_FOUND)


def run_of(answer, *queries, reply=""):
    return Run(answer, [*(search_step(query, search) for query in queries), Step(reply, Answer(answer))], "answered")


def asked_for(run, *facts):
    return queries_in(repeat_flaws(BOTH, run, verify_facts(BOTH, run, search, lambda _: facts).flaws))


@pytest.mark.parametrize(
    ("run", "facts", "wanted"),
    [
        (run_of("$7 and $9", "cat", "dog"), ["cat", "dog"], []),
        (run_of("$7", "cat"), ["cat", "dog"], ["dog"]),
        (run_of("$7", "cat", "dog"), ["cat", "dog"], ["dog"]),
        (run_of(None, "cat"), ["cat", "dog"], ["cat", "dog"]),
        (run_of(REFUSAL, "cat"), ["cat", "dog"], ["cat", "dog"]),
        (run_of(REFUSAL, "cat"), ["cat", "yak"], []),
    ],
    ids=["whole", "never found", "found and dropped", "no answer", "needless refusal", "right refusal"],
)
def test_a_flaw_asks_for_each_fact_that_was_not_used(run, facts, wanted):
    assert asked_for(run, *facts) == wanted


def test_a_passage_is_used_by_a_quotation_a_name_or_a_number_and_not_by_the_questions_own_words():
    assert passages_used(BOTH, run_of("A cat and a dog cost a lot.", *FEES)) == []
    assert passages_used(BOTH, run_of("Mabel, and 9.00", *FEES)) == [FEES["dog"], FEES["hen"]]
    assert passages_used(BOTH, run_of("Little.", *FEES, reply="EVIDENCE: A cat is $7.")) == [FEES["cat"]]


@pytest.mark.parametrize(("reply", "facts"), [("a?\n\n b? ", ["a?", "b?"]), ("", [BOTH]), ("a\nb\nc\nd", [*"abc"])])
def test_a_question_needs_from_one_to_three_facts(reply, facts):
    with use_model(Scripted([reply])):
        assert needed_facts(BOTH) == facts


@pytest.mark.parametrize(
    ("line", "bare"),
    [
        ("CALCULATION: 7 * 35 + 15 * 4 = 245 + 60 = 305", "7 * 35 + 15 * 4"),
        ("CALCULATION: 7 shifts * $35 per shift = $245", "7 * $35"),
        ("CALCULATION: Intern cost = (20 * 28) + (5 * 9) = 605", "(20 * 28) + (5 * 9)"),
        ("CALCULATION: Garage: $55/month x 3 months = $165", "$55 x 3"),
        ("CALCULATION: $400 (bonus) - $130 (glasses) = $270", "$400 - $130"),
        ("CALCULATION: 25% of £34 = 8.5", "25% of £34"),
        ("CALCULATION: 6 years = 6 * 365 = 2190 days", "6 * 365"),
        ("CALCULATION: none", None),
        ("CALCULATION: 12 days", None),
        ("CALCULATION: Assuming 30 days, it is 30 * 12", None),
    ],
)
def test_units_and_labels_are_no_part_of_a_sum(line, bare):
    assert arithmetic_in(line) == bare


def read(reply):
    with use_model(Scripted([reply])):
        return read_evidence(BOTH, [search_step(animal, search) for animal in ("cat", "dog")])


def test_the_models_arithmetic_is_done_again():
    right, wrong = (read(f"**Calculation:** $7 a cat + $9 a dog = {total}\nANSWER: ${total}") for total in (16, 63))
    assert workings(right) == [("$7 + $9", "16")]
    assert verify_run(BOTH, right).flaws == []
    assert verify_run(BOTH, wrong).flaws == ["The calculation $7 + $9 really gives 16."]


@pytest.mark.parametrize(
    ("reply", "answer"),
    [("EVIDENCE: A cat is $7.\nEVIDENCE: None.\nANSWER: $7 or more", REFUSAL), ("EVIDENCE: A cat is", "")],
)
def test_half_the_evidence_is_no_answer(reply, answer):
    assert read(reply).answer == answer


def test_with_nothing_found_nothing_is_read():
    with use_model(Scripted(["yak\ngnu"])):
        assert search_first(BOTH, search).answer == REFUSAL


def reflexion(facts, *replies):
    evaluate = partial(evaluate_run, search=search, list_facts=lambda _: facts)
    roles = {"generate": with_retries(lambda question: run_of("$7", "cat"), search), "evaluate": evaluate}
    with use_model(Scripted(replies)) as model:
        outcome = run_reflexion_loop(BOTH, **roles, reflect=reflect_on_run, max_iterations=2)
    assert len(model.calls) == len(replies)
    return outcome, model.calls


def test_a_retry_reads_what_was_found_before_and_what_the_lesson_asks_for():
    outcome, calls = reflexion(["cat", "dog"], "No", "SEARCH: dog\nLESSON: Add both.", "ANSWER: $7 + $9 = $16")
    assert (outcome.passed, outcome.lessons) == (True, ["Add both. SEARCH: dog"])
    assert calls[-1][-1]["content"] == f"{FEES['cat']}\n\n{FEES['dog']}\n\nQuestion: {BOTH}\nLesson: Add both."
    assert [step.action.input for step in outcome.answer.steps if isinstance(step.action, ToolCall)] == ["cat", "dog"]


@pytest.mark.parametrize(("first", "second", "kept"), [(-2.0, 0.0, "$7 + $9 = $16"), (0.0, -2.0, "$7")])
def test_the_judge_chooses_among_failures_and_cannot_pass_one(first, second, kept):
    outcome, _ = reflexion(["cat", "yak"], {"Yes": first}, "SEARCH: dog", "ANSWER: $7 + $9 = $16", {"Yes": second})
    assert (outcome.answer.answer, outcome.passed) == (kept, False)
