"""The systems that the benchmarks on real documents compare, and the table of what each gave as answered."""

import argparse
import json
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from figures import change, markdown, rate

from groundup import reference
from groundup.assistant import Assistant, Config
from groundup.documents import load
from groundup.state.notices import progress, without_warnings

Source = str | list[dict[str, Any]]  # a folder, or the documents themselves
System = Callable[[str], dict[str, Any]]  # from a question to the fields of `ask --json`

NAMES = {"agent": "finished agent", "tools": "agent, strategy: tools", "rag": "plain gated RAG"}

IN_ANOTHER_INSTALL = """
import json, sys
from groundup.assistant import Assistant
from groundup.documents import load
source = json.loads(input())
agent = Assistant(load(source) if isinstance(source, str) else source)
for line in sys.stdin:
    print(json.dumps(agent.ask(json.loads(line)).as_dict()), flush=True)
"""


class Marked(NamedTuple):
    item: dict[str, Any]
    reply: dict[str, Any]
    right: bool


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--systems", nargs="*", choices=NAMES, default=["agent"])
    parser.add_argument("--other", metavar="PYTHON", help="also run the agent of the install that has this Python")
    parser.add_argument("--verbose", action="store_true", help="print every answer")


def run_systems(options: argparse.Namespace, source: Source, items: list[dict[str, Any]]) -> dict[str, list[Marked]]:
    """Put each item's `question` to each system. An answer is right if it matches any of the item's `keys`."""
    chosen = {NAMES[name]: _this_install(name, source) for name in options.systems}
    chosen |= {"the other install": _another_install(options.other, source)} if options.other else {}
    results: dict[str, list[Marked]] = {}
    for name, opening in chosen.items():
        with opening as system, without_warnings():
            for item in progress(items, name):
                reply = system(item["question"])
                right = any(reference.is_correct(reply["answer"], key) for key in item["keys"])
                results.setdefault(name, []).append(Marked(item, reply, right))
                if options.verbose:
                    print("right" if right else "WRONG", json.dumps(item | reply), flush=True)
    return results


@contextmanager
def _this_install(name: str, source: Source) -> Iterator[System]:
    """No system has a memory."""
    docs = load(source) if isinstance(source, str) else source
    assistant = Assistant(docs, config=Config(strategy="tools" if name == "tools" else "read"))
    if name != "rag":
        yield lambda question: assistant.ask(question).as_dict()
        return
    # Lesson 05's function as it stands, on the agent's own passages, so that only the answering differs.
    index = reference.index_documents(assistant.chunks)

    def rag(question: str) -> dict[str, Any]:
        answer = reference.grounded_rag(question, index)
        return {"answer": answer, "status": "refused" if reference.is_refusal(answer) else "answered"}

    yield rag


@contextmanager
def _another_install(python: str, source: Source) -> Iterator[System]:
    command = [python, "-P", "-c", IN_ANOTHER_INSTALL]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        print(json.dumps(source), file=process.stdin)

        def agent(question: str) -> dict[str, Any]:
            print(json.dumps(question), file=process.stdin, flush=True)
            if not (line := process.stdout and process.stdout.readline()):
                sys.exit(f"{python} could not answer, so there is nothing to compare.")
            return dict(json.loads(line))

        yield agent


def summary(results: dict[str, list[Marked]]) -> str:
    """Return a table with a column for each system, and the first one's lead over each of the others."""
    columns = [_figures(marked) for marked in results.values()]
    rows = [(label, *(rate(own[label]) if own[label] else "none" for own in columns)) for label in columns[0]]
    first, *others = ([each.right for each in marked] for marked in results.values())
    leads = [f"Points over {name}: {change(own, first)}" for name, own in zip(list(results)[1:], others)]
    return "\n\n".join([markdown(["", *results], rows), *leads])


def _figures(marked: list[Marked]) -> dict[str, list[bool]]:
    def answered(each: Marked) -> bool:
        return bool(each.reply["status"] == "answered")

    answerable = [each for each in marked if any(each.item["keys"])]
    unanswerable = [each for each in marked if not any(each.item["keys"])]
    return {
        "Wrong, among `answered`": [not each.right for each in marked if answered(each)],
        "Answerable: right, and `answered`": [each.right and answered(each) for each in answerable],
        "Answerable: right, with any status": [each.right for each in answerable],
        "Unanswerable: not `answered`": [not answered(each) for each in unanswerable],
        "Unanswerable: `refused`": [each.reply["status"] == "refused" for each in unanswerable],
    }
