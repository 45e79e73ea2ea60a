"""Write the recordings that ship: what a lesson used goes in, and what no lesson uses goes out.

`lessons.json` lists the keys that each lesson needs. A reply holds its whole request, with each
message replaced by its key in `messages.jsonl`, since most prompts share most of their messages.
"""

import io
import json
from collections.abc import Collection
from typing import Any

import numpy as np

from groundup.authoring.execution import Used
from groundup.models.replay import recordings
from groundup.models.request import digest
from groundup.state.files import write_atomically


def needs_by_lesson() -> dict[str, dict[str, list[str]]]:
    path = recordings.FOLDER / "lessons.json"
    return json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}


def ship(lesson: str, used: Used, all_lessons: Collection[str]) -> None:
    """Make the shipped recordings hold exactly what the lessons need, given this one's latest run."""
    recordings.shipped.cache_clear()
    needs = {number: keys for number, keys in needs_by_lesson().items() if number in all_lessons}
    needs[lesson] = {}
    kept: dict[str, dict[str, Any]] = {}
    for kind in recordings.KINDS:
        available = recordings.own_cache(kind).get_many(used.get(kind, ())) | recordings.shipped(kind)
        needs[lesson][kind] = sorted(used.get(kind, set()) & available.keys())
        wanted = sorted({key for keys in needs.values() for key in keys.get(kind, ())} & available.keys())
        kept[kind] = {key: available[key] for key in wanted}
    _write_replies(kept["replies"])
    for kind in ("tokens", "relevance", "programs"):
        _write_lines(kind, kept[kind])
    _write_embeddings(kept["embeddings"])
    write_atomically(recordings.FOLDER / "lessons.json", json.dumps(needs, sort_keys=True) + "\n")
    recordings.shipped.cache_clear()


def _write_replies(replies: dict[str, Any]) -> None:
    known = recordings.read_lines(recordings.FOLDER / "messages.jsonl")
    messages: dict[str, Any] = {}
    compact = {}
    for key, reply in replies.items():
        # A shipped reply names its messages by key. A new one holds them whole.
        whole = {digest(message): message for message in reply["messages"] if isinstance(message, dict)}
        keys = [message if isinstance(message, str) else digest(message) for message in reply["messages"]]
        messages |= {message_key: whole.get(message_key) or known[message_key] for message_key in keys}
        compact[key] = reply | {"messages": keys}
    _write_lines("messages", messages)
    _write_lines("replies", compact)


def _write_lines(name: str, records: dict[str, Any]) -> None:
    lines = [json.dumps({"key": key, **record}) + "\n" for key, record in sorted(records.items())]
    write_atomically(recordings.FOLDER / f"{name}.jsonl", "".join(lines))


def _write_embeddings(rows: dict[str, bytes]) -> None:
    if rows == recordings.shipped("embeddings"):
        return
    buffer = io.BytesIO()
    np.savez(buffer, keys=np.array(list(rows)), rows=np.array([np.frombuffer(row, "<f4") for row in rows.values()]))
    write_atomically(recordings.FOLDER / "embeddings.npz", buffer.getvalue())
