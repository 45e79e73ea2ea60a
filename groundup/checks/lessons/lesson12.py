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


def trying(arm: str, attempts: int = 2) -> str:
    """Roles that note their calls, in which every attempt fails."""
    return f"""# The arm {arm!r} is run through the loop, with {attempts} attempts allowed. Every attempt fails.
# The verifier's flaw is "bad", the judge's is "poor", and the reflector puts "mind " before a flaw.
calls = []
def writer(name): return lambda task, lessons, attempt: calls.append(f"{{name}}, with lessons {{lessons}}")
def checker(name, flaw): return lambda task, answer: calls.append(name) or Verdict(1, [flaw])
def reflect(task, answer, flaws): calls.append("reflect"); return "mind " + flaws[0]
generate, redesigned = writer("generate"), writer("redesigned")
verify, judge = checker("verify", "bad"), checker("judge", "poor")"""


def arm_calls(arm: str, calls: list[str], cause: str, attempts: int = 2) -> Case:
    return Case(
        f"make_arms(generate, verify, judge, reflect, redesigned, {attempts})",
        calls,
        cause,
        setup=trying(arm, attempts),
        look=f'run_reflexion_loop("task", **result[{arm!r}]) and calls',
        about=f"the calls that the arm {arm!r} makes",
    )


FIRST, REDESIGNED = "generate, with lessons []", "redesigned, with lessons []"
ARMS = ["first try", "plain retry", "self-critique", "verifier's message", "Reflexion", "no loop", "loop on top"]

MAKE_ARMS = Exercise(
    "make_arms",
    hints=[
        "Write the dict for Reflexion first. Each other arm differs from it, or from the first try, in one thing.",
        'old | {"reflect": no_lesson} is a copy of a dict with one value changed.',
    ],
    cases=[
        Case(
            "make_arms(print, print, print, print, print, 2)",
            dict.fromkeys(ARMS, ["evaluate", "generate", "max_iterations", "reflect"]),
            "Return a dict of the seven arms, named as in the docstring. Each is a dict with the same four keys.",
            look="{name: sorted(settings) for name, settings in result.items()}",
            about="each arm's keys",
        ),
        arm_calls("first try", [FIRST], "This is one attempt. A verdict could change nothing, so use no_check."),
        arm_calls(
            "Reflexion",
            [FIRST, "verify", "reflect", "generate, with lessons ['mind bad']", "verify"],
            "In Reflexion the verifier finds the flaws, and the reflector writes the lesson.",
        ),
        arm_calls(
            "plain retry",
            [FIRST, "verify"] * 3,
            "Plain retry must differ from Reflexion in nothing but the lesson: the same verifier, and as many tries.",
            attempts=3,
        ),
        arm_calls(
            "self-critique",
            [FIRST, "judge", "reflect", "generate, with lessons ['mind poor']", "judge"],
            "Self-critique is Reflexion with the judge in the verifier's place.",
        ),
        arm_calls(
            "verifier's message",
            [FIRST, "verify", "generate, with lessons ['bad']", "verify"],
            "Here the flaws are the lesson, word for word, and no reflector is called. Use repeat_flaws.",
        ),
        arm_calls("no loop", [REDESIGNED], "This is the first try, with the better design as its generator."),
        arm_calls(
            "loop on top",
            [REDESIGNED, "verify", "reflect", "redesigned, with lessons ['mind bad']", "verify"],
            "This is Reflexion, with the better design as its generator.",
        ),
    ],
)

EXERCISES = [MAKE_ARMS, PAIRED_DIFFERENCE, CHANCE_BY_LUCK]
