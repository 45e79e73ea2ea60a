"""`groundup forget`: remove all that was kept from one file or folder of documents."""

import os
import shutil
from pathlib import Path

from groundup.assistant import memories
from groundup.assistant.index import Index, identity_of, known_paths
from groundup.assistant.scoring import STORE as UNFINISHED_EVALS
from groundup.assistant.store_search import private_collection
from groundup.models.recordings import CACHED_KINDS
from groundup.reference import LessonStore
from groundup.state.errors import GroundupError
from groundup.state.store import Store
from groundup.stores.address import KINDS
from groundup.stores.opening import collection_name, state_folder


def overlapping(docs: str) -> list[Index]:
    """Return the index of the path, and of each path above or below it: they have all held its text."""
    top = Path(identity_of(docs))
    names = {*known_paths(), *(store.name for store in memories.stores())}
    below = [path for path in map(Path, names) if path.is_relative_to(top)]
    below += [Path(parent, name) for parent, folders, files in os.walk(top) for name in folders + files]
    indexes = [index for index in map(Index, {top, *top.parents, *below}) if any(map(Path.exists, _kept(index)))]
    if not docs or not (indexes or top.exists()):
        raise GroundupError(f"There is no file or folder called {docs!r}, and nothing is kept from one.")
    return indexes


def forget(docs: str, indexes: list[Index]) -> None:
    """Remove those indexes with their caches, the memories of the path, and the caches that name no origin."""
    top = Path(identity_of(docs))
    for index in indexes:
        store = LessonStore(index.name)
        if Path(index.name).is_relative_to(top):
            _remove(store.path)
        elif store.path.exists():  # a folder above: its other files' lessons stay
            for memory in store.all():
                if Path(identity_of(Path(index.name, memory.entity))).is_relative_to(top):
                    store.forget(memory.id)
        for path in _kept(index)[1:]:
            _remove(path)
    for kind in (*CACHED_KINDS, UNFINISHED_EVALS):
        if Store(kind).path.exists():
            Store(kind).clear()


def _kept(index: Index) -> list[Path]:
    """Return where an agent keeps things for one path, its memory first."""
    collection = collection_name(private_collection(index.name))
    vectors = [state_folder(kind, collection) for kind in KINDS]
    return [LessonStore(index.name).path, index.path, index.cache, *vectors]


def _remove(path: Path) -> None:
    try:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
    except OSError as error:
        raise GroundupError(
            f"{path} could not be removed ({error.strerror}). Close any notebook that uses it, and run this again."
        ) from None
