"""Score a learner's prompt on a few dev tasks: at once if it is recorded, and live if they agree to wait."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from groundup.checks.prompts import EXAMPLES_ARE_PAIRS
from groundup.experiments.recorded import as_recorded
from groundup.experiments.trial import SECONDS_PER_CALL, WITHOUT_LIVE, going_live
from groundup.models.hub.consent import if_declined
from groundup.models.replay.recordings import NoRecording, being_recorded, replay_only
from groundup.reference import wilson_interval
from groundup.state.clock import course_date
from groundup.state.errors import GroundupError
from groundup.state.notices import notice, progress
from groundup.views.display import Markup
from groundup.views.tables import table, with_remark

Examples = Sequence[tuple[str, str]]


class Marked(NamedTuple):
    task: str
    expected: str
    said: str | None
    right: bool


def mark_as_recorded(mark: Callable[[Any], Marked], tasks: Sequence[Any]) -> list[Marked]:
    with as_recorded():
        return [mark(task) for task in progress(tasks, "Questions")]


def score_prompt(
    mark: Callable[[Any], Marked],
    tasks: Sequence[Any],
    live: bool,
    calls_each: int = 1,
    seconds: int = SECONDS_PER_CALL,
) -> Markup | None:
    """Show each task's mark, and the score. With `live`, the model is the learner's own choice."""
    if live:
        with course_date(), if_declined(WITHOUT_LIVE):
            marks = [mark(task) for task in progress(tasks, "Questions")]
    elif being_recorded():
        marks = mark_as_recorded(mark, tasks)
    else:
        try:
            with replay_only():
                marks = mark_as_recorded(mark, tasks)
        except NoRecording:
            purpose = "get its score, or just go on: the rest of the course does not need it"
            advice = going_live(len(tasks) * calls_each, purpose, seconds)
            notice(f"This prompt is your own, so it needs a live model. {advice}")
            return None
    rows = [(each.task, each.expected, each.said, "right" if each.right else "wrong") for each in marks]
    shown = table(["question", "expected", "the model said", "mark"], rows)
    right = sum(each.right for each in marks)
    score = "Score: {} of {} (plausibly {:.0%} to {:.0%})".format(
        right, len(marks), *wilson_interval(right, len(marks))
    )
    return with_remark(shown, score)


def check_prompt(rule: object, examples: object = ()) -> None:
    if not isinstance(rule, str) or not rule.strip():
        raise GroundupError(f"The rule must be some text, and is {repr(rule)[:80]}.")
    if not (isinstance(examples, list | tuple) and EXAMPLES_ARE_PAIRS.test(examples)):
        raise GroundupError(
            f"{repr(examples)[:80]} is not a list of examples. Give pairs of text, as in [(prompt, reply)]."
        )
