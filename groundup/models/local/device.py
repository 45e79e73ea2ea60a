"""Where the chat model and the embedders run. The reranker and the reader always run on the processor."""

from groundup.state.errors import GroundupError
from groundup.state.settings import setting


def device_setting() -> str:
    """Return `auto` or `cpu`."""
    chosen = setting("GROUNDUP_DEVICE", "auto").lower()
    if chosen not in ("auto", "cpu"):
        raise GroundupError(
            "GROUNDUP_DEVICE must be auto or cpu. Write auto to use a GPU if there is one, or cpu to use the "
            "processor. Correct it in .env, or in the environment, which comes first."
        )
    return chosen


def device() -> str:
    """Return torch's name for the device to load a model on."""
    if device_setting() == "cpu":
        return "cpu"  # without a look for a GPU, which a broken driver may not survive
    import torch

    return "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"
