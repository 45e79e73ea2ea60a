"""Score a system on a list of questions, and lose no finished work if the run is cut short."""

import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Protocol

from groundup.models.remote.spending import CallLimitReached
from groundup.models.replay.recordings import NoRecording
from groundup.reference import Question, wilson_interval
from groundup.state.errors import GroundupError
from groundup.state.notices import notice, progress
from groundup.state.store import KeyValueStore
from groundup.stores.base import StoreError

STORE = "eval_progress"
FAILURES_IN_A_ROW = 3

Record = dict[str, Any]
NO_REPLY: Record = {"answer": None, "status": "error", "confidence": None, "sources": [], "attempts": 0}


class Answered(Protocol):
    def as_dict(self) -> dict[str, Any]: ...


def score(
    ask: Callable[[str], Answered],
    questions: Sequence[Question],
    *,
    grade: Callable[[str, str, str], bool],
    identity: dict[str, str],
) -> dict[str, Any]:
    """Put each question to `ask`, and `grade` the answers. A question that raises has an `error`, and is not right.

    Answers are saved as they arrive, so a call with the same `identity` picks up where an unfinished one
    stopped. A fault in the set-up is raised, because a score would say nothing about the system.
    """
    if not questions:
        raise GroundupError("There are no questions to score. Give at least one.")
    store = KeyValueStore(STORE)
    keys = {item["question"]: _key(identity, item["question"]) for item in questions}
    saved = store.get_many(keys.values())
    replies = {question: saved[key] for question, key in keys.items() if key in saved}
    if replies:
        notice(f"Resuming an unfinished run: {len(replies)} of {len(keys)} questions are already answered.")
    pending = list({item["question"]: item for item in questions if item["question"] not in replies}.values())
    for item, reply in _guarded(lambda item: ask(item["question"]).as_dict(), pending, "Questions"):
        replies[item["question"]] = NO_REPLY | reply
        if reply["error"] is None:  # an error is not saved, so that it is tried again on resuming
            store.put(keys[item["question"]], reply)
    results = [item | replies[item["question"]] | {"correct": False} for item in questions]

    def mark(result: Record) -> Record:
        return {"correct": grade(result["question"], result["answer"], result["expected"])}

    for result, marked in _guarded(mark, [result for result in results if result["error"] is None], "Marking"):
        result |= marked
    errors = [result["error"] for result in results if result["error"] is not None]
    if len(errors) == len(results):
        raise GroundupError(
            f"Every question ended in an error, so there is no score. The first error was:\n{errors[0]}\n"
            "Put that right, then run the same command again."
        )
    store.delete(keys.values())
    return _rate(results) | {
        "answerable": _rate([result for result in results if str(result["expected"]).strip()]),
        "unanswerable": _rate([result for result in results if not str(result["expected"]).strip()]),
        "answered": _rate([r for r in results if r.get("status") == "answered" and r["error"] is None]),
        "errors": len(errors),
        "identity": dict(identity),
        "results": results,
    }


def _guarded(work: Callable[[Record], Record], items: list[Record], label: str) -> Iterator[tuple[Record, Record]]:
    """Yield each item with the result of its work, or with its `error`."""
    recent: list[str | None] = []
    for item in progress(items, label):
        question = item["question"]
        try:
            reply = work(item) | {"error": None}
        except GroundupError as error:
            recent.append(str(error))
            if _is_a_limit(error):
                notice("The run has stopped. The answers so far are kept, and the same command resumes it.")
                raise
            if recent[-FAILURES_IN_A_ROW:] == [str(error)] * FAILURES_IN_A_ROW:
                notice(
                    f"The run has stopped: {FAILURES_IN_A_ROW} questions in a row, ending with {question[:80]!r}, "
                    "failed in the same way. The answers so far are kept, and the same command resumes it."
                )
                raise
            reply = {"error": str(error)}
        except Exception as error:
            recent.clear()
            reply = {"error": f"{type(error).__name__}: {error}"}
        else:
            recent.clear()
        yield item, reply


def _is_a_limit(error: GroundupError) -> bool:
    """Replay-only mode, a failed store and the cap on paid calls are never the question's fault, even at the end."""
    return isinstance(error, NoRecording | StoreError | CallLimitReached)


def _rate(results: list[dict[str, Any]]) -> dict[str, Any]:
    total, correct = len(results), sum(result["correct"] for result in results)
    return {"total": total, "correct": correct, "interval": list(wilson_interval(correct, total))}


def _key(identity: dict[str, str], question: str) -> str:
    return hashlib.sha256(json.dumps([identity, question], sort_keys=True).encode()).hexdigest()
