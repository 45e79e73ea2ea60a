"""`groundup site`."""

import argparse
from pathlib import Path

from groundup.commands import Commands


def register(commands: Commands) -> None:
    site = commands.add_parser("site", help="export the solutions as a static, searchable site")
    site.add_argument(
        "directory",
        metavar="DIR",
        nargs="?",
        type=Path,
        default=Path("course-site"),
        help="a new or empty folder, or an earlier export (default: %(default)s)",
    )
    site.set_defaults(run=_site)


def _site(options: argparse.Namespace) -> int:
    from groundup.publish.build import build_site
    from groundup.publish.folder import export
    from groundup.state.paths import course_folder

    page = export(options.directory, lambda: build_site(course_folder()))
    print(f"The site is ready. Open this file in a browser:\n  {page}")
    print("It needs no server and no network, even to search. To share it, copy the whole folder.")
    return 0
