"""Lesson 15: your documents."""

from dataclasses import replace

from groundup.checks.prompts import holding
from groundup.checks.spec import Case, Exercise, Raises

PASSAGES = 'passages = make_docs("A cat costs $7.", "A dog costs $1,200.")'

UNFINDABLE = Exercise(
    "unfindable",
    hints=[
        'Loop over the questions, and `continue` past any whose item["expected"] is empty.',
        "any(... for passage in passages) is True as soon as one passage holds the answer.",
    ],
    cases=[
        Case(
            'unfindable([{"question": "A cat?", "expected": "9"}], passages)',
            ["A cat?"],
            "No passage holds a 9. Return the question's text, once.",
            setup=PASSAGES,
        ),
        Case(
            'unfindable([{"question": "A dog?", "expected": "1200"}], passages)',
            [],
            "One passage is enough, and is_correct knows that $1,200 is 1200.",
            setup=PASSAGES,
        ),
        Case(
            'unfindable([{"question": "A horse?", "expected": ""}], passages)',
            [],
            "This question is meant to have no answer, so skip it.",
            setup=PASSAGES,
        ),
        Case(
            'unfindable([{"question": "A cat?", "expected": "7"}], passages)',
            ["A cat?"],
            "Look in the passages that you were given.",
            setup='passages = make_docs("A fish costs $2.")',
        ),
        Case(
            'unfindable([{"question": "A cat?", "expected": 0}], passages)',
            ["A cat?"],
            'The number 0 is an answer. Skip a question only if its `expected` is "".',
            setup=PASSAGES,
        ),
    ],
)


def scored(answerable: list[float], unanswerable: list[float]) -> str:
    scores = {f"q{number}": score for number, score in enumerate(answerable + unanswerable)}
    expected = ["7"] * len(answerable) + [""] * len(unanswerable)
    return f"""# nearest gives the answerable questions the scores {answerable}, and the others {unanswerable}.
nearest = {scores}.get
questions = [{{"question": f"q{{n}}", "expected": text}} for n, text in enumerate({expected})]"""


CALIBRATE_GATE = Exercise(
    "calibrate_gate",
    hints=[
        'Make two lists of nearest(item["question"]): one for the items with an expected answer, one for the rest.',
        "The first list is also the candidates: choose_threshold(answerable, unanswerable, answerable).",
    ],
    cases=[
        Case(
            "calibrate_gate(questions, nearest)",
            0.45,
            "The lowest answerable score, 0.503, makes no mistake. Take off the room, and round.",
            [(0.5, "That gate touches the lowest answerable question. Leave some room beneath it.")],
            setup=scored([0.503, 0.7], [0.1]),
        ),
        Case(
            "calibrate_gate(questions, nearest, room=0.1)",
            0.5,
            "Losing one answerable question keeps out three others. Let choose_threshold weigh that, and use `room`.",
            setup=scored([0.2, 0.6, 0.7], [0.3, 0.35, 0.4]),
        ),
        *(
            Case(
                "calibrate_gate(questions, nearest)",
                Raises(ValueError),
                "With questions of only one kind there is nothing to separate: raise ValueError.",
                setup=setup,
            )
            for setup in (scored([0.5], []), scored([], [0.5]))
        ),
        Case(
            'calibrate_gate(questions, {"a": 0.6, "b": 0.1}.get)',
            0.55,
            'The number 0 is an answer. Only "" means that a question has none.',
            setup='questions = [{"question": "a", "expected": 0}, {"question": "b", "expected": ""}]',
        ),
    ],
    retired=True,
)

RUNS = """# run(a=True, b=False) is a list of two Results: the question "a" was right, and "b" was wrong.
def run(**marks): return [Result({"question": name}, "", right) for name, right in marks.items()]"""

WHAT_CHANGED = Exercise(
    "what_changed",
    hints=[
        'First make a dict from each result.item["question"] in `before` to its result.correct.',
        "Then loop over `after`. Skip a question that is not in the dict, and compare the rest.",
    ],
    cases=[
        Case(
            "what_changed(run(a=False, b=True, c=True, d=False), run(a=True, b=False, c=True, d=False))",
            (["a"], ["b"]),
            "a was fixed and b was broken. The others did not change.",
            [((["b"], ["a"]), "Fixed and broken are the wrong way round.")],
            setup=RUNS,
        ),
        Case(
            "what_changed(run(a=True, b=False), run(b=False, a=True))",
            ([], []),
            "Only the order changed. Match the results by their questions.",
            setup=RUNS,
        ),
        Case(
            "what_changed(run(a=True), run(b=True, c=False))",
            ([], []),
            "A question that is in only one of the runs was neither fixed nor broken.",
            setup=RUNS,
        ),
    ],
)

QUOTING = """passages = [{"id": name, "title": title, "text": text} for name, title, text in [
    ("a", "Fees", "A cat costs $7. A dog costs $9."),
    ("b", "Rules", "Dogs wear collars."),
    ("c", "Old fees", "A cat costs $7."),
]]
# quoting(answer, sentence, ...) is a Run with that answer, and an EVIDENCE line for each sentence.
def quoting(answer, *sentences):
    return Run(answer, [Step("".join(f"EVIDENCE: {s}\\n" for s in sentences), Answer(answer))], "answered")"""


HENS = {"id": "z", "title": "Farm", "text": "Hens lay eggs."}


def _sourced(run: str, ids: list[str], cause: str) -> Case:
    look = '[passage["id"] for passage in result]'
    return Case(f"sources_of({run}, passages)", ids, cause, setup=QUOTING, look=look, about="the ids of its passages")


SOURCES_OF = Exercise(
    "sources_of",
    hints=[
        "Deal with a refusal, or no answer, first. Then collect the ids of the sources in a set.",
        "For each of quotations(run), find the first passage for which is_quoted(sentence, [full_text(passage)]).",
        "If there is none, cite(sentence, passages) gives (id, sentence) or None. "
        "End by picking out the passages whose id is in the set.",
    ],
    cases=[
        _sourced('quoting("Yes.", "Dogs wear collars.")', ["b"], "Return the passage that holds the quotation."),
        _sourced(
            'quoting("$9, with a collar.", "Dogs wear collars.", "A dog costs $9.")',
            ["a", "b"],
            "Each quotation has a source, and the passages keep the order in which they were given.",
        ),
        _sourced('quoting("$16", "A dog costs $9.", "a dog costs $9")', ["a"], "A passage is listed once."),
        _sourced('quoting("$7", "A cat costs $7.")', ["a"], "Two passages hold those words. Only the first counts."),
        _sourced('quoting("Yes.", "rules: dogs wear collars")', ["b"], "Use is_quoted, on the passage's full_text."),
        _sourced(
            'quoting("Mice.", "Cats eat fat mice.")',
            [],
            "No passage has those words, and cite finds none to support them.",
        ),
        _sourced(
            'quoting("Yes.", "Dogs wear collars.", "Dogs cost $9 each.")',
            ["a", "b"],
            "The second quotation is in no passage, so ask cite which passage supports it.",
        ),
        _sourced('quoting("Yes.", "DOGS")', ["b"], "is_quoted ignores capitals, and `in` does not."),
        _sourced('quoting("$9")', ["a"], "This run quoted nothing, so look for the source of its answer."),
        _sourced('quoting("$9", "Dogs wear collars.")', ["b"], "Look for the answer only if nothing was quoted."),
        *(
            Case(
                f'sources_of(quoting("Yes.", "{quoted}"), [{HENS}])',
                [HENS],
                "Look in the full_text of the passages that you were given, and return them whole.",
                setup=QUOTING,
            )
            for quoted in ("Farm", "A hen lays eggs.")
        ),
        _sourced('quoting(REFUSAL, "Dogs wear collars.")', [], "A refusal has no sources, whatever it quotes."),
        _sourced('quoting(None, "Dogs wear collars.")', [], "A run whose answer is None has no sources."),
    ],
)


SURE, FAIRLY_SURE, DOUBTFUL = {"Yes": 0.0}, {"Yes": -0.2}, {"No": 0.0}  # the gate makes 1, 0.75 and 0 of these


def gating(
    answer: str, sources: str, least: float, tokens: dict[str, float], expected: object, cause: str, cats: int = 2
) -> Case:
    setup = f"""# run finds and quotes "A cat is $7.", and answers {answer!r}. sources holds that passage.
search = Step("", ToolCall("search_docs", "cat"), "Fees: A cat is $7.")
run = Run({answer!r}, [search, Step("EVIDENCE: A cat is $7.\\nANSWER: {answer}", Answer({answer!r}))], "answered")
sources = make_docs("Fees: A cat is $7.")"""
    return Case(
        f'gate_answer("What do {cats} cats cost?", run, {sources}, {least})',
        expected,
        cause,
        setup=setup,
        look="result[0], any(result[1] + []), len(model.calls)",
        about="the chance, whether there is any doubt, and how many times the judge was asked",
        replies=[tokens],
    )


GATE_ANSWER = Exercise(
    "gate_answer",
    hints=[
        "Start the doubts as verify_run(question, run).flaws. Deal with no sources before you call confidence_in.",
        "round(confidence_in(question, run), 2) is the chance. Return a pair: the chance, and the list.",
    ],
    cases=[
        gating("$14", "sources", 0.75, SURE, (1.0, False, 1), "All is well. Round the chance, and ask only once."),
        gating(
            "$14", "sources", 0.8, FAIRLY_SURE, (0.75, True, 1), "The exact checks pass, but the chance is too low."
        ),
        gating("$55", "sources", 0.75, SURE, (1.0, True, 1), "The judge is sure, but verify_run found a flaw."),
        gating("$14", "[]", 0, SURE, (0.0, True, 0), "With no sources, give a reason, and do not ask the judge."),
        gating("$21", "sources", 0, DOUBTFUL, (0.0, False, 1), "A chance of min_confidence is not below it.", cats=3),
        replace(
            gating("$21", "sources", 0, SURE, holding("3 cats"), "Hand on the question that you were given.", cats=3),
            look='model.calls[0][-1]["content"]',
            about="the last message that the judge was sent",
        ),
        *(
            replace(
                gating("$55", sources, 0.75, DOUBTFUL, holding("55 is not"), "Keep each flaw, whatever else is wrong."),
                look='" ".join(result[1])',
                about="the doubts",
            )
            for sources in ("sources", "[]")
        ),
    ],
)

EXERCISES = [SOURCES_OF, UNFINDABLE, CALIBRATE_GATE, WHAT_CHANGED, GATE_ANSWER]
