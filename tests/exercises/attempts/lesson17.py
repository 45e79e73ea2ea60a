ATTEMPTS = {
    "tool_schema": [
        """def tool_schema(function):
    parameters = list(signature(function).parameters.values())
    unknown = [p.name for p in parameters if JSON_TYPES.get(p.annotation) is None]
    if unknown:
        raise TypeError(f"no type for {unknown}")
    schema = dict(type="object", properties={p.name: dict(type=JSON_TYPES[p.annotation]) for p in parameters})
    schema["required"] = [p.name for p in parameters if p.default == p.empty]
    schema["additionalProperties"] = False
    return dict(name=function.__name__, description=getdoc(function) or "", input_schema=schema)""",
        ("JSON_TYPES[parameter.annotation]}", "parameter.annotation.__name__}", "its own names for types"),
        ('(function) or ""', "(function)", "With no docstring"),
        ("parameter.default is parameter.empty", "True", "may leave it out"),
        ("parameter.default is parameter.empty", "parameter.default in (parameter.empty, False)", "like any other"),
        ("parameter.default is parameter.empty", "not parameter.default", "so it is required"),
        ("raise TypeError(", "raise ValueError(", "Raise TypeError"),
    ],
    "tool_result": [
        """def tool_result(call, functions):
    reply = dict(type="tool_result", tool_use_id=call["id"])
    try:
        for function in functions:
            if function.__name__ == call["name"]:
                for flaw in schema_flaws(call["input"], tool_schema(function)["input_schema"]):
                    raise TypeError(flaw)
                reply["content"] = f"{function(**call['input'])}"
                return reply
        raise LookupError("Choose from " + " or ".join(function.__name__ for function in functions))
    except Exception as error:
        reply.update(content=str(error), is_error=True)
        return reply""",
        ('str(function(**call["input"]))', 'function(**call["input"])', "must be a string"),
        ('function(**call["input"])', 'function(call["input"])', "whole dict"),
        ('function(**call["input"])', 'function(*call["input"].values())', "in any order"),
        ('problem, "is_error": True', "problem", 'needs "is_error"'),
        ("except Exception", "except ValueError", "Catch any Exception"),
        ("if flaws:", "if False:", "does not enforce annotations"),
    ],
    "run_native_agent": [
        """def run_native_agent(question, functions, max_steps=5, examples=(), **settings):
    history, status = list(examples) + [dict(role="user", content=question)], "step_limit"
    while max_steps > 0:
        max_steps -= 1
        content, reason = ask_with_tools(history, list(map(tool_schema, functions)), **settings)
        history = history + [dict(role="assistant", content=content)]
        if reason != "tool_use":
            status = "answered" if reason == "end_turn" else reason
            break
        results = [tool_result(block, functions) for block in content if block["type"] == "tool_use"]
        history = history + [dict(role="user", content=results)]
    return Conversation(text_of(content) if status == "answered" else None, history[len(examples):], status)""",
        ("[tool_schema(function) for function in functions]", "functions", "takes schemas"),
        ('"content": turn.content}', '"content": text_of(turn.content)}', "list of blocks"),
        ("for call in calls]", "for call in calls[:1]]", "Answer both"),
        ('"content": turn.content}', '"content": [b for b in turn.content if "thinking" not in b]}', "back whole"),
        (' if block["type"] == "tool_use"]', "]", "Not every block"),
        ('== "end_turn"', '!= "tool_use"', "stopped short"),
        ("range(max_steps)", "range(max_steps + 1)", "After max_steps"),
        ("turn = ask_with_tools([*examples, *messages]", "turn = ask_with_tools(messages", "examples first"),
    ],
}
