"""Lesson 12: the ways of having another go, and whether two of them differ."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from groundup.models import ask
from groundup.reference.given.types import Difference, Run, SearchTool
from groundup.reference.lesson10 import claim_messages, needed_facts
from groundup.reference.lesson11 import read_evidence, sampling, search_step

CLAIM_RULES = [
    "date must be written as YYYY-MM-DD.",
    "amount must be a whole number, rounded up.",
    "amount must be cut to 60 for meals that cost more.",
    "currency must be one of USD, EUR, GBP.",
    "category must be one of transport, meals, lodging, supplies.",
]


def no_lesson(task: Any, answer: Any, flaws: list[str]) -> str:
    """Learn nothing."""
    return ""


def repeat_flaws(task: Any, answer: Any, flaws: list[str]) -> str:
    """Hand on the verifier's own words, with no reflector."""
    return "; ".join(flaws[:3])


def no_check(task: Any, answer: Any) -> None:
    """Give no verdict, and so spend no call on one."""


def draft_with_rules(note: str, lessons: Sequence[str] = (), attempt: int = 0) -> str:
    """Like `draft_claim`, with the finance system's rules at the end of the system message."""
    system, *rest = claim_messages(note, lessons)
    return ask(rest, system="\n".join([system["content"], *CLAIM_RULES]), **sampling(attempt))


def search_first(question: str, search: SearchTool, list_facts: Callable[[str], list[str]] = needed_facts) -> Run:
    """Search for each fact that a question needs, and then ask once."""
    return read_evidence(question, [search_step(fact, search) for fact in list_facts(question)])


def make_arms(
    generate: Callable[..., Any],
    verify: Callable[..., Any],
    judge: Callable[..., Any],
    reflect: Callable[..., str],
    redesigned: Callable[..., Any],
    attempts: int,
) -> dict[str, dict[str, Any]]:
    """Return the settings of `run_reflexion_loop` for each arm of the table above, under the arm's name.

    The names are "first try", "plain retry", "self-critique", "verifier's message", "Reflexion", "no loop"
    and "loop on top". Each arm is a dict with the keys "generate", "evaluate", "reflect" and "max_iterations".
    `redesigned` is the generator of the better design. An arm that may retry has `attempts` tries in all.
    One that may not has no use for a verdict or a lesson: give it `no_check` and `no_lesson`.
    """
    once = {"generate": generate, "evaluate": no_check, "reflect": no_lesson, "max_iterations": 1}
    reflexion = {"generate": generate, "evaluate": verify, "reflect": reflect, "max_iterations": attempts}
    return {
        "first try": once,
        "plain retry": reflexion | {"reflect": no_lesson},
        "self-critique": reflexion | {"evaluate": judge},
        "verifier's message": reflexion | {"reflect": repeat_flaws},
        "Reflexion": reflexion,
        "no loop": once | {"generate": redesigned},
        "loop on top": reflexion | {"generate": redesigned},
    }


def paired_interval(fixed: int, broken: int, total: int, z: float = 1.96) -> tuple[float, float]:
    """Return a 95% interval for (fixed - broken) / total.

    Half a question is added to each of the four outcomes (both right, both wrong, fixed, broken),
    which keeps the interval from shrinking to nothing when few questions change.
    """
    up, down, size = fixed + 0.5, broken + 0.5, total + 2
    centre = (up - down) / size
    spread = z * math.sqrt(up + down - (up - down) ** 2 / size) / size
    return max(-1.0, centre - spread), min(1.0, centre + spread)


def paired_difference(before: list[bool], after: list[bool]) -> Difference:
    """Compare two systems question by question. Each list says which questions one of them got right.

    Count the questions that were fixed (wrong before, right after) and broken (the reverse).
    The gain is (fixed - broken) / total, and `paired_interval(fixed, broken, total)` gives its low
    and high. Raise ValueError if the lists are empty or differ in length.
    """
    if not before or len(before) != len(after):
        raise ValueError(f"Need two equally long lists of results, but got {len(before)} and {len(after)}.")
    fixed = sum(new and not old for old, new in zip(before, after))
    broken = sum(old and not new for old, new in zip(before, after))
    low, high = paired_interval(fixed, broken, len(before))
    return Difference(fixed, broken, (fixed - broken) / len(before), low, high)


def chance_by_luck(fixed: int, broken: int) -> float:
    """Return the chance that luck alone would split the changed questions at least this unevenly, either way.

    Luck alone means that each of the `fixed + broken` questions is as likely to be fixed as to be broken,
    like a toss of a fair coin. Work it out exactly, or toss coins: the result need only be within 0.02.
    """
    changed = fixed + broken
    uneven = [heads for heads in range(changed + 1) if abs(2 * heads - changed) >= abs(fixed - broken)]
    return float(sum(math.comb(changed, heads) for heads in uneven) / 2**changed)
