"""`groundup build`: regenerate the notebooks, or report which are stale."""

from pathlib import Path

import nbformat
from filelock import FileLock

from groundup.authoring import execution, recorder
from groundup.authoring.listings import listings, with_terms
from groundup.authoring.notebooks import expand, expand_page
from groundup.checks.catalog import lesson_files
from groundup.models.hub import fetch
from groundup.models.hub.model_files import EMBEDDING_MODEL
from groundup.models.replay import recordings
from groundup.state.errors import GroundupError
from groundup.state.files import write_atomically
from groundup.state.notices import notice
from groundup.state.paths import home, private_folder

CHECKOUT = Path(__file__).resolve().parents[2]


def find_lessons(root: Path, number: str | None = None) -> list[Path]:
    lessons = lesson_files(root / "lessons", ".md")
    if not lessons:
        raise GroundupError(f"There are no lessons in {root / 'lessons'}. `groundup build` works in a clone.")
    chosen = [lesson for lesson in lessons if number is None or lesson.name[:2] == number.zfill(2)]
    if not chosen:
        raise GroundupError(f"There is no lesson {number}. They run from 00 to {max(lessons).name[:2]}.")
    return chosen


def build(number: str | None = None, record: bool = False, root: Path = CHECKOUT, prose: bool = False) -> None:
    """Write the notebooks of one lesson or of all.

    With `record`, first record what is missing. With `prose`, a lesson whose code cells are unchanged is not run again.
    """
    numbers = [lesson.name[:2] for lesson in find_lessons(root)]
    fetch(EMBEDDING_MODEL)  # lesson 03 runs it for real, and replay alone may not download
    for lesson in find_lessons(root, number):
        exercise, solution, figures, further = expand(lesson)
        solved = root / "solutions" / f"{lesson.stem}.ipynb"
        executed = _with_old_outputs(solution, solved) if prose else None
        if executed is None:
            length = len(solution.cells)
            solution.cells += further
            executed = _run(lesson, solution, record, numbers)
            del executed.cells[length:]
        write_atomically(root / "notebooks" / f"{lesson.stem}.ipynb", nbformat.writes(exercise) + "\n")
        write_atomically(solved, nbformat.writes(executed) + "\n")
        for name, svg in figures.items():
            write_atomically(root / "notebooks" / "figures" / name, svg)
        notice(f"Built {lesson.stem}.")
    for path, text in _pages(root).items():
        write_atomically(path, text)


def _run(lesson: Path, solution: nbformat.NotebookNode, record: bool, numbers: list[str]) -> nbformat.NotebookNode:
    unwanted = "" if solution.metadata.groundup.get("browser") else "programs"  # elsewhere, they run for real
    if record:
        notice(f"Recording {lesson.stem}. Anything new runs the real model, and downloads it if need be.")
        used = execution.record(lesson.stem, solution)
        used.pop(unwanted, None)
        with FileLock(private_folder(home()) / "recording.lock"):
            recorder.ship(lesson.name[:2], used, numbers)
    executed, used = execution.replay(lesson.stem, solution)
    used.pop(unwanted, None)
    if missing := [kind for kind, keys in used.items() if keys - recordings.shipped(kind).keys()]:
        raise GroundupError(
            f"{lesson.stem} needs {' and '.join(missing)} that are not recorded. "
            f"Run `groundup build {lesson.name[:2]} --record`."
        )
    return executed


def _with_old_outputs(solution: nbformat.NotebookNode, path: Path) -> nbformat.NotebookNode | None:
    """Give the solution the outputs of its last run, or return None if that ran other code."""
    old = nbformat.read(path, as_version=4).cells if path.exists() else []
    before, after = ([cell for cell in cells if cell.cell_type == "code"] for cells in (old, solution.cells))
    if [cell.source for cell in before] != [cell.source for cell in after]:
        return None
    for ran, cell in zip(before, after):
        cell.update(outputs=ran.outputs, execution_count=ran.execution_count)
    return solution


def _pages(root: Path) -> dict[Path, str]:
    lessons = find_lessons(root)
    pages = {page.stem: expand_page(with_terms(page, lessons)) for page in sorted(root.glob("lessons/pages/*.md"))}
    notebooks = {root / "notebooks" / f"{name}.ipynb": nbformat.writes(page) + "\n" for name, page in pages.items()}
    return notebooks | listings(root, lessons)


def stale_files(number: str | None = None, root: Path = CHECKOUT) -> list[Path]:
    """Return the generated files that are missing, out of date or left over. nbval judges the outputs."""
    texts, stale, expected = _pages(root), [], set()
    for lesson in find_lessons(root, number):
        exercise, solution, figures, _ = expand(lesson)
        texts |= {root / "notebooks" / "figures" / name: svg for name, svg in figures.items()}
        texts[root / "notebooks" / f"{lesson.stem}.ipynb"] = nbformat.writes(exercise) + "\n"
        solved = root / "solutions" / f"{lesson.stem}.ipynb"
        if not _is_run_of(solved, solution):
            stale.append(solved)
        expected.add(solved)
    stale += [path for path, text in texts.items() if not path.exists() or path.read_text("utf-8") != text]
    if number is None:
        patterns = ("notebooks/*.ipynb", "notebooks/figures/*.svg", "solutions/*.ipynb")
        stale += sorted({path for pattern in patterns for path in root.glob(pattern)} - expected - texts.keys())
    return stale


def _is_run_of(path: Path, solution: nbformat.NotebookNode) -> bool:
    try:
        run = nbformat.read(path, as_version=4)
    except (OSError, ValueError):
        return False
    cells = run.cells
    same = [(c.cell_type, c.source, c.metadata) for c in cells] == [(c.cell_type, c.source, {}) for c in solution.cells]
    # nbval silently skips a cell that has no execution count.
    return (
        same
        and run.metadata == solution.metadata
        and all(cell.execution_count for cell in cells if cell.cell_type == "code")
    )
