"""Fetch the source that a lesson's marker names."""

import ast
import inspect
from functools import cache
from pathlib import Path

from groundup import reference
from groundup.state.errors import GroundupError
from groundup.state.paths import PACKAGE

STUB = "    raise NotImplementedError  # replace this line with your code"
SHARED = PACKAGE / "state" / "text.py"  # it has the patterns that `reference` shares with the documents' readers


@cache
def _definitions() -> dict[str, str]:
    found = {}
    for path in [SHARED, *sorted(Path(inspect.getfile(reference)).parent.rglob("*.py"))]:
        text = path.read_text(encoding="utf-8")
        lines = text.splitlines()
        for node in ast.parse(text).body:
            match node:
                case (
                    ast.FunctionDef(name=name)
                    | ast.ClassDef(name=name)
                    | ast.Assign(targets=[ast.Name(name)])
                    | ast.AnnAssign(target=ast.Name(name))
                ):
                    found[name] = "\n".join(lines[node.lineno - 1 : node.end_lineno])
    return found


def source_of(name: str) -> str:
    """Return the source of a function, class or constant in `reference`."""
    if name not in reference.__all__:
        raise GroundupError(f"A marker names {name}, which groundup.reference does not export.")
    return _definitions()[name]


def module_source(name: str) -> str | None:
    """Return a module of `reference`, with shared patterns in place of its imports; or None, if there is none."""
    path = Path(inspect.getfile(reference)).with_name(f"{name}.py")
    if not path.exists():
        return None
    text = path.read_text(encoding="utf-8")
    imports = [node for node in ast.parse(text).body if isinstance(node, ast.Import | ast.ImportFrom)]
    shared = [each.name for node in imports if "groundup.state.text" in ast.unparse(node) for each in node.names]
    body = "\n".join(text.splitlines()[imports[-1].end_lineno :]).strip()
    return "\n".join([*(_definitions()[each] for each in shared), body])


def stub_of(name: str) -> str:
    """Return a function's signature and docstring, with a body that is yet to be written; or a class of such."""
    source = source_of(name)
    lines, definition = source.splitlines(), ast.parse(source).body[0]
    for function in reversed(definition.body if isinstance(definition, ast.ClassDef) else [definition]):
        if isinstance(function, ast.FunctionDef) and ast.get_docstring(function):
            lines[function.body[0].end_lineno : function.end_lineno] = [" " * function.col_offset + STUB]
        elif function is definition:
            raise GroundupError(f"{name} cannot be an exercise: it must be a function with a docstring.")
    return "\n".join(lines)
