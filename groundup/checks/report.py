"""Put a failed check into words."""

import inspect
import re
import traceback
from typing import Any

import numpy as np

from groundup import reference
from groundup.checks import runner
from groundup.checks.compare import Raised
from groundup.checks.diagnosis import diagnose
from groundup.checks.functions import bodies_of
from groundup.checks.runner import Trial, run_case, run_cases
from groundup.checks.spec import Exercise, Function, Raises, Where
from groundup.checks.toys import make_docs
from groundup.checks.watchdog import TookTooLong, is_learners

NOT_STARTED = "not started"
LONGEST = 1000  # characters of the learner's value or output. The right value is never cut.


class Fault(str):
    """The report on a failed case."""

    case: int  # counted from 1


def find_fault(exercise: Exercise, function: Function) -> str | None:
    """Return the report on the smallest failing case, or None if the function passes."""
    trials = run_cases(exercise, function)
    failed = [trial for trial in trials if not trial.passed]
    name = exercise.name
    if not failed:
        complaint = _changed_heading(name, function) or (exercise.inspect and exercise.inspect(_source(function)))
        return f"{name}: the results are right, but\n{complaint}" if complaint else None
    if all(trial.raised(NotImplementedError) for trial in trials):
        return (
            f"{name}: {NOT_STARTED}. Replace `raise NotImplementedError` with your code, and run that cell again.\n"
            f'If you are stuck, run hint("{name}"). To move on, run {name} = solution("{name}").'
        )
    heading = f"{name}: {len(trials) - len(failed)} of {len(exercise.cases)} cases pass"
    right = run_case(name, getattr(reference, name), failed[0].case)
    rows = evidence(failed[0], right, exercise.own_words)
    fault = Fault("\n".join([heading, *rows, diagnose(failed[0], right, function)]))
    fault.case = next(number for number, trial in enumerate(trials, start=1) if trial is failed[0])
    return fault


def evidence(trial: Trial, right: Trial, own_words: bool = False) -> list[str]:
    """Return the rows of a report: the call, what the reference gave, and what the learner's function gave."""
    case = trial.case
    rows = [("with", for_the_learner(case.setup)), ("replies", repr(list(case.replies)) if case.replies else "")]
    rows.append(("called", for_the_learner(case.call)))
    if case.about and (trial.looked or _show(trial.result) == _show(right.result)):
        rows.append(("compared", case.about))
        wanted, got = right.got, _show(trial.got) if trial.looked else "nothing of that kind"
    else:
        wanted, got = right.result, _show(trial.result)
    expected = _show(case.expected if isinstance(case.expected, Raises) else wanted)
    if isinstance(case.expected, Where) and own_words:  # the reference's prompt would be the whole answer
        expected = case.expected.description
    elif isinstance(case.expected, Where) and wanted is right.got:
        expected = f"{case.expected.description}, such as {expected}"
    if expected == got:
        expected, got = _told_apart(wanted, trial.got if wanted is right.got else trial.result)
    rows += [("expected", expected), ("got", _cut(got, len(expected))), ("printed", _cut(trial.printed.strip()))]
    if isinstance(trial.got, Raised) and not trial.raised(TookTooLong):
        frames = traceback.extract_tb(trial.got.error.__traceback__)
        rows += [("at", str(frame.line)) for frame in frames if is_learners(frame.filename) and frame.line][-1:]
    return [f"  {label:<10}" + text.replace("\n", "\n" + " " * 12) for label, text in rows if text]


def _changed_heading(name: str, function: Function) -> str | None:
    """Later cells leave optional arguments out, or pass them by name, in more ways than the cases do."""
    original = getattr(reference, name)
    pairs = [(original, function)]
    if isinstance(original, type):
        pairs = [(method, getattr(function, method.__name__, method)) for method in bodies_of(original)]
    for stub, own in pairs:
        theirs = inspect.signature(own).parameters
        takes_any = any(each.kind is each.VAR_KEYWORD for each in theirs.values())
        for key, given in inspect.signature(stub).parameters.items():
            is_changed = theirs[key].default != given.default if key in theirs else not takes_any
            if isinstance(given.default, int | float | str) and is_changed:
                names = (each for each in reference.__all__ if getattr(reference, each) is given.default)
                default = next((each for each in names if f"= {each}" in inspect.getsource(stub)), repr(given.default))
                return f"later cells count on `{key}={default}` in the `def` line. Put it back."
    return None


def for_the_learner(code: str) -> str:
    """Write the props out, and let a comment stand for the code that follows it."""
    lines = code.splitlines()
    first = next((number for number, line in enumerate(lines) if line.startswith("# ")), len(lines))
    code = "\n".join(lines[:first] + [line[2:] for line in lines[first:] if line.startswith("# ")])
    props = vars(reference) | {"make_docs": make_docs}
    code = re.sub(r"make_docs\((?:[^()]|\([^()]*\))*\)", lambda call: repr(eval(call[0], props)), code)
    return re.sub(r"raised_by\((\w+), ", r"\1(", code)


def _show(value: Any) -> str:
    if isinstance(value, Raised):
        if isinstance(value.error, TookTooLong):
            return f"no result after {runner.SECONDS_PER_CASE:g} seconds of work"
        return f"{type(value.error).__name__}: {value.error}"
    with np.printoptions(legacy="1.25"):
        return re.sub(r" at 0x[0-9A-Fa-f]+>", ">", repr(value))


def _told_apart(wanted: Any, got: Any) -> tuple[str, str]:
    """Two values that print alike differ in a type, somewhere inside."""
    ours, theirs = next(((a, b) for a, b in zip(_kinds(wanted), _kinds(got), strict=False) if a != b), ("", ""))
    if not ours:
        return _show(wanted), "something that prints the same, and is not equal to it"
    return f"{_show(wanted)}, made with {ours}", f"the same text, made with {theirs}"


def _kinds(value: Any) -> list[str]:
    kind = type(value)
    if isinstance(value, np.ndarray):
        return [f"an array of {value.dtype}"]
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list | tuple) else ()
    own = f"your own {kind.__name__}" if kind.__module__ == "__main__" else kind.__name__
    return [own, *(inner for item in items for inner in _kinds(item))]


def _cut(text: str, at_least: int = 0) -> str:
    limit = LONGEST + at_least
    return text if len(text) <= limit else text[:limit] + " ..."


def _source(function: Function) -> str:
    try:
        return inspect.getsource(function)
    except (OSError, TypeError):
        return ""
