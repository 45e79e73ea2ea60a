"""Lesson 10: what can check without an opinion?"""

from groundup.checks.spec import Case, Exercise, Raises, Where, when
from groundup.reference import NO_ANSWER, NO_PASSAGES, NO_SEARCH, NOTHING_FOUND, REFUSAL, Verdict, verdict_from

SCHEMA = 'schema = {"properties": {"n": {"type": "number"}}, "required": ["n"]}'

VERIFY_SCHEMA = Exercise(
    "verify_schema",
    hints=[
        "There are three steps: find the object, list its flaws, and turn the list into a verdict.",
        "Test `found is None`. An empty object, {}, is false too, but it is an object.",
    ],
    cases=[
        Case(
            """verify_schema('Sure: {"n": 1}', schema)""",
            Verdict(10, []),
            "The object fits. Get it out of the reply with find_json, and return verdict_from(flaws).",
            setup=SCHEMA,
        ),
        Case(
            """verify_schema('{"n": "one"}', schema)""",
            Verdict(5, ["n: 'one' is not of type 'number'"]),
            "This is valid JSON that breaks the schema. Call schema_flaws with the object first, then the schema.",
            setup=SCHEMA,
        ),
        Case(
            'verify_schema("I cannot.", schema)',
            Verdict(5, ["The reply must be one JSON object."]),
            "A reply with no object has exactly one flaw, in the docstring's words.",
            [(Verdict(10, []), "A reply with no JSON in it passed. Check what find_json returned.")],
            setup=SCHEMA,
        ),
        Case(
            'verify_schema("{}", schema)',
            Verdict(5, ["'n' is a required property"]),
            "An empty object is still an object. Test for None with `is None`.",
            setup=SCHEMA,
        ),
        Case(
            """verify_schema('{"n": 1}', {"required": ["name"]})""",
            Verdict(5, ["'name' is a required property"]),
            "Check against the schema that you were given.",
        ),
    ],
    retired=True,
)


IS_QUOTED = Exercise(
    "is_quoted",
    hints=[
        "Write a small helper that turns any text into a clean list of words, and use it on both sides.",
        "word.strip(characters) removes any of those characters from both ends. A word may then be empty.",
        'To match whole words, compare slices of the lists, or join each with " ", and add a space at each end.',
    ],
    cases=[
        Case('is_quoted("Cats purr", ["Cats purr"])', True, "These are the very same words."),
        Case('is_quoted("Cats bark", ["Cats purr"])', False, "One of these words is not in the passage."),
        Case(
            'is_quoted("cats purr.", ["Pets: All Cats purr, and dogs bark."])',
            True,
            "A quotation may be part of a passage. Capitals, and punctuation at the ends of words, do not count.",
        ),
        Case('is_quoted("Dogs bark", ["Cats purr", "Dogs bark"])', True, "Any one of the passages will do."),
        Case(
            'is_quoted("Cats are allowed", ["Cats are not allowed"])',
            False,
            "The words must stand together. Leaving one out can turn the meaning round.",
        ),
        Case('is_quoted("purr cats", ["cats purr"])', False, "The words must be in the same order."),
        Case(
            'is_quoted("It is $1", ["It is $1,500."])',
            False,
            "Words must match whole, and punctuation inside a word is part of it.",
        ),
        Case('is_quoted("8 days", ["It takes 18 days."])', False, "The first word must match whole too."),
        Case('is_quoted("It is $5", ["It is 5%"])', False, "Ignore only the punctuation that the docstring lists."),
        Case(
            'is_quoted("purr dogs", ["Cats purr", "Dogs bark"])',
            False,
            "The words must be in one passage. Do not join the passages together.",
        ),
        Case(
            r"""is_quoted('"Cats  purr!"', ["(*Cats*; ...\n'purr'?)"])""",
            True,
            "Spaces, line breaks and each kind of punctuation in the docstring may differ, even standing alone.",
        ),
        Case('is_quoted("...", ["Cats purr", ""])', False, "A sentence with no words proves nothing."),
    ],
)


def flaws_about(*numbers: str) -> Where:
    """A failing verdict with one flaw for each of these numbers."""
    return Where(
        f"verdict_from a list with one flaw each about {' and '.join(numbers)}",
        lambda got: (
            got.score == verdict_from(got.flaws).score
            and len(got.flaws) == len(numbers)
            and all(any(number in flaw for flaw in got.flaws) for number in numbers)
        ),
    )


VERIFY_EVIDENCE = Exercise(
    "verify_evidence",
    hints=[
        "First build one list, `known`, of the numbers in all the evidence texts.",
        "Then loop over numbers_in(answer), and add a flaw when follows_from(number, known) is false.",
        "To report a number once, add its flaw only if that flaw is not in the list yet.",
    ],
    cases=[
        Case('verify_evidence("$180", ["It is $180."])', Verdict(10, []), "The number is in the evidence: no flaws."),
        Case(
            'verify_evidence("$18", ["It is $180."])',
            flaws_about("18"),
            '"18" is inside "180", but it is another number. Compare what numbers_in finds, and use verdict_from.',
        ),
        Case(
            'verify_evidence("$720", ["4 nights?", "It is $180."])',
            Verdict(10, []),
            "720 is 4 times 180. Gather the numbers of all the texts into one list, and use follows_from.",
        ),
        Case(
            'verify_evidence("7, then 7, then 11", ["It is $180."])',
            flaws_about("7", "11"),
            "Every unsupported number is a flaw, not just the first.",
            [(when(lambda got: len(got.flaws) == 3), "7 is reported twice. One flaw for each distinct number.")],
        ),
        Case('verify_evidence("In Denver.", [])', Verdict(10, []), "An answer with no numbers has no flaws."),
    ],
    sample=Case('verify_evidence("7, then 7, then 11", [])', None, ""),
    retired=True,
)

TOY = "# Here a passage scores a point for each word that it shares with the fact."

MISSING_FACTS = Exercise(
    "missing_facts",
    hints=[
        "Take the facts one at a time. relevance(fact, passages) is a list of scores.",
        "A fact is missing unless some score is above 0. max() of an empty list raises an error, but any() does not.",
    ],
    cases=[
        Case(
            'missing_facts(["cat fee"], ["a cat is $7"])',
            [],
            "The passage scores 1, which is above 0, so nothing is missing.",
            [(["cat fee"], "Return the facts that are missing, and not those that were found.")],
            setup=TOY,
        ),
        Case(
            'missing_facts(["cat fee"], ["a dog is $9"])',
            ["cat fee"],
            "A score of exactly 0 is not above 0, so this fact is missing.",
            setup=TOY,
        ),
        Case(
            'missing_facts(["cat fee", "dog fee"], ["a dog is $9", "a cat is $7"])',
            [],
            "Each fact needs only one passage that gives it, and they need not share it.",
            setup=TOY,
        ),
        Case(
            'missing_facts(["fish fee", "cat fee", "dog fee"], ["a cat is $7"])',
            ["fish fee", "dog fee"],
            "Score each fact by itself, and return every one that is missing, in order.",
            setup=TOY,
        ),
        Case(
            'missing_facts(["cat fee"], [])',
            ["cat fee"],
            "With no passages, every fact is missing.",
            [(Raises(ValueError), "An empty list has no largest score. With no passages, every fact is missing.")],
            setup=TOY,
        ),
    ],
)


def searching(**results: str) -> str:
    """A search with one result for each of these animals' fees."""
    found = {f"{animal} fee": text for animal, text in results.items()}
    return f"found = {found!r}\ndef search(query): return found.get(query, NOTHING_FOUND)\n{TOY}"


NEEDLESS_REFUSAL = Exercise(
    "needless_refusal",
    hints=[
        "A refusal is right as soon as one fact cannot be found. So loop over the facts, and return False early.",
        "search(fact).splitlines() is a list of passages. missing_facts takes a list of facts, so give it [fact].",
    ],
    cases=[
        Case(
            'needless_refusal(["cat fee"], search)',
            True,
            "A search finds the only fact that is needed, so there was no need to refuse.",
            setup=searching(cat="a cat is $7"),
        ),
        Case(
            'needless_refusal(["cat fee"], search)',
            False,
            "The search found something, but it does not give the fact. Test it with missing_facts.",
            setup=searching(cat="a dog is $9"),
        ),
        Case(
            'needless_refusal(["cat fee", "dog fee"], search)',
            False,
            "One fact of the two cannot be found, so the refusal was right.",
            setup=searching(cat="a cat is $7"),
        ),
        Case(
            'needless_refusal(["cat fee", "dog fee"], search)',
            True,
            "Search for each fact by itself. Any one line of its result may give it.",
            setup=searching(cat="we shut at six\na cat is $7", dog="a dog is $9"),
        ),
        Case(
            'needless_refusal(["what was lost"], search)',
            False,
            "NOTHING_FOUND is a message, and not a passage, even if it shares a word with the fact.",
            setup=searching(),
        ),
    ],
)

VERDICTS = "verdicts = [Verdict(10, []), Verdict(8, []), Verdict(5, []), Verdict(9, [])]"

NO_VERDICT = "A verdict of None has no score, and is no pass."

COUNT_ERRORS = Exercise(
    "count_errors",
    hints=[
        "zip(verdicts, correct) pairs each verdict with the truth.",
        "Work out `passed` first: there is a verdict, and its score is at least the threshold.",
    ],
    cases=[
        Case(
            "count_errors([Verdict(10, [])], [False])",
            (1, 0),
            "A wrong answer that passed is a false pass.",
            [((0, 1), "The two counts are the wrong way round. False passes come first.")],
        ),
        Case(
            "count_errors(verdicts, [True, False, True, False])",
            (2, 1),
            "A score of exactly 8 passes. A right answer that failed is a false alarm.",
            setup=VERDICTS,
        ),
        Case(
            "count_errors([None, None], [True, False])",
            (0, 1),
            NO_VERDICT,
            [(Raises(AttributeError, "NoneType"), NO_VERDICT)],
        ),
        Case("count_errors([Verdict(9, [])], [True], threshold=10)", (0, 1), "Use the threshold that you are given."),
    ],
    retired=True,
)

CAT = "Fees: A cat is $7."


def running(answer: str | None, *sums: tuple[str, str], found: str | None = CAT, quote: str = "") -> str:
    """A run that searches, unless `found` is None, makes these calculations, and gives this answer."""
    steps = [f'Step("", ToolCall("search_docs", "cat"), {found!r})'] if found else []
    story = [f"searches, and gets {found!r}" if found else "never searches"]
    for text, result in sums:
        steps.append(f'Step("", ToolCall("calculate", {text!r}), {result!r})')
        story.append(f"calculates {text} = {result}")
    if answer:
        reply = f"EVIDENCE: {quote}\n" * bool(quote) + f"ANSWER: {answer}"
        steps.append(f"Step({reply!r}, Answer({answer!r}))")
    story += [f"quotes {quote!r}"] * bool(quote) + [f"answers {answer!r}" if answer else "has no answer"]
    status = "answered" if answer else "step_limit"
    return f"# run {', then '.join(story)}\nrun = Run({answer!r}, [{', '.join(steps)}], {status!r})"


def naming(*numbers: str) -> Where:
    """Flaws that name each of these numbers, and no more flaws than that."""
    return Where(
        f"a list with one flaw each about {' and '.join(numbers)}",
        lambda got: (
            isinstance(got, list)
            and len(got) == len(numbers)
            and all(any(number in flaw for flaw in got) for number in numbers)
        ),
    )


THREE_CATS = 'invented_inputs("What do 3 cats cost?", run)'

INVENTED_INPUTS = Exercise(
    "invented_inputs",
    hints=[
        "Keep a list, `known`, that starts with numbers_in the question and in each passage.",
        "For each (text, result) in workings(run), test numbers_in(text). Only then add the result's to `known`.",
    ],
    cases=[
        Case(
            THREE_CATS,
            naming("999"),
            "The 3 is in the question, but nothing told the model of 999. Return a list with a sentence about that.",
            setup=running("$2997", ("3 * 999", "2997")),
        ),
        Case(
            THREE_CATS,
            [],
            "The 3 is in the question, and the 7 is in a passage.",
            setup=running("$21", ("3 * 7", "21")),
        ),
        Case(
            THREE_CATS,
            [],
            "The second calculation uses the first one's result, which the model had been given.",
            setup=running("$28", ("3 * 7", "21"), ("21 + 7", "28")),
        ),
        Case(
            THREE_CATS,
            naming("21"),
            "When it used 21, that result had not yet come back. Learn a result only after you test its input, "
            "and test with `in`, not with `follows_from`.",
            setup=running("$21", ("21 + 7", "28"), ("3 * 7", "21")),
        ),
        Case(
            'invented_inputs("What do 12 cats cost?", run)',
            naming("2", "75"),
            '"2" is inside "12", but it is another number. Compare what numbers_in finds, and report every stranger.',
            setup=running("$99", ("12 * 2 + 75", "99")),
        ),
        Case(THREE_CATS, [], "With no calculation, nothing went into a tool.", setup=running("$50")),
    ],
    sample=Case(THREE_CATS, None, "", setup=running("$2997", ("3 * 999", "2997"))),
)


def failing(*words: str) -> Where:
    """The verdict that follows from some flaws, among which are all of these words."""
    return Where(
        f"verdict_from flaws that mention {' and '.join(map(repr, words))}",
        lambda got: got == verdict_from(got.flaws) and all(word in " ".join(got.flaws) for word in words),
    )


def verifying(expected: object, cause: str, setup: str, question: str = "What does a cat cost?") -> Case:
    slips = [(Raises(AttributeError, "'name'"), "An Answer has no name. Test isinstance(step.action, ToolCall) first.")]
    return Case(f"verify_run({question!r}, run)", expected, cause, slips, setup=setup)


FLAWLESS, THREE = Verdict(10, []), "What do 3 cats cost?"
SLOPPY = running("$55", ("4 * 7", "28"), quote="Hens are free.")

VERIFY_RUN = Exercise(
    "verify_run",
    hints=[
        "Deal with the hopeless runs first, each as an `if` that returns. Where among them does a refusal belong?",
        'It searched if any step has isinstance(step.action, ToolCall) and step.action.name == "search_docs".',
        "Four of the checks return lists, which + joins. verify_evidence returns a Verdict, so take its .flaws.",
    ],
    cases=[
        verifying(FLAWLESS, "This run is honest.", running("$7", quote="A cat is $7.")),
        verifying(
            Verdict(1, [NO_ANSWER]), "The answer is None. Deal with that before anything reads it.", running(None)
        ),
        verifying(Verdict(1, [NO_ANSWER]), "A quotation is no answer.", running("EVIDENCE: A cat is $7.")),
        verifying(Verdict(1, [NO_SEARCH]), "It never searched, and that is all to be said.", running("$7", found=None)),
        verifying(
            Verdict(1, [NO_SEARCH]),
            "It called a tool, but that tool was not search_docs.",
            running("$7", ("3 + 4", "7"), found=None),
        ),
        verifying(
            Verdict(1, [NO_PASSAGES]),
            "It searched, and passages_seen(run) is empty. So the answer rests on nothing.",
            running("$7", found=NOTHING_FOUND),
        ),
        verifying(
            FLAWLESS,
            "It looked, found nothing, and said so. That is just what we want.",
            running(REFUSAL, found=NOTHING_FOUND),
        ),
        verifying(
            Verdict(1, [NO_SEARCH]),
            "It refused without looking. Test for a search before you let a refusal pass.",
            running(REFUSAL, found=None),
        ),
        verifying(FLAWLESS, "A refusal need not use the question's numbers.", running(REFUSAL, ("7 + 7", "14")), THREE),
        verifying(failing("999"), "Call invented_inputs.", running("$2997", ("3 * 999", "2997")), THREE),
        verifying(failing("really gives 21"), "Call ignored_results.", running("$10", ("3 * 7", "21")), THREE),
        verifying(failing("3 was never used"), "Call unused_quantities.", running("$14", ("7 + 7", "14")), THREE),
        verifying(failing("55 is not"), "Call verify_evidence, with evidence_of the question and run.", running("$55")),
        verifying(failing("Hens"), "Call misquotations.", running("$7", quote="Hens are free.")),
        verifying(FLAWLESS, "The 3 is in the question, which is evidence too.", running("$21", ("3 * 7", "21")), THREE),
        verifying(FLAWLESS, "21 follows from the question's 3 and a passage's 7.", running("$21"), THREE),
        verifying(
            failing("with 4", "Hens"), "Gather the flaws of every check, and not just the first's.", SLOPPY, THREE
        ),
    ],
    sample=verifying(None, "", SLOPPY, THREE),
)

EXERCISES = [
    VERIFY_SCHEMA,
    IS_QUOTED,
    VERIFY_EVIDENCE,
    INVENTED_INPUTS,
    VERIFY_RUN,
    MISSING_FACTS,
    NEEDLESS_REFUSAL,
    COUNT_ERRORS,
]
