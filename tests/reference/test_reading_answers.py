"""Refusals, numbers and contradictions, as a person would read them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from groundup import Scripted, use_model
from groundup.reference import (
    REFUSAL,
    NoScore,
    contradicts,
    grade_answer,
    is_correct,
    is_refusal,
    numbers_in,
    split_reply,
)


@pytest.mark.parametrize(
    "reply",
    [
        REFUSAL,
        f"**{REFUSAL}** You could ask HR on 5 May.",
        REFUSAL.upper().rstrip("."),
        f'"{REFUSAL}"',
        f"EVIDENCE: Cats purr.\nANSWER: {REFUSAL}",
        "EVIDENCE: none\nANSWER: The handbook does not say.",
        "**Evidence:** None.\n**Answer:** Unknown.",
    ],
)
def test_a_refusal(reply):
    assert is_refusal(reply)


@pytest.mark.parametrize(
    "reply",
    [
        "We do not provide parking.",
        "The handbook does not specify a maximum, so you may carry over all 24 days",
        "I cannot say for certain, but the limit is $75",
        f"{REFUSAL[:-1]}, but the limit is $75.",
        f"You get 12 weeks. {REFUSAL}",
        "EVIDENCE: Cats purr.\nEVIDENCE: none\nANSWER: Cats.",
        "EVIDENCE: None of the rooms is free.\nANSWER: None.",
        "None.",
        "",
    ],
)
def test_an_answer(reply):
    assert not is_refusal(reply)


def test_a_refusal_gets_one_wording():
    assert split_reply("EVIDENCE: none\nANSWER: The handbook does not say.") == ("", REFUSAL)


def test_only_the_judge_reads_other_wordings():
    with use_model(Scripted(["DECLINES", "ANSWERS"])) as model:
        marks = [grade_answer("Is there a sauna?", answer, "") for answer in (REFUSAL, "It does not say.", "No.")]
    assert marks == [True, True, False]
    assert [call[-1]["content"].split("Answer: ")[1] for call in model.calls] == ["It does not say.", "No."]


def test_a_judge_that_gives_no_score_names_the_question():
    with use_model(Scripted(["Hmm."])), pytest.raises(NoScore, match="How long"):
        grade_answer("How long?", "A year.", "12 months")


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
        ("one hundred twenty thousand five hundred and six, or fifteen hundred", [120_506, 1500]),
        ("one million and two million, two hundred and three hundred", [1e6, 2e6, 200, 300]),
        ("one's own tenth, the twenty-first, a téne", [20]),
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
    ("12 weeks", "You get **twelve months**, in all."),
    ("9 am", "9 pm"),
    ("9am", "At 9 PM."),
    ("20 km", "20 miles"),
]
RIGHT = [
    ("12 weeks", "12"),
    ("12 weeks", "A twelve-week leave, within 12 months."),
    ("12", "12 months"),
    ("20 km", "20 kilometres."),
    ("2 hours", "2 hrs"),
    ("1 weeks", "1 week"),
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
