import pytest
from asking import COST, DOCS, answer, reflecting

from groundup.assistant.cues import asks_for_each, asks_for_later_year, quantities, without_quantities
from groundup.assistant.plans import difference_asked
from groundup.checks.toys import make_docs
from groundup.models.reader import Span, use_reader
from groundup.models.reranker import use_reranker

# An amount with no unit ("I paid 3"), or in one that no rate has (nights), gets no plan, so the model writes its sum.


def test_a_number_that_picks_a_band_is_not_a_sum(toys):
    docs = make_docs("A cat costs $7 with less than 5 years of training.")
    response, _ = answer("How much does a cat with 3 years of training cost?", "$7", docs=docs)
    assert (response.answer, response.working) == ("$7", [])


def test_a_sum_is_looked_up_calculated_and_cited(toys):
    response, _ = answer("What does a cat cost for 300 nights?", COST, "TOOL: calculate\nINPUT: 7 * 300")
    assert (response.answer, response.status, response.working) == ("$2,100", "answered", ["7 * 300 = 2100"])
    assert [source["source"] for source in response.sources] == ["a"]


def test_a_total_is_a_sum_even_if_the_passage_has_its_number(toys):
    docs, replies = make_docs("Each cat of the 3 costs $50k."), (COST, "TOOL: calculate\nINPUT: 50000 * 3")
    response, calls = answer("What is the combined cost of the 3, for each cat?", *replies, docs=docs)
    assert (response.answer, response.status) == ("$150,000", "answered")
    assert "$50,000" in calls[1][-1]["content"]


def test_a_sum_survives_a_look_up_that_loses_its_subject(toys):
    response, _ = answer("What does a cat cost for 3 nights?", "How much is it?", "TOOL: calculate\nINPUT: 7 * 3")
    assert (response.answer, response.status) == ("$21", "answered")


@pytest.mark.parametrize(
    ("working", "flaw"),
    [("999 * 300", "999 is not in the evidence"), ("7 * 7", "300 was never used"), ("7 /", "error")],
)
def test_a_sum_on_the_wrong_numbers_is_unverified(toys, working, flaw):
    replies = COST, f"TOOL: calculate\nINPUT: {working}"
    response, _ = answer("What does a cat cost for 300 nights?", *replies, config=reflecting(self_reflection=False))
    assert response.status == "unverified"
    assert flaw in " ".join(response.flaws)


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("How much do I get for three referrals at $1,500.50?", [3, 1500.5]),
        ("How much is left of $70k?", [70_000]),
        ("How much is the 401(k) match on form HR-12?", []),
        ("How many people joined in 2014?", []),
        ("How much leave do I earn in 2000 hours?", [2000]),
        ("What happens if I quit after 6 months?", []),
        ("My fee is $520. What is the club's share?", [520]),
    ],
)
def test_quantities(question, expected):
    assert quantities(question) == expected


def test_a_sum_keeps_its_subject_when_the_look_up_loses_it(toys):
    docs = make_docs("A cat costs $7 to board.", "A dog costs $9 to walk.")
    replies = "What does a dog cost?", "TOOL: calculate\nINPUT: 7 * 3"
    response, calls = answer("What does a cat cost for 3 nights?", *replies, docs=docs)
    assert "dog" not in calls[1][-1]["content"]
    assert (response.answer, response.status) == ("$21", "answered")


@pytest.mark.parametrize(("fact", "alone"), [("2 per month", True), ("2 a month", True), ("24 a year", False)])
def test_a_sum_is_shown_only_the_rate_in_its_own_unit(toys, fact, alone):
    docs = make_docs("A cat gets 24 treats a year, which is 2 per month.")
    with use_reader(lambda question, passage: Span(fact, 8)):
        _, calls = answer(
            "How many treats does a cat get in 5 months?", COST, "TOOL: calculate\nINPUT: 2 * 5", docs=docs
        )
    assert ("which is" not in calls[1][-1]["content"]) == alone


def test_a_failed_sum_is_retried_on_the_readers_fact_alone(toys):
    replies = COST, "TOOL: calculate\nINPUT: 7 * 9", "Use the 3.", "TOOL: calculate\nINPUT: 7 * 3"
    response, calls = answer(
        "What does a cat cost for 3 nights?", *replies, docs=make_docs("A cat costs 7, for 9 lives.")
    )
    assert (response.answer, response.status) == ("21", "answered")
    assert "lives" in calls[1][-1]["content"]
    assert "lives" not in calls[3][-1]["content"]


@pytest.mark.parametrize("form", ["ANSWER: {}", "TOOL: calculate\nINPUT: {}"])
@pytest.mark.parametrize(
    ("question", "result", "status"),
    [
        ("What does a cat cost for 3 nights?", 21, "answered"),
        ("What does a cat cost for 3 nights?", 22, "unverified"),
        ("What does a cat cost for 3 nights?", 7, "unverified"),
        ("I paid 3 for the cat. How much is left?", 4, "answered"),
        ("I paid 3 for the cat. How much is left?", 21, "unverified"),
    ],
)
def test_a_sum_done_without_the_calculator_is_checked_like_any_other(toys, form, question, result, status):
    response, _ = answer(question, COST, form.format(result), config=reflecting(max_attempts=0))
    assert response.status == status
    if status == "answered":
        assert [source["source"] for source in response.sources] == ["a"]


@pytest.mark.parametrize(("share", "status"), [(85, "answered"), (50, "unverified")])
def test_a_sum_must_use_the_figure_that_the_reader_found(toys, share, status):
    docs = make_docs("The club pays 85% of what a cat costs, or 50% for a guest.")
    replies = COST, f"TOOL: calculate\nINPUT: 600 * {share}%"
    question = "My cat costs $600. How much does the club pay?"
    with use_reader(lambda question, passage: Span("85%", 8)):
        assert answer(question, *replies, docs=docs, config=reflecting(max_attempts=0))[0].status == status


def test_a_year_is_worked_out_from_the_one_in_the_question(toys):
    replies = "How long does a cat licence last?", "TOOL: calculate\nINPUT: 2011 + 8"
    question = "My cat got its licence in 2011. In what year did it run out?"
    response, _ = answer(question, *replies, docs=make_docs("A cat licence lasts 8 years."))
    assert (response.answer, response.status) == ("2019", "answered")


def test_a_span_of_time_that_sets_the_scene_is_not_a_sum(toys):
    question = "After 5 years here, how many weeks of rest does a cat get?"
    response, _ = answer(question, "3 weeks", docs=make_docs("A cat gets 3 weeks of rest."))
    assert (response.answer, response.status, response.working) == ("3 weeks", "answered", [])


def test_the_same_span_is_a_sum_beside_a_rate_in_its_unit(toys):
    question = "After 5 years here, how many weeks of rest does a cat get?"
    replies = "How much rest does a cat get?", "TOOL: calculate\nINPUT: 3 * 5"
    response, _ = answer(question, *replies, docs=make_docs("A cat gets 3 weeks of rest per year."))
    assert (response.answer, response.status) == ("15", "answered")


def test_a_look_up_is_ranked_with_its_question_and_read_alone(toys):
    ranked, question = [], "What does a cat cost for 3 nights?"
    with use_reranker(lambda query, passage: ranked.append(query) or 0):
        response, _ = answer(question, COST, "TOOL: calculate\nINPUT: 7 * 3")
    assert ranked[-1] == f"{COST} {question}"
    assert response.outcome.answer.steps[0].action.input == COST


@pytest.mark.parametrize(
    ("found", "margin", "status"), [("$7", -1, "answered"), ("$7", -2, "refused"), ("a fee", -1, "refused")]
)
def test_a_sum_may_use_a_figure_that_the_reader_is_less_sure_of(toys, found, margin, status):
    replies = [COST, "TOOL: calculate\nINPUT: 7 * 3"] if status == "answered" else [COST]
    with use_reader(lambda question, passage: Span(found, margin)):
        response, _ = answer("What does a cat cost for 3 nights?", *replies, docs=DOCS[:1])
    assert response.status == status


def test_a_look_up_asks_for_the_figure_and_not_the_gap():
    assert without_quantities("How much more is a cat?") == "How much is a cat?"


@pytest.mark.parametrize(
    ("working", "flaw"), [("7 * 3", "takes a subtraction"), ("3 - 7", "below zero"), ("7 - 3", "")]
)
def test_what_is_left_takes_a_subtraction(toys, working, flaw):
    replies = COST, f"TOOL: calculate\nINPUT: {working}"
    response, _ = answer("I paid 3 for the cat. How much is left?", *replies, config=reflecting(max_attempts=0))
    assert response.answer in ("$21", "-$4", "$4")
    assert bool(response.flaws) == bool(flaw)
    assert flaw in "".join(response.flaws)


@pytest.mark.parametrize(("working", "status"), [("7 - 4", "answered"), ("4 - 7", "unverified")])
def test_how_much_more_is_never_below_zero(toys, working, status):
    replies = COST, f"TOOL: calculate\nINPUT: {working}"
    question = "I paid 4. How much more does a cat cost?"
    assert answer(question, *replies, config=reflecting(max_attempts=0))[0].status == status


def test_a_number_that_the_passage_has_in_another_unit_is_still_a_sum(toys):
    docs, replies = make_docs("A cat costs $7 to board, 4 times at most."), (COST, "TOOL: calculate\nINPUT: 7 * 4")
    assert answer("What does a cat cost for 4 nights?", *replies, docs=docs)[0].answer == "$28"


@pytest.mark.parametrize(
    ("question", "passage", "expected"),
    [
        ("I have 2 tests. How long is each?", "Each test takes 45 minutes.", True),
        ("I have 2 tests. How long is each?", "The tests take 90 minutes.", False),
        ("We split it between 2. How much does each get?", "Each grant is $90.", False),
        ("Each of my 2 cats needs one. How much is that?", "Each collar is $9.", False),
    ],
)
def test_a_question_about_each_one_needs_no_sum(question, passage, expected):
    assert asks_for_each(question, passage) is expected


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("I left in 2011. What year is my deadline?", True),
        ("I joined in 2011. In which year am I eligible?", True),
        ("It is due in 2011. What year is the latest notice before that?", False),
        ("It ends in 2011. In what year was it issued?", False),
    ],
)
def test_asks_for_later_year(question, expected):
    assert asks_for_later_year(question) is expected


def test_a_look_up_asks_for_the_whole_and_not_for_what_is_left():
    assert without_quantities("How much is left of the grant?") == "How much is the grant?"
    assert difference_asked("I spent $3. What's left of the grant?").look_up.endswith("How much is there of the grant?")
