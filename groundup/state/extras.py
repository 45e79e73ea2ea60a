"""The libraries that only some lessons need, and so are not in the core install."""

import sys
from importlib.util import find_spec

from groundup.state.errors import GroundupError

# Each extra of pyproject.toml, and the modules that it brings.
EXTRAS = {
    "scale": ("faiss", "chromadb", "qdrant_client"),
    "frameworks": ("langgraph", "langgraph.checkpoint.sqlite", "mem0"),
    "mcp": ("mcp",),
    "site": ("zensical", "sphinx_revealjs", "jupyterlite_core", "hatchling"),
}
instead_of_pip = ""  # what to do, where nothing can be installed


def require_extra(name: str) -> None:
    """Raise, with the one command that installs it, unless an extra is there."""
    if name not in EXTRAS:
        raise GroundupError(f"There is no extra called {name!r}. The extras are: {', '.join(EXTRAS)}.")
    if missing := [module for module in EXTRAS[name] if not _installed(module)]:
        advice = instead_of_pip or (
            "Run this in a terminal, then try again (in a notebook, restart the kernel first):\n"
            f'  {_python()} -m pip install "groundup[{name}]"'
        )
        raise GroundupError(f"This needs {', '.join(missing)}, from the extra called {name}. {advice}")


def _installed(module: str) -> bool:
    try:
        return find_spec(module) is not None
    except ImportError:  # its parent is missing
        return False


def _python() -> str:
    if " " not in sys.executable:
        return sys.executable
    return f'{"& " * (sys.platform == "win32")}"{sys.executable}"'  # PowerShell runs a quoted path only after &
