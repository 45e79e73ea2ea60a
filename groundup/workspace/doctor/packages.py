"""Is every package that the course needs there, in a version that fits, and does it load?"""

import re
import sys
import traceback
from collections.abc import Iterator
from functools import cache
from importlib import import_module, metadata
from pathlib import Path

from groundup.state.processes import Worker
from groundup.workspace.doctor.findings import Finding, cause, ok, problem
from groundup.workspace.doctor.worker import Unfinished, run_check

SLOW_TO_LOAD = ("sentence-transformers", "transformers")
ENGINE = "xllamacpp"  # the check of the processor loads it, if the processor can
SHOWN = ("groundup", "jupyterlab", "torch", "transformers", ENGINE)
CPU_INDEX = "https://download.pytorch.org/whl/cpu"

_owners = cache(metadata.packages_distributions)


def examine(worker: Worker, quick: bool) -> Iterator[Finding]:
    try:
        requirements = [line for line in metadata.requires("groundup") or [] if "extra ==" not in line]
    except metadata.PackageNotFoundError:
        yield problem("Groundup is not installed for this Python.", "In the course's folder, run `python start.py`.")
        return
    reported: list[Finding] = []
    for requirement in requirements:
        name = _name(requirement)
        load = name != ENGINE and not (quick and name in SLOW_TO_LOAD)
        try:
            faults = run_check(worker, one_package, requirement, load)
        except Unfinished as why:
            faults = [problem(f"{name} does not load ({why}).", reinstall_advice(requirement))]
        yield from (fault for fault in faults if fault not in reported)
        reported += faults
    if not reported:
        versions = ", ".join(f"{name} {metadata.version(name)}" for name in SHOWN)
        yield ok(f"All {len(requirements)} are installed: {versions}.")


def one_package(requirement: str, load: bool) -> Iterator[Finding]:
    """Yield what is wrong with a package, if anything."""
    from packaging.requirements import Requirement

    wanted = Requirement(requirement)
    if wanted.marker and not wanted.marker.evaluate():
        return
    try:
        package = metadata.distribution(wanted.name)
    except metadata.PackageNotFoundError:
        yield problem(f"{wanted.name} is not installed.", reinstall_advice(requirement))
        return
    if not wanted.specifier.contains(package.version, prereleases=True):
        detail = f"{wanted.name} is at {package.version}, and the course needs {wanted.specifier}."
        yield problem(detail, reinstall_advice(requirement))
    elif load and (module := _module_of(package)):
        try:
            if import_module(module).__file__ is None:  # an emptied folder still imports
                raise ImportError("its files are gone")
        except Exception as error:
            culprit = _at_fault(error) or package
            fix = reinstall_advice(f"{culprit.name}=={culprit.version}")
            yield problem(f"{culprit.name} does not load ({cause(error)}).", fix)


def _at_fault(error: Exception) -> metadata.Distribution | None:
    """A broken numpy stops transformers too, and installing transformers again would not help."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__) if frame.f_code.co_name == "<module>"]
    modules = [frame.f_globals.get("__name__", "") for frame in frames]
    if isinstance(error, ModuleNotFoundError) and error.name:
        modules.append(error.name)
    owners = _owners()
    names = [name for module in modules for name in owners.get(module.partition(".")[0], [])]
    return metadata.distribution(names[-1]) if names else None


def reinstall_advice(requirement: str = "") -> str:
    if Path(sys.prefix, "groundup-installed.txt").exists():  # start.py's stamp
        return "Delete the course's .venv folder, then run `python start.py`. Your work is not in that folder."
    afresh = "install Groundup again, in a new virtual environment."
    if not requirement:
        return f"Fix any problem above first. If there is none, {afresh}"
    # Without these two options, pip on Linux would fetch 3 GB of CUDA.
    index = f" --index-url {CPU_INDEX}" if _name(requirement) == "torch" and sys.platform == "linux" else ""
    command = f'python -m pip install --force-reinstall --no-deps "{requirement.partition(";")[0]}"{index}'
    return f"With the Python above, run `{command}`. If that fails, {afresh}"


def _name(requirement: str) -> str:
    return re.split(r"[^\w.-]", requirement)[0]


def _module_of(package: metadata.Distribution) -> str | None:
    """Return the name to import, which for python-dotenv is dotenv."""
    modules = re.findall(r"^([A-Za-z]\w*)(?:/__init__)?\.py,", package.read_text("RECORD") or "", re.MULTILINE)
    usual = package.name.lower().replace("-", "_")
    return usual if usual in modules else next(iter(modules), None)
