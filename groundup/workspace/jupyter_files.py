"""How JupyterLab opens and saves a workspace's files. jupyter_config/ names these classes."""

from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath
from typing import Any

from jupyter_server.services.contents.filecheckpoints import AsyncFileCheckpoints
from jupyter_server.services.contents.largefilemanager import AsyncLargeFileManager
from nbformat.v4 import new_output

from groundup.state.errors import GroundupError
from groundup.views.widgets import keep_still_views
from groundup.workspace.contents import progress_in, show_contents
from groundup.workspace.folder import CONTENTS


class CourseFiles(AsyncLargeFileManager):
    """Opens a notebook with still views in place of widgets, and the contents page with today's progress.

    Filling that page in as it is opened, and not on disk, means that a save can never be in conflict with us.
    """

    async def get(self, path: str, *arguments: Any, **options: Any) -> Any:
        model = await super().get(path, *arguments, **options)
        if model["type"] == "notebook" and model["content"]:
            keep_still_views(model["content"])
            if PurePosixPath(path).match(CONTENTS):
                with suppress(GroundupError):  # running the cell says what is wrong
                    _fill_in(model["content"], Path(self.root_dir, path.strip("/")).parents[1])
        return model


def _fill_in(notebook: Any, workspace: Path) -> None:
    for cell in notebook.cells:
        if cell.cell_type == "code" and cell.source.endswith("contents()"):
            cell.outputs = [new_output("display_data", show_contents(progress_in(workspace))._repr_mimebundle_())]


class CheckpointsWithoutKeys(AsyncFileCheckpoints):
    """JupyterLab copies each file that it saves into a hidden folder, where a key would outlive its line in `.env`."""

    async def create_checkpoint(self, contents_mgr: Any, path: str) -> Any:
        if PurePosixPath(path).name.startswith(".env"):
            return {"id": "checkpoint", "last_modified": datetime.now(UTC)}  # an error would be shown at each save
        return await super().create_checkpoint(contents_mgr, path)
