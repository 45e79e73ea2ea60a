"""Lesson 18: several agents."""

from groundup.checks.spec import Case, Exercise, Raises, error_naming, when
from groundup.reference import REFUSAL, STOP
from groundup.reference.lesson18 import NO_SUM, calculator_task

SUM = "TOOL: calculate\nINPUT: 6 * 7"

CALCULATOR_SPECIALIST = Exercise(
    "calculator_specialist",
    hints=[
        "This is the first half of lesson 06's one_step_agent: ask, parse, run the tool. There is no second ask.",
        "isinstance(action, ToolCall) says whether the model asked for a tool.",
    ],
    cases=[
        Case(
            'calculator_specialist("Six sevens?")',
            "42",
            "Parse the reply, run the tool that it asks for, and return the tool's result.",
            [
                (SUM, "That is the model's request for a tool. Nobody has run the tool yet."),
                ("6 * 7", "That is the tool's input. Hand it to run_tool."),
                (error_naming(), "The model did ask for a tool. Test for that with isinstance(action, ToolCall)."),
            ],
            replies=[SUM],
        ),
        Case(
            'calculator_specialist("How long until March 20?")',
            "5",
            "The model may ask for any of the tools. Give run_tool the name that it wrote.",
            replies=["TOOL: days_until\nINPUT: March 20"],
        ),
        Case(
            'calculator_specialist("Six sevens?")',
            error_naming(),
            'The model used no tool, so return text that starts with "error".',
            [
                ("41", "The model did that calculation in its head, and the next member would take it for the tool's."),
                (Raises(AttributeError), "An Answer has no name or input. Check which kind of action you have."),
            ],
            replies=["ANSWER: 41"],
        ),
        Case(
            'calculator_specialist("Share 6 among nobody.")',
            error_naming("zero"),
            "Return the tool's error as it is, so that the record says what went wrong.",
            replies=["TOOL: calculate\nINPUT: 6 / 0"],
        ),
        Case(
            'calculator_specialist("Six sevens?")',
            True,
            "Send calculator_prompt(task), which holds the worked examples.",
            look='model.calls[0] == calculator_prompt("Six sevens?")',
            about="whether the model was sent calculator_prompt(task)",
            replies=[SUM],
        ),
        Case(
            'calculator_specialist("Six sevens?")',
            list(STOP),
            "Without stop=STOP, the model is free to write the tool's result itself.",
            look="list(model.requests[0].stop)",
            about="the stop strings of the request",
            replies=[SUM],
        ),
        Case(
            'calculator_specialist("Two nines?")',
            True,
            "Hand the task that you were given to calculator_prompt.",
            look='model.calls[0] == calculator_prompt("Two nines?")',
            about="whether the model was sent calculator_prompt(task)",
            replies=[SUM],
        ),
    ],
    sample=Case('calculator_specialist("Six sevens?")', None, "", replies=[SUM]),
    retired=True,
)


def _routed(reply: str, expected: str, cause: str, *slips: tuple[object, str]) -> Case:
    return Case('route("Six sevens?")', expected, f"The model replied {reply!r}. {cause}", slips, replies=[reply])


ROUTE = Exercise(
    "route",
    hints=[
        "Only one reply needs recognizing. Everything else, good or bad, is a lookup.",
        're.findall(r"[a-z]+", reply.lower()) lists the words of a reply, without punctuation. It may be empty.',
    ],
    cases=[
        _routed("calculate", "calculate", "Return that word."),
        _routed("lookup", "lookup", "Return that word."),
        _routed("Calculate", "calculate", "Capitals should make no difference."),
        _routed("**calculate**, since it has a number.", "calculate", "Take its first word, without the punctuation."),
        _routed("Forty-two", "lookup", 'That is neither word, so fall back on "lookup".'),
        _routed("lookup: there is nothing to calculate", "lookup", "Only the first word counts."),
        _routed("Calculators cost $12.", "lookup", "Its first word only begins like calculate."),
        _routed(
            "",
            "lookup",
            'With no reply to go on, fall back on "lookup".',
            (Raises(IndexError), "An empty reply has no first word. Check for that."),
        ),
        Case(
            'route("Six sevens?")',
            (True, 20),
            "Send router_prompt(question), with max_tokens=20 in case the model will not stop.",
            look='(model.calls[0] == router_prompt("Six sevens?"), model.requests[0].max_tokens)',
            about="whether the model was sent router_prompt(question), and max_tokens",
            replies=["lookup"],
        ),
        Case(
            'route("Where is it?")',
            True,
            "Hand the question that you were given to router_prompt.",
            look='model.calls[0] == router_prompt("Where is it?")',
            about="whether the model was sent router_prompt(question)",
            replies=["lookup"],
        ),
    ],
    sample=Case('route("Six sevens?")', None, "", replies=["lookup"]),
)

QUESTION, LOOK_UP, FACT = "What do 6 hats cost?", "What does a hat cost?", "A hat costs $7."
CALL = f'coordinate("{QUESTION}", team)'
ENDING = "(result.answer, [handover.member for handover in result.handovers])"
TO_THE_FACT = ["router", "reworder", "retrieval"]


def _team(router: str = "calculate", retrieval: str = FACT, calculator: str = "42") -> str:
    """Return code for a team whose members give fixed replies, and note in `sent` what they were told."""
    replies = {"router": router, "reworder": LOOK_UP, "retrieval": retrieval, "calculator": calculator}
    return (
        f"# Each member of the team has one reply: {replies!r}\n"
        f"replies, sent = {replies!r}, []\n"
        "team = {name: lambda task, name=name: sent.append(task) or replies[name] for name in replies}"
    )


COORDINATE = Exercise(
    "coordinate",
    hints=[
        "Write an inner function hand_to(member, task) that calls team[member], appends a Handover, and returns "
        "the reply. Then each arrow of the diagram is a line or two.",
        "Return early twice: after a lookup, and when there is no fact.",
        "The retrieval specialist gets the reworded question. The calculator gets the original, which has the number.",
    ],
    cases=[
        Case(
            CALL,
            (FACT, ["router", "retrieval"]),
            "A lookup takes two hand-overs: to the router, and then to the retrieval specialist. Return a TeamRun.",
            [((FACT, ["retrieval"]), "The router is a member too. Record its hand-over.")],
            setup=_team("lookup"),
            look=ENDING,
        ),
        Case(
            CALL,
            ("42", [*TO_THE_FACT, "calculator"]),
            "A calculation goes to all four members, and the calculator's reply is the answer.",
            setup=_team(),
            look=ENDING,
        ),
        Case(
            CALL,
            [QUESTION, QUESTION, LOOK_UP, calculator_task(FACT, QUESTION)],
            "These are the tasks that the members were given. Call each member once, as the diagram shows.",
            [
                (when(lambda got: got[2] == QUESTION), "The retrieval specialist should get the reworded question."),
                (
                    when(lambda got: LOOK_UP in got[3]),
                    "The 6 never reached the calculator. It needs the original question, not the reworded one.",
                ),
            ],
            setup=_team(),
            look="sent",
            about="the tasks that the members were given",
        ),
        Case(
            CALL,
            ("retrieval", LOOK_UP, FACT),
            "A Handover holds the member's name, the task that it was given, and its reply, in that order.",
            setup=_team(),
            look="tuple(result.handovers[2])",
        ),
        Case(
            CALL,
            (REFUSAL, TO_THE_FACT),
            "A refusal is not a fact. Stop before the calculator, and answer REFUSAL.",
            setup=_team(retrieval=REFUSAL),
            look=ENDING,
        ),
        Case(
            CALL,
            (REFUSAL, TO_THE_FACT),
            "A model may add words after its refusal. Test with is_refusal, and answer REFUSAL.",
            setup=_team(retrieval=f"{REFUSAL} You could ask the shop."),
            look=ENDING,
        ),
        Case(
            CALL,
            (REFUSAL, TO_THE_FACT),
            "The retrieval specialist's reply was empty, which is no fact either.",
            setup=_team(retrieval=""),
            look=ENDING,
        ),
        Case(
            CALL,
            NO_SUM + FACT,
            "When the calculator fails, the answer is NO_SUM + fact.",
            [
                ("error: no tool", "That error was meant for the coordinator, and has reached the person who asked."),
                (FACT, "On its own, the price of one hat reads as the price of six. Put NO_SUM before it."),
            ],
            setup=_team(calculator="error: no tool"),
            look="result.answer",
        ),
        Case(
            CALL,
            (FACT, ["router", "retrieval"]),
            'Any router may be plugged in. Whatever is not "calculate" is a lookup.',
            setup=_team("pardon?"),
            look=ENDING,
        ),
        *(
            Case(
                'coordinate("Two hats?", team)',
                tasks,
                'Hand on the question that you were given. Only "calculate" leads to the calculator.',
                setup=_team(router),
                look="sent",
                about="the tasks that the members were given",
            )
            for router, tasks in [
                ("again?", ["Two hats?"] * 2),
                ("calculate", ["Two hats?", "Two hats?", LOOK_UP, calculator_task(FACT, "Two hats?")]),
            ]
        ),
    ],
)

ROUTE_BY_RULE = Exercise(
    "route_by_rule",
    hints=[
        "Go through question.split(). What does a quantity begin with, that a code does not?",
        'word.lstrip("$")[:1].isdigit() spots a quantity. For a countdown, look for words such as "until" or "before".',
    ],
    cases=[
        Case(f"route_by_rule({question!r})", way, cause)
        for question, way, cause in [
            ("What is the monitor allowance?", "lookup", "This gives no quantity, and counts no days."),
            ("What do 23 lunches in the cafeteria cost?", "calculate", "23 is a quantity."),
            ("A conference has used $640 of my budget. How much is left?", "calculate", "$640 is a quantity too."),
            ("What is form EX-91 for?", "lookup", "The digits in a code are no quantity."),
            (
                "How many days until the spring hackathon?",
                "calculate",
                "A countdown gives no number, and needs a tool.",
            ),
            (
                "How many days of sick leave do employees receive?",
                "lookup",
                "Not every question about days counts them.",
            ),
            ("How many days do I have left before proposals are due?", "calculate", "This is a countdown too."),
            ("How long before my Slack conversations disappear?", "lookup", 'A "before" alone makes no countdown.'),
        ]
    ],
)

EXERCISES = [CALCULATOR_SPECIALIST, ROUTE, COORDINATE, ROUTE_BY_RULE]
