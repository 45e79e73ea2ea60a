"""`groundup reset`."""

import argparse
from pathlib import Path

from groundup.commands import Commands


def register(commands: Commands) -> None:
    reset = commands.add_parser(
        "reset",
        help="start one lesson afresh, and keep the old copy",
        epilog="The old copy goes in old-copies/ in your workspace. Your progress and saved functions are kept.",
    )
    reset.add_argument("lesson", metavar="NN", help="the lesson's number, such as 04")
    reset.add_argument("directory", metavar="DIR", nargs="?", type=Path, help="your workspace; by default, the nearest")
    reset.add_argument("--yes", action="store_true", help="the lesson is saved and closed, so do not ask")
    reset.set_defaults(run=_reset)


def _reset(options: argparse.Namespace) -> int:
    from groundup.workspace.reset import reset_lesson

    print(reset_lesson(options.lesson, options.directory, is_saved=options.yes))
    return 0
