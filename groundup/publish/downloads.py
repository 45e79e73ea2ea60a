"""Download what the browser edition is made of: Pyodide from npm, and wheels from PyPI. Each is pinned by its hash."""

import base64
import hashlib
import os
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path

from groundup.models.request import digest
from groundup.publish.tool import ASSETS
from groundup.state.errors import GroundupError
from groundup.state.notices import notice
from groundup.workspace.installer import installer, run_pip

WHEELS = ASSETS / "wheels.txt"
PLATFORM = ["--python-version=3.14", "--platform=pyemscripten_2026_0_wasm32", "--ignore-requires-python"]
NPM = "https://registry.npmjs.org"
PYODIDE = "pyodide-314.0.8.tgz"
PYODIDE_SHA512 = "74Wq1kXOC+CCEzAfxuRAO701nAcCMLjf8NrwvWpu8S41dVMXwXmLQ05dYB+F4e46AdnGo0oq7YHSVUpHsoarLQ=="
WITHOUT = "For the pages alone, add --pages-only."


def downloads() -> Path:
    """Return a folder of them all. It is kept, so that only the first export needs a connection."""
    pins = digest([WHEELS.read_text(encoding="utf-8"), PYODIDE_SHA512])
    folder = user_cache_path("groundup", appauthor=False, ensure_exists=True) / f"browser-{pins}"
    if not folder.is_dir():
        notice("Downloading Python for the browser (20 MB). This happens once.")
        with TemporaryDirectory(dir=folder.parent) as scratch:
            _wheels(whole := Path(scratch, "whole"))
            (whole / PYODIDE).write_bytes(_pyodide())
            with suppress(OSError):  # another export got there first
                whole.rename(folder)
    return folder


def _wheels(folder: Path) -> None:
    run = run_pip("download", *PLATFORM, "--only-binary=:all:", "--requirement", WHEELS, "--dest", folder)
    if run.returncode:
        why = installer().why_pip_failed(run.stderr, no_build="Get the newest course")
        raise GroundupError(f"The browser's packages could not be downloaded: {why}, then try again. {WITHOUT}")


def _pyodide() -> bytes:
    import httpx

    registry = (os.environ.get("NPM_CONFIG_REGISTRY") or NPM).rstrip("/")
    advice = f"Check your connection and any proxy, or name a mirror of npm in NPM_CONFIG_REGISTRY. {WITHOUT}"
    try:
        reply = httpx.get(f"{registry}/pyodide/-/{PYODIDE}", follow_redirects=True, timeout=60)
        data = reply.raise_for_status().content
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise GroundupError(f"Pyodide could not be downloaded ({type(error).__name__}). {advice}") from None
    if hashlib.sha512(data).digest() != base64.b64decode(PYODIDE_SHA512):
        raise GroundupError(f"What arrived in place of {PYODIDE} is damaged, or is another file. {advice}")
    return data
