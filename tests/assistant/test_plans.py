import pytest
from asking import COST, answer, reflecting

from groundup.assistant.measures import asked_unit, measures_in
from groundup.assistant.plans import difference_asked, plan_difference
from groundup.checks.toys import make_docs
from groundup.models.reader import Span, use_reader


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It costs $1,350, or €70k, or £2 million.", [(1350, "money"), (70_000, "money"), (2_000_000, "money")]),
        ("$2 billion, or $1.5M", [(2e9, "money"), (1.5e6, "money")]),
        ("for twelve (12) months", [(12, "month")]),
        ("3 weeks (15 days) a year", [(3, "week"), (15, "day")]),
        ("I took 6 of my vacation days and 2 full years.", [(6, "day"), (2, "year")]),
        ("a 12-week break costs 40 dollars", [(12, "week"), (40, "money")]),
        ("ſix days, fİve weeks and $2 thouſand", [(2, "money")]),
        ("1/72 of it, on form HR-12 for 85% of staff, and 3 for you", []),
    ],
)
def test_measures(text, expected):
    assert [(measure.value, measure.unit) for measure in measures_in(text)] == expected


@pytest.mark.parametrize(
    ("question", "unit"),
    [("How many more paid weeks?", "week"), ("How many sick days?", "day"), ("How many more until May?", "")],
)
def test_the_unit_asked_for(question, unit):
    assert asked_unit(question) == unit


@pytest.mark.parametrize(
    ("question", "look_up"),
    [
        ("I used 2 passes. How many remain?", "I used some passes. How many passes do I get?"),
        ("I paid $3.50 for paint. How much is left?", "I paid some money for paint. How much is there?"),
        ("It took 9 nights. How many of those are beyond the cap?", "It took some nights. How many nights is the cap?"),
        ("It is 2 years old. How many more until it ends?", "It is some years old. How long until it ends?"),
        ("It cost $9. What is my share?", "It cost some money. How much of it is covered?"),
        ("It cost $9. How much of that isn't covered?", "It cost some money. How much is covered?"),
    ],
)
def test_the_look_up_keeps_the_subject_and_loses_the_comparison(question, look_up):
    assert difference_asked(question).look_up == look_up


@pytest.mark.parametrize(
    "question",
    [
        "How much is left?",
        "What does a cat cost for 3 days?",
        "I left 3 days ago. What do I owe?",
        "I spent $3, but got $2 back. How much is left?",
        "I spent $9, and $4 of that was a gift. How much is left?",
        "It costs $3. I spent $4. How much is left?",
        "I earn $3 and she earns $4. How much more is it here?",
        "I have $30 left. How much is left after the fee?",
        "How much more do I earn after 5 years?",
        "I took 2 weeks. How many days are left?",
        "I spent " + "$1, " * 20 + "and so. $2. How much is left?",
    ],
)
def test_a_question_that_is_not_one_plain_subtraction_gets_no_plan(question):
    assert difference_asked(question) is None


@pytest.mark.parametrize(
    ("question", "found", "passage", "expression"),
    [
        ("I spent $3. How much is left?", "$7", "It is $7, or $9 for guests.", "7 - 3"),
        ("I spent $9. How much of that is over the cap?", "$7", "The cap is $7.", "9 - 7"),
        ("I earn $90,000. How much less is it here?", "$70k", "We pay $70k.", "90000 - 70000"),
        ("I earn $50,000. How much more is it here?", "$70k", "We pay $70k.", "70000 - 50000"),
        ("It is 26 months old. How many more months until it ends?", "6", "It lasts 6 years.", "6 * 12 - 26"),
        ("I took 6 days. How many remain?", "1.5 of a day", "You get 18 days, at 1.5 of a day a month.", "18 - 6"),
        ("I spent $3 and then $2. How much is left?", "$7", "It is $7.", "7 - 3 - 2"),
        ("I took 4 days in May and 5 in June. How many remain?", "18", "You get 18 days.", "18 - 4 - 5"),
        ("A bus is $5 and a bed is $4. How much is over the cap?", "$7", "The cap is $7.", "5 + 4 - 7"),
        ("It ran for 5 days. How many days were unpaid?", "3 days", "We pay for 3 days.", "5 - 3"),
        ("I get $7 and spent $3. How much is over the cap?", "$7", "The cap is $7.", None),
        ("I spent $9. How much is left?", "$7", "It is $7.", None),
        ("I spent $3. How much of that is over the cap?", "$7", "The cap is $7.", None),
        ("I spent $3. How much is left?", "$7 or $9", "It is $7 or $9.", None),
        ("It cost $600. How much do I pay myself?", "85%", "We pay 85%, after a fee of $7.", None),
        ("I took 6 days. How many remain?", "3 weeks", "You get 3 weeks.", None),
        ("I spent $3. How much is left?", "$8", "It is $7.", None),
    ],
)
def test_a_plan_needs_one_figure_that_the_passage_states_in_a_fitting_unit(question, found, passage, expression):
    plan = plan_difference(difference_asked(question), found, passage)
    assert (plan and plan.expression) == expression


def test_a_planned_sum_is_calculated_and_cited_with_no_model_call(toys):
    response, _ = answer("I paid $3 for the cat. How much is left?")
    assert (response.answer, response.status, response.working) == ("$4", "answered", ["7 - 3 = 4"])
    assert [source["source"] for source in response.sources] == ["a"]


def test_the_months_in_a_year_need_no_passage(toys):
    question = "My cat licence is 26 months old. How many more months until it ends?"
    response, _ = answer(question, docs=make_docs("A cat licence lasts 6 years."))
    assert (response.answer, response.status, len(response.sources)) == ("46", "answered", 1)


def test_a_later_year_is_an_addition(toys):
    question = "My cat got its licence in 2011. In what year does it run out?"
    response, _ = answer(question, "How long does a cat licence last?", docs=make_docs("A cat licence lasts 8 years."))
    assert (response.answer, response.status, response.working) == ("2019", "answered", ["2011 + 8 = 2019"])


def test_a_rate_for_another_quantity_is_left_to_the_model(toys):
    question = "I paid $30 for a cat for 3 days. How much of that is over the usual cost?"
    response, _ = answer(question, COST, "TOOL: calculate\nINPUT: 30 - 7 * 3")
    assert response.answer == "$9"


def test_the_models_look_up_is_a_second_chance_at_the_figure(toys):
    with use_reader(lambda question, passage: Span("$7", 8 if question == COST else -9)):
        response, _ = answer("I paid $3 for the cat. How much is left?", COST)
    assert response.working == ["7 - 3 = 4"]


def test_no_sum_is_planned_on_a_figure_that_the_reader_doubts(toys):
    with use_reader(lambda question, passage: Span("$7", -9)):
        response, _ = answer("I paid $3 for the cat. How much is left?", COST, config=reflecting(max_attempts=0))
    assert response.status == "refused"


def test_a_subtraction_is_not_skipped_because_the_passage_has_its_number(toys):
    docs = make_docs("A cat gets 12 weeks of rest, every 5 years.")
    response, _ = answer("My cat has had 5 weeks of rest. How many weeks are left?", docs=docs)
    assert response.working == ["12 - 5 = 7"]
