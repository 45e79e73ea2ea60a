"""Let a server stop the models' work on a request that nobody wants any more."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

from groundup.state.scoped import holding

Waiting = Callable[[], AbstractContextManager[object]]

_check: ContextVar[Callable[[], None]] = ContextVar("check", default=lambda: None)
_waiting: ContextVar[Waiting] = ContextVar("waiting", default=nullcontext)


@contextmanager
def cancellable(check: Callable[[], None], waiting: Waiting = nullcontext) -> Iterator[None]:
    """Inside the block, `check` is called often, and raises to stop the work. Each chat call runs inside `waiting()`.

    What it raises must not be an Exception, which a tool's loop would hand to the model as a result.
    """
    with holding(_check, check), holding(_waiting, waiting):
        check()
        yield


def stop_if_cancelled() -> None:
    _check.get()()


@contextmanager
def chat_call() -> Iterator[None]:
    """Every call that runs a chat model happens inside this block."""
    stop_if_cancelled()
    with _waiting.get()():
        yield
