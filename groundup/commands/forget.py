"""`groundup forget`."""

import argparse

from groundup.commands import Commands
from groundup.state.errors import GroundupError
from groundup.state.questions import confirm
from groundup.state.text import visible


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

    indexes = forgetting.overlapping(options.docs)
    question = (
        f"Remove the index, memories and cached replies of {options.docs}? "
        "The cache that your notebooks share is emptied too, since it may quote these documents."
    )
    if not (options.yes or confirm(question)):
        raise GroundupError("Nothing was removed. To go ahead, answer y, or add --yes.")
    forgetting.forget(options.docs, indexes)
    print(f"All that was kept from {visible(options.docs)} is removed.")
    return 0
