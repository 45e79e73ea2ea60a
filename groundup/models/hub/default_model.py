"""Get the default model's file: ready-made if the hub serves it, and else built from its makers' weights."""

import hashlib
import shutil
from pathlib import Path

from filelock import FileLock
from huggingface_hub import constants, hf_hub_download, snapshot_download
from huggingface_hub.errors import HfHubHTTPError
from huggingface_hub.file_download import repo_folder_name

from groundup.models.hub import consent, model_files
from groundup.models.hub.model_files import GGUF_FILE, READY_MADE, REVISIONS, SIZES, SOURCE_MODEL, WANTED
from groundup.state.errors import GroundupError
from groundup.state.notices import notice

SHA256 = "8334b850b7bd46238c16b0c550df2138f0889bf433809008cc17a8b05761863e"  # of the ready-made file
NOT_SERVED = (401, 403, 404)


def download() -> Path:
    """Return the file. Only a hub that answers, and lacks it, leads to the larger download."""
    try:
        file = Path(hf_hub_download(READY_MADE, GGUF_FILE, revision=REVISIONS[READY_MADE]))
    except Exception as error:  # the hub raises many unrelated types for one cause
        answers = [cause for cause in (error, error.__cause__) if isinstance(cause, HfHubHTTPError)]
        if not any(answer.response.status_code in NOT_SERVED for answer in answers):
            raise
        return build()
    with file.open("rb") as content:
        is_whole = hashlib.file_digest(content, "sha256").hexdigest() == SHA256
    if not is_whole:
        file.resolve().unlink()
        file.unlink(missing_ok=True)
        raise GroundupError(f"The download of {GGUF_FILE} has the wrong checksum, so it was deleted. Try again.")
    return file


def build() -> Path:
    """Make the file, and keep it where the hub's cache keeps the makers' own."""
    from groundup.models.hub.quantize import quantizer, write_gguf

    source, revision = model_files.locate(SOURCE_MODEL)
    if not (quantize := quantizer()):
        raise GroundupError(
            f"Hugging Face, or your mirror of it, does not serve {READY_MADE}, and this system cannot build the "
            "model itself. Copy it from another computer with `groundup kit --chat-model`, or choose another model: "
            "see provider_setup.md."
        )
    repository = Path(constants.HF_HUB_CACHE, repo_folder_name(repo_id=source, repo_type="model"))
    file, scratch = repository / "snapshots" / str(revision) / GGUF_FILE, repository / "building"
    notice(f"{READY_MADE} is not served here, so it is built from {source} ({SIZES[source]}), in a few minutes.")
    if not (weights := model_files.on_disk(source)):
        consent.require(source, SIZES[source])
    file.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(repository / "building.lock"):
        if not file.exists():  # another kernel may have built it meanwhile
            scratch.mkdir(exist_ok=True)  # an interrupted download resumes from here
            if not weights:
                weights = Path(snapshot_download(source, revision=revision, allow_patterns=WANTED, local_dir=scratch))
            write_gguf(weights, scratch / file.name, quantize)
            (scratch / file.name).replace(file)
            shutil.rmtree(scratch)
    return file
