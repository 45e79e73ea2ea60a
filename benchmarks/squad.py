"""Score the finished agent on a seeded sample of SQuAD 2.0.

    python benchmarks/squad.py dev-v2.0.json[.gz] [--other OTHER/.venv/bin/python] [--questions 100]

Every paragraph in the file is one document, so the right one has to be found first. Half the sample has no answer.
"""

import argparse
import gzip
import json
import random
from pathlib import Path

from systems import add_options, run_systems, summary


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", type=Path)
    parser.add_argument("--questions", type=int, default=100)
    add_options(parser)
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
        {"question": item["question"], "keys": [answer["text"] for answer in item["answers"]] or [""]}
        for impossible in (False, True)
        for item in generator.sample([item for item in questions if item["is_impossible"] == impossible], half)
    ]
    print(summary(run_systems(options, docs, sample)))


if __name__ == "__main__":
    main()
