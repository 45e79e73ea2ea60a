"""The real pip, choosing for other computers from a folder of toy wheels."""

import os
from zipfile import ZipFile

import pytest

from groundup.classroom import wheels
from groundup.classroom.wheels import Target
from groundup.state.errors import GroundupError
from groundup.workspace.installer import installer

PINS = {"lab": "1", "torch": "2"}
LAB_NEEDS = ['winpty; os_name == "nt"', 'nope; sys_platform == "darwin"', 'old; python_version < "3.12"', "core[fast]"]
INDEX = {
    "pip-9-py3-none-any": [],
    "lab-1-py3-none-any": LAB_NEEDS,
    "core-1-py3-none-any": ['speed>=2; extra == "fast"', 'unwanted; extra == "docs"'],
    **dict.fromkeys(["winpty-1-cp313-cp313-win_amd64", "nope-1-py3-none-any", "old-1-py3-none-any"], []),
    "winpty-1-cp313-cp313-macosx_11_0_arm64": [],
    **dict.fromkeys(["speed-1-py3-none-any", "speed-2-py3-none-any"], []),
    "picky-1-py3-none-any": ["speed", "slow"],
    "slow-1-py3-none-any": ["speed<2"],
    **{
        f"torch-2-cp311-abi3-{tag}": ['cuda; platform_system == "Linux"']
        for tag in ("win_amd64", "macosx_11_0_arm64", "manylinux_2_28_x86_64")
    },
    "torch-2+cpu-cp311-abi3-manylinux_2_17_x86_64": [],
}


@pytest.fixture
def index(tmp_path, monkeypatch):
    folder = tmp_path / "index"
    folder.mkdir()
    for stem, needs in INDEX.items():
        name, version, _ = stem.split("-", 2)
        lines = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}", "Provides-Extra: fast"]
        with ZipFile(folder / f"{stem}.whl", "w") as archive:
            info = f"{name}-{version}.dist-info"
            archive.writestr(f"{info}/METADATA", "\n".join(lines + [f"Requires-Dist: {need}" for need in needs]))
            archive.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\n")
    for name in [name for name in os.environ if name.startswith("PIP_")]:
        monkeypatch.delenv(name)
    for name, value in {"CONFIG_FILE": os.devnull, "NO_INDEX": "1", "FIND_LINKS": folder.as_uri()}.items():
        monkeypatch.setenv(f"PIP_{name}", value)
    (tmp_path / "got").mkdir()
    return folder


@pytest.mark.parametrize(
    ("target", "own"),
    [
        (Target("windows", "3.13"), {"torch-2", "winpty-1"}),
        (Target("macos", "3.11"), {"torch-2", "nope-1", "old-1"}),
        (Target("linux", "3.12"), {"torch-2+cpu"}),
    ],
    ids=["windows", "macos", "linux"],
)
def test_each_computer_gets_its_own_packages(index, tmp_path, target, own):
    got = {"-".join(path.name.split("-")[:2]) for path in wheels.download(PINS, target, tmp_path / "got")}
    assert got == {"pip-9", "lab-1", "core-1", "speed-2"} | own


def test_a_later_package_can_narrow_an_earlier_choice(index, tmp_path):
    got = wheels.download({"picky": "1"}, Target("windows", "3.13"), tmp_path / "got")
    assert [path.name[:7] for path in got if path.name.startswith("speed")] == ["speed-1"]


def test_needs_that_conflict_are_named(index, tmp_path):
    with pytest.raises(GroundupError, match="speed"):
        wheels.download({"picky": "1", "lab": "1"}, Target("windows", "3.13"), tmp_path / "got")


def test_a_package_with_no_build_is_named(index, tmp_path):
    with pytest.raises(GroundupError, match=r"(?s)windows-3\.12 could not be downloaded.*winpty.*--python") as raised:
        wheels.download(PINS, Target("windows", "3.12"), tmp_path / "got")
    assert "connection" not in str(raised.value)


@pytest.mark.full
@pytest.mark.parametrize("platform", ["macos", "windows", "linux"])
def test_the_extras_have_builds_for_the_oldest_system_and_the_newest_python(platform, tmp_path):
    start = installer()
    pins = start.Environment(start.ROOT).pins("requirements-extras.txt")
    target = Target(platform, start.dotted(start.NEWEST))
    wheels._pip_download(target, tmp_path, ["--requirement", str(start.ROOT / "requirements-extras.txt")])
    assert len(list(tmp_path.glob("*.whl"))) == len(pins)


def test_a_kit_and_start_agree_on_the_oldest_systems():
    start = installer()
    assert wheels.PLATFORMS["macos"].oldest == start.dotted(start.OLDEST_MACOS)
    assert wheels.PLATFORMS["linux"].oldest == start.dotted(start.OLDEST_GLIBC)


def test_the_cpu_index_is_the_second_choice_and_cuda_is_never_one(tmp_path, monkeypatch):
    tries = []

    def fail(_target, _folder, arguments):
        tries.append(arguments)
        raise GroundupError("not found")

    monkeypatch.setattr(wheels, "_pip_download", fail)
    with pytest.raises(GroundupError):
        wheels.download(PINS, Target("linux", "3.12"), tmp_path)
    assert tries == [["torch==2+cpu"], ["torch==2+cpu", "--index-url", wheels.CPU_INDEX]]
