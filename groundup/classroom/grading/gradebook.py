"""Mark a folder of notebooks, and write the marks as one CSV."""

import csv
import io
import os
from collections import defaultdict
from pathlib import Path

from groundup.classroom.grading.names import Learner
from groundup.classroom.grading.running import run_checks
from groundup.classroom.grading.submissions import Submission, find_submissions
from groundup.state.errors import GroundupError
from groundup.state.files import write_atomically
from groundup.state.notices import notice, progress
from groundup.workspace.outline import Lesson, lessons

WARNING = "This runs your learners' code on this computer, with your permissions. Only its time and memory are capped."


def grade(folder: Path, output: Path) -> list[str]:
    """Write the CSV, and return the lines of a report."""
    if os.path.lexists(output):
        raise GroundupError(f"{output.absolute()} exists, and was left alone. Name a new file with --output.")
    if not os.access(output.absolute().parent, os.W_OK):
        raise GroundupError(f"Nothing can be written in {output.absolute().parent}. Name another file with --output.")
    course = lessons()
    submissions = find_submissions(folder, course)
    notice(WARNING)
    for submission in progress(submissions, "Marking"):
        if submission.lesson:
            run_checks(submission, submission.lesson.number)
    _settle_repeats(submissions)
    _explain_empty_rows(submissions)
    handed_in = [lesson for lesson in course if any(each.lesson == lesson for each in submissions)]
    text = io.StringIO()
    headings, *rows = _rows(submissions, handed_in)
    csv.writer(text).writerow(headings)  # a strict reader fails on a quotation mark after the byte order mark
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    try:
        write_atomically(output, text.getvalue().encode("utf-8-sig"))  # with that mark, Excel reads accents rightly
    except OSError as error:
        raise GroundupError(f"{output} could not be written ({error.strerror}). Name another with --output.") from None
    marked = len({each.file for each in submissions if each.passed is not None})
    total = len({each.file for each in submissions if each.lesson or each.notes})
    return [*_notes(submissions), f"Marked {marked} of {total} files. Wrote {output.absolute()}"]


def _settle_repeats(submissions: list[Submission]) -> None:
    """Two notebooks of one lesson under one name may be two people's, unless a course platform says whose they are."""
    groups: dict[tuple[Learner, str], list[Submission]] = defaultdict(list)
    apart = set()
    for each in submissions:
        if each.learner and each.lesson:
            groups[each.learner, each.lesson.number].append(each)
    for (learner, number), group in groups.items():
        mains = [each for each in group if not each.is_extra]
        is_one = bool(learner.id) or len({each.download or each.file for each in mains}) == 1
        outcome = "and the best counts" if is_one else "so each has its own row"
        for each in group:
            if each.is_extra and mains:  # such as an earlier exercise, mended in a later lesson
                each.notes.clear()
            elif len(mains) > 1:
                each.notes.append(f"{learner.name} has {len(mains)} notebooks of lesson {number}, {outcome}")
                if not is_one:
                    apart.add(each.file)
    for each in submissions:
        if each.file in apart:
            each.learner = Learner(each.file)


def _explain_empty_rows(submissions: list[Submission]) -> None:
    explained = {each.learner for each in submissions if each.lesson or each.notes}
    for each in submissions:
        if each.learner not in explained:
            explained.add(each.learner)
            each.notes.append("it holds no work to mark, and nor does any other of this learner's files")


def _rows(submissions: list[Submission], course: list[Lesson]) -> list[list[str | int]]:
    """Canvas imports a file only if it begins with these three columns."""
    sizes = {lesson.number: len(set(lesson.exercises) - lesson.optional) for lesson in course}
    headings = [f"Lesson {number} (of {size})" for number, size in sizes.items()]
    rows: list[list[str | int]] = [
        ["Student", "ID", "Section", *headings, f"Total (of {sum(sizes.values())})", "Notes"]
    ]
    learners = {each.learner for each in submissions if each.learner}
    for learner in sorted(learners, key=lambda each: (each.name.casefold(), each.id)):
        own = [each for each in submissions if each.learner == learner]
        cells = [_mark([each for each in own if each.lesson == lesson]) for lesson in course]
        marks = [cell for cell in cells if isinstance(cell, int)]
        notes = _as_text(" ".join(_notes(own)))
        rows.append([_as_text(learner.name), _as_text(learner.id), "", *cells, sum(marks) if marks else "", notes])
    return rows


def _mark(submissions: list[Submission]) -> int | str:
    """Return the mark for one learner's work on one lesson, or "" if none of it was marked."""
    elsewhere = {name for each in submissions if each.is_extra for name in each.passed or ()}
    return max((len(each.passed | elsewhere) for each in submissions if each.passed is not None), default="")


def _notes(submissions: list[Submission]) -> list[str]:
    notes = [(each.file, "; ".join(note.rstrip(".") for note in each.notes)) for each in submissions if each.notes]
    return [f"{file}: {text}." for file, text in notes]


def _as_text(cell: str) -> str:
    """A spreadsheet would take a cell that begins with one of these for a formula."""
    return f"'{cell}" if cell.startswith(("=", "+", "-", "@")) else cell
