"""Lesson 06: tools, and a text protocol through which a model asks for one."""

from collections.abc import Sequence

from groundup.models import Message, ask
from groundup.reference.given.arithmetic import evaluate_arithmetic, format_number
from groundup.reference.given.dates import parse_date
from groundup.reference.given.replies import tidy_reply, up_to_call
from groundup.reference.given.types import Answer, ToolCall, Tools
from groundup.state.clock import today


def get_current_date() -> str:
    """Return today's date, as text in the form 2027-07-04."""
    return today().isoformat()


def days_until(target_date_str: str) -> str:
    """Return the number of days from `today()` to a date, as text such as "111". A past date is negative.

    Read the date with `parse_date(text, today())`. If that raises ValueError, return "error: " and its message.
    """
    try:
        target = parse_date(target_date_str, today())
    except ValueError as error:
        return f"error: {error}"
    return str((target - today()).days)


def calculate(expression: str) -> str:
    """Return the value of an arithmetic expression, or else an error, as text."""
    try:
        return format_number(evaluate_arithmetic(expression))
    except ValueError as error:
        return f"error: {error}"


TOOLS: Tools = {
    "calculate": calculate,
    "days_until": days_until,
    "get_current_date": lambda _input: get_current_date(),
}


def run_tool(name: str, tool_input: str, tools: Tools = TOOLS) -> str:
    """Call the tool of this name with its input, and return the result as a string. Never raise.

    If there is no such tool, return text that starts with "error" and lists the tools that exist.
    If the tool raises an exception, return text that starts with "error" and holds its message.
    """
    if name not in tools:
        return f"error: there is no tool called {name}. The tools are: {', '.join(tools)}"
    try:
        return str(tools[name](tool_input))
    except Exception as error:
        return f"error: {name} failed: {error}"


TOOL_GUIDE = {
    "search_docs": "finds facts in the documents. Input: what to look for",
    "calculate": "does arithmetic. Input: an expression such as 12 * 7",
    "days_until": "counts the days from today to a date. Input: a date such as July 4",
    "get_current_date": "gives today's date. Input: none",
    "remember": "saves a fact for later. Input: key=value",
    "recall": "gives back a saved fact. Input: its key",
}

FORM_LINES = (
    "To use a tool, reply:\nTOOL: its name\nINPUT: its input\nThen stop. You will be sent its RESULT.\n\n"
    "When you have the answer, reply:\nANSWER: the answer"
)
INSIST_LINE = "You cannot calculate or count days yourself. Always use a tool for that, one tool in each reply."
PLAN_LINE = "Begin each reply with one line, PLAN: the steps that are left, in a few words."
PROTOCOL_RULE = "\n\n".join([FORM_LINES, INSIST_LINE, PLAN_LINE])
STOP = ("RESULT:", "\nQuestion:")


def protocol_prompt(tools: Tools, rule: str = PROTOCOL_RULE) -> str:
    """Return the system prompt: the tools, then the rule. A tool of your own is described by its docstring."""
    listing = []
    for name, tool in tools.items():
        summary = (tool.__doc__ or "takes text and returns text").strip().split("\n")[0]
        listing.append(f"{name}: {TOOL_GUIDE.get(name, summary)}")
    return "Answer the question. You have these tools:\n" + "\n".join(listing) + f"\n\n{rule}"


def assemble_protocol(insist: bool, plan: bool) -> str:
    """Return a rule made of the form of a reply, and the parts that are switched on."""
    parts = [FORM_LINES]
    if insist:
        parts.append(INSIST_LINE)
    if plan:
        parts.append(PLAN_LINE)
    return "\n\n".join(parts)


def write_protocol() -> str:
    """Return a rule of your own, to follow the list of tools in the system prompt.

    It must show the model both kinds of reply, with each keyword that `parse_response` reads at the start
    of a line, and hold the word RESULT, in capitals, as the message that it will get back does.
    """
    return (
        "Never work anything out yourself. First reply with these two lines, and nothing else:\n"
        "TOOL: the name of one tool\n"
        "INPUT: an expression, or the date in the question\n"
        "When its RESULT comes, reply with one line:\n"
        "ANSWER: the result"
    )


def question_text(question: str, lessons: Sequence[str] = ()) -> str:
    """Return the question, followed by any lessons from earlier attempts."""
    return "\n".join([f"Question: {question}", *(f"Lesson: {lesson}" for lesson in lessons)])


def result_message(result: str, question: str, lessons: Sequence[str] = ()) -> Message:
    """Return the message that hands a tool's result to the model, and reminds it of the question."""
    return {"role": "user", "content": f"RESULT: {result}\n{question_text(question, lessons)}"}


def parse_response(text: str) -> ToolCall | Answer:
    """Return what a reply asks for. Pass it through `tidy_reply` first, then read it line by line.

    The first line that starts with "TOOL:" or "ANSWER:" decides. A tool's input is on the next
    line, after "INPUT:"; with no such line it is "". An answer runs to the end of the reply.
    A reply with neither keyword is all answer. Strip the spaces around every part.
    """
    lines = tidy_reply(text).split("\n")
    for number, line in enumerate(lines):
        if line.startswith("TOOL:"):
            following = lines[number + 1] if number + 1 < len(lines) else ""
            tool_input = following.removeprefix("INPUT:") if following.startswith("INPUT:") else ""
            return ToolCall(line.removeprefix("TOOL:").strip(), tool_input.strip())
        if line.startswith("ANSWER:"):
            return Answer("\n".join(lines[number:]).removeprefix("ANSWER:").strip())
    return Answer("\n".join(lines))


def one_step_agent(question: str, tools: Tools = TOOLS, rule: str = PROTOCOL_RULE) -> str | None:
    """Return the text of the model's answer, letting it use at most one tool. Return None if it wants a second.

    The model is sent the `protocol_prompt` for these tools and this rule, and the `question_text`. After a tool
    has run, it also sees its own reply, `up_to_call`, and the `result_message`. Always `ask` with `stop=STOP`.
    """
    messages = [
        {"role": "system", "content": protocol_prompt(tools, rule)},
        {"role": "user", "content": question_text(question)},
    ]
    reply = ask(messages, stop=STOP)
    action = parse_response(reply)
    if isinstance(action, ToolCall):
        result = run_tool(action.name, action.input, tools)
        messages += [{"role": "assistant", "content": up_to_call(reply)}, result_message(result, question)]
        action = parse_response(ask(messages, stop=STOP))
    return action.text if isinstance(action, Answer) else None
