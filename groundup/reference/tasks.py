"""Lessons 10 to 12: two tasks in the shape that the Reflexion loop needs."""

from collections.abc import Sequence
from typing import Any

from groundup.models import ask
from groundup.reference.earlier import JUDGING, agent_prompt
from groundup.reference.given.claims import CLAIM_EXAMPLE, CLAIM_INSTRUCTION, CLAIM_SCHEMA
from groundup.reference.given.replies import find_json
from groundup.reference.given.turns import as_turns
from groundup.reference.given.types import Library, Run, ToolCall, Verdict
from groundup.reference.lesson08 import rag_agent
from groundup.reference.lesson09 import judge
from groundup.reference.reflexion import TEMPERATURES, reflect
from groundup.reference.verifiers import verify_schema


def sampling(attempt: int) -> dict[str, Any]:
    """Return the settings of an attempt: the likeliest reply first, then a new throw of the dice each time."""
    return {"temperature": TEMPERATURES["regenerator" if attempt else "generator"], "seed": attempt}


def draft_claim(
    note: str, lessons: Sequence[str] = (), attempt: int = 0, examples: Sequence[tuple[str, str]] = ()
) -> str:
    """Ask the model to turn an expense note into JSON, in a fresh prompt with any lessons and further examples."""
    prompt = "\n".join([f"Note: {note}", *(f"Lesson: {lesson}" for lesson in lessons)])
    earlier = as_turns((f"Note: {text}", answer) for text, answer in examples)
    messages = [*CLAIM_EXAMPLE, *earlier, {"role": "user", "content": prompt}]
    return ask(messages, system=CLAIM_INSTRUCTION, max_tokens=100, **sampling(attempt))


def verify_claim(note: str, reply: str) -> Verdict:
    """Check a drafted claim against the finance system's schema."""
    return verify_schema(reply, CLAIM_SCHEMA)


def claim_is_right(reply: str, expected: dict[str, Any]) -> bool:
    """Grade a claim against the answer key. Only the experimenter may call this."""
    return find_json(reply) == expected


def attempt_question(question: str, lessons: Sequence[str], attempt: int, library: Library) -> Run:
    """Run the agent from the beginning, search included, with any lessons."""
    return rag_agent(question, library, lessons=lessons, **agent_prompt(lessons), **sampling(attempt))


def reflect_on_run(question: str, run: Run, flaws: list[str]) -> str:
    """Draw a lesson from a run. The reflector sees its answer, not all of its steps."""
    return reflect(question, run.answer or "(none)", flaws)


def judge_claim(note: str, reply: str) -> Verdict | None:
    """Ask the judge of lesson 09 about a drafted claim. It knows what the generator knew."""
    return judge("Turn the note into JSON.", reply, [{"id": "note", "title": "Note", "text": note}], **JUDGING)


def judge_run(question: str, run: Run) -> Verdict | None:
    """Ask the judge of lesson 09 about an agent's answer, with the tools' results as its notes."""
    calls = [(action, result) for _, action, result in run.steps if isinstance(action, ToolCall)]
    notes = [{"id": action.name, "title": action.name, "text": result or ""} for action, result in calls]
    return judge(question, run.answer or "(none)", notes, **JUDGING)
