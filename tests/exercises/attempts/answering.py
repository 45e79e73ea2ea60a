"""Lessons 05 to 08."""

ATTEMPTS = {
    "grounded_prompt": [
        """def grounded_prompt(question, docs, examples=()):
    texts = [GROUNDING_RULE, *(text for pair in examples for text in pair), build_prompt(question, docs)]
    roles = ["system"] + ["user", "assistant"] * len(examples) + ["user"]
    return [make_message(role, text) for role, text in zip(roles, texts)]""",
        ('"content": build_prompt(question, docs)', '"content": question', "never reach the model"),
        ('"assistant"', '"user"', "then an assistant message"),
    ],
    "grounded_rag": [
        """def grounded_rag(question, index, threshold=0.35):
    hits = retrieve(question, index, 3)
    if any(score >= threshold for score, _ in hits):
        return ask(grounded_prompt(question, [doc for _, doc in hits], examples=GROUNDED_EXAMPLES))
    return REFUSAL""",
        ("not hits or ", "", "no hits[0]"),
        (
            "    if not hits",
            "    hits and hits[0].score < threshold and ask(question)\n    if not hits",
            "gate comes first",
        ),
        ("score < threshold", "score <= threshold", "equal to the threshold"),
        (", GROUNDED_EXAMPLES))", "))", "examples are missing"),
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
        ("or contradicts(answer, expected):", "or numbers_in(expected) and contradicts(answer, expected):", "is yes"),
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
    "get_current_date": [
        'def get_current_date():\n    return f"{today():%Y-%m-%d}"',
        (".isoformat()", "", "date object"),
        ("today().isoformat()", '"2027-07-04"', "each time"),
    ],
    "days_until": [
        """def days_until(text):
    try:
        return f"{parse_date(text, today()).toordinal() - today().toordinal()}"
    except ValueError as problem:
        return "error: " + str(problem)""",
        ("return str(", "return (", "has to return text"),
        ("target - today()", "today() - target", "wrong way round"),
        ("except ValueError", "except KeyError", "escaped"),
    ],
    "calculate": [
        """def calculate(expression):
    try:
        value = evaluate_arithmetic(expression)
    except Exception as problem:
        return "error: %s" % problem
    return format_number(value)""",
        ("return format_number(", "return (", "has to return text"),
        ("except ValueError", "except KeyError", "escaped"),
        ("return format_number(", "return str(", "drop the zeros"),
    ],
    "parse_response": [
        r"""def parse_response(text):
    text = tidy_reply(text)
    found = re.search(r"^TOOL:(.*)(?:\nINPUT:(.*))?|^ANSWER:((?s:.*))", text, re.MULTILINE)
    if not found:
        return Answer(text)
    return Answer(found[3].strip()) if found[1] is None else ToolCall(found[1].strip(), (found[2] or "").strip())""",
        ("in enumerate(lines)", "in reversed(list(enumerate(lines)))", "model invented"),
        ("lines[number:]", "[line]", "end of the reply"),
        (' if number + 1 < len(lines) else ""', "", "no next line"),
        ("= tidy_reply(text)", "= text", "decorate"),
    ],
    "run_tool": [
        """def run_tool(name, tool_input, tools=TOOLS):
    try:
        return f"{tools[name](tool_input)}"
    except Exception as problem:
        return f"error: {problem!r}; the tools are {list(tools)}" """,
        ("except Exception", "except ValueError", "Catch every kind"),
        ("{', '.join(tools)}", "", "lists the tools"),
        ("return str(", "return (", "into a string"),
    ],
    "one_step_agent": [
        """def one_step_agent(question, tools=TOOLS):
    messages = opening_messages(question, tools)
    for turn in range(2):
        reply = ask(messages, stop=STOP)
        match parse_response(reply):
            case Answer(text):
                return text
            case ToolCall(name, given) if turn == 0:
                messages.append(make_message("assistant", reply))
                messages.append(result_message(run_tool(name, given, tools), question))""",
        ('{"role": "assistant", "content": reply}, ', "", "model's own reply"),
        (", stop=STOP)", ")", "invent the result"),
        ("action.input, tools)", "action.input)", "default tools"),
    ],
    "run_agent": [
        """def run_agent(question, max_steps=5, *, tools=TOOLS, lessons=(), temperature=0.0, seed=0, **options):
    steps = []
    while len(steps) < max_steps:
        messages = opening_messages(question, tools, lessons, **options)
        for step in steps:
            messages.append(make_message("assistant", up_to_call(step.reply)))
            messages.append(result_message(step.result, question, lessons))
        reply = ask(messages, seed=seed, temperature=temperature, stop=list(STOP))
        action = parse_response(reply)
        if type(action) is Answer:
            return Run(action.text, steps + [Step(reply, action, None)], "answered")
        steps.append(Step(reply, action, run_tool(*action, tools)))
    return Run(None, steps, "step_limit")""",
        ('"content": up_to_call(reply)', '"content": reply', "invented answer"),
        ("steps.append(Step(reply, action))", "pass", "a step too"),
        ("range(max_steps)", "range(max_steps + 1)", "more often"),
        (", seed=seed", "", "every call of ask"),
    ],
    "remember": [
        """def remember(entry):
    parts = [part.strip() for part in entry.split("=", 1)]
    if len(parts) < 2 or "" in parts:
        return "error"
    FACTS.put(parts[0].lower(), parts[1])
    return "saved " + parts[0].lower() + "=" + parts[1]""",
        ('key, _, value = entry.partition("=")', 'key, value = entry.split("=")', "only at the first"),
        ("\n    FACTS.put(key, value)", "", "Nothing reached FACTS"),
        (".lower()", "", "lower case"),
    ],
    "recall": [
        """def recall(key):
    return FACTS.to_dict().get(key.lower().strip(), f"error: try one of {list(FACTS.to_dict())}")""",
        ("key not in facts", "False", "Check first"),
        (".lower()", "", "lower case"),
    ],
    "search_docs": [
        r"""def search_docs(query, library, threshold=0.35):
    if all(hit.score < threshold for hit in retrieve(query, library.vector_index)):
        return NOTHING_FOUND
    return "\n".join([full_text(doc) for _, doc in hybrid_search(query, *library)])""",
        ("full_text(hit.doc)", 'hit.doc["text"]', "titles are missing"),
        ("retrieve(query, library.vector_index,", "hybrid_search(query, *library,", "not the hybrid score"),
        ("not nearest or ", "", "no first hit"),
    ],
    "rag_agent": [
        """from functools import partial
def rag_agent(question, library, tools=TOOLS, **settings):
    return run_agent(question, tools=dict(search_docs=partial(search_docs, library=library)) | tools, **settings)""",
        ('"search_docs": search,', '"search_docs": search_docs,', "without a library"),
        ("search_docs(query,", "search_docs(question,", "its own input"),
        (", **tools}", "}", "keep the other tools"),
        (", **settings)", ")", "never reached"),
    ],
    "evaluate_system": [
        """def evaluate_system(system, questions):
    def one(item):
        try:
            answer = system(item["question"])
            return Result(item, answer, bool(answer) and is_correct(answer, item["expected"]))
        except Exception as error:
            return Result(item, answer=None, correct=False, error=f"{error}")
    return list(map(one, questions))""",
        ('system(item["question"])', "system(item)", "answer key"),
        ("except Exception", "except KeyError", "ended the whole run"),
        ("answer is not None and ", "", "not an error"),
    ],
    "wilson_interval": [
        """def wilson_interval(correct, total, z=1.96):
    if not total:
        return 0, 1
    half = z * (correct * (total - correct) / total + z * z / 4) ** 0.5
    return tuple((correct + z * z / 2 + sign * half) / (total + z * z) for sign in (-1, 1))""",
        (") / scale)", "))", "divided by the scale"),
        ("total == 0", "False", "before you divide"),
    ],
}
