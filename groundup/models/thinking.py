"""A model's thinking: how each API turns it off, and how to take it out of a reply's text."""

import re
from itertools import dropwhile
from typing import Any, NamedTuple

THINKING_TOKENS = 4000  # on top of max_tokens, for a model that thinks all the same
OPENING, CLOSING = "<think>", "</think>"
ABOUT_THINKING = re.compile(r"think|reasoning", re.IGNORECASE)
ABOUT_THE_MESSAGES = re.compile(r"block|signature|reasoning_content|messages", re.IGNORECASE)


class Switch(NamedTuple):
    """One way to ask for as little thinking as a model allows."""

    word: str  # what a server calls it, when it names what it takes
    arguments: dict[str, Any]


# The first is tried first. The rest are for a model that rejects it and names one of them.
SWITCHES = {
    "anthropic": (
        Switch("disabled", {"thinking": {"type": "disabled"}}),  # Haiku 5.5
        Switch("between_tools", {"thinking": {"type": "between_tools"}}),  # Sonnet 5.5, which still thinks there
        Switch("effort", {"output_config": {"effort": "low"}}),  # Sonnet 5.6, Opus and Fable, which always think
    ),
    "openai": (Switch("none", {"reasoning_effort": "none"}), Switch("low", {"reasoning_effort": "low"})),
    "ollama": (Switch("none", {"reasoning_effort": "none"}),),
    "sarvam": (Switch("null", {"reasoning_effort": None}),),
}


def rejects_switch(complaint: str) -> bool:
    """Say whether a server's complaint is about the switch, and not about thinking that was sent back to it."""
    return bool(ABOUT_THINKING.search(complaint)) and not ABOUT_THE_MESSAGES.search(complaint)


def switches_from(provider: str, arguments: dict[str, Any]) -> tuple[Switch, ...]:
    """Return the switch that is among a request's arguments, and those that come after it."""
    return tuple(dropwhile(lambda switch: not switch.arguments.items() <= arguments.items(), SWITCHES[provider]))


def switches_left(switches: tuple[Switch, ...], complaint: str) -> tuple[Switch, ...]:
    """Return what is worth trying, now that the first of them has been rejected."""
    return tuple(dropwhile(lambda switch: not re.search(rf"\b{switch.word}\b", complaint), switches[1:]))


def without_thinking(text: str) -> str:
    """Return what follows the thinking. Some chat templates write the opening tag, so that the reply has none."""
    while True:
        before, closed, after = text.partition(CLOSING)
        opens_with_tag = before.lstrip().startswith(OPENING)
        if not closed:
            return "" if opens_with_tag else text
        if OPENING in before and not opens_with_tag:  # an answer about the tags
            return text
        text = after.lstrip()
