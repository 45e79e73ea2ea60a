"""Signs that an agent stopped too soon or strayed, read from its question and its steps alone."""

import re

from groundup.reference.given.numbers import numbers_in
from groundup.reference.given.refusals import is_refusal
from groundup.reference.given.types import Run, ToolCall
from groundup.reference.given.words import split_sentences, standard_form, stem
from groundup.reference.lesson08 import NOTHING_FOUND

_QUANTITY = re.compile(r"(?<![\w.,-])\d[\d,]*(?:\.\d+)?(?!\w)")  # not the 12 in HR-12
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][\w-]{2,}")  # a capital in mid-sentence
_SMALL_WORDS = (
    "a an the i me my we our you your it is are was were be do does did can may must will would should have has "
    "get what when where which who why how many much long often of for to in on at by from with per and or if there"
)


def passages_seen(run: Run) -> list[str]:
    """Return the passages that a run's searches found, each once."""
    results = [step.result or "" for step in run.steps if _calls(step.action, "search_docs")]
    lines = [line for result in results if result != NOTHING_FOUND for line in result.splitlines()]
    return list(dict.fromkeys(lines))


def working_inputs(run: Run) -> list[str]:
    """Return what a run gave to its tools, other than its searches."""
    calls = [step.action for step in run.steps if isinstance(step.action, ToolCall)]
    return [call.input for call in calls if call.name != "search_docs"]


def unused_quantities(question: str, run: Run) -> list[str]:
    """Return a flaw for a quantity in the question that played no part in the answer."""
    found = numbers_in("\n".join(passages_seen(run)))
    asked = numbers_in(" ".join(_QUANTITY.findall(question)))
    inputs = working_inputs(run)
    used = numbers_in("\n".join(inputs))
    # An answer that holds a new number did its arithmetic in its head. verify_evidence judges that.
    if not found or (not inputs and set(numbers_in(run.answer or "")) - {*found, *asked}):
        return []
    searched_for = found if len(asked) == 1 and asked[0] > 1900 else []  # a year, not a quantity
    unused = [number for number in asked if number not in [*used, *searched_for]]
    return [f"The question's {number:g} was never used in a calculation." for number in unused[:1]]


def needless_refusal(question: str, run: Run) -> list[str]:
    """Return a flaw if the agent refused although one passage holds every main word of the question."""
    wanted = _main_terms(question)
    if not wanted or not is_refusal(run.answer or ""):
        return []
    sentences = [sentence for passage in passages_seen(run) for sentence in split_sentences(passage)]
    return [f"It refused, but the search found: {text}" for text in sentences if wanted <= _main_terms(text)][:1]


def unseen_names(run: Run) -> list[str]:
    """Return a flaw for a name in the answer that no tool result holds."""
    seen = _main_terms("\n".join(step.result or "" for step in run.steps))
    names = [] if is_refusal(run.answer or "") else _NAME.findall(run.answer or "")
    return [f"The search results never mention {name}." for name in names if not _main_terms(name) <= seen][:1]


def never_searched(run: Run) -> list[str]:
    searched = any(_calls(step.action, "search_docs") for step in run.steps)
    if not searched:
        return ["It answered without searching."]
    if not passages_seen(run) and not is_refusal(run.answer or ""):
        return ["The search found nothing, but it answered anyway."]
    return []


def _calls(action: object, name: str) -> bool:
    return isinstance(action, ToolCall) and action.name == name


def _main_terms(text: str) -> set[str]:
    return {stem(word) for word in re.findall(r"\w+", standard_form(text)) if word not in _SMALL_WORDS.split()}
