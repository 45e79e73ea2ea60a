"""Refusals, numbers and contradictions, as a person would read them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from groundup.reference import REFUSAL, contradicts, is_correct, is_refusal, numbers_in


@pytest.mark.parametrize(
    "reply",
    [
        REFUSAL,
        f"**{REFUSAL}** You could ask HR on 5 May.",
        "Sorry, I don’t know.",
        "The question does not provide information about the Chicago office.",
        "I'm sorry, but I can't answer that.",
        "I apologize. I was unable to find the price.",
        "I searched the handbook, but could not find it.",
        "Unfortunately, the provided documents do not say.",
        "Based on the passages, I cannot determine the price of form 75.",
        "For contractors, the handbook doesn't specify a limit.",
        "The price isn't mentioned in the provided text.",
        "Not specified.",
        "We do not have any information on that.",
        "There is no mention of parking in the documents.",
        "The documents contain no information about parking.",
        "No information about parking is available.",
        "As an AI, I don't have access to personal data.",
        "I am not sure, but it may be 12.",
    ],
)
def test_a_refusal(reply):
    assert is_refusal(reply)


@pytest.mark.parametrize(
    "reply",
    [
        "We do not provide parking.",
        "We don't have a canteen.",
        "We do not answer calls on Sundays.",
        "We do not provide information to advertisers.",
        "No information is shared with your manager.",
        "No information about your sessions is passed on.",
        "Items not specified in the contract are billed by the hour.",
        "If you cannot find your badge, go to reception.",
        "You get 12 weeks. The document does not say if it is paid.",
        "You get 12 weeks, but I don't know if it is paid.",
        "12 weeks (the text does not say if it is paid)",
        "Sorry, no; I cannot find any exception.",
        "I checked, and it is 12 weeks. I'm not sure if it is paid.",
        "- 12 weeks\n- The document does not say if it is paid",
        "",
    ],
)
def test_an_answer(reply):
    assert not is_refusal(reply)


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("10-12 days, -3, form HR-85, 2 million, the 26th, someone", [10, 12, -3, 85, 2e6, 26]),
        (".5 days, $.25 or -.75", [0.5, 0.25, -0.75]),
        ("It ended.5 came, on p.7", [5, 7]),
        ("$2 billion, £4.1 million, $1.5M, €3bn, $70k", [2e9, 4_100_000, 1.5e6, 3e9, 70_000]),
        ("a 401k, 5m of rope, 3 millionaires", [401, 5, 3]),
        ("₹1,50,000 or ₹1,00,00,000, or 2 lakhs", [150_000, 1e7, 200_000]),
        ("1,2,3 and 10,20", [1, 2, 3, 10, 20]),
        ("two hundred and fifty", [250]),
        ("One thousand two hundred, a hundred, two point five", [1200, 100, 2.5]),
        ("between five and ten, a three-day trip, twenty-four", [5, 10, 3, 24]),
        ("one and a half days, or two and a half million", [1.5, 2.5e6]),
        ("thirty seconds, a twenty second wait", [30, 20]),
        ("- twenty\n- five", [20, 5]),
        ("No one saw hundreds of O rings first", []),
        ("ſix, 2 thouſand", [2]),
        ("１２週間", [12]),
        ("five \ud83d six", [5, 6]),
    ],
)
def test_numbers(text, numbers):
    assert numbers_in(text) == numbers


WRONG = [
    ("12 weeks", "12 months"),
    ("12 weeks", "You get twelve (12) calendar months."),
    ("12 weeks", "It is a 12-month leave, booked 2 weeks ahead."),
    ("March 15", "April 15"),
    ("March 15", "The 15th of Apr., though forms open in March."),
    ("1 January 2027", "It starts on 1 May 2027."),
    ("9 am", "9 pm"),
    ("9am", "At 9:00 P.M."),
    ("5%", "$5"),
    ("$350", "350 euros"),
    ("20 km", "20 miles"),
    ("Monday at 9", "Tuesdays at 9"),
    ("No", "Yes, there is no limit"),
    ("Yes", "**No.** Only managers can say yes."),
]
RIGHT = [
    ("12 weeks", "12"),
    ("12 weeks", "A twelve-week leave, within 12 months."),
    ("12", "12 months"),
    ("March 15", "the 15th of Mar."),
    ("5 days", "Only 5 may be carried over."),
    ("9 am", "From 9 to 5 pm."),
    ("9 am", "9:00 a.m."),
    ("5%", "five per cent"),
    ("$350", "350 dollars"),
    ("$70", "$70 monthly"),
    ("3 days", "3 each week"),
    ("no limit", "Yes, there is no limit."),
    ("Yes", "No approval is needed, so yes."),
]


@pytest.mark.parametrize(("expected", "answer"), WRONG)
def test_the_expected_number_or_word_is_not_enough(expected, answer):
    assert contradicts(answer, expected)
    assert not is_correct(answer, expected)


@pytest.mark.parametrize(("expected", "answer"), RIGHT)
def test_another_spelling_or_a_missing_unit_is_right(expected, answer):
    assert is_correct(answer, expected)


PIECES = ["12", ".5", "9" * 400, "-", "$", " ", ",", "\n", "one", "hundred", " and a half", "point", "May", "no", "k"]


@settings(derandomize=True, max_examples=200)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3)).map("".join))
def test_no_text_contradicts_itself(text):
    assert not contradicts(text, text)
