"""`groundup import`."""

import argparse
from pathlib import Path

from groundup.commands import Commands
from groundup.state.paths import STATE_FOLDER, WORKSPACE, find_upwards
from groundup.state.text import visible


def register(commands: Commands) -> None:
    command = commands.add_parser("import", help="add your work from the browser edition; nothing is overwritten")
    command.add_argument("file", metavar="FILE", type=Path, help="the file from Course > Download My Work")
    command.add_argument("directory", metavar="DIR", nargs="?", type=Path, help="your workspace, if not the nearest")
    command.set_defaults(run=_import)


def _import(options: argparse.Namespace) -> int:
    from groundup.workspace.folder import is_workspace
    from groundup.workspace.importing import import_work

    state = find_upwards(STATE_FOLDER)
    workspace = options.directory or (state.parent if state and is_workspace(state.parent) else Path(WORKSPACE))
    print(visible("\n".join(import_work(options.file.expanduser(), workspace.expanduser().absolute()))))
    return 0
