"""Time the core's solutions under nbval, beside another checkout's.

    python benchmarks/replay.py OTHER_CHECKOUT

Both run with this Python, so it must have the other's libraries too. Each runs lesson 00 first, untimed, so that
compiling its modules is not counted.
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path

from groundup.authoring.build import CHECKOUT

CORE = [f"{number:02}" for number in (*range(13), 26)]


def seconds(checkout: Path, numbers: list[str]) -> float:
    notebooks = [path for number in numbers for path in checkout.glob(f"solutions/{number}_*.ipynb")]
    command = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", "-q", *map(str, notebooks)]
    environment, started = os.environ | {"PYTHONPATH": str(checkout)}, time.perf_counter()
    subprocess.run(command, cwd=checkout, env=environment, check=True, capture_output=True)
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("other", type=Path)
    checkouts = CHECKOUT, parser.parse_args().other.resolve()
    _, (ours, theirs) = ([seconds(checkout, numbers) for checkout in checkouts] for numbers in (["00"], CORE))
    print(f"{ours:.0f} s, beside {theirs:.0f} s: {ours / theirs:.2f} of the time (target: 0.5)")


if __name__ == "__main__":
    main()
