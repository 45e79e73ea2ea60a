"""Run checks in a child process, so that one that crashes, hangs or prints cannot spoil the report."""

import multiprocessing
import os
from collections.abc import Callable, Iterable
from typing import Any

from groundup.state.errors import GroundupError
from groundup.workspace.doctor.findings import Finding, cause, refusal

PATIENCE = 300.0  # seconds for one check: a virus scanner can make a first import very slow

Check = Callable[..., Iterable[Finding]]


class Unfinished(Exception):
    """A check gave no result. The text says why."""


class Worker:
    """One child serves check after check, and is replaced when it dies."""

    def __init__(self) -> None:
        self._child: Any = None
        self._pipe: Any = None

    def run(self, check: Check, *arguments: object, patience: float = PATIENCE) -> list[Finding]:
        if self._child is None:
            self._start()
        try:
            self._pipe.send((check, arguments))
            if not self._pipe.poll(patience):
                self.close()
                raise Unfinished(f"it was still running after {patience:g} seconds")
            result = self._pipe.recv()
        except (EOFError, OSError):
            self._child.join(5)
            status = self._child.exitcode
            self.close()
            raise Unfinished(f"Python crashed, with status {status}") from None
        if isinstance(result, str):
            raise Unfinished(result)
        return list(result)

    def close(self) -> None:
        if self._child is not None:
            self._child.kill()
            self._child.join()
            self._pipe.close()
            self._child = None

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        child = context.Process(target=_serve, args=(theirs,), daemon=True)
        # multiprocessing starts a process of its own too, whose warnings would show a path in the home folder.
        stderr = os.dup(2)
        try:
            _silence(2)
            child.start()
        finally:
            os.dup2(stderr, 2)
            os.close(stderr)
        theirs.close()
        self._child = child


def _silence(*streams: int) -> None:
    with open(os.devnull, "wb") as nowhere:
        for stream in streams:
            os.dup2(nowhere.fileno(), stream)


def _serve(pipe: Any) -> None:
    _silence(1, 2)  # what a library prints has not been searched for secrets
    os.environ["HF_HUB_OFFLINE"] = "1"  # whatever a check loads, nothing is downloaded
    while True:
        check, arguments = pipe.recv()
        findings: list[Finding] = []
        try:
            findings.extend(check(*arguments))
        except GroundupError as error:
            findings.append(refusal(error))
        except Exception as error:
            pipe.send(cause(error))
            continue
        pipe.send(findings)
