"""Remarks that are not results: replay labels, timings, warnings and progress.

In a notebook they go out as Markdown alone, the one kind of text output that the nbval set-up
does not compare. In a terminal they go to stderr.
"""

import re
import shutil
import sys
import time
import unicodedata
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple, TypeVar

from groundup.state.scoped import holding
from groundup.state.text import visible

PROGRESS = "groundup_progress"  # marks output that the build leaves out of a solution
QUIET_SECONDS = 3.0
BAR_WIDTH = 20

Item = TypeVar("Item")
_warned: set[tuple[int, str]] = set()
_waiting: dict[Callable[[], None], None] = {}
_hushed: ContextVar[bool] = ContextVar("hushed", default=False)
_gathered: ContextVar["Gathered | None"] = ContextVar("gathered", default=None)


def kernel() -> Any:
    """Return the running notebook's shell, or None outside a notebook."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return shell if hasattr(shell, "kernel") else None


class Gathered(NamedTuple):
    remarks: list[str]
    waiting: dict[Callable[[], None], None]


@contextmanager
def gathering() -> Iterator[list[str]]:
    """Yield a list that takes the block's remarks. A widget's work belongs to no cell, so the widget shows them."""
    gathered = Gathered([], {})
    with holding(_gathered, gathered):
        try:
            yield gathered.remarks
        finally:
            for action in list(gathered.waiting):
                action()


def is_gathering() -> bool:
    return _gathered.get() is not None


def after_this_cell(action: Callable[[], None]) -> None:
    """Act once when the running cell or `gathering` ends, however often this is asked, and even if it fails."""
    if gathered := _gathered.get():
        gathered.waiting[action] = None
        return
    if _waiting_for_the_cell not in (events := kernel().events).callbacks["post_run_cell"]:
        events.register("post_run_cell", _waiting_for_the_cell)
    _waiting[action] = None


def _waiting_for_the_cell(_result: object) -> None:
    actions = list(_waiting)
    _waiting.clear()
    for action in actions:
        action()


def notice(text: str, short: str = "") -> None:
    """Show one remark. A notebook shows the `short` form, if there is one, and the rest under the pointer."""
    if gathered := _gathered.get():
        if text not in gathered.remarks:
            gathered.remarks.append(text)
    elif kernel():
        _display(short or text, tip=text if short else "")
    else:
        print(visible(text), file=sys.stderr, flush=True)


class GroundupWarning(UserWarning):
    """Something was cut short, and the result may suffer."""


def warn(text: str) -> None:
    """Warn without file names and line numbers in a notebook, and as Python does elsewhere."""
    if _hushed.get():
        return
    if is_gathering():
        notice(f"Warning: {text}")
    elif shell := kernel():
        # A loop can raise the same warning for every item, with other numbers in it. Once for a cell is enough.
        kind = (shell.execution_count, re.sub(r"[\d,]+", "", text))
        if kind not in _warned:
            _warned.add(kind)
            _display(f"Warning: {text}")
    else:
        warnings.warn(visible(text), GroundupWarning, stacklevel=3)


@contextmanager
def without_warnings() -> Iterator[None]:
    """For an experiment that measures the cost of truncation, and would warn of it at every question."""
    with holding(_hushed, True):
        yield


def progress(items: Sequence[Item], label: str) -> Iterator[Item]:
    """Yield the items, and show a progress bar from when the work has taken three seconds until it ends."""
    if is_gathering():
        yield from items
        return
    started, handle, shown, first = time.monotonic(), None, 0.0, 0.0
    redraws = bool(kernel()) or sys.stderr.isatty()
    pause = 0.5 if redraws else 15  # a log file gets a new line each time, so fewer of them
    try:
        for done, item in enumerate(items, start=1):
            yield item
            elapsed, finished = time.monotonic() - started, done == len(items)
            first = elapsed if done == 1 else first
            is_due = elapsed - shown >= (pause if shown else QUIET_SECONDS)
            if (finished and shown) or (is_due and not finished):
                shown = elapsed
                text = _bar(label, done, len(items), elapsed - first)
                if kernel():
                    handle = _display(text, handle, {PROGRESS: True}) or handle
                else:
                    print(
                        f"\r{text:<79}" if redraws else text, end="" if redraws else "\n", file=sys.stderr, flush=True
                    )
    finally:
        if handle:
            _wipe(handle)
        elif shown and redraws and not kernel():
            print(f"\r{'':<79}\r", end="", file=sys.stderr, flush=True)


@contextmanager
def live_text(waiting: str) -> Iterator[Callable[[str], None]]:
    """Yield a function that shows a text as it grows. It is wiped at the end, since the caller has the result."""
    if is_gathering():
        yield lambda _text: None
    elif kernel():
        handle = _display(waiting, None, {PROGRESS: True})
        try:
            yield lambda text: _display(text or waiting, handle, {PROGRESS: True})
        finally:
            _wipe(handle)
    elif sys.stderr.isatty():
        width = shutil.get_terminal_size().columns - 1

        def show(text: str) -> None:
            line, room = " ".join(visible(text).split()), width
            while _columns(line[-room:]) > width:  # a line that wraps cannot be written over
                room -= 1
            print(f"\r{' ' * width}\r{line[-room:]}", end="", file=sys.stderr, flush=True)

        show(waiting)
        try:
            yield lambda text: show(text or waiting)
        finally:
            show("")
    else:
        yield lambda _text: None


def _columns(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)


def _bar(label: str, done: int, total: int, since_first: float) -> str:
    """The first item often loads a model, so it is left out of the estimate."""
    text = f"{label} [{'#' * (BAR_WIDTH * done // total):-<{BAR_WIDTH}}] {done} of {total}"
    return text if done in (1, total) else f"{text}, about {duration(since_first / (done - 1) * (total - done))} left"


def duration(seconds: float) -> str:
    """Return a length of time in words."""
    if seconds >= 90:
        return f"{round(seconds / 60)} minutes"
    return f"{round(seconds)} seconds" if seconds >= 1.5 else "a second"


def as_literal(text: str) -> str:
    """Return text on one line, in which neither HTML nor Markdown finds anything to act on."""
    return re.sub(r"[^\w\s.,;()'-]|_", lambda match: f"&#{ord(match[0])};", " ".join(visible(text).split()))


def _wipe(handle: Any) -> None:
    handle.update({}, raw=True, metadata={PROGRESS: True})


def _display(text: str, handle: Any = None, metadata: dict[str, bool] | None = None, tip: str = "") -> Any:
    from IPython.display import display

    title = f' title="{as_literal(tip)}"' if tip else ""
    # Without these classes, whatever lies between two dollar signs is typeset as a formula.
    bundle = {"text/markdown": f'<small class="tex2jax_ignore mathjax_ignore"{title}><i>{as_literal(text)}</i></small>'}
    if handle:
        return handle.update(bundle, raw=True, metadata=metadata)
    return display(bundle, raw=True, metadata=metadata, display_id=True)
