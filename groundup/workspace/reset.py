"""Give a learner a fresh copy of one lesson, and keep the old one."""

import os
from pathlib import Path

from groundup.state.errors import GroundupError
from groundup.state.paths import STATE_FOLDER, WORKSPACE, course_folder, find_upwards
from groundup.workspace.folder import changing, course_files, is_workspace
from groundup.workspace.originals import of_bytes, of_writing
from groundup.workspace.outline import find_lesson
from groundup.workspace.safe_files import swap, write_if_absent
from groundup.workspace.unsaved import ask_to_save


def reset_lesson(number: str, directory: Path | None = None, is_saved: bool = False) -> str:
    """Restore a lesson's notebook, and its solution and figures if they are edited. Return what to tell the learner."""
    lesson, course, workspace = find_lesson(number), course_folder(), _find_workspace(directory)
    if workspace.samefile(course):
        raise GroundupError(
            f"{workspace} is the course's own folder, so there is no original to go back to, and nothing was changed. "
            f"Copy your {lesson.notebook} somewhere safe, then download the course again or use `git restore` on it."
        )
    if not is_saved:
        ask_to_save(workspace, lesson.number)
    lines = []
    try:
        with changing(workspace) as originals:
            for name in course_files(course):
                if Path(name).name.startswith(f"{lesson.number}_"):
                    new = (course / name).read_bytes()
                    lines += _restore(workspace, name, new, clear_output=name == lesson.notebook)
                    if originals:
                        originals.add(name, new)
    except OSError as error:
        advice = "Nothing was lost. Close the lesson in JupyterLab, check your free disk space, and try again."
        lines.append(f"Lesson {lesson.number} could not be reset ({error.strerror}). {advice}")
        raise GroundupError("\n".join(lines)) from None
    if not lines:
        lines.append(f"Lesson {lesson.number} in {workspace} is already as new, so nothing was changed.")
    # A browser tab outlives its server, so there may be one that nobody was asked about.
    lines.append(
        "If a browser tab still shows the lesson, any unsaved typing is only there: copy what you want to keep, "
        "then close it without saving, and open the lesson again."
    )
    lines.append("Your progress is kept: passed exercises stay passed, and `mine` still returns your saved functions.")
    return "\n".join(lines)


def _restore(workspace: Path, name: str, new: bytes, clear_output: bool) -> list[str]:
    target, fingerprint = workspace / name, of_bytes if clear_output else of_writing
    if not os.path.lexists(target) and write_if_absent(target, new):
        return [f"Brought back {name}, which was missing."]
    if target.is_file() and fingerprint(target.read_bytes()) == fingerprint(new):
        return []
    return [f"Reset {name}. Your old copy is {swap(workspace, target, new)}"]


def _find_workspace(directory: Path | None) -> Path:
    if directory is None:
        state = find_upwards(STATE_FOLDER)
        directory = state.parent if state else Path(WORKSPACE)
    workspace = Path(os.path.abspath(os.path.expanduser(directory)))
    if not is_workspace(workspace):
        raise GroundupError(
            f"There is no workspace at {workspace}. Name the folder that you gave to `groundup lab`, "
            f"as in: groundup reset 04 {WORKSPACE}"
        )
    return workspace
