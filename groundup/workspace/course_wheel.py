"""Pack the running course as a wheel: lay its source out afresh, and have the project's build backend build that."""

import json
import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import acme_datasets
from groundup.state.errors import GroundupError
from groundup.state.paths import PACKAGE, WORKSPACE, course_folder
from groundup.workspace.folder import COURSE_FILES, PAGES
from groundup.workspace.installer import installer, run_pip

# What a kit and a build need beside a workspace's files. pyproject.toml puts the same ones in a wheel.
SET_UP_FILES = ("start.py", "requirements.txt", "conftest.py", "pyproject.toml", "README.md", "LICENSE")


def runtime_pins() -> dict[str, str]:
    """Return the tested version of each package that a learner needs."""
    return dict(installer().Environment(course_folder()).pins())


def pack(folder: Path, *options: str, without: tuple[str, ...] = ()) -> Path:
    """Write the wheel into a folder, with these options for pip. The same course always gives the same bytes.

    `without` has patterns of files to leave out.
    """
    with TemporaryDirectory(prefix="groundup-", ignore_cleanup_errors=True) as scratch:
        source, built = Path(scratch, "source"), Path(scratch, "built")
        for name, path in _sources().items():
            if any(map(Path(name).match, without)):
                continue
            (source / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, source / name)
        run = run_pip("wheel", *options, "-w", built, source)
        if run.returncode:
            why = installer().why_pip_failed(run.stdout + run.stderr)
            raise GroundupError(f"The course could not be packed: {why}, then run the command again.")
        return Path(shutil.copy(next(built.glob("*.whl")), folder))


def _sources() -> dict[str, Path]:
    """Return the files by their paths in a checkout. Keys and state are in hidden files, which stay behind."""
    course = course_folder()
    sources = {"acme_datasets.py": Path(acme_datasets.__file__)}
    for path in PACKAGE.rglob("*"):
        parts = path.relative_to(PACKAGE).parts
        is_private = any(part.startswith(".") or part in ("__pycache__", WORKSPACE) for part in parts)
        if path.is_file() and parts[0] != "course" and not is_private:
            sources["/".join(["groundup", *parts])] = path
    for pattern in (*COURSE_FILES, *SET_UP_FILES):
        for path in course.glob(pattern):
            if path.suffix == ".ipynb" and not re.fullmatch(r"\d\d_\w+", path.stem) and path.stem not in PAGES:
                continue  # Untitled.ipynb, or a copy of a lesson
            if path.match("notebooks/*.ipynb") and _has_been_run(path):
                raise GroundupError(
                    f"{path} has somebody's work in it, which must not be handed out. Move the file elsewhere, "
                    "and put the original back with `groundup build` or by downloading the course again."
                )
            sources[path.relative_to(course).as_posix()] = path
    return sources


def _has_been_run(notebook: Path) -> bool:
    try:
        return any(cell.get("execution_count") for cell in json.loads(notebook.read_bytes())["cells"])
    except (ValueError, KeyError):
        raise GroundupError(f"{notebook} is damaged. Download or install the course again.") from None
