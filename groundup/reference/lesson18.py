"""Lesson 18: a router, two specialists, and the code that passes messages between them."""

import re
from typing import NamedTuple

from groundup.models import Message, ask
from groundup.reference.given.refusals import is_refusal
from groundup.reference.given.turns import worked_prompt
from groundup.reference.given.types import REFUSAL, ToolCall, Tools, VectorIndex
from groundup.reference.lesson05 import grounded_rag
from groundup.reference.lesson06 import STOP, parse_response, run_tool

NO_SUM = "I could not finish the calculation. This is what I found: "

# The examples are invented, and share no fact with the handbook.
ROUTER_RULE = (
    "Sort the question. Reply with one word. Reply calculate if it gives an amount to multiply or subtract, "
    "or asks for the days until an event. Reply lookup for any other question."
)
ROUTER_EXAMPLES = [
    ("What does a kayak cost per hour?", "lookup"),
    ("What does a kayak cost for 6 hours?", "calculate"),
    ("How many days until the boat race?", "calculate"),
    ("For how many days may I borrow a book?", "lookup"),
    ("What is form BC-58 for?", "lookup"),
    ("I have spent $45 of my paint allowance. How much is left?", "calculate"),
]

REWORDING_RULE = (
    "The question needs one fact from the documents, and then a calculation. Write a question that asks for that fact."
)
REWORDING_EXAMPLES = [
    ("What does a kayak cost for 6 hours?", "What does a kayak cost per hour?"),
    ("I have spent $45 of my paint allowance. How much is left?", "How much is the paint allowance?"),
    ("How many days until the boat race?", "When is the boat race?"),
]

CALCULATOR_RULE = (
    "Work out the answer from the fact, with one tool: "
    "calculate does arithmetic, and days_until counts the days from today to a date."
)
CALCULATOR_EXAMPLES = [
    (
        "Fact: Kayaks are rented at $19 per hour.\nQuestion: What does a kayak cost for 6 hours?",
        "TOOL: calculate\nINPUT: 19 * 6",
    ),
    (
        "Fact: The paint allowance is $1,700.\nQuestion: I have spent $450 on paint. How much is left?",
        "TOOL: calculate\nINPUT: 1700 - 450",
    ),
    (
        "Fact: The boat race is on August 9.\nQuestion: How many days until the boat race?",
        "TOOL: days_until\nINPUT: August 9",
    ),
]


class Handover(NamedTuple):
    """One message to a member of the team, and what came back."""

    member: str
    task: str
    reply: str


class TeamRun(NamedTuple):
    """All that a team did with one question."""

    answer: str
    handovers: list[Handover]


def retrieval_specialist(task: str, index: VectorIndex) -> str:
    """Return one fact from the documents, or a refusal."""
    return grounded_rag(task, index)


def calculator_task(fact: str, question: str) -> str:
    """Return all that the calculator specialist is told."""
    return f"Fact: {fact}\nQuestion: {question}"


def calculator_prompt(task: str) -> list[Message]:
    """Return the messages that ask for one tool call."""
    return worked_prompt(CALCULATOR_RULE, CALCULATOR_EXAMPLES, task)


def rewording_prompt(question: str) -> list[Message]:
    """Return the messages that ask for the lookup hidden in a calculation."""
    return worked_prompt(REWORDING_RULE, REWORDING_EXAMPLES, question)


def router_prompt(question: str) -> list[Message]:
    """Return the messages that ask for one word: lookup or calculate."""
    return worked_prompt(ROUTER_RULE, ROUTER_EXAMPLES, question)


def calculator_specialist(task: str) -> str:
    """Have the model write one tool call, and return the tool's result. An answer with no tool is an error."""
    action = parse_response(ask(calculator_prompt(task), stop=STOP))
    if not isinstance(action, ToolCall):
        return "error: the calculator specialist used no tool"
    return run_tool(action.name, action.input)


def reword(question: str) -> str:
    """Return a question that asks only for the fact that a calculation needs."""
    return ask(rewording_prompt(question))


def route(question: str) -> str:
    """Return "calculate" or "lookup", and never anything else.

    `ask` once, with `router_prompt(question)` and `max_tokens=20`. Return "calculate" if the reply's
    first word is that, whatever its capitals and the punctuation around it. For any other reply,
    even an empty one, return "lookup".
    """
    words = re.findall(r"[a-z]+", ask(router_prompt(question), max_tokens=20).lower())
    return "calculate" if words[:1] == ["calculate"] else "lookup"


def route_by_rule(question: str) -> str:
    """Return "calculate" or "lookup", with no model. The design is yours.

    A question needs calculating if it gives a quantity, or asks how many days are left until something.
    A code such as EX-91 is no quantity, and many a question about days is a plain lookup.
    """
    number = re.search(r"[ $]\d", question)
    countdown = re.search(r"days (until|from today|.*before)", question)
    return "calculate" if number or countdown else "lookup"


def make_team(index: VectorIndex) -> Tools:
    """Return the members by name. Each takes text and returns text."""
    return {
        "router": route,
        "reworder": reword,
        "retrieval": lambda task: retrieval_specialist(task, index),
        "calculator": calculator_specialist,
    }


def coordinate(question: str, team: Tools) -> TeamRun:
    """Pass a question through the team. Record each call of a member as a Handover, in order.

    Follow the diagram: the members are "router", "reworder", "retrieval" and "calculator". Any reply from the
    router but "calculate" means a lookup. The calculator is given a `calculator_task`.
    If the fact for it is empty or a refusal (`is_refusal`), the answer is REFUSAL, and it is not called.
    If its reply starts with "error", the answer is NO_SUM followed by the fact.
    """
    handovers = []

    def hand_to(member: str, task: str) -> str:
        reply = team[member](task)
        handovers.append(Handover(member, task, reply))
        return reply

    if hand_to("router", question) != "calculate":
        return TeamRun(hand_to("retrieval", question), handovers)
    fact = hand_to("retrieval", hand_to("reworder", question))
    if not fact or is_refusal(fact):
        return TeamRun(REFUSAL, handovers)
    result = hand_to("calculator", calculator_task(fact, question))
    return TeamRun(NO_SUM + fact if result.startswith("error") else result, handovers)
