"""Lesson 22: how do agents share tools?"""

import json
from typing import Any

from groundup.checks.spec import Case, Exercise, Raises, Where, when
from groundup.reference import listings, rpc_error, rpc_request, rpc_result, text_result

SHOUT = '{"shout": str.upper}'


def error(request_id: object, code: int) -> Where:
    """Any wording will do."""
    under = "no id" if request_id is None else f"the id {request_id!r}"
    return Where(
        f"an rpc_error with the code {code}, some message, and {under}",
        lambda got: (words := got["error"]["message"]).strip() and got == rpc_error(request_id, code, words),
    )


def failed(request_id: object, words: str) -> Where:
    def test(got: Any) -> bool:
        text = got["result"]["content"][0]["text"]
        return words in text.lower() and got == rpc_result(request_id, text_result(text, True))

    return Where(f"a result that has failed, and whose text mentions {words}", test)


IS_RESULT, IS_ERROR = when(lambda got: "result" in got), when(lambda got: "error" in got)

ANSWER_CALL = Exercise(
    "answer_call",
    hints=[
        "A client may send anything, so read params with .get, and test each value with isinstance before you use it.",
        "There are three ways out: rpc_error for the name, a failed result for the input, and what run_tool says.",
        "A result is rpc_result(request_id, text_result(text, failed)).",
    ],
    cases=[
        Case(
            f'answer_call(1, {{"name": "shout", "arguments": {{"input": "hi"}}}}, {SHOUT})',
            rpc_result(1, text_result("HI", False)),
            "Run the tool that is named, from `tools`, and wrap its text twice: text_result, then rpc_result.",
        ),
        Case(
            'answer_call("b", {"name": "number", "arguments": {"input": "six"}}, {"number": int})',
            failed("b", "invalid literal"),
            "A tool that raises gives a result with isError true, so that the model can read why.",
        ),
        Case(
            f'answer_call(3, {{"name": "whisper", "arguments": {{"input": "hi"}}}}, {SHOUT})',
            error(3, -32602),
            "An unknown tool is the error INVALID_PARAMS, under the request's id.",
            [(IS_RESULT, "No tool ran, so there is no result. An unknown tool is an rpc_error.")],
        ),
        Case(
            'answer_call(8, {"name": "echo", "arguments": {"input": "no error"}}, {"echo": str})',
            rpc_result(8, text_result("no error", False)),
            'A result has failed only if it starts with "error". This one just mentions the word.',
        ),
        Case(f"answer_call(4, {{}}, {SHOUT})", error(4, -32602), "The name may be missing. Use params.get."),
        Case(
            f'answer_call(5, {{"name": ["shout"]}}, {SHOUT})',
            error(5, -32602),
            "A name that is no str is an unknown tool.",
            [
                (
                    Raises(TypeError, "unhashable"),
                    "The name may be any JSON. Check that it is a str before you look it up.",
                )
            ],
        ),
        Case(
            f'answer_call(6, {{"name": "shout"}}, {SHOUT})',
            failed(6, "input"),
            'With no "arguments", the result has failed, and says that it needs an input.',
            [(IS_ERROR, "A model could mend a bad input, so that is a failed result, and not an rpc_error.")],
        ),
        Case(
            'answer_call(7, {"name": "echo", "arguments": {"input": 42}}, {"echo": str})',
            failed(7, "input"),
            "The input must be text. Do not run the tool on anything else.",
        ),
    ],
)


def line_case(request: object, expected: object, cause: str, *slips: tuple[object, str]) -> Case:
    line = request if isinstance(request, str) else json.dumps(request)
    return Case(f"answer_line({line!r}, {SHOUT})", expected, cause, slips)


DESCRIBED = listings({"shout": str.upper})
OLD = {"jsonrpc": "2.0", "id": 7, "method": "initialize", "params": {}}

ANSWER_LINE = Exercise(
    "answer_line",
    hints=[
        "json.loads raises ValueError on a line that is not JSON. Catch that, and then take the rules in their order.",
        'A line such as [1] or 5 is good JSON, and no dict. And 0 is a good id, so test `"id" not in request`.',
        'The last three ways out: rpc_result with one of listings(tools); answer_call on request["params"]; rpc_error.',
    ],
    cases=[
        line_case(
            rpc_request(1, "tools/list", {}),
            rpc_result(1, DESCRIBED["tools/list"]),
            "Find the method in listings(tools), and wrap that in rpc_result.",
        ),
        line_case(
            rpc_request(0, "server/discover", {}),
            rpc_result(0, DESCRIBED["server/discover"]),
            "This method is in listings(tools) too.",
            (None, "0 is an id like any other. Only a request with no id at all is a notification."),
        ),
        line_case(
            rpc_request(2, "tools/call", {"name": "shout", "arguments": {"input": "hi"}}),
            rpc_result(2, text_result("HI", False)),
            "Hand this to answer_call, with the request's id and its params.",
        ),
        line_case(
            "hello?",
            error(None, -32700),
            "A line that is not JSON gets PARSE_ERROR, with None for its id.",
            (Raises(ValueError), "One bad line would end the server. Catch the ValueError, and reply."),
        ),
        line_case("[1]", error(None, -32600), "That is JSON, and no dict. It gets INVALID_REQUEST."),
        line_case({"id": 4, "method": 5}, error(4, -32600), "Its method is not text. Reply under its id."),
        line_case({}, error(None, -32600), "It has no method, and that rule comes before the one about the id."),
        line_case(
            {"jsonrpc": "2.0", "method": "notifications/cancelled"},
            None,
            "A notification has no id, and must get no reply.",
        ),
        line_case(OLD, error(7, -32602), "Return what version_error finds, before you look at the method."),
        line_case(rpc_request(8, "tools/dance", {}), error(8, -32601), "Any other method gets METHOD_NOT_FOUND."),
    ],
)

REPLY = '{"id": 1, "result": {"tools": []}}'

SEND_REQUEST = Exercise(
    "send_request",
    hints=[
        "print(json.dumps(...), file=server.stdin, flush=True) writes one line, and sends it at once.",
        "`for line in server.stdout:` reads line by line, and ends if the server has died. json.loads reads each.",
        'A notification has no "id", so use reply.get("id"). There are two places to raise ConnectionError.',
    ],
    cases=[
        Case(
            'send_request(server, 1, "tools/list", {})',
            {"tools": []},
            'Return the "result" of the reply, and not the whole reply.',
            [(Raises(TimeoutError), "End the request with a newline, and flush it, or it is never sent.")],
            setup=f"# a server that will reply {REPLY}\nserver = PretendServer({REPLY})",
        ),
        Case(
            'send_request(server, 5, "tools/call", {"name": "shout"})',
            [rpc_request(5, "tools/call", {"name": "shout"})],
            "Send rpc_request(number, method, params), as JSON on one line.",
            setup='# a server that will reply\nimport json\nserver = PretendServer({"id": 5, "result": {}})',
            look="[json.loads(line) for line in server.received.splitlines()]",
            about="the lines that the server received",
        ),
        Case(
            'send_request(server, 2, "tools/call", {})',
            {"mine": True},
            "Pass over every line whose id is not your number. A notification has no id at all.",
            setup="# a server that sends a notification, then two late replies to other requests, and then ours\n"
            'server = PretendServer({"method": "notifications/progress"}, {"id": 1, "result": {"mine": False}}, '
            '{"id": 3, "error": {"code": -32603, "message": "Late."}}, {"id": 2, "result": {"mine": True}})',
        ),
        Case(
            'send_request(server, 3, "tools/dance", {})',
            Raises(RuntimeError, "No such method."),
            'This reply holds an "error", and no "result". Raise RuntimeError with its message.',
            setup='# a server that will reply with an error, whose message is "No such method."\n'
            'server = PretendServer({"id": 3, "error": {"code": -32601, "message": "No such method."}})',
        ),
        Case(
            'send_request(server, 1, "tools/list", {})',
            Raises(ConnectionError, "The server has stopped."),
            "The lines ran out before the reply came. Raise the ConnectionError.",
            setup="# a server that dies before it replies\nserver = PretendServer()",
        ),
        Case(
            'send_request(server, 1, "tools/list", {})',
            Raises(ConnectionError, "The server has stopped."),
            "Writing to a dead server raises OSError. Catch that, and raise the ConnectionError.",
            setup="# a server that has already died\nserver = PretendServer(has_died=True)",
        ),
    ],
)

SERVER = """# a server's tools: find requires query; clock, with no description, requires nothing; move requires a and b
# Each replies with its name and its arguments, in two blocks of text around a picture. It fails if it is sent "bad".
def request(method, params):
    if method == "tools/list":
        return {"tools": [
            {"name": "find", "description": "Finds.", "inputSchema": {"properties": {"n": {}, "query": {}}, "required": ["query"]}},
            {"name": "move", "description": "Moves.", "inputSchema": {"required": ["a", "b"]}},
            {"name": "clock", "inputSchema": {"type": "object"}},
        ]}
    assert method == "tools/call", f"there is no method called {method}"
    texts = [{"type": "text", "text": str(params[key])} for key in ("name", "arguments")]
    failure = {"isError": True} if "bad" in params["arguments"].values() else {}
    return {"content": [texts[0], {"type": "image", "data": ""}, texts[1]]} | failure"""  # noqa: E501

REMOTE_TOOLS = Exercise(
    "remote_tools",
    hints=[
        'request("tools/list", {})["tools"] is a list of dicts. "required" and "description" may be missing from one.',
        'Each function of yours calls request("tools/call", {"name": ..., "arguments": ...}).',
        "A function that is defined in a loop sees the loop's variable as it is at the end. Write a helper that takes "
        "one tool, and returns its function.",
    ],
    cases=[
        Case(
            "remote_tools(request)",
            Where('a dict with the keys "find" and "clock"', lambda got: got.keys() == {"find", "clock"}),
            "Return a dict with a function under each tool's name. Leave out a tool that requires more than one thing.",
            setup=SERVER,
        ),
        Case(
            'remote_tools(request)["find"]("cats")',
            "find\n{'query': 'cats'}",
            "Send the text under the name that the tool requires. Return only the blocks of text, one on each line.",
            [
                (
                    when(lambda got: got.startswith("clock")),
                    "Every function calls the last tool. Make each one in a helper, so that it keeps its own.",
                )
            ],
            setup=SERVER,
        ),
        Case('remote_tools(request)["clock"]("none")', "clock\n{}", "This tool is sent {}.", setup=SERVER),
        Case(
            'remote_tools(request)["find"]("bad")',
            "error: find\n{'query': 'bad'}",
            'When "isError" is true, put "error: " first, as our own tools do.',
            setup=SERVER,
        ),
        Case(
            'remote_tools(request)["find"].__doc__',
            "Finds.",
            "Set function.__doc__ to the description. That is how protocol_prompt tells the model what it does.",
            [(None, "This function has no `__doc__`. Set function.__doc__ to the tool's description.")],
            setup=SERVER,
        ),
    ],
)

EXERCISES = [ANSWER_CALL, ANSWER_LINE, SEND_REQUEST, REMOTE_TOOLS]
