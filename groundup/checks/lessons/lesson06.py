"""Lesson 06: how can text act?"""

from datetime import date

from groundup.checks.prompts import holding
from groundup.checks.spec import Case, Exercise, Raises, Where, error_naming, when
from groundup.reference import Answer, ToolCall, protocol_prompt

GET_CURRENT_DATE = Exercise(
    "get_current_date",
    hints=["today() returns a date object, not text.", "A date's .isoformat() method writes it as YYYY-MM-DD."],
    cases=[
        Case(
            "get_current_date()",
            "2027-07-04",
            "Use the course's today(), not the computer's clock, and write it as YYYY-MM-DD.",
            [(date(2027, 7, 4), "That is a date object. A tool has to return text.")],
            setup='set_today("2027-07-04")',
        ),
        Case(
            "get_current_date()",
            "2031-12-25",
            "The date should come from today() each time that the function is called.",
            setup='set_today("2031-12-25")',
        ),
    ],
    optional=True,
    retired=True,
)

JULY_1 = 'set_today("2027-07-01")'

DAYS_UNTIL = Exercise(
    "days_until",
    hints=[
        "One date minus another is a length of time, and its .days is a whole number.",
        "Put the call to parse_date under `try:`, and the error's return under `except ValueError as error:`.",
    ],
    cases=[
        Case(
            'days_until("July 4")',
            "3",
            "Return the number alone, as text.",
            [
                (3, "That is a number. A tool has to return text, so use str()."),
                ("-3", "The subtraction is the wrong way round."),
                ("3 days, 0:00:00", "That is the whole length of time. Take its .days."),
            ],
            setup=JULY_1,
        ),
        Case('days_until("2027-06-21")', "-10", "A date in the past gives a negative number.", setup=JULY_1),
        Case(
            'days_until("03/04")',
            error_naming("ambiguous"),
            "Pass on the error's own message, so that the model can see what to change.",
            [(Raises(ValueError), "The error escaped. Catch it, and return it as text.")],
        ),
    ],
)

CALCULATE = Exercise(
    "calculate",
    hints=[
        "evaluate_arithmetic gives the value, and format_number turns it into text.",
        'Use try and except ValueError as you did in days_until, with f"error: {error}".',
    ],
    cases=[
        Case(
            'calculate("6 * 7")',
            "42",
            "The result should be the number alone, as text.",
            [(42, "That is a number. A tool has to return text, so use format_number.")],
        ),
        Case('calculate("$4,500 * 0.22")', "990", "Use evaluate_arithmetic, then format_number to drop the zeros."),
        Case(
            'calculate("1 / 0")',
            error_naming("zero"),
            "Pass on the error's own message, so that the model can see what to change.",
            [(Raises(ValueError), "The error escaped. Catch it, and return it as text.")],
        ),
        Case(
            "calculate(\"len('abc')\")",
            error_naming(),
            "That is Python, not arithmetic. Leave all the reading to evaluate_arithmetic.",
            [
                (
                    "3",
                    "The model's text ran as Python, so it could do anything. Use evaluate_arithmetic, not eval.",
                )
            ],
        ),
        Case(
            'calculate("15% of 80")',
            "12",
            "evaluate_arithmetic reads calculations as people write them. Hand it the text as it is.",
        ),
    ],
    optional=True,
    retired=True,
)

RUN_TOOL = Exercise(
    "run_tool",
    hints=[
        "tools[name] is a function, so tools[name](tool_input) calls it.",
        '", ".join(tools) lists the names. Check `name not in tools` before you call anything.',
        "`except Exception as error:` catches whatever a tool might raise.",
    ],
    cases=[
        Case(
            'run_tool("shout", "hi", {"shout": str.upper})',
            "HI",
            "Look the name up in the `tools` argument, not in TOOLS, and call what you find with the input.",
        ),
        Case('run_tool("count", "abc", {"count": len})', "3", "Whatever a tool returns, turn it into a string."),
        Case(
            'run_tool("fly", "", {"shout": str.upper, "count": len})',
            error_naming("shout", "count"),
            "The model can correct itself only if the error lists the tools that exist.",
            [(Raises(KeyError), "There is no such tool. Check for that, and return an error as text.")],
        ),
        Case(
            'run_tool("broken", "", {"broken": lambda text: 1 / 0})',
            error_naming("division by zero"),
            "Put the exception's message in the error text.",
            [(Raises(ZeroDivisionError), "The tool's exception escaped. Catch every kind, with `except Exception`.")],
        ),
    ],
)

PARSE_RESPONSE = Exercise(
    "parse_response",
    hints=[
        r'lines = tidy_reply(text).split("\n"). With enumerate(lines) you also know where the next line is.',
        'line.startswith("TOOL:") tests a line, and line.removeprefix("TOOL:").strip() is what follows the keyword.',
        r'For an answer, join the remaining lines: "\n".join(lines[number:]). The fallback goes after the loop.',
    ],
    cases=[
        Case(
            'parse_response("ANSWER: 42")', Answer("42"), "Return an Answer with the text after the keyword, stripped."
        ),
        Case(
            r'parse_response("PLAN: Hmm.\nTOOL: calculate\nINPUT: 6 * 7")',
            ToolCall("calculate", "6 * 7"),
            "Skip lines with no keyword. The name and the input come without their keywords or outer spaces.",
        ),
        Case(
            r'parse_response("TOOL: calculate\nINPUT: 6 * 7\nRESULT: 41\nANSWER: 41")',
            ToolCall("calculate", "6 * 7"),
            "The input is one line. Whatever follows it was invented.",
            [(Answer("41"), "You believed an answer that the model invented. The first keyword decides.")],
        ),
        Case(
            r'parse_response("ANSWER: Two things:\nsalt\npepper")',
            Answer("Two things:\nsalt\npepper"),
            "An answer runs to the end of the reply, and may hold colons of its own.",
        ),
        Case(
            r'parse_response("TOOL: remember\nINPUT: lunch=12:30")',
            ToolCall("remember", "lunch=12:30"),
            "An input may hold a colon of its own. Remove only the keyword.",
        ),
        Case(
            'parse_response("TOOL: get_current_date")',
            ToolCall("get_current_date", ""),
            'With no INPUT: line, the input is "".',
            [(Raises(IndexError), "There is no next line here. Check before you read it.")],
        ),
        Case(
            r'parse_response("TOOL: get_current_date\nANSWER: Monday")',
            ToolCall("get_current_date", ""),
            "The next line is the input only if it starts with INPUT:.",
        ),
        Case(
            r'parse_response("**tool:** [calculate]\r\n**input:** 1 + 1")',
            ToolCall("calculate", "1 + 1"),
            "Models decorate their keywords. Pass the text through tidy_reply first.",
        ),
        Case(
            'parse_response("I need no TOOL: it is 42.")',
            Answer("I need no TOOL: it is 42."),
            "A keyword counts only at the start of a line. A reply with none is all answer.",
        ),
        Case(
            r'parse_response("PLAN: My ANSWER: must wait.\nTOOL: calculate\nINPUT: 1")',
            ToolCall("calculate", "1"),
            "ANSWER: counts only at the start of a line. Use .startswith, not `in`.",
        ),
        Case(
            r'parse_response("PLAN: Easy.\nANSWER: 42")',
            Answer("42"),
            "An answer begins at its own line. Leave out what comes before it.",
        ),
        Case(
            r'parse_response("Salt\nand pepper")',
            Answer("Salt\nand pepper"),
            "A reply with no keyword is all answer, with its lines as they were.",
        ),
    ],
)

CALL = "TOOL: calculate\nINPUT: 6 * 7"

ONE_STEP_AGENT = Exercise(
    "one_step_agent",
    hints=[
        "Begin with a system message and a user message. isinstance(action, ToolCall) tells a call from an answer.",
        "After run_tool, add up_to_call(reply) as the assistant's message, and then result_message(result, question).",
        "Parse the second reply too. Return its .text if it is an Answer, and None if not.",
    ],
    cases=[
        Case(
            'one_step_agent("Hello?")',
            "Hello.",
            "If the first reply is an answer, return its text.",
            replies=["ANSWER: Hello."],
        ),
        Case(
            'one_step_agent("6 times 7?")',
            "42",
            "After the tool has run, ask again, parse that reply, and return its text.",
            [("ANSWER: 42", "The second reply needs parsing too.")],
            replies=[CALL, "ANSWER: 42"],
        ),
        Case(
            'one_step_agent("6 times 7?")',
            [{"role": "assistant", "content": CALL}, {"role": "user", "content": "RESULT: 42\nQuestion: 6 times 7?"}],
            "The second request must end with the model's own reply and then result_message(result, question).",
            look="model.calls[1][-2:]",
            about="the last two messages of the second request",
            replies=[CALL, "ANSWER: 42"],
        ),
        Case(
            'one_step_agent("6 times 7?")',
            Where("STOP in both requests", lambda got: all("RESULT:" in stop for stop in got)),
            "Without stop=STOP the model goes on to invent the result. Pass it both times.",
            look="[request.stop for request in model.requests]",
            about="the stop strings of each request",
            replies=[CALL, "ANSWER: 42"],
        ),
        Case('one_step_agent("6 times 7?")', None, "The model wants a second tool: return None.", replies=[CALL, CALL]),
        Case(
            'one_step_agent("Shout hi", {"shout": str.upper})',
            Where("a message that starts with RESULT: HI", lambda got: got.startswith("RESULT: HI")),
            "Hand the `tools` argument on to run_tool.",
            [(when(lambda got: "error" in got), "run_tool used its default tools. Pass it the `tools` argument.")],
            look='model.calls[1][-1]["content"]',
            about="the last message of the second request",
            replies=["TOOL: shout\nINPUT: hi", "ANSWER: HI"],
        ),
        Case(
            'one_step_agent("Shout hi", {"shout": str.upper}, rule="Be loud.")',
            [
                {"role": "system", "content": protocol_prompt({"shout": str.upper}, "Be loud.")},
                {"role": "user", "content": "Question: Shout hi"},
            ],
            "Begin with protocol_prompt(tools, rule) as the system, and question_text(question) as the user.",
            [(Raises(TypeError), "Add rule=PROTOCOL_RULE to the `def` line, and send protocol_prompt(tools, rule).")],
            look="model.calls[0]",
            about="the first request",
            replies=["ANSWER: HI"],
        ),
        Case(
            'one_step_agent("6 times 7?")',
            CALL,
            "The model's guess must not go back to it as if it were true. Send up_to_call(reply).",
            look='model.calls[1][-2]["content"]',
            about="the last message but one of the second request",
            replies=[CALL + "\nANSWER: 41", "ANSWER: 42"],
        ),
    ],
    sample=Case('one_step_agent("6 times 7?")', None, "", replies=[CALL, "ANSWER: 42"]),
)


def _line_that_starts(keyword: str) -> Where:
    return Where(
        f"text with a line that starts with {keyword}",
        lambda got: any(line.strip().startswith(keyword) for line in got.splitlines()),
    )


WRITE_PROTOCOL = Exercise(
    "write_protocol",
    hints=[
        "Write to somebody who has never seen the protocol: what to write first, what comes back, and how to finish.",
        "Text in triple quotes may run over several lines. Give each keyword a line of its own.",
    ],
    cases=[
        Case("write_protocol()", Where("text", lambda got: isinstance(got, str)), "Return the rule, as one string."),
        *(
            Case(
                "write_protocol()",
                _line_that_starts(keyword),
                f"The model will copy the form that you show it. Begin a line with {keyword}, {purpose}.",
            )
            for keyword, purpose in [
                ("TOOL:", "for the name of a tool"),
                ("INPUT:", "for what the tool is given"),
                ("ANSWER:", "so that it can finish"),
            ]
        ),
        Case("write_protocol()", holding("RESULT"), "Tell the model that it will be sent a RESULT, in capitals."),
    ],
    own_words=True,
)

EXERCISES = [GET_CURRENT_DATE, DAYS_UNTIL, CALCULATE, PARSE_RESPONSE, RUN_TOOL, ONE_STEP_AGENT, WRITE_PROTOCOL]
