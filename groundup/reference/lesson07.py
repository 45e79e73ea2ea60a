"""Lesson 07: the loop that lets a model keep going, and facts that outlast a conversation."""

import re
from collections.abc import Sequence
from typing import Any

from groundup.models import Message, ask
from groundup.reference.given.replies import up_to_call
from groundup.reference.given.types import Answer, Example, Run, Step, Tools
from groundup.reference.lesson06 import (
    PROTOCOL_RULE,
    STOP,
    TOOLS,
    parse_response,
    protocol_prompt,
    question_text,
    result_message,
    run_tool,
)
from groundup.state.store import KeyValueStore

TOOL_EXAMPLES: list[Example] = [
    (
        "I read 6 pages a day. How many will I read before May 2?",
        "PLAN: count the days, then multiply\nTOOL: days_until\nINPUT: May 2",
        "48",
        "PLAN: multiply\nTOOL: calculate\nINPUT: 48 * 6",
        "288",
        "PLAN: answer\nANSWER: 288 pages",
    ),
    (
        "A fair opens on April 3 and closes on June 8. How many days is it open?",
        "PLAN: count the days to each date, then subtract\nTOOL: days_until\nINPUT: April 3",
        "19",
        "PLAN: count the days to the other date, then subtract\nTOOL: days_until\nINPUT: June 8",
        "85",
        "PLAN: subtract\nTOOL: calculate\nINPUT: 85 - 19",
        "66",
        "PLAN: answer\nANSWER: 66 days",
    ),
    (
        "What is half of my bonus?",
        "PLAN: recall the bonus, then divide\nTOOL: recall\nINPUT: bonus",
        "640",
        "PLAN: divide\nTOOL: calculate\nINPUT: 640 / 2",
        "320",
        "PLAN: answer\nANSWER: $320",
    ),
]


def tools_used(example: Example) -> set[str]:
    """Return the names of the tools that a worked example calls."""
    return set(re.findall(r"TOOL: (\w+)", "\n".join(example)))


def without_plans(examples: Sequence[Example]) -> list[Example]:
    """Return the examples with every PLAN line taken out."""
    return [tuple(re.sub(r"^PLAN: .*\n", "", text) for text in example) for example in examples]


def opening_messages(
    question: str,
    tools: Tools,
    lessons: Sequence[str] = (),
    rule: str = PROTOCOL_RULE,
    examples: Sequence[Example] = TOOL_EXAMPLES,
) -> list[Message]:
    """Return the messages with which a run begins: the `protocol_prompt`, the examples, and the question.

    Each example must look just as it would had it really been run, so word it with `question_text` and
    `result_message`. Leave out an example that calls a tool which is not in `tools`.
    The lessons go with the real question alone.
    """
    messages = [{"role": "system", "content": protocol_prompt(tools, rule)}]
    for example in examples:
        if tools_used(example) <= set(tools):
            messages.append({"role": "user", "content": question_text(example[0])})
            for number, text in enumerate(example[1:]):
                is_reply = number % 2 == 0
                messages.append(
                    {"role": "assistant", "content": text} if is_reply else result_message(text, example[0])
                )
    messages.append({"role": "user", "content": question_text(question, lessons)})
    return messages


def run_agent(
    question: str,
    max_steps: int = 5,
    *,
    tools: Tools = TOOLS,
    lessons: Sequence[str] = (),
    temperature: float = 0.0,
    seed: int = 0,
    **prompt_options: Any,
) -> Run:
    """Let the model call tools until it answers, for at most `max_steps` turns.

    The history begins as `opening_messages(question, tools, lessons, **prompt_options)`. After each tool call it
    gains the two messages that it did in `one_step_agent`, and the result repeats the lessons too.
    Every `ask` has `stop=STOP`, the temperature and the seed.
    The Run has a Step for every turn. Its status is "answered", or else "step_limit", and then its answer is None.
    """
    messages = opening_messages(question, tools, lessons, **prompt_options)
    steps = []
    for _ in range(max_steps):
        reply = ask(messages, stop=STOP, temperature=temperature, seed=seed)
        action = parse_response(reply)
        if isinstance(action, Answer):
            steps.append(Step(reply, action))
            return Run(action.text, steps, "answered")
        result = run_tool(action.name, action.input, tools)
        steps.append(Step(up_to_call(reply), action, result))
        messages.append({"role": "assistant", "content": up_to_call(reply)})
        messages.append(result_message(result, question, lessons))
    return Run(None, steps, "step_limit")


FACTS = KeyValueStore("facts")


def remember(entry: str) -> str:
    """Save an entry such as "budget=3000" with `FACTS.put(key, value)`, and return "saved budget=3000".

    Split at the first "=", strip both sides, and put the key in lower case. A newer value replaces
    an older one. If the key or the value is missing, save nothing and return text that starts with "error".
    """
    key, _, value = entry.partition("=")
    key, value = key.strip().lower(), value.strip()
    if not key or not value:
        return "error: write the fact as key=value"
    FACTS.put(key, value)
    return f"saved {key}={value}"


def recall(key: str) -> str:
    """Return the value saved under a key, ignoring the key's case and the spaces around it.

    `FACTS.to_dict()` is a dict of everything saved. If the key is not in it, return text that
    starts with "error" and lists the keys that are.
    """
    facts = FACTS.to_dict()
    key = key.strip().lower()
    if key not in facts:
        return f"error: nothing is saved as {key}. The saved keys are: {', '.join(facts) or 'none'}"
    return str(facts[key])
