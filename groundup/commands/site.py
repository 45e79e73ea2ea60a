"""`groundup site`."""

import argparse
from pathlib import Path

from groundup.commands import Commands


def register(commands: Commands) -> None:
    site = commands.add_parser("site", help="export the course as a static site, whose core runs in a browser")
    site.add_argument(
        "directory",
        metavar="DIR",
        nargs="?",
        type=Path,
        default=Path("course-site"),
        help="a new or empty folder, or an earlier export (default: %(default)s)",
    )
    site.add_argument("--serve", action="store_true", help="then serve it to everyone on this network")
    site.add_argument("--ip", default="0.0.0.0", help="with --serve, the address to listen on (default: all)")
    site.add_argument("--port", type=int, default=8000, help="with --serve (default: %(default)s)")
    site.add_argument("--pages-only", action="store_true", help="leave out the exercises, and download nothing")
    site.set_defaults(run=_site)


def _site(options: argparse.Namespace) -> int:
    from groundup.publish.build import build_site
    from groundup.publish.folder import export
    from groundup.publish.serving import serve
    from groundup.state.paths import course_folder

    page = export(options.directory, lambda: build_site(course_folder(), with_exercises=not options.pages_only))
    if options.serve:
        serve(page.parent, options.ip, options.port)
        return 0
    print(f"The site is ready. Open this file in a browser:\n  {page}")
    print("Reading it needs no server and no network, even to search. To share it, copy the whole folder.")
    if not options.pages_only:
        print("Its exercises run once it is served: add --serve, or put the folder on any static host.")
    return 0
