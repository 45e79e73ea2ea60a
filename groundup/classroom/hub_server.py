"""What JupyterHub starts for each learner: fill their workspace, then become their Jupyter server.

It runs as the learner, so the files are theirs, and the hub never writes into a home folder.
"""

import os
import sys
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from groundup.state.errors import GroundupError
from groundup.state.notices import notice
from groundup.state.paths import STATE_FOLDER, WORKSPACE
from groundup.workspace.contents import where_left_off
from groundup.workspace.folder import prepare_workspace
from groundup.workspace.lab import JUPYTER_CONFIG, config_path, write_kernel_spec


def enter_workspace() -> None:
    """Bring the learner's workspace up to date, and point this process and its kernels at it."""
    workspace = Path.home() / Path(os.environ.get("JUPYTERHUB_ROOT_DIR") or WORKSPACE).expanduser()
    try:
        prepare_workspace(workspace)
    except GroundupError as error:
        notice(str(error))  # a learner whose disk is full needs the server, to make room
    root = workspace if workspace.is_dir() else Path.home()
    os.chdir(root)
    os.environ["JUPYTERHUB_ROOT_DIR"] = str(root)
    os.environ["JUPYTER_CONFIG_PATH"] = config_path()
    jupyter_data = root / STATE_FOLDER / "jupyter"
    with suppress(OSError):  # Jupyter's own kernel will do
        write_kernel_spec(jupyter_data)
    # An administrator's own kernel, in a folder that they name, comes first.
    folders = [os.environ.get("JUPYTER_PATH"), str(jupyter_data), str(JUPYTER_CONFIG)]
    os.environ["JUPYTER_PATH"] = os.pathsep.join(filter(None, folders))
    # Fixed here, so that a kernel or a terminal in any other folder still uses this learner's state.
    os.environ["GROUNDUP_HOME"] = str(root / STATE_FOLDER)
    os.environ.setdefault("JUPYTERHUB_DEFAULT_URL", f"/lab/tree/{where_left_off(root)}")
    os.environ["PATH"] = os.pathsep.join(filter(None, [str(Path(sys.executable).parent), os.environ.get("PATH")]))


def main() -> None:
    if find_spec("jupyterhub") is None:
        sys.exit(f"JupyterHub is not installed beside Groundup. Run: {sys.executable} -m pip install jupyterhub")
    enter_workspace()
    os.execv(sys.executable, [sys.executable, "-P", "-m", "jupyterhub.singleuser", *sys.argv[1:]])


if __name__ == "__main__":
    main()
