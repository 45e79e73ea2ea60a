"""Lesson 13: can it remember what it learned?"""

from groundup.checks.spec import Case, Exercise, Raises, when
from groundup.reference import Memory, Verdict
from groundup.state.errors import GroundupError


def stored(*memories: str) -> str:
    """A store that has had these memories written to it, each given as the arguments of Memory."""
    return "\n".join(['store = LessonStore("test")', *(f"store.write(Memory({memory}))" for memory in memories)])


TEXTS = "[memory.text for memory in result]"
LEFT = "[memory.text for memory in store.all()]"
PETS = stored('"fact", "cats", "They purr."', '"fact", "dogs", "They bark."', '"fact", "cats", "They nap."')
NEAR = stored('"fact", "a", "cat and dog"', '"fact", "b", "kitten"', '"fact", "c", "trout"')
NOT_WRITTEN = Raises(NotImplementedError)
QUOTE = (
    Raises(GroundupError, "SQLite refused"),
    "Put a ? in the statement for each value, and pass the values after it. *memory passes all eight.",
)

LESSON_STORE = Exercise(
    "LessonStore",
    hints=[
        'write is one line: self.sql("INSERT INTO memories VALUES (?, ?, ?, ?, ?, ?, ?, ?)", *memory).',
        'about and forget are one line each too, with "WHERE entity = ?" and "WHERE id = ?". Return about\'s rows.',
        "For search, loop over self.all(), and collect a (score, memory) pair for each that passes both limits. "
        "Sort with key=lambda pair: -pair[0], and return the memories of the first top_k pairs.",
    ],
    cases=[
        Case(
            'store.write(Memory("fact", "cats", "They\'re soft."))',
            [Memory("fact", "cats", "They're soft.", id=1)],
            "Start with write. It should add one row, which any store of the same name can read.",
            [QUOTE, (NOT_WRITTEN, "Start with write: it still raises NotImplementedError.")],
            setup=stored(),
            look='LessonStore("test").all()',
            about="what the store holds afterwards",
        ),
        Case(
            'store.about("cats")',
            ["They purr.", "They nap."],
            "about should return the rows for this entity alone, oldest first.",
            [QUOTE, (NOT_WRITTEN, "write works. Next is about.")],
            setup=PETS,
            look=TEXTS,
        ),
        Case(
            'store.about("a cat\'s bowl")', [], "No memory has this entity, so the list is empty.", [QUOTE], setup=PETS
        ),
        Case(
            "store.forget(2)",
            ["They purr.", "They nap."],
            "forget should delete the row with this id.",
            [
                ([], "Every row is gone. A DELETE needs a WHERE."),
                (NOT_WRITTEN, "write and about work. Next is forget."),
            ],
            setup=PETS,
            look=LEFT,
            about="the texts in the store afterwards",
        ),
        Case(
            'store.search("cat")',
            ["kitten", "cat and dog"],
            "Return the Memories themselves, the nearest first.",
            [
                (
                    when(lambda got: "trout" in got),
                    "The trout is nothing like a cat. Leave out what is below `similarity`.",
                ),
                (NOT_WRITTEN, "Only search is left."),
                (Raises(GroundupError, "embed takes"), "Embed memory.text, not the whole Memory."),
            ],
            setup=NEAR,
            look=TEXTS,
        ),
        Case('store.search("cat", top_k=1)', ["kitten"], "Sort first, and then keep top_k.", setup=NEAR, look=TEXTS),
        Case('store.search("cat", similarity=0.9)', ["kitten"], "Use the `similarity` given.", setup=NEAR, look=TEXTS),
        Case(
            'store.search("cat", top_k=1, confidence=0.6)',
            ["cat and dog"],
            "Leave out doubtful memories before you keep top_k. One that is exactly at `confidence` stays.",
            setup=stored('"fact", "a", "kitten", confidence=0.5', '"fact", "b", "cat and dog", confidence=0.6'),
            look=TEXTS,
        ),
        Case('store.search("cat")', [], "An empty store finds nothing.", setup=stored()),
        Case(
            'store.search("cat", similarity=1.0)',
            ["kitten"],
            "A score that is exactly at `similarity` stays.",
            setup=NEAR,
            look=TEXTS,
        ),
    ],
)

BUDGET = '"fact", "budget", "It is 3000."'
LEARN = Exercise(
    "learn",
    hints=[
        "Return at once if it is not confirmed. Otherwise loop over store.about(memory.entity), and write last.",
        "Skip an old memory of another kind. Forget one if its text is the same, or if it is a fact.",
        "A Memory cannot be changed, but memory._replace(confidence=...) returns a changed copy.",
    ],
    cases=[
        Case(
            f"learn(store, Memory({BUDGET}), True)",
            ["It is 3000."],
            "Write what is confirmed.",
            setup=stored(),
            look=LEFT,
            about="the texts in the store afterwards",
        ),
        Case(
            'learn(store, Memory("fact", "budget", "It is 9."), False)',
            ["It is 3000."],
            "Nothing confirmed this memory, so the store should stay exactly as it was.",
            setup=stored(BUDGET),
            look=LEFT,
            about="the texts in the store afterwards",
        ),
        Case(
            'learn(store, Memory("fact", "budget", "It is 2000."), True)',
            ["It is 900.", "It is 2000."],
            "The newer fact replaces the older one about the same entity, and no other.",
            setup=stored(BUDGET, '"fact", "rent", "It is 900."'),
            look=LEFT,
            about="the texts in the store afterwards",
        ),
        Case(
            f"learn(store, Memory({BUDGET}, confidence=0.5), True)",
            [0.9],
            "The doubts are 0.2 and 0.5, and together 0.1. One memory should be left, with the confidence 0.9.",
            [(when(lambda got: len(got) == 2), "The duplicate is still there. Forget the old one.")],
            setup=stored(BUDGET),
            look="[memory.confidence for memory in store.all()]",
            about="the confidence of each memory in the store afterwards",
        ),
        Case(
            'learn(store, Memory("episode", "trips", "Bus"), True)',
            ["Taxi", "Bus"],
            "Episodes do not contradict one another. Only a fact supersedes.",
            setup=stored('"episode", "trips", "Taxi"'),
            look=LEFT,
            about="the texts in the store afterwards",
        ),
        Case(
            'learn(store, Memory("episode", "trips", "Bus", "new"), True)',
            [("new", 0.8)],
            "The same task with another answer replaces the old episode, and gains no confidence from it.",
            setup=stored('"episode", "trips", "Bus", "old"'),
            look="[(memory.answer, memory.confidence) for memory in store.all()]",
            about="the answer and confidence of each memory in the store afterwards",
        ),
        Case(
            'learn(store, Memory("preference", "budget", "Round it."), True)',
            ["It is 3000.", "Round it."],
            "Leave memories of another kind alone.",
            setup=stored(BUDGET),
            look=LEFT,
            about="the texts in the store afterwards",
        ),
        Case(
            "raised_by(learn, store, broken, True)",
            ["It is 3000."],
            "The write failed after the old fact was forgotten. Put both inside `with store.together():`.",
            setup=stored(BUDGET) + '\nbroken = Memory("fact", "budget", None)  # cannot be written',
            look=LEFT,
            about="the texts in the store afterwards",
        ),
        Case(
            'learn(store, Memory("episode", "budget", "Bus"), True)',
            ["It is 3000.", "Bus"],
            "An episode does not replace a fact. Look only at memories of the same kind.",
            setup=stored(BUDGET),
            look=LEFT,
            about="the texts in the store afterwards",
        ),
        Case(
            'learn(store, Memory("fact", "budget", "It is 2000."), True)',
            [0.8],
            "The texts differ, so the old fact lends the new one no confidence.",
            setup=stored(BUDGET),
            look="[memory.confidence for memory in store.all()]",
            about="the confidence of each memory in the store afterwards",
        ),
    ],
)

EPISODES = '[Memory("episode", "x", "near", "1"), Memory("episode", "x", "far", "2")]'
WORKED_EXAMPLES = Exercise(
    "worked_examples",
    hints=[
        'Keep the memories whose kind is "episode". A pair is (memory.text, memory.answer).',
        "reversed(memories) goes through a list from its end, and leaves the list as it was.",
    ],
    cases=[
        Case('worked_examples([Memory("episode", "x", "Bus", "42")])', [("Bus", "42")], "The text, then the answer."),
        Case('worked_examples([Memory("fact", "x", "Cats purr.")])', [], "Only an episode has an answer to show."),
        Case(f"worked_examples({EPISODES})", [("far", "2"), ("near", "1")], "The nearest should come last."),
    ],
    retired=True,
)


def roles(*scores: int) -> str:
    return f"""# generate returns "try 0", "try 1" and so on, and evaluate gives the scores {list(scores)} in turn.
# reflect returns "not try 0." and so on.
scores, seen = {list(scores)}, []
def generate(task, lessons, attempt, examples): seen.append(examples); return f"try {{attempt}}"
def evaluate(task, answer): return Verdict(scores.pop(0), ["flaw"])
roles = dict(generate=generate, evaluate=evaluate, reflect=lambda task, answer, flaws: f"not {{answer}}.")"""


ECHO = """
# generate returns the task, and evaluate passes it.
given = []
def generate(task, lessons, attempt, examples): given.extend([task, lessons, examples]); return task
roles = dict(generate=generate, evaluate=lambda task, answer: Verdict(9, []), reflect=None)"""
RUN = 'run_with_memory("cat food", store, "pets", **roles)'
RUN_WITH_MEMORY = Exercise(
    "run_with_memory",
    hints=[
        "First generate = with_recall(generate, task, store, entity). Then call the loop, naming all its arguments.",
        'The episode is Memory("episode", entity, task, outcome.answer, " ".join(outcome.lessons), source="verifier").',
    ],
    cases=[
        Case(
            RUN,
            [[("kitten toy", "7")]],
            "The generator should be given what was recalled: hand the loop what with_recall returns.",
            [
                (Raises(TypeError, "examples"), "The generator needs what was recalled: use what with_recall returns."),
                (
                    Raises(GroundupError, "confidence"),
                    'The sixth field of a Memory is its confidence. Write source="verifier".',
                ),
            ],
            setup=stored('"episode", "pets", "kitten toy", "7"') + "\n" + roles(9),
            look="seen",
            about="the examples that each attempt was given",
        ),
        Case(
            RUN,
            [Memory("episode", "pets", "cat food", "try 2", "not try 0. not try 1.", 0.8, "verifier", 1)],
            "Learn one episode, with the answer that passed, the lessons and the source.",
            setup=stored() + "\n" + roles(2, 2, 9),
            look="store.all()",
            about="what the store holds afterwards",
        ),
        Case(
            RUN,
            [],
            "No attempt passed, so nothing should be learned. A wrong answer would come back as an example.",
            setup=stored() + "\n" + roles(2, 2, 2),
            look="store.all()",
            about="what the store holds afterwards",
        ),
        Case(
            'run_with_memory("cat food", store, "pets", **roles, max_iterations=1)',
            ("try 0", False),
            "Hand max_iterations on to the loop, and return its Outcome.",
            setup=stored() + "\n" + roles(2, 9),
            look="result.answer, result.passed",
        ),
        Case(
            'run_with_memory("dog bed", store, "homes", **roles)',
            ("dog bed", ["Be brief."], [("puppy toy", "7")], ("homes", "dog bed")),
            "Use the task and the entity that you were given: for with_recall, for the loop, and in the episode.",
            setup=stored('"episode", "homes", "puppy toy", "7"', '"preference", "homes", "Be brief."') + ECHO,
            look="(*given, store.all()[-1][1:3])",
            about="the task, lessons and examples that generate was given, and the new episode's entity and text",
        ),
    ],
)

UNSAFE = "It uses {}, which is unsafe. Do without it."
CRITIQUE_CODE = Exercise(
    "critique_code",
    hints=[
        "Build a list with one sentence for each name in risky_uses(code).",
        "If that list is not empty, return verdict_from(flaws) before verify_code is ever called.",
    ],
    cases=[
        Case('critique_code("x = 2", ["assert x == 2"])', Verdict(10, []), "Safe code gets verify_code's verdict."),
        Case(
            'critique_code("x = 2", ["assert x == 3"])', 5, "Safe code must still pass its tests.", look="result.score"
        ),
        Case(
            """critique_code("import os; x = eval('2')", ["assert x == 3"])""",
            Verdict(4, [UNSAFE.format("os"), UNSAFE.format("eval")]),
            "Give one flaw for each risky name, in the docstring's words.",
            [(when(lambda got: "assert" in str(got.flaws)), "The unsafe code was run. Read it first, and stop there.")],
        ),
        Case(
            'critique_code("y = 3", ["assert y == 3"])',
            Verdict(10, []),
            "Hand the code that you were given to verify_code.",
        ),
    ],
    retired=True,
)

EXERCISES = [LESSON_STORE, LEARN, WORKED_EXAMPLES, RUN_WITH_MEMORY, CRITIQUE_CODE]
