"""`groundup status`."""

import argparse
import json

from groundup.commands import Commands


def register(commands: Commands) -> None:
    status = commands.add_parser("status", help="your progress and next step; or, for a teacher, the room's")
    status.add_argument("folder", metavar="FOLDER", nargs="?", help="learners' exports, one of them, or your workspace")
    status.add_argument("--json", action="store_true", help="print one JSON object")
    status.add_argument(
        "--export",
        metavar="FILE",
        nargs="?",
        const=True,
        default=False,
        help="write a small file for your teacher, here or in this file or folder; nothing is sent anywhere",
    )
    status.add_argument("--name", default="", help="a name to put in the export; by default it has none")
    status.set_defaults(run=_status)


def _status(options: argparse.Namespace) -> int:
    from groundup.classroom.status import report

    view, data = report(options.folder, options.export or options.export == "", options.name)
    print(json.dumps(data) if options.json else view)
    return 0
