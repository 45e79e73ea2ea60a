"""Lesson 01: what does a model know?"""

from groundup.checks.spec import Case, Exercise, Raises, Where, when
from groundup.reference import REFUSAL

SOFTMAX = Exercise(
    "softmax",
    hints=[
        "First make a list of weights, one for each score. Then divide each weight by their sum.",
        "Adding the same number to every score changes no share. Which number would make the largest score 0?",
        "Subtract max(scores) from each score before you divide by the temperature.",
    ],
    cases=[
        Case(
            "softmax([0, 0])",
            [0.5, 0.5],
            "Equal scores get equal shares, and the shares add up to 1.",
            [([1.0, 1.0], "Those are the weights. Divide each by their sum.")],
        ),
        Case(
            "softmax([1, 2, 0])",
            [0.244728, 0.665241, 0.090031],
            "Each weight is math.exp of a score, and the order stays as it was.",
        ),
        Case(
            "softmax([1, 2], temperature=0.5)",
            [0.119203, 0.880797],
            "Divide each score by the temperature, inside math.exp.",
            [([0.377541, 0.622459], "You multiplied by the temperature. A low one should favour the best score.")],
        ),
        Case("softmax([1, 2], temperature=2)", [0.377541, 0.622459], "Divide with /, which keeps the fraction."),
        Case(
            "softmax([-1000, -1001])",
            [0.731059, 0.268941],
            "Only the gaps between the scores matter. Move them all near 0 first.",
            [(Raises(ZeroDivisionError), "Every weight came out as 0. Only the gaps matter, so move the scores up.")],
        ),
        Case(
            "softmax([1000, 0], temperature=0.1)",
            [1.0, 0.0],
            "Only the gaps between the scores matter. Move them so that the largest is 0.",
            [(Raises(OverflowError), "A weight was too large for Python. Move the scores so that none is above 0.")],
        ),
    ],
)

HONEST_ASK = Exercise(
    "honest_ask",
    hints=[
        "Keep the reply in a variable, so that you ask only once. Then loop over HEDGES.",
        "`phrase in text` is true when the text contains the phrase. The phrases are all in lower case.",
        "Return REFUSAL from inside the loop, and the reply only after the loop has ended.",
    ],
    cases=[
        Case(
            'honest_ask("Which city?")',
            "Paris.",
            "A reply with no hedge in it should be returned as it is, after one call to ask_alone.",
            [("paris.", "You returned the lower-case copy. Use it for the search, but return the original.")],
            replies=["Paris."],
        ),
        Case(
            'honest_ask("Which city?")',
            REFUSAL,
            "This reply contains the first phrase in HEDGES, though not at its start.",
            replies=["well, i don't know."],
        ),
        Case(
            'honest_ask("Which city?")',
            REFUSAL,
            "This reply holds a later phrase in HEDGES. Does your loop return before it has tried them all?",
            replies=["as an ai, i never travel."],
        ),
        Case(
            'honest_ask("Which city?")',
            REFUSAL,
            "The reply has capital letters and HEDGES has none. Search a lower-case copy of the reply.",
            replies=["I'm not sure."],
        ),
        Case(
            'honest_ask("Which river?")',
            "Which river?",
            "Hand the question that you were given to ask_alone.",
            look='model.calls[0][-1]["content"]',
            about="the last message that the model was sent",
            replies=["The Seine."],
        ),
    ],
    sample=Case('honest_ask("Which city?")', None, "", replies=["Paris."]),
)

TWO_DOCS = 'docs = make_docs("Cats: They purr.", "Dogs: They bark.")'


def in_order(*parts: str) -> Where:
    """A prompt that holds these parts in this order. A stray newline at the end decides replay, not the check."""

    def test(got: str) -> bool:
        places = [got.find(part) for part in parts]
        return min(places) >= 0 and places == sorted(places)

    return Where("a string with these parts in this order", test)


BUILD_PROMPT = Exercise(
    "build_prompt",
    hints=[
        "Collect the parts in a list: one string for each document, then one for the question.",
        r'"\n\n".join(parts) puts a blank line between the parts, and none at the end.',
    ],
    cases=[
        Case('build_prompt("Why?", [])', in_order("Question: Why?"), 'The question needs "Question: " before it.'),
        Case(
            'build_prompt("Who barks?", docs)',
            in_order("Cats: They purr.", "Dogs: They bark.", "Question: Who barks?"),
            'Every document should be there, in order, as "title: text".',
            [
                (when(lambda got: "{" in got), "A whole dict went into the prompt. Take its title and its text."),
                (when(lambda got: got.startswith("Question")), "The question goes last, where the reply will begin."),
                (when(lambda got: "Cats" not in got and "purr" in got), "The titles are missing."),
            ],
            setup=TWO_DOCS,
        ),
        Case(
            'build_prompt("Who barks?", docs)',
            Where("a blank line after each document", lambda got: "purr.\n\n" in got and "bark.\n\n" in got),
            r'A blank line takes two newlines: "\n\n".',
            setup=TWO_DOCS,
        ),
    ],
    sample=Case('build_prompt("Who barks?", docs)', None, "", setup=TWO_DOCS),
)

PROMPT_COST = Exercise(
    "prompt_cost",
    hints=[
        "First the words in all, then the tokens, then the money.",
        "`return a, b` returns two values as a pair, called a tuple. round(x) gives the nearest whole number.",
    ],
    cases=[
        Case(
            "prompt_cost(1000, 500, 2.0, 3.0)",
            (1_000_000, 3.0),
            "There are 1,000 times 500 words, and each word is 2 tokens.",
            [
                ((1_000_000, 3_000_000.0), "The price is for a million tokens, not for one."),
                ((3.0, 1_000_000), "The tokens come first in the pair, and the dollars second."),
            ],
        ),
        Case(
            "prompt_cost(1, 3, 1.3, 1_000_000)",
            (4, 4.0),
            "3.9 tokens should be rounded to the nearest whole number, before you work out the price.",
            [((3, 3.0), "int() cuts the fraction off. round() goes to the nearest whole number.")],
        ),
        Case(
            "prompt_cost(3, 100, 1.0, 1.0)",
            (300, 0.0003),
            "A small prompt costs a fraction of a cent. Do not round the dollars, and divide with / rather than //.",
        ),
        Case(
            "prompt_cost(10_000, 1000, 1.0, dollars_per_million=500.0)",
            (10_000_000, 5000.0),
            "The price is for exactly a million tokens.",
        ),
    ],
)

EXERCISES = [SOFTMAX, HONEST_ASK, BUILD_PROMPT, PROMPT_COST]
