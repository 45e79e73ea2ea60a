"""Answers right and refusals right on a seeded sample of SQuAD 2.0, for the finished agent.

    python benchmarks/squad.py dev-v2.0.json[.gz] [--questions 100] [--systems agent rag]

Every paragraph in the file is one document, so the right one has to be found first. Half the sample has no answer.
"""

import argparse
import gzip
import json
import random
from pathlib import Path

from figures import change, markdown, rate
from systems import NAMES, build_system

from groundup.assistant import Assistant, Config
from groundup.reference import declines, is_correct
from groundup.state.notices import progress, without_warnings

GATE = Config().threshold


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", type=Path)
    parser.add_argument("--questions", type=int, default=100)
    parser.add_argument("--systems", nargs="+", choices=NAMES, default=["agent"])
    options = parser.parse_args()
    raw = options.file.read_bytes()
    docs, questions = list[dict[str, str]](), []
    for article in json.loads(gzip.decompress(raw) if options.file.suffix == ".gz" else raw)["data"]:
        for paragraph in article["paragraphs"]:
            docs.append(
                {"id": str(len(docs)), "title": article["title"].replace("_", " "), "text": paragraph["context"]}
            )
            questions += paragraph["qas"]
    generator, half = random.Random(0), options.questions // 2
    sample = [
        item
        for impossible in (False, True)
        for item in generator.sample([item for item in questions if item["is_impossible"] == impossible], half)
    ]
    search = Assistant(docs).search
    passes = [search.search(item["question"], 1).nearest >= GATE for item in sample]
    print(f"The {GATE} gate passes {sum(passes[:half])} answerable and {sum(passes[half:])} unanswerable questions.\n")
    marks = {}
    for name in options.systems:
        system = build_system(name, docs)
        with without_warnings():
            answers = [system(item["question"])["answer"] for item in progress(sample, NAMES[name])]
        keys = [[answer["text"] for answer in item["answers"]] or [""] for item in sample]
        marks[name] = [any(is_correct(answer, text) for text in key) for answer, key in zip(answers, keys)]
        missed = [pair for pair, right in zip(zip(sample, answers), marks[name]) if not right]
        own_words = sum(declines(item["question"], answer) for item, answer in missed if item["is_impossible"])
        print(f"{NAMES[name]}: the judge takes {own_words} more replies for refusals.\n")
    rows = [(NAMES[name], rate(marks[name][:half]), rate(marks[name][half:])) for name in marks]
    print(markdown(["System", "Answers right", "Refusals right"], rows))
    if {"rag", "agent"} <= marks.keys():
        print(f"\nThe agent over plain gated RAG, in points: {change(marks['rag'], marks['agent'])}")


if __name__ == "__main__":
    main()
