"""Read a lesson's notebook, and turn its cells into what a page with no kernel can show."""

import re
from html import escape
from pathlib import Path

import nbformat
from markdown_it import MarkdownIt
from nbformat import NotebookNode

from groundup.state.errors import GroundupError
from groundup.state.text import printable

LIVE = re.compile(r' ?<span class="live">.*?</span>', re.DOTALL)
STILL_CAPTION = re.compile(r"(A still view[^<]*?\.) Run the cell[^<]*")


def read_notebook(path: Path) -> NotebookNode:
    try:
        return nbformat.read(path, as_version=4)
    except (OSError, ValueError, nbformat.ValidationError):
        raise GroundupError(f"{path} is damaged or missing. Download or install the course again.") from None


def still_prose(source: str) -> str:
    """Leave out what only a running notebook can do, such as "Move the slider"."""
    return LIVE.sub("", source)


def output_html(output: NotebookNode) -> str:
    """Return the form that JupyterLab would show with no kernel. For a widget, that is its still view."""
    data = output.get("data", {})
    if "text/html" in data:  # the views have escaped all that they quote
        return STILL_CAPTION.sub(r"\1", data["text/html"])
    if "text/markdown" in data:
        return STILL_CAPTION.sub(r"\1", MarkdownIt().render(data["text/markdown"]))
    text = output.get("text") or data.get("text/plain") or "\n".join(output.get("traceback", []))
    return f"<pre>{escape(printable(text).rstrip())}</pre>"
