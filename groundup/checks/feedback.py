"""How a pass, a hint, a solution and `mine` look: in a notebook as rich output, and elsewhere as text."""

import inspect

import numpy as np

from groundup import reference
from groundup.checks.spec import Exercise
from groundup.state.notices import after_this_cell, as_literal, kernel, notice

GREEN = "#009e73"

_fetched: dict[str, bool] = {}  # what `mine` gave in this cell: whether each is the learner's

if kernel():
    np.set_printoptions(legacy="1.25")  # 0.5, and not np.float32(0.5)


def show_pass(heading: str, remarks: str, count: str = "") -> None:
    """`count` says how far through its lesson the learner now is."""
    line = f"<b>✓ {as_literal(heading)}</b> {as_literal(remarks)}"
    style = f"border-left:4px solid {GREEN};background-color:rgba(0,158,115,0.14);padding:0.4em 0.8em"
    html = f'<div class="tex2jax_ignore mathjax_ignore" style="{style}">{line}{count and f"<br><b>{count}</b>"}</div>'
    _show(" ".join(filter(None, [heading, remarks, count])), "text/html", html)


def show_solution(name: str) -> None:
    source = inspect.getsource(getattr(reference, name))
    _show(source, "text/markdown", _in_colour(source))


def offer_help(exercise: Exercise) -> None:
    """Beneath a failed check, fold each hint inside the one before, and the solution inside the last.

    Folds need no kernel, so they still open when the notebook is read again another day.
    """
    if not kernel():
        return
    name, total = exercise.name, len(exercise.hints)
    source = _in_colour(inspect.getsource(getattr(reference, name)))
    move_on = f'To use it and move on, run `{name} = solution("{name}")` in a new cell.'
    folded = _fold("The solution", f"{source}\n\n{move_on}")
    for number, text in reversed(list(enumerate(exercise.hints, start=1))):
        literal = f'<p class="tex2jax_ignore mathjax_ignore">{as_literal(text)}</p>'
        folded = _fold(f"Hint {number} of {total}", f"{literal}\n\n{folded}")
    after_this_cell(lambda: _show(f'For a hint, run hint("{name}").', "text/markdown", folded))


def note_fetched(owners: dict[str, bool]) -> None:
    """Say in one line, when the cell ends, whose functions it fetched."""
    _fetched.update(owners)
    after_this_cell(_list_fetched)


def _list_fetched() -> None:
    yours, others = (", ".join(name for name, own in _fetched.items() if own == kind) for kind in (True, False))
    _fetched.clear()
    if yours or others:
        notice(f"Your version: {yours}. " * bool(yours) + f"The reference: {others}." * bool(others))


def _fold(title: str, inside: str) -> str:
    return f'<details><summary style="cursor:pointer"><b>{title}</b></summary>\n\n{inside}\n\n</details>'


def _in_colour(source: str) -> str:
    """JupyterLab colours a fence to suit its theme."""
    return f"`````python\n{source.rstrip()}\n`````"


def _show(text: str, kind: str, rich: str) -> None:
    if kernel():
        from IPython.display import display

        display({"text/plain": text, kind: rich}, raw=True)
    else:
        print(text)
