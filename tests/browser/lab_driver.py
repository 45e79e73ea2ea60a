"""Start `groundup lab` and a browser, and use JupyterLab's own controls."""

import io
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

import numpy as np
import psutil
from PIL import Image
from playwright.sync_api import Error, expect

PATIENCE = 120  # seconds. Every wait ends as soon as its condition holds, so this only matters to a failure.
LAPTOP = "teacher.test"  # this computer, as a room sees it: a browser trusts it less than it does 127.0.0.1
RULES = f"MAP {LAPTOP} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
NO_OTHER_HOST = [
    "--no-proxy-server",
    f"--host-resolver-rules={RULES}",
]

expect.set_options(timeout=1000 * PATIENCE)


def launch_browser(playwright, profile=None):
    """Return Chromium, Chrome or Edge, or None if there is none. CHROMIUM names one that is somewhere unusual.

    With a folder for its `profile`, it keeps what it stores from one launch to the next.
    """
    path = os.environ.get("CHROMIUM") or shutil.which("chromium")
    choices = [{"executable_path": path}] if path else [{"channel": "chrome"}, {"channel": "msedge"}, {}]
    for choice in choices:
        try:
            if profile:
                return playwright.chromium.launch_persistent_context(profile, args=NO_OTHER_HOST, **choice)
            return playwright.chromium.launch(args=NO_OTHER_HOST, **choice)
        except Error as error:
            if not re.search("is not found|doesn't exist", str(error)):
                raise
    return None


def grey_levels(element):
    return np.asarray(Image.open(io.BytesIO(element.screenshot())).convert("L"))


def keep_picture(page, name):
    """With SCREENSHOTS set to a folder, save what the page looks like, for a person to judge."""
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"{name}.png"))


class Server(NamedTuple):
    url: str  # as the terminal shows it to a learner
    workspace: Path
    settings: Path
    environment: dict[str, str]  # for a command that is typed beside it

    def set(self, plugin, **values):
        path = self.settings / "@jupyterlab" / f"{plugin}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values), encoding="utf-8")


@contextmanager
def run_lab(folder):
    """Run `groundup lab` on replay alone, with nothing of the user's own Jupyter settings or course state."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("GROUNDUP_", "JUPYTER"))}
    places = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "JUPYTERLAB_SETTINGS_DIR", "IPYTHONDIR")
    environment |= {name: str(folder / name.lower()) for name in places} | {"GROUNDUP_REPLAY": "only"}
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        f"--port={port}",
        "--LabApp.extension_manager=readonly",
        "--expose-app-in-browser",
    ]
    command = [sys.executable, "-m", "groundup", "lab", str(folder / "course"), *options]
    log = folder / "lab.log"
    with log.open("wb") as output:
        process = psutil.Popen(
            command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, stdout=output, stderr=output
        )
    try:
        yield Server(_address(process, log), folder / "course", folder / "jupyterlab_settings_dir", environment)
    finally:
        _stop(process)


def _address(process, log):
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        with suppress(psutil.TimeoutExpired):
            process.wait(0.1)
            break
        if found := re.search(r"(http://127\.0\.0\.1:(\d+)/\S*token=\w+)\s", log.read_text("utf-8", "replace")):
            with suppress(OSError), socket.create_connection(("127.0.0.1", int(found[2]))):
                return found[1]
    raise AssertionError(f"groundup lab did not start:\n{log.read_text('utf-8', 'replace')}")


def _stop(process):
    with suppress(psutil.NoSuchProcess):
        family = [process, *process.children(recursive=True)]
        process.terminate()
        # On Windows that ends the one process, and nothing passes it on.
        for survivor in psutil.wait_procs(family, timeout=0 if os.name == "nt" else 10)[1]:
            with suppress(psutil.NoSuchProcess):
                survivor.kill()


class Lab:
    """One browser tab. `problems` collects its console errors, and its requests to anywhere but the server."""

    def __init__(self, browser, server, height=900):
        self.server, self.problems = server, []
        self.page = page = browser.new_page()
        page.set_viewport_size({"width": 1280, "height": height})
        page.set_default_timeout(1000 * PATIENCE)
        page.on("console", self._note_error)
        page.on("pageerror", lambda error: self.problems.append(f"{error} {error.stack}"))
        page.on("request", self._note_outsider)
        page.on("websocket", self._note_outsider)

    def _note_error(self, line):
        # Each tab polls the list of kernels, and Jupyter Server fails to list one that is in the instant of starting.
        polled_too_soon = urlsplit(line.location["url"]).path == "/api/kernels" and "status of 500" in line.text
        if line.type == "error" and not polled_too_soon:
            self.problems.append(f"{line.text} {line.location}")

    def _note_outsider(self, request):
        address = urlsplit(request.url)
        if address.scheme not in ("data", "blob") and address.netloc != urlsplit(self.server.url).netloc:
            self.problems.append(f"a request to {request.url}")

    def open(self, path):
        """Open a notebook alone, in a layout of its own."""
        address = urlsplit(self.server.url)
        self.page.goto(f"http://{address.netloc}/lab/workspaces/{Path(path).stem}/tree/{path}?{address.query}")
        self.wait_for(path)

    def wait_for(self, path):
        """Wait for a notebook to be in front and ready, and make it the one that the other methods use."""
        tab = self.page.locator("#jp-main-dock-panel .lm-TabBar-tab.jp-mod-current")
        expect(tab).to_have_text(Path(path).name)
        self.notebook = self.page.locator(f'[id="{tab.get_attribute("data-id")}"]')
        expect(self.page.locator("#jupyterlab-splash")).to_have_count(0)
        self.wait_until_idle()

    def wait_until_idle(self):
        # Until a notebook has its kernel, it claims to be idle and ignores Shift+Enter.
        expect(self.notebook.locator(".jp-Toolbar-kernelName")).to_contain_text("Python")
        expect(self.page.locator("#jp-main-statusbar")).to_contain_text("| Idle")
        expect(self.notebook.locator(".jp-Notebook-ExecutionIndicator")).to_have_attribute("data-status", "idle")

    def menu(self, *titles):
        self.page.locator(".lm-MenuBar-itemLabel").get_by_text(titles[0], exact=True).click()
        for title in titles[1:]:
            self.page.locator(".lm-Menu-itemLabel").get_by_text(title, exact=True).click()

    def keep_pictures(self, name):
        """Save the page in both themes, if pictures are wanted."""
        for theme in ("Dark", "Light") if os.environ.get("SCREENSHOTS") else ():
            self.menu("Settings", "Theme", f"JupyterLab {theme}")
            expect(self.page.locator("body")).to_have_attribute("data-jp-theme-name", f"JupyterLab {theme}")
            expect(self.page.locator("#jupyterlab-splash")).to_have_count(0)
            keep_picture(self.page, f"{name} {theme}")

    def file(self, name):
        """Return a row of the file browser."""
        return self.page.locator(".jp-DirListing-item").filter(has=self.page.get_by_text(name, exact=True))

    def save(self):
        """Save the file in front. JupyterLab's last step is to ask for a checkpoint."""
        with self.page.expect_response(lambda reply: reply.request.method == "POST" and "/checkpoints" in reply.url):
            self.page.keyboard.press("ControlOrMeta+s")
        expect(self.page.locator(".lm-TabBar-tab.jp-mod-current.jp-mod-dirty")).to_have_count(0)

    def cell(self, code):
        """Return the first code cell that holds this text."""
        return self.notebook.locator(".jp-CodeCell", has=self.page.locator(".jp-InputArea", has_text=code)).first

    def output(self, code):
        return self.cell(code).locator(".jp-OutputArea").first

    def run(self, code, typed=None):
        """Press Shift+Enter in the cell that holds this text, after typing over its last line if asked."""
        prompt = self.cell(code).locator(".jp-InputPrompt")
        before = prompt.text_content()
        if typed is None:
            prompt.click()
        else:
            self.cell(code).locator(".cm-line").last.click()
            for key in ("End", "Shift+Home", "Delete"):
                self.page.keyboard.press(key)
            self.page.keyboard.type(typed)
        self.page.keyboard.press("Shift+Enter")
        expect(prompt).to_have_text(re.compile(rf"^(?!{re.escape(before)})\[\d+\]:"))
        return self.output(code)

    def restart_kernel(self):
        self.menu("Kernel", "Restart Kernel and Clear Outputs of All Cells…")
        with self.page.expect_response(re.compile("/restart")):
            self.page.locator(".jp-Dialog .jp-mod-accept").click()
        expect(self.notebook.locator(".jp-OutputArea-child")).to_have_count(0)
        self.wait_until_idle()
