"""Show how the default chat model cuts text into tokens, without loading the model."""

from functools import cache
from pathlib import Path
from typing import Any

from groundup.models import recordings
from groundup.models.hub import DEFAULT_CHAT_MODEL, REVISIONS
from groundup.models.request import digest
from groundup.state.errors import GroundupError


def model_tokens(text: str) -> list[str]:
    """Return the pieces of text that the default chat model reads."""
    key = digest([DEFAULT_CHAT_MODEL, text])
    if found := recordings.look_up("tokens", [key]):
        return list(found[key]["pieces"])
    tokenizer = _load()
    pieces = [tokenizer.decode([token], skip_special_tokens=False) for token in tokenizer.encode(text).ids]
    recordings.own_cache("tokens").put(key, {"pieces": pieces})
    return pieces


def tokenizer_file() -> Path:
    """Return the default chat model's tokenizer, downloading it first if need be."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    file, revision = (DEFAULT_CHAT_MODEL, "tokenizer.json"), REVISIONS[DEFAULT_CHAT_MODEL]
    if isinstance(path := try_to_load_from_cache(*file, revision=revision), str):
        return Path(path)
    try:
        return Path(hf_hub_download(*file, revision=revision, local_files_only=recordings.replay_mode() == "only"))
    except Exception as error:  # the hub raises many unrelated types for one cause
        raise GroundupError(
            "The model's tokenizer (2 MB) is needed, and could not be downloaded. "
            "Check your connection, and that GROUNDUP_REPLAY is not set to only."
        ) from error


@cache
def _load() -> Any:
    from tokenizers import Tokenizer

    return Tokenizer.from_file(str(tokenizer_file()))
