"""Download a model from Hugging Face, only when it is not on disk."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from groundup.models import proxies
from groundup.models.hub import consent
from groundup.models.hub.model_files import (
    DEFAULT_CHAT_MODEL,
    EMBEDDING_MODEL,
    RERANKER_MODEL,
    SIZES,
    UNWANTED,
    WANTED,
    is_gguf,
    locate,
    on_disk,
)
from groundup.state.errors import GroundupError
from groundup.state.notices import notice
from groundup.state.scoped import holding

_instead: ContextVar[str] = ContextVar("instead_of_downloading", default="")


def require_consent(name: str) -> None:
    """Raise unless the model is here, is small, or may be downloaded. Call this before importing torch."""
    if name not in (EMBEDDING_MODEL, RERANKER_MODEL) and not on_disk(name):
        if is_gguf(name) and name != DEFAULT_CHAT_MODEL:
            raise GroundupError(f"There is no file {name}. After local: in GROUNDUP_MODEL, write its full path.")
        consent.require(name, SIZES.get(name, "size unknown"))


@contextmanager
def no_downloads(advice: str) -> Iterator[None]:
    """Inside the block, a model that is not on disk is an error, which ends with this advice."""
    with holding(_instead, advice):
        yield


@contextmanager
def downloading(what: str) -> Iterator[None]:
    """Every download happens inside this block."""
    from huggingface_hub import close_session, constants

    if advice := _instead.get():
        raise GroundupError(f"{what} is not in {constants.HF_HUB_CACHE}, and nothing was downloaded. {advice}")
    with proxies.connecting_to(constants.ENDPOINT, redirects=True):
        close_session()  # an earlier one would keep its proxies
        yield


def fetch(name: str) -> Path:
    """Return the model's folder or file, downloading it first if need be."""
    if found := on_disk(name):
        return found
    require_consent(name)
    with downloading(what := f"{name} ({SIZES.get(name, 'size unknown')})"):
        notice(f"Downloading {what}. This happens once.")
        return _download(name)


def _download(name: str) -> Path:
    from huggingface_hub import snapshot_download

    repository, revision = locate(name)
    try:
        if name == DEFAULT_CHAT_MODEL:
            from groundup.models.hub import default_model

            return default_model.download()
        return Path(snapshot_download(repository, revision=revision, allow_patterns=WANTED, ignore_patterns=UNWANTED))
    except GroundupError:
        raise
    except Exception as error:  # the hub raises many unrelated types for one cause
        is_ours = name in SIZES
        raise GroundupError(
            f"{name} {'' if is_ours else 'is not a folder here and '}could not be downloaded from Hugging Face "
            f"({type(error).__name__}). Check {'' if is_ours else 'the name, '}your connection, any proxy in "
            "HTTPS_PROXY or ALL_PROXY, and your free disk space, then try again."
        ) from error
