"""Start a real kernel, and see that both halves of the widgets are there."""

import subprocess
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from groundup.workspace.doctor.findings import Finding, cause, ok, problem
from groundup.workspace.doctor.packages import reinstall_advice

PATIENCE = 120
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
WIDGET_MANAGER = "@jupyter-widgets/jupyterlab-manager"
CELL = "from groundup import check\nimport ipywidgets\nipywidgets.IntSlider()"


def kernel() -> Iterator[Finding]:
    try:
        outputs = _run_in_a_kernel(CELL)
    except (RuntimeError, OSError) as error:
        yield problem(
            f"A kernel did not start, or did not answer ({cause(error)}).",
            "If no package above is broken, let Python make connections to 127.0.0.1 in your firewall or virus "
            "scanner, and check that the folder for temporary files is not full.",
        )
        return
    if failed := next((output for output in outputs if "ename" in output), None):
        why = cause(f"{failed['ename']}: {failed['evalue'].strip()}")
        yield problem(f"A kernel started, but a first cell failed ({why}).", reinstall_advice())
    elif not any(WIDGET_VIEW in output.get("data", {}) for output in outputs):
        yield problem("A kernel started, but did not show a slider.", reinstall_advice("ipywidgets"))
    else:
        yield ok("A kernel started, imported the course and made a slider.")


def widgets() -> Iterator[Finding]:
    """The half that runs in the browser. `kernel` tries the other."""
    from jupyter_core.paths import jupyter_path
    from jupyterlab.commands import get_app_dir
    from jupyterlab_server.config import get_page_config

    app = Path(get_app_dir())
    page = get_page_config(jupyter_path("labextensions"), str(app / "settings"))
    if not (app / "static" / "index.html").is_file():
        yield problem(f"JupyterLab's own pages are missing from {app}.", reinstall_advice("jupyterlab"))
    elif WIDGET_MANAGER not in [extension["name"] for extension in page.get("federated_extensions", [])]:
        yield problem("JupyterLab lacks the extension that draws sliders.", reinstall_advice("jupyterlab_widgets"))
    elif WIDGET_MANAGER in page.get("disabledExtensions", []):
        yield problem(
            "The JupyterLab extension that draws sliders is turned off.",
            f"In a JupyterLab terminal, run `jupyter labextension enable {WIDGET_MANAGER}`. Then reload the page.",
        )
    else:
        yield ok("JupyterLab has the extension that draws sliders.")


def _run_in_a_kernel(code: str) -> list[dict[str, Any]]:
    from jupyter_client.kernelspec import KernelSpecManager
    from jupyter_client.manager import KernelManager

    outputs: list[dict[str, Any]] = []
    # With no folders to look in, the kernel is this Python, as it is under `groundup lab`.
    manager = KernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        manager.start_kernel(cwd=folder, stdin=subprocess.DEVNULL, extra_arguments=["--HistoryManager.enabled=False"])
        client = manager.blocking_client()
        try:
            client.start_channels()
            client.wait_for_ready(timeout=PATIENCE)
            client.execute_interactive(code, timeout=PATIENCE, output_hook=lambda sent: outputs.append(sent["content"]))
        finally:
            client.stop_channels()
            manager.shutdown_kernel(now=True)
    return outputs
