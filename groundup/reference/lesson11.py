"""Lesson 11: try, check, draw a lesson, and try again."""

from collections.abc import Callable, Sequence
from typing import Any

from groundup.models import Message, ask
from groundup.reference.given.replies import find_code
from groundup.reference.given.turns import as_turns
from groundup.reference.given.types import Attempt, Doc, Library, Outcome, Run, ToolCall, Verdict
from groundup.reference.lesson05 import GROUNDED_EXAMPLES, grounded_prompt
from groundup.reference.lesson08 import rag_agent
from groundup.reference.lesson10 import claim_messages, code_messages

TEMPERATURES = {"generator": 0.0, "evaluator": 0.0, "reflector": 0.2, "regenerator": 0.5}

LESSON_LINE = (
    "An attempt at a task failed. Write a lesson for the next attempt, which will see only the task and your lesson. "
    "Reply with one short sentence."
)
ACTION_LINE = (
    "Say what to do differently, so that every flaw is put right. Name the step or the rule. "
    "Do not answer the task yourself, and never guess a fact: one that is missing must be looked up."
)
REFLECTOR_RULE = f"{LESSON_LINE}\n{ACTION_LINE}"

LESSON_CUE = "In words, what must the next attempt do?"

# They show a lesson's length and voice. Neither is about a claim, a search or a program.
REFLECTOR_EXAMPLES = [
    (
        "Task: Write a slogan for a bakery.\nFailed answer: We bake our bread by hand every single morning!\n"
        f"Flaws:\n- It has 9 words, and the limit is 6.\n- It has an exclamation mark.\n{LESSON_CUE}",
        "Use 6 words at most, and no exclamation mark.",
    ),
    (
        "Task: Clear out the old logs.\nFailed answer: remove(logs) -> They are gone.\n"
        f"Flaws:\n- Today's log was removed too.\n{LESSON_CUE}",
        "List the logs first, then remove only those from before today.",
    ),
]


def reflector_context(
    task: Any,
    answer: Any,
    flaws: list[str],
    rule: str = REFLECTOR_RULE,
    examples: Sequence[tuple[str, str]] = REFLECTOR_EXAMPLES,
) -> list[Message]:
    """Return the messages that ask for a lesson from one failed attempt."""
    report = "\n- ".join([f"Task: {task}\nFailed answer: {answer}\nFlaws:", *flaws])
    return [{"role": "system", "content": rule}, *as_turns(examples, f"{report}\n{LESSON_CUE}")]


def reflect(task: Any, answer: Any, flaws: list[str]) -> str:
    """Return a lesson, on one line, from a failed answer. With no flaws, return "" without calling the model.

    The flaws come worst first. `ask` once, at the reflector's temperature, with `reflector_context`
    for the worst three. Turn every run of spaces and newlines in the reply into one space.
    """
    if not flaws:
        return ""
    reply = ask(reflector_context(task, answer, flaws[:3]), temperature=TEMPERATURES["reflector"])
    return " ".join(reply.split())


def assemble_reflector(action: bool, examples: bool) -> tuple[str, list[tuple[str, str]]]:
    """Return a rule and a list of examples, made of the parts that are switched on."""
    return REFLECTOR_RULE if action else LESSON_LINE, REFLECTOR_EXAMPLES if examples else []


def write_reflector() -> tuple[str, list[tuple[str, str]]]:
    """Return a reflector's rule of your own, and a list of worked examples, which may be empty.

    The rule has five words or more. Each example is a (report, lesson) pair, with a report like the real one.
    The reflector must serve for any task, so the finance system's rules must reach it through the flaws alone:
    neither your rule nor your examples may name a currency's code or one of the four categories.
    """
    rule = (
        "Somebody failed at a task, and will try again with nothing but your advice. "
        "In one sentence, tell them the right value for each thing that was wrong."
    )
    return rule, []


def regenerator_context(question: str, docs: list[Doc], lessons: Sequence[str]) -> list[Message]:
    """Return `grounded_prompt(question, docs, GROUNDED_EXAMPLES)`, with the lessons added.

    Each lesson goes at the end of the last message, on a new line that starts with "Lesson: ".
    Everything else, the grounding rule above all, stays as it was.
    """
    messages = grounded_prompt(question, docs, GROUNDED_EXAMPLES)
    for lesson in lessons:
        messages[-1]["content"] += f"\nLesson: {lesson}"
    return messages


def add_lesson(lessons: list[str], lesson: str) -> list[str]:
    """Return a new list of the last three lessons, with this one added unless it is empty or already there."""
    if not lesson or lesson in lessons:
        return lessons[-3:]
    return [*lessons, lesson][-3:]


def run_reflexion_loop(
    task: Any,
    *,
    generate: Callable[[Any, list[str], int], Any],
    evaluate: Callable[[Any, Any], Verdict | None],
    reflect: Callable[[Any, Any, list[str]], str],
    max_iterations: int = 3,
    score_threshold: float = 8,
) -> Outcome:
    """Try a task until an answer scores `score_threshold` or more, at most `max_iterations` times.

    The roles are called as `generate(task, lessons, attempt)`, with attempts counted from 0,
    `evaluate(task, answer)` and `reflect(task, answer, flaws)`. An attempt is given the lessons that
    `add_lesson` has kept so far. Calls are slow, so make none whose result could not be used.
    A verdict of None is no pass, and nothing to reflect on. Return the `best_outcome` of all the attempts.
    """
    attempts: list[Attempt] = []
    lessons: list[str] = []
    for attempt in range(max_iterations):
        answer = generate(task, lessons, attempt)
        verdict = evaluate(task, answer)
        attempts.append(Attempt(answer, verdict))
        if verdict is not None and verdict.score >= score_threshold:
            break
        if verdict is not None and attempt + 1 < max_iterations:
            lessons = add_lesson(lessons, reflect(task, answer, verdict.flaws))
    return best_outcome(attempts, lessons, score_threshold)


def best_outcome(attempts: list[Attempt], lessons: list[str], score_threshold: float) -> Outcome:
    """Return the Outcome of the attempt with the highest score. The earlier attempt wins a tie.

    An attempt whose verdict is None ranks below every other; if it is all there is, the score is None.
    The outcome has passed if its score is `score_threshold` or more. Raise ValueError if there are no attempts.
    """
    if not attempts:
        raise ValueError("There must be at least one attempt: set max_iterations to 1 or more.")
    best = max(attempts, key=lambda attempt: attempt.verdict.score if attempt.verdict else float("-inf"))
    score = best.verdict.score if best.verdict else None
    return Outcome(best.answer, score, score is not None and score >= score_threshold, attempts, lessons)


def sampling(attempt: int) -> dict[str, Any]:
    """Return the settings of an attempt: the likeliest reply first, then a new random draw each time."""
    return {"temperature": TEMPERATURES["regenerator" if attempt else "generator"], "seed": attempt}


def draft_claim(
    note: str, lessons: Sequence[str] = (), attempt: int = 0, examples: Sequence[tuple[str, str]] = ()
) -> str:
    """Ask the model to turn an expense note into JSON."""
    return ask(claim_messages(note, lessons, examples), **sampling(attempt))


def draft_code(
    task: str, lessons: Sequence[str] = (), attempt: int = 0, examples: Sequence[tuple[str, str]] = ()
) -> str:
    """Ask the model for a function."""
    return find_code(ask(code_messages(task, lessons, examples), **sampling(attempt)))


def attempt_question(question: str, lessons: Sequence[str], attempt: int, library: Library) -> Run:
    """Run the agent from the beginning, search included, with any lessons."""
    return rag_agent(question, library, lessons=lessons, **sampling(attempt))


def reflect_on_run(question: str, run: Run, flaws: list[str]) -> str:
    """Draw a lesson from a run's calls and its answer. The reflector does not see the results."""
    calls = [f"{action.name}({action.input})" for _, action, _ in run.steps if isinstance(action, ToolCall)]
    return reflect(question, " -> ".join([*dict.fromkeys(calls), run.answer or "(no answer)"]), flaws)
