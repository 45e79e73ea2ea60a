"""Download every wheel that another computer needs."""

from collections.abc import Iterable, Mapping
from email import message_from_bytes
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile, ZipFile

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name, parse_wheel_filename

from groundup.state.errors import GroundupError
from groundup.workspace.installer import installer, run_pip

CPU_INDEX = "https://download.pytorch.org/whl/cpu"
MOST_ROUNDS = 20


class Platform(NamedTuple):
    system: str
    machine: str
    tags: list[str]
    oldest: str  # the oldest macOS or glibc that the tags allow, which is the oldest that torch does


def _linux(machine: str) -> Platform:
    names = [f"manylinux_2_{minor}" for minor in range(28, 4, -1)] + ["manylinux2014", "linux"]
    return Platform("Linux", machine, [f"{name}_{machine}" for name in names], "2.28")


PLATFORMS = {
    "linux": _linux("x86_64"),
    "windows": Platform("Windows", "AMD64", ["win_amd64"], ""),
    "macos": Platform("Darwin", "arm64", ["macosx_14_0_arm64"], "14"),
    "linux-arm": _linux("aarch64"),
}


class Target(NamedTuple):
    """One platform with one version of Python."""

    platform: str
    python: str

    def __str__(self) -> str:
        return f"{self.platform}-{self.python}"

    def markers(self) -> dict[str, str]:
        system, machine, *_ = PLATFORMS[self.platform]
        return {
            "implementation_name": "cpython",
            "implementation_version": f"{self.python}.0",
            "os_name": "nt" if system == "Windows" else "posix",
            "platform_machine": machine,
            "platform_python_implementation": "CPython",
            "platform_release": "0",
            "platform_system": system,
            "platform_version": "0",
            "python_full_version": f"{self.python}.0",
            "python_version": self.python,
            "sys_platform": "win32" if system == "Windows" else system.lower(),
        }


def download(pins: dict[str, str], target: Target, folder: Path) -> list[Path]:
    """Fill an empty folder with these packages, all that they need on the target, and pip to install them.

    `pip download --platform` picks files for that platform, but judges a line such as `colorama; os_name == "nt"` by
    the computer that it runs on. So pip fetches only what is named, and the target's needs are read here, in rounds.
    """
    if find_spec("pip") is None:
        raise GroundupError("Making a kit needs pip, and this Python has none. Run `python -m ensurepip` first.")
    if PLATFORMS[target.platform].system == "Linux":
        pins = pins | {"torch": f"{pins['torch']}+cpu"}  # plain torch would bring 3 GB of CUDA with it
        torch = [f"torch=={pins['torch']}"]
        try:
            _pip_download(target, folder, torch)
        except GroundupError:
            _pip_download(target, folder, [*torch, "--index-url", CPU_INDEX])
    wanted = ["pip", *(f"{name}=={version}" for name, version in pins.items())]
    for _ in range(MOST_ROUNDS):
        wheels = {_name_of(wheel): wheel for wheel in folder.glob("*.whl")}
        needs = needs_of(wanted, wheels, target)
        missing = [name for name, versions in needs.items() if not _meets(wheels.get(name), versions)]
        if not missing:
            return sorted(wheels[name] for name in needs)
        for name in wheels.keys() & missing:  # a later package has narrowed the choice
            wheels[name].unlink()
        _pip_download(target, folder, [f"{name}{needs[name]}" for name in missing])
    raise GroundupError(
        f"No versions of {', '.join(missing)} suit all the other packages for {target}. Get the newest course, or "
        "choose others with --platform and --python."
    )


def needs_of(wanted: Iterable[str], wheels: Mapping[str, Path], target: Target) -> dict[str, SpecifierSet]:
    """Return the versions allowed of each package that the target needs, as far as these wheels tell."""
    waiting, seen, needs = [Requirement(line) for line in wanted], set(), dict[str, SpecifierSet]()
    while waiting:
        requirement = waiting.pop()
        name = canonicalize_name(requirement.name)
        needs[name] = needs.get(name, SpecifierSet()) & requirement.specifier
        for extra in ("", *requirement.extras):
            if _meets(wheels.get(name), requirement.specifier) and (name, extra) not in seen:
                seen.add((name, extra))
                markers = target.markers() | {"extra": extra}
                waiting += [need for need in _needs(wheels[name]) if not need.marker or need.marker.evaluate(markers)]
    return needs


def _name_of(wheel: Path) -> str:
    return parse_wheel_filename(wheel.name)[0]


def _meets(wheel: Path | None, versions: SpecifierSet) -> bool:
    return wheel is not None and versions.contains(parse_wheel_filename(wheel.name)[1], prereleases=True)


def _needs(wheel: Path) -> list[Requirement]:
    try:
        with ZipFile(wheel) as archive:
            name = next(name for name in archive.namelist() if name.partition("/")[2] == "METADATA")
            return [Requirement(line) for line in message_from_bytes(archive.read(name)).get_all("Requires-Dist", [])]
    except (BadZipFile, StopIteration):
        raise GroundupError(f"The download of {wheel.name} is damaged. Run `pip cache purge`, and try again.") from None


def _pip_download(target: Target, folder: Path, arguments: list[str]) -> None:
    options = ["--quiet", "--disable-pip-version-check", "--only-binary=:all:", "--dest", str(folder)]
    options += ["--implementation=cp", f"--python-version={target.python}"]
    options += [f"--platform={tag}" for tag in PLATFORMS[target.platform].tags]
    result = run_pip("download", *options, *arguments)
    if result.returncode:
        said = "".join(f"  {line[:200]}\n" for line in result.stderr.strip().splitlines()[-3:])
        why = installer().why_pip_failed(result.stderr, no_build="Choose others with --platform and --python")
        raise GroundupError(
            f"The packages for {target} could not be downloaded. pip said:\n{said}"
            f"In short, {why}, then run the command again."
        )
