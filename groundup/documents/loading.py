"""Find the files under a path, and turn each into a document."""

import os
import stat
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from groundup.documents.content import MAX_BYTES, SIZE_LIMIT, Unreadable
from groundup.documents.formats import FORMATS, READERS, read, reader_for
from groundup.documents.guarded import read_guarded
from groundup.state.errors import GroundupError
from groundup.state.notices import kernel, notice, progress, warn
from groundup.state.processes import Worker

SMALL_TEXT = 30_000  # bytes; too few to keep a reader busy for long, so not worth starting a child process

Document = dict[str, Any]
Known = Callable[[Path, str], Document | None]
OnRead = Callable[[Path, Document], object]


def load(
    path: str | os.PathLike[str], *, known: Known | None = None, on_read: OnRead | None = None, confined: bool = False
) -> list[Document]:
    """Return the documents of a file or a folder, sorted by id.

    Each has an `id`, a `title`, a `text`, and `sections`: the body in order, as dicts with the `heading`
    path, the `page` (None except in a PDF) and the `text`. In a folder, a file that cannot be read is named in a
    warning, and the rest load. One that was only partly read, or may be misread, is named too, and has a `note`.

    `known(file, id)` is asked before each file is read, and a document that it returns is used as it is.
    `on_read(file, document)` is called after each file that was really read.
    If `confined`, a link to a file outside the folder is left out.
    """
    if not os.fspath(path):
        raise GroundupError("The path to the documents is empty. Give the name of a file or a folder.")
    location = Path(os.path.expanduser(path))
    if not os.path.lexists(location):
        raise GroundupError(
            f"No file or folder was found at {os.path.abspath(location)}. "
            "Check the spelling, and put quotes around a path that has spaces."
        )
    worker = Worker()

    def fetch(file: Path, name: str) -> Document:
        if confined and not Path(os.path.realpath(file)).is_relative_to(os.path.realpath(location)):
            raise Unreadable("is a link to a file outside the folder. To offer that file, copy it in.")
        if not known or (document := known(file, name)) is None:
            document = _load_file(file, name, worker)
            if on_read:
                on_read(file, document)
        if "note" in document:
            _warn_of_file(f"{name} {document['note']}")
        return document

    with closing(worker):
        return _load_folder(location, fetch) if os.path.isdir(location) else _load_alone(location, fetch)


def files_in(path: str | os.PathLike[str]) -> list[Path]:
    """Return the files that `load` would try to read, without a word about the others."""
    location = Path(os.path.expanduser(path))
    files = _walk(location, [], []) if os.path.isdir(location) else [location]
    return [file for file in files if file.suffix.lower() in READERS]


def _load_alone(location: Path, fetch: Callable[[Path, str], Document]) -> list[Document]:
    if location.suffix.lower() not in READERS:
        raise GroundupError(
            f"{location} is not a kind of file that Groundup reads: only {FORMATS}. Save it as one of those."
        )
    try:
        return [fetch(location, _printable(location.name))]
    except Unreadable as problem:
        raise GroundupError(f"{location} {problem}") from None


def _load_folder(folder: Path, fetch: Callable[[Path, str], Document]) -> list[Document]:
    documents, files = [], []
    problems: list[str] = []
    other_formats: Counter[str] = Counter()
    code_folders: list[Path] = []
    for file in _walk(folder, problems, code_folders):
        if file.suffix.lower() in READERS:
            files.append(file)
        else:
            other_formats[file.suffix.lower() or "no extension"] += 1
    for code in code_folders:
        notice(f"{_printable(code.relative_to(folder).as_posix())} was passed over: it holds code.")
    for file in progress(files, "Reading files"):
        name = _printable(file.relative_to(folder).as_posix())
        try:
            documents.append(fetch(file, name))
        except Unreadable as problem:
            problems.append(f"{name} {problem}")
    for message in problems:
        _warn_of_file(f"Left out: {message}")
    others = ", ".join(f"{_printable(suffix)} ({number})" for suffix, number in sorted(other_formats.items()))
    if not documents:
        found = f" It has files of other kinds: {others}." if others else ""
        raise GroundupError(f"Nothing in {folder} could be read.{found} Give a folder with {FORMATS} files in it.")
    if others:
        notice(f"Files of other kinds were passed over: {others}. Groundup reads {FORMATS}.")
    return sorted(documents, key=lambda document: document["id"])


def _walk(folder: Path, problems: list[str], code_folders: list[Path]) -> Iterator[Path]:
    """Yield the visible files, in the same order on every system. A linked folder is named, not entered."""

    def note(error: OSError) -> None:
        problems.append(f"The folder {error.filename} cannot be opened ({error.strerror}). Check its permissions.")

    for parent, folders, files in os.walk(folder, onerror=note):
        folders[:] = sorted(name for name in folders if not _is_hidden(Path(parent, name)))
        for name in [name for name in folders if _holds_packages(Path(parent, name))]:
            folders.remove(name)
            code_folders.append(Path(parent, name))
        for link in (Path(parent, name) for name in folders if os.path.islink(Path(parent, name))):
            name = _printable(link.relative_to(folder).as_posix())
            problems.append(f"{name} is a link to a folder. To read that folder, give its own path.")
        yield from (Path(parent, name) for name in sorted(files) if not _is_hidden(Path(parent, name)))


def _holds_packages(folder: Path) -> bool:
    return folder.name in ("node_modules", "site-packages", "venv") or os.path.isfile(folder / "pyvenv.cfg")


def _is_hidden(path: Path) -> bool:
    if path.name.startswith((".", "~$")) or path.name in ("__MACOSX", "__pycache__"):
        return True
    try:
        return bool(getattr(path.lstat(), "st_file_attributes", 0) & stat.FILE_ATTRIBUTE_HIDDEN)  # Windows
    except OSError:
        return False  # reading it will say what is wrong


def _load_file(file: Path, name: str, worker: Worker) -> Document:
    if not (data := read_bytes(file)):
        raise Unreadable("has no text in it: the file is empty. If it is a copy or a download, fetch it again.")
    reader = reader_for(file.suffix, data)
    is_small_text = reader in ("markdown", "plain_text") and len(data) <= SMALL_TEXT
    content = read(reader, data) if is_small_text else read_guarded(worker, reader, data)
    if not content.text:
        also = f" It {content.note}" if content.note else ""
        raise Unreadable(f"has no text in it. The words in a picture cannot be read.{also}")
    title = content.title or _printable(file.stem)
    document = {"id": name, "title": title, "text": content.text, "sections": content.sections}
    return document | {"note": content.note} if content.note else document


def read_bytes(file: Path) -> bytes:
    try:
        details = file.stat()
        if not stat.S_ISREG(details.st_mode):  # reading a pipe would wait for ever
            raise Unreadable("is not an ordinary file. Save its text in one.")
        if details.st_size > MAX_BYTES:
            raise Unreadable(f"is over {SIZE_LIMIT}. Split it up.")
        return file.read_bytes()
    except OSError as error:
        raise Unreadable(
            f"cannot be opened ({error.strerror}). Close any program that is using it, and check that you may read it."
        ) from None


def _warn_of_file(message: str) -> None:
    # In a notebook, `warn` would take the message about scan2.pdf for a repeat of the one about scan1.pdf.
    if kernel():
        notice(f"Warning: {message}")
    else:
        warn(message)


def _printable(name: str) -> str:
    """A file's name may hold bytes that are no text, and macOS may spell an accent as two code points."""
    return unicodedata.normalize("NFC", name.encode("utf-8", "replace").decode("utf-8"))
