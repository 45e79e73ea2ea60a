"""Where the course's data and a learner's state live."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from groundup.state.errors import GroundupError
from groundup.state.scoped import holding

PACKAGE = Path(__file__).resolve().parent.parent
DATA = PACKAGE / "data"
FIRST_LESSON = "notebooks/00_start_here.ipynb"
STATE_FOLDER = ".groundup"
WORKSPACE = "my-course"

_chosen: ContextVar[Path | None] = ContextVar("home", default=None)


def find_upwards(name: str) -> Path | None:
    """Return the nearest file or folder of this name, in the current folder or above it.

    A command is usually typed beside the default workspace rather than in it, so that comes first.
    On a shared machine, what lies above the home folder, or belongs to another user, is not this learner's.
    """
    here = Path.cwd()
    folders = [here / WORKSPACE, here, *here.parents]
    if (top := Path(os.path.realpath(os.path.expanduser("~")))) in folders[1:]:
        del folders[folders.index(top) + 1 :]
    return next((folder / name for folder in folders if is_ours(folder / name, here)), None)


def is_ours(path: Path, here: Path) -> bool:
    """Root's files count, and so do all files on Windows, where every owner is 0."""
    try:
        owner = path.stat().st_uid
        return owner in (0, here.stat().st_uid) or (sys.platform != "win32" and owner == os.geteuid())
    except OSError:  # not there, or in a folder that is closed to this user
        return False


def home() -> Path:
    """Return the folder of the learner's state: GROUNDUP_HOME, or the workspace's `.groundup`."""
    if folder := _chosen.get():
        return folder
    if chosen := os.environ.get("GROUNDUP_HOME"):
        return Path(chosen).expanduser()
    return find_upwards(STATE_FOLDER) or Path.cwd() / STATE_FOLDER


@contextmanager
def scratch_home() -> Iterator[None]:
    """Inside the block, state goes to an empty temporary folder, and the learner's is untouched."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, using_home(Path(folder)):
        yield


@contextmanager
def using_home(folder: Path) -> Iterator[None]:
    with holding(_chosen, folder):
        yield


def private_folder(folder: Path) -> Path:
    """Make a folder of state, closed to the machine's other users, and return it.

    An existing GROUNDUP_HOME, such as /tmp, is not ours to close. The files and folders that we put there are.
    """
    state = home()
    for each in reversed([folder, *folder.parents]):
        if not each.exists():
            each.mkdir(mode=0o700, exist_ok=True)
        elif each.name == STATE_FOLDER or state in each.parents:
            _close(each)
    return folder


def private_file(path: Path) -> None:
    """Make a file of state if it is missing, and close it to the machine's other users."""
    private_folder(path.parent)
    if not path.exists():
        path.touch(mode=0o600)
    _close(path)


def _close(path: Path) -> None:
    with suppress(OSError):  # another user's, or on a drive that has no permissions
        if (mode := path.stat().st_mode) & 0o077:
            path.chmod(mode & 0o700)


def course_folder() -> Path:
    """Return the folder of the course's own notebooks: inside the installed package, or the checkout."""
    for folder in (PACKAGE / "course", PACKAGE.parent):
        if (folder / FIRST_LESSON).is_file():
            return folder
    raise GroundupError(
        f"This copy of Groundup has no {FIRST_LESSON}. Download or install the course again; "
        "if you are writing lessons, run `groundup build`."
    )
