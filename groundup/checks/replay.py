"""Find where a passing function's prompt, settings or wording part from the recorded ones."""

from os.path import commonprefix
from typing import Any, NamedTuple

from groundup import reference
from groundup.checks.runner import Trial, run_case
from groundup.checks.spec import Case, Exercise, Function
from groundup.checks.stand_ins import exercises_beneath, standing_in


class Mismatch(NamedTuple):
    """What the reference and the learner's function send to the model, or else return, in one case."""

    recorded: str
    own: str

    def __str__(self) -> str:
        start = max(0, len(commonprefix([self.own, self.recorded])) - 30)
        return f"  recorded  {self.recorded[start : start + 80]!r}\n  yours     {self.own[start : start + 80]!r}"


def differences(exercise: Exercise, function: Function) -> list[Mismatch]:
    """Compare the function itself with the reference: the exercises beneath it are not counted against it."""
    cases = [exercise.sample] if exercise.sample else []
    with standing_in(exercises_beneath(function)):
        found = [_difference(exercise.name, function, case) for case in [*cases, *exercise.cases]]
    return [difference for difference in found if difference.own != difference.recorded]


def replay_remark(exercise: Exercise, function: Function) -> str:
    """Return a sentence on replay, or "" for an exercise that builds no prompt."""
    if exercise.sample is None:
        return ""
    with standing_in(exercises_beneath(function)):
        difference = _difference(exercise.name, function, exercise.sample)
    if difference.own == difference.recorded:
        return "Your prompt matches the recorded one, so it will replay."
    offer = "Where a cell has no recording for it, you can go on with the reference."
    if difference.own.strip() == difference.recorded:
        return f"Your prompt has extra white space at an end, which is dropped unless more is added to it. {offer}"
    return f"Your prompt or its settings differ from the recorded ones. {offer} They part here:\n{difference}"


def _difference(name: str, function: Function, case: Case) -> Mismatch:
    recorded, own = (run_case(name, each, case) for each in (getattr(reference, name), function))
    if _sent(recorded) != _sent(own):
        return Mismatch(_sent(recorded), _sent(own))
    return Mismatch(_wording(recorded.result), _wording(own.result))


def _sent(trial: Trial) -> str:
    return "\n".join(
        f"{_wording(sent.messages)} (max_tokens={sent.max_tokens}, temperature={sent.temperature}, "
        f"stop={sent.stop}, seed={sent.seed})"
        for sent in trial.model.requests
    )


def _wording(value: Any) -> str:
    """Return the text in a result, which is what can reach a prompt. `ask` strips a message's content."""
    if isinstance(value, dict) and isinstance(value.get("content"), str) and "role" in value:
        return f"[{value['role']}] {value['content'].strip()}"
    if isinstance(value, dict):
        keys = sorted(value, key=str) if "text" in value else value  # a document's fields are read by name
        return "\n".join(f"{key}: {_wording(value[key])}" for key in keys)
    if isinstance(value, list | tuple):
        return "\n".join(filter(None, map(_wording, value)))
    return value if isinstance(value, str) else ""
