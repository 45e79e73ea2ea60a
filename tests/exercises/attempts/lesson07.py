ATTEMPTS = {
    "opening_messages": [
        """def opening_messages(question, tools, lessons=(), rule=PROTOCOL_RULE, examples=TOOL_EXAMPLES):
    messages = [make_message("system", protocol_prompt(tools, rule))]
    for asked, *turns in [each for each in examples if all(name in tools for name in tools_used(each))]:
        messages.append(make_message("user", question_text(asked)))
        while turns:
            messages.append(make_message("assistant", turns.pop(0)))
            if turns:
                messages.append(result_message(turns.pop(0), asked))
    return messages + [make_message("user", question_text(question, lessons))]""",
        ("result_message(text, example[0])", "result_message(text, question)", "own question"),
        ("tools_used(example) <= set(tools)", "True", "leave it out"),
        ("question_text(example[0])", "question_text(example[0], lessons)", "to nothing else"),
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
}
