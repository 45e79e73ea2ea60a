"""Run a site builder on some files, away from the user's own."""

import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path

from groundup.state.errors import GroundupError
from groundup.state.extras import require_extra

ASSETS = Path(__file__).resolve().parent / "assets"


def built_by(command: list[str], sources: Mapping[str, str | bytes]) -> dict[str, bytes]:
    """Run a Python module in a folder of the sources, and return the files that it wrote under `site`."""
    require_extra("site")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        for name, content in sources.items():
            Path(scratch, name).parent.mkdir(parents=True, exist_ok=True)
            Path(scratch, name).write_bytes(content.encode() if isinstance(content, str) else content)
        whole = [sys.executable, "-X", "utf8", "-m", *command]
        run = subprocess.run(whole, cwd=scratch, capture_output=True, encoding="utf-8", errors="replace")
        if run.returncode:
            raise GroundupError(f"{command[0]} failed, and nothing was changed. It said:\n{run.stdout}{run.stderr}")
        return files_in(Path(scratch, "site"), "**/*")


def files_in(folder: Path, pattern: str) -> dict[str, bytes]:
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.glob(pattern) if path.is_file()}
