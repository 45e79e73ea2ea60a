"""JupyterLab copies each file that it saves into a hidden folder, where a key would outlive its line in `.env`."""

from datetime import UTC, datetime
from pathlib import PurePosixPath
from typing import Any

from jupyter_server.services.contents.filecheckpoints import AsyncFileCheckpoints


class CheckpointsWithoutKeys(AsyncFileCheckpoints):
    """Named in jupyter_config/."""

    async def create_checkpoint(self, contents_mgr: Any, path: str) -> Any:
        if PurePosixPath(path).name.startswith(".env"):
            return {"id": "checkpoint", "last_modified": datetime.now(UTC)}  # an error would be shown at each save
        return await super().create_checkpoint(contents_mgr, path)
