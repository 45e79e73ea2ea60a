"""Open a store by its address."""

import atexit
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from groundup.models.request import digest
from groundup.state.errors import GroundupError
from groundup.state.extras import require_extra
from groundup.state.paths import home, private_folder
from groundup.stores.address import Address, greet, parse_address
from groundup.stores.base import Store, StoreError

LOCK_SECONDS = 2

# A folder can have only one client, so the stores of one process share it. That lets a cell be run twice.
_clients: dict[tuple[str, Path], tuple[Any, ExitStack]] = {}
_users: Counter[tuple[str, Path]] = Counter()


def check_store(store: str) -> Address:
    """Raise, before any slow work, if the address is faulty, the extra is missing or the server is down."""
    address = parse_address(store)
    require_extra("scale")
    if address.url:
        greet(address)
    return address


def collection_name(name: str) -> str:
    """Return a name that both databases accept, and that no other name is given."""
    if not name.strip():
        raise GroundupError("A collection needs a name, such as handbook.")
    return "-".join(["groundup", *re.findall(r"[a-z0-9]+", name.lower()[:30]), digest(name)[:12]])


def open_store(store: str, name: str) -> Store:
    """Return the collection of this name, which is empty if it is new.

    `store` is "chroma" or "qdrant": alone, for a folder among your state, or with ":FOLDER" or ":URL" after it.
    """
    address, collection = check_store(store), collection_name(name)
    connect, kind_of_store = _library(address.kind)
    folder = None
    if not address.url:
        folder = Path(address.folder or state_folder(address.kind, collection)).expanduser().resolve()
    label = f"{address.kind.title()} at {folder or address.url}"
    with ExitStack() as stack:
        try:
            client = stack.enter_context(
                _shared(address, folder, connect) if folder else closing(connect(address, None))
            )
        except Timeout:
            raise StoreError(
                f"{label} is open in another notebook or command, and a folder serves one at a time. "
                "Close that one, or give them a server to share."
            ) from None
        except Exception as error:  # the libraries' errors have no common parent
            raise StoreError(
                f"{label} cannot be opened: {str(error)[:200]}\nCheck the address. A folder must be writable; "
                "if it is damaged, name a new one, and it is filled again from your documents."
            ) from error
        opened = kind_of_store(label, client, collection)
        opened.closing = stack.pop_all()
    return opened


def state_folder(kind: str, collection: str) -> Path:
    """Return where a collection is kept when its store names no folder and no server."""
    return home() / "stores" / kind / collection


def _library(kind: str) -> tuple[Callable[[Address, Path | None], Any], Callable[[str, Any, str], Store]]:
    if kind == "chroma":
        from groundup.stores import in_chroma

        return in_chroma.connect, in_chroma.ChromaStore
    from groundup.stores import in_qdrant

    return in_qdrant.connect, in_qdrant.QdrantStore


@contextmanager
def _shared(address: Address, folder: Path, connect: Callable[[Address, Path | None], Any]) -> Iterator[Any]:
    place = address.kind, folder
    if place not in _clients:
        private_folder(folder)
        with ExitStack() as stack:
            # Chroma has no lock of its own, and two processes would each keep their own idea of the index.
            stack.enter_context(FileLock(folder / f"groundup-{address.kind}.lock", LOCK_SECONDS, thread_local=False))
            client = stack.enter_context(closing(connect(address, folder)))
            _clients[place] = client, stack.pop_all()
    _users[place] += 1
    try:
        yield _clients[place][0]
    finally:
        _users[place] -= 1
        if not _users[place] and place in _clients:
            _clients.pop(place)[1].close()


@atexit.register
def _close_all() -> None:
    while _clients:
        _clients.popitem()[1][1].close()
