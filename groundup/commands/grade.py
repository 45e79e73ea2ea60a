"""`groundup grade`."""

import argparse
import sys
from pathlib import Path

from groundup.commands import Commands


def register(commands: Commands) -> None:
    grade = commands.add_parser(
        "grade",
        help="mark handed-in notebooks, by running learners' code",
        description="Mark handed-in notebooks. This runs learners' code on this computer, with your permissions.",
    )
    grade.add_argument(
        "folder", metavar="FOLDER", type=Path, help="the notebooks, loose or in a folder for each learner"
    )
    grade.add_argument("--output", metavar="FILE", type=Path, default=Path("grades.csv"), help="default: %(default)s")
    grade.set_defaults(run=_grade)


def _grade(options: argparse.Namespace) -> int:
    from groundup.classroom.grading.gradebook import grade

    try:
        print("\n".join(grade(options.folder.expanduser(), options.output.expanduser())))
    except KeyboardInterrupt:  # other commands keep their work so far
        print("Stopped. No marks were written.", file=sys.stderr)
        return 130
    return 0
