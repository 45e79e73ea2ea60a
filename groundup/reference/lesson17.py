"""Lesson 17: tools in the form that a model was trained to use."""

from collections.abc import Callable, Sequence
from inspect import getdoc, signature
from typing import Any, NamedTuple

from groundup.models.blocks import Block, BlockMessage, Schema, text_of
from groundup.models.tool_chat import ask_with_tools
from groundup.reference import lesson06, lesson07, lesson08
from groundup.reference.given.flaws import schema_flaws
from groundup.reference.given.types import Answer, Library

Function = Callable[..., Any]

JSON_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean"}

NATIVE_RULE = f"{lesson06.INSIST_LINE}\n\n{lesson08.DOCUMENT_RULE}"


class Conversation(NamedTuple):
    """All that a native agent did with one question."""

    answer: str | None
    messages: list[BlockMessage]  # from the question onward
    status: str  # "answered", "step_limit", or why the model stopped short


def tool_schema(function: Function) -> Schema:
    """Describe a function to a model, as a dict with a "name", a "description" and an "input_schema".

    The description is `getdoc(function)`, or "" if there is none. The input schema is
        {"type": "object", "properties": {...}, "required": [...], "additionalProperties": False}
    Each parameter has a property such as {"type": "string"}, from its annotation and JSON_TYPES,
    and is required unless it has a default. Keep the parameters in order.
    If an annotation is missing or is not in JSON_TYPES, raise TypeError, and name the parameter.
    """
    properties, required = {}, []
    # eval_str reads an annotation that was written in quotes, such as "int".
    for name, parameter in signature(function, eval_str=True).parameters.items():
        if parameter.annotation not in JSON_TYPES:
            raise TypeError(f"Annotate the parameter {name} as str, int, float or bool.")
        properties[name] = {"type": JSON_TYPES[parameter.annotation]}
        if parameter.default is parameter.empty:
            required.append(name)
    inputs = {"type": "object", "properties": properties, "required": required, "additionalProperties": False}
    return {"name": function.__name__, "description": getdoc(function) or "", "input_schema": inputs}


def tool_result(call: Block, functions: Sequence[Function]) -> Block:
    """Run one tool_use block, and return the block that answers it, whatever the model got wrong.

    That is {"type": "tool_result", "tool_use_id": the call's id, "content": the result as a string}.
    Find the function by its `__name__`, and pass it the call's input as keyword arguments.
    In three cases, add "is_error": True, and let the content say what went wrong:
    - No function has that name. List the names that exist.
    - `schema_flaws` finds flaws in the input. Join them with "; ", and do not run the function.
    - The function raises an exception. Give its message.
    """
    by_name = {function.__name__: function for function in functions}
    block = {"type": "tool_result", "tool_use_id": call["id"]}
    if call["name"] not in by_name:
        problem = f"There is no tool called {call['name']}. The tools are: {', '.join(by_name)}"
        return block | {"content": problem, "is_error": True}
    function = by_name[call["name"]]
    flaws = schema_flaws(call["input"], tool_schema(function)["input_schema"])
    if flaws:
        return block | {"content": "; ".join(flaws), "is_error": True}
    try:
        return block | {"content": str(function(**call["input"]))}
    except Exception as error:
        return block | {"content": f"{call['name']} failed: {error}", "is_error": True}


def run_native_agent(
    question: str,
    functions: Sequence[Function],
    max_steps: int = 5,
    examples: Sequence[BlockMessage] = (),
    **settings: Any,
) -> Conversation:
    """Let the model call the functions until it answers, for at most `max_steps` turns.

    Each turn comes from `ask_with_tools`, given the examples and then the conversation so far, the
    functions' schemas, and the settings. The results of one turn's calls go back in one user message.
    A turn's stop reason is "tool_use" if it wants tools run, or "end_turn" if its text is the answer.
    Any other ends the run with no answer (None), and is the status. So is "step_limit", if the turns run out.
    The messages that you return begin with the question, and include the model's last turn.
    """
    schemas = [tool_schema(function) for function in functions]
    messages: list[BlockMessage] = [{"role": "user", "content": question}]
    for _ in range(max_steps):
        turn = ask_with_tools([*examples, *messages], schemas, **settings)
        messages.append({"role": "assistant", "content": turn.content})
        if turn.stop_reason == "end_turn":
            return Conversation(text_of(turn.content), messages, "answered")
        if turn.stop_reason != "tool_use":
            return Conversation(None, messages, turn.stop_reason)
        calls = [block for block in turn.content if block["type"] == "tool_use"]
        messages.append({"role": "user", "content": [tool_result(call, functions) for call in calls]})
    return Conversation(None, messages, "step_limit")


def reminded(found: str, question: str) -> str:
    """Repeat the question, if there is one, after what a search found, as the text protocol does."""
    return f"{found}\nQuestion: {question}" if question else found


def handbook_functions(library: Library, question: str = "") -> list[Function]:
    """Return lesson 08's tools, with docstrings that are written for a model, and errors that are raised."""

    def checked(result: str) -> str:
        if result.startswith("error: "):
            raise ValueError(result.removeprefix("error: "))
        return result

    def search_docs(query: str) -> str:
        """Finds facts in the documents. The query says what to look for."""
        return reminded(lesson08.search_docs(query, library), question)

    def calculate(expression: str) -> str:
        """Does arithmetic, on an expression such as 12 * 7."""
        return checked(lesson06.calculate(expression))

    def days_until(date: str) -> str:
        """Counts the days from today to a date such as July 4."""
        return checked(lesson06.days_until(date))

    def get_current_date() -> str:
        """Gives today's date."""
        return lesson06.get_current_date()

    return [search_docs, calculate, days_until, get_current_date]


def examples_in_blocks(functions: Sequence[Function]) -> list[BlockMessage]:
    """Return those of lesson 08's examples that use only these functions, with each call as a block."""
    parameters = {function.__name__: list(signature(function).parameters) for function in functions}
    messages: list[BlockMessage] = []
    for example in lesson08.DOCUMENT_EXAMPLES:
        if not lesson07.tools_used(example) <= set(parameters):
            continue
        messages.append({"role": "user", "content": example[0]})
        for reply, result in zip(example[1::2], [*example[2::2], ""]):
            action = lesson06.parse_response(reply)
            if isinstance(action, Answer):
                messages.append({"role": "assistant", "content": reply})
                continue
            call_id, inputs = f"example_{len(messages)}", dict(zip(parameters[action.name], [action.input]))
            first_line: Block = {"type": "text", "text": reply.partition("\n")[0]}
            call: Block = {"type": "tool_use", "id": call_id, "name": action.name, "input": inputs}
            result = reminded(result, example[0]) if action.name == "search_docs" else result
            returned: Block = {"type": "tool_result", "tool_use_id": call_id, "content": result}
            messages += [{"role": "assistant", "content": [first_line, call]}, {"role": "user", "content": [returned]}]
    return messages
