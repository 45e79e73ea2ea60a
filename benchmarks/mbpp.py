"""First try, plain retry and Reflexion on a seeded sample of MBPP's test range, at equal attempts.

    python benchmarks/mbpp.py sanitized-mbpp.json [--tasks 40]

The loop sees each task's first test, and the others grade. Replies are cached, so a stopped run resumes.
"""

import argparse
import json
import random
from pathlib import Path
from typing import Any

from figures import change, markdown, rate

from groundup import reference
from groundup.models.replay.tally import counting_calls
from groundup.state.notices import progress, without_warnings

TEST_RANGE = range(11, 511)
ARMS = {
    "first try": (1, reference.no_lesson),
    "plain retry": (2, reference.no_lesson),
    "Reflexion": (2, reference.reflect),
}


def run_task(item: dict[str, Any], arm: str) -> tuple[bool, bool]:
    """Return whether the loop's answer passed the test that it saw, and whether it passed the others."""
    seen, *hidden = ("\n".join([*item["test_imports"], test]) for test in item["test_list"])
    attempts, reflect = ARMS[arm]
    outcome = reference.run_reflexion_loop(
        reference.coding_prompt(item["prompt"], item["test_list"][:1]),
        generate=reference.draft_code,
        evaluate=lambda _task, code: reference.critique_code(code, [seen]),
        reflect=reflect,
        max_iterations=attempts,
    )
    return outcome.passed, not reference.critique_code(outcome.answer, hidden).flaws


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", type=Path)
    parser.add_argument("--tasks", type=int, default=40)
    options = parser.parse_args()
    tasks = [item for item in json.loads(options.file.read_text(encoding="utf-8")) if item["task_id"] in TEST_RANGE]
    sample = random.Random(0).sample(tasks, options.tasks)
    rows, marks = [], {}
    for arm in ARMS:
        with counting_calls() as calls, without_warnings():
            results = [run_task(item, arm) for item in progress(sample, arm)]
        marks[arm] = [right for _, right in results]
        changes = [change(marks[old], marks[arm]) if old in marks and old != arm else "" for old in list(ARMS)[:2]]
        false_passes = sum(passed and not right for passed, right in results)
        rows.append((arm, rate(marks[arm]), *changes, false_passes, len(calls)))
    headings = ["Arm", "Right", "Points over the first try", "Points over plain retry", "False passes", "Calls"]
    print(markdown(headings, rows))


if __name__ == "__main__":
    main()
