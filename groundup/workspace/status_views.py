"""A learner's progress, in words and a table: as HTML for a notebook, and as text for a terminal."""

import base64
import textwrap
from html import escape
from itertools import groupby
from pathlib import Path

from groundup.checks.catalog import exercises
from groundup.views.display import Markup, safe
from groundup.views.tables import table
from groundup.workspace.progress import STATES, Progress, Standing

WIDTH = 100


def show_progress(progress: Progress) -> Markup:
    rows, lines = [], []
    for lesson, group in groupby(progress.exercises, key=lambda exercise: exercise.lesson):
        standings, title = list(group), f"{lesson.number} {lesson.title}"
        cells = [", ".join(_label(each) for each in standings if each.state == state) for state in STATES]
        rows.append([title, *cells])
        lines.append(title)
        for state, cell in zip(STATES, cells):
            lines += textwrap.wrap(cell, WIDTH, initial_indent=f"   {state:<9}", subsequent_indent=" " * 12)
    required, optional = (
        ", ".join(f"{count} {state}" for state, count in progress.totals(kind).items()) for kind in (False, True)
    )
    summary = paragraphs(f"Exercises: {required}. Optional ones: {optional}.", *_next_step(progress))
    # The next step goes where the eye is: at the top in a notebook, and at the bottom in a terminal.
    return Markup(summary.html + table(["lesson", *STATES], rows).html, "\n".join([*lines, "", summary.text]))


def download_link(file: Path) -> str:
    """The link holds the file itself, so it works wherever the file is, and on a server too."""
    data = base64.b64encode(file.read_bytes()).decode()
    address = f'href="data:application/json;base64,{data}" download="{escape(file.name)}"'
    return f"<p><b><a {address}>Download {safe(file.name)}</a></b></p>"


def _next_step(progress: Progress) -> list[str]:
    if (step := progress.next) is None:
        spare = next((each for each in progress.exercises if each.state != "passed"), None)
        if spare is None:
            return ["You have passed every exercise. Next: try your agent on your own documents, with `groundup ask`."]
        return [f"You have reached the end. If you want more, go back to {spare.name}, in {spare.lesson.notebook}."]
    lines = [f"Next: {step.name}, in lesson {step.lesson.number}. Open {step.lesson.notebook}."]
    if step.failed_checks and step.name in exercises():  # a stage of the exam has its hints in the lesson
        lines.append(f'If you are stuck, run hint("{step.name}") there.')
    first = next(each for each in progress.exercises if each.is_due)
    if first != step:
        lines.append(f"Earlier exercises are open too, from {first.name} in lesson {first.lesson.number}.")
    return lines


def _label(exercise: Standing) -> str:
    notes = ["optional"] * exercise.optional
    if exercise.state == "open" and exercise.failed_checks:
        notes.append(counted(exercise.failed_checks, "failed check"))
    return f"{exercise.name} ({', '.join(notes)})" if notes else exercise.name


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def paragraphs(*lines: str) -> Markup:
    return Markup("".join(f"<p>{safe(line)}</p>" for line in lines), "\n".join(lines))
