"""Copy the course into a learner's folder, never over their work."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from groundup.state.database import WAIT_SECONDS
from groundup.state.errors import GroundupError
from groundup.state.files import DRAFT_SUFFIX
from groundup.state.notices import notice
from groundup.state.paths import STATE_FOLDER, course_folder, private_folder
from groundup.workspace.originals import Originals
from groundup.workspace.upgrade import Upgrade

CONTENTS = "notebooks/contents.ipynb"
PAGES = ("contents", "glossary", "choose_a_model")  # the notebooks that are not lessons
COURSE_FILES = (
    "notebooks/*.ipynb",
    "notebooks/figures/*.svg",
    "solutions/*.ipynb",
    "solutions/agent.py",
    "provider_setup.md",
    ".env.example",
)


def course_files(folder: Path) -> list[str]:
    """Return the paths in a folder that are of a kind that the course hands out."""
    return sorted(path.relative_to(folder).as_posix() for pattern in COURSE_FILES for path in folder.glob(pattern))


def is_workspace(folder: Path) -> bool:
    return (folder / STATE_FOLDER).is_dir() and (folder / "notebooks").is_dir()


def prepare_workspace(directory: Path) -> list[Path]:
    """Add the files that the folder lacks, update those that are not edited, say so, and return both."""
    course = course_folder()
    names = course_files(course)
    try:
        private_folder(directory / STATE_FOLDER)  # a new workspace is closed too, since it may come to hold a key
        if directory.samefile(course):
            notice("This is the course's own folder, so you will be editing the originals, and cannot reset a lesson.")
            return []
        with changing(directory) as originals:
            for folder in {(directory / name).parent for name in names}:
                for abandoned in folder.glob(f".*{DRAFT_SUFFIX}"):
                    abandoned.unlink(missing_ok=True)
            upgrade = Upgrade(directory, originals)
            for name in names:
                upgrade.offer(name, (course / name).read_bytes())
            for name in course_files(directory):
                if name not in names and name.endswith(".ipynb"):  # an edited lesson may still show an old figure
                    upgrade.withdraw(name)
    except OSError as error:
        raise GroundupError(
            f"The course could not be copied into {directory} ({error.strerror}). Check your free disk space, "
            "or choose a folder that you can write to: groundup lab FOLDER."
        ) from None
    for remark in upgrade.remarks():
        notice(remark)
    return [directory / name for name in sorted(upgrade.added + upgrade.updated)]


@contextmanager
def changing(workspace: Path) -> Iterator[Originals | None]:
    """Be the only command that changes the workspace, and yield its record, or None if that cannot be read.

    The record is saved last. If it never is, the next run finds files equal to the course's, and records them then.
    """
    try:
        with FileLock(private_folder(workspace / STATE_FOLDER) / "originals.lock", timeout=WAIT_SECONDS):
            try:
                originals = Originals(workspace)
            except GroundupError as error:
                originals = None
                notice(f"{error} Until then, `groundup lab` adds missing files, and updates none.")
            yield originals
            if originals:
                originals.save()
    except Timeout:
        raise GroundupError(
            f"Another groundup command is changing {workspace}. Let it finish, then try again."
        ) from None
