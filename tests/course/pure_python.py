"""Run a solution's cells as a browser's Python would have to: with no thread, no process, and little that is compiled.

python pure_python.py NOTEBOOK
"""

import json
import re
import sys
import threading
from importlib.machinery import ExtensionFileLoader

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

COMPILED = {"numpy", "rpds"}
SHOWS_THE_EMBEDDER = re.compile(r"(?i)sentence_?transformer|\bminilm\b")  # these cells are passed over
RUNS_A_MODELS_CODE = re.compile(r"verify_code[(,]|run_python\(")  # and these may use anything
STARTS_A_PROCESS = {"subprocess.Popen", "os.fork", "os.posix_spawn", "os.system"}

used, exempt = [], False


def refuse(what):
    if not exempt:
        used.append(what)
        raise RuntimeError(f"A core lesson may not use {what}.")


def create_module(loader, spec, create=ExtensionFileLoader.create_module):
    is_pythons_own = "site-packages" not in spec.origin and spec.origin.startswith(sys.base_prefix)
    if spec.name.partition(".")[0] not in COMPILED and not is_pythons_own and not exempt:
        raise ImportError(f"{spec.name} is compiled.")  # a library may have a way round that
    return create(loader, spec)


def main(notebook):
    global exempt
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}), colors="nocolor")
    ExtensionFileLoader.create_module = create_module
    threading.Thread.start = lambda _: refuse("a thread")
    sys.addaudithook(lambda event, _: event in STARTS_A_PROCESS and refuse("a child process"))
    with open(notebook, encoding="utf-8") as file:
        cells = ["".join(cell["source"]) for cell in json.load(file)["cells"] if cell["cell_type"] == "code"]
    for source in cells:
        exempt = bool(RUNS_A_MODELS_CODE.search(source))
        for name in [name for name in sys.modules if name.partition(".")[0] == "psutil"]:
            del sys.modules[name]  # IPython or an exempt cell has loaded it
        if not SHOWS_THE_EMBEDDER.search(source) and (not shell.run_cell(source).success or used):
            sys.exit(f"This cell failed {used or ''}:\n{source}")


if __name__ == "__main__":
    main(sys.argv[1])
