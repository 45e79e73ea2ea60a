"""Make the folder that installs the course with no network. `kit_start` is the other end."""

import errno
import json
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from huggingface_hub.utils import filter_repo_objects

from groundup.classroom import kit_start, wheels
from groundup.classroom.kit_start import FORMAT, MANIFEST, checksum, copy_checked
from groundup.classroom.wheels import PLATFORMS, Target
from groundup.models import hub
from groundup.models.hub.model_files import DEFAULT_CHAT_MODEL, EMBEDDING_MODEL, RERANKER_MODEL, UNWANTED, WANTED
from groundup.models.tokens import tokenizer_file
from groundup.state.errors import GroundupError
from groundup.state.notices import notice
from groundup.state.paths import course_folder
from groundup.workspace import course_wheel
from groundup.workspace.installer import installer

OWN_FOLDERS = ("course", "wheels", "models")  # a teacher's files anywhere else in the kit are left alone
FAT32_LARGEST = 2**32 - 1
README = """Groundup, a course on retrieval and agents. This folder installs it with no network.

Open a terminal in this folder, and type:

    python start.py

On Linux and macOS the command may be python3, and on Windows py.
The course and your work go in groundup-course, in your home folder. Nothing is written to this stick.
When start.py says so, pass the stick on. For the other options, type: python start.py --help

This kit has packages for these systems and versions of Python: {targets}.
"""


def choose_targets(platforms: Iterable[str], pythons: Iterable[str]) -> list[Target]:
    """Return every pairing of the names, which may be separated by commas."""
    names, versions = (re.findall(r"[^,\s]+", ",".join(words).lower()) for words in (platforms, pythons))
    for name in names or [""]:
        if name not in PLATFORMS:
            raise GroundupError(f"There is no platform called {name!r}. Choose from: {', '.join(PLATFORMS)}.")
    supported = [f"3.{minor}" for minor in range(installer().OLDEST[1], installer().NEWEST[1] + 1)]
    for version in versions or [""]:
        if version not in supported:
            raise GroundupError(f"--python takes any of {', '.join(supported)}, and was given {version!r}.")
    return list(dict.fromkeys(Target(name, version) for name in names for version in versions))


def make_kit(folder: Path, targets: Sequence[Target], chat_model: bool = False) -> int:
    """Make a kit, or bring one up to date, and return its size in bytes."""
    try:
        with TemporaryDirectory(prefix="groundup-kit-", ignore_cleanup_errors=True) as scratch:
            return _Builder(folder, Path(scratch)).build(targets, chat_model)
    except kit_start.KitError as error:
        raise GroundupError(f"{error} To make a new kit, name a new folder.") from None
    except OSError as error:
        advice = "Check that the folder can be written to, and that it and this computer have room"
        if error.errno == errno.EFBIG:
            advice = "A FAT32 stick cannot hold a file of 4 GB. Format it as exFAT"
        raise GroundupError(
            f"The kit could not be written to {folder} ({error.strerror}). {advice}, then run the same command again."
        ) from None


class _Builder:
    """Downloads only add files, and the manifest is written last, so an earlier kit outlives a failed attempt."""

    def __init__(self, folder: Path, scratch: Path) -> None:
        self.folder, self.scratch = folder, scratch
        self.files: dict[str, dict[str, Any]] = {}

    def build(self, targets: Sequence[Target], chat_model: bool) -> int:
        pins, course = course_wheel.runtime_pins(), course_wheel.pack(self.scratch)
        self._claim_folder()
        manifest: dict[str, Any] = {"format": FORMAT, "targets": {str(t): self._add_wheels(pins, t) for t in targets}}
        # Lesson 01 shows how the chat model cuts up any text, which takes its tokenizer alone.
        tokenizer = tokenizer_file()
        manifest["models"] = self._add_model(hub.fetch(EMBEDDING_MODEL))
        manifest["models"] += self._add_model(hub.fetch(RERANKER_MODEL))
        manifest["models"] += self._add_model(tokenizer.parent, tokenizer.name)
        manifest["chat_models"] = []
        if chat_model:
            file = hub.fetch(DEFAULT_CHAT_MODEL)
            manifest["chat_models"] += self._add_model(file.parent, file.name)
        manifest["course"] = [
            self._add(f"wheels/{course.name}", course),
            self._add_text("course/requirements.txt", "".join(f"{name}=={pin}\n" for name, pin in pins.items())),
            self._add("course/start.py", course_folder() / "start.py"),
        ]
        self._add("start.py", Path(kit_start.__file__))
        self._add_text("README.txt", README.format(targets=", ".join(manifest["targets"])))
        files = dict(self.files)
        self._add_text(MANIFEST, json.dumps(manifest | {"files": files}, indent=1))
        self._remove_leftovers()
        return sum(file["size"] for file in files.values())

    def _claim_folder(self) -> None:
        if (self.folder / MANIFEST).exists():
            kit_start.read_manifest(self.folder)
        elif any(not path.match(".DS_Store") and not path.match("*.part") for path in self.folder.glob("*")):
            raise GroundupError(
                f"{self.folder} has other files in it. Name a new folder, such as {self.folder / 'groundup-kit'}."
            )
        else:
            self._add_text(MANIFEST, json.dumps({"format": FORMAT}))
            self.files.clear()

    def _add_wheels(self, pins: dict[str, str], target: Target) -> dict[str, Any]:
        notice(f"Downloading the packages for {target}, about 400 MB.")
        with TemporaryDirectory(dir=self.scratch, ignore_cleanup_errors=True) as downloads:
            names = [self._add(f"wheels/{path.name}", path) for path in wheels.download(pins, target, Path(downloads))]
        return {"oldest_system": PLATFORMS[target.platform].oldest, "wheels": names}

    def _add_model(self, snapshot: Path, only: str = "") -> list[str]:
        """Lay a model out as the Hugging Face cache does, but with files in place of links, which a stick lacks."""
        if snapshot.parent.name != "snapshots":
            raise GroundupError(f"The folder {snapshot} hides the model of that name. Run this from another folder.")
        model = f"models/{snapshot.parent.parent.name}"
        present = sorted(path.relative_to(snapshot).as_posix() for path in snapshot.rglob("*") if path.is_file())
        wanted = filter_repo_objects(present, allow_patterns=only or WANTED, ignore_patterns=UNWANTED)
        # A model counts as present once its weights are, so they are copied after its small files.
        names = sorted(wanted, key=lambda name: name.endswith(".safetensors"))
        return [self._add(f"{model}/snapshots/{snapshot.name}/{name}", snapshot / name) for name in names]

    def _add_text(self, name: str, text: str) -> str:
        source = self.scratch / "text"
        source.write_bytes(text.encode())
        return self._add(name, source)

    def _add(self, name: str, source: Path) -> str:
        if name in self.files:  # most wheels serve every platform
            return name
        size = source.stat().st_size
        if size > 400e6:
            notice(f"Copying {size / 1e9:.1f} GB of {name.split('/')[1]}.")
        if size > FAT32_LARGEST:
            notice(f"{name} is too large for a FAT32 stick: use one that is formatted as exFAT.")
        sha256 = checksum(source)
        if checksum(self.folder / name) != sha256 and not copy_checked(source, self.folder / name, sha256):
            raise GroundupError(f"The copy of {source} in {self.folder} differs from it. Try another stick.")
        self.files[name] = {"size": size, "sha256": sha256}
        return name

    def _remove_leftovers(self) -> None:
        kept = {name.lower() for name in self.files}  # a stick does not tell capitals from small letters
        for path in sorted((path for own in OWN_FOLDERS for path in (self.folder / own).rglob("*")), reverse=True):
            if not path.is_dir() or path.is_symlink():
                if path.relative_to(self.folder).as_posix().lower() not in kept:
                    path.unlink(missing_ok=True)
            elif not any(path.iterdir()):
                path.rmdir()
