"""When a request has no recording: name the learner's function that changed it, and offer the reference."""

import re
import sys
import traceback
from functools import lru_cache
from typing import Any

from groundup.checks.catalog import exercises
from groundup.checks.functions import reachable
from groundup.checks.replay import Mismatch, differences
from groundup.checks.spec import Function
from groundup.checks.stand_ins import PASSED, stand_in_for_all
from groundup.models.hub.model_files import DEFAULT_CHAT_MODEL, on_disk
from groundup.models.replay import recordings
from groundup.state.errors import GroundupError
from groundup.state.notices import kernel, notice
from groundup.state.questions import confirm
from groundup.state.text import visible

NO_RECORDING = "This request has no recording."
OFFER = "Go on with the reference, for this cell only? Your own version stays saved."
BY_HAND = "To run this cell with the reference, begin it with:  from groundup import use_reference; use_reference()"

_dealt_with: set[int] = set()  # cells, by their count. Outside a notebook, the whole process is cell 0.


class _RunAgain(BaseException):
    """Ends the cell. Not an Exception, so that no `except Exception` on the way can swallow it."""


def use_reference() -> None:
    """For the rest of this cell, let the reference stand in for your functions, so that the cell replays."""
    if (shell := kernel()) is None:
        raise GroundupError("use_reference is for a notebook's cell. In a script, import from groundup.reference.")

    def finish(_result: Any) -> None:
        shell.events.unregister("post_run_cell", finish)
        stand_in_for_all(False)

    _dealt_with.add(shell.execution_count)
    shell.events.register("post_run_cell", finish)
    stand_in_for_all(True)


def explain_miss(last_message: str) -> None:
    """Say which of the learner's functions differ from the recorded ones, once for a cell."""
    shell = kernel()
    cell = shell.execution_count if shell else 0
    if cell in _dealt_with or not PASSED or not (findings := _findings(shell, cell, last_message)):
        return
    _dealt_with.add(cell)
    text = visible("\n".join([NO_RECORDING, *findings.values()]))
    print(text, file=sys.stdout if shell else sys.stderr, flush=True)
    can_run = recordings.may_run_live() and on_disk(DEFAULT_CHAT_MODEL)
    # Whoever is only trying replay goes on to offer a live run, where there can be one.
    if shell is None or can_run or (recordings.is_trying_replay() and not recordings.instead_of_live):
        return
    offer_reference(shell, list(findings))
    print(BY_HAND)


def offer_reference(shell: Any, names: list[str]) -> None:
    """The named functions were printed just above. A browser, which asks in a dialog, has to repeat them."""
    if confirm(OFFER):
        _run_again(shell)


def begin_again() -> None:
    """Wipe the cell's output, and make ready to run it with the reference."""
    from IPython.display import clear_output

    clear_output()
    notice("This cell ran with the reference in place of your functions.")
    use_reference()


def _findings(shell: Any, cell: int, last_message: str) -> dict[str, str]:
    within_reach = reachable(_in_the_cell(shell.user_ns)) if shell else list(PASSED)
    own = {function.__name__: function for function in within_reach if any(function is each for each in PASSED)}
    findings = {}
    for name, function in own.items():
        # An error's wording matters only if the model is being told of one.
        found = _differences(function, cell)
        if found := [each for each in found if "error" in last_message or not each.recorded.startswith("error")]:
            findings[name] = f"Your {name} passes, but differs from the one that was recorded. For example:\n{found[0]}"
    return findings


@lru_cache(maxsize=128)
def _differences(function: Function, _cell: int) -> list[Mismatch]:
    """A live run misses at every request. Only another cell can change what a function does."""
    exercise = exercises()[function.__name__]
    return [] if exercise.own_words else differences(exercise, function)


def _in_the_cell(notebook: dict[str, Any]) -> list[Any]:
    """Return the values that the cell names, and those of the calls that it is in the middle of."""
    values = [notebook.get(name) for name in re.findall(r"\w+", notebook["In"][-1])]
    for frame, _ in traceback.walk_stack(None):
        if frame.f_locals is notebook:
            break
        if frame.f_globals is notebook:
            values += frame.f_locals.values()
    return values


def _run_again(shell: Any) -> None:
    """End this run of the cell quietly, and then run it from its start, as part of the same execution."""
    handling = shell.custom_exceptions, shell.CustomTB

    def again(result: Any) -> None:
        shell.events.unregister("post_run_cell", again)
        shell.custom_exceptions, shell.CustomTB = handling
        if isinstance(result.error_in_exec, _RunAgain):
            begin_again()
            result.error_in_exec = shell.run_cell(result.info.raw_cell).error_in_exec

    shell.set_custom_exc((_RunAgain,), lambda *_, **__: None)
    shell.events.register("post_run_cell", again)
    raise _RunAgain


recordings.miss_listeners.append(explain_miss)
