"""Open JupyterLab on a learner's workspace."""

import json
import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from groundup.state.errors import GroundupError
from groundup.state.files import write_atomically
from groundup.state.notices import notice
from groundup.workspace.contents import where_left_off
from groundup.workspace.folder import prepare_workspace

# It shows .env, and turns off the news and the update check, which go online and put a question in the learner's way.
# It also holds the course's extension of JupyterLab's page.
JUPYTER_CONFIG = Path(__file__).resolve().with_name("jupyter_config")


def open_lab(directory: Path, jupyter_args: list[str]) -> int:
    """Bring the workspace up to date, run JupyterLab on it until it is stopped, and return the exit status."""
    if find_spec("jupyterlab") is None:
        raise GroundupError("JupyterLab is not installed for this Python. Run `python start.py`, which installs it.")
    workspace = Path(os.path.abspath(os.path.expanduser(directory)))
    prepare_workspace(workspace)
    notice(f"Your work is kept in {workspace}. Starting JupyterLab: to stop it, press Ctrl-C here.")
    with TemporaryDirectory(prefix="groundup-") as jupyter_data:
        write_kernel_spec(Path(jupyter_data))
        status = _run(lab_command(workspace, jupyter_args), lab_environment(Path(jupyter_data)))
    if status:
        notice("JupyterLab stopped with an error. Its own message is above; check any options that you gave it.")
    return status


def lab_command(workspace: Path, jupyter_args: list[str]) -> list[str]:
    """Return the command line. Jupyter rejects an option that is given twice, so the user's replaces ours."""
    defaults = {
        ("--ServerApp.root_dir", "--notebook-dir"): str(workspace),
        ("--LabApp.default_url",): f"/lab/tree/{where_left_off(workspace)}",
        ("--ServerApp.answer_yes", "-y"): "True",  # one Ctrl-C is enough
    }
    given = {argument.partition("=")[0] for argument in jupyter_args}
    options = [f"{names[0]}={value}" for names, value in defaults.items() if given.isdisjoint(names)]
    # -P: a random.py in the current folder must not stand in for the library's.
    return [sys.executable, "-P", "-m", "jupyterlab", *options, *jupyter_args]


def write_kernel_spec(jupyter_data: Path) -> None:
    """Make `python3` mean this Python, whatever other kernel of that name the user has installed."""
    launcher = [sys.executable, "-Xfrozen_modules=off", "-m", "ipykernel_launcher"]
    spec = {
        "argv": [*launcher, "--ext=groundup.workspace.kernel", "-f", "{connection_file}"],
        "display_name": "Python 3 (Groundup)",
        "language": "python",
        "metadata": {"debugger": True},
    }
    write_atomically(jupyter_data / "kernels" / "python3" / "kernel.json", json.dumps(spec))


def lab_environment(jupyter_data: Path) -> dict[str, str]:
    environment = dict(os.environ, JUPYTER_CONFIG_PATH=config_path())
    for name, *first in (("JUPYTER_PATH", jupyter_data, JUPYTER_CONFIG), ("PATH", Path(sys.executable).parent)):
        environment[name] = os.pathsep.join(filter(None, [*map(str, first), environment.get(name)]))
    # A kernel runs in its notebook's folder, where a relative path would mean something else.
    if home := environment.get("GROUNDUP_HOME"):
        environment["GROUNDUP_HOME"] = os.path.abspath(os.path.expanduser(home))
    return environment


def config_path() -> str:
    """Return JUPYTER_CONFIG_PATH with the course's settings last, so that any folder named there overrules them."""
    return os.pathsep.join(filter(None, [os.environ.get("JUPYTER_CONFIG_PATH"), str(JUPYTER_CONFIG)]))


def _run(command: list[str], environment: dict[str, str]) -> int:
    with subprocess.Popen(command, env=environment) as server, _passing_on_signals(server) as received:
        status = server.wait()
    return 0 if received else status


@contextmanager
def _passing_on_signals(server: subprocess.Popen[bytes]) -> Iterator[list[int]]:
    """Outlive a request to stop, so that JupyterLab can close its kernels and is never left running unseen."""
    received: list[int] = []

    def stop(number: int, _frame: object) -> None:
        # A terminal sends Ctrl-C to JupyterLab as well, so only a second one is passed on.
        if number != signal.SIGINT or received:
            server.terminate()
        received.append(number)

    previous = {number: signal.signal(number, stop) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield received
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
