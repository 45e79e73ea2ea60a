"""Run a check in a child process, so that one that crashes, hangs or prints cannot spoil the report."""

import os
from collections.abc import Callable, Iterable

from groundup.state.errors import GroundupError
from groundup.state.processes import Limits, Stopped, Worker
from groundup.workspace.doctor.findings import Finding, cause, refusal

PATIENCE = 300.0  # seconds for one check: a virus scanner can make a first import very slow

Check = Callable[..., Iterable[Finding]]


class Unfinished(Exception):
    """A check gave no result. The text says why."""


def run_check(worker: Worker, check: Check, *arguments: object, patience: float = PATIENCE) -> list[Finding]:
    try:
        result: list[Finding] | str = worker.call(Limits(patience), _findings_or_cause, check, *arguments)
    except Stopped as stopped:
        result = str(stopped)
    if isinstance(result, str):
        raise Unfinished(result)
    return result


def _findings_or_cause(check: Check, *arguments: object) -> list[Finding] | str:
    os.environ["HF_HUB_OFFLINE"] = "1"  # whatever a check loads, nothing is downloaded
    findings: list[Finding] = []
    try:
        findings.extend(check(*arguments))
    except GroundupError as error:
        findings.append(refusal(error))
    except Exception as error:
        return cause(error)
    return findings
