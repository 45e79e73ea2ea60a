"""Add up a folder of exports, to show a teacher where the room is stuck."""

import os
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

from groundup.state.errors import GroundupError
from groundup.workspace.exports import Export, NotAnExport, one_line, read_export
from groundup.workspace.outline import lessons

DEPTH = 2  # a course platform puts each learner's file in a folder of its own
CLUTTER = (".", "~$", "__MACOSX", "Thumbs.db", "desktop.ini")


@dataclass
class Tally:
    """The room's standing with one exercise. Stuck means that it is open, and that a check of it has failed."""

    lesson: str
    name: str
    optional: bool
    passed: int = 0
    skipped: int = 0
    open: int = 0
    up_next: int = 0
    stuck: list[str] = field(default_factory=list)
    failed_checks: int = 0  # by those who are stuck


@dataclass
class Room:
    learners: dict[str, Export] = field(default_factory=dict)  # by name, or else by file name
    exercises: list[Tally] = field(default_factory=list)
    duplicates: list[str] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)  # file: why

    def stuck(self) -> list[Tally]:
        """Return the exercises that anyone is stuck on, worst first."""
        found = [tally for tally in self.exercises if tally.stuck]
        return sorted(found, key=lambda tally: (-len(tally.stuck), -tally.failed_checks))

    def lookalikes(self, label: str) -> dict[str, str]:
        """Return the other rows that may be this learner's too, each with the reason."""
        own, found = self.learners[label], {}
        for name, other in self.learners.items():
            if name != label and own.id and own.id == other.id:
                found[name] = "both come from one workspace"
            elif name != label and own.name and other.name and _are_alike(own.name, other.name):
                found[name] = "their names are alike"
        return found

    def on_other_versions(self) -> list[str]:
        course = lessons()
        return [
            label
            for label, export in self.learners.items()
            if export.exercises.keys() != {name for lesson in course for name in lesson.counted(export.passed)}
        ]

    def as_json(self) -> dict[str, Any]:
        known = {tally.name for tally in self.exercises}
        return {
            "format": 1,
            "learners": [
                {
                    "name": label,
                    "exported": each.exported.isoformat(),
                    "next": each.next if each.next in known else None,
                    "current": each.current if each.current in known else None,
                    "may_also_be": list(self.lookalikes(label)),
                }
                for label, each in self.learners.items()
            ],
            "stuck": [tally.name for tally in self.stuck()],
            "exercises": [asdict(tally) for tally in self.exercises],
            "duplicates": self.duplicates,
            "left_out": self.left_out,
            "other_versions": self.on_other_versions(),
        }


def read_room(folder: Path) -> Room:
    """Read a folder of exports, or a single one."""
    if not os.path.exists(folder):
        raise GroundupError(
            f"There is no folder {folder}. Name the folder that holds your learners' exports. A short path starts "
            "from the current folder, which in a notebook is the notebook's own."
        )
    room, found = Room(), []
    for path in _files(folder, DEPTH):
        file = one_line(folder.name if path == folder else path.relative_to(folder).as_posix(), 200)
        try:
            found.append((file, read_export(path)))
        except NotAnExport as reason:
            room.left_out[file] = str(reason)
    newest: list[tuple[str, Export]] = []
    for file, export in sorted(found, key=lambda pair: pair[1].exported, reverse=True):
        place = next((place for place, (_, other) in enumerate(newest) if _same_learner(export, other)), None)
        if place is None:
            newest.append((file, export))
        else:
            room.duplicates.append(file)
            kept_file, kept = newest[place]
            newest[place] = kept_file, kept._replace(name=kept.name or export.name)
    for file, export in sorted(newest, key=lambda pair: (pair[1].name or pair[0]).casefold()):
        label = export.name or file
        while label in room.learners:
            label += f" ({file})"
        room.learners[label] = export
    passed = {name for export in room.learners.values() for name in export.passed}
    room.exercises = [
        _count(Tally(lesson.number, name, name in lesson.optional), room.learners, name in lesson.retired)
        for lesson in lessons()
        for name in lesson.counted(passed)
    ]
    return room


def _files(path: Path, depth: int) -> Iterator[Path]:
    try:
        inside = sorted(path.iterdir()) if depth >= 0 else None
    except OSError:
        inside = None
    if inside is None:
        yield path
    for child in inside or []:
        if not child.name.startswith(CLUTTER):
            yield from _files(child, depth - 1)


def _same_learner(one: Export, other: Export) -> bool:
    """Two names on one laptop are two learners, and so are two Sams on two laptops."""
    if one.name and other.name:
        return one.name.casefold() == other.name.casefold() and (one.id == other.id or None in (one.id, other.id))
    return one.id == other.id and (one.id is not None or one == other)


def _are_alike(one: str, other: str) -> bool:
    """Accents, capitals, order and a slip of a letter are ignored. Numbers are not: "Team 1" is not "Team 2"."""
    first, second = (
        sorted(re.findall(r"\w+", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name.casefold()))))
        for name in (one, other)
    )
    if re.findall(r"\d+", one) != re.findall(r"\d+", other):
        return False
    is_part = bool(first and second) and (set(first) <= set(second) or set(second) <= set(first))
    return is_part or SequenceMatcher(None, " ".join(first), " ".join(second)).ratio() >= 0.85


def _count(tally: Tally, learners: dict[str, Export], is_retired: bool) -> Tally:
    """A retired exercise counts only for those who passed it."""
    for label, export in learners.items():
        if (standing := export.exercises.get(tally.name)) and (not is_retired or standing["state"] == "passed"):
            tally.passed += standing["state"] == "passed"
            tally.skipped += standing["state"] == "skipped"
            tally.open += standing["state"] == "open"
            tally.up_next += export.next == tally.name
            if standing["state"] == "open" and standing["failed_checks"]:
                tally.stuck.append(label)
                tally.failed_checks += int(standing["failed_checks"])
    return tally
