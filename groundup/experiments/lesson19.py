"""What LangGraph and Mem0 cost on this machine: `python -m groundup.experiments.lesson19`."""

import ast
import inspect
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from importlib import metadata
from statistics import median
from typing import Any, NamedTuple

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from groundup import reference
from groundup.reference import lesson19_graph as graph_parts
from groundup.reference import lesson19_mem0 as mem0_table
from groundup.reference import lesson19_mem0_setup as local_mem0
from groundup.reference.given import memory_table
from groundup.state import database
from groundup.state.extras import require_extra

# For each framework: what is installed, and what is imported.
FRAMEWORKS = {
    "LangGraph": (["langgraph", "langgraph-checkpoint-sqlite"], "langgraph.graph, langgraph.checkpoint.sqlite"),
    "Mem0": (["mem0ai"], "mem0, mem0.vector_stores.qdrant"),
}
# The code that does the same job each way. What both ways call, such as `learn`, is in neither.
CODE: dict[str, list[Any]] = {
    "the loop by hand": [reference.run_reflexion_loop, reference.run_with_memory, reference.with_recall],
    "LangGraph": [
        reference.LoopNodes,
        reference.next_node,
        reference.build_graph,
        reference.run_or_resume,
        graph_parts,
    ],
    "the store by hand": [reference.LessonStore, memory_table, database],
    "Mem0": [reference.Mem0Store, mem0_table, local_mem0],
}


class Cost(NamedTuple):
    packages: int  # that the core install lacks
    megabytes: float  # of their files, without compiled bytecode
    import_seconds: float  # of processor time, which a busy machine disturbs least; the median of five processes


def measure(framework: str) -> Cost:
    require_extra("frameworks")
    packages, modules = FRAMEWORKS[framework]
    added = needed_by(packages) - needed_by(["groundup"])
    files = [file.locate() for name in added for file in metadata.files(name) or () if file.suffix != ".pyc"]
    size = sum(os.path.getsize(file) for file in files if os.path.isfile(file))
    return Cost(len(added), size / 1e6, median(_import_seconds(modules) for _ in range(5)))


def needed_by(packages: Iterable[str]) -> set[str]:
    """Return the packages, with all that they require on this machine, directly or not."""
    seen: set[tuple[str, str]] = set()
    waiting = [(name, "") for name in packages]
    while waiting:
        name, extra = waiting.pop()
        if (key := (canonicalize_name(name), extra)) in seen:
            continue
        seen.add(key)
        for requirement in map(Requirement, metadata.requires(name) or ()):
            if requirement.marker is None or requirement.marker.evaluate({"extra": extra}):
                waiting += [(requirement.name, wanted) for wanted in ("", *requirement.extras)]
    return {name for name, _ in seen}


def lines_of_code(parts: Iterable[Any]) -> int:
    """Count the lines of functions, classes and modules, without blanks, comments, docstrings and imports."""
    total = 0
    for source in map(inspect.getsource, parts):
        lines = dict(enumerate(map(str.strip, source.splitlines()), start=1))
        for node in ast.walk(ast.parse(source)):
            match node:
                case ast.Import() | ast.ImportFrom() | ast.Expr(value=ast.Constant()):
                    lines |= dict.fromkeys(range(node.lineno, (node.end_lineno or node.lineno) + 1), "")
        total += sum(bool(line) and not line.startswith("#") for line in lines.values())
    return total


def _import_seconds(modules: str) -> float:
    program = f"import time; start = time.process_time(); import {modules}; print(time.process_time() - start)"
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"MEM0_TELEMETRY": "False", "MEM0_DIR": folder, "OMP_NUM_THREADS": "1"}
        return float(subprocess.check_output([sys.executable, "-c", program], env=environment))


if __name__ == "__main__":
    for framework, (packages, _) in FRAMEWORKS.items():
        cost = measure(framework)
        print(
            f"{framework} {metadata.version(packages[0])}: {cost.packages} more packages, "
            f"{cost.megabytes:.0f} MB, {cost.import_seconds:.1f} s to import"
        )
    for way, parts in CODE.items():
        print(f"{way}: {lines_of_code(parts)} lines")
