"""What a learner calls: check, hint, solution and mine."""

import inspect
from collections import Counter

from groundup import reference
from groundup.checks.capture import CannotCapture, capture
from groundup.checks.catalog import find_exercise
from groundup.checks.functions import bodies_of, is_reference
from groundup.checks.replay import replay_remark
from groundup.checks.report import NOT_STARTED
from groundup.checks.resolver import Resolver
from groundup.checks.saved import SKIPPED, SOLVED, load_source, note_attempt, save_source
from groundup.checks.spec import Exercise, Function
from groundup.checks.stand_ins import PASSED, note_passed, on_its_own_merits
from groundup.state.errors import GroundupError, quiet_interrupt
from groundup.state.extras import require_extra

_hints_given: Counter[str] = Counter()


class CheckFailed(GroundupError):
    """An exercise is not finished. The message is the whole report."""


@quiet_interrupt()
def check(function: Function, *, optional: bool = False, save: bool = True) -> None:
    """Try an exercise's function on its cases. A pass saves it for later lessons; a failure raises.

    An `optional` exercise that has not been started does not raise. With `save=False`, nothing is stored.
    """
    exercise = _available(function)
    name = exercise.name
    if not callable(function):
        raise GroundupError(f"check takes the function itself. Write check({name}), without quotes.")
    fault, stood_in_for = on_its_own_merits(exercise, function)
    is_started = not (fault and fault.startswith(f"{name}: {NOT_STARTED}"))
    if save and is_started and not is_reference(function):
        note_attempt(name, failed=bool(fault))
    if fault:
        if is_started or not optional:
            raise CheckFailed(fault)
        print(f"{name}: optional, and not started.")
        return
    remarks = [f"{name}: all {len(exercise.cases)} cases pass."]
    if stood_in_for:
        others = ", ".join(dict.fromkeys(other.__name__ for other in stood_in_for))
        remarks.append(f"That is with the reference's {others}: it gives other results with yours.")
    if is_reference(function):
        remarks.append("This is the reference, so it does not count as yours.")
    else:
        if save:
            remarks.append(_save(exercise, function, stood_in_for))
        note_passed(function)
    print(" ".join([*remarks, replay_remark(exercise, function)]).strip())


def hint(name: str | Function) -> None:
    """Show the next hint for an exercise, after those already shown."""
    exercise = _available(name)
    _hints_given[exercise.name] += 1
    for number, text in enumerate(exercise.hints[: _hints_given[exercise.name]], start=1):
        print(f"Hint {number} of {len(exercise.hints)}: {text}")
    if _hints_given[exercise.name] < len(exercise.hints):
        print("Run this again for the next hint.")
    else:
        print(f'To see the answer and move on, run {exercise.name} = solution("{exercise.name}").')


@quiet_interrupt()
def solution(name: str | Function) -> Function:
    """Show and return the reference answer. Your own saved version, if any, stays as it is."""
    name = find_exercise(name).name
    print(inspect.getsource(getattr(reference, name)))
    SKIPPED.put(name, True)
    note_attempt(name)
    return Resolver(mine=True, but=name)[name]


@quiet_interrupt()
def mine(name: str) -> Function:
    """Return your version of an exercise if it still passes, or else the reference, and say which.

    Either way, it calls your versions of the other exercises.
    """
    name = _available(name).name
    resolver = Resolver(mine=True)
    function = resolver[name]
    beneath = ", ".join(other for other, own in resolver.owners().items() if own and other != name)
    if name in resolver.reasons:
        print(f"{name}: the reference ({resolver.reasons[name]})" + (f", with your {beneath}." if beneath else "."))
    else:
        print(f"{name}: your version.")
    for other, report in resolver.reports.items():
        print(f"Here is your {other}, as it was saved. Mend it in a cell, and run check({other}).\n\n{report}\n")
    return function


def _available(name: str | Function) -> Exercise:
    exercise = find_exercise(name)
    if exercise.extra:
        require_extra(exercise.extra)
    return exercise


def _save(exercise: Exercise, function: Function, stood_in_for: list[Function]) -> str:
    name = exercise.name
    if function in PASSED and any(body.__code__.co_filename.startswith("<your ") for body in bodies_of(function)):
        return "It is already saved."
    # An exercise that passed but could not be saved would come back as the reference, which is as good.
    others = [other for other in [*PASSED, *stood_in_for] if other.__name__ != name]
    try:
        source = capture(function, others)
        if on_its_own_merits(exercise, load_source(name, source))[0]:
            raise CannotCapture("it does not pass outside this notebook. Make all that it needs inside the function.")
    except CannotCapture as reason:
        earlier = " Later lessons will use your earlier version." * bool(SOLVED.get(name, {}).get("source"))
        save_source(name, None)
        return f"But it was not saved for later lessons, because {reason}{earlier}"
    save_source(name, source)
    return "Saved for later lessons."
