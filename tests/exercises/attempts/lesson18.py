ATTEMPTS = {
    "route_by_rule": [
        """def route_by_rule(question):
    words = question.split()
    counts_down = "days" in words and ("until" in words or "left" in words)
    return "calculate" if counts_down or any(word.lstrip("$")[:1].isdigit() for word in words) else "lookup"
""",
        ("[ $]", "", "in a code"),
        ("[ $]", " ", "quantity too"),
        (" (until|from today|.*before)", "", "Not every question"),
    ],
    "calculator_specialist": [
        """def calculator_specialist(task):
    match parse_response(ask(calculator_prompt(task), stop=list(STOP))):
        case ToolCall(name, text):
            return run_tool(name, text)
    return "error" """,
        ('"error: the calculator specialist used no tool"', "action.text", "in its head"),
        ("not isinstance(action, ToolCall)", "False", "An Answer has no name"),
        ("not isinstance(action, ToolCall)", "action != ToolCall", "did ask for a tool"),
        ("run_tool(action.name, action.input)", "calculate(action.input)", "any of the tools"),
        ("run_tool(action.name, action.input)", "action.input", "Hand it to run_tool"),
        ("ask(calculator_prompt(task), stop=STOP)", "ask(calculator_prompt(task))", "Without stop"),
        ("ask(calculator_prompt(task),", "ask(task,", "worked examples"),
    ],
    "route": [
        """def route(question):
    reply = ask(router_prompt(question), max_tokens=20)
    for word in reply.split():
        if word.strip("*.,:!'`").casefold() == "calculate":
            return "calculate"
        break
    return "lookup" """,
        (".lower()", "", "Capitals"),
        ('words[:1] == ["calculate"]', '"calculate" in words', "Only the first word"),
        ('words[:1] == ["calculate"]', 'words[0] == "calculate"', "no first word"),
        ('else "lookup"', "else words[0]", "neither word"),
        ('r"[a-z]+"', 'r"[^ ]+"', "without the punctuation"),
        (", max_tokens=20)", ")", "will not stop"),
    ],
    "coordinate": [
        """def coordinate(question, team):
    log = [Handover("router", question, team["router"](question))]
    is_sum = log[0].reply == "calculate"
    if is_sum:
        log.append(Handover("reworder", question, team["reworder"](question)))
    task = log[-1].reply if is_sum else question
    answer = fact = team["retrieval"](task)
    log.append(Handover("retrieval", task, fact))
    if is_sum and (fact == "" or is_refusal(fact)):
        answer = REFUSAL
    elif is_sum:
        task = calculator_task(fact, question)
        log.append(Handover("calculator", task, team["calculator"](task)))
        answer = NO_SUM + fact if log[-1].reply[:5] == "error" else log[-1].reply
    return TeamRun(answer=answer, handovers=log)""",
        ('hand_to("router", question)', 'team["router"](question)', "member too"),
        ('hand_to("reworder", question))', 'hand_to("reworder", question) and question)', "reworded question"),
        ("calculator_task(fact, question))", "calculator_task(fact, handovers[1].reply))", "never reached"),
        ("not fact or is_refusal(fact)", "False", "not a fact"),
        ("or is_refusal(fact)", "or fact == REFUSAL", "add words"),
        ("not fact or ", "", "was empty"),
        ("NO_SUM + fact if", "fact if", "price of six"),
        ('result.startswith("error")', "False", "meant for the coordinator"),
        ('!= "calculate"', '== "lookup"', "Any router"),
    ],
}
