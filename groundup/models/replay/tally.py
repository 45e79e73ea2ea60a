"""Count replies, and say under each notebook cell, or in a widget, which were replayed and which were live."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from groundup.state.notices import after_this_cell, is_gathering, kernel, notice

_unlabelled: Counter[tuple[str, str]] = Counter()
_listeners: list[list[str]] = []


def count(model_id: str, origin: str) -> None:
    """Note one reply. Its origin is `replayed`, `live` or `scripted`."""
    for listener in _listeners:
        listener.append(origin)
    if origin != "scripted" and (kernel() or is_gathering()):
        _unlabelled[model_id, origin] += 1
        after_this_cell(_label_cell)


@contextmanager
def counting_calls() -> Iterator[list[str]]:
    """Yield a list that gains the origin of each reply made inside the block."""
    calls: list[str] = []
    _listeners.append(calls)
    try:
        yield calls
    finally:
        _listeners[:] = [listener for listener in _listeners if listener is not calls]


def _label_cell() -> None:
    for (model_id, origin), number in _unlabelled.items():
        replies = "1 reply" if number == 1 else f"{number} replies"
        model = model_id.rpartition("/")[2]
        if origin == "replayed":
            notice(f"{replies} replayed from a real run of {model}.", short="↺ replayed")
        else:
            notice(f"{replies} live from {model}.")
    _unlabelled.clear()
