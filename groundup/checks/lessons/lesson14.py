"""Lesson 14: how do you run it every day?"""

from groundup.checks.spec import Case, Exercise, Raises, Where, when
from groundup.reference import REWRITE_EXAMPLES, REWRITE_RULE, ReflectionConfig, as_turns

READ_CONFIG = Exercise(
    "read_config",
    hints=[
        "Loop over settings.items(). Check the key first, and then its value against defaults[key].",
        "ReflectionConfig(**settings) passes each item of the dict as a named argument.",
    ],
    cases=[
        Case("read_config({})", ReflectionConfig(), "With no settings, every field has its default."),
        Case(
            'read_config({"max_attempts": 0, "self_reflection": False})',
            ReflectionConfig(False, 0),
            "Use the settings that are given. 0 and False are values like any other.",
        ),
        Case(
            'read_config({"max_atempts": 3})',
            Raises(ValueError, "Did you mean max_attempts"),
            "A misspelt key should raise ValueError, with the sentence from unknown_key(key, defaults).",
        ),
        Case(
            'read_config({"max_attempts": 2, "response_selection_mode": "first"})',
            Raises(ValueError, "best, aggregate, auto"),
            "Check every value. If bad_value returns a sentence, raise ValueError with it.",
        ),
    ],
    retired=True,
)

TWO = """attempts = [Attempt("a", Verdict(5, ["x"])), Attempt("b", Verdict(4, ["x", "y"]))]
# evaluate gives "good" a 10, "fair" a 5 and "poor" a 1.
def evaluate(task, answer): return Verdict({"good": 10, "fair": 5, "poor": 1}[answer], [])"""
CHOSEN = "result.answer, result.passed"

SELECT_RESPONSE = Exercise(
    "select_response",
    hints=[
        'Check the mode first. Then, if there are several attempts and it is "auto", replace it with pick_mode\'s.',
        "[Attempt(merged, verdict)] + attempts is a new list. Every path ends in best_outcome(attempts, [], 8).",
    ],
    cases=[
        Case(
            'select_response("t", attempts, "best", evaluate)',
            ("a", False),
            "Return the best Outcome.",
            (),
            TWO,
            CHOSEN,
        ),
        Case(
            'select_response("t", attempts, "aggregate", evaluate)',
            ("good", True),
            "Merge, evaluate the merged answer, and let it compete.",
            setup=TWO,
            look=CHOSEN,
            replies=["good"],
        ),
        Case(
            'select_response("t", attempts, "aggregate", evaluate)',
            ("a", False),
            "The merged answer is worse, so an earlier one should win. Trust a merge no more than its verdict.",
            setup=TWO,
            look=CHOSEN,
            replies=["poor"],
        ),
        Case(
            'select_response("t", attempts, "aggregate", evaluate, merge=lambda task, attempts: "fair")',
            ("fair", 2),
            "Use the `merge` that is given, and put its Attempt first, in a new list.",
            setup=TWO,
            look="result.answer, len(attempts)",
            about="the answer, and the length of `attempts` after the call",
        ),
        Case(
            'select_response("t", attempts, "auto", evaluate)',
            ("good", True),
            'pick_mode chose "aggregate", so go on and do that.',
            setup=TWO,
            look=CHOSEN,
            replies=["aggregate", "good"],
        ),
        Case(
            'select_response("t", attempts, "auto", evaluate)',
            ("a", 1),
            'pick_mode chose "best", so there is nothing to merge.',
            setup=TWO,
            look="result.answer, len(model.calls)",
            about="the answer, and how many times the model was asked",
            replies=["best"],
        ),
        *(
            Case(
                f'select_response("t", attempts[:1], "{mode}", evaluate)',
                ("a", False),
                "With one attempt there is nothing to choose or merge.",
                setup=TWO,
                look=CHOSEN,
            )
            for mode in ("aggregate", "auto")
        ),
        Case('select_response("t", attempts, "last", evaluate)', Raises(ValueError), "That is no mode.", setup=TWO),
        *(
            Case(
                f'select_response("t", [Attempt("a", Verdict({score}, []))], "best", evaluate)',
                passed,
                "The pass mark is 8.",
                setup=TWO,
                look="result.passed",
            )
            for score, passed in [(8, True), (7, False)]
        ),
        Case(
            'select_response("fish", attempts, "auto", evaluate, merge)',
            ("fish", ["fish"], True),
            "Hand the task that you were given to pick_mode, to merge and to evaluate.",
            setup=TWO.split("\n")[0]
            + "\ndef merge(task, attempts): return task\ndef evaluate(task, answer): return Verdict(9, [task])",
            look='result.answer, result.attempts[0].verdict.flaws, "fish" in model.calls[0][-1]["content"]',
            about="the answer, its flaws, and whether pick_mode told the model of the task",
            replies=["aggregate"],
        ),
    ],
)

REWRITE = 'rewrite_query("bike?")'
REWRITE_QUERY = Exercise(
    "rewrite_query",
    hints=[
        r'reply.split("\n")[0] is the first line.',
        """text.strip(' "') takes spaces and double quotes off both ends.""",
    ],
    cases=[
        Case(
            REWRITE,
            [{"role": "system", "content": REWRITE_RULE}, *as_turns(REWRITE_EXAMPLES, "bike?")],
            "Send the examples and the query, with REWRITE_RULE as the system prompt.",
            look="model.calls[0]",
            about="the messages that the model was sent",
            replies=["Bicycles?"],
        ),
        Case(REWRITE, "Bicycles?", "Keep the first line, without its quotes.", replies=['"Bicycles?" \nI hope so.']),
        Case(REWRITE, "bike?", "The model gave nothing, so keep the query as it was.", replies=['""']),
        Case(REWRITE, "bike?", "An empty reply has no lines at all. Keep the query then too.", replies=[""]),
        Case(
            'rewrite_query("gym?")',
            ("gym?", "gym?"),
            "Send the query that you were given, and fall back on it.",
            look='model.calls[0][-1]["content"], result',
            about="the last message that the model was sent, and the result",
            replies=[""],
        ),
    ],
    sample=Case(REWRITE, None, "", replies=["Bicycles?"]),
    retired=True,
)

QUIZ = """questions = [{"question": text, "expected": "1"} for text in "abc"]
# log is the path of a new file.
log = scratch_file("runs.jsonl")
"""
LOGGED = '[(run["correct"], run["total"], run["complete"]) for run in read_log(log)]'
STOPS = """# system answers "1" to a and b, and Ctrl-C is pressed during c.
def system(question):
    if question == "c": raise KeyboardInterrupt
    return "1\""""

RUN_BENCHMARK = Exercise(
    "run_benchmark",
    hints=[
        "Start with results = []. For each item, results += evaluate_system(system, [item]).",
        "Put the loop inside `with memory_frozen():`, all of that under `try:`, and append_run under `finally:`.",
        "Return the results after the `finally` block. A `return` inside it would swallow the interruption.",
    ],
    cases=[
        Case(
            'run_benchmark(lambda question: "1", questions, log, "v1")',
            (3, [("v1", 3)]),
            "Log the run once, with its label, and return its three Results.",
            [
                (Raises(TypeError, "string indices"), "evaluate_system takes a list of questions. Give it [item]."),
                (Raises(ValueError, "unpack"), "evaluate_system returns a list. Add it with +=, not .append."),
            ],
            setup=QUIZ,
            look='len(result), [(run["label"], run["correct"]) for run in read_log(log)]',
            about="how many results came back, and each logged run's label and score",
        ),
        Case(
            'run_benchmark(lambda question: {"a": "1", "c": "1"}[question], questions, log)',
            [(2, 3, True)],
            "One question raises, and the others should go on. evaluate_system sees to that.",
            setup=QUIZ,
            look=LOGGED,
            about="each logged run's score, its total, and whether it is complete",
        ),
        Case(
            "run_benchmark(system, questions, log)",
            [],
            "The system wrote to its memory during the exam. Run it inside `with memory_frozen():`.",
            setup=QUIZ + "# system writes a memory to a store, for each question.\n"
            'store = LessonStore("test")\ndef system(text): store.write(Memory("fact", text, "1"))',
            look="store.all()",
            about="what the store holds afterwards",
        ),
        Case(
            "raised_by(run_benchmark, system, questions, log)",
            ("KeyboardInterrupt", [(2, 2, False)]),
            "The two finished results should be logged, as a run that is not complete.",
            [
                (when(lambda got: got[0] is None), "Your function swallowed the interruption. Let it through."),
                (when(lambda got: not got[1]), "The finished work was lost. Log it under `finally:`."),
            ],
            setup=QUIZ + STOPS,
            look=f"result, {LOGGED}",
            about="what was raised, and each logged run's score, its total, and whether it is complete",
        ),
        Case(
            'run_benchmark(lambda question: "1", questions[:1], log)',
            [(1, 1, True)],
            "Run the questions that you were given, and log how many they are.",
            setup=QUIZ,
            look=LOGGED,
            about="each logged run's score, its total, and whether it is complete",
        ),
    ],
)


def night(
    wakes: bool, cause: str, fixed: int = 0, broken: int = 0, errors: int = 0, asked: int = 60, right: int = 40
) -> Case:
    marks = [False] * broken + [True] * (right - broken + fixed) + [False] * (60 - right - fixed)
    setup = f"""# good got {right} of 60 right.
# tonight finished {asked} questions. Fixed: {fixed}. Broken: {broken}. Errors, where it was already wrong: {errors}.
def run_of(marks, errors=0):
    item = {{"question": "Why?", "expected": "1"}}
    problems = [None] * (len(marks) - errors) + ["the search is down"] * errors
    return run_record([Result(item, "1", *pair) for pair in zip(marks, problems)], 60)
good, tonight = run_of([True] * {right} + [False] * {60 - right}), run_of({marks[:asked]}, {errors})"""
    reasons = Where("a list of one or more sentences", lambda got: isinstance(got, list) and got[0].strip())
    return Case("reasons_to_wake(good, tonight)", reasons if wakes else [], cause, setup=setup)


REASONS_TO_WAKE = Exercise(
    "reasons_to_wake",
    hints=[
        'Start with an empty list, and test one thing at a time. A run that is not "complete" has fewer results.',
        "Pair the two runs' marks, as lesson 12 did. paired_difference and chance_by_luck tell a loss from luck.",
    ],
    cases=[
        night(False, "Nothing changed."),
        night(True, "That is far more than luck could break.", fixed=1, broken=13),
        night(False, "One answer in sixty can change on any night. Allow for luck.", broken=1),
        night(False, "It broke many, and fixed nearly as many. Weigh the one against the other.", fixed=7, broken=8),
        night(False, "That is more than luck, but it is good news.", fixed=12),
        night(False, "The score is low, but so was the good run's. Compare the two.", right=20),
        night(True, "The score is as it was, but an error means that something is out of order.", errors=1),
        night(True, "Every result so far is as it was, but the run never finished.", asked=50),
    ],
)

EXERCISES = [READ_CONFIG, SELECT_RESPONSE, REWRITE_QUERY, RUN_BENCHMARK, REASONS_TO_WAKE]
