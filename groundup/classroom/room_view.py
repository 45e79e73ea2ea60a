"""The room, for a teacher: who needs help, and a grid of learners and lessons."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from typing import Any

from groundup.checks.catalog import exercises
from groundup.checks.report import for_the_learner
from groundup.classroom.room import Room
from groundup.views.display import Markup
from groundup.views.tables import table
from groundup.workspace.exports import Export, one_line
from groundup.workspace.outline import Lesson, lessons
from groundup.workspace.status_views import counted, paragraphs

FILES_NAMED = 10
MANY_TRIES = 3
KEY = "A cell counts the exercises passed. s marks a skip, and ! an open exercise with a failed check."
UNSEEN = "An error in a cell, such as a syntax error, fails no check. Look in on anyone who stays on one exercise."


def show_room(room: Room) -> Markup:
    parts = [paragraphs(f"{counted(len(room.learners), 'learner')}. {KEY}"), _grid(room)]
    if now := _needing_help(room, _is_at):
        parts += [paragraphs("Stuck now:"), _table(["who", "lesson", "exercise", "failed checks", "on the case"], now)]
    else:
        parts.append(paragraphs("Nobody is stuck on a failed check."))
    parts.append(paragraphs(UNSEEN))
    if gave_up := _needing_help(room, _gave_up):
        headings = ["who", "lesson", "exercise", "failed checks", "last on the case"]
        parts += [paragraphs(f"Gave up after {MANY_TRIES} or more tries:"), _table(headings, gave_up)]
    if stuck := room.stuck():
        rows = [(each.lesson, each.name, len(each.stuck), each.passed, ", ".join(each.stuck)) for each in stuck]
        parts.append(paragraphs("Exercises that are still open after a failed check, worst first:"))
        parts.append(_table(["lesson", "exercise", "open for", "passed by", "who"], rows))
    parts.append(paragraphs(*_notes(room)))
    return Markup("".join(part.html for part in parts), "\n\n".join(part.text for part in parts if part.text))


def left_out(room: Room) -> list[str]:
    """Name the files that were not counted. Those that someone must act on come before mere strays."""
    files = sorted(room.left_out.items(), key=lambda pair: pair[1].startswith("not "))
    lines = [f"Left out {file}: {why}." for file, why in files[:FILES_NAMED]]
    return lines + [f"Left out {len(files) - FILES_NAMED} more."] * (len(files) > FILES_NAMED)


def _grid(room: Room) -> Markup:
    """Only the lessons that someone has begun get a column, so that a workshop's grid fits a screen."""
    cells = {lesson.number: [_cell(lesson, export) for export in room.learners.values()] for lesson in lessons()}
    begun = {number: column for number, column in cells.items() if set(column) != {"."}}
    rows = [
        (label + " *" * bool(room.lookalikes(label)), _age(export.exported), _current(export, room), *marks)
        for (label, export), *marks in zip(room.learners.items(), *begun.values())
    ]
    return _table(["learner", "exported", "now on", *begun], rows)


def _current(export: Export, room: Room) -> str:
    if export.current is None:
        return "finished"
    numbers = [tally.lesson for tally in room.exercises if tally.name == export.current]
    return " ".join([*numbers, one_line(export.current)])


def _cell(lesson: Lesson, export: Export) -> str:
    required = [name for name in lesson.counted(export.passed) if name not in lesson.optional]
    standings = [export.exercises[name] for name in required if name in export.exercises]
    passed = sum(each["state"] == "passed" for each in standings)
    skipped = any(each["state"] == "skipped" for each in standings)
    failing = any(each["state"] == "open" and each["failed_checks"] for each in standings)
    return f"{passed}/{len(required)}{'s' * skipped}{'!' * failing}" if passed or skipped or failing else "."


def _age(exported: datetime) -> str:
    minutes = int((datetime.now(UTC) - exported).total_seconds() / 60)
    if minutes < -5:
        return "its clock is fast"
    if minutes < 1:
        return "just now"
    if minutes < 120:
        return f"{minutes} min ago"
    return f"{minutes // 60} hours ago" if minutes < 48 * 60 else f"{minutes // (24 * 60)} days ago"


def _is_at(export: Export, name: str, standing: dict[str, Any]) -> bool:
    return standing["state"] == "open" and name in (export.latest, export.next)


def _gave_up(export: Export, name: str, standing: dict[str, Any]) -> bool:
    """They took the solution, or left the exercise open and went on."""
    tried_hard = standing["state"] != "passed" and standing["failed_checks"] >= MANY_TRIES
    return tried_hard and not _is_at(export, name, standing)


def _needing_help(
    room: Room, applies: Callable[[Export, str, dict[str, Any]], bool]
) -> list[tuple[str, str, str, int, str]]:
    rows = [
        (label, tally.lesson, tally.name, int(standing["failed_checks"]), _case(tally.name, standing.get("case")))
        for label, export in room.learners.items()
        for tally in room.exercises
        if (standing := export.exercises.get(tally.name))
        and standing["failed_checks"]
        and applies(export, tally.name, standing)
    ]
    return sorted(rows, key=lambda row: -row[3])


def _case(name: str, number: int | None) -> str:
    """An export holds only the case's number, and the call is looked up here."""
    cases = exercises()[name].cases if name in exercises() else []  # a stage of the exam has none
    if not number or number > len(cases):
        return ""
    return f"{number:g} of {len(cases)}: {one_line(for_the_learner(cases[int(number) - 1].call), 70)}"


def _notes(room: Room) -> list[str]:
    notes = [
        f"* {label} and {other} may be one learner: {why}."
        for label in room.learners
        for other, why in room.lookalikes(label).items()
        if label < other
    ]
    if finished := [label for label, export in room.learners.items() if export.next is None]:
        notes.append(f"Finished: {', '.join(finished)}.")
    notes += left_out(room)
    if room.duplicates:
        notes.append(f"Each learner counts once. Older or repeated exports passed over: {len(room.duplicates)}.")
    if others := room.on_other_versions():
        notes.append(f"On another version of the course, so only shared exercises count: {', '.join(others)}.")
    return notes


def _table(headings: Sequence[str], rows: Sequence[Sequence[object]]) -> Markup:
    """A table whose text has its columns lined up."""
    cells = [[str(value) for value in row] for row in [headings, *rows]]
    widths = [max(map(len, column)) for column in zip(*cells)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]
    return Markup(table(headings, rows).html, "\n".join(lines))
