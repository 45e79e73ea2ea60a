"""Score plain gated RAG and the finished agent on Clef's handbook (github.com/clef/handbook).

    python benchmarks/handbook.py FOLDER [--split dev] [--questions 100 | --per-kind 4] [--systems agent rag tools]

The questions are in benchmarks/questions/. Marks are by `is_correct`. Replies are cached, so a stopped run resumes.
"""

import argparse
import json
import random
from itertools import starmap
from pathlib import Path

from figures import change, markdown, rate
from systems import NAMES, build_system

from groundup.documents import load
from groundup.models.tally import counting_calls
from groundup.reference import declines, is_correct
from groundup.state.notices import progress, without_warnings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--systems", nargs="+", choices=NAMES, default=["agent"])
    parser.add_argument("--questions", type=int, default=100, help="how many to draw, with seed 0")
    parser.add_argument("--per-kind", type=int, help="draw this many of each kind instead")
    parser.add_argument("--verbose", action="store_true", help="print every answer")
    options = parser.parse_args()
    lines = (Path(__file__).parent / "questions" / f"handbook_{options.split}.jsonl").read_text("utf-8").splitlines()
    questions, docs = [json.loads(line) for line in lines], load(options.folder)
    kinds = list(dict.fromkeys(item["kind"] for item in questions))
    groups = (
        [[item for item in questions if item["kind"] == kind] for kind in kinds] if options.per_kind else [questions]
    )
    count = options.per_kind or options.questions
    questions = [item for group in groups for item in random.Random(0).sample(group, min(count, len(group)))]
    marks, rows = {}, []
    for name in options.systems:
        system, results, cited, own_words = build_system(name, docs), [], [], []
        with counting_calls() as calls, without_warnings():
            for item in progress(questions, NAMES[name]):
                reply = system(item["question"])
                results.append(is_correct(reply["answer"], item["expected"]))
                if results[-1] and item["expected"] and "sources" in reply:
                    cited.append(any(file in source["id"] for source in reply["sources"] for file in item["files"]))
                if not results[-1] and not item["expected"]:
                    own_words.append((item["question"], reply["answer"]))
                if options.verbose:
                    print("right" if results[-1] else "WRONG", json.dumps(item | reply), flush=True)
        marks[name] = results
        print(f"{NAMES[name]}: the judge takes {sum(starmap(declines, own_words))} more replies for refusals.\n")
        halves = [[m for m, item in zip(results, questions) if bool(item["expected"]) == has] for has in (True, False)]
        rows.append((NAMES[name], *map(rate, halves), f"{sum(cited)} of {len(cited)}" if cited else "", len(calls)))
    print(
        markdown(["System", "Answerable right", "Unanswerable refused", "Right file cited", "Calls"], rows), end="\n\n"
    )
    of_kind = [
        [[m for m, item in zip(own, questions) if item["kind"] == kind] for own in marks.values()] for kind in kinds
    ]
    by_kind = [(kind, *(f"{sum(own)} of {len(own)}" for own in row)) for kind, row in zip(kinds, of_kind)]
    print(markdown(["Kind", *(NAMES[name] for name in marks)], by_kind))
    if {"rag", "agent"} <= marks.keys():
        print(f"\nThe agent over plain gated RAG, in points: {change(marks['rag'], marks['agent'])}")


if __name__ == "__main__":
    main()
