"""Time the whole `groundup ask` command beside another install's, on Clef's handbook (github.com/clef/handbook).

    python benchmarks/command.py FOLDER OTHER/.venv/bin/python

Each side starts with no state. Its first question also builds the index, and may download models, so it is timed apart.
Then the two take turns at five seeded dev questions. Memory is the largest peak. It needs Linux.
"""

import argparse
import os
import subprocess
import sys
import time
from statistics import median
from tempfile import TemporaryDirectory

from figures import markdown
from handbook import draw

FIRST = "How large is the referral bonus?"


def run(python: str, folder: str, question: str, home: str) -> tuple[float, float]:
    """Return the command's seconds, and its peak memory in GB."""
    settings = os.environ | {"GROUNDUP_HOME": home, "GROUNDUP_MODEL": "local", "GROUNDUP_DOWNLOAD": "yes"}
    started = time.perf_counter()
    process = subprocess.Popen([python, "-P", "-m", "groundup", "ask", folder, question], env=settings)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{python} could not answer, so there is nothing to compare.")
    return time.perf_counter() - started, usage.ru_maxrss * 1024 / 1e9


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder")
    parser.add_argument("other", help="the Python of the install to compare with")
    options = parser.parse_args()
    questions = [FIRST, *(item["question"] for item in draw("dev", 5))]
    with TemporaryDirectory() as ours, TemporaryDirectory() as theirs:
        sides = (sys.executable, ours), (options.other, theirs)
        turns = [[run(python, options.folder, question, home) for python, home in sides] for question in questions]
    rows, medians = [], []
    for name, runs in zip(("this install", "the other"), zip(*turns)):
        (first, *others), peaks = zip(*runs)
        medians.append(median(others))
        each = ", ".join(f"{seconds:.0f}" for seconds in others)
        rows.append((name, f"{first:.0f} s", each, f"{medians[-1]:.0f} s", f"{max(peaks):.2f} GB"))
    print(markdown(["", "First command", "The next five, in seconds", "Their median", "Peak memory"], rows))
    print(f"\nThe median is {medians[0] / medians[1]:.2f} of the other's.")


if __name__ == "__main__":
    main()
