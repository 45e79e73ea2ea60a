"""One line of the report."""

import re
from typing import Literal, NamedTuple

LONGEST_CAUSE = 400


class Finding(NamedTuple):
    level: Literal["ok", "note", "PROBLEM"]  # only a problem stops a learner, and only a problem fails the command
    detail: str
    fix: str = ""


def ok(detail: str) -> Finding:
    return Finding("ok", detail)


def note(detail: str, fix: str = "") -> Finding:
    return Finding("note", detail, fix)


def problem(detail: str, fix: str) -> Finding:
    return Finding("PROBLEM", detail, fix)


def refusal(error: Exception) -> Finding:
    """Split one of Groundup's own errors, which say what happened and then what to try."""
    what, _, advice = " ".join(str(error).split()).partition(". ")
    return problem(f"{what.rstrip('.')}.", advice or "Correct it in .env, or in the environment, which comes first.")


def cause(error: BaseException | str) -> str:
    """Return the first line of a library's error, without any web address, which may hold a token anywhere."""
    text = error if isinstance(error, str) else f"{type(error).__name__}: {str(error).strip()}"
    line = re.sub(r"\w+://\S+", "[address]", text.partition("\n")[0]).rstrip(".: ")
    # Left out rather than cut, since half a secret would no longer be recognised as one.
    return line if len(line) <= LONGEST_CAUSE else line.partition(":")[0]


def size(count: float) -> str:
    return f"{count / 1e9:.1f} GB" if count >= 1e9 else f"{count / 1e6:.0f} MB"
