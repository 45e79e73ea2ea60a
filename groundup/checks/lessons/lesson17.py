"""Lesson 17: can a model call a function in its own way?"""

import re
from typing import Any

from groundup.checks.spec import Case, Exercise, Raises, Where, when
from groundup.models.blocks import Block, Turn
from groundup.state.errors import GroundupError

HALVE = 'def halve(n: int):\n    """Halves n."""\n    return n / 2'
DIVIDE = "def divide(a: int, b: int = 2):\n    return a / b"
NOTE = "# note(n: int) is a tool that takes one whole number.\nseen = []\ndef note(n: int):\n    seen.append(n)"


def _inputs(properties: dict[str, str], required: list[str]) -> dict[str, Any]:
    typed = {name: {"type": kind} for name, kind in properties.items()}
    return {"type": "object", "properties": typed, "required": required, "additionalProperties": False}


TOOL_SCHEMA = Exercise(
    "tool_schema",
    hints=[
        "Start with an empty dict and an empty list, and loop over signature(function).parameters.items().",
        "parameter.annotation is the type itself, such as int, so it can be looked up in JSON_TYPES. "
        "A parameter has no default when `parameter.default is parameter.empty`.",
    ],
    cases=[
        Case(
            "tool_schema(halve)",
            {"name": "halve", "description": "Halves n.", "input_schema": _inputs({"n": "integer"}, ["n"])},
            "Compare the two key by key. The name is the function's __name__, and the input schema has four keys.",
            [
                (
                    when(lambda got: got["input_schema"]["properties"]["n"] == {"type": "int"}),
                    "JSON has its own names for types. Look the annotation up in JSON_TYPES.",
                ),
                (
                    when(lambda got: got["input_schema"]["required"] == []),
                    "n has no default, so it is required. Test with `parameter.default is parameter.empty`.",
                ),
            ],
            setup=HALVE,
        ),
        Case(
            "tool_schema(divide)",
            "",
            'With no docstring, getdoc gives None, and the description should be "".',
            setup=DIVIDE,
            look='result["description"]',
        ),
        Case(
            "tool_schema(divide)",
            _inputs({"a": "integer", "b": "integer"}, ["a"]),
            "A parameter with a default is among the properties, but the model may leave it out.",
            setup=DIVIDE,
            look='result["input_schema"]',
        ),
        Case(
            "tool_schema(book)",
            _inputs({"room": "string", "hours": "number", "lunch": "boolean"}, ["room", "hours"]),
            "False is a default like any other. Test with `is parameter.empty`.",
            setup="def book(room: str, hours: float, lunch: bool = False): ...",
            look='result["input_schema"]',
        ),
        Case(
            "tool_schema(now)",
            _inputs({}, []),
            "A function with no parameters still has an input schema, with nothing in it.",
            setup="def now() -> str: ...",
            look='result["input_schema"]',
        ),
        *(
            Case(
                "tool_schema(shout)",
                Raises(TypeError, "words"),
                "There is no JSON type for this parameter. Raise TypeError, and give the parameter's name.",
                setup=f"def shout({parameter}): ...",
            )
            for parameter in ("words", "words: set")
        ),
    ],
    sample=Case("tool_schema(book)", None, "", setup='def book(room: str, hours: float = 1):\n    """Books a room."""'),
)


def _call(call_id: str, name: str, arguments: Any) -> Block:
    return {"type": "tool_use", "id": call_id, "name": name, "input": arguments}


def _result(call_id: str, content: str) -> Block:
    return {"type": "tool_result", "tool_use_id": call_id, "content": content}


def _error(*words: str) -> Where:
    return Where(
        f"a tool_result for c1 with is_error True, whose content mentions {' and '.join(words)}",
        lambda got: (
            got == _result("c1", got["content"]) | {"is_error": True}
            and all(re.search(rf"(?<!\w){word}(?!\w)", got["content"]) for word in words)
        ),
    )


def _running(name: str, arguments: Any, functions: str) -> str:
    return f"tool_result({_call('c1', name, arguments)}, [{functions}])"


NO_FLAG = (when(lambda got: "is_error" not in got), 'This call failed, so its block needs "is_error": True.')

TOOL_RESULT = Exercise(
    "tool_result",
    hints=[
        "A dict from each function's __name__ to the function answers the first question: is there such a tool?",
        'schema_flaws(call["input"], tool_schema(function)["input_schema"]) is empty if the input fits.',
        'Only then put function(**call["input"]) in a `try`, with `except Exception as error:` after it.',
    ],
    cases=[
        Case(
            _running("halve", {"n": 5}, "halve"),
            _result("c1", "2.5"),
            'A success has three keys. The call\'s "id" goes back as "tool_use_id".',
            [
                (when(lambda got: got["content"] == 2.5), "The content must be a string, whatever the tool returns."),
                (
                    when(lambda got: "'dict' and 'int'" in got["content"]),
                    "The function was handed the whole dict. Spread it into keyword arguments with **.",
                ),
            ],
            setup=HALVE,
        ),
        Case(
            _running("divide", {"b": 4, "a": 1}, "halve, divide"),
            _result("c1", "0.25"),
            "Choose the function by its name, and pass the arguments by theirs: a model may write them in any order.",
            setup=f"{HALVE}\n{DIVIDE}",
        ),
        Case(
            _running("half", {"n": 5}, "halve, divide"),
            _error("halve", "divide"),
            "There is no such tool. Return an error that lists the names, so that the model can try again.",
            [NO_FLAG],
            setup=f"{HALVE}\n{DIVIDE}",
        ),
        Case(
            _running("divide", {"a": 1, "b": 0}, "divide"),
            _error("division by zero"),
            "The tool raised an exception. Catch any Exception, and put its message in the content.",
            [NO_FLAG],
            setup=DIVIDE,
        ),
        Case(
            _running("note", {"n": "5"}, "note"),
            (_error("is not of type 'integer'"), []),
            "Python does not enforce annotations. Look for the input's flaws first, and report them. "
            'schema_flaws needs the "input_schema": given the whole tool schema, it finds nothing.',
            setup=NOTE,
            look="result, seen",
            about="the result, and the numbers that `note` was called with",
        ),
        Case(
            _running("halve", '{"n": 5', "halve"),
            _error("is not of type 'object'"),
            "The model's JSON was broken, so the input is a string. schema_flaws will say so, if it is asked first.",
            setup=HALVE,
        ),
        Case(
            f"tool_result({_call('c7', 'halve', {'n': 8})}, [halve])",
            _result("c7", "4.0"),
            "The result must carry the id of its own call.",
            setup=HALVE,
        ),
    ],
    sample=Case(_running("halve", {"n": 5}, "halve"), None, "", setup=HALVE),
)


def _text(words: str) -> Block:
    return {"type": "text", "text": words}


def _script(*turns: Turn) -> list[Any]:
    return list(turns)


QUESTION = {"role": "user", "content": "Half?"}
FIRST, SECOND = _call("c1", "halve", {"n": 8}), _call("c2", "halve", {"n": 4})
THINKING = {"type": "thinking", "thinking": "Halve it.", "signature": "x9"}
DONE = Turn([_text("2")], "end_turn")
RUN = 'run_native_agent("Half?", [halve])'
UNANSWERED = Raises(GroundupError, "No tool_result answers")

RUN_NATIVE_AGENT = Exercise(
    "run_native_agent",
    hints=[
        "Make the schemas and the messages once, and then loop `for _ in range(max_steps):`, as in lesson 07.",
        'Append {"role": "assistant", "content": turn.content} straight after each call, before you look at '
        "turn.stop_reason.",
        'Gather tool_result(block, functions) in a list, for each block whose "type" is "tool_use". '
        "That whole list is the content of one user message.",
    ],
    cases=[
        Case(
            RUN,
            ("2", [QUESTION, {"role": "assistant", "content": [_text("2")]}], "answered"),
            "Return a Conversation: the answer's text, the messages with the model's last turn, and the status.",
            [
                (Raises(GroundupError, "not a tool's schema"), "ask_with_tools takes schemas, and not the functions."),
                (
                    when(lambda got: got[1][1]["content"] == "2"),
                    "The assistant's message holds turn.content itself, the list of blocks, and not only its text.",
                ),
            ],
            setup=HALVE,
            look="result.answer, result.messages, result.status",
            replies=_script(DONE),
        ),
        Case(
            RUN,
            [
                {"role": "assistant", "content": [FIRST]},
                {"role": "user", "content": [_result("c1", "4.0")]},
                {"role": "assistant", "content": [SECOND]},
                {"role": "user", "content": [_result("c2", "2.0")]},
            ],
            "The history must grow by two messages a turn: the model's blocks, and then the results.",
            setup=HALVE,
            look="model.tool_requests[2].messages[1:]",
            about="the messages after the question, in the third request",
            replies=_script(Turn([FIRST], "tool_use"), Turn([SECOND], "tool_use"), DONE),
        ),
        Case(
            RUN,
            [{"role": "user", "content": [_result("c1", "4.0"), _result("c2", "2.0")]}],
            "The results go back in the order of the calls.",
            [(UNANSWERED, "This turn has two calls. Answer both, in a single user message.")],
            setup=HALVE,
            look="model.tool_requests[1].messages[2:]",
            about="what follows the model's turn, in the second request",
            replies=_script(Turn([FIRST, SECOND], "tool_use"), DONE),
        ),
        Case(
            RUN,
            ([THINKING, _text("One moment."), FIRST], "2"),
            "Send the turn back whole, with its thinking and its text. The answer comes from the last text alone.",
            [(Raises(KeyError), 'Not every block is a call, or text. Look at each one\'s "type" first.')],
            setup=HALVE,
            look='model.tool_requests[1].messages[1]["content"], result.answer',
            about="the model's turn as it was sent back, and the answer",
            replies=_script(
                Turn([THINKING, _text("One moment."), FIRST], "tool_use"), Turn([THINKING, _text("2")], "end_turn")
            ),
        ),
        *(
            Case(
                'run_native_agent("Note 80", [note])',
                (None, reason, []),
                "This turn stopped short, so neither its text nor its call can be trusted. Go by the stop reason.",
                setup=NOTE,
                look="result.answer, result.status, seen",
                about="the answer, the status, and the numbers that `note` was called with",
                replies=_script(Turn([_text("I will"), _call("c1", "note", {"n": 8})], reason)),
            )
            for reason in ("max_tokens", "refusal")
        ),
        Case(
            'run_native_agent("Half?", [halve], max_steps=2)',
            (None, 5, "step_limit"),
            "After max_steps turns, stop. There is no answer, but the messages are kept.",
            setup=HALVE,
            look="result.answer, len(result.messages), result.status",
            replies=_script(Turn([FIRST], "tool_use"), Turn([SECOND], "tool_use")),
        ),
        Case(
            'run_native_agent("Half?", [halve], examples=shown, system="Be brief.")',
            ([("Hi", "Be brief.", ["halve"])] * 2, QUESTION),
            "Every call gets the examples first, the schemas and the settings. The Conversation has no examples.",
            setup=f'{HALVE}\nshown = [{{"role": "user", "content": "Hi"}}, {{"role": "assistant", "content": "Hey"}}]',
            look='[(r.messages[0]["content"], r.system, [t["name"] for t in r.tools]) for r in model.tool_requests], '
            "result.messages[0]",
            about="each request's first message, system prompt and tools; and the Conversation's first message",
            replies=_script(Turn([FIRST], "tool_use"), DONE),
        ),
        Case(
            'run_native_agent("Why?", [halve])',
            (None, "unknown", {"role": "user", "content": "Why?"}),
            'Start from the question that you were given. Any stop reason but "tool_use" and "end_turn" is the status.',
            setup=HALVE,
            look="result.answer, result.status, result.messages[0]",
            replies=_script(Turn([_text("Hm")], "unknown")),
        ),
    ],
    sample=Case(RUN, None, "", setup=HALVE, replies=_script(Turn([FIRST], "tool_use"), DONE)),
)

EXERCISES = [TOOL_SCHEMA, TOOL_RESULT, RUN_NATIVE_AGENT]
