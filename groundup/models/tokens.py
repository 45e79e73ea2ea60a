"""A look inside the default chat model: how it cuts text into tokens, and which it would write next."""

from functools import cache
from pathlib import Path
from typing import Any

from groundup.models import hub
from groundup.models.cancelling import chat_call
from groundup.models.hub import model_files
from groundup.models.replay import recordings, tally
from groundup.models.request import digest
from groundup.state.errors import GroundupError, quiet_interrupt


def model_tokens(text: str) -> list[str]:
    """Return the pieces of text that the default chat model reads."""
    key = digest([model_files.SOURCE_MODEL, text])
    if found := recordings.look_up("tokens", [key]):
        return list(found[key]["pieces"])
    tokenizer = _load()
    pieces = [tokenizer.decode([token], skip_special_tokens=False) for token in tokenizer.encode(text).ids]
    recordings.own_cache("tokens").put(key, {"pieces": pieces})
    return pieces


@quiet_interrupt()
def next_tokens(text: str, count: int = 5) -> dict[str, float]:
    """Return the tokens that the default model thinks likeliest to follow a text, best first, each with its score.

    A score is the natural logarithm of the token's probability, so it is 0 at most.
    """
    if not isinstance(text, str) or not text:
        raise GroundupError(f"next_tokens needs some text to continue, and was given {repr(text)[:80]}.")
    if not isinstance(count, int) or not 1 <= count <= 100:
        raise GroundupError(f"count must be a whole number from 1 to 100, not {count!r}.")
    key = digest([model_files.DEFAULT_CHAT_MODEL, text, count])
    if found := recordings.look_up("tokens", [key]):
        tally.count(model_files.DEFAULT_CHAT_MODEL, "replayed")
        return dict(found[key]["next"])
    if not recordings.may_run_live():
        raise recordings.no_recording("This text has no recording.")
    hub.require_consent(model_files.DEFAULT_CHAT_MODEL)
    from groundup.models.local.engines import load

    with chat_call():
        model: Any = load(model_files.DEFAULT_CHAT_MODEL)
        likeliest = model.likeliest_tokens(text, count)
    tally.count(model_files.DEFAULT_CHAT_MODEL, "live")
    if recordings.replay_mode() == "on":
        recordings.own_cache("tokens").put(key, {"text": text, "next": likeliest})
    return dict(likeliest)


def tokenizer_file() -> Path:
    """Return the default chat model's tokenizer, downloading it first if need be."""
    import huggingface_hub

    file, revision = (model_files.SOURCE_MODEL, "tokenizer.json"), model_files.REVISIONS[model_files.SOURCE_MODEL]
    if isinstance(path := huggingface_hub.try_to_load_from_cache(*file, revision=revision), str):
        return Path(path)
    if recordings.replay_mode() == "only":
        raise recordings.no_recording("This text has no recording, so it needs the model's tokenizer (17 MB).")
    with hub.downloading(what := "The model's tokenizer (17 MB)"):
        try:
            return Path(huggingface_hub.hf_hub_download(*file, revision=revision))
        except Exception as error:  # the hub raises many unrelated types for one cause
            raise GroundupError(f"{what} is needed, and could not be downloaded. Check your connection.") from error


@cache
def _load() -> Any:
    file = tokenizer_file()
    from tokenizers import Tokenizer

    return Tokenizer.from_file(str(file))
