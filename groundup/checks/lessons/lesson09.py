"""Lesson 09: can a model grade an answer?"""

from groundup.checks.prompts import EXAMPLES_ARE_PAIRS, IS_RULE_AND_EXAMPLES, holding
from groundup.checks.spec import Case, Exercise, Raises, Where, when
from groundup.reference import JUDGE_RULE, NoScore, Verdict, parse_verdict

NOTES = 'notes = make_docs("Cats: They purr.")'

EVALUATOR_CONTEXT = Exercise(
    "evaluator_context",
    hints=[
        "It has the shape of grounded_prompt, with another rule and a longer last message.",
        r'The last content is build_prompt(question, notes) + "\n\nAnswer: " + answer.',
    ],
    cases=[
        Case(
            'evaluator_context("Who purrs?", "Dogs.", notes)',
            {"role": "system", "content": JUDGE_RULE},
            "The judge needs its own instruction: the first message is JUDGE_RULE, as the system.",
            setup=NOTES,
            look="result[0]",
        ),
        Case(
            'evaluator_context("Who purrs?", "Dogs.", notes)',
            Where(
                'one user message with the notes, the question and "Answer: Dogs."',
                lambda got: (
                    [message["role"] for message in got] == ["user"]
                    and all(part in got[0]["content"] for part in ("They purr.", "Who purrs?", "Answer: Dogs."))
                ),
            ),
            "The judge must see the notes, the question and the answer, in one message.",
            [
                (
                    when(lambda got: got[-1]["role"] == "assistant"),
                    "As an assistant message, the answer would be the judge's own words. Put it in the user's.",
                ),
                (when(lambda got: "They purr." not in str(got)), "Without the notes, the judge can only guess."),
            ],
            setup=NOTES,
            look="result[1:]",
        ),
        Case(
            'evaluator_context("Who purrs?", "Dogs.", notes, [("Q1", "A1")])',
            [{"role": "user", "content": "Q1"}, {"role": "assistant", "content": "A1"}],
            "The examples go between the rule and the last message, as a user and an assistant message each.",
            setup=NOTES,
            look="result[1:-1]",
        ),
        Case(
            'evaluator_context("Who barks?", "Cats.", notes)',
            Where(
                "the notes, the question and the answer",
                lambda got: all(part in got for part in ("They bark.", "Who barks?", "Answer: Cats.")),
            ),
            "Build the message from the three arguments that you were given.",
            setup='notes = make_docs("Dogs: They bark.")',
            look='result[-1]["content"]',
            about="the last message",
        ),
        Case(
            'evaluator_context("Who purrs?", "Dogs.", notes, rule="Be harsh.")',
            "Be harsh.",
            "The system message is the argument `rule`. JUDGE_RULE is only its default.",
            [(Raises(TypeError), "Add rule=JUDGE_RULE to the end of the `def` line, and use `rule` inside.")],
            setup=NOTES,
            look='result[0]["content"]',
            about="the first message",
        ),
    ],
    sample=Case('evaluator_context("Who purrs?", "Dogs.", notes, [("Q1", "A1")])', None, "", setup=NOTES),
    retired=True,
)

MADE_UP = (when(lambda got: isinstance(got, Verdict)), "That score is made up. With no valid verdict, return None.")

PARSE_VERDICT = Exercise(
    "parse_verdict",
    hints=[
        'find_json gives a dict or None, and a dict\'s .get("score") gives None when the key is missing.',
        "as_number gives a float or None. Return None unless you have a number from 1 to 10.",
        "isinstance(flaws, str) spots a lone string. Wrap it in a list, then drop any that are blank.",
    ],
    cases=[
        Case(
            """parse_verdict('{"flaws": ["too long"], "score": 6}')""",
            Verdict(6, ["too long"]),
            "Return a Verdict with the score first and the flaws second.",
        ),
        Case(
            """parse_verdict('Here: {"score": "8"} Thanks!')""",
            Verdict(8, []),
            "Use find_json for the object and as_number for its score. Missing flaws are an empty list.",
        ),
        Case(
            """parse_verdict('{"flaws": "vague", "score": 1}')""",
            Verdict(1, ["vague"]),
            "One string is one flaw, so put it in a list. A score of 1 is valid.",
            [(Verdict(1, list("vague")), "Looping over a string gives its letters. Wrap it in a list first.")],
        ),
        Case(
            """parse_verdict('{"flaws": [" "], "score": 10}')""",
            Verdict(10, []),
            "A blank flaw is no flaw, and a score of 10 is valid.",
        ),
        Case('parse_verdict("A fine answer.")', None, "find_json returns None here. So should you.", [MADE_UP]),
        Case("""parse_verdict('{"score": null}')""", None, "as_number returns None here. So should you.", [MADE_UP]),
        Case('parse_verdict("{}")', None, "There is no score. Use .get, and return None.", [MADE_UP]),
        Case("""parse_verdict('{"score": 85}')""", None, "85 is off the scale. Do not guess what the judge meant."),
        Case("""parse_verdict('{"score": 0}')""", None, "0 is off the scale, which starts at 1."),
        Case("""parse_verdict('{"score": 10.5}')""", None, "10.5 is off the scale, which ends at 10."),
        Case(
            """parse_verdict('{"flaws": [404, null], "score": 3}')""",
            Verdict(3, ["404"]),
            "Every flaw must be a string, so use str(). A null, which Python reads as None, is no flaw.",
        ),
    ],
)

WEIGHTED_SCORE = Exercise(
    "weighted_score",
    hints=[
        "Add up score times weight for each aspect, and divide by the sum of the weights.",
        "min(scores, key=scores.get) is the key with the lowest value.",
    ],
    cases=[
        Case(
            'weighted_score({"a": 10, "b": 2}, {"a": 3, "b": 1})',
            (8.0, "b"),
            "This should be (10*3 + 2*1) / 4, and the name of the lower aspect.",
            [
                ((32.0, "b"), "Divide by the sum of the weights."),
                ((16.0, "b"), "You divided by the number of aspects. Divide by the sum of the weights."),
                ((8.0, "a"), "min() of a dict compares its keys. Compare the scores."),
            ],
        ),
        Case(
            'weighted_score({"a": 4, "b": 9}, {"b": 0, "a": 5})',
            (4.0, "a"),
            "Match scores and weights by name. The weakest aspect has the lowest score, whatever its weight.",
        ),
        Case('weighted_score({"b": 5, "a": 5}, {"a": 1, "b": 1})', (5.0, "b"), "The first aspect wins a tie."),
        Case('weighted_score({"a": 5}, {"a": 0})', Raises(ValueError), "The weights add up to 0: raise ValueError."),
        Case(
            'weighted_score({"x": 9, "y": 4, "z": 8}, {"x": 1, "y": 1, "z": 2})',
            (7.25, "y"),
            "There can be any aspects, and the average need not be a whole number.",
        ),
    ],
    retired=True,
)


def _passes(examples: list[tuple[str, str]]) -> set[bool | None]:
    return {verdict.score >= 8 if (verdict := parse_verdict(reply)) else None for _, reply in examples}


WRITE_JUDGE = Exercise(
    "write_judge",
    hints=[
        "Say what counts as a flaw, and what the JSON must hold. What should the model write before its score?",
        "Put the rule in single quotes if it has double quotes inside. With no examples, end with `return rule, []`.",
    ],
    cases=[
        Case("write_judge()", IS_RULE_AND_EXAMPLES, "Return two things: the rule, and then a list of examples."),
        Case(
            "write_judge()",
            holding("JSON", "flaws", "score", "10"),
            "parse_verdict reads JSON with flaws and a score out of 10, so the rule must ask for them by those names.",
            look="result[0]",
            about="the rule",
        ),
        *(
            Case("write_judge()", expected, cause, look="result[1]", about="the examples")
            for expected, cause in [
                (EXAMPLES_ARE_PAIRS, "Each example is a pair of texts: a prompt, and the reply that you want."),
                (
                    Where("an answer in each prompt", lambda got: all("\nAnswer: " in pair[0] for pair in got)),
                    'An example should look like the real thing: notes, the question, and a line with "Answer: ".',
                ),
                (
                    Where("a valid verdict in each reply", lambda got: None not in _passes(got)),
                    "parse_verdict cannot read one of your replies. JSON needs double quotes, and a score.",
                ),
                (
                    Where("no examples, or both a pass and a fail", lambda got: len(_passes(got)) != 1),
                    "A judge that is shown only one kind of verdict tends to give only that. Show both.",
                ),
            ]
        ),
    ],
    own_words=True,
)

CHANCE_OF_YES = Exercise(
    "chance_of_yes",
    hints=[
        "math.exp undoes a natural logarithm. Loop over tokens.items().",
        'token.strip().lower() == "yes" finds each spelling. Add their probabilities, and not their scores.',
    ],
    cases=[
        Case(
            'chance_of_yes({"Yes": 0.0})',
            1.0,
            "A score of 0 is the logarithm of 1: this token is certain.",
            [(0.0, "That is the score itself, which is a logarithm. Turn it into a probability with math.exp.")],
        ),
        Case('chance_of_yes({"No": 0.0})', 0.0, "No token spells yes, so its chance is 0."),
        Case(
            'chance_of_yes({"No": -0.7, "Yes": -2.0})',
            0.135335,
            "Return the probability of Yes, whichever token is likeliest.",
            [
                (0.0, "No is likelier, but Yes still has a chance, and that is what we want."),
                (0.214165, "The scores are logarithms of whole probabilities. Do not divide by their sum."),
            ],
        ),
        Case(
            'chance_of_yes({"Yes": -1.0, " yes": -2.0, "YES": -3.0})',
            0.553002,
            "Each spelling is a token of its own. Add up the probabilities of them all.",
        ),
        Case('chance_of_yes({"Yesterday": -0.5, "Y": -1.0})', 0.0, "Only the whole word counts."),
    ],
)


def grading(answer: str, expected: str, mark: bool, cause: str, reply: str = "") -> Case:
    """With a reply, the model must be asked once. With none, it must not be asked."""
    return Case(
        f'grade_answer("How long?", {answer}, {expected})',
        (mark, int(bool(reply))),
        cause,
        [((mark, 1), "The mark is right, but code could have told. Decide this before you call the model.")],
        look="result, len(model.calls)",
        about="the mark, and how many times the model was asked",
        replies=[reply or f'{{"score": {10 if mark else 1}}}'],
    )


GRADE_ANSWER = Exercise(
    "grade_answer",
    hints=[
        "Begin with key = str(expected).strip(). Then take the cases that need no judge, each as an `if` that returns.",
        'text.strip().rstrip(".").lower() tidies both sides. Test for a blank key before you test for a refusal.',
        'A verdict may be None: `raise NoScore(f"... {question}")`. Otherwise compare verdict.score with 8.',
    ],
    cases=[
        grading('"Half a year."', '"6 months"', True, "This is for judge_by_key, and 8 is a pass.", '{"score": 8}'),
        grading('"6 weeks"', '"6 months"', False, "The judge gave 7, which is no pass.", '{"score": 7}'),
        grading('" Six Months. "', '"six months"', True, "But for capitals, spaces and a full stop, this is the key."),
        grading('"no"', '"No. "', True, "Tidy the key just as you tidy the answer."),
        grading('"45"', "45", True, "This key is a number. Turn it into text with str."),
        grading("REFUSAL", '"6 months"', False, "The question has an answer, so a refusal is wrong."),
        grading("REFUSAL", '""', True, "A blank key asks for a refusal, and this is one."),
        grading('"Nobody says."', '" "', True, "A blank key asks for a refusal. Let `declines` decide.", "DECLINES"),
        grading('""', '""', False, "An empty answer is no match for a blank key. Let `declines` decide.", "ANSWERS"),
        *(
            Case(
                f'grade_answer("Who naps?", "Tom.", {key!r})',
                holding("Who naps?", "Answer: Tom.", key),
                "Hand on the question, the answer and any key that you were given, in that order.",
                look='model.calls[0][-1]["content"]',
                about="the last message that the model was sent",
                replies=['{"score": 1}'],
            )
            for key in ("the cat", "")
        ),
        Case(
            'grade_answer("Who naps?", "Tom.", "the cat")',
            Raises(NoScore, "Who naps?"),
            "The judge gave no verdict, which says nothing about the answer. Raise NoScore, and name the question.",
            [
                (
                    Raises(AttributeError, "NoneType"),
                    "A verdict of None has no score. Raise NoScore, and name the question.",
                )
            ],
            replies=["Hard to say."],
        ),
    ],
    sample=grading('"Half a year."', '"6 months"', True, "", '{"score": 8}'),
)

EXERCISES = [EVALUATOR_CONTEXT, PARSE_VERDICT, WRITE_JUDGE, WEIGHTED_SCORE, CHANCE_OF_YES, GRADE_ANSWER]
