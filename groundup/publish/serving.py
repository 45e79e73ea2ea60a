"""Serve an exported site to a room. Python's own server is not enough: it queues five connections, and Windows can
make it give a script the wrong type."""

import asyncio
import mimetypes
import socket
from pathlib import Path

import psutil
from tornado.web import Application, HTTPError, StaticFileHandler

from groundup.publish.folder import written_before
from groundup.state.errors import GroundupError

TYPES = {".js": "text/javascript", ".mjs": "text/javascript", ".css": "text/css", ".wasm": "application/wasm"}
EVERYWHERE = "0.0.0.0"


class SiteFiles(StaticFileHandler):
    """Only what the export wrote: anything else in the folder is the teacher's own."""

    def validate_absolute_path(self, root: str, absolute_path: str) -> str | None:
        found = super().validate_absolute_path(root, absolute_path)
        if found and Path(found) not in self.settings["exported"]:
            raise HTTPError(404)
        return found

    def set_extra_headers(self, _path: str) -> None:
        self.set_header("Cache-Control", "no-cache")  # a browser keeps its copy, and asks whether that is the newest


def serve(folder: Path, ip: str, port: int) -> None:
    """Serve until Ctrl-C."""
    for suffix, kind in TYPES.items():
        mimetypes.add_type(kind, suffix)
    site = Application(
        [(r"/(.*)", SiteFiles, {"path": str(folder), "default_filename": "index.html"})],
        exported={folder / name for name, _ in written_before(folder)},
        log_function=lambda _request: None,
    )
    try:
        asyncio.run(_run(site, ip, port))
    except KeyboardInterrupt:
        print("Stopped. Each learner's work is still in their own browser.")


async def _run(site: Application, ip: str, port: int) -> None:
    try:
        site.listen(port, ip, backlog=1024)
    except (OSError, OverflowError) as error:
        raise GroundupError(
            f"The site is ready, but cannot be served on port {port} of {ip} ({error}). Stop any other server on that "
            "port, or choose another with --port."
        ) from None
    links = "".join(f"\n  http://{address}:{port}/" for address in (_addresses() if ip == EVERYWHERE else [ip]))
    print(f"Anyone on this network can now open the course. To stop, press Ctrl-C.{links}")
    print("A browser keeps work for one address, so give the room the same one each day.", flush=True)
    await asyncio.Event().wait()


def _addresses() -> list[str]:
    found = [each.address for card in psutil.net_if_addrs().values() for each in card if each.family == socket.AF_INET]
    return [address for address in found if not address.startswith(("127.", "169.254."))] or ["127.0.0.1"]
