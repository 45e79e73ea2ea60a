"""Put files in a learner's folder so that each appears whole or not at all, and nothing of theirs is lost."""

import itertools
import os
from datetime import datetime
from pathlib import Path

from groundup.state.files import draft_of

OLD_COPIES = "old-copies"  # not hidden, and beside notebooks/, so that a copy opens in JupyterLab with its figures


def write_if_absent(target: Path, data: bytes) -> bool:
    with draft_of(target, data) as draft:
        return _place(draft, target)


def swap(workspace: Path, target: Path, data: bytes, only_from: bytes | None = None) -> Path | None:
    """Replace a file, and return where the old one went; or None, if it no longer held `only_from`.

    The old file is moved, never written over, so even a save by JupyterLab at this very moment survives.
    """
    with draft_of(target, data) as draft:
        old = set_aside(workspace, target)
        try:
            if only_from is None or old.read_bytes() == only_from:
                _place(draft, target)
        finally:
            if undone := not os.path.lexists(target):
                old.rename(target)
    return None if undone else old


def set_aside(workspace: Path, path: Path) -> Path:
    """Move a file to a new name among the old copies, and return that."""
    folder = workspace / OLD_COPIES
    folder.mkdir(exist_ok=True)
    stem = f"{path.stem}{'_solution' * (path.parent.name == 'solutions')}_{datetime.now():%Y-%m-%d_%H%M%S}"
    names = (folder / f"{stem}{f'_{number}' * (number > 1)}{path.suffix}" for number in itertools.count(1))
    return path.rename(next(name for name in names if not os.path.lexists(name)))


def _place(draft: Path, target: Path) -> bool:
    try:
        os.link(draft, target)  # unlike a rename, this fails if the target has just appeared
    except OSError:
        if os.path.lexists(target):
            return False
        draft.replace(target)  # a USB stick has no hard links
    return True
