"""The props of the checks: tiny documents, an embedder whose vectors are small enough to print, and the like."""

import math
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from groundup.state.paths import home

TOPICS = (("cat", "kitten"), ("dog", "puppy"), ("fish", "trout"))


def toy_vector(text: str) -> list[float]:
    """Return a unit vector of cat-ness, dog-ness and fish-ness. The fourth place is for texts with none."""
    words = re.findall(r"\w+", text.lower())
    counts = [sum(word in topic for word in words) for topic in TOPICS]
    counts.append(not any(counts))
    return [count / math.hypot(*counts) for count in counts]


def toy_relevance(query: str, text: str) -> float:
    """Return a point for each word of the text that is in the query."""
    return sum(word.strip(":") in query.split() for word in text.split())


def make_docs(*texts: str) -> list[dict[str, str]]:
    """Return documents with the ids "a", "b", "c" and so on. A text may begin with "Title: "."""
    parts = [text.rpartition(": ") for text in texts]
    return [{"id": chr(97 + number), "title": title, "text": text} for number, (title, _, text) in enumerate(parts)]


def scratch_file(name: str) -> Path:
    """Return a path in the case's own temporary folder."""
    return home() / name


def raised_by(function: Callable[..., Any], *arguments: Any) -> str | None:
    """Return the name of the exception that a call raises, or None. An unwritten function still raises."""
    try:
        function(*arguments)
    except NotImplementedError:
        raise
    except (Exception, KeyboardInterrupt) as error:
        return type(error).__name__
    return None
