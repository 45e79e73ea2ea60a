"""Bring a workspace's files up to the course's, where the learner has not edited them."""

import os
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from groundup.workspace.originals import Originals, of_bytes, of_writing
from groundup.workspace.safe_files import OLD_COPIES, set_aside, swap, write_if_absent

FILES_NAMED = 10


@dataclass
class Upgrade:
    """One pass over a workspace, and what it did to each file. Without `originals` it only adds."""

    workspace: Path
    originals: Originals | None
    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    had_output: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    blocked: list[str] = field(default_factory=list)
    retired: list[str] = field(default_factory=list)
    orphaned: list[str] = field(default_factory=list)

    def offer(self, name: str, new: bytes) -> None:
        """Deal with one of the course's files."""
        target = self.workspace / name
        if not os.path.lexists(target) and write_if_absent(target, new):
            self.added.append(name)
            if self.originals:
                self.originals.add(name, new)
        elif self.originals:
            try:
                if self._update(name, new, self.originals.of(name)):
                    self.originals.add(name, new)
            except OSError as error:  # an older lesson is better than no JupyterLab
                self.blocked.append(f"{name} ({error.strerror})")

    def withdraw(self, name: str) -> None:
        """Deal with a notebook that the course does not have: one that it dropped, or the learner's own."""
        if self.originals and (known := self.originals.of(name)):
            with suppress(OSError):
                if of_writing((self.workspace / name).read_bytes()) in known:
                    set_aside(self.workspace, self.workspace / name)
                    self.retired.append(name)
                else:
                    self.orphaned.append(name)
                self.originals.forget(name)

    def _update(self, name: str, new: bytes, known: list[str]) -> bool:
        """Return whether the file now says what the course's does."""
        target = self.workspace / name
        current = target.read_bytes()
        is_pristine = of_bytes(current) in known
        if of_bytes(current) == of_bytes(new) or (of_writing(current) == of_writing(new) and not is_pristine):
            return True
        is_unedited = of_writing(current) in known and not target.is_symlink()
        if is_unedited and (old := swap(self.workspace, target, new, only_from=current)):
            self.updated.append(name)
            if is_pristine:
                old.unlink()
                with suppress(OSError):
                    old.parent.rmdir()
            else:
                self.had_output.append(name)
            return True
        if of_writing(new) not in known:
            self.kept.append(name)
        return False

    def remarks(self) -> list[str]:
        lessons = _lessons(self.kept)
        reset = f'groundup reset {Path(lessons[0]).name[:2] if len(lessons) == 1 else "NN"} "{self.workspace}"'
        sentences = [
            (_in_brief(self.updated), "Updated, since you had not edited them: {}."),
            (self.had_output, f"You had run or saved these, so your copies are in {OLD_COPIES}/: {{}}."),
            (self.kept, "Kept as you edited them, though the course has newer versions: {}."),
            (self.blocked, "Could not be updated, and will be tried again next time: {}."),
            (self.retired, f"No longer in the course, and moved to {OLD_COPIES}/: {{}}."),
            (self.orphaned, "No longer in the course, but kept as you edited them: {}."),
        ]
        remarks = [sentence.format(", ".join(names)) for names, sentence in sentences if names]
        if self.added:
            which = f": {', '.join(self.added)}" if len(self.added) <= FILES_NAMED else ""
            remarks.insert(0, f"Copied {len(self.added)} of the course's files into your workspace{which}.")
        if lessons:
            remarks.append(f"To take a lesson's new version, and keep yours as an old copy, run: {reset}")
        if len(lessons) < len(self.kept):
            remarks.append("To take the new version of a file that is not a lesson, rename yours and start again.")
        return remarks


def _lessons(names: list[str]) -> list[str]:
    return [name for name in names if name.startswith("notebooks/") and name.endswith(".ipynb")]


def _in_brief(names: list[str]) -> list[str]:
    """A long list would bury the remarks that follow it, so all but its lessons are only counted."""
    others = len(names) - len(_lessons(names))
    return names if others <= FILES_NAMED else [*_lessons(names), f"{others} solutions, figures and other files"]
