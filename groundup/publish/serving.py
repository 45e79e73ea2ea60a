"""Serve an exported site to a room. Python's own server queues only five connections, and compresses nothing."""

import asyncio
import gzip
import mimetypes
import socket
from functools import cache
from pathlib import Path

import psutil
from tornado.web import Application, HTTPError, RequestHandler

from groundup.publish.folder import written_before
from groundup.state.errors import GroundupError

TYPES = mimetypes.MimeTypes()  # Python's own list: that of Windows can give a script the wrong type
EVERYWHERE = "0.0.0.0"

compressed = cache(gzip.compress)


class SiteFile(RequestHandler):
    def get(self, name: str) -> None:
        name += "index.html" * (name[-1:] in ("", "/"))
        if (content := self.settings["files"].get(name)) is None:
            raise HTTPError(404)
        self.set_header("Content-Type", TYPES.guess_type(name)[0] or "application/octet-stream")
        self.set_header("Cache-Control", "no-cache")  # a browser keeps its copy, and asks whether that is the newest
        self.set_header("Vary", "Accept-Encoding")
        if "gzip" in self.request.headers.get("Accept-Encoding", ""):
            self.set_header("Content-Encoding", "gzip")
            content = compressed(content, 6)
        self.write(content)


def serve(folder: Path, ip: str, port: int) -> None:
    """Serve what the export wrote, until Ctrl-C. Anything else in the folder is the teacher's own."""
    files = {name: (folder / name).read_bytes() for name, _ in written_before(folder)}
    site = Application([(r"/(.*)", SiteFile)], files=files, log_function=lambda _request: None)
    try:
        asyncio.run(_run(site, ip, port))
    except KeyboardInterrupt:
        print("Stopped. Learners' work is in their browsers. They can reach it when this address is served again.")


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
    advice = "Before you stop, have everyone choose Course > Download My Work."
    print(f"A browser keeps work for one address. {advice}", flush=True)
    await asyncio.Event().wait()


def _addresses() -> list[str]:
    found = [each.address for card in psutil.net_if_addrs().values() for each in card if each.family == socket.AF_INET]
    return [address for address in found if not address.startswith(("127.", "169.254."))] or ["127.0.0.1"]
