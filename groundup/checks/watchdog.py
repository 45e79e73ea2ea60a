"""Stop a learner's endless loop. It uses Python's trace hook, since a browser has no threads, nor Windows a timer."""

import dis
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path
from time import monotonic, process_time
from types import FrameType
from typing import Any

WAITING = 30  # how many times its processor time a block may spend on the clock, asleep or on a busy machine
TICK = 0.05  # seconds between two looks at the processor time
JUMP_TO_ITSELF = bytes([dis.opmap["JUMP_BACKWARD"], 1])  # `while True: pass`, for which Python 3.11 reports no lines
COURSE = str(Path(__file__).parents[1])  # as Python names its files, so with no link resolved
PYTHONS_OWN = str(Path(dis.__file__).parent)  # a folder, or in a browser a zip file
NOT_THE_LEARNERS = (COURSE, PYTHONS_OWN, sysconfig.get_path("purelib"), "<frozen")


def is_learners(filename: str) -> bool:
    """Say whether a file is neither the course's nor a library's. A case's own code is "<string>"."""
    return filename != "<string>" and not filename.startswith(NOT_THE_LEARNERS)


class TookTooLong(BaseException):
    """Not an Exception, so that a learner's `except Exception` cannot swallow it."""


class time_limit:
    """Raise TookTooLong inside the block when it has had this much processor time.

    A bare `except:` can swallow that, so from then on each of the learner's lines raises it too. The course's own
    lines do not, and so its clean-up still runs.
    """

    def __init__(self, seconds: float) -> None:
        self._seconds, self._used, self._waited, self._overdue, self._ended = seconds, 0.0, 0.0, False, False

    def __enter__(self) -> None:
        self._block, self._outer_tracer = sys._getframe(1), sys.gettrace()
        self._clock, self._processor = monotonic(), process_time()
        sys.settrace(self._on_call)

    def __exit__(self, *_: object) -> None:
        self._ended = True
        sys.settrace(self._outer_tracer)

    def _on_call(self, frame: FrameType, _event: str, _argument: object) -> Any:
        if monotonic() > self._clock + TICK and not self._overdue and self._is_spent(frame):
            self._overdue = True
            if not is_learners(frame.f_code.co_filename) and frame.f_code is not self.__exit__.__code__:
                frame.f_trace = _LineTracer(self)  # the loop may be a library's, which calls nothing of theirs
                raise TookTooLong
        if not is_learners(frame.f_code.co_filename):
            return None
        if sys.version_info < (3, 12) and JUMP_TO_ITSELF in frame.f_code.co_code:
            frame.f_trace_opcodes = True
        return _LineTracer(self)

    def on_line(self, frame: FrameType, event: str, _argument: object) -> None:
        is_due = self._overdue or monotonic() > self._clock + TICK
        if is_due and event in ("line", "opcode") and not self._ended and (self._overdue or self._is_spent(frame)):
            self._overdue = True
            raise TookTooLong

    def resume(self, frame: FrameType) -> None:
        if self._overdue and not self._ended:
            sys.settrace(self._on_call)
            for each in self._inside(frame):
                if each.f_trace is None and is_learners(each.f_code.co_filename):
                    each.f_trace = _LineTracer(self)

    def _is_spent(self, frame: FrameType) -> bool:
        waited, used = monotonic() - self._clock, process_time() - self._processor
        self._clock, self._processor = self._clock + waited, self._processor + used
        if any("importlib" in each.f_code.co_filename for each in self._inside(frame)):
            return False  # a first import can take seconds, and half of one breaks the library
        self._used, self._waited = self._used + used, self._waited + waited
        return self._used > self._seconds or self._waited > self._seconds * WAITING

    def _inside(self, frame: FrameType | None) -> Iterator[FrameType]:
        while frame and frame is not self._block:
            yield frame
            frame = frame.f_back


class _LineTracer:
    """When a tracer raises, Python turns tracing off and drops the tracer. That is this one's cue to turn it on."""

    __slots__ = ("__call__", "_limit")  # so that no traceback holds the tracer, as its `self`

    def __init__(self, limit: time_limit) -> None:
        self._limit, self.__call__ = limit, limit.on_line

    def __del__(self) -> None:
        if sys.gettrace() is None:
            self._limit.resume(sys._getframe())
