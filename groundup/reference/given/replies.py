"""Undo the decoration that models put around what they were asked for."""

import json
import re
from typing import Any

_KEYWORD = re.compile(
    r"^[ \t>#*_`-]*(plan|thought|evidence|calculation|search|lesson|tool|input|answer|result)"
    r"(?:[*_`]*[ \t]*:[*_`]+(?=\s|$)|[*_`]*[ \t]*:)[ \t]*",
    re.IGNORECASE | re.MULTILINE,
)
_UNFINISHED = re.compile(r"(?:^INPUT:|[\d)%] *[-−–+*/×÷^]+|\()$")
_CONTINUES = re.compile(r"[+×÷^)]|[-−–*/x] *[$€£₹(.]*\d")
_WRAPPING = " \t*`[]()'\"."


def tidy_reply(text: str) -> str:
    """Return a reply with plain keywords: "**tool:** [Calculate]" becomes "TOOL: calculate".

    Windows line ends, a code fence around the keywords and quotes around an input go too.
    An input that runs over several lines is put on one.
    """
    text = "\n".join(text.splitlines())
    # What follows the first ANSWER keyword is the answer, and stays as it was written.
    end = next((match.end() for match in _KEYWORD.finditer(text) if match[1].lower() == "answer"), len(text))
    protocol, answer = _KEYWORD.sub(lambda match: f"{match[1].upper()}: ", text[:end]), text[end:]
    protocol, fences = re.subn(r"(?m)^[ \t]*```\w*[ \t]*(\n|\Z)", "", protocol)
    if fences % 2:
        answer = re.sub(r"\s*```\s*\Z", "", answer)
    protocol = re.sub(r"(?m)^TOOL: (.*)", lambda match: "TOOL: " + match[1].strip(_WRAPPING).lower(), protocol)
    protocol = re.sub(r"(?m)^INPUT:.*(?:\n(?![A-Z]+: ).*)*", lambda match: _on_one_line(match[0]), protocol)
    protocol = re.sub(r"(?m)^INPUT: (?:([\"'`])(.*)\1|\[(.*)\])[ \t]*$", r"INPUT: \2\3", protocol)
    protocol = re.sub(r"(?m)^(TOOL: .*\n)\s*(?=INPUT:)", r"\1", protocol)
    return (protocol + answer).strip()


def _on_one_line(text: str) -> str:
    """Join to an input the lines that continue it. Half of a sum would give a wrong result, and no error."""
    first, *rest = text.split("\n")
    joined = 0
    for number, line in enumerate(map(str.strip, rest), start=1):
        if line and (_UNFINISHED.search(first.rstrip()) or _CONTINUES.match(line)):
            first, joined = f"{first.rstrip()} {line}", number
        elif line:
            break
    return "\n".join([first, *rest[joined:]])


def up_to_call(reply: str) -> str:
    """Return a reply as far as the end of its first tool call, without whatever the model invented after it."""
    tidy = tidy_reply(reply)
    call = re.search(r"^TOOL:.*(?:\nINPUT:.*)?", tidy, re.MULTILINE)
    return tidy[: call.end()].strip() if call else tidy


def find_json(text: str) -> dict[str, Any] | None:
    """Return the first JSON object in a text, whether bare, fenced or amid prose. None if there is none."""
    for start in re.finditer(r"\{", text):
        try:
            return dict(json.JSONDecoder().raw_decode(text, start.start())[0])
        except (ValueError, RecursionError):
            continue
    return None


def find_code(text: str) -> str:
    """Return the first fenced block of a reply, or all of it if it has none."""
    match = re.search(r"```[\w]*[ \t]*\r?\n(.*?)(?:```|\Z)", text, re.DOTALL)
    return (match[1] if match else text).strip()


def as_number(value: Any) -> float | None:
    """Return 8, 8.0 or "8" as a float. Return None for anything else: True, None, "good", NaN."""
    try:
        number = None if isinstance(value, bool) else float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    return number if number == number else None
