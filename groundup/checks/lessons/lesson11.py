"""Lesson 11: can it learn from a mistake?"""

import re

from groundup.checks.prompts import EXAMPLES_ARE_PAIRS, IS_RULE_AND_EXAMPLES
from groundup.checks.spec import Case, Exercise, Raises, Where, when
from groundup.reference import (
    GROUNDED_EXAMPLES,
    GROUNDING_RULE,
    LESSON_CUE,
    TEMPERATURES,
    Attempt,
    Outcome,
    Step,
    ToolCall,
    Verdict,
)

REFLECT = Exercise(
    "reflect",
    hints=[
        "Return early if there are no flaws. flaws[:3] is the first three.",
        'Pass temperature=TEMPERATURES["reflector"] to ask. " ".join(reply.split()) makes one line.',
    ],
    cases=[
        Case(
            'reflect("Add 2 and 2", "5", ["wrong sum"])',
            "Add with care.",
            "Return the model's reply, with every run of spaces and newlines turned into one space.",
            replies=["Add    with\n\ncare."],
        ),
        Case('reflect("Add 2 and 2", "4", [])', "", 'With no flaws there is nothing to learn: return "" at once.'),
        Case(
            'reflect("Add 2 and 2", "5", ["f1", "f2", "f3", "f4"])',
            "Task: Add 2 and 2\nFailed answer: 5\nFlaws:\n- f1\n- f2\n- f3\n" + LESSON_CUE,
            "Send reflector_context(task, answer, ...) with the worst three flaws, which are the first three.",
            look='model.calls[0][-1]["content"]',
            about="the last message that the model was sent",
            replies=["Add with care."],
        ),
        Case(
            'reflect("Add 2 and 2", "5", ["wrong sum"])',
            TEMPERATURES["reflector"],
            "The reflector has its own temperature, in TEMPERATURES.",
            look="model.requests[0].temperature",
            about="the temperature of the request",
            replies=["Add with care."],
        ),
        Case(
            'reflect("Name a fish", "cat", ["no fins"])',
            "Task: Name a fish\nFailed answer: cat\nFlaws:\n- no fins\n" + LESSON_CUE,
            "Hand the task and the answer that you were given to reflector_context.",
            look='model.calls[0][-1]["content"]',
            about="the last message that the model was sent",
            replies=["Look for fins."],
        ),
    ],
    sample=Case('reflect("Add 2 and 2", "5", ["wrong sum"])', None, "", replies=["Add with care."]),
    retired=True,
)

SECRETS = re.compile(r"\b(USD|EUR|GBP|transport|meals|lodging|supplies)\b", re.IGNORECASE)

WRITE_REFLECTOR = Exercise(
    "write_reflector",
    hints=[
        "Say who will read the lesson, and how long it may be. What went wrong in the lessons that you saw above?",
        "With no examples, end with `return rule, []`.",
        'For an example\'s report, take reflector_context(task, answer, flaws)[-1]["content"] on a task of your own.',
    ],
    cases=[
        Case("write_reflector()", IS_RULE_AND_EXAMPLES, "Return two things: the rule, and then a list of examples."),
        Case(
            "write_reflector()",
            Where("a rule of at least five words", lambda got: len(got.split()) >= 5),
            "The rule is all that tells the model what its job is. Say what a lesson is for, and how long it may be.",
            look="result[0]",
            about="the rule",
        ),
        *(
            Case("write_reflector()", expected, cause, look="result[1]", about="the examples")
            for expected, cause in [
                (EXAMPLES_ARE_PAIRS, "Each example is a pair of texts: a report, and the lesson that you want."),
                (
                    Where(
                        "'Task:', 'Failed answer:' and 'Flaws:' in each report",
                        lambda got: all(re.match(r"(?s)Task:.*\nFailed answer:.*\nFlaws:", pair[0]) for pair in got),
                    ),
                    "An example should look like the real thing, with each of those three at the start of a line.",
                ),
            ]
        ),
        Case(
            "write_reflector()",
            Where(
                "no currency code, and none of the four categories",
                lambda got: not SECRETS.search("\n".join([got[0], *map("\n".join, got[1])])),
            ),
            "Your prompt gives away a rule of the finance system. The score would then measure you, not the lesson.",
        ),
    ],
    own_words=True,
    optional=True,
)

ONE_DOC = 'docs = make_docs("Cats: They purr.")'
TWO_LESSONS = 'regenerator_context("Who purrs?", docs, ["Be brief.", "Name it."])'

REGENERATOR_CONTEXT = Exercise(
    "regenerator_context",
    hints=[
        "Get the messages from grounded_prompt. The last one is messages[-1].",
        r'For each lesson, add "\nLesson: " and the lesson to the end of its content.',
    ],
    cases=[
        Case(
            TWO_LESSONS,
            GROUNDING_RULE,
            "The grounding rule must stay as it was. A retry that loses it may invent things.",
            setup=ONE_DOC,
            look='result[0]["content"]',
            about="the first message",
        ),
        Case(
            TWO_LESSONS,
            2 + 2 * len(GROUNDED_EXAMPLES),
            "Keep GROUNDED_EXAMPLES, and add no new message: the lessons go inside the last one.",
            setup=ONE_DOC,
            look="len(result)",
            about="how many messages there are",
        ),
        Case(
            TWO_LESSONS,
            Where(
                r"the documents and the question, then '\nLesson: Be brief.\nLesson: Name it.'",
                lambda got: "They purr." in got and got.rstrip().endswith("\nLesson: Be brief.\nLesson: Name it."),
            ),
            'Every lesson goes after the question, on its own line, starting with "Lesson: ".',
            setup=ONE_DOC,
            look='result[-1]["content"]',
            about="the last message",
        ),
        Case(
            'regenerator_context("Who purrs?", docs, [])',
            Where("a message that ends with the question", lambda got: got.endswith("Who purrs?")),
            "With no lessons, nothing should be added.",
            setup=ONE_DOC,
            look='result[-1]["content"]',
            about="the last message",
        ),
        Case(
            'regenerator_context("Who barks?", docs, [])',
            Where("the documents and the question", lambda got: "They bark." in got and "Who barks?" in got),
            "Hand the question and the documents that you were given to grounded_prompt.",
            setup='docs = make_docs("Dogs: They bark.")',
            look='result[-1]["content"]',
            about="the last message",
        ),
    ],
    sample=Case(TWO_LESSONS, None, "", setup=ONE_DOC),
    retired=True,
)

ADD_LESSON = Exercise(
    "add_lesson",
    hints=[
        "lessons + [lesson] is a new list; .append would change the old one.",
        "[-3:] is a list's last three items.",
    ],
    cases=[
        Case('add_lesson(["a"], "b")', ["a", "b"], "The new lesson goes at the end."),
        Case('add_lesson(["a", "b", "c"], "d")', ["b", "c", "d"], "Keep the last three, so the oldest is dropped."),
        Case('add_lesson(["a", "b"], "a")', ["a", "b"], "A lesson that is already there changes nothing."),
        Case('add_lesson(["a"], "")', ["a"], "An empty lesson changes nothing."),
        Case(
            'add_lesson(old, "b")',
            ["a"],
            "You changed the caller's list. Build a new one.",
            setup='old = ["a"]',
            look="old",
            about="`old`, after the call",
        ),
        Case(
            'add_lesson(["a", "b", "c", "d"], "c")',
            ["b", "c", "d"],
            "Nothing is added, since the lesson is there. But keep only the last three, as ever.",
        ),
    ],
)

BEST_OUTCOME = Exercise(
    "best_outcome",
    hints=[
        "Start with the first attempt as the best, and loop. Replace it only for a strictly higher score.",
        "attempt.verdict may be None. Skip such an attempt, and let any scored attempt beat it.",
        "Outcome takes the answer, the score, whether it passed, all the attempts, and the lessons.",
    ],
    cases=[
        Case(
            'best_outcome([Attempt("a", Verdict(8, []))], ["go"], 8)',
            Outcome("a", 8, True, [Attempt("a", Verdict(8, []))], ["go"]),
            "Fill all five fields. A score equal to the threshold passes.",
        ),
        Case(
            "best_outcome(attempts, [], 8)",
            ("a", 7, False),
            "The best is the 7, and it has not passed.",
            [
                (when(lambda got: got[0] == "c"), "That is the last attempt. A retry can be worse: return the best."),
                (when(lambda got: got[0] == "b"), "Two attempts tie, and the earlier should win."),
            ],
            setup='attempts = [Attempt(name, Verdict(score, [])) for name, score in [("a", 7), ("b", 7), ("c", 2)]]',
            look="result[:3]",
        ),
        Case(
            'best_outcome([Attempt("a", None), Attempt("b", Verdict(1, []))], [], 1)',
            ("b", 1, True),
            "A verdict of None has no score, and ranks below any that has. Use the threshold that you are given.",
            look="result[:3]",
        ),
        Case(
            'best_outcome([Attempt("a", None)], [], 8)',
            ("a", None, False),
            "With no verdict at all, the score is None and it has not passed. Do not make a score up.",
            look="result[:3]",
        ),
        Case("best_outcome([], [], 8)", Raises(ValueError), "With no attempts, raise ValueError."),
        Case(
            'best_outcome([Attempt("a", Verdict(9, []))], ["stop", "look"], 10)',
            Outcome("a", 9, False, [Attempt("a", Verdict(9, []))], ["stop", "look"]),
            "Use the lessons and the threshold that you were given.",
        ),
    ],
)


def roles(*scores: int | None) -> str:
    """Three roles that note their calls, with an evaluator that gives these scores in turn."""
    return f"""# generate returns the attempt's number, and evaluate gives the scores {list(scores)} in turn.
# A verdict's one flaw is "flaw 0", "flaw 1" and so on, and reflect puts "mind " before it.
scores, seen, reflected = {list(scores)}, [], []
def generate(task, lessons, attempt): seen.append(list(lessons)); return attempt
def evaluate(task, answer): return scores[answer] and Verdict(scores[answer], [f"flaw {{answer}}"])
def reflect(task, answer, flaws): reflected.append(answer); return "mind " + flaws[0]
roles = dict(generate=generate, evaluate=evaluate, reflect=reflect)"""


ECHO = """def generate(task, lessons, attempt): return task
def evaluate(task, answer): return Verdict(1, [task])
def reflect(task, answer, flaws): return task"""

RUN_REFLEXION_LOOP = Exercise(
    "run_reflexion_loop",
    hints=[
        "Start with empty lists of attempts and lessons, and loop `for attempt in range(max_iterations):`.",
        "Generate, evaluate, append Attempt(answer, verdict). Then `break` if there is a verdict and it passes.",
        "Reflect only if there is a verdict and attempt + 1 < max_iterations. Keep what add_lesson returns.",
    ],
    cases=[
        Case(
            'run_reflexion_loop("task", **roles)',
            (0, True, 1, []),
            "A score equal to the threshold passes. Stop there, with no reflection. Attempts count from 0.",
            setup=roles(8, 9, 9),
            look="result.answer, result.passed, len(result.attempts), reflected",
            about="the answer, whether it passed, the number of attempts, and the answers reflected on",
        ),
        Case(
            'run_reflexion_loop("task", **roles)',
            [[], ["mind flaw 0"]],
            "The second attempt should be given the lesson from the first.",
            [([[], []], "The lesson never reached the generator. add_lesson returns a new list: keep it.")],
            setup=roles(3, 9, 9),
            look="seen",
            about="the lessons that each attempt was given",
        ),
        Case(
            'run_reflexion_loop("task", **roles)',
            (0, 7, False, 3),
            "Nothing passed, so use every attempt and return the best. best_outcome chooses it.",
            setup=roles(7, 5, 2),
            look="result.answer, result.score, result.passed, len(result.attempts)",
        ),
        Case(
            'run_reflexion_loop("task", **roles, max_iterations=1)',
            [],
            "No attempt will follow the last, so reflecting on it wastes a call.",
            setup=roles(3, 3),
            look="reflected",
            about="the answers that were reflected on",
        ),
        Case(
            'run_reflexion_loop("task", **roles)',
            (1, []),
            "A verdict of None says nothing about the answer. Do not reflect on it, but do try again.",
            [
                (
                    Raises(AttributeError, "NoneType"),
                    "A verdict of None has no score. Test for None first, and try again.",
                )
            ],
            setup=roles(None, 9, 9),
            look="result.answer, reflected",
            about="the answer, and the answers that were reflected on",
        ),
        Case(
            'run_reflexion_loop("task", **roles, max_iterations=5, score_threshold=10)',
            ["mind flaw 1", "mind flaw 2", "mind flaw 3"],
            "Use both arguments, and keep lessons with add_lesson, which holds only the last three.",
            setup=roles(9, 9, 9, 9, 9),
            look="result.lessons",
        ),
        Case(
            'run_reflexion_loop("task", **roles, max_iterations=1, score_threshold=10)',
            (9, False),
            "A 9 has not passed here. Hand score_threshold on to best_outcome, not a fixed 8.",
            setup=roles(9),
            look="result.score, result.passed",
        ),
        Case(
            'run_reflexion_loop("fish", generate=generate, evaluate=evaluate, reflect=reflect, max_iterations=2)',
            ("fish", ["fish"], ["fish"]),
            "All three roles should be given the task.",
            setup=ECHO,
            look="result.answer, result.attempts[0].verdict.flaws, result.lessons",
        ),
    ],
)

FAILED_RUN = """search = Step("PLAN: search", ToolCall("search_docs", "cat fee"), "Fees: A cat is $7.")
sums = Step("PLAN: add", ToolCall("calculate", "7 + 2"), "9")
run = Run("$9", [search, sums, Step("ANSWER: $9", Answer("$9"))], "answered")"""
REFLECTING = 'reflect_on_run("A cat and a dog?", run, ["no dog"])'


def replying(reply: str, expected: str, cause: str) -> Case:
    return Case(REFLECTING, expected, cause, setup=FAILED_RUN, replies=[reply])


REFLECT_ON_RUN = Exercise(
    "reflect_on_run",
    hints=[
        'Start with advice and query both "". Loop over tidy_reply(reply).splitlines(), and fill in what you meet.',
        'line.removeprefix("SEARCH:").strip() is the rest of a line. Add the query only if there is a real one.',
    ],
    cases=[
        replying("LESSON: Add both.", "Add both.", 'With no search, the lesson is the advice, without "LESSON:".'),
        replying(
            "SEARCH: dog fee\nLESSON: Add both.",
            "Add both. SEARCH: dog fee",
            "The model writes the search first. In the lesson it comes last, on the same line.",
        ),
        replying("SEARCH: None\nLESSON: Add both.", "Add both.", 'A query of "none", in any capitals, is no search.'),
        replying("SEARCH: dog fee", "SEARCH: dog fee", "With no advice, return the search, and no space before it."),
        replying(
            "Sure.\n**Lesson:** Add both.\n**Search:** dog fee\nGood luck.",
            "Add both. SEARCH: dog fee",
            "Pass the reply through tidy_reply. Read each line by its keyword, and ignore the others.",
        ),
        Case(
            'reflect_on_run("What is a fish?", run, ["no fins"])',
            "Question: What is a fish?\nFound: Fees: A cat is $7.\nCalculated: 7 + 2 = 9\nAnswer: $9\nFlaw: no fins",
            "Send run_reflector_context with the question, the run and the flaws that you were given.",
            setup=FAILED_RUN,
            look='model.calls[0][-1]["content"]',
            about="the last message that the model was sent",
            replies=["LESSON: Look for fins."],
        ),
        Case(
            REFLECTING,
            TEMPERATURES["reflector"],
            "The reflector has its own temperature, in TEMPERATURES.",
            setup=FAILED_RUN,
            look="model.requests[0].temperature",
            about="the temperature of the request",
            replies=["LESSON: Add both."],
        ),
    ],
    sample=replying("LESSON: Add both.", "", ""),
)

GATHERING = """first = Step("PLAN: search", ToolCall("search_docs", "cat"), "Fees: A cat is $7.")
sums = Step("PLAN: add", ToolCall("calculate", "7 + 2"), "9")
run = Run("$9", [first, sums, Step("ANSWER: $9", Answer("$9"))], "answered")
def search(query): return f"Fees: A {query} is $5." """


def searches(*animals: str) -> list[Step]:
    """The run's own search for a cat, and then new ones."""
    found = {"cat": "Fees: A cat is $7."} | {animal: f"Fees: A {animal} is $5." for animal in animals}
    return [Step("", ToolCall("search_docs", query), result) for query, result in found.items()]


GATHER_EVIDENCE = Exercise(
    "gather_evidence",
    hints=[
        "The last step's action is an Answer, which has no name. Test isinstance(step.action, ToolCall) first.",
        'step._replace(reply="") is a copy with another reply. step.action.input is what was searched for.',
        "Loop over the lessons, and inside that over queries_in(lesson). Keep a list of the queries so far.",
    ],
    cases=[
        Case(
            "gather_evidence(run, [], search)",
            searches(),
            "What the run found stays evidence. Keep its searches, and no other step.",
            [
                (when(lambda got: got[0].reply), 'Set each kept step\'s reply to "".'),
                (Raises(AttributeError, "name"), "An Answer has no name. Test that the action is a ToolCall first."),
            ],
            setup=GATHERING,
        ),
        Case(
            'gather_evidence(run, ["Add both. SEARCH: dog"], search)',
            searches("dog"),
            "After the run's own searches, add a search_step for what the lesson asks for.",
            setup=GATHERING,
        ),
        Case(
            'gather_evidence(run, ["SEARCH: cat"], search)',
            searches(),
            "The run has already searched for that, and the result would be the same.",
            setup=GATHERING,
        ),
        Case(
            'gather_evidence(run, ["SEARCH: dog SEARCH: fish", "Be brief.", "SEARCH: dog; SEARCH: hen"], search)',
            searches("dog", "fish", "hen"),
            "Search once for each query of each lesson, even if two lessons ask for it.",
            setup=GATHERING,
        ),
    ],
)

EXERCISES = [
    REFLECT,
    WRITE_REFLECTOR,
    REGENERATOR_CONTEXT,
    ADD_LESSON,
    BEST_OUTCOME,
    RUN_REFLEXION_LOOP,
    REFLECT_ON_RUN,
    GATHER_EVIDENCE,
]
