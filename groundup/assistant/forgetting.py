"""`groundup forget`: find and remove what was kept from one file or folder of documents, in every state folder."""

import os
import shutil
from dataclasses import dataclass, field
from pathlib import Path

from groundup.assistant import memories
from groundup.assistant.index import Index, content_hash, identity_of, known_paths
from groundup.assistant.scoring import STORE as UNFINISHED_EVALS
from groundup.assistant.store_search import private_collection
from groundup.documents.loading import files_in
from groundup.models.replay.recordings import CACHED_KINDS
from groundup.reference import LessonStore, Memory
from groundup.state.errors import GroundupError
from groundup.state.homes import homes_near
from groundup.state.paths import home, using_home
from groundup.state.store import KeyValueStore
from groundup.stores.address import KINDS
from groundup.stores.opening import collection_name, state_folder


@dataclass
class Kept:
    """What one state folder holds."""

    home: Path
    indexes: dict[str, set[str] | None] = field(default_factory=dict)  # by path: the files to forget, or None for all
    copies: list[str] = field(default_factory=list)  # other paths, which have a copy of one of the files
    lost: list[str] = field(default_factory=list)  # other paths, which are gone: perhaps an old name of this one
    unnamed: list[Path] = field(default_factory=list)  # what does not say which documents it came from


def find(docs: str) -> list[Kept]:
    """Look in every state folder, the current one first. Nothing is changed."""
    if not docs:
        raise GroundupError("The path to the documents is empty. Give the name of a file or a folder.")
    top = Path(identity_of(docs))
    # A link was read under its own name, and its target may have been read too.
    typed = Path(os.path.expanduser(docs)).absolute()
    tops = {top, Path(identity_of(typed.parent), os.path.normcase(typed.name))} if typed.is_symlink() else {top}
    hashes = {content_hash(file) for file in files_in(top)}
    nearby = {path for each in tops for path in _above_and_below(each)}
    found = []
    for folder in homes_near([Path.cwd(), top, top.parent]):
        with using_home(folder):
            found.append(_find_here(tops, nearby, hashes))
    return found


def _above_and_below(top: Path) -> list[str]:
    """An index from the first release does not know its own path, so each of these is tried."""
    below = [os.path.join(parent, name) for parent, folders, files in os.walk(top) for name in folders + files]
    return [*map(str, (top, *top.parents)), *below]


def _find_here(tops: set[Path], nearby: set[str], hashes: set[str]) -> Kept:
    def is_within(path: Path) -> bool:
        return any(each.is_relative_to(top) for top in tops for each in (path, Path(identity_of(path))))

    names = {*nearby, *known_paths(), *(store.name for store in memories.stores() if os.path.isabs(store.name))}
    indexes = {index.name: index for index in map(Index, names) if any(map(Path.exists, _paths_of(index)))}
    kept = Kept(home())
    for name, index in sorted(indexes.items()):
        path, held = Path(name), index.hashes()
        files = {*held, *(memory.entity for memory in _memories_of(index))}
        same = {file for file in held if held[file] in hashes}
        moved = {file for file in same if not (path.is_file() or (path / file).exists())}
        if is_within(path) or (moved and not path.exists()):
            kept.indexes[name] = None
        elif (own := moved | {f for f in files if is_within(path / f)}) or any(t.is_relative_to(path) for t in tops):
            kept.indexes[name] = own
        elif same:
            kept.copies.append(name)
        elif not path.exists():
            kept.lost.append(name)
    named = {path for index in indexes.values() for path in _paths_of(index)}
    kept.unnamed = sorted({*home().glob("indexes/*.sqlite"), *home().glob("stores/*/*")} - named)
    return kept


def forget(kept: Kept) -> None:
    """Remove the indexes with their caches and memories, and the caches that name no origin."""
    with using_home(kept.home):
        for name, files in kept.indexes.items():
            memory, *others = _paths_of(index := Index(name))
            if files is None:
                _remove(memory)
            for each in _memories_of(index):  # a folder above: its other files' lessons stay
                if each.entity in (files or ()):
                    LessonStore(name).forget(each.id)
            for path in others:
                _remove(path)
        for kind in (*CACHED_KINDS, UNFINISHED_EVALS):
            if KeyValueStore(kind).path.exists():
                KeyValueStore(kind).clear()


def _memories_of(index: Index) -> list[Memory]:
    store = LessonStore(index.name)
    return store.all() if store.path.exists() else []


def _paths_of(index: Index) -> list[Path]:
    """Return where an agent keeps things for one path, its memory first."""
    collection = collection_name(private_collection(index.name))
    vectors = [state_folder(kind, collection) for kind in KINDS]
    return [LessonStore(index.name).path, index.path, *vectors, index.cache]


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
