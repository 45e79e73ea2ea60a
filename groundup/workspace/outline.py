"""The course's lessons and their exercises, in the order in which a learner meets them."""

import json
import re
from collections.abc import Container
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from groundup.checks.catalog import by_lesson, lesson_files
from groundup.exam import stages
from groundup.state.errors import GroundupError
from groundup.state.paths import course_folder

CHECK_CELL = re.compile(r"check\((\w+)(?:, optional=True)?\)")


class Lesson(NamedTuple):
    number: str
    title: str
    notebook: str  # its path in a workspace
    exercises: list[str]
    optional: set[str]
    part: str
    builds: str
    topics: str
    minutes: int
    retired: list[str]  # once exercises, and now given
    browser: bool = False  # whether it runs in the browser edition

    def counted(self, passed: Container[str]) -> list[str]:
        """Return the exercises that count for a learner who has passed these."""
        return [*self.exercises, *(name for name in self.retired if name in passed)]


def lessons() -> list[Lesson]:
    return [_read(path) for path in lesson_files(course_folder() / "notebooks", ".ipynb")]


def find_lesson(wanted: str) -> Lesson:
    """Find a lesson by its number, such as 4 or 04, or by its notebook's name."""
    course = lessons()
    stem = PureWindowsPath(wanted).name.removesuffix(".ipynb")  # either kind of slash
    for lesson in course:
        if stem and stem.zfill(2) in (lesson.number, Path(lesson.notebook).stem):
            return lesson
    numbers = [lesson.number for lesson in course]
    raise GroundupError(f"There is no lesson {wanted[:60]!r}. Give its number, from {min(numbers)} to {max(numbers)}.")


def _read(path: Path) -> Lesson:
    """The catalog says which exercises there are. The notebook adds their order, and what the lesson is about."""
    number = path.name[:2]
    try:
        notebook = json.loads(path.read_bytes())
        sources, about = ["".join(cell["source"]) for cell in notebook["cells"]], dict(notebook["metadata"]["groundup"])
    except (OSError, ValueError, LookupError, TypeError):  # whoever works in the course's own folder can damage it
        sources, about = [], {}
    checked = [found[1] for source in sources if (found := CHECK_CELL.fullmatch(source.strip()))]
    exercises, retired = by_lesson().get(number, []), by_lesson(retired=True).get(number, [])
    names, optional = [each.name for each in exercises], {each.name for each in exercises + retired if each.optional}
    if number == stages.LESSON_NUMBER:
        names, optional = stages.EXERCISE_NAMES, stages.OPTIONAL_NAMES
    return Lesson(
        number,
        about.get("title", path.stem[3:].replace("_", " ")),
        f"notebooks/{path.name}",
        sorted(names, key=[*checked, *names].index),
        optional,
        about.get("part", ""),
        about.get("builds", ""),
        about.get("topics", ""),
        about.get("minutes", 0),
        [exercise.name for exercise in retired],
        bool(about.get("browser")),
    )
