"""Run a learner's file as a program, in the exam's child process.

Importing sentence-transformers takes many seconds, and a stage has several runs, so the libraries stay loaded between
them. The file itself is read afresh each time.
"""

import os
import runpy
import sys
import traceback

FORBIDDEN = ("groundup", "acme_datasets")
STREAMS = sys.stdout, sys.stderr  # a file may replace them, and the next run must not inherit that


def run(arguments: list[str], environment: dict[str, str], folder: str) -> int:
    """Return its exit status, and leave `output` and `errors` in the folder."""
    os.environ.clear()
    os.environ.update(environment)
    sys.argv, (sys.stdout, sys.stderr) = arguments, STREAMS
    os.chdir(folder)
    for number, name in ((1, "output"), (2, "errors")):
        with open(name, "wb") as file:
            os.dup2(file.fileno(), number)
    ours = {name: module for name, module in sys.modules.items() if name.partition(".")[0] in FORBIDDEN}
    sys.modules.update(dict.fromkeys([*ours, *FORBIDDEN]))  # type: ignore[arg-type]
    status = _status_of(arguments[0])
    for name in FORBIDDEN:
        del sys.modules[name]
    sys.modules.update(ours)
    sys.stdout.flush()
    sys.stderr.flush()
    return status


def _status_of(file: str) -> int:
    try:
        runpy.run_path(file, run_name="__main__")
    except SystemExit as error:
        if isinstance(error.code, str):
            print(error.code, file=sys.stderr)
        return int(bool(error.code))
    except Exception as error:
        own = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
        print(*traceback.format_list(own[-3:]), *traceback.format_exception_only(error), sep="", file=sys.stderr)
        return 1
    return 0
