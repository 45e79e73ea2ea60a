"""What a learner calls: check, hint, solution and mine."""

from collections import Counter

from groundup.checks.capture import CannotCapture, capture
from groundup.checks.catalog import by_lesson, find_exercise
from groundup.checks.feedback import note_fetched, offer_help, show_pass, show_solution
from groundup.checks.functions import bodies_of, is_reference
from groundup.checks.prompts import what_was_checked
from groundup.checks.replay import replay_remark
from groundup.checks.report import NOT_STARTED, Fault
from groundup.checks.resolver import NOT_SOLVED, Resolver
from groundup.checks.saved import SKIPPED, SOLVED, load_source, note_attempt, save_source
from groundup.checks.spec import Exercise, Function
from groundup.checks.stand_ins import PASSED, note_passed, on_its_own_merits
from groundup.state.errors import GroundupError, quiet_interrupt
from groundup.state.extras import require_extra
from groundup.state.notices import kernel, notice

_hints_given: Counter[str] = Counter()


class CheckFailed(GroundupError):
    """An exercise is not finished. The message is the whole report."""


@quiet_interrupt()
def check(function: Function, *, optional: bool = False, save: bool = True) -> None:
    """Try an exercise's function on its cases. A pass saves it for later lessons; a failure raises.

    An `optional` exercise that has not been started does not raise, and in a notebook nor does one that you skipped
    with `solution`. With `save=False`, nothing is stored.
    """
    exercise = _available(function)
    name = exercise.name
    if not callable(function):
        raise GroundupError(f"check takes the function itself. Write check({name}), without quotes.")
    fault, stood_in_for = on_its_own_merits(exercise, function)
    is_started = not (fault and fault.startswith(f"{name}: {NOT_STARTED}"))
    if save and is_started and not is_reference(function):
        note_attempt(name, failed=bool(fault), case=fault.case if isinstance(fault, Fault) else None)
    if fault:
        if save and _is_skipped(name) and (shell := kernel()):
            if is_started:
                print(fault)
                offer_help(exercise)
            shell.user_ns[name] = Resolver(mine=True, but=name)[name]
            notice(f"You skipped {name}, so the lesson goes on with the reference until your own version passes.")
        elif optional and not is_started:
            print(f"{name}: optional, and not started.")
        else:
            offer_help(exercise)
            raise CheckFailed(fault)
        return
    remarks, count = [], ""
    if stood_in_for:
        others = ", ".join(dict.fromkeys(other.__name__ for other in stood_in_for))
        remarks.append(f"That is with the reference's {others}: it gives other results with yours.")
    heading = f"{name}: all {len(exercise.cases)} cases pass."
    if exercise.own_words:
        heading = f"{name}: its form is right."
        remarks.append(what_was_checked(exercise))
    if is_reference(function):
        print(f"{heading} This is the reference, so it does not count as yours.")
        return
    if save:
        remarks.append(_save(exercise, function, stood_in_for))
        count = _count(exercise)
        if _is_skipped(name):
            SKIPPED.put(name, False)
    note_passed(function)
    remarks.append(replay_remark(exercise, function))
    show_pass(heading, " ".join(remarks).strip(), count)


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
    """Show and return the reference answer, and skip the exercise. Your own saved version, if any, stays as it is.

    Once you have solved an exercise that you skipped, this returns your version, so its cell can stay where it is.
    """
    exercise = find_exercise(name)
    name = exercise.name
    own = shell.user_ns.get(name) if (shell := kernel()) else None
    is_own = getattr(own, "__name__", "") == name and not is_reference(own)
    is_solved = bool(own and is_own and not on_its_own_merits(exercise, own)[0])
    if own and is_solved and SKIPPED.get(name) is not None:
        notice(f"Your {name} passes now, so it stays. For ours, run: from groundup.reference import {name}")
        return own
    show_solution(name)
    if not is_solved:
        SKIPPED.put(name, True)
    note_attempt(name)
    return Resolver(mine=True, but=name)[name]


@quiet_interrupt()
def mine(name: str) -> Function:
    """Return your version of an exercise if it still passes, or else the reference, and say which.

    Either way, it calls your versions of the other exercises.
    """
    exercise = _available(name)
    name = exercise.name
    resolver = Resolver(mine=True)
    function = resolver[name]
    beneath = [other for other, own in resolver.owners().items() if own and other != name]
    reason = resolver.reasons.get(name)
    if kernel() and reason in (None, NOT_SOLVED):
        listed = {} if reason and exercise.retired else {name: not reason}  # there is nothing left to solve
        note_fetched(listed | dict.fromkeys(beneath if reason else [], True))
    elif reason:
        print(f"{name}: the reference ({reason})" + (f", with your {', '.join(beneath)}." if beneath else "."))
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


def _is_skipped(name: str) -> bool:
    try:
        return bool(SKIPPED.get(name))
    except GroundupError:  # the check's report matters more
        return False


def _count(exercise: Exercise) -> str:
    """Say how many of the lesson's exercises have passed. Optional ones are counted apart, as in `status`."""
    if exercise.retired:
        return ""
    lesson = next(group for group in by_lesson().values() if any(each is exercise for each in group))
    names = [each.name for each in lesson if each.optional == exercise.optional]
    return f"{len(SOLVED.get_many(names))} of {len(names)}{' optional' * exercise.optional} in this lesson."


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
