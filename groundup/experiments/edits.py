"""Mend a prompt with no live model: read its wrong replies, choose an edit, and see what that fixes and breaks."""

from collections.abc import Callable
from contextlib import nullcontext
from inspect import signature

from groundup.experiments import lesson05, lesson06, lesson09, lesson11
from groundup.experiments.prompts import Marked
from groundup.models.replay.recordings import NoRecording, being_recorded, replay_only
from groundup.state.errors import GroundupError
from groundup.views.display import Markup
from groundup.views.tables import table, with_remark

PROMPTS: dict[str, Callable[..., list[Marked]]] = {
    "grounding": lesson05.mark_parts,
    "protocol": lesson06.mark_parts,
    "judge": lesson09.mark_parts,
    "reflector": lesson11.mark_parts,
}


def wrong_replies(prompt: str) -> Markup:
    """Show what a lesson's faulty prompt got wrong."""
    marks = _marks(prompt)
    rows = [(each.task, each.expected, each.said) for each in marks if not each.right]
    return with_remark(table(["question", "expected", "the model said"], rows), f"Wrong: {len(rows)} of {len(marks)}")


def try_edit(prompt: str, **parts: bool) -> Markup:
    """Switch some parts of that prompt on or off, and show each reply that was wrong before or is wrong now."""
    outcomes = {(False, True): "fixed", (True, False): "broken", (False, False): "still wrong"}
    pairs = zip(_marks(prompt), _marks(prompt, **parts), strict=True)
    rows = [(new.task, new.said, outcomes[old.right, new.right]) for old, new in pairs if not (old.right and new.right)]
    counts = ", ".join(f"{[row[2] for row in rows].count(outcome)} {outcome}" for outcome in outcomes.values())
    return with_remark(table(["question", "the model now says", "outcome"], rows), counts)


def _marks(prompt: str, **parts: bool) -> list[Marked]:
    if prompt not in PROMPTS:
        raise GroundupError(f"There is no prompt called {prompt!r}. Choose from: {', '.join(PROMPTS)}.")
    names = list(signature(PROMPTS[prompt]).parameters)
    for name, value in parts.items():
        if name not in names or not isinstance(value, bool):
            raise GroundupError(f"{name}={value!r} is no edit. Set one of {', '.join(names)} to True or False.")
    try:
        with nullcontext() if being_recorded() else replay_only():
            return PROMPTS[prompt](**parts)
    except NoRecording:
        raise GroundupError("Those edits were not recorded together. Try them one at a time.") from None
