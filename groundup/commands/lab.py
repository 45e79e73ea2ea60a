"""`groundup lab`."""

import argparse
from pathlib import Path

from groundup.commands import Commands
from groundup.state.paths import WORKSPACE


def register(commands: Commands) -> None:
    lab = commands.add_parser("lab", help="open the course in JupyterLab", epilog="Other options go to JupyterLab.")
    lab.add_argument("directory", metavar="DIR", nargs="?", type=Path, default=Path(WORKSPACE), help="your workspace")
    lab.set_defaults(run=_lab)


def _lab(options: argparse.Namespace) -> int:
    from groundup.workspace.lab import open_lab

    return open_lab(options.directory, options.jupyter_args)
