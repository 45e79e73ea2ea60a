"""Run a learner's own system on five questions, and never make them wait by surprise."""

from collections.abc import Callable
from typing import Any

from acme_datasets import QA_EVAL_SET
from groundup.models.chat import current_model
from groundup.models.choice import Choice
from groundup.models.hub.consent import if_declined
from groundup.models.replay import recordings
from groundup.models.replay.recordings import NoRecording, being_recorded, replay_only
from groundup.reference import Question, is_correct
from groundup.state.notices import duration, notice, progress
from groundup.views import table
from groundup.views.display import Markup

FIVE = QA_EVAL_SET[::3]
SECONDS_PER_CALL = 7  # the default model on two cores
SECONDS_TO_LOAD = 30  # and to read the part of the prompt that every call shares
WITHOUT_LIVE = "remove live=True from this cell"


def try_five(
    system: Callable[[str], Any],
    questions: list[Question] = FIVE,
    *,
    calls_each: int = 1,
    live: bool = False,
    grade: Callable[[str, Any], bool] = is_correct,
) -> Markup | None:
    """Show a system's answers to five dev questions. If they cannot replay, say how long they would take."""
    live = live or being_recorded()
    try:
        with if_declined(WITHOUT_LIVE) if live else replay_only():
            answers = [system(item["question"]) for item in progress(questions, "Questions")]
    except NoRecording:
        if live:
            raise
        notice(f"Your run makes requests that have no recording. {going_live(len(questions) * calls_each, 'go ahead')}")
        return None
    rows = []
    for item, answer in zip(questions, answers, strict=True):
        mark = "right" if answer is not None and grade(answer, item["expected"]) else "wrong"
        rows.append((item["question"], str(item["expected"]) or "(a refusal)", answer, mark))
    return table(["question", "expected", "your system said", "mark"], rows)


def going_live(calls: int, purpose: str, seconds_each: int = SECONDS_PER_CALL) -> str:
    """Say how to run these calls live, and how long that would take."""
    return recordings.instead_of_live or f"{estimate(calls, seconds_each)} Add live=True to the call to {purpose}."


def estimate(calls: int, seconds_each: int = SECONDS_PER_CALL) -> str:
    model = current_model()
    if isinstance(model, Choice) and model.provider != "local":
        return f"It will make about {calls} calls to {model.model_id}, which usually takes under a minute."
    seconds = SECONDS_TO_LOAD + calls * seconds_each
    return f"It will make about {calls} calls: roughly {duration(seconds)} on two cores, once the model is downloaded."
