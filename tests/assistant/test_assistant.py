import re
import sys
from pathlib import Path

import pytest
from asking import COST, DOCS, FACTS, answer, reflecting, said

from acme_datasets import DEV_SET, HANDBOOK
from groundup import Scripted, reference, use_model
from groundup.assistant import CORE_AGENT, Assistant, Config
from groundup.assistant.search import MatrixSearch, segment_of
from groundup.authoring.markers import source_of
from groundup.checks.catalog import exercises
from groundup.checks.saved import SOLVED
from groundup.checks.toys import make_docs, toy_relevance
from groundup.models.reranker import use_reranker
from groundup.reference import REFUSAL, ReflectionConfig

SEARCH = "TOOL: search_docs\nINPUT: cat"
# The facts that it needs, the judge's word on the first try, the reflector's reply, and the second try.
REPAIR = "cat", "No", "LESSON: Multiply.", "EVIDENCE: A cat costs $7 per day.\nCALCULATION: 7 * 3 = 21\nANSWER: $21"
ONCE = reflecting(max_attempts=0)


def test_the_matrix_ranks_as_the_loops_do(replay_only):
    library = reference.build_library(HANDBOOK)
    chunks = library.keyword_index.docs
    search = MatrixSearch([segment_of(chunks[:100]), segment_of([]), segment_of(chunks[100:])])
    for item in DEV_SET:
        nearest, hits = search.search(item["question"], 3)
        expected = reference.hybrid_search(item["question"], *library, top_k=3)
        assert [hit.doc for hit in hits] == [hit.doc for hit in expected]
        assert [hit.score for hit in hits] == pytest.approx([hit.score for hit in expected], abs=1e-5)
        assert nearest <= hits[0].score


def test_an_answer_cites_only_its_own_passage(toys):
    result = answer(COST, said("$7"))[0].as_dict()
    assert (result["status"], result["attempts"]) == ("answered", 1)
    assert [(source["id"], source["text"]) for source in result["sources"]] == [("a", "A cat costs $7 per day.")]
    assert "reflection" not in result


@pytest.mark.parametrize("docs", [DOCS, [], make_docs("")])
def test_the_gate_refuses_with_no_model_call(toys, docs):
    response, _ = answer("What does a trout eat?", docs=docs)
    assert (response.answer, response.status, response.sources) == (REFUSAL, "refused", [])


def test_the_model_may_refuse_what_the_gate_lets_through(toys):
    response, _ = answer("What does a cat weigh?", said(REFUSAL, "none"), FACTS)
    assert (response.status, response.sources) == ("refused", [])


@pytest.mark.parametrize("strategy", ["read", "tools"])
def test_no_evidence_is_a_refusal_in_any_words(toys, strategy):
    replies = [SEARCH] * (strategy == "tools") + [said("No idea.", "none"), "cat weight"]
    response, _ = answer("What does a cat weigh?", *replies, config=Config(strategy=strategy))
    assert (response.answer, response.status) == (REFUSAL, "refused")


@pytest.mark.parametrize(
    "text", ["I cannot say for certain, but it is $7", "The handbook does not specify a discount, so you pay $7"]
)
def test_an_answer_with_a_doubt_in_it_is_shown(toys, text):
    response, _ = answer(COST, said(text))
    assert (response.answer, response.status) == (text, "answered")


@pytest.mark.parametrize("quotation", ["A cat costs $7 per day in Japan.", "Each day, a cat costs $7."])
def test_a_reworded_quotation_buys_no_retry(toys, quotation):
    docs = make_docs("Japan > fees: A cat costs $7 per day.", "Sweden > fees: A cat costs $9 per day.")
    response, _ = answer(COST, said("$7", quotation), docs=docs)
    assert (response.status, response.sources[0]["title"]) == ("answered", "Japan > fees")


def test_a_unit_in_a_calculation_buys_no_retry(toys):
    reply = said("$21").replace("ANSWER", "CALCULATION: 3 days * $7 per day = $21\nANSWER")
    response, _ = answer("What does a cat cost for 3 days?", reply)
    assert (response.status, response.working) == ("answered", ["3 * $7 = 21"])


def test_a_calculation_across_two_passages_cites_both(toys):
    docs = make_docs("A cat costs $7 per day.", "A cat naps.", "A cat gets 1 day free.")
    reply = said("$14", docs[0]["text"], docs[2]["text"]).replace("ANSWER", "CALCULATION: (3 - 1) * $7 = $14\nANSWER")
    response, _ = answer("What does a cat cost for 3 days?", reply, docs=docs)
    assert (response.status, response.working) == ("answered", ["(3 - 1) * $7 = 14"])
    assert [source["source"] for source in response.sources] == ["a", "c"]


def test_wrong_arithmetic_is_a_flaw(toys):
    reply = said("$21").replace("ANSWER", "CALCULATION: 7 * 3 * 2 = 21\nANSWER")
    response, _ = answer("What does a cat cost for 3 days, 2 times?", reply, config=ONCE)
    assert (response.status, response.flaws) == ("unverified", ["The calculation 7 * 3 * 2 really gives 42."])


def test_a_quotation_that_is_in_no_passage_is_never_a_source(toys):
    response, _ = answer("What does a cat eat?", said("Free mice.", "A cat eats free mice."), config=ONCE)
    assert (response.status, response.sources) == ("unverified", [])


@pytest.mark.parametrize("reply", ["", "EVIDENCE: A cat eats free mice and"])
def test_a_reply_that_never_reaches_its_answer_shows_nothing(toys, reply):
    assert answer(COST, reply, config=ONCE)[0].answer == REFUSAL


def test_the_reranker_brings_a_passage_up_from_further_down(toys):
    docs = make_docs(*["A cat naps."] * 9, "A cat costs $7 per day.")
    assert "$7" not in answer("And a kitten?", REFUSAL, FACTS, docs=docs)[1][0][-1]["content"]
    with use_reranker(lambda question, passage: "$" in passage):
        assert "$7" in answer("And a kitten?", said("$7"), docs=docs)[1][0][-1]["content"]


def test_a_failure_is_repaired_with_its_lesson(toys):
    response, calls = answer(
        COST,
        "$99",
        FACTS,
        "LESSON: Use the passage.",
        said("$7"),
        config=reflecting(return_internal_reflection_msg=True),
    )
    assert (response.answer, response.status, len(response.outcome.attempts)) == ("$7", "answered", 2)
    assert calls[3][-1]["content"].endswith("Lesson: Use the passage.")
    assert "Lesson: Use the passage." in response.as_dict()["reflection"]
    assert "Lesson: Use the passage." in str(response)


@pytest.mark.parametrize("first", [said(REFUSAL, "none"), said("$99")], ids=["a refusal", "a wrong answer"])
def test_a_retry_reads_what_the_reflector_searched_for_and_all_that_was_found_before(toys, first):
    replies = first, "dog", "SEARCH: dog", said("A collar.", "A dog must wear a collar.")
    with use_reranker(toy_relevance):
        response, calls = answer("My cat has a friend. What does it put on?", *replies, config=Config(passages=1))
    assert "collar" not in calls[0][-1]["content"]
    assert "collar" in calls[3][-1]["content"] and "$7" in calls[3][-1]["content"]
    assert (response.status, [source["source"] for source in response.sources]) == ("answered", ["b"])


@pytest.mark.parametrize(("retries", "replies"), [(0, ["$99"]), (2, ["$99", FACTS, "a", "$98", "b", "$97"])])
def test_an_answer_that_never_passes_is_unverified(toys, retries, replies):
    response, _ = answer(COST, *replies, config=reflecting(max_attempts=retries))
    assert (response.status, response.sources, len(response.outcome.attempts)) == ("unverified", [], retries + 1)
    assert "unverified. 99 is not in the evidence" in str(response)


@pytest.mark.parametrize(
    ("mode", "replies", "expected"),
    [
        ("best", [], ("$99", "unverified")),
        ("aggregate", ["It is $7."], ("It is $7.", "answered")),
        ("aggregate", ["It is $97 or $96."], ("$99", "unverified")),
        ("auto", ["aggregate", "It is $7."], ("It is $7.", "answered")),
        ("auto", ["I cannot decide."], ("$99", "unverified")),
    ],
)
def test_the_modes_of_selection(toys, monkeypatch, mode, replies, expected):
    monkeypatch.setattr(reference.lesson15, "confidence_in", lambda _, run: 0.1 if " or " in run.answer else 0.99)
    response, _ = answer(
        COST,
        said("$99"),
        FACTS,
        "LESSON: Look again.",
        said("$98"),
        *replies,
        config=reflecting(response_selection_mode=mode),
    )
    assert (response.answer, response.status, len(response.outcome.attempts)) == (*expected, 2)


def test_a_query_is_rewritten_only_when_the_search_finds_nothing(toys):
    config = Config(rewrite_query=True)
    assert answer("What does a moggy cost?", COST, said("$7"), config=config)[0].status == "answered"
    assert answer(COST, said("$7"), config=config)[0].status == "answered"


@pytest.mark.parametrize("mine", [False, True])
def test_the_tools_strategy_repairs_a_skipped_sum(toys, mine):
    with use_reranker(toy_relevance):
        response, _ = answer("What does a cat cost for 3 days?", SEARCH, "$7", *REPAIR, config=CORE_AGENT, mine=mine)
    assert (response.answer, response.status, response.outcome.lessons) == ("$21", "answered", ["Multiply."])
    assert [source["source"] for source in response.sources] == ["a"]


def test_the_tools_strategy_needs_support_too(toys):
    config = CORE_AGENT._replace(self_reflection_config=ReflectionConfig(False))
    assert answer("What do cats eat?", SEARCH, "mostly mice", "cat food", "No", config=config)[0].status == "unverified"


def test_a_search_that_repaired_an_answer_is_made_at_once_the_next_time(folder):
    agent, question = Assistant.open(folder, config=CORE_AGENT), "What do I pay for my cat, and what must she wear?"
    both = said("€7 and a collar", "A cat costs €7 per day.", "A dog must wear a collar.")
    first = [SEARCH, "€7", "cat\ndog", "No", "SEARCH: dog", both]
    for replies, attempts in (first, 2), ([both, "cat\ndog"], 1):
        with use_model(Scripted(replies)), use_reranker(toy_relevance):
            response = agent.ask(question)
        assert (response.status, len(response.outcome.attempts)) == ("answered", attempts)


def test_the_agent_runs_on_a_learners_part_beneath_skipped_ones(toys, capsys):
    spy = source_of("dot").replace("    total = 0.0", "    print('my dot ran')\n    total = 0.0")
    SOLVED.put("dot", {"source": "from groundup.reference import Vector\n" + spy})
    assert Assistant(DOCS, mine=True).parts.credits().startswith("Yours: dot\n")
    assert answer(COST, said("$7"), mine=True)[0].status == "answered"
    assert "my dot ran" in capsys.readouterr().out
    answer(COST, said("$7"))
    assert "my dot ran" not in capsys.readouterr().out


SHARED = "hybrid_search retrieve dot is_quoted verify_evidence missing_facts reflect_on_run gather_evidence"
SHARED += " run_reflexion_loop best_outcome select_response sources_of calculate"
CALCULATING = "CALCULATION: 7 * 3 = 21\nANSWER: $21"
WHOLE_RUNS = {
    "read": (
        [said("$99"), "No", FACTS, "LESSON: Multiply.", f"EVIDENCE: A cat costs $7 per day.\n{CALCULATING}", "Yes"],
        "rerank build_prompt grounded_prompt",
    ),
    "tools": (
        [SEARCH, said("$7"), *REPAIR, "Yes"],
        "run_agent search_docs parse_response run_tool chance_of_yes",
    ),
}


@pytest.mark.parametrize("strategy", WHOLE_RUNS)
def test_with_everything_solved_no_reference_answer_runs(toys, strategy):
    for name in exercises():
        value = getattr(reference, name)
        scope = sys.modules[value.__module__]
        if scope.__name__[-2:] <= "16":
            used = ", ".join(["Doc", *(set(re.findall(r"\w+", source_of(name))) & set(reference.__all__) - {name})])
            imports = f"from {scope.__name__} import *\nfrom groundup.reference import {used}"
            SOLVED.put(name, {"source": f"{imports}\n{source_of(name)}"})
    replies, own_parts = WHOLE_RUNS[strategy]
    assistant, ran = Assistant(DOCS, mine=True, config=Config(strategy=strategy)), set()
    assert all(assistant.parts.owners().values())
    sys.setprofile(lambda frame, event, _: event == "call" and ran.add(frame.f_code))
    try:
        with use_model(Scripted(replies)), use_reranker(toy_relevance):
            response = assistant.ask("What does a cat cost for 3 days?")
    finally:
        sys.setprofile(None)
    assert (response.answer, response.status) == ("$21", "answered")
    theirs = {code.co_name for code in ran if "reference" in Path(code.co_filename).parts}
    assert theirs & exercises().keys() == set()
    assert set(f"{SHARED} {own_parts}".split()) <= {code.co_name for code in ran}
