"""Make saved source import by public paths alone, so that it outlives a module that moves."""

import ast
import importlib
from collections.abc import Iterator
from contextlib import suppress

PUBLIC = ("groundup", "groundup.models", "groundup.reference")  # each as far as its __all__


def with_public_imports(source: str) -> str:
    """Return the source, with each name imported from the shortest path that offers it."""
    lines = source.encode().split(b"\n")  # the columns of a syntax tree count bytes
    nodes = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.ImportFrom) and node.module]
    for node in sorted(nodes, key=lambda node: (-node.lineno, -node.col_offset)):
        moved = [(_shortest_path(str(node.module), alias.name), ast.unparse(alias)) for alias in node.names]
        if any(path != node.module for path, _ in moved):
            imports = "; ".join(f"from {path} import {alias}" for path, alias in moved).encode()
            first, last = node.lineno - 1, (node.end_lineno or node.lineno) - 1
            lines[first : last + 1] = [lines[first][: node.col_offset] + imports + lines[last][node.end_col_offset :]]
    return b"\n".join(lines).decode()


def private_imports(source: str) -> Iterator[str]:
    """Yield each name that the source takes from a module of the course that may move."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                path = f"{node.module}.{alias.name}" if isinstance(node, ast.ImportFrom) else alias.name
                package, _, name = path.rpartition(".")
                is_public = path in PUBLIC or (package in PUBLIC and _offers(package, name))
                if path.partition(".")[0] == "groundup" and not is_public:
                    yield alias.asname or alias.name


def _shortest_path(module: str, name: str) -> str:
    """The course's names are looked up by name alone, since the module that held one may be gone."""
    parts = module.split(".")
    shorter = [".".join(parts[:length]) for length in range(1, len(parts))]
    if parts[0] == "groundup":
        return next((path for path in [*shorter, module] if path in PUBLIC and _offers(path, name)), module)
    if not any(part.startswith("_") for part in parts):
        return module
    # Such as pathlib._local and _functools, which Python renames at will.
    return next((path for path in [*shorter, module.lstrip("_")] if _offers(path, name)), module)


def _offers(path: str, name: str) -> bool:
    with suppress(ImportError):
        module = importlib.import_module(path)
        return name in module.__all__ if path in PUBLIC else hasattr(module, name)
    return False
