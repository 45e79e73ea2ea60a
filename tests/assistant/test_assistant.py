import pytest
from asking import COST, DOCS, answer, reflecting

from acme_datasets import DEV_SET, HANDBOOK
from groundup import reference, set_today
from groundup.assistant import CORE_AGENT, Assistant, Config
from groundup.assistant.cues import counts_days, is_yes_or_no, misfits, picks_a_band, without_quantities
from groundup.assistant.search import MatrixSearch, shelve
from groundup.authoring.markers import source_of
from groundup.checks.saved import SOLVED
from groundup.checks.toys import make_docs
from groundup.models.likeness import use_likeness
from groundup.models.reader import Span, use_reader
from groundup.models.reranker import use_reranker
from groundup.reference import REFUSAL, ReflectionConfig

SEARCH = "TOOL: search_docs\nINPUT: cat"


def test_the_matrix_ranks_as_the_loops_do(replay_only):
    library = reference.build_library(HANDBOOK)
    chunks = library.keyword_index.docs
    search = MatrixSearch([shelve(chunks[:100]), shelve([]), shelve(chunks[100:])])
    for item in DEV_SET:
        nearest, hits = search.search(item["question"], 3)
        expected = reference.hybrid_search(item["question"], *library, top_k=3)
        assert [hit.doc for hit in hits] == [hit.doc for hit in expected]
        assert [hit.score for hit in hits] == pytest.approx([hit.score for hit in expected], abs=1e-5)
        assert nearest <= hits[0].score


def test_an_answer_cites_only_its_own_passage(toys):
    result = answer(COST, "A cat costs $7 per day.")[0].as_dict()
    assert (result["status"], result["attempts"]) == ("answered", 1)
    assert [(source["id"], source["text"]) for source in result["sources"]] == [("a", "A cat costs $7 per day.")]
    assert "reflection" not in result


@pytest.mark.parametrize("docs", [DOCS, [], make_docs("")])
def test_the_gate_refuses_with_no_model_call(toys, docs):
    response, _ = answer("What does a trout eat?", docs=docs)
    assert (response.answer, response.status, response.sources) == (REFUSAL, "refused", [])


def test_the_reader_refuses_a_near_miss_with_no_model_call(toys):
    with use_reader(lambda question, passage: Span("$7", -6)):
        response, _ = answer("What does a cat weigh?")
    assert response.status == "refused"
    assert "The reader finds no answer" in "".join(response.trace)


@pytest.mark.parametrize("score", [-8, 8])
@pytest.mark.parametrize(("margin", "replies", "status"), [(1, ["$7"], "answered"), (-1, [], "refused")])
def test_the_reader_and_not_the_reranker_decides_whether_to_refuse(toys, score, margin, replies, status):
    with use_reader(lambda question, passage: Span("$7", margin)), use_reranker(lambda question, passage: score):
        assert answer(COST, *replies)[0].status == status


@pytest.mark.parametrize(("score", "replies"), [(8, ["A cat costs $7. So the answer is yes."]), (-8, [])])
def test_the_reranker_tips_a_question_of_yes_or_no(toys, score, replies):
    with use_reader(lambda question, passage: Span("", 0)), use_reranker(lambda question, passage: score):
        assert answer("Does a cat cost $7?", *replies)[0].status == ("answered" if replies else "refused")


def test_a_passage_far_behind_the_best_needs_a_surer_reader(toys):
    docs = make_docs("A cat naps.", "A cat costs $7.")
    with use_reader(lambda question, passage: Span("$7", 1.5) if "$" in passage else Span("", -9)):
        assert answer(COST, "$7", docs=docs)[0].status == "answered"
        with use_likeness(lambda question, passage: "naps" in passage):
            assert answer(COST, docs=docs)[0].status == "refused"


def test_rivals_are_read_together_in_the_order_written(toys):
    docs = make_docs("A cat gets $40 a year.\n\nA new cat gets $20.")

    def read(question, passage):
        return Span("$40", 6) if passage.find("$40") > 0 else Span("$20", 6.5)

    with use_reader(read), use_reranker(lambda question, passage: "$20" in passage):
        response, calls = answer("What does a cat get?", "$40", docs=docs)
    assert "$20" not in calls[0][-1]["content"]
    assert (response.status, response.sources[0]["text"]) == ("answered", "A cat gets $40 a year.")


def test_an_answer_from_the_right_passage_must_still_agree_with_the_reader(toys):
    docs = make_docs("A cat costs $7, or $9 at weekends.")
    response, calls = answer(COST, "$9", "Say $7.", "$7", docs=docs)
    assert response.answer == "$7"
    assert 'seems to answer it with "7"' in calls[1][-1]["content"]


def test_a_yes_against_the_readers_no_is_retried(toys):
    replies = "A dog may bark. So the answer is yes.", "Say no.", "A dog may not bark. So the answer is no."
    response, _ = answer("May a dog bark?", *replies, docs=make_docs("A dog may not bark."))
    assert (response.answer, response.status) == (replies[2], "answered")


def test_a_passage_with_no_answer_is_not_shown_beside_one_that_has_it(toys):
    assert "collar" not in answer(COST, "$7")[1][0][-1]["content"]


def test_days_are_counted_from_today(toys):
    set_today("2027-03-15")
    replies = "When is the cat show?", "TOOL: days_until\nINPUT: March 25"
    response, _ = answer("How many days until the cat show?", *replies, docs=make_docs("The cat show is on March 25."))
    assert (response.answer, response.status) == ("10 days", "answered")


def test_a_failure_is_repaired_with_its_lesson(toys):
    response, calls = answer(
        COST, "$99", "Use the passage.", "$7", config=reflecting(return_internal_reflection_msg=True)
    )
    assert (response.answer, response.status, len(response.outcome.attempts)) == ("$7", "answered", 2)
    assert calls[2][-1]["content"].endswith("Lesson: Use the passage.")
    assert "Lesson: Use the passage." in response.as_dict()["reflection"]
    assert "Lesson: Use the passage." in str(response)


def test_refusing_what_is_plainly_there_is_retried(toys):
    assert answer(COST, REFUSAL, "It is there.", "$7")[0].answer == "$7"


@pytest.mark.parametrize(("retries", "replies"), [(0, ["$99"]), (2, ["$99", "a", "$98", "b", "$97"])])
def test_an_answer_that_never_passes_is_unverified(toys, retries, replies):
    response, _ = answer(COST, *replies, config=reflecting(max_attempts=retries))
    assert (response.status, response.sources, len(response.outcome.attempts)) == ("unverified", [], retries + 1)
    assert "unverified. 99 is not in the evidence" in str(response)


@pytest.mark.parametrize("reply", ["A muzzle and bright boots.", "A dog must wear it.", "A collar from Harrods.", ""])
def test_an_answer_with_no_support_is_never_answered(toys, reply):
    response, _ = answer("What must a dog wear?", reply, config=reflecting(max_attempts=0))
    assert response.status == ("unverified" if reply else "refused")


@pytest.mark.parametrize(
    ("reply", "status"),
    [("A dog must wear a collar. So the answer is yes.", "answered"), ("A dog must not wear a collar.", "unverified")],
)
def test_a_denial_must_come_from_the_passage(toys, reply, status):
    assert answer("Must a dog wear a collar?", reply, config=reflecting(max_attempts=0))[0].status == status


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
def test_the_modes_of_selection(toys, mode, replies, expected):
    response, _ = answer(COST, "$99", "Look again.", "$98", *replies, config=reflecting(response_selection_mode=mode))
    assert (response.answer, response.status, len(response.outcome.attempts)) == (*expected, 2)


def test_a_query_is_rewritten_only_when_the_search_finds_nothing(toys):
    config = Config(rewrite_query=True)
    with use_reader(lambda question, passage: Span("7", 8)):
        assert answer("What does a moggy cost?", COST, "$7", config=config)[0].status == "answered"
        assert answer(COST, "$7", config=config)[0].status == "answered"


@pytest.mark.parametrize("mine", [False, True])
def test_the_tools_strategy_repairs_a_skipped_sum(toys, mine):
    replies = SEARCH, "ANSWER: $7", "Multiply.", SEARCH, "TOOL: calculate\nINPUT: 7 * 3", "ANSWER: $21"
    response, _ = answer("What does a cat cost for 3 days?", *replies, config=CORE_AGENT, mine=mine)
    assert (response.answer, response.status, response.outcome.lessons) == ("$21", "answered", ["Multiply."])
    assert [source["source"] for source in response.sources] == ["a"]


def test_the_tools_strategy_needs_support_too(toys):
    config = CORE_AGENT._replace(self_reflection_config=ReflectionConfig(False))
    assert answer("What do cats eat?", SEARCH, "ANSWER: mostly mice", config=config)[0].status == "unverified"


def test_the_agent_runs_on_a_learners_part_beneath_skipped_ones(toys, capsys):
    spy = source_of("dot").replace("    total = 0.0", "    print('my dot ran')\n    total = 0.0")
    SOLVED.put("dot", {"source": "from groundup.reference import Vector\n" + spy})
    assert Assistant(DOCS, mine=True).parts.credits().startswith("Yours: dot\n")
    assert answer(COST, "$7", mine=True)[0].status == "answered"
    assert "my dot ran" in capsys.readouterr().out
    answer(COST, "$7")
    assert "my dot ran" not in capsys.readouterr().out


@pytest.mark.parametrize("use_scorer", [use_reranker, use_likeness])
def test_a_second_look_brings_a_passage_up_from_further_down(toys, use_scorer):
    docs = make_docs(*["A cat naps."] * 9, "A cat costs $7.")
    with use_reader(lambda question, passage: Span("$7", 8 if "$" in passage else -9)):
        assert answer("And a kitten?", docs=docs)[0].status == "refused"
        with use_scorer(lambda question, passage: 5 * ("$" in passage)):
            assert answer("And a kitten?", "$7", docs=docs)[0].status == "answered"


@pytest.mark.parametrize(
    ("first", "further", "read_on", "replies"), [(-9, 8, True, ["$7"]), (-9, -0.1, True, []), (8, 9, False, ["$5"])]
)
def test_the_reader_reads_on_only_when_in_doubt_and_then_asks_for_more(toys, first, further, read_on, replies):
    docs, read = make_docs(*["A cat costs $5."] * 3, "A cat costs $7."), []

    def reader(question, passage):
        read.append(passage)
        return Span("$7", further) if "$7" in passage else Span("$5", first)

    with use_reader(reader):
        assert answer(COST, *replies, docs=docs)[0].answer == (replies[0] if replies else REFUSAL)
    assert any("$7" in passage for passage in read) == read_on


def test_a_close_second_from_another_file_is_no_rival(toys):
    docs = make_docs("A cat costs $5.", "A cat costs $7.")
    with use_reader(lambda question, passage: Span("$5", 5.5) if "$5" in passage else Span("$7", 6)):
        response, calls = answer(COST, "$7", docs=docs)
    assert response.status == "answered"
    assert "$5." not in calls[0][-1]["content"].rpartition("Question:")[0]


@pytest.mark.parametrize("poor", ["paid for", "a cat"])
def test_how_much_prefers_an_amount(toys, poor):
    docs = make_docs("A cat is paid for.", "A cat costs $7.")
    with use_reader(lambda question, passage: Span("$7", 5) if "$" in passage else Span(poor, 6)):
        _, calls = answer("How much is a cat?", "$7", docs=docs)
    assert "$7" in calls[0][-1]["content"]


@pytest.mark.parametrize(("span", "replies"), [("Fees", []), ("the cat", []), ("$7", ["$7"])])
def test_an_echo_of_the_title_or_the_question_is_no_answer(toys, span, replies):
    docs = [DOCS[0] | {"title": "Fees"}]
    with use_reader(lambda question, passage: Span(span, 0.5)):
        assert answer(COST, *replies, docs=docs)[0].status == ("answered" if replies else "refused")


def test_the_passage_with_the_firmest_verdict_settles_a_yes_or_no(toys):
    def read(question, passage):
        if "Answer yes or no" in question:
            return Span("no", 4) if "never" in passage else Span("yes", 0.5)
        return Span("never", 5) if "never" in passage else Span("often", 5.5)

    docs = make_docs("A dog barks often.\n\nA dog may never bark indoors.")
    replies = "A dog may bark. So the answer is yes.", "Say no.", "A dog may never bark indoors. So the answer is no."
    with use_reader(read):
        response, calls = answer("May a dog bark indoors?", *replies, docs=docs)
    assert (response.answer, response.status) == (replies[2], "answered")
    assert "often" not in calls[2][-1]["content"]


@pytest.mark.parametrize(
    ("question", "span", "wrong_kind"),
    [
        ("How many months must I wait?", "90 days", True),
        ("How many working days do I get?", "3 weeks (15 days)", False),
        ("How many months must I wait?", "12", False),
        ("How long must I wait?", "90 days", False),
        ("Who signs it?", "one person will be responsible for each of them", True),
        ("Why is it signed?", "one person will be responsible for each of them", False),
    ],
)
def test_misfits(question, span, wrong_kind):
    assert misfits(question, span) == wrong_kind


@pytest.mark.parametrize("opening", ["For instance,", "Suppose", "If you had one, and"])
def test_the_rule_is_preferred_to_a_made_up_example(toys, opening):
    docs = make_docs(f"{opening} a cat costs $2.", "A cat costs $7.")
    with use_reader(lambda question, passage: Span("$2", 6) if "$2" in passage else Span("$7", 5)):
        response, _ = answer(COST, "$7", docs=docs)
    assert (response.status, response.sources[0]["text"]) == ("answered", "A cat costs $7.")


def test_other_cues():
    assert without_quantities("How much leave accrues after 8 months of work?") == "How much leave accrues?"
    assert not picks_a_band("I pay $9. How much less is a cat of 3 years?", "A cat under 5 years costs $7.")
    assert without_quantities("How much leave accrues after working 120 hours?") == "How much leave accrues?"
    assert without_quantities("How much is the grant for this year?") == "How much is the grant?"
    assert without_quantities("What was the fee in 2026?") == "What was the fee in 2026?"
    assert all(map(is_yes_or_no, ["Can I bring a dog?", "I am ill. Do I need a note?", "If I quit, is it lost?"]))
    assert not any(map(is_yes_or_no, ["Can you tell me how much it is?", "If I quit, what is lost?", "Island rules"]))
    assert counts_days("How many days are there until the show?")
    assert not counts_days("How many days before a trip must I book?")


def test_a_model_that_twice_repeats_the_question_gives_way_to_the_reader(toys):
    question = "What must a dog wear?"
    response, _ = answer(question, "A dog must wear.", "Name the thing.", "A dog must wear.")
    assert (response.answer, response.status) == ("collar.", "answered")
