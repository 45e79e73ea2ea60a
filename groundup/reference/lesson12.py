"""Lesson 12: the ways of having another go, and whether two of them differ."""

import math
from collections.abc import Callable
from typing import Any

from groundup.reference.given.types import Difference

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


def make_arms(
    generate: Callable[..., Any],
    verify: Callable[..., Any],
    judge: Callable[..., Any],
    reflect: Callable[..., str],
    rules: list[str],
    attempts: int,
) -> dict[str, dict[str, Any]]:
    """Return the settings of `run_reflexion_loop` for each arm."""
    retry = {"generate": generate, "evaluate": verify, "reflect": no_lesson, "max_iterations": attempts}
    once = retry | {"max_iterations": 1}
    return {
        "first try": once,
        "plain retry": retry,
        "self-critique": retry | {"evaluate": judge, "reflect": reflect},
        "verifier's message": retry | {"reflect": repeat_flaws},
        "Reflexion": retry | {"reflect": reflect},
        "rules up front": once | {"generate": lambda task, lessons, attempt: generate(task, rules, attempt)},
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
