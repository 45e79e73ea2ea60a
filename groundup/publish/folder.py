"""Put the site or some slides in a folder, and never harm a file that an export did not write.

The folder's manifest lists each file that we wrote, with its checksum. Only a file that still
matches is replaced or removed.
"""

import hashlib
import json
import os
from collections.abc import Callable, Mapping
from pathlib import Path

from groundup.state.errors import GroundupError
from groundup.state.files import write_atomically

FORMAT = 1
MANIFEST = ".groundup-site.json"
ELSEWHERE = "Nothing was changed. Name a new or an empty folder at the end of the command."

Written = set[tuple[str, str]]  # a path, and the SHA-256 of its content


def export(folder: Path, build: Callable[[], Mapping[str, bytes]]) -> Path:
    """Build some pages into a folder, and return the one to open."""
    folder = folder.expanduser()
    try:
        written_before(folder)  # a refusal should come before the wait
        write_site(folder, build())
    except OSError as error:
        raise GroundupError(
            f"The pages could not be written to {folder} ({error.strerror}: {error.filename or folder}). "
            "Check your free disk space, or choose a folder that you can write to."
        ) from None
    return (folder / "index.html").resolve()


def written_before(folder: Path) -> Written:
    """Return what earlier exports put in the folder. Refuse a folder that is in use for something else."""
    manifest = folder / MANIFEST
    if not manifest.is_file():
        if os.path.lexists(folder) and (not folder.is_dir() or any(folder.iterdir())):
            raise GroundupError(f"{folder} is already there, and Groundup did not make it. {ELSEWHERE}")
        return set()
    try:
        record = json.loads(manifest.read_text(encoding="utf-8"))
        if record["format"] > FORMAT:
            raise GroundupError(
                f"{folder} was written by a newer Groundup (format {record['format']}; this one reads {FORMAT}). "
                + ELSEWHERE
            )
        return {(str(name), str(checksum)) for name, checksum in record["files"]}
    except (ValueError, KeyError, TypeError):
        raise GroundupError(
            f"{manifest} is damaged, so the site's files cannot be told from yours. {ELSEWHERE}"
        ) from None


def write_site(folder: Path, site: Mapping[str, bytes]) -> None:
    """Bring the folder up to date. An export that is interrupted can be run again."""
    old = written_before(folder)
    new = {(name, _checksum(content)) for name, content in site.items()}
    known = old | new
    ours = {name for name, checksum in known if _holds(folder, name, checksum)}
    if edited := sorted(name for name in site if name not in ours and os.path.lexists(folder / name)):
        raise GroundupError(
            f"A new export would overwrite your changes to {', '.join(edited)}, so nothing was changed. "
            f"Move those files out of {folder}, or name another folder."
        )
    _record(folder, known)
    for name, content in site.items():
        write_atomically(folder / name, content)
    for name in ours - site.keys():
        (folder / name).unlink()
    _record(folder, new)


def _holds(folder: Path, name: str, checksum: str) -> bool:
    path = (folder / name).resolve()
    return path.is_relative_to(folder.resolve()) and path.is_file() and _checksum(path.read_bytes()) == checksum


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _record(folder: Path, files: Written) -> None:
    write_atomically(folder / MANIFEST, json.dumps({"format": FORMAT, "files": sorted(files)}) + "\n")
