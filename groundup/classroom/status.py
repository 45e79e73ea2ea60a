"""`status`, for a notebook and for the command."""

import os
from pathlib import Path
from typing import Any

from groundup.classroom.room import read_room
from groundup.classroom.room_view import left_out, show_room
from groundup.state.errors import GroundupError
from groundup.state.notices import kernel, notice
from groundup.state.paths import home
from groundup.views.display import Markup
from groundup.workspace.contents import state_folder_of
from groundup.workspace.exports import write_export
from groundup.workspace.folder import is_workspace
from groundup.workspace.progress import read_progress
from groundup.workspace.status_views import download_link, show_progress


def status(folder: str | Path | None = None, *, export: bool | str | Path = False, name: str = "") -> None:
    """Show your passed, skipped and open exercises, and the next step. Nothing is sent anywhere.

    `status(export=True, name="Ada")` also writes a small file for your teacher; `export` may be a file or a folder.
    `status("exports")` shows each learner's progress and who is stuck, from a folder of those files.
    """
    view, _ = report(folder, export, name)
    if kernel():
        from IPython.display import display

        display(view)
    else:
        print(view)


def report(folder: str | Path | None, export: bool | str | Path, name: str) -> tuple[Markup, dict[str, Any]]:
    """Return the status for people and for programs, and write the export if one is asked for."""
    if (
        not isinstance(folder, str | Path | None)
        or not isinstance(export, bool | str | Path)
        or not isinstance(name, str)
    ):
        raise GroundupError('Write status(), or status(export=True, name="Ada"), or status("a/folder/of/exports").')
    if name and not export:
        raise GroundupError("A name goes only into an export. Add --export, or in a notebook, export=True.")
    state_folder = home()
    if folder is not None:
        folder = Path(os.path.abspath(os.path.expanduser(folder)))
        room = read_room(folder)
        if len(room.learners) > 1 or not is_workspace(folder):  # a workspace may hold its learner's own export
            if export:
                raise GroundupError(f"{folder} is not a workspace. To export into it, put its name after --export.")
            if not room.learners:
                advice = "Each learner makes one with `groundup status --export`. Unpack a zip file first."
                raise GroundupError(
                    "\n".join([f"{folder} holds no export that can be read. {advice}", *left_out(room)])
                )
            return show_room(room), room.as_json()
        state_folder = state_folder_of(folder)
    progress = read_progress(state_folder)
    view, data = show_progress(progress), progress.as_json()
    if not state_folder.is_dir() and not kernel():
        notice("No saved progress was found from here. If you have begun, name your workspace: groundup status DIR")
    if export:
        destination = Path(os.path.abspath(os.path.expanduser("." if export is True else export)))
        if isinstance(export, str) and export.endswith(("/", os.sep)) and not destination.is_dir():
            raise GroundupError(f"There is no folder {destination}. Check its name, or make it first.")
        data["export"] = str(write_export(progress, state_folder, destination, name))
        notice(f"Wrote {data['export']} for you to give to your teacher. It holds no code, and was not sent anywhere.")
        view = Markup(download_link(Path(data["export"])) + view.html, view.text)
    return view, data
