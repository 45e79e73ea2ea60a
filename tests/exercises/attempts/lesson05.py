ATTEMPTS = {
    "write_grounding": [
        r"""def write_grounding():
    rule = f"Quote a passage after EVIDENCE:, then reply after ANSWER:. If you cannot, say {REFUSAL}"
    return rule, [["Pool: It opens at 7.\n\nQuestion: When does it open?", "EVIDENCE: “It opens at 7”\nANSWER: 7"]]""",
        ("and ANSWER: {REFUSAL}", "and say so", "put it in with an f-string"),
        ("and ANSWER: {REFUSAL}", "and ANSWER: REFUSAL", "REFUSAL is a variable"),
        (r"none\nANSWER: {REFUSAL}", r"none\nANSWER: {'REFUSAL'}", "Look at your examples"),
        (r"none\nANSWER: {REFUSAL}", r"Students pay $9.\nANSWER: {9}", "copy words from the passages"),
        ("Zoo: Adults", "Acme: Adults", "another subject"),
        ("rule, [(prompt,", "rule, [(prompt, prompt,", "pair of texts"),
    ],
    "grounded_prompt": [
        """def grounded_prompt(question, docs, examples=(), rule=GROUNDING_RULE):
    texts = [rule, *(text for pair in examples for text in pair), build_prompt(question, docs)]
    roles = ["system"] + ["user", "assistant"] * len(examples) + ["user"]
    return [make_message(role, text) for role, text in zip(roles, texts)]""",
        ('"content": build_prompt(question, docs)', '"content": question', "never reach the model"),
        ('"assistant"', '"user"', "then an assistant message"),
    ],
    "grounded_rag": [
        """def grounded_rag(question, index, threshold=0.35, rule=GROUNDING_RULE, examples=GROUNDED_EXAMPLES):
    hits = retrieve(question, index, 3)
    if any(score >= threshold for score, _ in hits):
        messages = grounded_prompt(question, [doc for _, doc in hits], rule=rule, examples=examples)
        evidence, answer = split_reply(ask(messages))
        return answer
    return REFUSAL""",
        ("not hits or ", "", "no hits[0]"),
        (
            "    if not hits",
            "    hits and hits[0].score < threshold and ask(question)\n    if not hits",
            "gate comes first",
        ),
        ("score < threshold", "score <= threshold", "equal to the threshold"),
        (", examples, rule))", "))", "examples are missing"),
        ("split_reply(reply)[1]", "reply", "the answer alone"),
    ],
    "choose_threshold": [
        """def choose_threshold(answerable, unanswerable, candidates):
    pairs = [(len([s for s in answerable if s < t] + [s for s in unanswerable if s >= t]), t) for t in candidates]
    return min(pairs)[1]""",
        ("sorted(candidates)", "candidates", "lowest should win"),
        (" + let_through", "", "both kinds"),
        ("score >= threshold", "score > threshold", "equal to the threshold"),
    ],
    "is_correct": [
        """def is_correct(answer, expected):
    expected = f"{expected}".strip()
    if expected == "" or is_refusal(answer):
        return expected == "" and is_refusal(answer)
    read = numbers_in if numbers_in(expected) else terms
    return all(part in read(answer) for part in read(expected)) and not contradicts(answer, expected)""",
        ("set(numbers_in(expected)) <= set(numbers_in(answer))", "expected in answer", "Compare numbers"),
        ("if is_refusal(answer) or", "if answer == REFUSAL or", "A refusal is wrong"),
        (" or contradicts(answer, expected):", ":", "the unit is wrong"),
        ("or contradicts(answer, expected):", "or contradicts(expected, answer):", "Check the order"),
        ("= str(expected)", '= str(expected or "")', "0 is an answer"),
        ("return is_refusal(answer)", "return True", "only a refusal"),
    ],
    "cite": [
        """def cite(answer, docs):
    wanted = set(terms(answer))
    pairs = [(d["id"], s) for d in docs for s in split_sentences(d["text"])]
    pairs = [p for p in pairs if all(n in numbers_in(p[1]) for n in numbers_in(answer))]
    pairs.sort(key=lambda p: len(wanted - set(terms(p[1]))))
    if wanted and pairs and not is_refusal(answer) and 2 * len(wanted - set(terms(pairs[0][1]))) <= len(wanted):
        return pairs[0]""",
        ("if has_numbers and ", "if ", "number does not"),
        ("shared >= len(wanted) / 2 and ", "", "at least half"),
        ("shared > most", "best is None", "not the first"),
    ],
}
