"""Try the checks on the mutants of the reference answers, and list those that pass."""

import inspect
import sys
import tomllib
import warnings
from pathlib import Path
from typing import Any, NamedTuple

from groundup import reference
from groundup.authoring.markers import source_of
from groundup.authoring.mutants import Mutant, mutants_of
from groundup.checks.runner import run_case
from groundup.checks.spec import Exercise
from groundup.checks.values import literal

HARMLESS = Path(__file__).parents[2] / "tests" / "exercises" / "harmless_mutants.toml"


class Tally(NamedTuple):
    """What became of one exercise's mutants. `harmless` ones pass, and are listed with the reason that they may."""

    tried: int
    harmless: list[str]
    survivors: list[str]


def try_mutants(exercise: Exercise, seed: int) -> Tally:
    mutants = mutants_of(source_of(exercise.name), _usual_arguments(exercise), seed)
    passing = [mutant.change for mutant in mutants if _passes(exercise, mutant)]
    listed = harmless_mutants().get(exercise.name, {})
    return Tally(
        len(mutants), [each for each in passing if each in listed], [each for each in passing if each not in listed]
    )


def harmless_mutants() -> dict[str, dict[str, str]]:
    """Return, by exercise and change, why a mutant is a right answer too."""
    return tomllib.loads(HARMLESS.read_text(encoding="utf-8")) if HARMLESS.exists() else {}


def _passes(exercise: Exercise, mutant: Mutant) -> bool:
    scope = dict(vars(sys.modules[getattr(reference, exercise.name).__module__]))
    with warnings.catch_warnings(action="ignore"):
        exec(compile(mutant.source, "<mutant>", "exec"), scope)
        return all(run_case(exercise.name, scope[exercise.name], case).passed for case in exercise.cases)


def _usual_arguments(exercise: Exercise) -> dict[str, str]:
    """Return the arguments of the first case. A function that ignores one may have been written with it in mind."""
    function, calls = getattr(reference, exercise.name), []

    def spy(*arguments: Any, **keywords: Any) -> Any:
        calls.append(
            {
                name: literal(value)
                for name, value in inspect.signature(function).bind(*arguments, **keywords).arguments.items()
            }
        )
        return function(*arguments, **keywords)

    if not isinstance(function, type):
        run_case(exercise.name, spy, exercise.cases[0])
    return {name: text for call in calls[-1:] for name, text in call.items() if text}
