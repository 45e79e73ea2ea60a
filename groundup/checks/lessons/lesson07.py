"""Lesson 07: how does it keep going?"""

from groundup.checks.spec import Case, Exercise, Raises, Where, error_naming, when
from groundup.reference import STOP, Answer, Run, Step, ToolCall, protocol_prompt

ADD = "TOOL: calculate\nINPUT: 1 + 1"
DOUBLE = "TOOL: calculate\nINPUT: 2 * 2"

LOUD = 'tools = {"shout": str.upper}'
SHOUTED = f'{LOUD}\nexample = ("Say hi", "TOOL: shout\\nINPUT: hi", "HI", "ANSWER: HI")'
TURNS = '[(message["role"], message["content"]) for message in result[1:]]'

OPENING_MESSAGES = Exercise(
    "opening_messages",
    hints=[
        "In an example, the question is at place 0. After it, replies and results take turns.",
        "A reply is the assistant's message. The question and each result are the user's.",
        "`tools_used(example) <= set(tools)` is true when every tool that the example calls is on offer.",
    ],
    cases=[
        Case(
            'opening_messages("Why?", tools, rule="Be loud.", examples=[])',
            [
                {"role": "system", "content": protocol_prompt({"shout": str.upper}, "Be loud.")},
                {"role": "user", "content": "Question: Why?"},
            ],
            "With no examples there are two messages: protocol_prompt(tools, rule), and question_text(question).",
            setup=LOUD,
        ),
        Case(
            'opening_messages("Why?", tools, examples=[example])',
            [
                ("user", "Question: Say hi"),
                ("assistant", "TOOL: shout\nINPUT: hi"),
                ("user", "RESULT: HI\nQuestion: Say hi"),
                ("assistant", "ANSWER: HI"),
                ("user", "Question: Why?"),
            ],
            "Each part of the example is one message, worded as in a real run. The real question comes last.",
            [
                (
                    when(lambda got: got[2][1] == "RESULT: HI\nQuestion: Why?"),
                    "The example's result should repeat the example's own question, not the real one.",
                )
            ],
            setup=SHOUTED,
            look=TURNS,
        ),
        Case(
            'opening_messages("Why?", {"count": len}, examples=[example])',
            [("user", "Question: Why?")],
            "This example calls a tool that the model does not have, so leave it out.",
            setup=SHOUTED,
            look=TURNS,
        ),
        Case(
            'opening_messages("Who?", tools, ["Be kind."], examples=[example])',
            [False] * 5 + [True],
            "Give the lessons to question_text for the real question, and to nothing else.",
            setup=SHOUTED,
            look='["Lesson: Be kind." in message["content"] for message in result]',
            about="which messages hold the lesson",
        ),
        Case(
            'opening_messages("Why?", tools, examples=[("Hi?", "ANSWER: Hi.")])',
            [("user", "Question: Hi?"), ("assistant", "ANSWER: Hi."), ("user", "Question: Why?")],
            "An example may be of any length. This one calls no tool, so it always stays.",
            setup=LOUD,
            look=TURNS,
        ),
        Case(
            'opening_messages("Who?", TOOLS)',
            (["system", *["user", "assistant"] * 7, "user"], "Question: Who?"),
            "Two of TOOL_EXAMPLES use only these tools. Keep both, with all of their steps.",
            look='[message["role"] for message in result], result[-1]["content"]',
            about="the roles, and the last message",
        ),
    ],
    sample=Case('opening_messages("Why?", TOOLS)', None, ""),
)

RUN_AGENT = Exercise(
    "run_agent",
    hints=[
        "Make `messages` and an empty `steps` once, then loop `for _ in range(max_steps):`.",
        'For an Answer, append Step(reply, action) and return Run(action.text, steps, "answered").',
        "For a ToolCall, run it, append Step(reply, action, result), and add the two messages. "
        "The return for the step limit goes after the loop.",
    ],
    cases=[
        Case(
            'run_agent("Hi?")',
            Run("Hi.", [Step("ANSWER: Hi.", Answer("Hi."))], "answered"),
            "Return a Run with the answer's text, the list of steps, and the status.",
            [(when(lambda got: got.steps == []), "The turn in which the model answers is a step too.")],
            replies=["ANSWER: Hi."],
        ),
        Case(
            'run_agent("Sum?")',
            [(ToolCall("calculate", "1 + 1"), "2"), (ToolCall("calculate", "2 * 2"), "4"), (Answer("4"), None)],
            "Record one Step for each turn, with the tool's result if there was one.",
            look="[(step.action, step.result) for step in result.steps]",
            replies=[ADD, DOUBLE, "ANSWER: 4"],
        ),
        Case(
            'run_agent("Sum?")',
            [ADD, "RESULT: 2\nQuestion: Sum?", DOUBLE, "RESULT: 4\nQuestion: Sum?"],
            "The history must grow by two messages a turn: the model's reply, and then the result.",
            [
                (
                    when(lambda got: ADD not in got and DOUBLE in got),
                    "The first turn was forgotten. Keep adding to one list.",
                )
            ],
            look='[message["content"] for message in model.calls[2][-4:]]',
            about="the last four messages of the third request",
            replies=[ADD, DOUBLE, "ANSWER: 4"],
        ),
        Case(
            'run_agent("Sum?", max_steps=2)',
            (None, 2, "step_limit"),
            "After max_steps turns, stop. There is no answer, but the steps are kept.",
            look="result.answer, len(result.steps), result.status",
            replies=[ADD, ADD],
        ),
        Case(
            'run_agent("Sum?")',
            {"role": "assistant", "content": ADD},
            "The model's invented answer must not enter the history. Add up_to_call(reply), as the assistant.",
            look="model.calls[1][-2]",
            about="the last message but one of the second request",
            replies=[ADD + "\nANSWER: 3", "ANSWER: 2"],
        ),
        Case(
            'run_agent("Read it", tools={"read": lambda text: "ANSWER: 0"})',
            ("ANSWER: 0", "7"),
            "Run the tools that you were given. Their results are data: only the model's reply is parsed.",
            look="result.steps[0].result, result.answer",
            replies=["TOOL: read", "ANSWER: 7"],
        ),
        Case(
            'run_agent("Sum?", temperature=0.5, seed=3)',
            [(STOP, 0.5, 3), (STOP, 0.5, 3)],
            "Pass stop=STOP, the temperature and the seed to every call of ask.",
            look="[(request.stop, request.temperature, request.seed) for request in model.requests]",
            about="the stop strings, temperature and seed of each request",
            replies=[ADD, "ANSWER: 2"],
        ),
        Case(
            'run_agent("Sum?", lessons=["Go slowly."], examples=[])',
            Where(
                "2 messages and then 4, each list ending with the lesson",
                lambda got: [(size, "Go slowly." in last) for size, last in got] == [(2, True), (4, True)],
            ),
            "Pass the lessons and **prompt_options to opening_messages, and the lessons to result_message too.",
            look='[(len(call), call[-1]["content"]) for call in model.calls]',
            about="how many messages each request had, and its last one",
            replies=[ADD, "ANSWER: 2"],
        ),
        Case(
            'run_agent("Shout hi", tools={"shout": str.upper})',
            True,
            "Hand both the question and the `tools` argument to opening_messages. TOOLS is only the default.",
            look='model.calls[0] == opening_messages("Shout hi", {"shout": str.upper})',
            about="whether the model was sent opening_messages(question, tools)",
            replies=["ANSWER: HI"],
        ),
        Case(
            'run_agent("Sum?")',
            [
                Where("the model's own words", lambda got: got.startswith(f"PLAN: Add.\n{ADD}")),
                "PLAN: Done.\nANSWER: 2",
            ],
            "A Step begins with what the model wrote in that turn, its plan included.",
            look="[step.reply for step in result.steps]",
            replies=[f"PLAN: Add.\n{ADD}", "PLAN: Done.\nANSWER: 2"],
        ),
    ],
    sample=Case('run_agent("Sum?")', None, "", replies=[ADD, "ANSWER: 2"]),
)

REMEMBER = Exercise(
    "remember",
    hints=[
        'key, _, value = entry.partition("=") cuts at the first "=". With none, the value is "".',
        "Tidy the key and the value, return the error if either is empty, and only then call FACTS.put.",
    ],
    cases=[
        Case(
            'remember("budget=3000")',
            ("saved budget=3000", {"budget": "3000"}),
            "Store the value as text with FACTS.put, and say what was saved.",
            [(when(lambda got: got[1] == {}), "Nothing reached FACTS. A dict of your own would die with the kernel.")],
            look="result, FACTS.to_dict()",
            about="the result, and what FACTS holds afterwards",
        ),
        Case(
            'remember(" Trip = Oslo ")',
            ("saved trip=Oslo", {"trip": "Oslo"}),
            "Strip both sides. Put the key in lower case, but not the value. Report what you really saved.",
            look="result, FACTS.to_dict()",
            about="the result, and what FACTS holds afterwards",
        ),
        Case(
            'remember("budget=2000")',
            {"budget": "2000"},
            "The newer value should replace the older.",
            setup='remember("budget=3000")',
            look="FACTS.to_dict()",
            about="what FACTS holds afterwards",
        ),
        Case(
            'remember("rule=a=b")',
            {"rule": "a=b"},
            'Only the first "=" separates.',
            [(Raises(ValueError), 'This value holds an "=" of its own. Split only at the first.')],
            look="FACTS.to_dict()",
            about="what FACTS holds afterwards",
        ),
        *(
            Case(
                f"remember({entry!r})",
                (error_naming(), {}),
                "The key or the value is missing. Save nothing, and return an error as text.",
                look="result, FACTS.to_dict()",
                about="the result, and what FACTS holds afterwards",
            )
            for entry in ("budget", "=3000")
        ),
    ],
)

SAVED = 'FACTS.put("budget", "3000")'

RECALL = Exercise(
    "recall",
    hints=["Tidy the key as remember does.", '", ".join(facts) lists the keys of a dict called facts.'],
    cases=[
        Case('recall("budget")', "3000", "Return the saved value alone.", setup=SAVED),
        Case('recall(" Budget ")', "3000", "Strip the key and put it in lower case, as remember did.", setup=SAVED),
        Case(
            'recall("money")',
            error_naming("budget"),
            "The model guessed the wrong key. List the saved keys, so that it can try again.",
            [(Raises(KeyError), "Nothing is saved under that key. Check first, and return an error as text.")],
            setup=SAVED,
        ),
        Case(
            'recall("trip")',
            "Oslo",
            "Look up the key that you were given.",
            setup=SAVED + '\nFACTS.put("trip", "Oslo")',
        ),
        Case(
            'recall("money")',
            error_naming("budget", "trip"),
            "List all the saved keys, with something between them.",
            setup=SAVED + '\nFACTS.put("trip", "Oslo")',
        ),
    ],
)

EXERCISES = [OPENING_MESSAGES, RUN_AGENT, REMEMBER, RECALL]
