import random

import pytest
from asking import answer

from groundup.assistant.cues import misfits
from groundup.assistant.rates import rates_in
from groundup.assistant.scaling import plan_scaling, rate_look_up, scaling_asked
from groundup.assistant.shares import plan_share
from groundup.checks.toys import make_docs
from groundup.models.reader import Span, use_reader
from groundup.reference import calculate

REST = "A cat earns 1 hour of rest for every 6 hours of work."
LEAVE = "A cat gets 4 weeks (20 days) off every year, which is 1.5 of a day per month."
BOATS = "Boats hold up to 4 people."
SHARES = "The club pays 85% for a member, and 50% for a guest."


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("It is $7/day, or $30 a week.", [(7, 1, "day"), (30, 1, "week")]),
        ("There is an annual grant of $300.", [(300, 1, "year")]),
        ("We pay $300 annually.", [(300, 1, "year")]),
        (REST, [(1, 6, "hour")]),
        (LEAVE, [(20, 1, "year"), (4, 1, "year"), (1.5, 1, "month")]),
        ("Bring 2 cats, and each cat gets 3 toys.", [(3, 1, "cat")]),
        ("You get $5 after a year, or $2 within a month.", []),
        ("It is $5 for every 0 days, daıly.", []),
    ],
)
def test_rates(sentence, expected):
    assert [(amount.value, per.value, per.unit) for amount, per in rates_in(sentence)] == expected


@pytest.mark.parametrize(
    ("question", "found", "passage", "expression"),
    [
        ("What does it cost for 3 days?", "$7", "It is $7 a day, or $30 a week.", "7 * 3"),
        ("What does it cost for 3 days?", "$9", "It is $7 a day, or $9 a day for guests.", "9 * 3"),
        ("How many days would $21 pay for?", "$7", "It is $7 a day.", "21 / 7"),
        ("How many hours of rest do I earn in 30 hours?", "1 hour", REST, "1 * 30 / 6"),
        ("How many hours must I work for 3 hours of rest?", "1 hour", REST, "3 / 1 * 6"),
        ("How many days off do I get over 3 years?", "1.5", LEAVE, "20 * 3"),
        ("How many weeks off do I get over 3 years?", "4", LEAVE, "4 * 3"),
        ("How many days will I have earned after 8 months?", "20 days", LEAVE, "1.5 * 8"),
        ("What does it come to over 2 years?", "$7", "It is $7 per month.", "7 * 2 * 12"),
        ("How much is it for half a year?", "$7", "It is $7 per month.", "7 * 6"),
        ("Mine is $9 a day. How much is paid for 3 days?", "$7", "We pay up to $7 a day.", "7 * 3"),
        ("We are 8 people. What is the smallest number of boats?", "4", BOATS, "8 / 4"),
        ("We are 9 people. How many boats do we need?", "4", BOATS, "(9 + 3) / 4"),
        ("Mine is $5 a day. How much is paid for 3 days?", "$7", "We pay up to $7 a day.", None),
        ("What does it cost for 3 days?", "$7 or $9", "It is $7 a day, or $9 a day for guests.", None),
        ("What does it cost for 3 days?", "$7", "It is $7 a day for the first week, then $5.", None),
        ("What does it cost for 3 days?", "$7", "It is $7 a day, plus a deposit.", None),
        ("What does it cost for 3 days?", "$2", "A map is $2. A boat is $7 a day.", None),
        ("What does it cost for 3 weeks?", "$7", "It is $7 a day.", None),
        ("How many days off do I get in a year?", "20 days", LEAVE, None),
    ],
)
def test_the_units_choose_the_sum(question, found, passage, expression):
    plan = plan_scaling(scaling_asked(question), found, passage)
    assert (plan and plan.expression) == expression


@pytest.mark.parametrize(
    "question",
    [
        "How much is it per day?",
        "I have been here 3 years. How much is the grant?",
        "How much is the grant for 3 years of service?",
        "I am away for 3 days. How much is the daily fee?",
        "What do 2 cats cost for 3 days?",
        "I took 3 days. How many days are left?",
    ],
)
def test_a_question_without_one_amount_to_scale_gets_no_plan(question):
    assert scaling_asked(question) is None


@pytest.mark.parametrize(
    ("question", "look_up"),
    [
        (
            "I have a cat. What does the grant add up to over 9 months?",
            "I have a cat. How much is the grant per month?",
        ),
        ("What do two years of the grant come to?", "How much is the grant?"),
        ("I stayed 9 days. How much do I owe in total?", "I stayed some days. How much do I owe per day?"),
    ],
)
def test_the_look_up_asks_for_the_rate(question, look_up):
    assert rate_look_up(scaling_asked(question)) == look_up


def test_dividing_undoes_multiplying():
    dice = random.Random(0)
    for _ in range(50):
        stamps, miles, times = dice.randint(1, 9), dice.randint(2, 90), dice.randint(2, 40)
        passage = f"You get {stamps} stamps for every {miles} miles."
        for wanted, given, result in [
            ("stamps", f"{miles * times} miles", stamps * times),
            ("miles", f"{stamps * times} stamps", miles * times),
        ]:
            plan = plan_scaling(scaling_asked(f"How many {wanted} for {given}?"), str(stamps), passage)
            assert float(calculate(plan.expression)) == pytest.approx(result)


@pytest.mark.parametrize(
    ("question", "found", "passage", "expression"),
    [
        ("It costs $400. How much do I pay myself?", "85%", SHARES, "400 - 400 * 85%"),
        ("My guest's costs $400. What is my share?", "50%", SHARES, "400 - 400 * 50%"),
        ("I have 600 shares. How many vest each month?", "1/24", "You vest 1/24 of your shares.", "600 * 1 / 24"),
        ("It costs $400. What is my share?", "85% or 50%", SHARES, None),
        ("It costs $400. What is my share?", "15%", "Members pay 15%, and the club covers the rest.", None),
        ("It costs $400. How much does the club pay?", "85%", SHARES, None),
        ("I have 600 cats. How many vest each month?", "1/24", "You vest 1/24 of your shares.", None),
        ("I sow 50 seeds. How many will sprout?", "30%", "About 30% of the seeds sprout.", "50 * 30%"),
        ("I sow 50 seeds. How many seeds will die?", "30%", "About 30% of the seeds sprout.", None),
        ("I sow 50 seeds. How many won't sprout?", "30%", "About 30% of the seeds sprout.", None),
        ("I sow 50 bulbs. How many will sprout?", "30%", "About 30% of the seeds sprout.", None),
        ("I sow 50 seeds. How many will sprout?", "20-30%", "About 20-30% of the seeds sprout.", None),
        ("I sow 50 seeds. How many will sprout?", "20% to 30%", "From 20% to 30% of seeds sprout.", None),
    ],
)
def test_a_share(question, found, passage, expression):
    plan = plan_share(question, found, passage)
    assert (plan and plan.expression) == expression


@pytest.mark.parametrize(
    ("question", "found", "passage", "result"),
    [
        ("What does a cat cost for 300 days?", "$7", "A cat costs $7 per day.", "$2,100"),
        ("How much does a cat cost over a full year?", "$7", "A cat costs $7 per month.", "$84"),
        ("We are 9 cats. How many boats do the cats need?", "4", "Boats hold up to 4 cats.", "3"),
        ("My cat costs $400. What is my share?", "85%", "The club pays 85% of what a cat costs.", "$60"),
        ("I have 50 cats. How many will purr?", "30%", "About 30% of cats purr.", "15"),
    ],
)
def test_the_sum_is_calculated_verified_and_cited_with_no_model_call(toys, question, found, passage, result):
    with use_reader(lambda question, text: Span(found, 8)):
        response, _ = answer(question, docs=make_docs(passage))
    assert (response.answer, response.status, len(response.sources)) == (result, "answered", 1)


def test_the_rate_is_looked_up_again_without_the_amount(toys):
    with use_reader(lambda question, passage: Span("$7", 8 if "per day" in question else -9)):
        assert answer("What does a cat cost for 3 days?")[0].working == ["7 * 3 = 21"]


def test_no_sum_is_planned_on_a_rate_that_the_reader_doubts(toys):
    with use_reader(lambda question, passage: Span("$7", -9)):
        assert answer("What does a cat cost for 3 days?", "What does a cat cost?")[0].status == "refused"


def test_a_long_answer_fits_if_it_opens_with_the_unit_asked_for():
    assert not misfits("How many days do I get?", "4 weeks (20 days) of paid leave in every year")
    assert misfits("How many days do I get?", "4 weeks of paid leave in every year")
