"""Run a command, and end it with all that it started as soon as this process's input closes.

The system closes that pipe however `grade` ends. This is a process of its own, since a learner's code can keep every
other thread of its process from running.
"""

import os
import subprocess
import sys
import threading
from contextlib import suppress

import psutil


def main(command: list[str]) -> None:
    child = subprocess.Popen(command, stdin=subprocess.DEVNULL)
    threading.Thread(target=lambda: os._exit(child.wait()), daemon=True).start()
    try:
        sys.stdin.read()
    finally:
        # The child goes last, since this process ends with it.
        for member in sorted(psutil.Process().children(recursive=True), key=lambda each: each.pid == child.pid):
            with suppress(psutil.Error):
                member.kill()


if __name__ == "__main__":
    main(sys.argv[1:])
