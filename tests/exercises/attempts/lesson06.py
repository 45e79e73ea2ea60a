ATTEMPTS = {
    "write_protocol": [
        '''def write_protocol():
    return """Ask for a tool like this, and wait for its RESULT.
    TOOL: calculate
    INPUT: 2 + 2
    Then finish like this.
    ANSWER: 4"""''',
        (r'''else:\n"''', '''else: "''', "Begin a line with TOOL:"),
        ("ANSWER: the result", "the result", "so that it can finish"),
        ("its RESULT comes", "it comes", "in capitals"),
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
        """def one_step_agent(question, tools=TOOLS, rule=PROTOCOL_RULE):
    messages = [make_message("system", protocol_prompt(tools, rule)), make_message("user", question_text(question))]
    for turn in range(2):
        reply = ask(messages, stop=STOP)
        match parse_response(reply):
            case Answer(text):
                return text
            case ToolCall(name, given) if turn == 0:
                messages.append(make_message("assistant", up_to_call(reply)))
                messages.append(result_message(run_tool(name, given, tools), question))""",
        ('{"role": "assistant", "content": up_to_call(reply)}, ', "", "model's own reply"),
        (", stop=STOP)", ")", "invent the result"),
        ("action.input, tools)", "action.input)", "default tools"),
        ("up_to_call(reply)", "reply", "guess must not go back"),
    ],
}
