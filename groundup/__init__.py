"""Groundup: build retrieval, a tool-using agent and a Reflexion agent from nothing."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from groundup.state.clock import set_today, today
from groundup.state.errors import GroundupError

if TYPE_CHECKING:
    from groundup.checks import CheckFailed, check, hint, mine, solution, use_reference
    from groundup.models import Scripted, ask, embed, model_tokens, use_model

__all__ = [
    "CheckFailed",
    "GroundupError",
    "Scripted",
    "ask",
    "check",
    "choose_model",
    "contents",
    "embed",
    "hint",
    "mine",
    "model_tokens",
    "set_today",
    "solution",
    "status",
    "today",
    "use_model",
    "use_reference",
]

_MODULES = {
    **dict.fromkeys(["CheckFailed", "check", "hint", "mine", "solution", "use_reference"], "groundup.checks"),
    **dict.fromkeys(["Scripted", "ask", "embed", "model_tokens", "use_model"], "groundup.models"),
    "choose_model": "groundup.workspace.model_form",
    "contents": "groundup.workspace.contents",
    "status": "groundup.classroom.status",
}


def __getattr__(name: str) -> Any:
    """Load a name when it is asked for, so that `groundup doctor` runs even where numpy does not."""
    if name in _MODULES:
        return getattr(import_module(_MODULES[name]), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
