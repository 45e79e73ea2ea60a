"""Tell whose each handed-in file is, from its path. When in doubt, two rows are better than one for two people."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from pathlib import Path, PurePath
from typing import NamedTuple

from groundup.state.paths import WORKSPACE
from groundup.workspace.browser_work import Work
from groundup.workspace.exports import one_line

MOODLE = re.compile(r"([^/]+)_(\d+)_assignsubmission_")
BLACKBOARD = re.compile(r"([^/]+_[^/]+?)_[^\W\d_]+_\d{4}(?:-\d\d){5}")  # TITLE_USER, "attempt" in some language, a time
RECEIPT = re.compile(r"[^:]+: (.+) \((.+)\)")  # Name: Ada Lovelace (ada_l)
CANVAS = re.compile(r"(?:^|/)([^/_]+)_(?:LATE_)?(\d+)_\d{3,}_[^/]*$")
NOT_A_NAME = re.compile(rf"(?i)(notebooks|solutions?|{WORKSPACE}|groundup(-main|-master|-v?[\d.]+)?|lesson[ _-]?\d+)")
COPY = r"(?: ?\(\d+\)|-Copy\d+|(?<=\D\D)-\d$)?"


class Learner(NamedTuple):
    name: str
    id: str = ""  # a course platform's number or user name for them


def learners_of(
    lessons: dict[PurePath, str], stems: Collection[str], top: str = "", receipts: Collection[Path] = ()
) -> dict[PurePath, Learner]:
    """`lessons` has each file's lesson number, or "". `stems` are the file names of the course's lessons.

    If no file has a name, they are one learner's, who is called `top`. `receipts` may hold Blackboard's.
    """
    found = _from_canvas(lessons) | _from_blackboard(lessons, receipts) | _from_moodle(lessons)
    shared = len(os.path.commonprefix([path.parts[:-1] for path in lessons]))
    rests = {path: _rest_of(path, number, stems) for path, number in lessons.items()}
    folders = {path: named(path.parts[shared:-1]) for path in lessons if path not in found}
    in_folder = defaultdict(set)
    for path in filter(lessons.get, folders):
        in_folder[folders[path]].add(_plain(rests[path]))
    is_nameless = not found and not any([*rests.values(), *folders.values()])
    spellings: dict[str, str] = {}
    for path, folder in folders.items():
        if not folder:
            name = rests[path] or named(path.parts[:-1]) or top * is_nameless or path.name
        elif lessons[path] and rests[path] and len(in_folder[folder]) > 1:  # it may be a class's folder
            name = f"{folder}/{rests[path]}"
        else:
            name = folder
        found[path] = Learner(one_line(spellings.setdefault(_plain(name), name), 200))
    return {path: found[path] for path in lessons}


def owners_of(
    downloads: Mapping[Path, Work], by_path: Mapping[PurePath, Learner]
) -> tuple[dict[PurePath, Learner], list[Path]]:
    """Return whose each download from a browser is, by the name in it or else by its path; and those with a newer one.

    A course platform knows better whose a file is. Two names in one browser are two learners, as are two Sams in two.
    """
    paths = sorted((path for path in downloads if not platform_label(path)), key=lambda path: downloads[path].exported)
    ids = {path: downloads[path].id or path for path in paths}
    given = {path: one_line(downloads[path].name) for path in paths}
    last_given = {ids[path]: name for path, name in given.items() if name}
    names = {path: given[path] or last_given.get(ids[path], "") for path in paths}
    keys = {path: (_plain(names[path]), ids[path]) for path in paths}
    newest = {key: path for path, key in keys.items()}
    learners: dict[PurePath, Learner] = {}
    for path, key in keys.items():
        name, file = names[newest[key]], one_line(newest[key].as_posix(), 200)
        is_shared = sum(other == key[0] for other, _ in newest) > 1
        learners[path] = Learner(f"{name} ({file})" if is_shared else name) if name else by_path[newest[key]]
    return learners, [path for path in paths if newest[keys[path]] != path]


def platform_label(path: PurePath) -> str:
    """Return the part of a path by which a course platform marks one learner's files, or ""."""
    text = path.as_posix()
    found = MOODLE.search(text) or BLACKBOARD.search(text) or CANVAS.search(text)
    return "_".join(found.groups()) if found else ""


def named(folders: Sequence[str]) -> str:
    return "/".join(name for name in folders if not NOT_A_NAME.fullmatch(name))


def _rest_of(path: PurePath, number: str, stems: Collection[str]) -> str:
    """Return a file's name without the lesson's name or number, and without the mark of a copy."""
    if path.parent.name in ("notebooks", "solutions") and not number:  # the glossary, or some notes
        return ""
    stem = re.sub(r"(?i)\.ipynb.*|\.(py|pdf|html)$", "", path.name)
    rest, found = re.subn(rf"(?i)(?:{'|'.join(stems)}){COPY}", "", stem)
    if number and not found:
        rest = re.sub(rf"(?i)(?:lesson[ _-]?0?{int(number)}|(?<![^ _-]){number})(?![^ _-]){COPY}", "", stem)
    return rest.strip(" _-.")


def _plain(name: str) -> str:
    """Capitals, what separates the words, and how a system stores an accent, tell no two people apart."""
    return re.sub(r"[ _-]+", " ", unicodedata.normalize("NFC", name).casefold())


def _matches(pattern: re.Pattern[str], paths: Collection[PurePath]) -> dict[PurePath, re.Match[str]]:
    return {path: found for path in paths if (found := pattern.search(path.as_posix()))}


def _from_canvas(lessons: dict[PurePath, str]) -> dict[PurePath, Learner]:
    """A learner's name can change, and their number does not."""
    files = _matches(CANVAS, lessons)
    learners = {found[2]: Learner(one_line(found[1], 200), found[2]) for found in files.values()}
    return {path: learners[found[2]] for path, found in files.items()}


def _from_moodle(lessons: dict[PurePath, str]) -> dict[PurePath, Learner]:
    """The number is new for each assignment. So one name is one learner, unless two numbers hand in one lesson."""
    files, learners = _matches(MOODLE, lessons), {}
    for path, found in files.items():
        numbers = {each: other[2] for each, other in files.items() if other[1] == found[1]}
        is_one = len(set(numbers.values())) > 1 and not _are_several(numbers, lessons)
        learners[path] = Learner(one_line(found[1], 200), "" if is_one else found[2])
    return learners


def _from_blackboard(lessons: dict[PurePath, str], receipts: Collection[Path]) -> dict[PurePath, Learner]:
    """A title and a user name can both hold underscores. With no receipt, take as few words as tell people apart."""
    labels, names, learners = {path: found[1] for path, found in _matches(BLACKBOARD, lessons).items()}, {}, {}
    for receipt in receipts:
        if BLACKBOARD.fullmatch(receipt.stem) and receipt.is_file():
            with suppress(OSError), receipt.open(encoding="utf-8", errors="replace") as file:
                if found := RECEIPT.match(file.readline(500)):
                    names[found[2]] = found[1]
    for path, label in labels.items():
        endings = [label[found.end() :] for found in re.finditer("_", label)]
        for user in [each for each in endings if each in names][:1] or reversed(endings):
            if not _are_several({each: other for each, other in labels.items() if other.endswith(f"_{user}")}, lessons):
                break
        learners[path] = Learner(one_line(names.get(user, user), 200), one_line(user, 200))
    return learners


def _are_several(labels: dict[PurePath, str], lessons: dict[PurePath, str]) -> bool:
    """Say whether some lesson was handed in under two of these labels."""
    pairs = {(lessons[path], label) for path, label in labels.items() if lessons[path]}
    return len(pairs) > len({lesson for lesson, _ in pairs})
