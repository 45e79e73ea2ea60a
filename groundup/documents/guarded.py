"""Read a file in a child process, so that one which hangs, swells or crashes its parser costs only that file."""

from groundup.documents.content import DAMAGED, Content, Unreadable
from groundup.documents.formats import read
from groundup.state.processes import Limits, Stopped, Worker

MEMORY_MB = 800
SECONDS, SECONDS_PER_MB, MOST_SECONDS = 15, 20, 120  # a larger file gets longer
ADVICE = "Split it up, or open it and save a fresh copy."
NO_START = (
    "was not read, because the program that reads files did not start. "
    "Close some other programs and try again, or run `groundup doctor`."
)


def read_guarded(worker: Worker, reader: str, data: bytes) -> Content:
    seconds = min(SECONDS + SECONDS_PER_MB * len(data) // 1_000_000, MOST_SECONDS)
    try:
        result: Content | str = worker.call(Limits(seconds, MEMORY_MB), _content_or_problem, reader, data)
    except Stopped as stopped:
        problems = {
            "memory": f"needs more than the limit of {MEMORY_MB} MB of memory to read. {ADVICE}",
            "time": f"takes longer than the limit of {seconds:g} seconds to read. {ADVICE}",
            "start": NO_START,
        }
        result = problems.get(stopped.cause, DAMAGED)
    # Memory that this file left behind must not count against the next.
    if worker.child and worker.child.megabytes() > MEMORY_MB / 3:
        worker.close()
    if isinstance(result, str):
        raise Unreadable(result)
    return result


def _content_or_problem(reader: str, data: bytes) -> Content | str:
    try:
        return read(reader, data)
    except Unreadable as problem:
        return str(problem)
    except ImportError as error:
        return f"needs a library that did not load ({error}). Run `python start.py` to install it."
    except Exception:  # a parser can fail in any way on a damaged file
        return DAMAGED
