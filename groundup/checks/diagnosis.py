"""Name the likely cause of a failed case."""

import traceback

from groundup.checks import toys
from groundup.checks.compare import Raised, matches, without_numpy
from groundup.checks.python_slips import python_slip
from groundup.checks.runner import Trial
from groundup.checks.spec import Case, Function, Raises, Where
from groundup.checks.watchdog import TookTooLong, is_learners
from groundup.models.scripted import OutOfReplies

# Slips that can turn up in any exercise.
COMMON_SLIPS = [
    (Raises(TookTooLong), "It was stopped. Does every trip around your loop bring it nearer to the end?"),
    (
        Raises(NotImplementedError),
        "A `raise NotImplementedError` is still there, in this function or one that it calls.",
    ),
    (Raises(TypeError, "dict doesn't define __round__"), "A Hit takes the score first: Hit(score, doc)."),
    (Raises(TypeError, "can only concatenate str"), "+ joins text only to text. Use str(...), or an f-string."),
    (
        Raises(TypeError, "unexpected keyword"),
        "An argument was passed by a name that is not there. Keep the `def` line as it was given.",
    ),
    (Raises(TypeError, "dict expected at most"), 'A message is a plain dict: {"role": ..., "content": ...}.'),
]


def diagnose(trial: Trial, right: Trial, function: Function) -> str:
    """Return the last line of a report. `right` is the reference's run of the same case."""
    if slip := python_slip(trial, right, function):
        return slip
    case, got = trial.case, trial.got
    for outcome, diagnosis in [*case.slips, *COMMON_SLIPS]:
        if matches(outcome, got):
            return diagnosis
    if isinstance(got, str) and matches(case.expected, got[:1].lower() + got[1:]):
        return "Only the first letter is wrong: it should be in lower case."
    if trial.raised(OutOfReplies):
        return f"Your function called the model more often than this case needs. {case.cause}"
    if isinstance(got, Raised):
        return _about_the_error(case, got.error)
    if trial.looked or isinstance(case.expected, Raises):
        return case.cause
    if got is None and right.result is not None:
        return f"Your function returned None. Does every path through it end with `return`? {case.cause}"
    if case.about and type(got) is type(right.result):
        return case.cause
    if case.look:
        return "The result does not have the shape that the docstring describes. Compare it with the expected one."
    kinds = type(case.expected), type(without_numpy(got))
    if not isinstance(case.expected, Where | None) and kinds[0] != kinds[1] and not set(kinds) <= {int, float}:
        return f"The result should be of type {kinds[0].__name__}, and yours is {type(got).__name__}. {case.cause}"
    return case.cause


def _about_the_error(case: Case, error: BaseException) -> str:
    """A case's hint explains a wrong value. It fits an error only where the error is the point of the case."""
    frames = traceback.extract_tb(error.__traceback__)
    is_raised_by_hand = (frames[-1].line or "").startswith("raise ")
    is_from_the_case = frames[-1].filename in ("<string>", toys.__file__) and any(
        is_learners(each.filename) for each in frames
    )
    is_a_missing_guard = isinstance(case.expected, Raises) and not isinstance(error, AttributeError | TypeError)
    if is_from_the_case or is_a_missing_guard or (is_raised_by_hand and is_learners(frames[-1].filename)):
        return case.cause
    if isinstance(error, ZeroDivisionError):
        return "Here there is nothing to divide by. Deal with a zero before you divide."
    if "'NoneType'" in str(error):
        return "A value on that line is None. Where does it come from, and what should happen when it is None?"
    return "Your function stopped with the error above. Print the values on that line, and check again to see them."
