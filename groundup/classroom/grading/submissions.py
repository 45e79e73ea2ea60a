"""Find the handed-in files, and say whose each is and of which lesson."""

import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path, PurePath

from groundup.classroom.grading.names import Learner, learners_of, named, owners_of, platform_label
from groundup.classroom.grading.statements import Cell
from groundup.classroom.room import CLUTTER
from groundup.exam import stages
from groundup.exam.checking import is_reference_program
from groundup.state.errors import GroundupError
from groundup.state.paths import course_folder
from groundup.state.text import decode
from groundup.workspace.browser_work import NotWork, Work, is_work, read_work
from groundup.workspace.exports import one_line
from groundup.workspace.originals import of_writing
from groundup.workspace.outline import Lesson
from groundup.workspace.safe_files import OLD_COPIES

MAX_BYTES = 50_000_000
ARCHIVES = (".zip", ".7z", ".rar", ".tar", ".gz", ".tgz")
PROGRAM = re.compile(r"(?i)agent.*\.py$")
EXPORTED = (".pdf", ".html", ".py")  # what JupyterLab can save a notebook as
CHECK = re.compile(r"(?m)^(?:\w+\.)?check\( *(\w+)(.*)")
DEFINITION = re.compile(r"(?m)^(?:def|class) +(\w+)")
UNREADABLE = (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError)
DAMAGED = "it is damaged, or is no notebook: ask for it again"
AMONG_SOLUTIONS = "it is among the workspace's solutions, so it was not marked"
LIKE_A_SOLUTION = "every check in it says save=False, as in the course's solutions"


@dataclass
class Submission:
    file: str  # its path in the folder
    beside: Path  # the folder that it is in
    learner: Learner | None = None  # None for a stray file
    lesson: Lesson | None = None
    is_extra: bool = False  # the file is mainly of another lesson
    download: str = ""  # the file that it came in, if that holds all of one learner's work from a browser
    cells: list[Cell] = field(default_factory=list)
    passed: set[str] | None = None  # None if it could not be marked
    notes: list[str] = field(default_factory=list)


def find_submissions(folder: Path, course: list[Lesson]) -> list[Submission]:
    """Return one for each lesson in each file, and one for each learner who handed in nothing that can be marked."""
    if not folder.is_dir():
        raise GroundupError(f"There is no folder {folder.absolute()}. Name the folder that holds the notebooks.")
    files = [path.relative_to(folder) for path in _walk(folder)]
    found = {path: _read(folder / path, _blank(folder, path), course) for path in files if _is_markable(folder / path)}
    downloads = {path: _open(folder / path) for path in files if is_work(folder / path)}
    found |= {path: _in_download(work, _blank(folder, path), course) for path, work in downloads.items()}
    if all(path.name.lower().endswith(ARCHIVES) for path in found):
        raise GroundupError(
            f"There is no notebook (.ipynb) or agent.py in {folder.absolute()}, or below it. Unpack a zip file first."
        )
    stems = [*(Path(lesson.notebook).stem for lesson in course), "agent"]
    others = [path for path in files if path not in found]
    instead, strays = _sort_others(others, set(found), stems)
    found |= {path: [_blank(folder, path, _why_unread(path))] for path in instead}
    numbers = {PurePath(path): each.lesson.number if each.lesson else "" for path, (each, *_) in found.items()}
    top = named(Path(os.path.abspath(folder)).parts[1:]).rpartition("/")[2]
    learners = learners_of(numbers, stems, top, [folder / path for path in others])
    owners, older = owners_of({path: work for path, work in downloads.items() if isinstance(work, Work)}, learners)
    learners |= owners
    found |= {path: [_blank(folder, path, "a newer download of this learner's was marked instead")] for path in older}
    submissions = [replace(each, learner=learners[path]) for path, group in found.items() for each in group]
    return submissions + [_blank(folder, path, _why_unread(path)) for path in strays]


def _blank(folder: Path, path: Path, *notes: str) -> Submission:
    return Submission(one_line(path.as_posix(), 200), (folder / path).absolute().parent, notes=[*notes])


def _unmarked(submission: Submission, note: str) -> list[Submission]:
    return [replace(submission, notes=[note] if note else [])]


def _why_unread(path: Path) -> str:
    return "the folder is empty, closed or a link" if path.name == "*" else "it is no notebook (.ipynb)"


def _walk(folder: Path) -> Iterator[Path]:
    """A folder that is empty or cannot be entered is yielded as a file in it, so that its learner is not lost."""
    try:
        inside = sorted(path for path in folder.iterdir() if not path.name.startswith(CLUTTER))
    except OSError:
        inside = []
    is_clone = folder / "start.py" in inside  # a learner may hand in their whole workspace, or the whole course
    for path in inside or [folder / "*"]:
        if not os.path.isdir(path):
            yield path
        elif path.is_symlink():
            yield path / "*"
        elif path.name != OLD_COPIES and not (is_clone and path.name == "tests"):  # which hold another agent.py
            yield from _walk(path)


def _is_markable(path: Path) -> bool:
    if PROGRAM.search(path.name):
        return not os.path.exists(path.with_name("__init__.py"))
    return ".ipynb" in path.name.lower() or path.name.lower().endswith(ARCHIVES)


def _sort_others(others: list[Path], work: set[Path], stems: list[str]) -> tuple[list[Path], list[Path]]:
    """Return the files that someone sent in place of a notebook, and those of nobody. The rest come with the work."""
    homes = {next(each for each in path.parents if named([each.name]) or not each.name) for path in work}
    if any(path.parent == Path() for path in work):
        homes.remove(Path())  # it may be the class's
    with_work = {each for path in work for each in path.parents}
    labels = set(map(platform_label, work))
    instead: dict[str | Path, Path] = {}  # one file for each learner
    strays = []
    for path in sorted(others, key=lambda each: len(each.parts)):
        if label := platform_label(path):
            if label not in labels:
                instead.setdefault(label, path)
        elif path.parent in with_work and path.suffix in EXPORTED and any(each in path.stem for each in stems):
            if path.with_suffix(".ipynb") not in work:
                instead[path] = path
        elif homes.isdisjoint(path.parents):
            if path.parent in with_work:
                strays.append(path)
            else:
                instead.setdefault([each for each in path.parents if each not in with_work][-1], path)
    return list(instead.values()), strays


def _open(download: Path) -> Work | NotWork:
    try:
        return read_work(download)
    except NotWork as reason:
        return reason


def _in_download(work: Work | NotWork, blank: Submission, course: list[Lesson]) -> list[Submission]:
    if isinstance(work, NotWork):
        return [replace(blank, notes=[f"it is {work}"])]
    found = []
    for name, data in sorted(work.files.items()):
        if name.endswith(".ipynb") and not name.startswith(f"{OLD_COPIES}/"):
            one = replace(blank, file=one_line(f"{blank.file}/{name}", 200), download=blank.file)
            found += _in_notebook(data, one, course, in_workspace=True, in_solutions=name.startswith("solutions/"))
    return found or [blank]


def _read(path: Path, submission: Submission, course: list[Lesson]) -> list[Submission]:
    unmarked = partial(_unmarked, submission)
    if path.name.lower().endswith(ARCHIVES):
        return unmarked("it is an archive, so nothing in it was marked: unpack it first")
    # A workspace also holds the glossary, the lessons that nobody set, and the solutions.
    in_workspace = path.parent.name in ("notebooks", "solutions") and (path.parents[1] / "notebooks").is_dir()
    in_solutions = in_workspace and path.parent.name == "solutions"
    try:
        if not path.is_file() or path.stat().st_size > MAX_BYTES:
            return unmarked("it is not an ordinary file of 50 MB or less")
        data = path.read_bytes()
        if PROGRAM.search(path.name):
            if is_reference_program(data):
                return unmarked("" if in_solutions else "it is the course's own agent.py")
            if in_solutions:
                return unmarked(AMONG_SOLUTIONS)
            if not data.strip():  # the lesson leaves an empty one in a workspace
                return unmarked("" if in_workspace else "it is empty")
            exam = next(lesson for lesson in course if lesson.number == stages.LESSON_NUMBER)
            return [replace(submission, lesson=exam, cells=[Cell(1, True, decode(data), 0)])]
    except UNREADABLE:
        return unmarked(DAMAGED)
    return _in_notebook(data, submission, course, in_workspace, in_solutions)


def _in_notebook(
    data: bytes, submission: Submission, course: list[Lesson], in_workspace: bool, in_solutions: bool
) -> list[Submission]:
    unmarked = partial(_unmarked, submission)
    try:
        cells = _cells_in(data)
    except UNREADABLE:
        return unmarked(DAMAGED)
    code = "\n".join(cell.source for cell in cells if cell.is_code)
    if not (found := _lessons_in(code, course)):
        is_exam = "check_stage(" in code
        note = "the exam's work is in agent.py, and not in its notebook" if is_exam else ""
        return unmarked("" if in_workspace else note or "it holds no exercise of the course")
    name, checks = Path(found[0].notebook).name, CHECK.findall(code)
    checks_as_solution = bool(checks) and all("save=False" in rest for _, rest in checks)
    if checks_as_solution and _is_solution(cells, name):
        return unmarked("" if in_solutions else "it is one of the course's solution notebooks")
    if checks_as_solution and in_solutions:  # edited, or from another version of the course
        return unmarked(AMONG_SOLUTIONS)
    if in_workspace and of_writing(data) == of_writing((course_folder() / "notebooks" / name).read_bytes()):
        return unmarked("")
    notes = [LIKE_A_SOLUTION] if checks_as_solution and len(checks) > 1 else []
    return [replace(submission, lesson=each, is_extra=each != found[0], cells=cells, notes=[*notes]) for each in found]


def _cells_in(data: bytes) -> list[Cell]:
    return [
        Cell(number, cell["cell_type"] == "code", "".join(cell["source"]), int(cell.get("execution_count") or 0))
        for number, cell in enumerate(json.loads(decode(data))["cells"], start=1)
    ]


def _lessons_in(code: str, course: list[Lesson]) -> list[Lesson]:
    """Return the main lesson, and then any other. One function with an exercise's name may be a mere helper."""
    checked = {name for name, _ in CHECK.findall(code)}
    names = checked | set(DEFINITION.findall(code))
    counts = {lesson.number: len(names & set(lesson.exercises)) for lesson in course}
    main = max(course, key=lambda lesson: (counts[lesson.number], len(checked & set(lesson.exercises))))
    others = [each for each in course if each != main and (counts[each.number] > 1 or checked & set(each.exercises))]
    return [main, *others] if counts[main.number] else []


def _is_solution(cells: list[Cell], name: str) -> bool:
    solution = _cells_in((course_folder() / "solutions" / name).read_bytes())
    return {cell.source for cell in solution if cell.is_code} <= {cell.source for cell in cells}
