"""Copy Groundup from this kit to your computer, then install and run it. It needs Python, and no network.

python start.py                   open the course in JupyterLab
python start.py test              run every solution, to prove that this computer is ready
python start.py COMMAND ...       run `groundup COMMAND ...`

These options come first:

--into FOLDER     where the course and your work go; by default, groundup-course in your home folder
--no-chat-model   leave the kit's large models out, to save time and disk space
--online          get the packages from the internet, for a computer that the kit has none for
--verify          check every file of the kit, and install nothing
"""

# `groundup kit` copies this file into a kit as start.py. It uses the standard library alone, and never writes to
# the kit. It keeps to syntax that an old Python can parse, so as to tell that Python which one the kit is for.
from __future__ import annotations  # An error here means a very old Python: try "python3 start.py".

import hashlib
import json
import os
import platform
import re
import runpy
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

# Python 2 prints the first line that it cannot parse: the next one.
FORMAT: int = 1  # An error here means a very old Python: try "python3 start.py".
MANIFEST = "kit.json"
HOME = "groundup-course"
RECEIPT = "from-kit.txt"  # the course's own start.py looks for this name
RECEIPT_TEXT = 'To open the course, run "python start.py" in this folder. Your work is in my-course.\n'
SYSTEMS = {"linux-x86_64": "linux", "linux-aarch64": "linux-arm", "win-amd64": "windows"}
FLAGS = ("--no-chat-model", "--online", "--verify", "--help", "-h")
BLOCK = 1 << 20


class KitError(Exception):
    """What happened, and what to try."""


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def read_manifest(kit: Path) -> dict[str, Any]:
    """Return the kit's list of files. That of an unfinished kit holds its format alone."""
    try:
        manifest = json.loads((kit / MANIFEST).read_text(encoding="utf-8"))
        if manifest["format"] > FORMAT:
            raise KitError(f"{kit} was made by a newer Groundup. Use that version, or the start.py that came with it.")
        if "files" in manifest:
            groups = [manifest[group] for group in ("course", "models", "chat_models")]
            for name in sum((target["wheels"] for target in manifest["targets"].values()), sum(groups, [])):
                if not {"size", "sha256"} <= manifest["files"][name].keys() or re.search(r"^/|\.\./|[\\:]", name):
                    raise ValueError(name)
        return dict(manifest)
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        raise KitError(
            f"{kit / MANIFEST} is missing or damaged. Copy the whole kit again, or use another stick."
        ) from None


def _blocks(path: Path) -> Iterator[bytes]:
    """Yield as much of a file as can be read. One that is missing, or on a failing stick, then fails its checksum."""
    with suppress(OSError), open(path, "rb") as file:
        yield from iter(lambda: file.read(BLOCK), b"")


def checksum(path: Path) -> str:
    digest = hashlib.sha256()
    for block in _blocks(path):
        digest.update(block)
    return digest.hexdigest()


def copy_checked(source: Path, target: Path, sha256: str) -> bool:
    """Copy a file, reading it once. If it is damaged, return False and leave the target as it was."""
    target.parent.mkdir(parents=True, exist_ok=True)
    for abandoned in target.parent.glob(f"{target.name}.*.part"):
        abandoned.unlink()
    draft = target.with_name(f"{target.name}.{os.getpid()}.part")
    try:
        with open(draft, "wb") as file:
            file.writelines(_blocks(source))
            file.flush()
            os.fsync(file.fileno())  # a stick is pulled out as soon as the command ends
        if checksum(draft) != sha256:
            return False
        draft.replace(target)
        return True
    finally:
        draft.unlink(missing_ok=True)


def this_computer() -> tuple[str, str, str]:
    """Return the platform's name, the version of Python, and that of macOS or of Linux's C library."""
    python = "{}.{}".format(*sys.version_info) + ("t" if sysconfig.get_config_var("Py_GIL_DISABLED") else "")
    if platform.system() == "Darwin":
        return "macos" if platform.machine() == "arm64" else "macos-intel", python, platform.mac_ver()[0]
    name = sysconfig.get_platform()
    return SYSTEMS.get(name, name), python, platform.libc_ver()[1] if platform.system() == "Linux" else ""


def wheels_for_this_computer(targets: dict[str, Any]) -> list[str]:
    system, python, release = this_computer()
    target = targets.get(f"{system}-{python}")
    if target is None:
        versions = [name.rpartition("-")[2] for name in targets if name.rpartition("-")[0] == system]
        if not versions:
            raise KitError(
                f"This kit has no packages for this computer ({system}), only for {', '.join(targets)}. "
                "Ask for a kit that has, or use the internet: python start.py --online"
            )
        command = f"py -{versions[-1]}" if system == "windows" else f"python{versions[-1]}"
        raise KitError(
            f"This kit is for Python {' or '.join(versions)}, and this is Python {python}. If you have that one, run: "
            f"{command} start.py\nOtherwise install it, or use the internet: python start.py --online"
        )
    if _numbers(release) < _numbers(target["oldest_system"]):
        what = "macOS" if system == "macos" else "a Linux with glibc"
        raise KitError(
            f"The course's packages need {what} {target['oldest_system']} or later. "
            "Update this computer, or use another one."
        )
    return list(target["wheels"])


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)]


def model_cache() -> Path:
    """Return the folder in which the huggingface_hub package looks for models."""
    home = os.getenv("HF_HOME", os.path.join(os.getenv("XDG_CACHE_HOME", "~/.cache"), "huggingface"))
    folder = os.getenv("HF_HUB_CACHE", os.getenv("HUGGINGFACE_HUB_CACHE", os.path.join(home, "hub")))
    return Path(os.path.expandvars(os.path.expanduser(folder)))


def refuse_damaged(names: list[str]) -> None:
    if names:
        listing = "".join(f"  {name}\n" for name in names)
        raise KitError(
            f"These files of the kit are damaged or missing:\n{listing}"
            "Use another stick, or have this one mended: the `groundup kit` command that made it does that."
        )


def refuse_unsupported(kit: Path, manifest: dict[str, Any], home: Path, flags: set[str]) -> None:
    """Ask the course's own start.py now, before gigabytes are copied to where they cannot be installed."""
    if sys.version_info < (3, 11):  # noqa: UP036
        return  # it could not run, and `unpack` says which Python the kit is for
    name = "course/start.py"
    refuse_damaged([name] if checksum(kit / name) != manifest["files"][name]["sha256"] else [])
    course = runpy.run_path(str(kit / name))
    if (home / "requirements.txt").is_file() and course["Environment"](home).has_torch():
        return
    versions = [] if "--online" in flags else [target.rpartition("-")[2] for target in manifest["targets"]]
    computer, move = course["this_computer"](), "Name a short one: python start.py --into C:\\groundup"
    found = course["obstacles"](computer, max(versions, key=_numbers, default=""))
    found += course["long_path"](computer, home / ".venv", move)
    if found:
        raise KitError("\n".join([*(f"{cause} {fix}" for cause, fix in found), "Nothing was copied."]))


def unpack(kit: Path, manifest: dict[str, Any], home: Path, flags: set[str]) -> None:
    """Copy all that this computer needs, so that the stick is free before the slow part begins."""
    files = manifest["files"]
    wheels = [] if "--online" in flags else wheels_for_this_computer(manifest["targets"])
    if not (home / RECEIPT).is_file() and any(path.name != ".DS_Store" for path in home.glob("*")):
        raise KitError(f"{home} has other files in it. Name a new folder: python start.py --into FOLDER")
    # A file is named for its place under the course's folder or, less its first part, under the model cache.
    places = {name: home / re.sub("^course/", "", name) for name in wheels + manifest["course"]}
    if wheels:
        del places["course/requirements.txt"]  # the wheels themselves are listed instead
    due = {name: place for name, place in places.items() if checksum(place) != files[name]["sha256"]}
    for name in manifest["models"] + ([] if "--no-chat-model" in flags else manifest["chat_models"]):
        place, size = model_cache() / name.partition("/")[2], files[name]["size"]
        # Weights are slow to read, and appear whole or not at all.
        is_large_and_whole = size > 50 * BLOCK and place.is_file() and place.stat().st_size == size
        if not is_large_and_whole and checksum(place) != files[name]["sha256"]:
            due[name] = place
    if due:
        say(f"Copying and checking {sum(files[name]['size'] for name in due) / 1e6:,.0f} MB from the kit.")
    home.mkdir(parents=True, exist_ok=True)
    (home / RECEIPT).write_text(RECEIPT_TEXT, encoding="utf-8")
    damaged: list[str] = []
    for name, place in due.items():
        if name.endswith(".safetensors") and any(Path(bad).parts[:2] == Path(name).parts[:2] for bad in damaged):
            continue  # with its weights, a model that lacks a file would count as whole
        if files[name]["size"] > 400 * BLOCK:
            say(f"  {files[name]['size'] / 1e9:.1f} GB of {name.split('/')[1]}")
        if not copy_checked(kit / name, place, files[name]["sha256"]):
            damaged.append(name)
    refuse_damaged(damaged)
    for stale in set(home.glob("wheels/*.whl")) - set(places.values()):
        stale.unlink()
    if wheels:
        pins = ["{}=={}\n".format(*Path(name).name.split("-")) for name in wheels]
        (home / "requirements.txt").write_text("".join(["--no-index\n", *pins]), encoding="utf-8")
    say(f'The stick is no longer needed: pass it on. From now on, run "python start.py" in {home}')


def split_options(arguments: list[str]) -> tuple[Path, set[str], list[str]]:
    """Return the folder to install into, this file's flags, and the arguments for the course's start.py."""
    home, flags, rest = Path.home() / HOME, set(), list(arguments)
    while rest and (rest[0] in FLAGS or rest[0].partition("=")[0] == "--into"):
        option, _, folder = rest.pop(0).partition("=")
        if option != "--into":
            flags.add(option)
        elif folder or (rest and not rest[0].startswith("-")):
            home = Path(folder or rest.pop(0))
        else:
            raise KitError("--into needs a folder: python start.py --into FOLDER")
    # The command will run in the new folder, where it finds the learner's work and cannot write to the stick.
    rest[1:] = [os.path.abspath(word) if os.path.exists(word) else word for word in rest[1:]]
    return home.expanduser().resolve(), flags, rest


def launch(command: list[str]) -> None:
    sys.argv = command
    runpy.run_path(command[0], run_name="__main__")


def main(arguments: list[str], kit: Path) -> int:
    try:
        home, flags, rest = split_options(arguments)
        if flags & {"--help", "-h"}:
            print(__doc__)
            return 0
        manifest = read_manifest(kit)
        if "files" not in manifest:
            raise KitError("This kit was not finished. Run the `groundup kit` command that made it again.")
        if "--verify" in flags:
            files = manifest["files"]
            refuse_damaged([name for name in files if checksum(kit / name) != files[name]["sha256"]])
            print(f"All {len(files)} files are sound. The kit is for {', '.join(manifest['targets'])}.")
            return 0
        if sys.version_info < (3, 11) and "--online" in flags:
            raise KitError("Groundup needs Python 3.11 to 3.14: install 3.14 from python.org.")
        if home == kit or kit in home.parents:
            raise KitError(f"{home} is in the kit, which others share. Name another: python start.py --into FOLDER")
        refuse_unsupported(kit, manifest, home, flags)
        unpack(kit, manifest, home, flags)
    except KitError as error:
        say(str(error))
        return 1
    except KeyboardInterrupt:
        say("\nThe copy was interrupted: run start.py again to finish it.")
        return 130
    except OSError as error:
        say(
            f"The copy could not go on ({error}). Check that the stick is in and that your disk has room, then try "
            "again. --into FOLDER chooses another place, and --no-chat-model needs less room."
        )
        return 1
    os.chdir(home)
    launch([str(home / "start.py"), *rest])
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:], Path(__file__).resolve().parent))
