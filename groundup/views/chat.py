"""A box in which to put questions to the finished agent."""

import asyncio
import threading
import time
from collections.abc import Callable
from contextvars import copy_context
from itertools import chain, repeat
from typing import Any

from groundup.state.notices import gathering, kernel
from groundup.state.questions import unattended
from groundup.views.display import BLUE, Markup, safe
from groundup.views.widgets import framed, small_print, with_still_view

TEXT_SECONDS = 0.5  # how long to wait for the text after Enter
QUEUED_SECONDS = 1.0  # a message that comes so soon after a cell was waiting for that cell

use_thread = True  # a browser has none


def show_response(response: Any, question: str = "") -> Markup:
    """Show an answer with its status and its sources, and its trace folded beneath."""
    result = response.as_dict()
    parts = [f"<p><b>{safe(question)}</b></p>"] if question else []
    if "rewritten" in result:
        parts.append(f"<p><small>Taken as: {safe(result['rewritten'])}</small></p>")
    if result["status"] == "unverified":
        parts.append(f"<p><b>The agent is not sure.</b> {safe(' '.join(result['flaws']))} Its guess:</p>")
    parts.append(f"<p>{safe(result['answer'])} <small>({safe(result['status'])})</small></p>")
    parts += [f"<p><i>{safe(note)}</i></p>" for note in result["working"]]
    parts += map(_quoted, result["sources"])
    if "nearest" in result and result["nearest"] not in result["sources"]:
        parts += ["<p>Nearest passage:</p>", _quoted(result["nearest"])]
    trace = safe("\n".join(response.trace))
    parts.append(f'<details><summary>Trace</summary><pre style="white-space:pre-wrap">{trace}</pre></details>')
    return Markup(_turn("".join(parts)), f"{question}\n{response}".strip())


def _quoted(passage: dict[str, str]) -> str:
    where = ", ".join(filter(None, [passage["id"], passage["place"]]))
    return f"<blockquote>{safe(passage['text'])}<br><small>{safe(where)}</small></blockquote>"


def _turn(html: str) -> str:
    return f'<div style="border-left:3px solid {BLUE};padding-left:0.8em;margin:0.8em 0">{html}</div>'


class ChatBox:
    def __init__(self, ask: Callable[[str], Any], first_question: str) -> None:
        import ipywidgets

        self._ask = ask
        self.still = show_response(ask(first_question), first_question)
        self._turns = [self.still.html]
        self._waiting: list[str] = []  # the first is being answered
        self._lock = threading.Lock()
        self._worker: threading.Thread | None = None
        self._is_late, self._last_question = False, ""
        self._cell_ended: float | None = None  # None until a cell has run after the box's own
        if shell := kernel():
            shell.events.register("pre_run_cell", self._before_cell)
            shell.events.register("post_run_cell", self._after_cell)
        self.entry = ipywidgets.Text(placeholder="Type a question", continuous_update=False, layout={"width": "36em"})
        self.panel = ipywidgets.HTML()
        self._entered: asyncio.TimerHandle | None = None
        self.entry.on_msg(self._on_enter)
        self.entry.observe(self._send_if_entered, names="value")
        button = ipywidgets.Button(description="Ask", layout={"width": "5em"})
        button.on_click(self._on_click)
        self.box = ipywidgets.VBox([self.panel, ipywidgets.HBox([self.entry, button])])
        self._draw()

    def _before_cell(self, _info: object) -> None:
        """A cell and a question share the models and the learner's functions, so they take turns."""
        self._cell_ended = 0.0
        if self._worker:
            self._worker.join()

    def _after_cell(self, _result: object) -> None:
        if self._cell_ended is not None:
            self._cell_ended, self._last_question = time.monotonic(), ""

    def _note_delay(self) -> None:
        self._is_late = time.monotonic() - (self._cell_ended or 0.0) < QUEUED_SECONDS

    def _on_click(self, _button: object) -> None:
        self._note_delay()
        self._send()

    def _on_enter(self, *_message: object) -> None:
        """The browser reports Enter first, and then the text, but only if that has changed since a click elsewhere."""
        self._note_delay()
        self._entered = self._entered or asyncio.get_running_loop().call_later(TEXT_SECONDS, self._send_if_entered)

    def _send_if_entered(self, *_change: object) -> None:
        if self._entered:
            self._send()

    def _send(self) -> None:
        if self._entered:
            self._entered.cancel()
        question, self._entered = self.entry.value.strip(), None
        if not self._is_late:  # or the box may by now hold the next question, half typed
            self.entry.value = ""
        if not question or (self._is_late and question == self._last_question):
            return  # Enter was pressed again, since nothing seemed to happen
        self._last_question = question
        with self._lock:
            self._waiting.append(question)
            self._draw()
            if len(self._waiting) > 1:
                return
        if kernel() and use_thread:
            # If the next question had to wait for this one, its box would be emptied late, and later typing with it.
            self._worker = threading.Thread(target=copy_context().run, args=[self._answer_all], daemon=True)
            self._worker.start()
        else:
            self._answer_all()

    def _answer_all(self) -> None:
        while True:
            turn = self._answer(self._waiting[0])
            with self._lock:
                self._turns.append(turn)
                del self._waiting[0]
                self._draw()
                if not self._waiting:
                    return

    def _answer(self, question: str) -> str:
        with unattended(), gathering() as remarks:
            try:
                html = show_response(self._ask(question), question).html
            except Exception as error:  # a callback has no output of its own
                html = _turn(f"<p><b>{safe(question)}</b></p><p>{safe(error)}</p>")
        return html + small_print(remarks)

    def _draw(self) -> None:
        notes = chain(["Working. A local model can take a minute."], repeat("Waiting for its turn."))
        waiting = [_turn(f"<p><b>{safe(each)}</b></p><p><i>{note}</i></p>") for each, note in zip(self._waiting, notes)]
        # A reversed column starts scrolled to its end, so the newest turn stays in view, next to the box.
        style = "max-height:32em;overflow-y:auto;display:flex;flex-direction:column-reverse"
        self.panel.value = framed(
            f'<div tabindex="0" style="{style}"><div>{"".join(self._turns + waiting)}</div></div>'
        )

    def _repr_mimebundle_(self, **_: Any) -> Any:
        return with_still_view(self.box, self.still, "A still view. Run the cell to get a box for your own questions.")


def chat_box(ask: Callable[[str], Any], first_question: str) -> ChatBox:
    """Show one question answered, above a box for more. Without a widget front end, the one is all that shows."""
    return ChatBox(ask, first_question)
