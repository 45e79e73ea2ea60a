"""Stop a learner's endless loop, on any operating system."""

import ctypes
import sys
import sysconfig
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from types import FrameType
from typing import Any

WAITING = 30  # how many times its processor time a block may spend on the clock, asleep or on a busy machine
TICK = 0.05
NOT_THE_LEARNERS = (str(Path(__file__).parent.parent), *map(sysconfig.get_path, ("stdlib", "purelib")), "<frozen")

_overdue: dict[int, FrameType] = {}  # by thread: the frame of a block that has ignored its first TookTooLong


def is_learners(filename: str) -> bool:
    """Say whether a file is neither the course's nor a library's. A case's own code is "<string>"."""
    return filename != "<string>" and not filename.startswith(NOT_THE_LEARNERS)


class TookTooLong(BaseException):
    """Not an Exception, so that a learner's `except Exception` cannot swallow it.

    A bare `except:` can. So once a block is overdue, the learner's next line raises too, and the one after that.
    """

    def __init__(self) -> None:
        _trip_next_line()

    def __del__(self) -> None:  # Python stops tracing when a trace function raises, so begin again
        _trip_next_line()


class time_limit:
    """Raise TookTooLong inside the block when it has had this much processor time, and again until it ends."""

    def __init__(self, seconds: float) -> None:
        self._seconds, self._finished = seconds, threading.Event()

    def __enter__(self) -> None:
        self._thread, self._block, self._tracer = threading.get_ident(), sys._getframe(1), sys.gettrace()
        self._watcher = threading.Thread(target=self._watch, daemon=True)
        self._watcher.start()

    def __exit__(self, *_: object) -> None:
        self._finished.set()
        self._watcher.join()
        if _overdue.pop(self._thread, None):
            sys.settrace(self._tracer)

    def _watch(self) -> None:
        used, ticks, last, warned = 0.0, 0, time.process_time(), False
        while not self._finished.wait(TICK):
            frames = list(_outwards(sys._current_frames().get(self._thread)))
            if self._block not in frames:
                return
            spent, last = time.process_time() - last, time.process_time()
            inside = frames[: frames.index(self._block)]
            if any("importlib" in frame.f_code.co_filename for frame in inside):
                continue  # a first import can take seconds, and half of one breaks the library
            used, ticks = used + spent, ticks + 1
            if used > self._seconds or ticks * TICK > self._seconds * WAITING:
                if warned:
                    _overdue[self._thread] = self._block
                warned = True
                if not self._finished.is_set():
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(
                        ctypes.c_ulong(self._thread), ctypes.py_object(TookTooLong)
                    )


def _outwards(frame: FrameType | None, as_far_as: FrameType | None = None) -> Iterator[FrameType]:
    while frame and frame is not as_far_as:
        yield frame
        frame = frame.f_back


def _trip_next_line() -> None:
    """Only the learner's frames are tripped, so that the course's own clean-up still runs."""
    if block := _overdue.get(threading.get_ident()):
        for frame in _outwards(sys._getframe(1), block):
            if is_learners(frame.f_code.co_filename):
                frame.f_trace = _trip
        sys.settrace(lambda *_: None)


def _trip(_frame: FrameType, event: str, _argument: object) -> Any:
    if event == "line":
        raise TookTooLong
    return _trip
