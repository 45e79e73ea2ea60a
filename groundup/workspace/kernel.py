"""An IPython extension that explains an unknown name in a cell. The course's kernel loads it before any cell runs."""

import traceback
from types import TracebackType
from typing import Any

import groundup
from groundup.state.cells import made_above, run_above
from groundup.state.spelling import misspelling

CHANGED = (
    "Groundup has nothing of that name ({}). If you typed it, check its spelling. If it came with the notebook, this "
    "lesson has changed since you began it: run `python start.py reset NN`, with the lesson's number, to get the new "
    "one. In a browser, choose Course > Start This Lesson Again. Your copy is kept, and what you solved stays solved."
)


def load_ipython_extension(shell: Any) -> None:
    shell.set_custom_exc((NameError, ImportError, AttributeError, KeyError, TypeError), _explain)


def _explain(shell: Any, kind: type, error: Any, trace: TracebackType, tb_offset: int | None = None) -> None:
    *_, (frame, _) = traceback.walk_tb(trace)
    if frame.f_globals.get("__name__") == "__main__":  # a library's error is not the learner's slip
        above = made_above() if type(error) is NameError else {}
        names = groundup.__all__ if above is None else above
        if isinstance(error, ImportError):
            if str(error.name).partition(".")[0] == "groundup":
                error._render_traceback_ = lambda: [CHANGED.format(str(error).partition(" (")[0])]  # type: ignore[attr-defined]
        elif names and error.name in names:
            error._render_traceback_ = lambda: [run_above(error.name)]
        elif sentence := misspelling(error, names):
            error.add_note(sentence)
    shell.showtraceback((kind, error, trace), tb_offset=tb_offset, running_compiled_code=True)
