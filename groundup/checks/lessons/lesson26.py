"""Lesson 26: how sure is it?"""

from groundup.checks.spec import Case, Exercise, Raises, when
from groundup.reference import Bin, CurvePoint

AUROC = Exercise(
    "auroc",
    hints=[
        "First split the scores into two lists: those of right answers, and those of wrong ones.",
        "Compare every score of the first list with every score of the second. That is a loop inside a loop.",
        "Count 1 for a win and 0.5 for a tie, and divide by the number of pairs.",
    ],
    cases=[
        Case(
            "auroc([0.9, 0.2], [True, False])",
            1.0,
            "There is one pair, and in it the right answer has the higher score.",
            [(0.0, "Right and wrong are the wrong way round.")],
        ),
        Case("auroc([3, 3], [True, False])", 0.5, "A tie counts as half."),
        Case(
            "auroc([5, 1, 4, 2, 3], [True, True, False, False, True])",
            0.5,
            "Three right answers and two wrong ones make six pairs. The right one wins three of them.",
            [(0.6, "Divide by the number of pairs, not by the number of answers.")],
        ),
        Case(
            "auroc([-4, -2, -2, -9, 0], [True, True, False, False, False])",
            2.5 / 6,
            "Only the order of the scores matters, and they may be below 0. Compare every pair.",
        ),
        Case("auroc([0.9, 0.2], [True, True])", Raises(ValueError), "With no wrong answer, raise ValueError."),
        Case("auroc([0.9], [False])", Raises(ValueError), "With no right answer, raise ValueError."),
    ],
)

NUDGE_WEIGHTS = Exercise(
    "nudge_weights",
    hints=[
        "Start with a copy, dict(weights), and add to the copy. Work out every chance from the old weights.",
        "In arithmetic, True is 1 and False is 0. So the surprise is mark - chance_right(own_signals, weights).",
        "For each answer and each name in weights, add rate * surprise * signal / len(marks).",
    ],
    cases=[
        Case(
            'nudge_weights({"bias": 0}, [{}], [True], rate=1)',
            {"bias": 0.5},
            "The chance was 0.5 and the answer was right, so the surprise is 0.5. The bias counts its signal as 1.",
            [
                ({"bias": -0.5}, "That moves the wrong way. A right answer should raise the chance."),
                (Raises(KeyError), "The bias has no signal in an answer's dict. Count it as 1."),
            ],
        ),
        Case(
            'nudge_weights({"bias": 0, "judge": 0}, [{"judge": 4, "cosine": 1}], [False], rate=0.1)',
            {"bias": -0.05, "judge": -0.2},
            "Each pull is the surprise, here -0.5, times the signal. A signal with no weight is not used.",
            [({"bias": -0.5, "judge": -2}, "Multiply by the rate.")],
        ),
        Case(
            'nudge_weights({"bias": 0, "judge": 0}, [{"judge": 2}, {"judge": -4}], [True, False], rate=1)',
            {"bias": 0.0, "judge": 1.5},
            "Take every chance from the old weights, and move each weight once, by the mean of its pulls.",
            [({"bias": 0.0, "judge": 3.0}, "That is the sum of the pulls. Divide by the number of answers.")],
        ),
        Case(
            'nudge_weights({"bias": -2, "judge": 1}, [{"judge": 2}, {"judge": 0}], [True, True], rate=1)',
            {"bias": -1.309601, "judge": 1.5},
            "Each weight moves from where it was, and each answer has its own chance_right.",
        ),
        Case(
            "nudge_weights(weights, [{}], [True], rate=1)",
            {"bias": 0},
            "Your function changed the dict that it was given. Change a copy.",
            setup='weights = {"bias": 0}',
            look="weights",
            about="the weights that were passed in",
        ),
    ],
)

RELIABILITY = Exercise(
    "reliability",
    hints=[
        "Make a list of `bins` empty lists, and put each answer in one of them.",
        "With 4 bins, 0.3 belongs in bin number 1, which is int(0.3 * 4). Where would that put a chance of 1?",
    ],
    cases=[
        Case(
            "reliability([0.5, 0.875, 0.875], [True, True, False], bins=1)",
            [Bin(0.75, 2, 3)],
            "One bin holds them all. Give the mean of their chances, how many were right, and how many there are.",
            [(when(lambda got: got[0][0] == 0.5), "Give the mean of the chances, not the middle of the range.")],
        ),
        Case(
            "reliability([0.9, 0.1, 0.8], [True, False, True], bins=4)",
            [Bin(0.1, 0, 1), Bin(0.85, 2, 2)],
            "The lowest bin comes first, and the two empty ones are left out.",
            [(Raises(ZeroDivisionError), "An empty bin has no mean. Leave it out.")],
        ),
        Case(
            "reliability([0.0, 0.4, 0.5], [False, True, True], bins=2)",
            [Bin(0.2, 1, 2), Bin(0.5, 1, 1)],
            "A chance on a boundary belongs to the range above it.",
        ),
        Case(
            "reliability([1.0, 0.8, 0.7, 0.3], [True, False, True, False], bins=4)",
            [Bin(0.3, 0, 1), Bin(0.7, 1, 1), Bin(0.9, 1, 2)],
            "A chance of 1 belongs to the last range.",
            [(Raises(IndexError), "A chance of 1 would fall just past the last range. Keep it in the last.")],
        ),
    ],
)

RISK_COVERAGE = Exercise(
    "risk_coverage",
    hints=[
        "sorted(set(chances), reverse=True) gives the thresholds.",
        "For each one, list the marks of the answers that pass. Coverage and risk both come from that list.",
    ],
    cases=[
        Case(
            "risk_coverage([0.7], [True])",
            [CurvePoint(0.7, 1.0, 0.0)],
            "At a threshold of 0.7 the one answer passes, and it is right.",
            [
                (Raises(ZeroDivisionError), "An answer passes if its chance is the threshold or more."),
                ([(0.7, 1.0, 1.0)], "The risk is the share that are wrong."),
            ],
        ),
        Case(
            "risk_coverage([0.2, 0.9], [True, False])",
            [CurvePoint(0.9, 0.5, 1.0), CurvePoint(0.2, 1.0, 0.5)],
            "The highest threshold comes first. Coverage is a share of all the answers.",
            [(when(lambda got: got[0] == (0.9, 0.5, 0.5)), "The risk is a share of those that pass, not of all.")],
        ),
        Case(
            "risk_coverage([0.6, 0.8, 0.6, 0.1], [True, True, False, False])",
            [CurvePoint(0.8, 0.25, 0.0), CurvePoint(0.6, 0.75, 1 / 3), CurvePoint(0.1, 1.0, 0.5)],
            "No threshold can part two answers that have the same chance, so they make one point.",
        ),
    ],
)

THRESHOLD_FOR = Exercise(
    "threshold_for",
    hints=[
        "With a chance p of being right, you gain 1 a share p of the time, and lose `cost` the rest of the time.",
        "The average gain is p - (1 - p) * cost. For which p is that 0?",
    ],
    cases=[
        Case("threshold_for(1)", 0.5, "If a mistake loses as much as a right answer gains, an even chance is enough."),
        Case(
            "threshold_for(3)",
            0.75,
            "Three right answers pay for one wrong one. What share of those four answers is right?",
            [(0.25, "That is the chance of being wrong. A dearer mistake needs a higher threshold.")],
        ),
        Case("threshold_for(0)", 0.0, "If a mistake costs nothing, any chance is worth taking."),
        Case("threshold_for(0.25)", 0.2, "A cost need not be a whole number."),
    ],
)

EXERCISES = [AUROC, NUDGE_WEIGHTS, RELIABILITY, RISK_COVERAGE, THRESHOLD_FOR]
