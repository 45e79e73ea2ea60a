"""The course's home page: its parts and lessons, how far the learner has come, and where to carry on."""

import os
from itertools import groupby
from pathlib import Path

from groundup.state.errors import GroundupError
from groundup.state.paths import FIRST_LESSON, STATE_FOLDER, home
from groundup.views.display import Markup, safe
from groundup.workspace.folder import CONTENTS
from groundup.workspace.outline import Lesson
from groundup.workspace.progress import Progress, Standing, read_progress

MARKS = {"passed": "●", "skipped": "◐", "open": "○"}
LEFT = 'style="text-align:left"'

marks_what_needs_install = False  # in a browser


def contents() -> Markup:
    """Show every lesson with your progress in it, and a link to carry on."""
    return show_contents(read_progress(home()))


def state_folder_of(workspace: Path) -> Path:
    return home() if os.environ.get("GROUNDUP_HOME") else workspace / STATE_FOLDER


def progress_in(workspace: Path) -> Progress:
    return read_progress(state_folder_of(workspace))


def where_left_off(workspace: Path) -> str:
    """Return the notebook to open: the first lesson, the one to carry on with, or at the end the contents."""
    try:
        step = progress_in(workspace).next
    except GroundupError:  # damaged state must not keep a learner from their notebooks
        return FIRST_LESSON
    return step.lesson.notebook if step else CONTENTS


def show_contents(progress: Progress) -> Markup:
    required = [each for each in progress.exercises if not each.optional]
    rows, lines = [], []
    for part, in_part in groupby(required, key=lambda each: each.lesson.part):
        titles = (part, "You build", "Time", "Exercises")
        rows.append("".join(f"<th {LEFT}>{safe(title)}</th>" for title in titles))
        lines.append(part)
        for lesson, group in groupby(in_part, key=lambda each: each.lesson):
            done = _done(list(group))
            cells = (
                _link(lesson),
                safe(lesson.builds.replace("`", "")),
                f"{lesson.minutes}&nbsp;min",
                done.replace(" ", "&nbsp;"),
            )
            rows.append("".join(f"<td {LEFT}>{cell}</td>" for cell in cells))
            lines.append(f"  {lesson.number} {lesson.title}  {done}")
    total = f"You have passed {progress.totals()['passed']} of {len(required)} exercises."
    if step := progress.next:
        verb = "Carry on" if any(each.state != "open" or each.failed_checks for each in required) else "Begin"
        lead = f"{verb}: {_link(step.lesson)}"
        lines.append(f"{verb}: {step.lesson.notebook}")
    else:
        lead = "You have reached the end."
    key = ", ".join(f"{mark} {state}" for state, mark in MARKS.items())
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    html = f'<h3>{lead}</h3><p>{total}</p><table style="table-layout:auto;margin-left:0;font-size:14px">{body}</table>'
    return Markup(f"{html}<p><small>{key}. Optional exercises are not counted.</small></p>", "\n".join([*lines, total]))


def _link(lesson: Lesson) -> str:
    needs = " <small>(needs the installed course)</small>" * (marks_what_needs_install and not lesson.browser)
    return f'<a href="../{lesson.notebook}">{lesson.number} {safe(lesson.title)}</a>{needs}'


def _done(exercises: list[Standing]) -> str:
    passed = sum(each.state == "passed" for each in exercises)
    return f"{''.join(MARKS[each.state] for each in exercises)} {passed} of {len(exercises)}"
