"""Change settings in the workspace's `.env`, with one copy of each key, and each server's key tied to its address."""

import io
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from dotenv.parser import parse_stream

from groundup.models.remote.providers import GATEWAY_KEY, PROVIDERS, ROOM_KEY
from groundup.state.files import draft_of
from groundup.state.paths import STATE_FOLDER, find_upwards
from groundup.state.settings import from_file
from groundup.state.text import decode

MODEL, ADDRESS = "GROUNDUP_MODEL", "GROUNDUP_BASE_URL"
SERVER_KEYS = (ROOM_KEY, GATEWAY_KEY)
# The key of a server that is not in use is a comment, so that it cannot go to whichever address is set next.
SET_ASIDE = re.compile(rf"^# ((?:{ROOM_KEY}|{GATEWAY_KEY})='.*')  # for (\S+)$\n?", re.MULTILINE)

Changes = dict[str, str | None]  # None turns a setting off


class ServerKey(NamedTuple):
    name: str
    value: str
    address: str  # empty if it was written with none


def server_keys() -> list[ServerKey]:
    """Return the servers' keys: those that are set aside, from the oldest, and then those in use."""
    path = find_upwards(".env")
    settings, keys = from_file(), []
    for line, address in SET_ASIDE.findall(decode(path.read_bytes())) if path and path.is_file() else []:
        name, value = _setting_in(line)
        keys += [ServerKey(name, value, address)] if name and value else []
    address = (settings.get(ADDRESS) or os.environ.get(ADDRESS, "")).strip().rstrip("/")
    return keys + [ServerKey(name, value, address) for name in SERVER_KEYS if (value := settings.get(name))]


@contextmanager
def settings_on_trial(changes: Changes) -> Iterator[Path]:
    """Change the workspace's `.env`, and put it back if the block fails, so that a slip never costs a working key."""
    state = find_upwards(STATE_FOLDER)
    path = ((state.parent if state else Path.cwd()) / ".env").resolve()
    before = path.read_bytes() if path.exists() else None
    changes, aside = _with_server_keys(changes)
    if before is None:
        # A .env further up may be another project's. This one will hide it, so it takes over the course's settings.
        keys = {provider.key_setting for provider in PROVIDERS.values()}
        changes = {name: value for name, value in from_file().items() if name in keys or "GROUNDUP_" in name} | changes
    _write_privately(path, _changed(decode(before or b""), changes, aside).encode())
    try:
        yield path
    except BaseException:
        if before is None:
            path.unlink()
        else:
            _write_privately(path, before)
        raise


def _with_server_keys(changes: Changes) -> tuple[Changes, list[ServerKey]]:
    """Return the changes with the key that belongs to their address, and the keys to set aside."""
    address, keys = (changes[ADDRESS] or "").rstrip("/"), server_keys()
    own = [key for key in keys if key.address == address]
    in_use: Changes = {key.name: key.value for key in own}
    if typed := changes.get(ROOM_KEY):  # a gateway's new key is still a gateway's, and its calls are still counted
        in_use = {GATEWAY_KEY if GATEWAY_KEY in in_use else ROOM_KEY: typed}
    aside = {(key.name, key.address): key for key in keys if key not in own}
    return changes | dict.fromkeys(SERVER_KEYS) | in_use, list(aside.values())


def _changed(text: str, changes: Changes, aside: list[ServerKey]) -> str:
    """What is turned off becomes a comment. Other lines stay, but for a comment that repeats a key or an address."""
    lines = list(parse_stream(io.StringIO(SET_ASIDE.sub("", text))))
    old = [(line.key, line.value) for line in lines if line.key in changes]
    copies = [*old, *changes.items(), *((key.name, key.value) for key in aside)]
    superseded = {(name, value) for name, value in copies if name != MODEL}
    kept = [
        line.original.string
        for line in lines
        if line.key not in changes and _setting_in(line.original.string.strip().removeprefix("#")) not in superseded
    ]
    added = [f"# {_line(name, value)}" for name, value in old if name == ADDRESS and value and not changes[ADDRESS]]
    added += [f"# {_line(key.name, key.value)}" + f"  # for {key.address}" * bool(key.address) for key in aside]
    added += [_line(name, value) for name, value in changes.items() if value is not None]
    return "\n".join(["".join(kept).rstrip(), *added, ""]).lstrip()


def _setting_in(line: str) -> tuple[str | None, str | None]:
    return next(((each.key, each.value or "") for each in parse_stream(io.StringIO(line))), (None, None))


def _line(name: str, value: str) -> str:
    quoted = value.replace("\\", "\\\\").replace("'", "\\'")
    return f"{name}='{quoted}'"


def _write_privately(path: Path, content: bytes) -> None:
    with draft_of(path, b"") as draft:
        draft.chmod(0o600)  # before a key is in it
        draft.write_bytes(content)
        draft.replace(path)
