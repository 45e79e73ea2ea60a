"""Lesson 12: did it really help?"""

from groundup.checks.spec import Case, Exercise, Raises, when
from groundup.reference import Difference

PAIRED_DIFFERENCE = Exercise(
    "paired_difference",
    hints=[
        "zip(before, after) gives the two results for each question.",
        "A question is fixed if it is `after and not before`. Questions that did not change count only in the total.",
        "low, high = paired_interval(fixed, broken, total). Then fill in the five fields of Difference.",
    ],
    cases=[
        Case(
            "paired_difference([False, True], [True, True])",
            (1, 0, 0.5),
            "One of the two questions was fixed, and none was broken.",
            [
                (when(lambda got: got[:2] == (0, 1)), "Fixed and broken are the wrong way round."),
                ((1, 0, 1.0), "Divide by all the questions, not only by those that changed."),
            ],
            look="result[:3]",
        ),
        Case(
            "paired_difference([True, False, False], [False, True, False])",
            (1, 1, 0.0),
            "The totals are equal, but one question was fixed and another broken. Compare them one by one.",
            look="result[:3]",
        ),
        Case(
            "paired_difference([False] * 10, [True] * 6 + [False] * 4)",
            Difference(6, 0, 0.6, 0.173333, 0.826667),
            "Return a Difference, with the low and high from paired_interval(fixed, broken, total).",
        ),
        Case("paired_difference([True], [True, False])", Raises(ValueError), "These cannot be paired: lengths differ."),
        Case("paired_difference([], [])", Raises(ValueError), "With no questions, raise ValueError."),
        Case("paired_difference([True, False], [True])", Raises(ValueError), "Either list may be the longer."),
    ],
)

EXERCISES = [PAIRED_DIFFERENCE]
