"""`groundup forget`."""

import argparse
import os
import sys
from typing import TYPE_CHECKING

from groundup.commands import Commands
from groundup.state.errors import GroundupError
from groundup.state.paths import home
from groundup.state.questions import confirm
from groundup.state.text import visible

if TYPE_CHECKING:
    from groundup.assistant.forgetting import Kept


def register(commands: Commands) -> None:
    forget = commands.add_parser(
        "forget",
        help="remove all that was kept from some documents",
        epilog="Your documents, your progress and your saved functions are not touched.",
    )
    forget.add_argument("docs", metavar="DOCS", help="the file or folder, even if it has been deleted")
    forget.add_argument("--yes", "-y", action="store_true", help="do not ask first")
    forget.set_defaults(run=_forget)


def _forget(options: argparse.Namespace) -> int:
    from groundup.assistant import forgetting

    docs, found = options.docs, forgetting.find(options.docs)
    holders = [kept for kept in found if kept.indexes]
    if not (holders or os.path.lexists(os.path.expanduser(docs))):
        raise GroundupError(
            "\n".join([f"There is no file or folder called {docs!r}, and nothing is kept from one.", *_left(found)])
        )
    question = (
        f"Remove the index, memories and cached replies of {docs}? "
        "The cache that your notebooks share is emptied too, since it may quote these documents."
    )
    if not (options.yes or confirm(question)):
        raise GroundupError("Nothing was removed. To go ahead, answer y, or add --yes.")
    for kept in found:
        if kept.indexes or kept.home == home().resolve():
            forgetting.forget(kept)
    lines = [f"Removed what was kept from {docs} in {kept.home}." for kept in holders] or [
        f"No index or memory of {docs} was found, so only the cache that notebooks share was emptied, in {home()}.",
        "If you asked about it with another GROUNDUP_HOME, or from another folder, run this again in the same way.",
    ]
    print(visible("\n".join(lines + _left(found))), file=sys.stdout if holders else sys.stderr)
    return 0 if holders else 1


def _left(found: list["Kept"]) -> list[str]:
    """Name whatever else may hold the same text, and how to remove it."""
    lines = []
    for kept in found:
        for paths, why in (kept.copies, "has a copy of some of these files"), (kept.lost, "was renamed or deleted"):
            lines += [f'Still kept: {path}, which {why}. To remove it: groundup forget "{path}"' for path in paths]
        lines += [
            f"Still kept: {path}, which does not say where it came from. You may delete it." for path in kept.unnamed
        ]
    return list(dict.fromkeys(lines))
