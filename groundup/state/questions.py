"""Put a question of yes or no to whoever is there."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from groundup.state.scoped import holding
from groundup.state.text import visible

_unattended: ContextVar[bool] = ContextVar("unattended", default=False)


@contextmanager
def unattended() -> Iterator[None]:
    """Inside the block, nobody is asked anything. A widget has nowhere to show a question."""
    with holding(_unattended, True):
        yield


def confirm(question: str) -> bool | None:
    """Return whether the reply is yes, or None if nobody is there to give one."""
    if _unattended.get():
        return None
    try:
        return input(f"{visible(question)} [y/N] ").strip().lower() in ("y", "yes")
    except (EOFError, OSError, RuntimeError):  # no input, closed input, or a kernel that is run by a program
        return None
