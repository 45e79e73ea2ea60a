"""Tables of results, hits, messages and steps."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from groundup.models import Message
from groundup.reference import Hit, Memory, Outcome, Run, Step, ToolCall, Verdict
from groundup.views.display import Markup, safe

SHORT = 24  # a word of up to this length, such as an id or a date, is not broken at a hyphen


def table(headings: Sequence[object], rows: Iterable[Sequence[Any]]) -> Markup:
    """Show rows under headings. Floats get two decimals."""
    names, cells = list(map(str, headings)), [list(map(_text, row)) for row in rows]
    head = "".join(_cell("th", name) for name in names)
    body = "".join("<tr>" + "".join(_cell("td", cell) for cell in row) + "</tr>" for row in cells)
    html = f'<table style="table-layout:auto;margin-left:0"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'
    return Markup(html, "\n".join(" | ".join(row) for row in [names, *cells]))


def with_remark(view: Markup, remark: str) -> Markup:
    """Put a line in bold beneath a view."""
    return Markup(f"{view.html}<p><b>{safe(remark)}</b></p>", f"{view.text}\n{remark}")


def show_hits(hits: Sequence[Hit]) -> Markup:
    """Show search results, with the beginning of each text."""
    return table(["score", "id", "text"], [(float(hit.score), hit.doc["id"], _start(hit.doc["text"])) for hit in hits])


def show_memories(memories: Sequence[Memory]) -> Markup:
    """Show memories, without the columns that are empty in them all."""
    fields = [name for name in Memory._fields if name != "id" and any(getattr(m, name) != "" for m in memories)]
    return table(fields or ["no memories"], [[getattr(memory, name) for name in fields] for memory in memories])


def show_messages(messages: Sequence[Message]) -> Markup:
    """Show a conversation, one message to a row."""
    return table(["role", "content"], [(message["role"], message["content"]) for message in messages])


def show_steps(steps: Sequence[Step]) -> Markup:
    rows = [(number, step.reply or _unasked(step), step.result or "") for number, step in enumerate(steps, start=1)]
    return table(["step", "the model wrote", "the tool returned"], rows)


def _unasked(step: Step) -> str:
    return "(nothing: our code called {} with: {})".format(*step.action) if isinstance(step.action, ToolCall) else ""


def show_run(run: Run) -> Markup:
    """Show all of an agent's steps, and how it ended."""
    steps = show_steps(run.steps)
    return Markup(f"{steps.html}<p>Status: {safe(run.status)}</p>", f"{steps.text}\nStatus: {run.status}")


def show_outcome(outcome: Outcome) -> Markup:
    """Show each attempt of a Reflexion loop, the lessons kept, and whether it passed."""
    rows = [
        (
            number,
            answer.answer if isinstance(answer, Run) else answer,
            f"{verdict.score:g}" if verdict else "no verdict",
            "\n".join(verdict.flaws) if verdict else "",
        )
        for number, (answer, verdict) in enumerate(outcome.attempts, start=1)
    ]
    attempts = table(["attempt", "answer", "score", "flaws"], rows)
    notes = [*(f"Lesson: {lesson}" for lesson in outcome.lessons), "Passed." if outcome.passed else "Did not pass."]
    html = attempts.html + "".join(f"<p>{safe(note)}</p>" for note in notes)
    return Markup(html, "\n".join([attempts.text, *notes]))


def side_by_side(prompts: dict[str, Sequence[Message]]) -> Markup:
    """Show the system message and the last message of several prompts, in columns."""
    rows: list[list[object]] = [
        ["instruction", *(messages[0]["content"] for messages in prompts.values())],
        ["worked examples", *((len(messages) - 2) // 2 for messages in prompts.values())],
        ["last message", *(messages[-1]["content"] for messages in prompts.values())],
    ]
    return table(["", *prompts], rows)


def _text(value: Any) -> str:
    if isinstance(value, Verdict):
        return "\n".join([f"score {value.score:g}", *value.flaws])
    return f"{value:.2f}" if isinstance(value, float | np.floating) else str(value)


def _cell(tag: str, text: str) -> str:
    wrap = "pre" if len(text) <= SHORT and " " not in text else "pre-wrap"
    return f'<{tag} style="text-align:left;vertical-align:top;white-space:{wrap};max-width:none">{safe(text)}</{tag}>'


def _start(text: str, words: int = 32) -> str:
    parts = text.split()
    return " ".join(parts[:words]) + (" ..." if len(parts) > words else "")
