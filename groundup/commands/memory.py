"""`groundup memory`."""

import argparse
import json

from groundup.commands import Commands
from groundup.state.errors import GroundupError
from groundup.state.questions import confirm


def register(commands: Commands) -> None:
    memory = commands.add_parser("memory", help="the lessons that the agent has kept")
    actions = memory.add_subparsers(required=True, metavar="ACTION")
    show = actions.add_parser("list", help="show each memory, with its id")
    show.add_argument("--json", action="store_true", help="print one JSON list")
    show.set_defaults(run=_list_memory)
    forget = actions.add_parser("forget", help="remove some memories")
    forget.add_argument("ids", metavar="ID", nargs="+", help="an id from `groundup memory list`")
    forget.set_defaults(run=_forget)
    clear = actions.add_parser("clear", help="remove them all")
    clear.add_argument("--yes", "-y", action="store_true", help="do not ask first")
    clear.set_defaults(run=_clear_memory)
    for action in (show, clear):
        action.add_argument("docs", metavar="DOCS", nargs="?", help="only for these documents; by default, for all")


def _list_memory(options: argparse.Namespace) -> int:
    from groundup.assistant import memories

    found = memories.listing(options.docs)
    print(json.dumps(found) if options.json else memories.describe(found))
    return 0


def _forget(options: argparse.Namespace) -> int:
    from groundup.assistant import memories

    print(f"Memories forgotten: {memories.forget(options.ids)}.")
    return 0


def _clear_memory(options: argparse.Namespace) -> int:
    from groundup.assistant import memories

    stores = memories.stores(options.docs)
    count = sum(len(store.all()) for store in stores)
    if not count:
        stores = []  # one that is written meanwhile was never asked about
    elif not (options.yes or confirm(f"Forget all {count}, for {options.docs or 'every set of documents'}?")):
        raise GroundupError("Nothing was forgotten. To go ahead, answer y, or add --yes.")
    for store in stores:
        store.clear()
    print(f"Memories forgotten: {count}.")
    return 0
