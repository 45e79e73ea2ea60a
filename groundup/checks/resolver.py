"""The one rule for whose code runs: the learner's version of each exercise if it passes, else the reference."""

import textwrap
from types import FunctionType
from typing import Any

from groundup import reference
from groundup.checks.catalog import exercises
from groundup.checks.functions import globals_read, is_reference
from groundup.checks.saved import SOLVED, load_source, source_in
from groundup.checks.spec import Function
from groundup.checks.stand_ins import note_passed, on_its_own_merits
from groundup.checks.watchdog import TookTooLong

NOT_SOLVED = "not solved yet"


class Resolver:
    """The course's functions and classes by name, wired to one another.

    A reference function calls only reference functions, so one skipped exercise would cut off all of the learner's
    work beneath it. So one that has any beneath it is copied, and the copy calls whichever version is in use.
    """

    def __init__(self, mine: bool = False, but: str = "") -> None:
        self._mine, self._but = mine, but  # `but` names an exercise whose solution was asked for
        self._wired: dict[int, Any] = {}  # by the id of the reference's value
        self._own: set[str] = set()
        self.reasons: dict[str, str] = {}  # why an exercise is the reference's
        self.reports: dict[str, str] = {}  # the check's report, and the source, of a saved version that now fails

    def __getitem__(self, name: str) -> Any:
        return self._wire(getattr(reference, name)) if self._mine else getattr(reference, name)

    def owners(self) -> dict[str, bool]:
        """Return, for each exercise resolved so far, whether the learner's version is in use."""
        gaps = {name for name in self.reasons if not exercises()[name].retired}
        return {name: name in self._own for name in exercises() if name in self._own or name in gaps}

    def credits(self) -> str:
        """Say whose functions are in use."""
        owners = self.owners()
        yours = ", ".join(name for name, own in owners.items() if own)
        others = ", ".join(name for name, own in owners.items() if not own)
        lines = f"Yours: {yours or 'none yet'}", f"The reference's: {others or 'none'}"
        return "\n".join(textwrap.fill(line, 100, subsequent_indent="  ") for line in lines)

    def _wire(self, value: Any) -> Any:
        if type(value) is dict and value and all(map(is_reference, value.values())):
            wired = {key: self._wire(item) for key, item in value.items()}
            return value if wired == value else wired
        if not is_reference(value):
            return value
        if id(value) not in self._wired:
            self._wired[id(value)] = value  # for a function that comes round to itself
            is_exercise = value.__name__ in exercises() and value is getattr(reference, value.__name__)
            own = self._own_version(value.__name__) if is_exercise and value.__name__ != self._but else None
            self._wired[id(value)] = own or (self._subclass(value) if isinstance(value, type) else self._copy(value))
        return self._wired[id(value)]

    def _own_version(self, name: str) -> Function | None:
        record = SOLVED.get(name)
        if record is None or record["source"] is None:
            self.reasons[name] = "yours could not be saved" if record else NOT_SOLVED
            return None
        try:
            source = source_in(record)
            fault, _ = on_its_own_merits(exercises()[name], load_source(name, source, self._wire))
            function = load_source(name, source, self._wire)  # afresh, with nothing that the check left in it
        except (Exception, TookTooLong) as error:
            self.reasons[name] = f"yours no longer loads: {type(error).__name__}: {error}"
            self.reports[name] = record["source"]
            return None
        if fault:
            self.reasons[name], self.reports[name] = "yours no longer passes its check", f"{source}\n{fault}"
            return None
        self._own.add(name)
        note_passed(function)
        return function

    def _copy(self, function: FunctionType) -> FunctionType:
        scope, keywords = function.__globals__, function.__kwdefaults__ or {}
        used = {name: scope[name] for name in globals_read(function.__code__) if name in scope}
        wired = {name: self._wire(value) for name, value in used.items()}
        defaults = tuple(map(self._wire, function.__defaults__ or ()))
        wired_keywords = {name: self._wire(value) for name, value in keywords.items()}
        before = [*used.values(), *(function.__defaults__ or ()), *keywords.values()]
        if all(a is b for a, b in zip(before, [*wired.values(), *defaults, *wired_keywords.values()], strict=True)):
            return function
        copy = FunctionType(function.__code__, scope | wired, function.__name__, defaults, function.__closure__)
        copy.__kwdefaults__, copy.__annotations__ = wired_keywords, function.__annotations__
        return copy

    def _subclass(self, kind: type) -> type:
        members = {name: member for base in reversed(kind.__mro__) for name, member in vars(base).items()}
        wired = {name: self._wire(member) for name, member in members.items() if isinstance(member, FunctionType)}
        changed = {name: method for name, method in wired.items() if method is not members[name]}
        described = {"__module__": kind.__module__, "__doc__": kind.__doc__}
        return type(kind.__name__, (kind,), changed | described) if changed else kind
