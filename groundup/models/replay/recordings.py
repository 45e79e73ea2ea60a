"""The models' results that ship with the course, and the learner's cache of new ones."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from groundup.state.errors import GroundupError
from groundup.state.paths import DATA
from groundup.state.scoped import holding
from groundup.state.settings import setting
from groundup.state.store import KeyValueStore

FOLDER = DATA / "recordings"
OF_MODELS = ("replies", "embeddings", "tokens", "relevance")
KINDS = (*OF_MODELS, "programs")
CACHED_KINDS = (*OF_MODELS, "spans", "likeness")  # an older state folder has these two, and they quote documents
FORBIDDEN = "GROUNDUP_REPLAY=only forbids a live call or a download: remove that setting, and try again."

_replay_only: ContextVar[bool] = ContextVar("replay_only", default=False)
_cache_folder: ContextVar[Path | None] = ContextVar("cache_folder", default=None)
miss_listeners: list[Callable[[str], None]] = []
instead_of_live = ""  # what to do, where no setting would let a model run


class NoRecording(GroundupError):
    """A request has no recording, and GROUNDUP_REPLAY=only forbids a live call."""


def no_recording(what: str) -> NoRecording:
    return NoRecording(f"{what}\n{instead_of_live or FORBIDDEN}")


def replay_mode() -> str:
    """Return GROUNDUP_REPLAY: `on`, `only` or `off`."""
    mode = setting("GROUNDUP_REPLAY", "on").lower()
    if mode not in ("on", "only", "off"):
        raise GroundupError("GROUNDUP_REPLAY must be on (the default), only or off.")
    return mode


@contextmanager
def replay_only() -> Iterator[None]:
    """Inside the block, a request with no recording raises NoRecording, and nobody waits."""
    with holding(_replay_only, True):
        yield


def is_trying_replay() -> bool:
    """Say whether this is inside `replay_only`, whose caller deals with a miss."""
    return _replay_only.get()


def may_run_live() -> bool:
    return replay_mode() != "only" and not is_trying_replay()


def being_recorded() -> bool:
    """Say whether `groundup build --record` is running this notebook."""
    return bool(os.environ.get("GROUNDUP_RECORDING"))


def read_lines(path: Path) -> dict[str, dict[str, Any]]:
    """Return the records of a JSON Lines file by key."""
    lines = path.read_text(encoding="utf-8").split("\n") if path.exists() else []
    return {record["key"]: record for record in map(json.loads, filter(None, lines))}


@cache
def shipped(kind: str) -> dict[str, Any]:
    """Return one kind of recording by key. An embedding is bytes; the others are records."""
    if kind != "embeddings":
        return read_lines(FOLDER / f"{kind}.jsonl")
    if not (FOLDER / "embeddings.npz").exists():
        return {}
    with np.load(FOLDER / "embeddings.npz") as arrays:
        return {str(key): row.tobytes() for key, row in zip(arrays["keys"], arrays["rows"], strict=True)}


@contextmanager
def caching_in(folder: Path | None) -> Iterator[None]:
    """Inside the block, new results go to this folder, so that they can be removed with the documents they quote."""
    with holding(_cache_folder, folder):
        yield


def own_cache(kind: str) -> KeyValueStore:
    """Return the store for results computed on this machine."""
    return KeyValueStore(kind, folder) if (folder := _cache_folder.get()) else _shared_cache(kind)


def _shared_cache(kind: str) -> KeyValueStore:
    folder = os.environ.get("GROUNDUP_CACHE")
    return KeyValueStore(kind, Path(folder) if folder else None)


def cached(kind: str, keys: list[str]) -> dict[str, Any]:
    """Return what this machine has already computed for these keys."""
    found = own_cache(kind).get_many(keys)
    if _cache_folder.get():
        found |= _shared_cache(kind).get_many(key for key in keys if key not in found)
    return found


def look_up(kind: str, keys: list[str]) -> dict[str, Any]:
    """Return what is known for exactly these keys. A near match is never served."""
    _log_use(kind, keys)
    if replay_mode() == "off":
        return {}
    recorded = shipped(kind)
    found = {key: recorded[key] for key in keys if key in recorded}
    missing = [key for key in keys if key not in found]
    return found | cached(kind, missing) if missing else found


def note_program(key: str, record: dict[str, Any]) -> None:
    """A program always runs for real, except in a browser. For that, the build keeps its result."""
    _log_use("programs", [key])
    if being_recorded():
        own_cache("programs").put(key, record)


def refile(written: str, stripped: str) -> None:
    """Migrate a cached reply that is filed under its request as written, white space and all."""
    cache = _shared_cache("replies")
    if (record := cache.get(written)) and cache.get(stripped) is None:
        cache.put(stripped, record)


def announce_miss(last_message: str) -> None:
    """Tell the listeners that a request has no recording, and may not be able to run. One may raise."""
    for listener in miss_listeners:
        listener(last_message)


def _log_use(kind: str, keys: list[str]) -> None:
    """Tell `groundup build` what a lesson needs."""
    if log := os.environ.get("GROUNDUP_USE_LOG"):
        with open(log, "a", encoding="utf-8") as file:
            file.writelines(f"{kind} {key}\n" for key in keys)
