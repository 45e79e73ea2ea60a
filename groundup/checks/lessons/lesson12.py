"""Lesson 12: did it really help?"""

from groundup.checks.spec import Case, Exercise, Raises, Where, when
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


def near(chance: float) -> Where:
    return Where(f"about {chance}", lambda got: abs(got - chance) <= 0.02)


CHANCE_BY_LUCK = Exercise(
    "chance_by_luck",
    hints=[
        "How uneven a split is, is the gap between its two counts. Count the splits with a gap at least as large.",
        "To toss coins: import random, and repeat 20,000 times. random.random() < 0.5 is one toss.",
        "To be exact: of the 2 ** n ways in which n coins can fall, math.comb(n, heads) have that many heads.",
    ],
    cases=[
        Case(
            "chance_by_luck(2, 0)",
            near(0.5),
            "Two coins fall the same way half of the time.",
            [
                (near(0.25), "That counts one direction only. Two broken and none fixed is just as uneven."),
                (near(0), "Count the splits that are exactly as uneven, too."),
            ],
        ),
        Case("chance_by_luck(0, 3)", near(0.25), "It makes no difference which of the two counts is the larger."),
        Case(
            "chance_by_luck(3, 3)",
            near(1),
            "Every split is at least as uneven as an even one.",
            [(when(lambda got: got > 1.02), "A chance cannot be above 1. The even split was counted twice.")],
        ),
        Case(
            "chance_by_luck(8, 3)",
            near(0.227),
            "Count every split that is at least as uneven. If you toss coins, repeat it 20,000 times.",
            [(near(0.161), "That counts only the splits that are exactly this uneven. Add the more uneven ones.")],
        ),
        Case("chance_by_luck(0, 0)", near(1), "If nothing changed, luck explains it completely."),
    ],
)

EXERCISES = [PAIRED_DIFFERENCE, CHANCE_BY_LUCK]
