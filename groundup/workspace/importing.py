"""Add the work from a browser to a workspace. Whatever was done in the workspace stays as it is."""

import os
import re
from pathlib import Path, PurePosixPath

from groundup.state.errors import GroundupError
from groundup.state.paths import STATE_FOLDER
from groundup.state.store import KeyValueStore
from groundup.workspace.browser_work import NotWork, Work, read_work
from groundup.workspace.contents import state_folder_of
from groundup.workspace.folder import changing, prepare_workspace
from groundup.workspace.originals import of_bytes, of_writing
from groundup.workspace.safe_files import OLD_COPIES, swap, write_if_absent
from groundup.workspace.status_views import counted

UNSAFE = re.compile(r'^\.|[<>:"\\|?*\x00-\x1f\x7f\ud800-\udfff]|[. ]$')  # hidden, a way out, or refused by Windows


class Imported:
    """What earlier imports put in a workspace. While that is unedited, the same learner's later work may follow it."""

    def __init__(self, workspace: Path, work: Work) -> None:
        self._store, self._work = KeyValueStore("imported", workspace / STATE_FOLDER), work

    def note(self, name: str, data: bytes) -> None:
        self._store.put(name, [of_writing(data), self._work.id, self._work.exported.timestamp()])

    def is_outdated(self, name: str, data: bytes) -> bool:
        writing, learner, time = self._store.get(name, ["", "", 0])
        return (writing, learner) == (of_writing(data), self._work.id) and time < self._work.exported.timestamp()


def import_work(file: Path, workspace: Path) -> list[str]:
    """Return the lines of a report. Importing the same file again changes nothing."""
    if not file.is_file():
        raise GroundupError(f"There is no file {file}. Name the one that Course > Download My Work gave you.")
    try:
        work = read_work(file)
    except NotWork as reason:
        raise GroundupError(f"Nothing was changed, since {file} is {reason}.") from None
    prepare_workspace(workspace)
    try:
        with changing(workspace) as originals:
            imported = Imported(workspace, work)
            lines, both = _take_state(work, state_folder_of(workspace), imported)
            for path, data in work.files.items():
                name = "/".join(UNSAFE.sub("_", part) or "_" for part in path.split("/"))
                lines += _take_file(workspace, name, data, originals.of(name) if originals else [], imported)
    except OSError as error:
        raise GroundupError(
            f"{error.filename or workspace} could not be written ({error.strerror}). Nothing was overwritten: "
            "put that right, and run this again."
        ) from None
    kept = [f"You solved these in both places, and the versions from here stay in use: {', '.join(both)}."] * bool(both)
    if not lines:
        return [*kept, f"{file.name} has nothing to add to {workspace}, so nothing was changed."]
    advice = "If a lesson is open in JupyterLab, close it and open it again."
    return [*lines, *kept, f"Your work is in {workspace}. {advice}"]


def _take_state(work: Work, folder: Path, imported: Imported) -> tuple[list[str], list[str]]:
    """Return any line for the report, and the exercises that have another answer here."""
    here = {name: KeyValueStore(name, folder).to_dict() for name in work.state}
    new = {name: {key: each[key] for key in each.keys() - here[name].keys()} for name, each in work.state.items()}
    new["skipped"] = {name: value for name, value in new["skipped"].items() if name not in here["solved"]}
    both = []
    for name, record in work.state["solved"].items():
        ours, theirs = here["solved"].get(name, {}).get("source"), record["source"]
        if theirs and theirs != ours:
            if ours and not imported.is_outdated(f"solved:{name}", ours.encode(errors="replace")):
                both.append(name)
            else:
                new["solved"][name] = record
                imported.note(f"solved:{name}", theirs.encode(errors="replace"))
    for name, entries in new.items():
        if entries:
            KeyValueStore(name, folder).put_many(entries)
    return [f"Added your progress, with {counted(len(new['solved']), 'passed exercise')}."] * any(new.values()), both


def _take_file(workspace: Path, name: str, data: bytes, originals: list[str], imported: Imported) -> list[str]:
    target = workspace / name
    if not os.path.lexists(target) and write_if_absent(target, data):
        imported.note(name, data)
        return [f"Added {name}."]
    if target.is_file():
        current = target.read_bytes()
        if of_writing(data) in (of_writing(current), *originals):  # the browser's has nothing of the learner's to add
            return []
        is_unedited = of_writing(current) in originals or imported.is_outdated(name, current)
        if is_unedited and not target.is_symlink() and (old := swap(workspace, target, data, only_from=current)):
            imported.note(name, data)
            if of_bytes(current) not in originals:
                return [f"Added {name}. You had not edited it here, and that copy is {OLD_COPIES}/{old.name}."]
            old.unlink()
            return [f"Added {name}."]
    path = PurePosixPath(name)
    copy = f"{OLD_COPIES}/{path.stem}_from_browser_{of_writing(data)[:6]}{path.suffix}"
    is_new = write_if_absent(workspace / copy, data)
    return [f"Kept your {name}, which has other work in it. The browser's is {copy}."] * is_new
