"""Lesson 14: settings in a file, a choice among attempts, and a benchmark for every night."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from groundup.models import ask
from groundup.reference.given.memory_table import memory_frozen
from groundup.reference.given.run_log import append_run
from groundup.reference.given.run_record import run_record
from groundup.reference.given.selection_wording import REWRITE_EXAMPLES, REWRITE_RULE, merge_answers, pick_mode
from groundup.reference.given.settings_file import bad_value, unknown_key
from groundup.reference.given.turns import as_turns
from groundup.reference.given.types import Attempt, Outcome, Question, ReflectionConfig, Result, Verdict
from groundup.reference.lesson08 import evaluate_system
from groundup.reference.reflexion import best_outcome, run_reflexion_loop


def read_config(settings: dict[str, Any]) -> ReflectionConfig:
    """Return a ReflectionConfig with these settings, and its defaults for the rest.

    `ReflectionConfig()._asdict()` is a dict of the defaults. For a key that is not in it, raise ValueError with
    `unknown_key(key, defaults)`. If `bad_value(key, value, default)` returns a sentence, raise ValueError with that.
    """
    defaults = ReflectionConfig()._asdict()
    for key, value in settings.items():
        if key not in defaults:
            raise ValueError(unknown_key(key, defaults))
        if complaint := bad_value(key, value, defaults[key]):
            raise ValueError(complaint)
    return ReflectionConfig(**settings)


def select_response(
    task: Any,
    attempts: list[Attempt],
    mode: str,
    evaluate: Callable[[Any, Any], Verdict | None],
    merge: Callable[[Any, list[Attempt]], Any] = merge_answers,
) -> Outcome:
    """Return `best_outcome(attempts, [], 8)`: the best of some attempts, with a pass mark of 8.

    In the mode "best", or with only one attempt, that is all: call no model.
    In "aggregate", first get an answer from `merge(task, attempts)`, check it with `evaluate(task, answer)`,
    and put `Attempt(answer, verdict)` in front of the others, so that it wins a tie. Use a new list.
    In "auto", let `pick_mode(task, attempts)` choose between those two. Raise ValueError for any other mode.
    """
    if mode not in ("best", "aggregate", "auto"):
        raise ValueError(f"The mode must be best, aggregate or auto, not {mode!r}.")
    if len(attempts) > 1 and mode == "auto":
        mode = pick_mode(task, attempts)
    if len(attempts) > 1 and mode == "aggregate":
        merged = merge(task, attempts)
        attempts = [Attempt(merged, evaluate(task, merged)), *attempts]
    return best_outcome(attempts, [], 8)


def run_configured(
    task: Any,
    config: ReflectionConfig,
    *,
    generate: Callable[[Any, list[str], int], Any],
    evaluate: Callable[[Any, Any], Verdict | None],
    reflect: Callable[[Any, Any, list[str]], str],
    merge: Callable[[Any, list[Attempt]], Any] = merge_answers,
) -> Outcome:
    """Run the Reflexion loop as a config says, and select the response."""
    tries = 1 + config.max_attempts if config.self_reflection else 1
    loop = run_reflexion_loop(task, generate=generate, evaluate=evaluate, reflect=reflect, max_iterations=tries)
    chosen = select_response(task, loop.attempts, config.response_selection_mode, evaluate, merge)
    return chosen._replace(attempts=loop.attempts, lessons=loop.lessons)


def rewrite_query(query: str) -> str:
    """Return a query in other words, for a second search.

    `ask` once with `as_turns(REWRITE_EXAMPLES, query)` and `system=REWRITE_RULE`. Keep only the first line
    of the reply, without spaces or double quotes at its ends. If that leaves nothing, return the query as it was.
    """
    reply = ask(as_turns(REWRITE_EXAMPLES, query), system=REWRITE_RULE)
    return reply.split("\n")[0].strip(' "') or query


def run_benchmark(
    system: Callable[[str], str | None], questions: list[Question], log: str | Path, label: str = ""
) -> list[Result]:
    """Score a system, add the run to a log, and return its Results.

    Inside `with memory_frozen():`, run `evaluate_system(system, [item])` on one question at a time.
    It returns a list of one Result. At the end, call
    `append_run(log, run_record(results, len(questions), label))` once. If the run is interrupted,
    still log the results so far, and let the interruption through.
    """
    results: list[Result] = []
    try:
        with memory_frozen():
            for item in questions:
                results += evaluate_system(system, [item])
    finally:
        append_run(log, run_record(results, len(questions), label))
    return results
