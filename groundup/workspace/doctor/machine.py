"""Python, the disk, memory and the processor."""

import os
import platform
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from groundup.state.errors import GroundupError
from groundup.state.paths import home
from groundup.workspace.doctor.findings import Finding, note, ok, problem, size
from groundup.workspace.installer import installer

LEAST_DISK = 200e6  # notebooks, state and the embedder
LEAST_MEMORY = 1.5e9  # JupyterLab, and a kernel with the embedder
CHAT_MEMORY = 4e9
CONTAINER_LIMITS = (Path("/sys/fs/cgroup/memory.max"), Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"))
NEW_PYTHON = "Install 64-bit Python 3.14 from python.org, delete .venv, and run `python start.py` with it."


def python() -> Iterator[Finding]:
    yield ok(f"{platform.python_version()} on {platform.system()} {platform.machine()}, at {sys.executable}")
    yield from _support()
    for module in ("sqlite3", "ssl", "ctypes"):
        try:
            import_module(module)
        except ImportError:
            yield problem(f"This Python was built without {module}.", NEW_PYTHON)


def _support() -> Iterator[Finding]:
    """What start.py would refuse. With torch there all the same, the checks that follow show whether it works."""
    try:
        start = installer()
    except OSError:
        yield problem("The course's start.py is missing.", "Download or install the course again.")
        return
    computer = start.this_computer()
    for cause, fix in start.obstacles(computer) + start.long_path(computer, Path(sys.prefix)):
        if find_spec("torch"):
            yield note(f"{cause} PyTorch is installed all the same.", f"If a check below fails: {fix}")
        else:
            yield problem(cause, fix)


def disk() -> Iterator[Finding]:
    state = home().absolute()
    folder = nearest_existing(state)  # the state folder is not made here, where it might hide the real one
    try:
        with tempfile.TemporaryFile(dir=folder) as file:
            file.write(b"test")
    except OSError as error:
        yield problem(
            f"Your progress cannot be saved in {state} ({error.strerror}).",
            "Work in a folder that you can write to, or set GROUNDUP_HOME to one.",
        )
        return
    free = shutil.disk_usage(folder).free
    if free < LEAST_DISK:
        yield problem(f"Only {size(free)} is free in {folder}.", f"Free at least {size(LEAST_DISK)} on that disk.")
    else:
        yield ok(f"{size(free)} free. Your progress goes in {state}")


def nearest_existing(path: Path) -> Path:
    return next(folder for folder in (path, *path.absolute().parents) if os.path.exists(folder))


def memory() -> Iterator[Finding]:
    total, free = memory_bytes()
    detail = f"{size(free)} free, of {size(total)}."
    if total < LEAST_MEMORY:
        yield problem(detail, f"The course needs {size(LEAST_MEMORY)}. Use a larger machine, or a JupyterHub.")
    elif free < CHAT_MEMORY:
        yield note(
            f"{detail} That is enough to replay, but the default chat model needs {size(CHAT_MEMORY)} to run.",
            "For live replies, close other programs, or use a server: see provider_setup.md.",
        )
    else:
        yield ok(detail)


def memory_bytes() -> tuple[int, int]:
    """Return the total and the free memory, within the limit of a container or a hub where there is one."""
    import psutil

    machine = psutil.virtual_memory()
    limits = [os.environ.get("MEM_LIMIT", "")]  # JupyterHub's
    for path in CONTAINER_LIMITS:
        with suppress(OSError):
            limits.append(path.read_text(encoding="utf-8").strip())
    total = min([machine.total, *(int(limit) for limit in limits if limit.isdecimal())])
    return total, min(machine.available, total)


def processor() -> Iterator[Finding]:
    from groundup.models.local.device import device, device_setting

    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    place = {"cuda": "an NVIDIA GPU", "mps": "Apple's GPU", "cpu": "the processor"}[device()]
    why = ", because GROUNDUP_DEVICE is cpu" if device_setting() == "cpu" else ""
    detail = f"{'1 core' if cores == 1 else f'{cores} cores'}. The embedder runs on {place}{why}."
    yield Finding("ok", detail, "" if device() == "cpu" else "If a model fails there, put GROUNDUP_DEVICE=cpu in .env.")


def engine() -> Iterator[Finding]:
    from groundup.models.llama_binding import binding
    from groundup.models.local.device import device_setting

    try:
        llama_cpp = binding()
    except GroundupError as error:
        yield note(str(error))
        return
    devices = llama_cpp.get_device_info() if device_setting() == "auto" else []
    gpus = [each["description"] for each in devices if each["type"].name.endswith("GPU")]
    yield ok(f"llama.cpp loads, and runs the chat model on {gpus[0] if gpus else 'the processor'}.")
