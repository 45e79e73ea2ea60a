"""Lesson 18: a router, two specialists, and the code that passes messages between them."""

import re
from typing import NamedTuple

from groundup.models import ask
from groundup.reference import earlier
from groundup.reference.given.refusals import is_refusal
from groundup.reference.given.team_wording import (
    NO_SUM,
    calculator_prompt,
    calculator_task,
    rewording_prompt,
    router_prompt,
)
from groundup.reference.given.types import REFUSAL, ToolCall, Tools, VectorIndex
from groundup.reference.lesson05 import grounded_rag
from groundup.reference.lesson06 import STOP, parse_response, run_tool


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
    return grounded_rag(task, index, **earlier.GROUNDING)


def calculator_specialist(task: str) -> str:
    """Have the model write one tool call for a task, and return the tool's result.

    `ask` once, with `calculator_prompt(task)` and `stop=STOP`, and read the reply with `parse_response`.
    For a ToolCall, return what `run_tool(action.name, action.input)` gives, even if that is an error.
    If the model answered without a tool, do not pass its answer on: return text that starts with "error".
    """
    action = parse_response(ask(calculator_prompt(task), stop=STOP))
    if not isinstance(action, ToolCall):
        return "error: the calculator specialist used no tool"
    return run_tool(action.name, action.input)


def reword(question: str) -> str:
    """Return a question that asks only for the fact that a sum needs."""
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
    """Route with no model. A sum has a number that is not part of a code, or counts the days to something."""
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

    1. Give the question to team["router"]. Unless it replies "calculate", give the question to
       team["retrieval"], whose reply is the answer.
    2. Otherwise give it to team["reworder"], and give that reply to team["retrieval"] to get a fact.
    3. If the fact is empty or `is_refusal(fact)`, stop there. The answer is REFUSAL.
    4. Give `calculator_task(fact, question)` to team["calculator"], whose reply is the answer.
       But if that starts with "error", the answer is `NO_SUM + fact`.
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
