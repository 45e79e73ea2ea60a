"""The child process that marks one notebook. It runs a learner's code.

    python -m groundup.classroom.grading.marker CELLS.json RESULTS.jsonl LESSON FOLDER

Each pass is written as soon as it is known, so the earlier ones outlive a crash.
"""

import json
import os
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from groundup.checks.catalog import by_lesson
from groundup.checks.functions import bodies_of
from groundup.checks.report import NOT_STARTED, Fault
from groundup.checks.spec import Exercise
from groundup.checks.stand_ins import note_passed, on_its_own_merits
from groundup.checks.toys import toy_relevance, toy_vector
from groundup.checks.watchdog import TookTooLong, time_limit
from groundup.classroom.grading.borrowing import calls_reference, is_borrowed
from groundup.classroom.grading.statements import Cell, Statement, needed_by, statements_in
from groundup.classroom.grading.submissions import CHECK
from groundup.exam import stages
from groundup.exam.checking import find_stage_fault
from groundup.models import Scripted, use_model
from groundup.models.embedder import use_embedder
from groundup.models.reranker import use_reranker

STATEMENT_SECONDS = 5
ENDLESS, ABSENT = "never ends", "not in the notebook"

Result = dict[str, str]


class Shell(InteractiveShell):
    """What a kernel runs cells in. Nobody would read its tracebacks."""

    def showtraceback(self, *_: Any, **__: Any) -> None:
        pass


class Marker:
    """Runs what a notebook's exercises depend on, and tries each exercise at its check and again at the end."""

    def __init__(self, cells: list[Cell], exercises: list[Exercise]) -> None:
        self.shell = Shell.instance(config=Config({"HistoryManager": {"enabled": False}}))
        self.cells = cells
        self.waiting = {exercise.name: exercise for exercise in exercises if not exercise.optional}
        self.statements: list[Statement] = []
        self.unreadable: dict[Cell, str] = {}
        self.errors: dict[tuple[Cell, str], str] = {}  # by a statement's cell and source
        self.versions: dict[str, list[tuple[Any, Cell]]] = defaultdict(list)  # the learner's own, the latest last
        self.stubs: set[Cell] = set()
        self.reasons: dict[str, str] = {}  # why an exercise has no mark
        for cell in (each for each in cells if each.is_code):
            try:
                self.statements.extend(statements_in(cell, self.shell.transform_cell))
            except (SyntaxError, ValueError, RecursionError) as error:
                self.unreadable[cell] = f"cell {cell.number} has a syntax error ({getattr(error, 'msg', error)})"

    def results(self) -> Iterator[Result]:
        yield from self._run(self.statements)
        # A kernel keeps what has run, and a learner may run cells in any order.
        yield from self._run(sorted(self.statements, key=lambda each: each.cell.run))
        yield from ({"note": note} for note in self._notes())

    def _run(self, statements: list[Statement]) -> Iterator[Result]:
        needed = needed_by(set(self.waiting), statements)
        untried = set(self.waiting)
        for statement in statements:
            if statement in needed:
                self._execute(statement)
                untried = set(self.waiting)
            for name in untried.intersection(statement.checks):
                untried.remove(name)
                yield from self._try(name)
        for name in [name for name in self.waiting if name in untried]:
            yield from self._try(name)

    def _execute(self, statement: Statement) -> None:
        key, scope = (statement.cell, statement.source), self.shell.user_ns
        if self.errors.get(key) == ENDLESS:
            return
        self.errors.pop(key, None)
        before = {name: scope.get(name) for name in self.waiting}
        try:
            with use_model(Scripted([])), time_limit(STATEMENT_SECONDS):
                self.shell.run_cell(statement.source).raise_error()
        except TookTooLong:
            self.errors[key] = ENDLESS
        except BaseException as error:
            self.errors[key] = f"stops with {type(error).__name__}: {error}"
        for name, earlier in before.items():
            if (value := scope.get(name)) is earlier:
                continue
            if not (reason := _why_not_own(name, value)):
                self.versions[name].append((value, statement.cell))
            elif not ("mine" in statement.reads and self._cells_defining(name)):  # a lesson may fetch its own exercise
                self.reasons.setdefault(name, f"in cell {statement.cell.number} {reason}")

    def _try(self, name: str) -> Iterator[Result]:
        if not (versions := self.versions[name]):
            return
        (function, cell), exercise = versions[-1], self.waiting[name]
        place = f"in cell {cell.number}"
        if self.reasons.get(name) == f"{place} {ENDLESS}":
            return
        if calls_reference(exercise, function):
            versions.clear()  # a cache could hide the calls of another try
            self.reasons[name] = f"{place} calls the course's own answer"
        elif not (fault := on_its_own_merits(exercise, function)[0]):
            note_passed(function)
            del self.waiting[name]
            yield {"passed": name}
        elif fault.startswith(f"{name}: {NOT_STARTED}"):  # the answer may be in a cell above its stub
            self.stubs.add(versions.pop()[1])
            if versions:
                self.shell.user_ns[name] = versions[-1][0]
            yield from self._try(name)
        else:
            self.reasons[name] = f"{place} {_in_short(fault, exercise)}"

    def _notes(self) -> list[str]:
        """Say why each mark was lost, and then what went wrong in any cell that may be the cause."""
        reasons = {name: self.reasons.get(name) or self._why_never_tried(name) for name in self.waiting}
        begun = [name for name, reason in reasons.items() if reason not in (NOT_STARTED, ABSENT)]
        notes = [f"{name} {reasons[name]}" for name in begun]
        for each in needed_by(set(begun), self.statements) if begun else []:
            if error := self.errors.get((each.cell, each.source)):
                notes.append(f"cell {each.cell.number} {error}")
        notes += self.unreadable.values() if self.waiting else []
        for kind in (NOT_STARTED, ABSENT):
            if names := [name for name, reason in reasons.items() if reason == kind]:
                notes.append(f"{kind}: {', '.join(names)}")
        return notes

    def _why_never_tried(self, name: str) -> str:
        cells = self._cells_defining(name)
        for cell in cells:
            if cell not in self.stubs:
                why = "does not define it when it is run" if cell.is_code else "is not a code cell"
                return f"is in cell {cell.number}, which {why}"
        return NOT_STARTED if cells else ABSENT

    def _cells_defining(self, name: str) -> list[Cell]:
        return [cell for cell in self.cells if re.search(rf"(?m)^[ \t]*(def|class) +{name}\b", cell.source)]


def _why_not_own(name: str, value: Any) -> str:
    if is_borrowed(name, value):
        return "is the course's own answer"
    if not (isinstance(value, type) or bodies_of(value)):
        return "is set to something that was not written with def"
    if (other := getattr(value, "__name__", "")) != name:
        return f"is only another name for {other}, which check does not accept"
    return ""


def _in_short(fault: str, exercise: Exercise) -> str:
    if not isinstance(fault, Fault):
        return f"fails its check: {fault.splitlines()[-1]}"
    if "no result after" in fault:
        return ENDLESS
    error = re.search(r"(?m)^  got +(\w+Error: .*)", fault)
    return f"fails case {fault.case} of {len(exercise.cases)}" + (f" with {error[1]}" if error else "")


def mark_lesson(cells: list[Cell], lesson: str) -> Iterator[Result]:
    """An older notebook lacks the lesson's new exercises. Each retired one that it passes stands for one of those."""
    checked = {name for cell in cells if cell.is_code for name, _ in CHECK.findall(cell.source)}
    current = by_lesson()[lesson]
    retired = [each for each in by_lesson(retired=True)[lesson] if each.name in checked and not each.optional]
    if not retired:
        yield from Marker(cells, current).results()
        return
    names = [each.name for each in retired]
    lacking = [each.name for each in current if each.name not in checked and not each.optional]
    yield {"note": f"it is of an earlier version, whose {', '.join(names)} can earn only the marks of newer exercises"}
    for result in Marker(cells, [each for each in current if each.name in checked] + retired).results():
        if result.get("passed") not in names:
            yield result
        elif lacking:
            yield {"passed": lacking.pop(0)}
    if lacking:
        yield {"note": f"{ABSENT}: {', '.join(lacking)}"}


def mark_exam(source: str) -> Iterator[Result]:
    Path("agent.py").write_text(source, encoding="utf-8")
    for stage in stages.STAGES:
        if fault := find_stage_fault(Path("agent.py"), stage):
            yield {"note": f"stage {stage} fails: {fault.splitlines()[-1].removeprefix(f'{stage}: ')}"}
        else:
            yield {"passed": stages.PREFIX + stage}


def main(cells_file: str, results: str, lesson: str, folder: str) -> None:
    sys.path += [os.getcwd(), folder]  # a notebook can import a file that it wrote, or that came with it
    sys.dont_write_bytecode = True
    with (
        open(results, "w", encoding="utf-8") as file,
        open(os.devnull, "w", encoding="utf-8") as nowhere,
        redirect_stdout(nowhere),
        redirect_stderr(nowhere),
        use_embedder(toy_vector),
        use_reranker(toy_relevance),
    ):
        cells = [Cell(*each) for each in json.loads(Path(cells_file).read_bytes())]
        is_exam = lesson == stages.LESSON_NUMBER
        for result in mark_exam(cells[0].source) if is_exam else mark_lesson(cells, lesson):
            print(json.dumps(result), file=file, flush=True)
        print(json.dumps({"finished": lesson}), file=file, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
