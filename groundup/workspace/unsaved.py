"""Typing that is not saved is only in the browser, where no command can see it or copy it."""

import os
from pathlib import Path

from groundup.state.errors import GroundupError
from groundup.state.questions import confirm


def ask_to_save(workspace: Path, number: str) -> None:
    """If JupyterLab may have the lesson open, go on only when the learner says that it is saved."""
    if not is_served(workspace):
        return
    print(
        f"JupyterLab is running. If lesson {number} is open there, save it and close its tab now: "
        "your old copy can hold only what is saved."
    )
    # In a notebook's `!` command, the question could never be answered.
    if "JPY_SESSION_NAME" in os.environ or not confirm(f"Is lesson {number} saved and closed?"):
        raise GroundupError(
            f"Nothing was changed. Save and close lesson {number}, then run this in a terminal and answer y, "
            "or add --yes."
        )


def is_served(workspace: Path) -> bool:
    """Return whether any of this user's Jupyter servers can reach the workspace, or a part of it."""
    from jupyter_server.serverapp import list_running_servers

    try:
        roots = [Path(server["root_dir"]).resolve() for server in list_running_servers()]
    except (OSError, KeyError):  # there is no telling, so it is safer to ask
        return True
    workspace = workspace.resolve()
    return any(workspace.is_relative_to(root) or root.is_relative_to(workspace) for root in roots)
