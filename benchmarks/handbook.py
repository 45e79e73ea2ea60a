"""Score the finished agent on Clef's handbook (github.com/clef/handbook).

    python benchmarks/handbook.py FOLDER [--other OTHER/.venv/bin/python] [--split dev] [--questions 100 | --per-kind 4]

The questions are in benchmarks/questions/. Marks are by `is_correct`. Replies are cached, so a stopped run resumes.
"""

import argparse
import json
import random
from pathlib import Path
from typing import Any

from figures import markdown
from systems import Marked, add_options, run_systems, summary


def draw(split: str, count: int, per_kind: bool = False) -> list[dict[str, Any]]:
    lines = (Path(__file__).parent / "questions" / f"handbook_{split}.jsonl").read_text("utf-8").splitlines()
    questions = [json.loads(line) for line in lines]
    kinds = dict.fromkeys(item["kind"] for item in questions)
    groups = [[item for item in questions if item["kind"] == kind] for kind in kinds] if per_kind else [questions]
    drawn = [item for group in groups for item in random.Random(0).sample(group, min(count, len(group)))]
    return [item | {"keys": [item["expected"]]} for item in drawn]


def cites_its_file(each: Marked) -> bool:
    return any(file in source["id"] for source in each.reply.get("sources", []) for file in each.item["files"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder")
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--questions", type=int, default=100, help="how many to draw, with seed 0")
    parser.add_argument("--per-kind", type=int, help="draw this many of each kind instead")
    add_options(parser)
    options = parser.parse_args()
    questions = draw(options.split, options.per_kind or options.questions, bool(options.per_kind))
    results = run_systems(options, options.folder, questions)
    counts: dict[str, list[list[bool]]] = {
        kind: [[each.right for each in marked if each.item["kind"] == kind] for marked in results.values()]
        for kind in dict.fromkeys(item["kind"] for item in questions)
    }
    counts["the right file cited, in a right answer"] = [
        [cites_its_file(each) for each in marked if each.right and each.item["expected"]] for marked in results.values()
    ]
    rows = [(label, *(f"{sum(own)} of {len(own)}" for own in row)) for label, row in counts.items()]
    print(summary(results), markdown(["Right, with any status", *results], rows), sep="\n\n")


if __name__ == "__main__":
    main()
