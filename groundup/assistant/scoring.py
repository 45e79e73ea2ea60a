"""Score a system on a list of questions, and lose no finished work if the run is cut short."""

import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Protocol

from groundup.models.chat import NoRecording
from groundup.reference import Question, is_correct, wilson_interval
from groundup.state.errors import GroundupError
from groundup.state.notices import notice, progress
from groundup.state.store import Store
from groundup.stores.base import StoreError

STORE = "eval_progress"
FAILURES_IN_A_ROW = 3


class Answered(Protocol):
    def as_dict(self) -> dict[str, Any]: ...


def score(ask: Callable[[str], Answered], questions: Sequence[Question], *, identity: dict[str, str]) -> dict[str, Any]:
    """Put each question to `ask`, and return the graded run. A question that raises counts as wrong.

    Answers are saved as they arrive, so a call with the same `identity` picks up where an unfinished one
    stopped. A fault in the set-up is raised, because a score would say nothing about the system.
    """
    if not questions:
        raise GroundupError("There are no questions to score. Give at least one.")
    store = Store(STORE)
    keys = {item["question"]: _key(identity, item["question"]) for item in questions}
    saved = store.get_many(keys.values())
    replies = {question: saved[key] for question, key in keys.items() if key in saved}
    if replies:
        notice(f"Resuming an unfinished run: {len(replies)} of {len(keys)} questions are already answered.")
    for question, reply in _replies(ask, [question for question in keys if question not in replies]):
        replies[question] = reply
        if reply["error"] is None:  # an error is not saved, so that it is tried again on resuming
            store.put(keys[question], reply)
    results = [_graded(item, replies[item["question"]]) for item in questions]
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
        "errors": len(errors),
        "identity": dict(identity),
        "results": results,
    }


def _replies(ask: Callable[[str], Answered], questions: list[str]) -> Iterator[tuple[str, dict[str, Any]]]:
    recent: list[str | None] = []
    for question in progress(questions, "Questions"):
        try:
            reply = ask(question).as_dict() | {"error": None}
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
            reply = _failure(str(error))
        except Exception as error:
            recent.clear()
            reply = _failure(f"{type(error).__name__}: {error}")
        else:
            recent.clear()
        yield question, reply


def _is_a_limit(error: GroundupError) -> bool:
    """Replay-only mode, a failed store and the cap on paid calls are never the question's fault, even at the end."""
    return isinstance(error, NoRecording | StoreError) or "GROUNDUP_MAX_CALLS" in str(error)


def _failure(message: str) -> dict[str, Any]:
    return {"answer": None, "status": "error", "sources": [], "attempts": 0, "error": message}


def _graded(item: Question, reply: dict[str, Any]) -> dict[str, Any]:
    answer = reply["answer"]
    return item | reply | {"correct": answer is not None and is_correct(answer, item["expected"])}


def _rate(results: list[dict[str, Any]]) -> dict[str, Any]:
    total, correct = len(results), sum(result["correct"] for result in results)
    return {"total": total, "correct": correct, "interval": list(wilson_interval(correct, total))}


def _key(identity: dict[str, str], question: str) -> str:
    return hashlib.sha256(json.dumps([identity, question], sort_keys=True).encode()).hexdigest()
