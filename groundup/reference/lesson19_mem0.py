"""What lies beneath a Mem0Store, as MemoryTable lies beneath a LessonStore."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from threading import local
from typing import Any

from groundup.models.request import digest
from groundup.reference.given.memory_table import _frozen
from groundup.reference.given.types import Memory
from groundup.reference.lesson19_mem0_setup import load_mem0, open_mem0
from groundup.state.database import WAIT_SECONDS
from groundup.state.errors import GroundupError
from groundup.state.paths import home, private_folder

USER = "learner"  # Mem0 files every memory under a user
EVERY = 10**9  # left alone, Mem0's get_all stops at 20
KINDS = ("fact", "episode", "preference")


def as_memory(found: dict[str, Any]) -> Memory:
    """Turn one of Mem0's results into a Memory. Its id is Mem0's, which is a string."""
    fields = {name: value for name, value in found["metadata"].items() if name in Memory._fields}
    return Memory(text=found["memory"], id=found["id"], **fields)


class Mem0Table:
    """A Mem0 in a folder of its own. Equal names open the same folder."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._thread = local()

    @property
    def path(self) -> Path:
        return home() / "mem0" / digest(self.name)

    @contextmanager
    def open(self) -> Iterator[Any]:
        """Yield the `mem0.Memory`. Local Qdrant admits one client, so threads and kernels wait here for their turn."""
        if mem0 := getattr(self._thread, "mem0", None):
            yield mem0
            return
        with ExitStack() as stack:
            folder = self._take_turn(stack)
            self._thread.mem0 = stack.enter_context(open_mem0(folder))
            try:
                yield self._thread.mem0
            finally:
                self._thread.mem0 = None

    @contextmanager
    def together(self) -> Iterator[None]:
        """No other kernel writes during the block. But Mem0 has no transactions: a failure undoes nothing."""
        with self.open():
            yield

    def all(self) -> list[Memory]:
        """Return every memory, oldest first."""
        return [as_memory(found) for found in sorted(self._everything(), key=lambda found: found["metadata"]["order"])]

    def about(self, entity: str) -> list[Memory]:
        """Return the memories with exactly this entity, oldest first."""
        return [memory for memory in self.all() if memory.entity == entity]  # a Mem0 filter reads "*" as any

    def clear(self) -> None:
        """Forget everything."""
        with self.open() as mem0:
            mem0.delete_all(user_id=USER)

    def metadata(self, memory: Memory) -> dict[str, Any]:
        """Return what Mem0 should keep beside a memory's text. Mem0 takes anything, so nonsense is refused here."""
        if memory.kind not in KINDS:
            raise GroundupError(f"A memory's kind is one of {', '.join(KINDS)}, and not {memory.kind!r}.")
        if not isinstance(memory.confidence, int | float) or not 0 <= memory.confidence <= 1:
            raise GroundupError(f"A memory's confidence is from 0 to 1, and not {memory.confidence!r}.")
        for name in ("entity", "text", "answer", "lesson", "source"):
            if not isinstance(value := getattr(memory, name), str):
                raise GroundupError(f"A memory's {name} must be a string, and not a {type(value).__name__}.")
        fields = {name: value for name, value in memory._asdict().items() if name not in ("text", "id")}
        # Mem0's ids are random, and its time stamps can tie.
        return fields | {"order": 1 + max((found["metadata"]["order"] for found in self._everything()), default=0)}

    def _everything(self) -> list[dict[str, Any]]:
        with self.open() as mem0:
            results = mem0.get_all(filters={"user_id": USER}, top_k=EVERY)["results"]
        if any("order" not in (found.get("metadata") or {}) for found in results):
            raise GroundupError(
                f"The store {self.name!r} holds a text that was added without metadata=self.metadata(memory). "
                "Empty it with clear(), and write its memories again."
            )
        return results

    def _take_turn(self, stack: ExitStack) -> Path:
        """Lock the folder until the stack closes, and return it; or, while memory is frozen, a copy to throw away."""
        from filelock import FileLock

        try:
            load_mem0()
            private_folder(self.path)
            stack.enter_context(FileLock(self.path.with_suffix(".lock"), timeout=WAIT_SECONDS))
            if not _frozen.get():
                return self.path
            scratch = stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
            return shutil.copytree(self.path, Path(scratch) / "copy")
        except OSError as error:  # a lock that is never released, too
            raise GroundupError(
                f"{self.path} cannot be used ({error}). If another notebook is busy with it, wait or shut that one "
                "down; if the folder is read-only or full, set GROUNDUP_HOME to a folder that you can write to."
            ) from None
