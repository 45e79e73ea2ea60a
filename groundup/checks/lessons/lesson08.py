"""Lesson 08: one agent for documents and tools."""

from groundup.checks.spec import Case, Exercise, Raises, Where, when
from groundup.reference import NOTHING_FOUND

LIBRARY = 'library = build_library(make_docs("A: cat dog", "B: kitten x7", "C: cat naps"))'

SEARCH_DOCS = Exercise(
    "search_docs",
    hints=[
        "The gate is grounded_rag's, on library.vector_index. Hybrid scores are on another scale, so gate on retrieve.",
        "After the gate: hits = hybrid_search(query, library.keyword_index, library.vector_index, top_k=2).",
        "Each passage is full_text(hit.doc). Join the two with a newline.",
    ],
    cases=[
        Case(
            'search_docs("kitten", library)',
            "B: kitten x7\nC: cat naps",
            "Return one string: the full_text of the two best passages, with a newline between them.",
            [
                (
                    "kitten x7\ncat naps",
                    "The titles are missing, and they tell look-alike policies apart. Use full_text.",
                )
            ],
            setup=LIBRARY,
        ),
        Case(
            'search_docs("cat naps", library)',
            "C: cat naps\nB: kitten x7",
            "Two passages tie on meaning, and keywords should decide. Take the passages from hybrid_search.",
            setup=LIBRARY,
        ),
        Case(
            'search_docs("piano", library)',
            NOTHING_FOUND,
            "The best score is 0, which is below the threshold, so return NOTHING_FOUND.",
            setup=LIBRARY,
        ),
        Case(
            'search_docs("dog", library, threshold=0.71)',
            NOTHING_FOUND,
            "The best score from retrieve is 0.707. Compare that, not the hybrid score, with the threshold argument.",
            setup=LIBRARY,
        ),
        Case(
            'search_docs("cat", build_library([]))',
            NOTHING_FOUND,
            "An empty library has nothing to find.",
            [(Raises(IndexError), "There is no first hit in an empty library. Check for that.")],
        ),
        Case(
            'search_docs("kitten", library=library, threshold=1.0)',
            "B: kitten x7\nC: cat naps",
            "The best score is exactly the threshold, and so is not below it.",
            setup=LIBRARY,
        ),
    ],
)

SEARCH = "TOOL: search_docs\nINPUT: kitten"

RAG_AGENT = Exercise(
    "rag_agent",
    hints=[
        "A tool takes one string, and search_docs takes two arguments. Define one inside that adds the library.",
        '{"search_docs": search, **tools} is a new dict with your tool first and all the others after it.',
        "Finish with run_agent(question, tools=..., rule=rule, examples=examples, **settings).",
    ],
    cases=[
        Case(
            'rag_agent("Any pets?", library)',
            "B: kitten x7\nC: cat naps",
            'The agent needs a tool called "search_docs" that searches this library for the tool\'s input.',
            [
                (when(lambda got: "library" in got), "The tool was called without a library. Wrap it in a function."),
                (NOTHING_FOUND, "Your tool searched for the question. It should search for its own input."),
            ],
            setup=LIBRARY,
            look="result.steps[0].result",
            replies=[SEARCH, "ANSWER: x7"],
        ),
        Case(
            'rag_agent("Shout", library, {"shout": str.upper})',
            "HI",
            "The agent should keep the other tools that it was given.",
            setup=LIBRARY,
            look="result.steps[0].result",
            replies=["TOOL: shout\nINPUT: hi", "ANSWER: HI"],
        ),
        Case(
            'rag_agent("Hi?", library, {"shout": str.upper})',
            ["search_docs", "shout"],
            "The model is told of the tools in the dict's order, and search_docs should come first.",
            setup=LIBRARY,
            look='[line.split(":")[0] for line in model.calls[0][0]["content"].splitlines()[1:3]]',
            about="the tools that the model was told of",
            replies=["ANSWER: Hi."],
        ),
        Case(
            'rag_agent("Hi?", library, tools)',
            [],
            "You added the search tool to the caller's dict. Make a new dict.",
            setup=LIBRARY + "\ntools = {}",
            look="list(tools)",
            about="the names in `tools`, after the call",
            replies=["ANSWER: Hi."],
        ),
        Case(
            'rag_agent("Hi?", library, {}, seed=3)',
            3,
            "The settings never reached run_agent. Hand them on with **settings.",
            setup=LIBRARY,
            look="model.requests[0].seed",
            about="the seed of the first request",
            replies=["ANSWER: Hi."],
        ),
        Case(
            'rag_agent("Who naps?", library)',
            Where("a message with the question", lambda got: "Who naps?" in got),
            "Hand the question that you were given to run_agent.",
            setup=LIBRARY,
            look='model.calls[0][-1]["content"]',
            about="the last message that the model was sent",
            replies=["ANSWER: Cats."],
        ),
        Case(
            'rag_agent("Who naps?", library)',
            (True, 22),
            "By default run_agent has lesson 07's prompt, which never searches. Your `def` line needs "
            "rule=AGENT_RULE and examples=DOCUMENT_EXAMPLES after `tools`, and both must reach run_agent.",
            setup=LIBRARY,
            look='model.calls[0][0]["content"].endswith(AGENT_RULE), len(model.calls[0])',
            about="whether the model was sent AGENT_RULE, and how many messages",
            replies=["ANSWER: Cats."],
        ),
        Case(
            'rag_agent("Who naps?", library, rule="Be brief.", examples=[])',
            (True, 2),
            "Hand on the rule and the examples that you were given. The constants are only their defaults.",
            setup=LIBRARY,
            look='model.calls[0][0]["content"].endswith("Be brief."), len(model.calls[0])',
            about="whether the model was sent that rule, and how many messages",
            replies=["ANSWER: Cats."],
        ),
    ],
    sample=Case('rag_agent("Hi?", library, {"shout": str.upper})', None, "", setup=LIBRARY, replies=["ANSWER: Hi."]),
    retired=True,
)

ITEMS = 'items = [{"question": "x", "expected": "1"}, {"question": "4", "expected": "4"}]'
SUMMARY = "[(r.answer, r.correct, r.error) for r in result]"

NO_ANSWER = "No answer is wrong, but it is not an error. Check for None before you call is_correct."

EVALUATE_SYSTEM = Exercise(
    "evaluate_system",
    hints=[
        'In a loop, call system(item["question"]) and append Result(item, answer, correct).',
        "Put try and except inside the loop, so that one failure costs one question. str(error) is the message.",
    ],
    cases=[
        Case(
            'evaluate_system(lambda question: f"It is {question}.", items)',
            [("It is x.", False, None), ("It is 4.", True, None)],
            "Make one Result for each item, and grade with is_correct(answer, expected).",
            [(when(lambda got: "expected" in got[0][0]), "The system saw the answer key. Give it only the question.")],
            setup=ITEMS,
            look=SUMMARY,
        ),
        Case(
            "evaluate_system(lambda question: None, items)",
            [(None, False, None), (None, False, None)],
            NO_ANSWER,
            [(Raises(Exception, "NoneType"), NO_ANSWER)],
            setup=ITEMS,
            look=SUMMARY,
        ),
        Case(
            "evaluate_system(lambda question: str(int(question)), items)",
            [(None, False, "invalid literal for int() with base 10: 'x'"), ("4", True, None)],
            "Record the failure with its message as text, and go on to the next question.",
            [(Raises(ValueError), "One question's exception ended the whole run. Catch it inside the loop.")],
            setup=ITEMS,
            look=SUMMARY,
        ),
        Case(
            "evaluate_system(lambda question: 1 / 0, items)",
            [False, False],
            "A system can fail in any way. Catch them all, with `except Exception`.",
            setup=ITEMS,
            look="[r.correct for r in result]",
        ),
        Case(
            "evaluate_system(str, items)",
            ["1", "4"],
            "A Result holds the whole item, so that it can be sorted by kind later.",
            setup=ITEMS,
            look='[r.item["expected"] for r in result]',
        ),
        Case(
            'evaluate_system(lambda question: "It is $1,200.", items)',
            [True, False, False],
            "Grade with is_correct(answer, expected), which compares numbers. `in` compares only text.",
            setup='items = [{"question": "Cost?", "expected": text} for text in ("1200", "200", "")]',
            look="[r.correct for r in result]",
        ),
    ],
    retired=True,
)

WILSON_INTERVAL = Exercise(
    "wilson_interval",
    hints=[
        "Give p, centre, spread and scale a line each.",
        "Deal with a total of 0 first, before anything divides by it.",
    ],
    cases=[
        Case(
            "wilson_interval(5, 10)",
            (0.23659, 0.76341),
            "Compare each line with the docstring, brackets above all.",
            [
                ((0.76341, 0.23659), "The low end comes first."),
                (when(lambda got: abs(got[0] - 0.3275) < 0.001), "Both ends must be divided by the scale."),
            ],
        ),
        Case("wilson_interval(15, 15)", (0.796111, 1.0), "Even a perfect score leaves doubt. Check the centre."),
        Case("wilson_interval(5, 10, z=1)", (0.349244, 0.650756), "Use the argument z, not a fixed 1.96."),
        Case("wilson_interval(0, 0)", (0.0, 1.0), "With no questions, return (0.0, 1.0) before you divide."),
        Case("wilson_interval(1, 4)", (0.045586, 0.699364), "Use the arguments everywhere, and not a fixed total."),
    ],
    retired=True,
)

RUNS = """# item expects "$7", by the evidence "A cat is $7.", and near_miss expects a refusal.
# A run's name says whether its search found that evidence, and how it ended.
# dog_item wants other evidence, which found_and_refused never saw.
item = {"question": "A cat?", "kind": "same words", "expected": "$7", "evidence": "A cat is $7."}
dog_item = item | {"question": "A dog?", "expected": "$9", "evidence": "A dog is $9."}
near_miss = {"question": "A hen?", "kind": "near-miss", "expected": "", "evidence": ""}
def run_of(answer, *results):
    steps = [Step("PLAN: search", ToolCall("search_docs", "cat"), result) for result in results]
    last = [Step(f"ANSWER: {answer}", Answer(answer))] if answer else []
    return Run(answer, steps + last, "answered" if answer else "step_limit")
CAT, DOG = "Fees: A fish is $2.\\nFees: A cat is $7. Pay first.", "Fees: A dog is $9."
found_and_wrong, found_and_refused, found_and_no_answer = (run_of(answer, CAT) for answer in ("$2", REFUSAL, None))
missed_and_wrong, missed_and_refused = run_of("$9", DOG), run_of(REFUSAL, DOG)
found_at_second_search_and_wrong = run_of("$2", DOG, CAT)"""
NO_RESULT = (Raises(TypeError, "NoneType"), 'The step that gives the answer has no result: it is None. Try `or ""`.')


def naming(first: str, second: str, same: bool, cause: str) -> Case:
    expected = Where(
        "one name, twice" if same else "two different names", lambda got: all(got) and (got[0] == got[1]) == same
    )
    return Case(f"failure_cause({first}), failure_cause({second})", expected, cause, [NO_RESULT], setup=RUNS)


WRONG, MISSED = "item, found_and_wrong", "item, missed_and_wrong"
REFUSED, UNFINISHED = "item, found_and_refused", "item, found_and_no_answer"

FAILURE_CAUSE = Exercise(
    "failure_cause",
    hints=[
        "Write an `if` that returns for each kind. Their order matters: put first what goes wrong first.",
        'The search worked if any(item["evidence"] in (step.result or "") for step in run.steps).',
        "Test for no answer, then for a question that wanted a refusal, then the search, and only then refuses(run).",
    ],
    cases=[
        Case(
            f"failure_cause({WRONG})",
            Where("a name, as text", lambda got: got.strip()),
            "Return a few words of your own for this kind of failure.",
            [NO_RESULT],
            setup=RUNS,
        ),
        naming(WRONG, MISSED, False, "One needs a better reader, and the other a better search. Look in each result."),
        naming(WRONG, REFUSED, False, "Both saw the evidence, but one refused. refuses(run) tells them apart."),
        naming(MISSED, "item, missed_and_refused", True, "In both, the search failed first. Test for that first."),
        naming(MISSED, REFUSED, False, "A needless refusal is not the search's fault, if the evidence was found."),
        naming(WRONG, "item, found_at_second_search_and_wrong", True, "Any step may have found the evidence."),
        naming(MISSED, "dog_item, found_and_refused", True, "Look for the evidence of the item that you were given."),
        *(
            naming(UNFINISHED, other, False, "A run with no answer at all, None, is a kind of its own.")
            for other in (WRONG, MISSED, REFUSED)
        ),
        *(
            naming("near_miss, missed_and_wrong", other, False, "To answer when it should refuse is a kind of its own.")
            for other in (WRONG, MISSED, REFUSED, UNFINISHED)
        ),
    ],
)


def keeping(texts: list[str], ids: list[str], cause: str) -> Case:
    setup = f"docs = make_docs({', '.join(map(repr, texts))})"
    return Case("in_force(docs)", ids, cause, setup=setup, look='[doc["id"] for doc in result]')


IN_FORCE = Exercise(
    "in_force",
    hints=[
        'Look only at doc["title"], in lower case. Build a new list of the documents that you keep.',
        'text.endswith(("a", "b")) is true if the text ends with either. Put the brackets in what you look for.',
    ],
    cases=[
        keeping(["Fees: A cat is 7.", "Fees (superseded): A cat is 5."], ["a"], "Keep the current one, and it alone."),
        keeping(
            ["Fees (Withdrawn): None.", "Fees (DRAFT): None.", "Hours: We shut at six."],
            ["c"],
            "There are three statuses that put a document out of force, in any capitals.",
        ),
        keeping(
            ["Fees: These have superseded the old ones."],
            ["a"],
            "This is the policy that replaces the old one. The status is in the title, and not in the text.",
        ),
        keeping(
            ["How to draft a contract: Ask first.", "Visas (outside Europe): Apply early."],
            ["a", "b"],
            "A word in a title is no status unless it is in brackets at the end, and not every bracket holds one.",
        ),
        Case(
            "in_force(docs)",
            2,
            "You changed the caller's list. The auditors still need the old edition, so build a new one.",
            setup='docs = make_docs("Fees: A cat is 7.", "Fees (superseded): A cat is 5.")',
            look="len(docs)",
            about="how many documents are in `docs`, after the call",
        ),
    ],
)

EXERCISES = [SEARCH_DOCS, RAG_AGENT, EVALUATE_SYSTEM, WILSON_INTERVAL, FAILURE_CAUSE, IN_FORCE]
