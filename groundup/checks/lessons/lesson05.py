"""Lesson 05: when should it refuse?"""

from groundup.checks.prompts import EXAMPLES_ARE_PAIRS, IS_RULE_AND_EXAMPLES, holding
from groundup.checks.spec import Case, Exercise, Raises, Where, when
from groundup.reference import GROUNDED_EXAMPLES, GROUNDING_RULE, REFUSAL, split_reply

ONE_DOC = 'docs = make_docs("Cats: They purr.")'
ROLES = '[message["role"] for message in result]'
QUOTATION_MARKS = " \t.\"'“”‘’«»`*"
A_VARIABLE = (
    "Your text has the word REFUSAL, which means nothing to the model. REFUSAL is a variable that holds a sentence. "
    'To put that sentence in, write f before the string, and braces around the name: f"... {REFUSAL}".'
)

GROUNDED_PROMPT = Exercise(
    "grounded_prompt",
    hints=[
        'A message is {"role": ..., "content": ...}. Start a list with the system message.',
        "`for prompt, reply in examples:` adds two messages each time round. The real question is added last.",
    ],
    cases=[
        Case(
            'grounded_prompt("Who purrs?", docs)',
            ["system", "user"],
            "With no examples there are two messages: the rule, as the system, and then the user's prompt.",
            setup=ONE_DOC,
            look=ROLES,
        ),
        Case(
            'grounded_prompt("Who purrs?", docs)',
            Where(
                "GROUNDING_RULE, then the documents and the question",
                lambda got: got[0] == GROUNDING_RULE and "They purr." in got[1] and "Who purrs?" in got[1],
            ),
            "The first message is GROUNDING_RULE, and the last is build_prompt(question, docs).",
            [(when(lambda got: "They purr." not in got[1]), "The documents never reach the model.")],
            setup=ONE_DOC,
            look='[message["content"] for message in result]',
        ),
        Case(
            'grounded_prompt("Who purrs?", docs, [("Q1", "A1"), ("Q2", "A2")])',
            [("user", "Q1"), ("assistant", "A1"), ("user", "Q2"), ("assistant", "A2")],
            "Each example is a user message and then an assistant message.",
            [(when(lambda got: "Who purrs?" in got[0][1]), "The real question must come after the examples.")],
            setup=ONE_DOC,
            look='[(message["role"], message["content"]) for message in result[1:-1]]',
        ),
        Case(
            'grounded_prompt("Who barks?", docs)',
            Where("the documents and the question", lambda got: "They bark." in got and "Who barks?" in got),
            "Build the last message from the question and the documents that you were given.",
            setup='docs = make_docs("Dogs: They bark.")',
            look='result[-1]["content"]',
            about="the last message",
        ),
        Case(
            'grounded_prompt("Who purrs?", docs, rule="Be brief.")',
            "Be brief.",
            "The system message is the argument `rule`. GROUNDING_RULE is only its default.",
            [(Raises(TypeError), "Add rule=GROUNDING_RULE to the end of the `def` line, and use `rule` inside.")],
            setup=ONE_DOC,
            look='result[0]["content"]',
            about="the first message",
        ),
    ],
    sample=Case('grounded_prompt("Who purrs?", docs, [("Q1", "A1")])', None, "", setup=ONE_DOC),
)


def _quotes_or_refuses(examples: list[tuple[str, str]]) -> bool:
    read = [(prompt.partition("Question: ")[0], *split_reply(reply)) for prompt, reply in examples]
    return all(_is_from(evidence, passages) if evidence else answer == REFUSAL for passages, evidence, answer in read)


def _is_from(evidence: str, passages: str) -> bool:
    """Quotation marks, a full stop and where the lines break change nothing."""
    quoted = [line.removeprefix("EVIDENCE:").strip(QUOTATION_MARKS) for line in evidence.splitlines() if line.strip()]
    return all(line and " ".join(line.split()) in " ".join(passages.split()) for line in quoted)


WRITE_GROUNDING = Exercise(
    "write_grounding",
    hints=[
        "Say what a reply should look like, and exactly when to refuse. An f-string can put {REFUSAL} in the rule.",
        "Which question did the assembled prompts get wrong? Invent an example of that kind, on another subject.",
        "End with `return rule, [(prompt, reply)]`. GROUNDED_EXAMPLES[0] shows the form of a pair.",
    ],
    cases=[
        Case("write_grounding()", IS_RULE_AND_EXAMPLES, "Return two things: the rule, and then a list of examples."),
        Case(
            "write_grounding()",
            holding(REFUSAL),
            "The model needs the exact sentence to refuse with. It is in the variable REFUSAL: "
            'put it in with an f-string, as in f"... {REFUSAL}".',
            [(when(lambda got: "REFUSAL" in got), A_VARIABLE)],
            look="result[0]",
            about="the rule",
        ),
        Case(
            "write_grounding()",
            holding("EVIDENCE:", "ANSWER:"),
            "split_reply looks for these two keywords, so the rule must ask for both.",
            look="result[0]",
            about="the rule",
        ),
        *(
            Case("write_grounding()", expected, cause, look="result[1]", about="the examples")
            for expected, cause in [
                (Where("at least one example", bool), "Write one example of your own."),
                (EXAMPLES_ARE_PAIRS, "Each example is a pair of texts: a prompt, and the reply that you want."),
                (
                    Where("a question in each prompt", lambda got: all("Question: " in pair[0] for pair in got)),
                    'An example should look like the real thing: passages, and then "Question: ".',
                ),
                (
                    Where("the sentence in REFUSAL, and not its name", lambda got: "REFUSAL" not in str(got)),
                    f"Look at your examples. {A_VARIABLE}",
                ),
                (
                    Where("replies that quote their passages, or refuse", _quotes_or_refuses),
                    "A model copies what it is shown. After EVIDENCE:, copy words from the passages exactly; "
                    "or else write none there, and {REFUSAL} after ANSWER:.",
                ),
                (
                    Where("examples that do not mention Acme", lambda got: "acme" not in str(got).lower()),
                    "The model may take an example's facts for real ones. Choose another subject.",
                ),
            ]
        ),
    ],
    own_words=True,
)

PETS = 'index = index_documents(make_docs("cat naps", "cat dog", "cat dog fish", "dog barks"))'

GROUNDED_RAG = Exercise(
    "grounded_rag",
    hints=[
        "Begin with hits = retrieve(question, index, top_k=3). The best score is hits[0].score.",
        "An empty list has no hits[0], so test for that first.",
        "grounded_prompt wants documents, not hits: [hit.doc for hit in hits]. The answer is split_reply(reply)[1].",
    ],
    cases=[
        Case(
            'grounded_rag("kitten", index)',
            "It naps.",
            "The best score is 1.0, so the model's reply should be returned. Pass documents, not hits, to the prompt.",
            setup=PETS,
            replies=["It naps."],
        ),
        Case(
            'grounded_rag("kitten", index)',
            "It naps.",
            "Return the answer alone. split_reply, from groundup.reference, parts it from the evidence.",
            setup=PETS,
            replies=["EVIDENCE: cat naps\nANSWER: It naps."],
        ),
        Case(
            'grounded_rag("piano", index)',
            (REFUSAL, 0),
            "The best score is 0, so return REFUSAL.",
            [((REFUSAL, 1), "You refused, but only after calling the model. The gate comes first.")],
            setup=PETS,
            look="result, len(model.calls)",
            about="the result, and how many times the model was asked",
            replies=["A piano has 88 keys."],
        ),
        Case(
            'grounded_rag("kitten", [])',
            REFUSAL,
            "An empty index has nothing to answer from.",
            [(Raises(IndexError), "There is no hits[0] when nothing was retrieved. Check for that first.")],
        ),
        Case(
            'grounded_rag("kitten", index, threshold=1.0)',
            "It naps.",
            "Only the best score counts, and a score equal to the threshold is not below it.",
            setup=PETS,
            replies=["It naps."],
        ),
        Case(
            'grounded_rag("trout", index, threshold=0.9)',
            REFUSAL,
            "The best score is 0.58. Compare it with the threshold argument, not with a fixed number.",
            setup=PETS,
            replies=["It swims."],
        ),
        Case(
            'grounded_rag("kitten", index, threshold=0.9)',
            Where(
                "a prompt with the three nearest passages",
                lambda got: all(text in got for text in ("cat naps", "cat dog fish")) and "barks" not in got,
            ),
            "Retrieve with top_k=3, and send all three, whatever the other two scored.",
            setup=PETS,
            look='model.calls[0][-1]["content"]',
            about="the last message that the model was sent",
            replies=["It naps."],
        ),
        Case(
            'grounded_rag("kitten", index)',
            2 + 2 * len(GROUNDED_EXAMPLES),
            "The worked examples are missing. Pass `examples` to grounded_prompt.",
            setup=PETS,
            look="len(model.calls[0])",
            about="how many messages the model was sent",
            replies=["It naps."],
        ),
        Case(
            'grounded_rag("puppy", index)',
            Where("a prompt with the question", lambda got: "puppy" in got),
            "The question that you were given must reach the model.",
            setup=PETS,
            look='model.calls[0][-1]["content"]',
            about="the last message that the model was sent",
            replies=["It barks."],
        ),
        Case(
            'grounded_rag("kitten", index, rule="Be brief.", examples=[("Q1", "A1")])',
            ["Be brief.", "Q1", "A1"],
            "Hand the arguments `rule` and `examples` on to grounded_prompt.",
            [(Raises(TypeError), "End the `def` line with rule=GROUNDING_RULE, examples=GROUNDED_EXAMPLES.")],
            setup=PETS,
            look='[message["content"] for message in model.calls[0][:-1]]',
            about="the messages before the question",
            replies=["It naps."],
        ),
    ],
    sample=Case('grounded_rag("kitten", index)', None, "", setup=PETS, replies=["It naps."]),
)

CHOOSE_THRESHOLD = Exercise(
    "choose_threshold",
    hints=[
        "For one threshold, count the answerable scores below it, and the unanswerable scores at or above it.",
        "Go through sorted(candidates), and replace your best only when the count is strictly smaller.",
    ],
    cases=[
        Case(
            "choose_threshold([0.8], [0.2], [0.1, 0.5, 0.9])",
            0.5,
            "Only 0.5 makes no mistake. Return the threshold with the fewest.",
            [
                (0.1, "0.1 lets the unanswerable question through. Count both kinds of mistake, and take the fewest."),
                (0, "That is the number of mistakes. Return the threshold that made them."),
            ],
        ),
        Case("choose_threshold([0.8], [0.2], [0.6, 0.4, 0.5])", 0.4, "These tie, so the lowest should win."),
        Case(
            "choose_threshold([0.5], [0.3], [0.3, 0.5, 0.7])",
            0.5,
            "A score equal to the threshold passes the gate, whichever kind of question it is.",
        ),
        Case(
            "choose_threshold([0.3, 0.4, 0.9], [0.1, 0.6], candidates=[0.0, 0.2, 0.7])",
            0.2,
            "0.2 makes one mistake and 0.7 makes two. Add the two kinds of mistake together.",
        ),
    ],
    optional=True,
)

IS_CORRECT = Exercise(
    "is_correct",
    hints=[
        "Take the docstring's rules in order, each as an `if` that returns.",
        "set(a) <= set(b) is true when everything in a is also in b.",
        "Begin with expected = str(expected). Test is_refusal and contradicts before you compare numbers or terms.",
    ],
    cases=[
        Case('is_correct("It is $75.", "75")', True, "The expected number is among the answer's numbers."),
        Case('is_correct("It is $175.", "75")', False, '"75" is inside the text "175". Compare numbers, not text.'),
        Case('is_correct("$1,200.00", "1200")', True, "These are one number, spelt two ways. numbers_in reads both."),
        Case('is_correct("three", "3 days")', True, "When a number is expected, the words around it may be left out."),
        Case('is_correct("10 am", "10 to 3")', False, "Every expected number must be there, not just one of them."),
        Case('is_correct("On Fridays.", "friday")', True, "With no number expected, compare the terms of the two."),
        Case('is_correct("The south lot.", "north lot")', False, "Every expected term must be there."),
        Case('is_correct(REFUSAL, "")', True, "An empty `expected` means that refusing is right."),
        Case('is_correct("Paris.", "")', False, "An empty `expected` means that only a refusal is right."),
        Case(
            'is_correct(REFUSAL + " Try form 75.", "75")',
            False,
            "A refusal is wrong even if it happens to hold the number. Use is_refusal, which allows for what follows.",
        ),
        Case(
            'is_correct("12 months", "12 weeks")',
            False,
            "The number is right and the unit is wrong. Return False if contradicts(answer, expected). "
            "It comes from groundup.reference.",
        ),
        Case(
            'is_correct("12 months, for everyone.", "12 weeks")',
            False,
            "The unit is wrong here too. Check the order: contradicts(answer, expected).",
        ),
        Case('is_correct("45 days", 45)', True, "Here `expected` is a number, not text. Begin with str(expected)."),
        Case('is_correct("It costs $0.", 0)', True, "The number 0 is an answer. Only empty text asks for a refusal."),
        Case('is_correct("Friday", "friday")', True, "The answer may have exactly the expected terms, and no others."),
        Case(
            'is_correct("The northern lot.", "north")',
            False,
            '"north" is inside the text "northern". Compare terms, not text.',
        ),
        Case('is_correct("The lot to the north.", "north lot")', True, "The terms may come in any order, and apart."),
        Case('is_correct(REFUSAL, " ")', True, "An `expected` that holds only spaces is empty too. Strip it."),
    ],
)

NOTES = 'docs = make_docs("Dogs bark. Hotels cost $180 a night.", "Hotels abroad cost $260 a night.")'

CITE = Exercise(
    "cite",
    hints=[
        'Use two loops: over the documents, and over split_sentences(doc["text"]).',
        "With wanted = set(terms(answer)), a sentence shares len(wanted & set(terms(sentence))) of them.",
        "Keep the best pair so far, starting from None. Replace it if a sentence passes both tests and shares more.",
    ],
    cases=[
        Case(
            'cite("Dogs bark.", docs)',
            ("a", "Dogs bark."),
            "Return the document's id and the one sentence, as a tuple.",
            [(when(lambda got: "Hotels" in got[1]), "That is the whole text. Cut it with split_sentences.")],
            setup=NOTES,
        ),
        Case(
            'cite("Hotels cost $999 a night.", docs)',
            None,
            "The words match but the number does not. A sentence must hold all of the answer's numbers.",
            setup=NOTES,
        ),
        Case(
            'cite("Dogs love to swim in lakes.", docs)',
            None,
            "One shared term out of six is not support. It takes at least half.",
            setup=NOTES,
        ),
        Case(
            'cite("Hotels abroad cost more.", docs)',
            ("b", "Hotels abroad cost $260 a night."),
            "Two sentences qualify. Return the one that shares the most terms, not the first.",
            setup=NOTES,
        ),
        Case(
            'cite("Hotels vary.", docs)',
            ("a", "Hotels cost $180 a night."),
            "Exactly half is enough, and the earlier sentence wins a tie.",
            setup=NOTES,
        ),
        Case("cite(REFUSAL, make_docs(REFUSAL))", None, "A refusal claims nothing, so nothing supports it."),
        Case(
            'cite("Cats sleep outside.", docs)',
            None,
            "One term of three is less than half. Divide with /, not //.",
            setup='docs = make_docs("Cats purr.")',
        ),
        Case(
            'cite("Cats sleep.", docs)',
            ("a", "Cats purr."),
            "Look in the documents that you were given.",
            setup='docs = make_docs("Cats purr.")',
        ),
        Case(
            'cite("?", docs)',
            None,
            "An answer with no terms claims nothing. A sentence must share at least one.",
            setup=NOTES,
        ),
    ],
    optional=True,
)

EXERCISES = [GROUNDED_PROMPT, WRITE_GROUNDING, GROUNDED_RAG, CHOOSE_THRESHOLD, IS_CORRECT, CITE]
