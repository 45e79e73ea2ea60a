"""Every exercise, by name."""

import difflib
import importlib
import pkgutil
from functools import cache
from pathlib import Path

from groundup.checks import lessons
from groundup.checks.spec import Exercise
from groundup.state.errors import GroundupError


def course_order(name: str) -> str:
    """Sort by this what begins with a lesson's number. A number is for good, and 26 is taught between 14 and 15."""
    return "14+" if name[:2] == "26" else name[:2]


def lesson_files(folder: Path, suffix: str) -> list[Path]:
    """Return a folder's lessons, in the order in which they are taught."""
    return sorted(folder.glob(f"[0-9][0-9]_*{suffix}"), key=lambda path: (course_order(path.name), path.name))


@cache
def by_lesson(retired: bool = False) -> dict[str, list[Exercise]]:
    """Return the exercises of each lesson, or those that it has retired, under its number, such as "04"."""
    return {number: [each for each in group if each.retired == retired] for number, group in _groups().items()}


@cache
def exercises() -> dict[str, Exercise]:
    """Return all that has a check, retired or not."""
    return {exercise.name: exercise for group in _groups().values() for exercise in group}


def _groups() -> dict[str, list[Exercise]]:
    numbers = sorted((module.name[-2:] for module in pkgutil.iter_modules(lessons.__path__)), key=course_order)
    return {number: importlib.import_module(f"{lessons.__name__}.lesson{number}").EXERCISES for number in numbers}


def find_exercise(name_or_function: object) -> Exercise:
    name = getattr(name_or_function, "__name__", name_or_function)
    if not isinstance(name, str):
        raise GroundupError(
            f"Expected an exercise's function or its name, and got a {type(name).__name__}. "
            "Write the function's name with no brackets after it, as in check(dot)."
        )
    if name not in exercises():
        close = difflib.get_close_matches(name, exercises(), n=1)
        advice = f"Did you mean {close[0]}?" if close else "Keep the name that the exercise gave the function."
        raise GroundupError(f"There is no exercise called {name[:60]!r}. {advice}")
    return exercises()[name]
