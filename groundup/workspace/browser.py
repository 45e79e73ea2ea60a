"""All that differs in a browser, where Python has no disk, thread, process, model or prompt.

The browser edition's kernel loads this IPython extension first. publish/assets/extension is the page's half.
"""

import asyncio
import builtins
import getpass
import json
import os
import secrets
import sys
import warnings
from collections.abc import Mapping
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

import groundup
from groundup import models
from groundup.checks import misses, runner
from groundup.models.replay import recordings
from groundup.reference.given import sandbox
from groundup.state import extras, store
from groundup.state.errors import GroundupError
from groundup.state.notices import after_this_cell, notice
from groundup.state.paths import STATE_FOLDER
from groundup.views import chat
from groundup.workspace import kernel

HOME = Path("/home/pyodide", STATE_FOLDER)
NOTEBOOK = HOME.with_name(".notebook.json")
NO_MODEL = (
    "A browser has only the recordings: anything new needs the installed course.\n"
    "Go on to the next cell. If Run All stops here, undo your change to this one, or delete it."
)
OFFER = (
    "Your version of {} passes, but differs from the recorded one. {} "
    "That helps with the lesson's own questions. A new one has no recording either way."
)
CANNOT_INSTALL = ("ModuleNotFoundError", "PiplitePyPIDisabled")
NO_PACKAGE = "The browser edition has Python, numpy and the course. Any other package needs the installed course."


def load_ipython_extension(shell: Any) -> None:
    os.environ.update(GROUNDUP_HOME=str(HOME), GROUNDUP_REPLAY="only", JPY_SESSION_NAME=str(NOTEBOOK))
    recordings.instead_of_live = NO_MODEL
    sandbox.recorded_result = _recorded_program
    models.embedder_folder = lambda: "recorded"
    _stand_in_for("sentence_transformers", SentenceTransformer=RecordedEmbedder)
    _stand_in_for("huggingface_hub", try_to_load_from_cache=lambda *_, **__: None)  # no model is on disk
    vars(groundup)["choose_model"] = _no_form
    warnings.filterwarnings("ignore", "only soft file lock")  # no two kernels share a file
    from groundup.workspace import contents  # which would give that warning

    contents.marks_what_needs_install = True
    extras.instead_of_pip = NO_PACKAGE
    chat.use_thread = False
    runner.SECONDS_PER_CASE = 5.0  # Python is slower here, and its processor time is only the clock
    shell.get_parent = shell.kernel.get_parent
    shell.kernel.run = Page(shell).run
    kernel.load_ipython_extension(shell)


class Page:
    """The page that started this kernel. It keeps the learner's state, and can put a question to them."""

    def __init__(self, shell: Any) -> None:
        import js
        from pyodide.ffi import create_proxy

        self._shell, self._run = shell, shell.kernel.run
        self._waiting: dict[str, asyncio.Future[Any]] = {}
        self._known: dict[str, Any] = {}  # the state, as the page last gave it
        self._is_listening, self._offer = True, ""
        self._channel = js.BroadcastChannel.new(os.environ["GROUNDUP_PAGE"])
        self._channel.onmessage = create_proxy(self._hear)
        store.observers.append(self._keep)
        misses.offer_reference = self._note_offer

    async def run(self, code: str) -> dict[str, Any]:
        """Run a cell on the newest state. No cell can wait for an answer, so the reference is offered after it."""
        now = await self._ask("begin", client=self._shell.get_parent()["header"]["session"])
        self._take(now["state"])
        NOTEBOOK.write_text(json.dumps({"cells": now["cells"]}) if now["cells"] else "", encoding="utf-8")
        builtins.input = getpass.getpass = _no_prompt  # JupyterLite sets its own for each cell, and they need https
        self._offer = ""
        result = await self._run(code)
        if self._offer and await self._ask("confirm", title=misses.NO_RECORDING, question=self._offer):
            self._shell.execution_count -= 1
            misses.begin_again()
            result = await self._run(code)
        if any(kind in result.get("ename", "") for kind in CANNOT_INSTALL) and "'groundup" not in result["evalue"]:
            result["traceback"] = [result["evalue"], NO_PACKAGE]
        return result

    def _note_offer(self, shell: Any, names: list[str]) -> None:
        self._offer = OFFER.format(", ".join(names), misses.OFFER)

    def _keep(self, changed: store.KeyValueStore, entries: Mapping[str, Any]) -> None:
        if self._is_listening and changed.path.parent == HOME:
            self._known.pop(changed.name, None)
            self._channel.postMessage(json.dumps({"request": "put", "store": changed.name, "entries": entries}))

    def _take(self, state: dict[str, Any]) -> None:
        self._is_listening = False
        try:
            for name, entries in state.items():
                if entries != self._known.get(name):
                    store.KeyValueStore(Path(name).name).put_many(entries)
        finally:
            self._known, self._is_listening = state, True

    async def _ask(self, request: str, **details: str) -> Any:
        self._waiting[number := secrets.token_hex(8)] = answer = asyncio.get_running_loop().create_future()
        self._channel.postMessage(json.dumps({"id": number, "request": request, **details}))
        return await answer

    def _hear(self, event: Any) -> None:
        message = json.loads(event.data)
        if "request" not in message and (answer := self._waiting.pop(message["id"], None)):
            answer.set_result(message["answer"])


class RecordedEmbedder:
    """Stands for sentence-transformers in lesson 03."""

    def __init__(self, *_: object, **__: object) -> None:
        pass

    def encode(self, texts: Any, **_: object) -> Any:
        vectors = models.embed(texts)
        after_this_cell(_label_vectors)
        return vectors


class NoPrompt(GroundupError, RuntimeError):
    """A RuntimeError is how a kernel says that nobody can be asked."""


def _stand_in_for(library: str, **names: object) -> None:
    sys.modules[library] = ModuleType(library)
    vars(sys.modules[library]).update(names)


def _recorded_program(key: str) -> sandbox.Finished:
    if not (found := recordings.shipped("programs").get(key)):
        raise recordings.no_recording("This code was never run for the course, so it has no recorded result.")
    after_this_cell(_label_programs)
    return sandbox.Finished(found["output"], found["problem"])


def _label_programs() -> None:
    notice("↺ A browser cannot start a process, so this is the recorded result of a real run of the same code.")


def _label_vectors() -> None:
    notice("↺ A browser cannot load sentence-transformers, so this is the vector that it gave in a real run.")


def _no_form() -> None:
    notice(
        "In a browser, every reply is a recording, and no key is asked for. The installed course can use other models."
    )


def _no_prompt(*_: object, **__: object) -> NoReturn:
    raise NoPrompt("A cell cannot ask for input in the browser edition. Put the value in a variable.")
