"""Serve an exported site as a static host would, and use the browser edition's own controls."""

import json
import re
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple

from lab_driver import LAPTOP, Lab
from playwright.sync_api import expect

from groundup.publish.lite import address_of

# A browser looks for an icon; JupyterLab tries a picture's path before it resolves it, any path in an error, and
# the site's list of a folder that the learner made.
ASKED_IN_VAIN = re.compile(r"\d/favicon.ico|/lite/notebooks/figures/|/api/(resolvePath|contents/.+/all.json)")
CELLS = "jupyterapp.shell.currentWidget.context.model.toJSON().cells.filter((cell) => cell.cell_type === 'code')"


class Site(NamedTuple):
    url: str
    folder: Path
    sent: list[int]  # the size of each file that was served


@contextmanager
def static_host(folder):
    """Serve a folder under a sub-path, over plain http, with no compression and no special headers."""
    sent = []

    class Files(SimpleHTTPRequestHandler):
        extensions_map = {".js": "text/javascript", ".mjs": "text/javascript", ".wasm": "application/wasm"}

        def send_header(self, name, value):
            sent.extend([int(value)] if name == "Content-Length" else [])
            super().send_header(name, value)

        def log_message(self, *_arguments):
            pass

    class Host(ThreadingHTTPServer):
        request_queue_size = 128

    with Host(("127.0.0.1", 0), partial(Files, directory=folder.parent)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield Site(f"http://{LAPTOP}:{server.server_port}/{folder.name}/", folder, sent)
        server.shutdown()


class Lite(Lab):
    def _note_error(self, line):
        if not ("status of 404" in line.text and ASKED_IN_VAIN.search(line.location["url"])):
            super()._note_error(line)

    def open(self, path):
        self.page.goto(self.server.url + address_of(path))
        self.wait_for(path)
        return self

    def reload(self, path):
        self.wait_until_saved()
        self.page.reload()
        self.wait_for(path)

    def wait_until_saved(self):
        expect(self.page.locator(".lm-TabBar-tab.jp-mod-dirty")).to_have_count(0)

    def cells(self):
        return self.page.evaluate(CELLS)

    def run_all(self):
        """Return the code cells, when they have all run or one has failed."""
        self.page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells').catch(() => {})")
        return self.page.evaluate(CELLS)

    def start(self, code):
        """Add a cell at the end, and start it."""
        self.page.evaluate(
            """(source) => {
                const { content } = jupyterapp.shell.currentWidget;
                content.model.sharedModel.addCell({ cell_type: "code", source, metadata: { trusted: true } });
                content.deselectAll();
                content.activeCellIndex = content.widgets.length - 1;
                content.scrollToItem(content.activeCellIndex);
                window.running = jupyterapp.commands.execute("notebook:run-cell").catch(() => {});
            }""",
            code,
        )

    def result(self):
        self.page.evaluate("running")
        return text_of(self.cells()[-1])

    def add(self, code):
        """Run some code in a new cell, and return its output as text."""
        self.start(code)
        return self.result()

    def answer(self, button):
        self.page.locator(".jp-Dialog").get_by_role("button", name=button, exact=True).click()

    def download(self, folder, name=""):
        self.menu("Course", "Download My Work…")
        self.page.locator(".jp-Dialog input").fill(name)
        with self.page.expect_download() as download:
            self.answer("Download")
        download.value.save_as(path := folder / download.value.suggested_filename)
        return path

    def load(self, file):
        with self.page.expect_file_chooser() as chooser:
            self.menu("Course", "Load My Work…")
        chooser.value.set_files(file)
        return self.page.locator(".jp-Dialog")


def text_of(cell, kinds=("text/plain", "text/markdown")):
    def shown(output):
        data = output.get("data", {})
        text = output.get("text") or next((data[kind] for kind in kinds if kind in data), "")
        return "\n".join(output["traceback"]) if "traceback" in output else "".join(text)

    return "\n".join(filter(None, (shown(output).strip() for output in cell["outputs"])))


def solution_cells(path):
    return [cell for cell in json.loads(path.read_bytes())["cells"] if cell["cell_type"] == "code"]
