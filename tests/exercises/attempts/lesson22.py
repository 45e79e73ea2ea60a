ATTEMPTS = {
    "answer_call": [
        """def answer_call(request_id, params, tools):
    if params.get("name") not in list(tools):
        return rpc_error(request_id, INVALID_PARAMS, "No such tool.")
    match params.get("arguments"):
        case {"input": str(text)}:
            said = run_tool(params["name"], text, tools)
        case _:
            said = "error: the input is missing"
    return rpc_result(request_id, text_result(said, said[:5] == "error"))""",
        ('text.startswith("error")', "False", "isError true"),
        ("not isinstance(name, str) or ", "", "any JSON"),
        ('rpc_error(request_id, INVALID_PARAMS, f"Unknown tool: {name}")', "rpc_result(request_id, {})", "No tool ran"),
    ],
    "answer_line": [
        """def answer_line(line, tools):
    import json
    try:
        message = json.loads(line)
    except json.JSONDecodeError as error:
        return rpc_error(None, PARSE_ERROR, str(error))
    match message:
        case {"method": str(method), "id": number}:
            if version_error(message):
                return version_error(message)
            if method == "tools/call":
                return answer_call(number, message["params"], tools)
            found = listings(tools).get(method)
            return rpc_result(number, found) if found else rpc_error(number, METHOD_NOT_FOUND, method)
        case {"method": str()}:
            return None
    return rpc_error(message.get("id") if type(message) is dict else None, INVALID_REQUEST, "Bad request.")""",
        ('"id" not in request', 'not request.get("id")', "0 is an id"),
        ("except ValueError", "except KeyError", "One bad line"),
        ("error := version_error(request)", "error := None", "version_error"),
    ],
    "send_request": [
        """def send_request(server, number, method, params):
    import json
    try:
        server.stdin.write(json.dumps(rpc_request(number, method, params)) + "\\n")
        server.stdin.flush()
    except OSError:
        raise ConnectionError("The server has stopped.")
    reply = {}
    while reply.get("id") != number:
        line = server.stdout.readline()
        if not line:
            raise ConnectionError("The server has stopped.")
        reply = json.loads(line)
    if "error" in reply:
        raise RuntimeError(reply["error"]["message"])
    return reply["result"]""",
        (", flush=True", "", "flush it"),
        ('if reply.get("id") == number:', 'if "result" in reply:', "Pass over"),
        ("except OSError", "except KeyError", "dead server"),
    ],
    "remote_tools": [
        """def remote_tools(request):
    tools = {}
    for tool in request("tools/list", {})["tools"]:
        names = tool["inputSchema"].get("required") or []
        def use(text, name=tool["name"], names=names):
            result = request("tools/call", {"name": name, "arguments": {key: text for key in names}})
            lines = [block["text"] for block in result["content"] if "text" in block]
            return "error: " * bool(result.get("isError")) + "\\n".join(lines)
        use.__doc__ = tool.get("description", "")
        if len(names) < 2:
            tools[tool["name"]] = use
    return tools""",
        ("function_for(tool: Json, required: list[str])", "function_for(*_)", "the last tool"),
        ("len(required) <= 1", "True", "Leave out"),
        ('call.__doc__ = tool.get("description")', "pass", "__doc__"),
    ],
}
