"""Recorded results for the small models that take a question and a passage together."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from groundup.models import recordings
from groundup.models.hub import on_disk, require_consent
from groundup.models.request import digest

Record = dict[str, Any]


def recorded_or_run(
    kind: str, model: str, question: str, passages: Sequence[str], run: Callable[[list[str]], list[Record]]
) -> list[Record]:
    """Return a record for each passage. `run` is given only those that have none yet."""
    keys = [digest([model, question, passage]) for passage in passages]
    known = recordings.look_up(kind, keys)
    if missing := {key: passage for key, passage in zip(keys, passages, strict=True) if key not in known}:
        if not on_disk(model) and not recordings.may_run_live():
            raise recordings.NoRecording(
                f"This question has no recording, so it needs {model}, which is not on this machine. "
                "GROUNDUP_REPLAY=only forbids the download: remove that setting, and try again."
            )
        require_consent(model)
        new = dict(zip(missing, run(list(missing.values())), strict=True))
        if recordings.replay_mode() != "off":
            recordings.own_cache(kind).put_many(new)
        known |= new
    return [known[key] for key in keys]


def pair_scores(
    model: str,
    question: str,
    passages: Sequence[str],
    run: Callable[[str, list[str]], list[Record]],
    stand_in: Callable[[str, str], float] | None,
) -> list[float]:
    """Return a model's score for each passage, or the stand-in's if there is one."""
    if stand_in:
        return [stand_in(question, passage) for passage in passages]
    records = recorded_or_run("relevance", model, question, passages, partial(run, question))
    return [record["score"] for record in records]
