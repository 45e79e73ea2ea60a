"""Lesson 10: checks that need no opinion. None of them ever sees the expected answer."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from groundup.models import Message, ask
from groundup.models.reranker import relevance
from groundup.reference.given.code_risks import telling_result
from groundup.reference.given.flaws import follows_from, schema_flaws, verdict_from
from groundup.reference.given.numbers import numbers_in
from groundup.reference.given.refusals import refuses
from groundup.reference.given.replies import find_code, find_json, tidy_reply
from groundup.reference.given.sandbox import run_python
from groundup.reference.given.turns import worked_prompt
from groundup.reference.given.types import Doc, Run, SearchTool, ToolCall, Verdict
from groundup.reference.given.words import split_sentences
from groundup.reference.lesson02 import terms
from groundup.reference.lesson05 import cite
from groundup.reference.lesson08 import NOTHING_FOUND
from groundup.reference.lesson09 import chance_supported, judge

CLAIM_INSTRUCTION = (
    "Turn the expense note into one JSON object with the keys date, amount, currency and category. "
    "If a lesson follows the note, obey it. Reply with the JSON alone."
)

CLAIM_EXAMPLES = [
    (
        "Two nights at an inn in Bath from 6 May 2026, 190 pounds.",
        '{"date": "2026-05-06", "amount": 190, "currency": "GBP", "category": "lodging"}',
    ),
    (
        "Soup at a roadside cafe, June 2, 2026, 7 euros.",
        '{"date": "2026-06-02", "amount": 7, "currency": "EUR", "category": "meals"}',
    ),
]

CLAIM_SCHEMA: dict[str, Any] = {
    "type": "object",
    "properties": {
        "date": {"type": "string", "format": "date", "description": "written as YYYY-MM-DD"},
        "amount": {"type": "integer", "minimum": 1, "description": "a whole number, rounded up"},
        "currency": {"enum": ["USD", "EUR", "GBP"], "description": "one of USD, EUR, GBP"},
        "category": {
            "enum": ["transport", "meals", "lodging", "supplies"],
            "description": "one of transport, meals, lodging, supplies",
        },
    },
    "required": ["date", "amount", "currency", "category"],
    "additionalProperties": False,
    "if": {"properties": {"category": {"const": "meals"}}},
    "then": {"properties": {"amount": {"maximum": 60, "description": "cut to 60 for meals that cost more"}}},
}

FACTS_RULE = (
    "List the one or two facts that must be looked up to answer the question, one on each line. "
    "Write each as a short question that makes sense alone, in the asker's own words. Leave out the arithmetic."
)

FACTS_EXAMPLES = [
    (
        "I rented a kayak for 6 hours and lost 2 paddles. What do I owe?",
        "What does it cost to rent a kayak?\nWhat does a lost paddle cost?",
    ),
    ("How long can I keep a novel that I took out?", "How long can I keep a novel that I took out?"),
    (
        "How much more is a museum ticket than the fine for a late book?",
        "How much is a museum ticket?\nHow much is the fine for a late book?",
    ),
    (
        "When does the gallery with the old maps close?",
        "Which gallery has the old maps?\nWhen do the galleries close?",
    ),
]

NO_ANSWER = "It never gave an ANSWER."
NO_SEARCH = "It answered without searching."
NO_PASSAGES = "The search found nothing, but it answered anyway."

SURE_ENOUGH = 0.95

CODE_RULE = "Reply with the Python code alone: no comments, no docstring and no tests."

CODE_EXAMPLES = [
    (
        "Write a Python function that returns the squares of a list of numbers.\nassert squares([2, 3]) == [4, 9]",
        "def squares(numbers):\n    return [number * number for number in numbers]",
    )
]


def with_lessons(text: str, lessons: Sequence[str]) -> str:
    """Return a text, followed by a line for each lesson."""
    return "\n".join([text, *(f"Lesson: {lesson}" for lesson in lessons)])


def claim_messages(note: str, lessons: Sequence[str] = (), examples: Sequence[tuple[str, str]] = ()) -> list[Message]:
    """Return the messages that ask for an expense note as JSON, with any lessons and further examples."""
    shown = [(f"Note: {text}", claim) for text, claim in [*CLAIM_EXAMPLES, *examples]]
    return worked_prompt(CLAIM_INSTRUCTION, shown, with_lessons(f"Note: {note}", lessons))


def verify_schema(reply: str, schema: dict[str, Any]) -> Verdict:
    """Return the Verdict on a reply that should hold a JSON object that fits the schema."""
    found = find_json(reply)
    if found is None:
        return verdict_from(["The reply must be one JSON object."])
    return verdict_from(schema_flaws(found, schema))


def verify_claim(note: str, reply: str) -> Verdict:
    """Check a drafted claim against the finance system's schema."""
    return verify_schema(reply, CLAIM_SCHEMA)


def claim_is_right(reply: str, expected: dict[str, Any]) -> bool:
    """Grade a claim against the answer key. Only the experimenter may call this."""
    return find_json(reply) == expected


def is_quoted(sentence: str, passages: list[str]) -> bool:
    """Say whether the words of a sentence stand together, in the same order, in one of the passages.

    Words are what lies between spaces or line breaks, and must match whole: "$1" is not in "$1,500".
    Ignore capitals, and any of . , ; : ! ? " ' ( ) * at either end of a word.
    A sentence with no words is not a quotation.
    """

    def spaced(text: str) -> str:
        words = [word.strip(".,;:!?\"'()*") for word in text.lower().split()]
        return " ".join(word for word in words if word)

    wanted = spaced(sentence)
    return bool(wanted) and any(f" {wanted} " in f" {spaced(passage)} " for passage in passages)


def verify_evidence(answer: str, evidence: list[str]) -> Verdict:
    """Give a flaw for each number in an answer that does not follow from the evidence."""
    known = [number for text in evidence for number in numbers_in(text)]
    flaws = []
    for number in dict.fromkeys(numbers_in(answer)):
        if not follows_from(number, known):
            flaws.append(f"{number:g} is not in the evidence, and does not follow from it.")
    return verdict_from(flaws)


def passages_seen(run: Run) -> list[str]:
    """Return the passages that a run's searches found, each once."""
    results = [
        result for _, action, result in run.steps if isinstance(action, ToolCall) and action.name == "search_docs"
    ]
    return list(dict.fromkeys(line for text in results if text and text != NOTHING_FOUND for line in text.splitlines()))


def quotations(run: Run) -> list[str]:
    """Return the sentences on a run's EVIDENCE lines, each once."""
    lines = re.findall(r"(?m)^EVIDENCE: (.*)", "\n".join(tidy_reply(step.reply) for step in run.steps))
    sentences = [sentence for line in lines for sentence in split_sentences(line)]
    return [sentence for sentence in dict.fromkeys(sentences) if sentence.lower().strip(".") != "none"]


def workings(run: Run) -> list[tuple[str, str]]:
    """Return the input and the result of each call, other than a search, that did not fail."""
    calls = [(action, result or "") for _, action, result in run.steps if isinstance(action, ToolCall)]
    return [(call.input, text) for call, text in calls if call.name != "search_docs" and not text.startswith("error")]


def as_notes(passages: list[str]) -> list[Doc]:
    """Return passages such as "Travel: Flights are ..." as documents, each with a title and a text."""
    parts = [passage.partition(": ") if ": " in passage else ("", "", passage) for passage in passages]
    return [{"id": passage, "title": title, "text": text} for passage, (title, _, text) in zip(passages, parts)]


def misquotations(run: Run) -> list[str]:
    """Return a flaw for each quotation that is in no passage, even in other words."""
    seen = passages_seen(run)
    whole = [{"id": passage, "text": passage} for passage in seen]
    invented = [text for text in quotations(run) if not is_quoted(text, seen) and not cite(text, whole)]
    return [f"No search result says this: {text}" for text in invented]


def ignored_results(run: Run) -> list[str]:
    """Return a flaw for each calculation whose result the model never wrote down."""
    written = numbers_in("\n".join(step.reply for step in run.steps))
    results = [(text, number) for text, result in workings(run) for number in numbers_in(result)[:1]]
    wrong = [(text, number) for text, number in results if all(abs(number - other) >= 0.5 for other in written)]
    return [f"The calculation {text} really gives {number:g}." for text, number in wrong]


def invented_inputs(question: str, run: Run) -> list[str]:
    """Return a flaw for each number that went into a tool, though the model had no way to know it.

    `workings(run)` lists the (input, result) of each calculation, in order. The model could know the question,
    `passages_seen(run)`, and the results that had come back by then. The number itself must be there: that it
    `follows_from` others is not enough. A flaw names its number, in any words. Later cells were recorded with
    f"It calculated with {number:g}, which no search found."
    """
    known, flaws = numbers_in("\n".join([question, *passages_seen(run)])), []
    for text, result in workings(run):
        flaws += [f"It calculated with {n:g}, which no search found." for n in numbers_in(text) if n not in known]
        known += numbers_in(f"{text}\n{result}")
    return flaws


def unused_quantities(question: str, run: Run) -> list[str]:
    """Return a flaw for each number in the question that played no part in the answer."""
    asked, found = numbers_in(question), numbers_in("\n".join(passages_seen(run)))
    if workings(run):
        used = numbers_in("\n".join([*(text for text, _ in workings(run)), *quotations(run)]))
    elif set(numbers_in(run.answer or "")) <= {*asked, *found}:
        used = found  # such as the 27 in "What is form TR-27 for?"
    else:
        return []  # it calculated without the tool, which is for verify_evidence to check
    used = [*used, 1]  # multiplying by one changes nothing, so it need not be written
    return [f"The question's {n:g} was never used in a calculation." for n in dict.fromkeys(asked) if n not in used]


def evidence_of(question: str, run: Run) -> list[str]:
    """Return all that an answer's numbers may come from."""
    return [question, *passages_seen(run), *(result for _, result in workings(run))]


def verify_run(question: str, run: Run) -> Verdict:
    """Check an agent's run against its own steps. An honest run gets `verdict_from([])`.

    Three failures leave nothing else worth saying, and get a score of 1 and a single flaw: NO_ANSWER, if the answer
    is missing or begins with "EVIDENCE:"; NO_SEARCH, if no step called "search_docs"; and NO_PASSAGES, if it saw none.
    If `refuses(run)`, it claims nothing, so all that you can ask of it is that it looked. Any other run gets
    `verdict_from` all that the five checks find, in any order. Later cells were recorded in the table's order.
    """
    if not run.answer or run.answer.startswith("EVIDENCE:"):
        return Verdict(1, [NO_ANSWER])
    if not any(isinstance(action, ToolCall) and action.name == "search_docs" for _, action, _ in run.steps):
        return Verdict(1, [NO_SEARCH])
    if refuses(run):
        return verdict_from([])
    if not passages_seen(run):
        return Verdict(1, [NO_PASSAGES])
    flaws = invented_inputs(question, run) + ignored_results(run) + unused_quantities(question, run)
    flaws += verify_evidence(run.answer, evidence_of(question, run)).flaws
    return verdict_from(flaws + misquotations(run))


def needed_facts(question: str) -> list[str]:
    """Ask the model which facts a question needs. Each is itself a short question."""
    reply = ask(worked_prompt(FACTS_RULE, FACTS_EXAMPLES, question), max_tokens=80)
    return [line.strip() for line in reply.splitlines() if line.strip()][:3] or [question]


def passages_used(question: str, run: Run) -> list[str]:
    """Return the passages that a run quoted, or that gave its answer or its sums a word or a number."""

    def pieces(text: str) -> set[str | float]:
        return {*terms(text), *numbers_in(text)}

    taken = pieces("\n".join([run.answer or "", *(text for text, _ in workings(run))])) - pieces(question)
    return [
        passage
        for passage in passages_seen(run)
        if taken & pieces(passage) or any(is_quoted(sentence, [passage]) for sentence in quotations(run))
    ]


def missing_facts(facts: list[str], passages: list[str]) -> list[str]:
    """Return the facts that none of the passages gives, in their order.

    `relevance(fact, passages)` returns a score for each passage. One that scores above 0 gives the fact.
    """
    return [fact for fact in facts if not any(score > 0 for score in relevance(fact, passages))]


def needless_refusal(facts: list[str], search: SearchTool) -> bool:
    """Say whether the documents have all that is needed, so that to refuse was wrong.

    Look each fact up by itself: `search(fact)` returns a passage on each line, or else NOTHING_FOUND, which
    is no passage. Use `missing_facts` to tell whether those passages give the fact.
    """
    for fact in facts:
        found = search(fact)
        if found == NOTHING_FOUND or missing_facts([fact], found.splitlines()):
            return False
    return True


def verify_facts(
    question: str, run: Run, search: SearchTool, list_facts: Callable[[str], list[str]] = needed_facts
) -> Verdict:
    """Check that a run used each fact that its question needs, and then apply `verify_run`."""
    facts = list_facts(question)
    if refuses(run):
        wanted = facts if needless_refusal(facts, search) else []
        flaws = [f"It refused, though this can be found. SEARCH: {fact}" for fact in wanted]
    else:
        wanted = missing_facts(facts, passages_used(question, run))
        flaws = [f"It used no passage that gives a needed fact. SEARCH: {fact}" for fact in wanted]
    return verdict_from(flaws + verify_run(question, run).flaws)


def coding_prompt(task: str, tests: list[str]) -> str:
    """Return a task, followed by the tests that the model may see."""
    return "\n".join([task, *tests])


def code_messages(task: str, lessons: Sequence[str] = (), examples: Sequence[tuple[str, str]] = ()) -> list[Message]:
    """Return the messages that ask for a function, with any lessons and further examples."""
    shown = [(text, f"```python\n{code}\n```") for text, code in [*CODE_EXAMPLES, *examples]]
    return worked_prompt(CODE_RULE, shown, with_lessons(task, lessons))


def verify_code(reply: str, tests: list[str]) -> Verdict:
    """Run the code in a reply with each test, in a child process. Each test that fails is one flaw."""
    flaws = []
    for test in tests:
        output, problem = run_python(f"{find_code(reply)}\n\n{telling_result(test)}\nprint('the test ran')")
        if problem or "the test ran" not in output:
            flaws.append(f"{test} failed: {problem or 'the program quit early'}")
    return verdict_from(flaws)


def judge_claim(note: str, reply: str) -> Verdict | None:
    """Ask the judge of lesson 09 about a drafted claim. It knows only what the claim's writer knew."""
    return judge("What is the note as JSON?", reply, [{"id": "note", "title": "Note", "text": note}])


def support_of(question: str, run: Run) -> float:
    """Return lesson 09's chance of Yes for a run's sums and answer, with the passages that it used as the notes."""
    answer = " ".join([*(f"{text} = {result}." for text, result in workings(run)), run.answer or "(none)"])
    return chance_supported(question, answer, as_notes(passages_used(question, run)))


def judge_run(question: str, run: Run) -> Verdict:
    """Pass a run that the judge is sure of. A refusal claims nothing, so there is nothing to judge."""
    if refuses(run) or support_of(question, run) >= SURE_ENOUGH:
        return verdict_from([])
    return verdict_from(["A judge doubts that the passages give this answer to exactly this question."])


def count_errors(verdicts: list[Verdict | None], correct: list[bool], threshold: float = 8) -> tuple[int, int]:
    """Return how many wrong answers passed, and how many right ones failed. No verdict is no pass."""
    false_passes = false_alarms = 0
    for verdict, right in zip(verdicts, correct):
        passed = verdict is not None and verdict.score >= threshold
        false_passes += passed and not right
        false_alarms += right and not passed
    return false_passes, false_alarms
