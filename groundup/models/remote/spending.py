"""Count, show and cap the paid calls of this kernel or command."""

import threading

from groundup.state.errors import GroundupError
from groundup.state.notices import after_this_cell, is_gathering, kernel, notice
from groundup.state.settings import setting

DEFAULT_MAX_CALLS = 200


class CallLimitReached(GroundupError):
    """GROUNDUP_MAX_CALLS has been spent."""


def max_calls() -> int:
    """Return GROUNDUP_MAX_CALLS."""
    value = setting("GROUNDUP_MAX_CALLS", str(DEFAULT_MAX_CALLS))
    if not value.isdecimal():
        raise GroundupError("GROUNDUP_MAX_CALLS must be a whole number, such as 200. Use 0 to forbid paid calls.")
    return int(value)


class Meter:
    def __init__(self) -> None:
        self.calls = self.input_tokens = self.output_tokens = 0
        self._limit = DEFAULT_MAX_CALLS
        self._unshown = False
        self._lock = threading.Lock()

    def reserve(self) -> None:
        """Count a call before it is sent, so that neither threads nor an interrupt can get one past the cap."""
        limit = max_calls()
        with self._lock:
            if self.calls >= limit:
                raise CallLimitReached(
                    f"Nothing was sent: the limit of {limit} paid calls (GROUNDUP_MAX_CALLS) is reached. If you did "
                    "not expect so many, look for a loop that never ends. To go on, raise the limit in .env."
                )
            self.calls += 1
            self._limit = limit

    def refund(self) -> None:
        """Take back a call that the server turned away, which is not billed."""
        with self._lock:
            self.calls -= 1

    def record(self, input_tokens: int, output_tokens: int) -> None:
        """Add a call's tokens, and show the total: at once in a terminal, or else once for a cell or a widget."""
        with self._lock:
            self.input_tokens += input_tokens
            self.output_tokens += output_tokens
        if is_gathering():
            after_this_cell(self._show)
        elif shell := kernel():
            self._unshown = True
            if self._show_under_cell not in shell.events.callbacks["post_run_cell"]:
                shell.events.register("post_run_cell", self._show_under_cell)
        else:
            self._show()

    def _show_under_cell(self, _result: object) -> None:
        if self._unshown:
            self._unshown = False
            self._show()

    def _show(self) -> None:
        notice(
            f"Paid calls so far: {self.calls} of at most {self._limit} "
            f"({self.input_tokens:,} tokens in, {self.output_tokens:,} out)."
        )


meter = Meter()
