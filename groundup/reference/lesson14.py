"""Lesson 14: settings in a file, a choice among attempts, and a benchmark for every night."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from groundup.models import ask
from groundup.reference.given.memory_table import memory_frozen
from groundup.reference.given.run_log import append_run
from groundup.reference.given.run_record import run_record
from groundup.reference.given.settings_file import bad_value, unknown_key
from groundup.reference.given.turns import as_turns
from groundup.reference.given.types import Attempt, Outcome, Question, ReflectionConfig, Result, Run, Verdict
from groundup.reference.lesson08 import NOTHING_FOUND, evaluate_system
from groundup.reference.lesson11 import best_outcome, run_reflexion_loop
from groundup.reference.lesson12 import chance_by_luck, paired_difference

# The examples are invented.
MERGE_RULE = "Several attempts at a task follow, with their flaws. Write one answer that keeps what is right in them."

MERGE_EXAMPLES = [
    (
        "Task: When is the cafe open?\nAttempt 1: It opens at 9.\nFlaws: no closing time\n"
        "Attempt 2: It closes at 4.\nFlaws: no opening time",
        "It opens at 9 and closes at 4.",
    ),
    (
        'Task: Two kilos to Oslo by plane.\nAttempt 1: {"weight": 2, "service": "airmail"}\n'
        'Flaws: service must be one of road, air, sea\nAttempt 2: {"weight": "two", "service": "air"}\n'
        "Flaws: weight must be a number",
        '{"weight": 2, "service": "air"}',
    ),
]

PICK_RULE = (
    "Several attempts at a task follow, with their flaws. "
    "Reply best if one of them will do as it is, or aggregate if each has a part of the answer."
)

PICK_EXAMPLES = [
    (MERGE_EXAMPLES[0][0], "aggregate"),
    ("Task: What is the fine?\nAttempt 1: $5\nFlaws: 5 is not in the evidence\nAttempt 2: $2\nFlaws: none", "best"),
]

REWRITE_RULE = "A search found nothing. Ask the same question again, in the formal words that a document would use."

REWRITE_EXAMPLES = [
    ("How long can I hang on to a novel?", "What is the loan period for library books?"),
    ("bike got taken, who do I tell", "To whom should a stolen bicycle be reported?"),
    ("kayak how much", "What is the rental price of a kayak?"),
]


def read_config(settings: dict[str, Any]) -> ReflectionConfig:
    """Return these settings, with the defaults for the rest. Refuse an unknown key, or a bad value."""
    defaults = ReflectionConfig()._asdict()
    for key, value in settings.items():
        if key not in defaults:
            raise ValueError(unknown_key(key, defaults))
        if complaint := bad_value(key, value, defaults[key]):
            raise ValueError(complaint)
    return ReflectionConfig(**settings)


def answer_text(answer: Any) -> str:
    """Return an answer as text, whether it is text already or an agent's whole Run."""
    return (answer.answer or "(none)") if isinstance(answer, Run) else str(answer)


def attempts_report(task: Any, attempts: list[Attempt]) -> str:
    """Return a task, and each attempt at it with its flaws."""
    lines = [f"Task: {task}"]
    for number, (answer, verdict) in enumerate(attempts, start=1):
        flaws = ("; ".join(verdict.flaws) or "none") if verdict else "not checked"
        lines += [f"Attempt {number}: {answer_text(answer)}", f"Flaws: {flaws}"]
    return "\n".join(lines)


def merge_answers(task: Any, attempts: list[Attempt]) -> str:
    """Ask the model for one answer, made from the best parts of several."""
    return ask(as_turns(MERGE_EXAMPLES, attempts_report(task, attempts)), system=MERGE_RULE)


def pick_mode(task: Any, attempts: list[Attempt]) -> str:
    """Ask the model how to select. Return "aggregate" if that is the first mode that it names, else "best"."""
    reply = ask(as_turns(PICK_EXAMPLES, attempts_report(task, attempts)), system=PICK_RULE, stop=["\n"])
    named = re.search("best|aggregate", reply.lower())
    return named[0] if named else "best"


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
    """Return a query in other words, for a second search."""
    reply = ask(as_turns(REWRITE_EXAMPLES, query), system=REWRITE_RULE)
    return reply.split("\n")[0].strip(' "') or query


def search_or_rewrite(query: str, search: Callable[[str], str]) -> str:
    """Search, and if nothing is found, search once more in other words."""
    result = search(query)
    return search(rewrite_query(query)) if result == NOTHING_FOUND else result


def run_benchmark(
    system: Callable[[str], str | None], questions: list[Question], log: str | Path, label: str = ""
) -> list[Result]:
    """Score a system, add the run to a log, and return its Results.

    The questions are marked by `evaluate_system`, and no store may learn from them.
    The run adds one line to the log, by `append_run(log, run_record(results, len(questions), label))`.
    If it is interrupted, that line must hold every result so far, and the interruption must go on.
    """
    results: list[Result] = []
    try:
        with memory_frozen():
            for item in questions:
                results += evaluate_system(system, [item])
    finally:
        append_run(log, run_record(results, len(questions), label))
    return results


def reasons_to_wake(good: dict[str, Any], tonight: dict[str, Any]) -> list[str]:
    """Return the reasons to wake somebody, as sentences, or [] to let them sleep. The design is yours.

    Both are runs from the log, on the same questions in the same order. A run says whether it is "complete", and
    each of its "results" has "correct" and "error". Wake them for a run that stopped early, for any error, and for
    a loss that is clearly more than luck. But a live model changes a few answers every night, in both directions,
    and an alarm that rings for that, or for good news, will soon be turned off.
    """
    if not tonight["complete"]:
        return ["The run did not finish."]
    errors = [result["error"] for result in tonight["results"] if result["error"]]
    reasons = [f"There were errors, such as: {errors[0]}"] if errors else []
    change = paired_difference(*([result["correct"] for result in run["results"]] for run in (good, tonight)))
    if change.broken > change.fixed and chance_by_luck(change.fixed, change.broken) < 0.05:
        reasons.append(f"It broke {change.broken} questions, and fixed {change.fixed}.")
    return reasons
