"""Keep what llama.cpp made of a prompt's fixed opening, so that the next command need not read it again."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from contextvars import ContextVar
from http.client import HTTPConnection
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

from groundup.models.chat_template import opening_text
from groundup.models.request import Message, digest
from groundup.state.errors import GroundupError
from groundup.state.scoped import holding
from groundup.state.store import KeyValueStore

STATES = KeyValueStore("openings")
FILE = "state"

_openings: ContextVar[Sequence[list[Message]]] = ContextVar("openings", default=())


@contextmanager
def keeping_openings(openings: Sequence[list[Message]]) -> Iterator[None]:
    """Inside the block, these openings' states are kept on disk. `forget` leaves them, so none may quote a document."""
    with holding(_openings, openings):
        yield


class Openings:
    """Moves states between the state folder and a server's one slot, by way of a temporary file."""

    def __init__(self, model_file: Path) -> None:
        self.folder = TemporaryDirectory(prefix="groundup-")
        # llama.cpp kills the process on a state that it cannot parse, so it gets only whole ones of its own making.
        self._stamp = digest([str(model_file), model_file.stat().st_mtime, version("xllamacpp")]).encode()
        self._met: set[str] = set()  # the server's own cache has these

    def prepare(self, messages: Sequence[Message], read: Callable[[str], int], address: str, key: str) -> None:
        """Have the server know these messages' opening. `read(text)` has it read a text, and counts the tokens."""
        if list(messages[:-1]) not in _openings.get() or (text := opening_text(messages[:-1])) in self._met:
            return
        self._met.add(text)
        file = Path(self.folder.name, FILE)
        with suppress(GroundupError, OSError):  # without its state, a prompt is only slower
            kept = STATES.get(digest(text), b"")
            if kept.startswith(self._stamp):
                read(".")  # this moves what the slot held to the server's cache, which restoring would not
                file.write_bytes(kept.removeprefix(self._stamp))
                _slot("restore", address, key)
            elif read(text) == _slot("save", address, key).get("n_saved"):
                STATES.put(digest(text), self._stamp + file.read_bytes())
        file.unlink(missing_ok=True)


def _slot(action: str, address: str, key: str) -> dict[str, object]:
    """The binding has no call for this, so it goes through the loopback port, and past any proxy."""
    with closing(HTTPConnection(urlsplit(address).netloc)) as connection:
        headers = {"Authorization": f"Bearer {key}"}
        connection.request("POST", f"/slots/0?action={action}", json.dumps({"filename": FILE}), headers)
        return dict(json.load(connection.getresponse()))
