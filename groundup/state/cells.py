"""What the cells above the running one would define, as the notebook was last saved."""

import json
import os
import symtable
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

from groundup.state.notices import kernel


def run_above(name: str) -> str:
    return f"Run the cells above: click here, then the menu Run > Run All Above Selected Cell. They make `{name}`."


def made_above() -> dict[str, bool] | None:
    """Return each name, and whether it is a plain variable. Return None if the notebook's file cannot be read."""
    if not (shell := kernel()):
        return None
    running = shell.get_parent().get("metadata", {}).get("cellId", "")
    try:
        cells = json.loads(Path(os.environ["JPY_SESSION_NAME"]).read_bytes())["cells"]
    except (OSError, ValueError, LookupError):  # a console, or a notebook that was renamed while it ran
        return None
    names = {}
    # A cell that is not saved yet has no known place, so every cell counts as above it.
    for cell in takewhile(lambda cell: cell.get("id") != running, cells):
        if cell["cell_type"] == "code":
            with suppress(SyntaxError, ValueError):
                for symbol in symtable.symtable(
                    shell.transform_cell("".join(cell["source"])), "<cell>", "exec"
                ).get_symbols():
                    if symbol.is_assigned() or symbol.is_imported():
                        names[symbol.get_name()] = not (symbol.is_imported() or symbol.is_namespace())
    return names
