"""The errors that a beginner is meant to read."""

from collections.abc import Iterator
from contextlib import contextmanager

from groundup.state.text import visible


class GroundupError(Exception):
    """Says what happened and what to try. Notebooks and commands show it without a traceback."""

    def _render_traceback_(self) -> list[str]:
        return visible(str(self)).splitlines()


class Interrupted(KeyboardInterrupt):
    """The stop button, or Ctrl-C. Where in the course's own code it struck is of no use to a learner."""

    def _render_traceback_(self) -> list[str]:
        return ["Stopped, as you asked. Nothing is lost: run the cell again when you are ready."]


@contextmanager
def quiet_interrupt() -> Iterator[None]:
    """Inside the block, an interrupt shows one sentence in a notebook."""
    try:
        yield
    except KeyboardInterrupt:
        raise Interrupted from None
