"""How an exercise's check is written down."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

Function = Callable[..., Any]


@dataclass(frozen=True, repr=False)
class Raises:
    """The call should raise this kind of exception, with these words in its message."""

    kind: type[BaseException]
    words: str = ""

    def __repr__(self) -> str:
        return f"a {self.kind.__name__} to be raised" + (f", with {self.words!r} in its message" if self.words else "")


@dataclass(frozen=True, repr=False)
class Where:
    """Any value that passes a test, for when the docstring leaves room."""

    description: str
    test: Callable[[Any], object]

    def __repr__(self) -> str:
        return self.description


def when(test: Callable[[Any], object]) -> Where:
    """Recognize a slip by a test on the wrong result."""
    return Where("", test)


def error_naming(*words: str) -> Where:
    """Any error text that holds all these words."""
    return Where(
        'text that starts with "error"' + (f" and mentions {' and '.join(words)}" if words else ""),
        lambda got: got.startswith("error") and all(re.search(rf"\b{word}\b", got) for word in words),
    )


@dataclass(frozen=True)
class Case:
    """One call of the learner's function. Code is given as text, so that it can be shown as it is run.

    `setup` runs first. A report shows it as far as its first comment, and from there only the comments.
    `look`, if given, is what gets compared, and may use `result` and `model`. It is never shown: a report has
    the whole result, or else, if `about` says in words what `look` is, its value.
    `slips` pairs a known wrong outcome with its diagnosis; `cause` is said about any other.
    """

    call: str
    expected: Any
    cause: str
    slips: Sequence[tuple[Any, str]] = ()
    setup: str = ""
    look: str = ""
    replies: Sequence[str | dict[str, float]] = ()
    about: str = ""


@dataclass(frozen=True)
class Exercise:
    """The hints and cases of one exercise. Cases go from the smallest to the largest.

    `sample` is a case whose model requests, or else whose result, a recording depends on to the letter.
    `inspect` reads the function's source, and returns a complaint or None.
    `extra` names the extra of pyproject.toml that the exercise needs.
    `own_words` marks a prompt that the learner writes. It is meant to differ, so it is never blamed for a miss.
    `retired` marks one that the lessons now give. A learner's saved version still runs, and their pass still counts.
    """

    name: str
    hints: Sequence[str]
    cases: Sequence[Case]
    sample: Case | None = None
    inspect: Callable[[str], str | None] | None = None
    extra: str = ""
    own_words: bool = False
    optional: bool = False
    retired: bool = False
