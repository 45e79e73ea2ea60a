"""Lesson 24: can it improve its own prompt?"""

from groundup.checks.spec import Case, Exercise
from groundup.reference import Edit, Entry, prompt_with

GOOD = '{"date": "2027-01-05", "amount": 9, "currency": "USD", "category": "meals"}'
BAD, WORSE = GOOD.replace("9", "8.5").replace("USD", "CHF"), "No idea."
TWO_FLAWS = [
    "8.5 is not allowed: amount must be a whole number, rounded up",
    "'CHF' is not allowed: currency must be one of USD, EUR, GBP",
]
NOT_JSON = ["The reply must be one JSON object."]

COLLECT_FAILURES = Exercise(
    "collect_failures",
    hints=[
        "Keep each draft in a variable. You need it twice, and asking again would cost another call.",
        "verify_claim(note, draft).flaws is a list, which is empty for a draft that passes.",
    ],
    cases=[
        Case('collect_failures(["Soup"], [])', [], "This draft has no flaws, so leave it out.", replies=[GOOD]),
        Case(
            'collect_failures(["Soup"], [])',
            [("Soup", WORSE, NOT_JSON)],
            "Give the note, the draft, and the verdict's list of flaws. Ask for the draft only once.",
            replies=[WORSE],
        ),
        Case(
            'collect_failures(["Tea", "Soup", "Pie"], [])',
            [("Tea", BAD, TWO_FLAWS), ("Pie", WORSE, NOT_JSON)],
            "The first and the last fail. Try every note, in order, and give all of each draft's flaws.",
            replies=[BAD, GOOD, WORSE],
        ),
        Case(
            'collect_failures(["Soup"], ["Round up."])',
            [(prompt_with(["Round up."]), "Note: Soup")],
            "Hand the note and the rules on to draft_with.",
            look='[(call[0]["content"], call[-1]["content"]) for call in model.calls]',
            about="the first and last messages that the model was sent",
            replies=[GOOD],
        ),
    ],
    retired=True,
)

CLIMBING = """# propose gives "a", "b", "c" and "d" in turn.
# score gives 5, plus 2 if the list has "a", 0 for "b", -3 for "c", and 1 for "d"
asked, scored = [], []
def propose(rules, number):
    asked.append((list(rules), number))
    return "abcd"[number]
def score(rules):
    scored.append(list(rules))
    return 5 + sum({"a": 2, "b": 0, "c": -3, "d": 1}.get(rule, 1) for rule in rules)
"""
FIRST_THREE = [Edit("a", 7, True), Edit("b", 7, False), Edit("c", 4, False)]

CLIMB = Exercise(
    "climb",
    hints=[
        "Keep three things: the rules so far, their score, and the list of edits. Begin with best = score([]).",
        "rules + [rule] is a new list, so a rule that you do not keep leaves no trace. When you keep one, update best.",
    ],
    cases=[
        Case(
            "climb(propose, score, 1)",
            (["a"], FIRST_THREE[:1]),
            '"a" raises the score from 5 to 7. Return the rules, and a list of Edit(rule, score, kept).',
            setup=CLIMBING,
        ),
        Case(
            'climb(lambda rules, number: "c", score, 1)',
            ([], [Edit("c", 2, False)]),
            '"c" does worse than no rules at all. The score to beat at first is score([]).',
            setup=CLIMBING,
        ),
        Case(
            "climb(propose, score, 2)",
            (["a"], FIRST_THREE[:2]),
            '"b" only ties with the best so far, which is 7, and a tie is not enough.',
            setup=CLIMBING,
        ),
        Case(
            "climb(propose, score, 4)",
            (["a", "d"], [*FIRST_THREE, Edit("d", 8, True)]),
            "A rule that was not kept must leave no trace, and a rule that is kept goes at the end.",
            setup=CLIMBING,
        ),
        Case(
            'climb(lambda rules, number: "cb"[number], score, 2)',
            ([], [Edit("c", 2, False), Edit("b", 5, False)]),
            "Compare with the best score so far, and not with the last one.",
            setup=CLIMBING,
        ),
        Case(
            "climb(propose, score, 3)",
            [([], 0), (["a"], 1), (["a"], 2)],
            "Give propose the rules that were kept so far, and the round's number.",
            setup=CLIMBING,
            look="asked",
            about="what propose was given",
        ),
        Case(
            "climb(propose, score, 4)",
            [[], ["a"], ["a", "b"], ["a", "c"], ["a", "d"]],
            "Score the empty list once, and then once in each round, with the new rule at the end.",
            setup=CLIMBING,
            look="scored",
            about="the lists that were scored",
        ),
        Case(
            'climb(lambda rules, number: "bab"[number], score, 3)',
            (["a"], [Edit("b", 5, False), *FIRST_THREE[:2]]),
            "A rule that was dropped may be tried again, since the rules around it may have changed.",
            setup=CLIMBING,
        ),
        Case(
            'climb(lambda rules, number: ["a", "", "a", "d"][number], score, 4)',
            (["a", "d"], [Edit("a", 7, True), Edit("d", 8, True)]),
            "Pass over a rule that is empty or already kept, and go on to the next round.",
            setup=CLIMBING,
        ),
    ],
)

DRAWS = """# generator.random() gives 0.9, 0.1, 0.2, 0.3, 0.5, 0.8, in that order
from types import SimpleNamespace
generator = SimpleNamespace(random=iter([0.9, 0.1, 0.2, 0.3, 0.5, 0.8]).__next__)
"""

BEST_BY_LUCK = Exercise(
    "best_by_luck",
    hints=[
        "Use two loops: the outer one over the prompts, and the inner one over that prompt's questions.",
        "Count each prompt's right answers, take the max of the counts, and divide by size.",
    ],
    cases=[
        Case(
            "best_by_luck(0.5, 4, 1, generator)",
            0.75,
            "Three of the first four draws are below 0.5.",
            [
                (3, "That is the count. Return it as a share of `size`."),
                (0.25, "An answer is right if its draw is below `chance`."),
            ],
            setup=DRAWS,
        ),
        Case(
            "best_by_luck(0.5, 2, 3, generator)",
            1.0,
            "The first prompt takes the first two draws, and so on. They get 1, 2 and 0 right, and you want the best.",
            setup=DRAWS,
        ),
        Case("best_by_luck(0.5, 2, 1, generator)", 0.5, "Mark only as many prompts as you are told.", setup=DRAWS),
        Case(
            "best_by_luck(0.3, 3, 2, generator)",
            2 / 3,
            "Use `chance`. The first prompt gets two of its three right, and the second none.",
            setup=DRAWS,
        ),
        Case(
            "best_by_luck(0.3, 4, 1, generator)",
            0.5,
            "Compare with `chance`, not 0.5. An equal draw is not below it.",
            setup=DRAWS,
        ),
    ],
)

MARKING = """# With no rules, mark gives [True, True, False, False].
# With "mixed" it gives [False, True, True, False], with "good" all True, with "bad" all False. Others change nothing
marked = []
def mark(rules):
    marked.append(list(rules))
    known = {"mixed": [False, True, True, False], "good": [True] * 4, "bad": [False] * 4}
    return known.get("".join(rules), [True, True, False, False])
"""

COUNT_RULES = Exercise(
    "count_rules",
    hints=[
        "zip(before, after) pairs each note's two marks. Count the pairs that are (False, True), and (True, False).",
        "sorted(entries, key=lambda entry: entry.harmed - entry.helped) puts the best first, and keeps ties in order.",
    ],
    cases=[
        Case(
            'count_rules(["good"], mark)',
            [Entry("good", 2, 0)],
            "Two notes were wrong and are now right. The other two were right already, so it did not help them.",
            setup=MARKING,
        ),
        Case(
            'count_rules(["mixed"], mark)',
            [Entry("mixed", 1, 1)],
            "The total is the same, and yet one note was helped and one harmed. Compare note by note.",
            setup=MARKING,
        ),
        Case(
            'count_rules(["bad", "good"], mark)',
            [Entry("good", 2, 0), Entry("bad", 0, 2)],
            "Try each rule alone, compare it with no rules, and put the best first.",
            setup=MARKING,
        ),
        Case(
            'count_rules(["idle", "mixed", "dull"], mark)',
            [Entry("idle", 0, 0), Entry("mixed", 1, 1), Entry("dull", 0, 0)],
            "For all three, helped - harmed is 0, so they keep their order.",
            setup=MARKING,
        ),
        Case(
            'count_rules(["good", "bad"], mark)',
            [[], ["bad"], ["good"]],
            "Mark the empty list once, before the loop, and then each rule once, in a list of its own.",
            setup=MARKING,
            look="sorted(marked)",
            about="the lists that were marked",
        ),
    ],
)

EXERCISES = [COLLECT_FAILURES, CLIMB, BEST_BY_LUCK, COUNT_RULES]
