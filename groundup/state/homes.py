"""Find the user's state folders. A command that is run outside a workspace makes one where it was run."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from platformdirs import user_state_path

from groundup.state.errors import GroundupError
from groundup.state.paths import STATE_FOLDER, WORKSPACE, home, is_ours
from groundup.state.store import KeyValueStore

DEPTH = 3  # how far below a folder to look for one that was never listed


def list_home() -> None:
    """Note that this state folder holds documents. Whoever sets GROUNDUP_HOME wants nothing written elsewhere."""
    if not os.environ.get("GROUNDUP_HOME") and home().name == STATE_FOLDER:
        with suppress(GroundupError):  # a read-only account can still ask questions
            _listed().put(os.fspath(home().resolve()), True)


def homes_near(places: Iterable[Path]) -> list[Path]:
    """Return the current state folder, then those that are listed, or lie above or a little below some places."""
    found = [home(), *map(Path, _listed().to_dict())]
    for place in places:
        above = [folder for each in (place, *place.parents) for folder in (each, each / WORKSPACE)]
        found += [folder / STATE_FOLDER for folder in (*above, *_below(place))]
    ours = [each for each in found if is_ours(each, Path.cwd()) and os.access(each, os.X_OK)]
    return list(dict.fromkeys(each.resolve() for each in ours))


def _listed() -> KeyValueStore:
    return KeyValueStore("state_folders", user_state_path("groundup", appauthor=False))


def _below(place: Path) -> Iterator[Path]:
    for parent, folders, _ in os.walk(place):
        is_deep = len(Path(parent).relative_to(place).parts) >= DEPTH
        folders[:] = [] if is_deep else [name for name in folders if not name.startswith(".")]
        yield Path(parent)
