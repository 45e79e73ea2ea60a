"""Embed many texts a batch at a time, so that an interrupted run resumes."""

from collections.abc import Callable

import numpy as np

from groundup.models.cancelling import stop_if_cancelled
from groundup.models.replay import recordings
from groundup.state.notices import progress


def encode_and_keep(
    kind: str, texts: dict[str, str], encode: Callable[[list[str]], np.ndarray], batch_size: int, label: str
) -> dict[str, bytes]:
    """Return each text's row, as float32 bytes under the text's key. A batch is cached as soon as it is known."""
    computed: dict[str, bytes] = {}
    keys = sorted(texts, key=lambda key: len(texts[key]))
    for start in progress(range(0, len(keys), batch_size), f"{label}, in batches"):
        stop_if_cancelled()
        batch = keys[start : start + batch_size]
        rows = encode([texts[key] for key in batch]).astype("<f4")
        new = {key: row.tobytes() for key, row in zip(batch, rows, strict=True)}
        if recordings.replay_mode() != "off":
            recordings.own_cache(kind).put_many(new)
        computed |= new
    return computed
