"""Find a model on disk, and download it only when it is not there."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from groundup.state.errors import GroundupError
from groundup.state.notices import kernel, notice
from groundup.state.scoped import holding
from groundup.state.settings import setting

DEFAULT_CHAT_MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
EMBEDDING_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
RERANKER_MODEL = "cross-encoder/ms-marco-MiniLM-L6-v2"
LIKENESS_MODEL = "sentence-transformers/all-mpnet-base-v2"
READER_MODEL = "google/flan-t5-large"
AGENT_MODELS = (RERANKER_MODEL, LIKENESS_MODEL, READER_MODEL)  # the finished agent's, beside embedder and chat model
SIZES = {
    DEFAULT_CHAT_MODEL: "3.4 GB",
    EMBEDDING_MODEL: "90 MB",
    RERANKER_MODEL: "90 MB",
    LIKENESS_MODEL: "440 MB",
    READER_MODEL: "3.1 GB",
}
WANTED = ["*.json", "*.safetensors", "*.jinja", "merges.txt", "vocab.txt", "*.model"]
UNWANTED = ["onnx/*", "openvino/*", "runs/*", "original/*"]

_unattended: ContextVar[bool] = ContextVar("unattended", default=False)


@contextmanager
def unattended() -> Iterator[None]:
    """Inside the block, nobody is asked about a download. A widget has nowhere to show the question."""
    with holding(_unattended, True):
        yield


def on_disk(name: str) -> Path | None:
    """Return the folder of a model that is wholly downloaded. Never touches the network."""
    from huggingface_hub import try_to_load_from_cache

    if Path(name).expanduser().is_dir():
        return Path(name).expanduser()
    try:
        config = try_to_load_from_cache(name, "config.json")
    except ValueError:
        return None
    if not isinstance(config, str):
        return None
    folder = Path(config).parent
    weights = list(folder.glob("*.safetensors"))
    shards = weights[0].stem.partition("-of-")[2] if weights else ""
    whole = len(weights) >= (int(shards) if shards.isdigit() else 1)
    return folder if whole and (folder / "tokenizer_config.json").exists() else None


def fetch(name: str) -> Path:
    """Return the model's folder, downloading it first if need be."""
    from huggingface_hub import snapshot_download

    if folder := on_disk(name):
        return folder
    size = SIZES.get(name, "size unknown")
    if name not in (EMBEDDING_MODEL, RERANKER_MODEL) and kernel():
        _ask_permission(name, size)
    notice(f"Downloading {name} ({size}). This happens once.")
    try:
        return Path(snapshot_download(name, allow_patterns=WANTED, ignore_patterns=UNWANTED))
    except Exception as error:  # the hub raises many unrelated types for one cause
        raise GroundupError(
            f"{name} is not a folder here and could not be downloaded from Hugging Face "
            f"({type(error).__name__}). Check the name, your connection and your free disk space, "
            "then try again."
        ) from error


def _ask_permission(name: str, size: str) -> None:
    if setting("GROUNDUP_DOWNLOAD").lower() == "yes":
        return
    if _unattended.get():
        raise GroundupError(
            f"This needs {name}, a download of {size}. Ask it once in an ordinary cell, where you can say yes."
        )
    try:
        reply = input(f"This request has no recording, so it needs {name}. Download it ({size})? [y/N] ")
    except (EOFError, NotImplementedError):  # nobody is there to ask
        reply = ""
    if reply.strip().lower() not in ("y", "yes"):
        raise GroundupError(
            f"Nothing was downloaded. This request has no recording, so it needs {name} ({size}). "
            "Run the cell again and answer y, or put GROUNDUP_DOWNLOAD=yes in .env, "
            "or choose another model (see provider_setup.md)."
        )
