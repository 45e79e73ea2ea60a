"""What every widget shares: the theme's styling, and a still view for when there is no kernel."""

from typing import Any

from groundup.views.display import ORANGE, Markup, View, safe

WIDGET = "application/vnd.jupyter.widget-view+json"
# ipywidgets gives a widget this class once its kernel has gone, when nothing but the page is left to say so.
STOPPED = (
    "<style>.groundup-stopped { display: none }"
    " .jupyter-widgets-disconnected .groundup-stopped { display: block }</style>"
    f'<p class="groundup-stopped" style="border-left:4px solid {ORANGE};padding-left:0.8em">'
    "<b>This has stopped, because the kernel was restarted or shut down.</b> "
    "Run the cells above, and then this one, to start it again.</p>"
)


def framed(html: str) -> str:
    """Return HTML for a widget, styled as JupyterLab's theme styles any other output."""
    return f'<div class="jp-RenderedHTMLCommon" style="line-height:1.5">{html}{STOPPED}</div>'


def small_print(remarks: list[str]) -> str:
    return "".join(f"<p><small><i>{safe(remark)}</i></small></p>" for remark in remarks)


def with_still_view(widget: Any, still: View, caption: str) -> Any:
    """Return a widget's output, with a still view for whatever cannot run it."""
    live = {WIDGET: widget._repr_mimebundle_()[WIDGET]}
    html = f"<div>{still.html}</div>{small_print([caption])}"
    if isinstance(still, Markup):
        return still._repr_mimebundle_() | {"text/html": html} | live
    data, metadata = still._repr_mimebundle_()
    return data | {"text/markdown": html} | live, metadata


def keep_still_views(notebook: dict[str, Any]) -> None:
    """Drop our widgets from a notebook's outputs. Without its kernel, JupyterLab shows one as "model not found"."""
    for cell in notebook.get("cells", []):
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            if "text/html" in data or "text/markdown" in data:
                data.pop(WIDGET, None)
