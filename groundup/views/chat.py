"""A box in which to put questions to the finished agent."""

from collections.abc import Callable
from typing import Any

from groundup.state.questions import unattended
from groundup.views.display import BLUE, Markup, safe
from groundup.views.explorers import WIDGET, captioned, framed


def show_response(response: Any, question: str = "") -> Markup:
    """Show an answer with its status and its sources, and its trace folded beneath."""
    result = response.as_dict()
    parts = [f"<p><b>{safe(question)}</b></p>"] if question else []
    parts.append(f"<p>{safe(result['answer'])} <small>({safe(result['status'])})</small></p>")
    parts += [f"<p><i>{safe(note)}</i></p>" for note in result["flaws"] + result["working"]]
    for source in result["sources"]:
        where = ", ".join(filter(None, [source["id"], source["place"]]))
        parts.append(f"<blockquote>{safe(source['text'])}<br><small>{safe(where)}</small></blockquote>")
    trace = safe("\n".join(response.trace))
    parts.append(f'<details><summary>Trace</summary><pre style="white-space:pre-wrap">{trace}</pre></details>')
    html = f'<div style="border-left:3px solid {BLUE};padding-left:0.8em;margin:0.8em 0">{"".join(parts)}</div>'
    return Markup(html, f"{question}\n{response}".strip())


class ChatBox:
    def __init__(self, ask: Callable[[str], Any], first_question: str) -> None:
        import ipywidgets

        self._ask = ask
        self.still = show_response(ask(first_question), first_question)
        self._history = [self.still.html]
        self.entry = ipywidgets.Text(placeholder="Type a question", continuous_update=False, layout={"width": "36em"})
        self.panel = ipywidgets.HTML()
        self.entry.observe(self._send, names="value")
        # Leaving the box sends its text, so the button need only be somewhere to click.
        row = ipywidgets.HBox([self.entry, ipywidgets.Button(description="Ask", layout={"width": "5em"})])
        self.box = ipywidgets.VBox([row, self.panel])
        self._draw()

    def _send(self, _change: object) -> None:
        if not (question := self.entry.value.strip()):
            return
        self.entry.disabled = True
        self._draw("<p><i>Working. A first live answer loads the model, which takes about a minute.</i></p>")
        try:
            with unattended():
                self._history.append(show_response(self._ask(question), question).html)
        except Exception as error:  # a callback has no output of its own
            self._history.append(f"<p><b>{safe(question)}</b></p><p>{safe(error)}</p>")
        finally:
            self.entry.value, self.entry.disabled = "", False
            self._draw()

    def _draw(self, note: str = "") -> None:
        self.panel.value = framed(note + "".join(reversed(self._history)))  # the newest first

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        html = captioned(self.still, "A still view. Run the cell to get a box for your own questions.")
        return self.still._repr_mimebundle_() | {"text/html": html, WIDGET: self.box._repr_mimebundle_()[WIDGET]}


def chat_box(ask: Callable[[str], Any], first_question: str) -> ChatBox:
    """Show one question answered, under a box for more. Without a widget front end, the one is all that shows."""
    return ChatBox(ask, first_question)
