"""Load llama.cpp, or say why this computer cannot."""

import ctypes
import platform
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from groundup.state.errors import GroundupError

SYSTEM_NEEDS = {
    "linux": "It needs the system's OpenMP library: `sudo apt install libgomp1`, or `sudo dnf install libgomp`. ",
    "win32": "It needs Microsoft's Visual C++ runtime. ",
}


def binding() -> Any:
    """Return llama.cpp. On a processor that it was not built for, it would kill the kernel with no message."""
    from numpy._core._multiarray_umath import __cpu_features__

    instead = "The course's own questions still replay. For your own, choose a server: see provider_setup.md."
    if platform.machine().lower() in ("x86_64", "amd64") and not __cpu_features__["AVX2"]:
        raise GroundupError(f"The local model needs a processor with AVX2, and this one has none. {instead}")
    try:
        _load_openmp()
        import xllamacpp
    except ModuleNotFoundError:
        raise GroundupError(f"llama.cpp is not installed. Run `python start.py` to install it. {instead}") from None
    except (ImportError, OSError) as error:
        needs = SYSTEM_NEEDS.get(sys.platform, "")
        raise GroundupError(
            f"llama.cpp does not load ({error}). {needs}If it is damaged, delete the course's .venv folder, and run "
            f"`python start.py`. {instead}"
        ) from None
    return xllamacpp


def _load_openmp() -> None:
    """llama.cpp needs libgomp, which a fresh Ubuntu lacks. torch brings one, which loads without the rest of torch."""
    if sys.platform == "linux" and (torch := find_spec("torch")) and torch.origin:
        for library in Path(torch.origin).parent.glob("lib/libgomp.so.1"):
            ctypes.CDLL(str(library))
