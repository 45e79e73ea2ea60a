"""Which models are on disk, whether they are whole, and how fast they run. Nothing is downloaded."""

import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from time import perf_counter

from groundup.state.errors import GroundupError
from groundup.workspace.doctor.findings import Finding, cause, note, ok, problem, size
from groundup.workspace.doctor.machine import memory_bytes, nearest_existing

READ_WORDS = 300
WRITTEN_TOKENS = 32
SLOW_REPLY_SECONDS = 30
DEFAULT_BYTES = 1_915_300_000  # the ready-made file and a built one both have a little more
MEMORY_PER_BYTE = 1.5  # of weights, while the model runs


def files() -> Iterator[Finding]:
    from groundup.models.hub import model_files

    chat = _local_chat_model()
    later = "It is downloaded when first needed. Before a day without wifi,"
    advice = {
        model_files.EMBEDDING_MODEL: f'{later} run embed("a new text") in lesson 03, which needs it.',
        model_files.RERANKER_MODEL: f"{later} run `groundup ask` on a document of your own.",
        chat: f'{later} run ask("A new question") in a notebook.',
    }
    if chat == model_files.DEFAULT_CHAT_MODEL:
        advice[chat] = f"The lessons replay its recorded replies without it. {advice[chat]}"
    needed = 0.0
    for name in advice:
        if found := model_files.on_disk(name):
            yield _whole_file(name, found) if found.is_file() else _whole(name, found)
        elif name.lower().endswith(".gguf"):
            yield problem(f"There is no file {name}.", "Correct GROUNDUP_MODEL in .env.")
        elif not re.fullmatch(r"\w[\w.-]*(/\w[\w.-]*)?", model_files.locate(name)[0]):
            yield problem(f"There is no folder {name}.", "Correct GROUNDUP_MODEL in .env.")
        else:
            amount, _, unit = model_files.SIZES.get(name, "0 MB").partition(" ")
            needed += float(amount) * (1e9 if unit == "GB" else 1e6)
            yield note(f"{name} ({model_files.SIZES.get(name, 'size unknown')}) is not downloaded.", advice[name])
    if needed:
        yield from _obstacles_to_download(needed)


def embedder() -> Iterator[Finding]:
    from groundup.models import embed
    from groundup.models.hub import model_files

    if not model_files.on_disk(model_files.EMBEDDING_MODEL):
        yield note("Not run: it is not downloaded.")
        return
    os.environ["GROUNDUP_REPLAY"] = "off"
    vector = embed("Is this machine ready?")
    yield ok(f"Loaded, and turned a text into {len(vector)} numbers.")


def speed() -> Iterator[Finding]:
    """Talks to the model itself, so that no reply comes from a cache or goes into one."""
    from groundup.models.hub import model_files
    from groundup.models.local import engines
    from groundup.models.local.base import Usage
    from groundup.models.request import Request

    name = _local_chat_model()
    if not (found := model_files.on_disk(name)):
        yield note(f"Not measured: {name} is not downloaded.")
        return
    weights = [found] if found.is_file() else found.glob("*.safetensors")
    needed = MEMORY_PER_BYTE * sum(path.stat().st_size for path in weights)
    if memory_bytes()[1] < needed:
        yield note(f"Not measured: {name} needs about {size(needed)} of free memory.", "Close other programs.")
        return
    started = perf_counter()
    model = engines.load(name)

    def run(messages: list[dict[str, str]], max_tokens: int) -> Usage:
        return model.write(Request(name, messages, max_tokens), lambda _text: False)

    story = [{"role": "user", "content": "Write a long story about a lighthouse."}]
    run(story, 1)  # a first call also reads the weights from the disk
    loaded = perf_counter()
    writing = max(1, run(story, WRITTEN_TOKENS).written) / (perf_counter() - loaded)
    written = perf_counter()
    reading = run([{"role": "system", "content": "word " * READ_WORDS}, *story], 1).read / (perf_counter() - written)
    detail = (
        f"{name} loaded in {loaded - started:.0f} s. It reads {reading:.0f} tokens a second, and writes {writing:.1f}."
    )
    if READ_WORDS / reading + WRITTEN_TOKENS / writing > SLOW_REPLY_SECONDS:
        yield note(detail, "Live replies will be slow. Close other programs, or use a server: see provider_setup.md.")
    else:
        yield ok(detail)


def _local_chat_model() -> str:
    """Return the chosen model if it is local, and else the default, which is what a room falls back on."""
    from groundup.models.choice import choose
    from groundup.models.hub.model_files import DEFAULT_CHAT_MODEL

    try:
        choice = choose()
    except GroundupError:  # the provider's check reports it
        return DEFAULT_CHAT_MODEL
    return choice.model_id if choice.provider == "local" else DEFAULT_CHAT_MODEL


def _whole_file(name: str, file: Path) -> Finding:
    from groundup.models.hub.model_files import DEFAULT_CHAT_MODEL

    try:
        with file.open("rb") as content:
            if content.read(4) == b"GGUF" and (name != DEFAULT_CHAT_MODEL or file.stat().st_size >= DEFAULT_BYTES):
                return ok(f"{name} is on disk.")
    except OSError:
        pass
    stored = file.parents[2] if name == DEFAULT_CHAT_MODEL else file
    return problem(
        f"{name} is damaged, or you may not read it.",
        f"Delete {stored}, then download or copy the model again. On a shared machine, tell whoever runs it.",
    )


def _whole(name: str, folder: Path) -> Finding:
    from safetensors import SafetensorError, safe_open

    if not (weights := list(folder.glob("*.safetensors"))):
        return problem(f"{folder} holds no .safetensors file.", "Point GROUNDUP_MODEL at a model's own folder.")
    try:
        for path in weights:
            with safe_open(path, "np"):  # compares the file's length with its header
                pass
    except (SafetensorError, OSError) as error:
        stored = folder.parents[1] if folder.parent.name == "snapshots" else folder
        return problem(
            f"{name} is damaged, or you may not read it ({cause(error)}).",
            f"Delete {stored}, then download or copy the model again. On a shared machine, tell whoever runs it.",
        )
    return ok(f"{name} is on disk.")


def _obstacles_to_download(needed: float) -> Iterator[Finding]:
    from huggingface_hub.constants import ENDPOINT, HF_HUB_CACHE

    from groundup.models.proxies import settings_for

    try:
        settings_for(ENDPOINT)
    except GroundupError as error:
        yield note("They cannot be downloaded yet.", str(error))
    folder = nearest_existing(Path(HF_HUB_CACHE))
    if not os.access(folder, os.W_OK):
        yield note(f"{HF_HUB_CACHE} is read-only, so you cannot download them.", "Ask whoever runs this machine.")
    elif (free := shutil.disk_usage(folder).free) < needed:
        yield note(
            f"Those downloads need {size(needed)}, and {HF_HUB_CACHE} has {size(free)} free.",
            "Free some space, or set HF_HUB_CACHE to a folder on a larger disk.",
        )
