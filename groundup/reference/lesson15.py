"""Lesson 15: the agent for a folder of real documents, and the routine that tests it there."""

import re
from collections.abc import Callable, Sequence

from groundup.models import ask
from groundup.reference.given.flaws import verdict_from
from groundup.reference.given.numbers import numbers_in
from groundup.reference.given.refusals import is_refusal
from groundup.reference.given.replies import tidy_reply
from groundup.reference.given.types import REFUSAL, Answer, Doc, Hit, Question, Result, Run, Step, ToolCall, Verdict
from groundup.reference.given.words import full_text, split_sentences
from groundup.reference.lesson02 import terms
from groundup.reference.lesson05 import choose_threshold, cite, grounded_prompt, is_correct, split_reply
from groundup.reference.lesson06 import calculate
from groundup.reference.lesson08 import NOTHING_FOUND
from groundup.reference.lesson10 import (
    evidence_of,
    is_quoted,
    passages_seen,
    quotations,
    verify_evidence,
    with_lessons,
    workings,
)
from groundup.reference.lesson11 import reflect, sampling
from groundup.reference.lesson16 import rerank

Search = Callable[[str, int], tuple[float, list[Hit]]]  # gives the nearest passage's cosine, and the best hits

CANDIDATES = 16

READING_RULE = (
    "Answer the question briefly, from the passages alone. A passage about a similar thing is not evidence. "
    f"If they do not say what is asked, the answer is: {REFUSAL}\n"
    "Reply in these lines.\n"
    "EVIDENCE: a sentence that you rely on, copied from the passages, or none. Repeat this line if you need more.\n"
    "CALCULATION: the arithmetic, only if the question needs any\n"
    "ANSWER: your answer"
)

# They are invented, and share no fact with any documents that the course is scored on.
READING_EXAMPLES = [
    (
        "Library > Loans: The fine for a late book is $2. Books may be borrowed for 17 days.\n\n"
        "Question: how long can i keep a novel",
        "EVIDENCE: Books may be borrowed for 17 days.\nANSWER: For 17 days.",
    ),
    (
        "Museum > Tickets: Adults pay $14. Tickets can be returned for a refund.\n\n"
        "Question: How many days does a refund take?",
        f"EVIDENCE: none\nANSWER: {REFUSAL}",
    ),
    (
        "Boat club > Rentals: Kayaks cost $19 per hour.\n\n"
        "Boat club > Members: A member's first hour is free.\n\n"
        "Question: I am a member. What does a kayak cost for 6 hours?",
        "EVIDENCE: Kayaks cost $19 per hour.\nEVIDENCE: A member's first hour is free.\n"
        "CALCULATION: (6 - 1) * 19 = 95\nANSWER: $95.",
    ),
]


def find_passages(question: str, search: Search, threshold: float, count: int) -> list[Doc]:
    """Return the `count` passages that the reranker likes best, or none if the gate is shut."""
    nearest, hits = search(question, max(CANDIDATES, count))
    if not hits or nearest < threshold:
        return []
    return [hit.doc for hit in rerank(question, hits, count)]


def read_passages(question: str, passages: list[Doc], lessons: Sequence[str], attempt: int) -> Run:
    """Ask once, and write down what happened as a Run, which lesson 10's checks can read."""
    found = "\n".join(map(full_text, passages)) or NOTHING_FOUND
    steps = [Step("", ToolCall("search_docs", question), found)]
    if not passages:
        return Run(REFUSAL, steps, "answered")
    messages = grounded_prompt(with_lessons(question, lessons), passages, READING_EXAMPLES, READING_RULE)
    reply = ask(messages, max_tokens=300, **sampling(attempt))
    for expression in re.findall(r"(?m)^CALCULATION: ([^=\n]*\d[^=\n]*)", tidy_reply(reply)):
        steps.append(Step("", ToolCall("calculate", expression.strip()), calculate(expression)))
    answer = split_reply(reply)[1]
    if answer.startswith("EVIDENCE:"):  # the reply ended before its ANSWER
        answer = ""
    return Run(answer, [*steps, Step(reply, Answer(answer))], "answered")


def adds_its_title(quotation: str, passage: str) -> bool:
    """Say whether a quotation is a whole sentence of a passage, with a word from the title added: "... in Japan"."""
    title, _, text = passage.partition(": ")
    copied = [sentence for sentence in split_sentences(text) if is_quoted(sentence, [quotation])]
    return bool(copied and (set(terms(quotation)) - set(terms(copied[0]))) & set(terms(title)))


def verify_reading(question: str, run: Run) -> Verdict:
    """Check what can be checked exactly: the arithmetic, the numbers and the quotations."""
    if not run.answer:
        return Verdict(1, ["It never gave an ANSWER."])
    if is_refusal(run.answer):
        return verdict_from([])
    written = numbers_in(run.steps[-1].reply)
    flaws = []
    for text, result in workings(run):
        if not any(abs(float(result) - number) < 0.5 for number in written):
            flaws.append(f"The calculation {text} really gives {result}.")
    flaws += verify_evidence(run.answer, evidence_of(question, run)).flaws
    seen = passages_seen(run)
    for sentence in quotations(run):
        if not is_quoted(sentence, seen) and not any(adds_its_title(sentence, passage) for passage in seen):
            flaws.append(f"No search result has these exact words: {sentence}")
    return verdict_from(flaws) if quotations(run) else Verdict(1, [*flaws, "It quoted no evidence."])


def reflect_on_reading(question: str, run: Run, flaws: list[str]) -> str:
    """Draw a lesson from a failed answer, with lesson 11's reflector."""
    return reflect(question, run.answer or "(no answer)", flaws)


def sources_of(run: Run, passages: list[Doc]) -> list[Doc]:
    """Return the passages that a run's answer rests on, each once, in the order of `passages`.

    The source of each of the run's `quotations` is the first passage in whose `full_text` it `is_quoted`.
    If there is none, the model may have reworded it, so take the passage that `cite` chooses for it, if any.
    A run that quoted nothing is treated as if it had quoted its answer.
    A refusal has no sources, and nor has a run with no answer.
    """
    if not run.answer or is_refusal(run.answer):
        return []
    ids = set()
    for sentence in quotations(run) or [run.answer]:
        holders = [passage["id"] for passage in passages if is_quoted(sentence, [full_text(passage)])]
        if holders:
            ids.add(holders[0])
        elif citation := cite(sentence, passages):
            ids.add(citation[0])
    return [passage for passage in passages if passage["id"] in ids]


def unfindable(questions: list[Question], passages: list[Doc]) -> list[str]:
    """Return the text of each question whose expected answer is in none of the passages, in order.

    A passage holds it if `is_correct(passage["text"], item["expected"])`.
    Skip a question whose `expected` is empty: it is meant to have no answer.
    """
    missing = []
    for item in questions:
        if item["expected"] != "" and not any(is_correct(passage["text"], item["expected"]) for passage in passages):
            missing.append(item["question"])
    return missing


def calibrate_gate(questions: list[Question], nearest: Callable[[str], float], room: float = 0.05) -> float:
    """Return a threshold for some documents. `nearest(question)` gives the score of the nearest passage.

    Split the scores by whether a question has an expected answer, and let
    `choose_threshold(answerable, unanswerable, candidates)` pick, with only the answerable scores as candidates.
    Return its pick less `room`, rounded to two decimals.
    Raise ValueError unless there are questions of both kinds.
    """
    answerable = [nearest(item["question"]) for item in questions if item["expected"] != ""]
    unanswerable = [nearest(item["question"]) for item in questions if item["expected"] == ""]
    if not answerable or not unanswerable:
        raise ValueError("To set a gate, you need some questions that have an answer and some that have none.")
    return round(choose_threshold(answerable, unanswerable, answerable) - room, 2)


def what_changed(before: list[Result], after: list[Result]) -> tuple[list[str], list[str]]:
    """Return the questions that were fixed and those that were broken, as two lists of text in the order of `after`.

    Match results by `result.item["question"]`, not by position. Leave out a question that is not in both runs.
    """
    was_right = {result.item["question"]: result.correct for result in before}
    fixed, broken = [], []
    for result in after:
        question = result.item["question"]
        if question in was_right and result.correct and not was_right[question]:
            fixed.append(question)
        if question in was_right and was_right[question] and not result.correct:
            broken.append(question)
    return fixed, broken
