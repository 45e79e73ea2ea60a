"""One learner's progress. Reading it changes nothing, and runs none of their code."""

from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

from groundup.checks.catalog import course_order
from groundup.checks.saved import ATTEMPTS, CASE, FAILED, LATEST, SKIPPED, SOLVED
from groundup.state.store import KeyValueStore
from groundup.workspace.outline import Lesson, lessons

STATES = ("passed", "skipped", "open")
STORES = (SOLVED, SKIPPED, ATTEMPTS)


class Standing(NamedTuple):
    """How a learner stands with one exercise."""

    lesson: Lesson
    name: str
    state: str
    failed_checks: int
    case: int | None = None  # the one that its last check failed on

    @property
    def optional(self) -> bool:
        return self.name in self.lesson.optional

    @property
    def is_due(self) -> bool:
        return self.state == "open" and not self.optional


class Progress(NamedTuple):
    exercises: list[Standing]
    next: Standing | None
    latest: str | None  # the exercise last worked on

    def totals(self, optional: bool = False) -> dict[str, int]:
        states = [exercise.state for exercise in self.exercises if exercise.optional == optional]
        return {state: states.count(state) for state in STATES}

    def as_json(self) -> dict[str, Any]:
        def row(exercise: Standing) -> dict[str, Any]:
            place = {"lesson": exercise.lesson.number, "notebook": exercise.lesson.notebook}
            return exercise._asdict() | place | {"optional": exercise.optional}

        return {
            "format": 1,
            **self.totals(),
            "optional": self.totals(optional=True),
            "next": row(self.next) if self.next else None,
            "exercises": [row(exercise) for exercise in self.exercises],
        }


def read_progress(state_folder: Path) -> Progress:
    return progress_of({each.name: KeyValueStore(each.name, state_folder).to_dict() for each in STORES})


def progress_of(state: dict[str, dict[str, Any]]) -> Progress:
    """`state` has the entries of each store, by its name."""
    solved, skipped, attempts = (state[store.name] for store in STORES)
    failures = Counter(name for key, name in attempts.items() if key.startswith(FAILED))
    states = dict.fromkeys(skipped, "skipped") | dict.fromkeys(solved, "passed")
    exercises = [
        Standing(lesson, name, states.get(name, "open"), failures[name], attempts.get(CASE + name))
        for lesson in lessons()
        for name in lesson.counted(solved)
    ]
    return Progress(exercises, _next_step(exercises, attempts.get(LATEST)), attempts.get(LATEST))


def _next_step(exercises: list[Standing], latest_name: str | None) -> Standing | None:
    """A workshop leaves lessons out, so carry on from the one last worked on, and only then go back."""
    latest = next((exercise for exercise in exercises if exercise.name == latest_name), None)
    if latest and latest.is_due:
        return latest
    due = [exercise for exercise in exercises if exercise.is_due]
    reached = course_order(latest.lesson.number) if latest else ""
    onwards = [exercise for exercise in due if course_order(exercise.lesson.number) >= reached]
    return next(iter(onwards or due), None)
