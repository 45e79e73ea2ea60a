"""`groundup mutate`."""

import argparse

from groundup.commands import Commands


def register(commands: Commands) -> None:
    mutate = commands.add_parser("mutate", help="for authors: find wrong answers that the checks let through")
    mutate.add_argument("names", metavar="NAME", nargs="*", help="exercises, or lessons' numbers; by default, all")
    mutate.add_argument("--seed", type=int, default=0, help="chooses how far each number is moved (default: 0)")
    mutate.set_defaults(run=_mutate)


def _mutate(options: argparse.Namespace) -> int:
    from groundup.authoring.mutation import try_mutants
    from groundup.checks.catalog import by_lesson, exercises, find_exercise
    from groundup.state.extras import require_extra

    chosen = [each for name in options.names for each in by_lesson().get(name) or [find_exercise(name)]]
    tried = harmless = survivors = 0
    for exercise in chosen or exercises().values():
        if exercise.extra:
            require_extra(exercise.extra)
        tally = try_mutants(exercise, options.seed)
        tried += tally.tried
        harmless += len(tally.harmless)
        survivors += len(tally.survivors)
        for change in tally.survivors:
            print(f"{exercise.name}: {change}", flush=True)
    print(
        f"{tried} mutants: {tried - harmless - survivors} fail, {harmless} are listed as harmless, {survivors} survive."
    )
    if survivors:
        print("Give each survivor a case, or say in tests/exercises/harmless_mutants.toml why it is right too.")
    return 1 if survivors else 0
