"""Ask a notebook's learner before a large download, and only once."""

from contextlib import AbstractContextManager
from contextvars import ContextVar

from groundup.state.errors import GroundupError
from groundup.state.notices import kernel
from groundup.state.questions import confirm
from groundup.state.scoped import holding
from groundup.state.settings import setting

_answers: dict[str, bool] = {}  # by model, for the life of this kernel
_way_back: ContextVar[str] = ContextVar("way_back", default="put this cell's question back as it was")


class NotDownloaded(GroundupError):
    """A request needs a model that the learner has not agreed to download."""


def if_declined(way_back: str) -> AbstractContextManager[None]:
    """Inside the block, this is what a learner who says no is told to do."""
    return holding(_way_back, way_back)


def require(name: str, size: str) -> None:
    """Raise unless the model may be downloaded. A yes is for this model, and a no is for them all."""
    if not kernel() or setting("GROUNDUP_DOWNLOAD").lower() == "yes" or _answers.get(name):
        return
    if all(_answers.values()):
        agreed = confirm(f"This request has no recording, so it needs {name}. Download it ({size})?")
        if agreed is None:
            raise NotDownloaded(
                f"This request has no recording, so it needs {name}, a download of {size}. Ask it once in an "
                "ordinary cell, where you can say yes, or put GROUNDUP_DOWNLOAD=yes in .env."
            )
        _answers[name] = agreed
    if not _answers.get(name):
        raise NotDownloaded(
            "Nothing was downloaded, and that is fine: the course's own questions are all recorded.\n"
            f"To carry on, {_way_back.get()}, or go on to the next cell.\n"
            f"This request needs {name} ({size}). If you change your mind, put GROUNDUP_DOWNLOAD=yes in .env, "
            "or restart the kernel to be asked again. provider_setup.md lists other models."
        )
