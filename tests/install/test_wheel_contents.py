"""What goes into the wheel that pip builds, and into the one that a kit carries."""

import json
import shutil
from importlib.metadata import PathDistribution
from pathlib import Path
from zipfile import Path as ZipPath
from zipfile import ZipFile

import pytest
from packaging.requirements import Requirement

from groundup.state.errors import GroundupError
from groundup.state.paths import FIRST_LESSON
from groundup.workspace import course_wheel
from groundup.workspace.folder import COURSE_FILES

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(autouse=True)
def with_the_installed_backend(monkeypatch):
    monkeypatch.setenv("PIP_NO_BUILD_ISOLATION", "0")  # pip reads this setting the other way round


def contents(wheel):
    with ZipFile(wheel) as archive:
        return {name: archive.read(name) for name in archive.namelist() if ".dist-info/" not in name}


def test_the_wheel_has_the_code_the_data_and_the_course(built_wheel):
    names = contents(built_wheel).keys()

    def files(*patterns):
        return {path.relative_to(ROOT).as_posix() for glob in patterns for path in ROOT.glob(glob) if path.is_file()}

    assert names >= files("groundup/**/*.py", "groundup/data/*/[!.]*", "acme_datasets.py")
    course = files(*COURSE_FILES, *course_wheel.SET_UP_FILES)
    assert names >= {f"groundup/course/{name}" for name in course}
    solutions = {name for name in names if name.startswith("groundup/course/solutions/")}
    assert len(solutions - {"groundup/course/solutions/agent.py"}) == len(files("lessons/*.md")) == len(solutions) - 1
    assert {name.partition("/")[0] for name in names} == {"groundup", "acme_datasets.py"}
    with ZipFile(built_wheel) as archive:
        [scripts] = [archive.read(name) for name in archive.namelist() if name.endswith("/entry_points.txt")]
    assert b"groundup = groundup.cli:main" in scripts


def test_the_wheel_has_no_key_or_state(built_wheel):
    assert [name for name, data in contents(built_wheel).items() if b"sk-private" in data] == []


def test_a_kit_carries_the_same_from_a_checkout_and_from_an_install(built_wheel, used_checkout, tmp_path, monkeypatch):
    with ZipFile(built_wheel) as archive:
        archive.extractall(tmp_path / "site-packages")
    for root in (used_checkout, tmp_path / "site-packages"):
        monkeypatch.setattr("groundup.state.paths.PACKAGE", root / "groundup")
        assert contents(course_wheel.pack(tmp_path)) == contents(built_wheel)


def test_a_learners_notebooks_stay_out_of_a_kit(used_checkout, tmp_path, monkeypatch):
    shutil.copytree(used_checkout, tmp_path, dirs_exist_ok=True)
    (tmp_path / "notebooks/Untitled.ipynb").write_text("my work", encoding="utf-8")
    monkeypatch.setattr("groundup.state.paths.PACKAGE", tmp_path / "groundup")
    assert [name for name in contents(course_wheel.pack(tmp_path)) if "Untitled" in name] == []
    (tmp_path / FIRST_LESSON).write_text(json.dumps({"cells": [{"execution_count": 1}]}), encoding="utf-8")
    with pytest.raises(GroundupError, match="00_start_here.ipynb has somebody's work"):
        course_wheel.pack(tmp_path)


def test_a_kit_gets_every_dependency_of_today_and_no_developer_tool(built_wheel, tmp_path):
    def needs(wheel):
        [info] = [path for path in ZipPath(wheel).iterdir() if path.name.endswith(".dist-info")]
        return {Requirement(line).name for line in PathDistribution(info).requires if "extra ==" not in line}

    pins = course_wheel.runtime_pins()
    assert pins.keys() == needs(built_wheel) == needs(course_wheel.pack(tmp_path))
    assert "torch" in pins and "mypy" not in pins
