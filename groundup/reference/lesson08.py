"""Lesson 08: one agent for documents and tools, and how far to trust its score."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from groundup.reference.given.refusals import refuses
from groundup.reference.given.types import REFUSAL, Doc, Example, Library, Question, Result, Run, Tools
from groundup.reference.given.words import full_text
from groundup.reference.lesson02 import build_bm25
from groundup.reference.lesson03 import hybrid_search, index_documents, retrieve
from groundup.reference.lesson04 import chunk_by_sentence, chunk_corpus
from groundup.reference.lesson05 import is_correct
from groundup.reference.lesson06 import FORM_LINES, INSIST_LINE, TOOLS
from groundup.reference.lesson07 import run_agent

NOTHING_FOUND = "Nothing relevant was found."

DOCUMENT_RULE = (
    "Always search first, and use only what the search finds.\n"
    "Begin your first reply with one line, PLAN: the steps, in a few words.\n"
    "After a search, begin with one line, EVIDENCE: the sentence that you rely on, copied from the result, or none.\n"
    f"If the result does not cover exactly what is asked, the answer is: {REFUSAL}"
)
AGENT_RULE = "\n\n".join([FORM_LINES, INSIST_LINE, DOCUMENT_RULE])

# They are invented, and share no fact with the handbook.
DOCUMENT_EXAMPLES: list[Example] = [
    (
        "How long can I keep a novel that I took out?",
        "PLAN: search\nTOOL: search_docs\nINPUT: How long can I keep a novel that I took out?",
        "Library: The fine for a late book is $2.\nLibrary: Books may be borrowed for 17 days.",
        "EVIDENCE: Books may be borrowed for 17 days.\nANSWER: For 17 days.",
    ),
    (
        "What does a kayak cost for 6 hours?",
        "PLAN: search, then calculate\nTOOL: search_docs\nINPUT: What does a kayak cost?",
        "Boat club: Kayaks are rented at $19 per hour.\nBoat club: Members get 3 guest passes.",
        "EVIDENCE: Kayaks are rented at $19 per hour.\nTOOL: calculate\nINPUT: 19 * 6",
        "114",
        "ANSWER: $114",
    ),
    (
        "How many paintings does the south gallery hold?",
        "PLAN: search\nTOOL: search_docs\nINPUT: How many paintings does the south gallery hold?",
        "Museum: The east gallery holds 310 paintings.\nMuseum: The west gallery holds 125 paintings.",
        f"EVIDENCE: none\nANSWER: {REFUSAL}",
    ),
    (
        "How many days until the boat race?",
        "PLAN: search, then count the days\nTOOL: search_docs\nINPUT: When is the boat race?",
        "Boat club: The club dinner is on May 2. The boat race is on August 9.",
        "EVIDENCE: The boat race is on August 9.\nTOOL: days_until\nINPUT: August 9",
        "147",
        "ANSWER: 147 days",
    ),
]


def build_library(docs: list[Doc]) -> Library:
    """Cut documents into chunks of whole sentences, and index the chunks both ways."""
    chunks = chunk_corpus(docs, chunk_by_sentence)
    return Library(build_bm25(chunks), index_documents(chunks))


def search_docs(query: str, library: Library, threshold: float = 0.35) -> str:
    """Return the `full_text` of the two best passages from `hybrid_search`, one on each line.

    The gate comes first: if `retrieve(query, library.vector_index)` finds nothing, or its best score
    is below the threshold, return NOTHING_FOUND.
    """
    nearest = retrieve(query, library.vector_index, top_k=1)
    if not nearest or nearest[0].score < threshold:
        return NOTHING_FOUND
    hits = hybrid_search(query, library.keyword_index, library.vector_index, top_k=2)
    return "\n".join(full_text(hit.doc) for hit in hits)


def rag_agent(
    question: str,
    library: Library,
    tools: Tools = TOOLS,
    rule: str = AGENT_RULE,
    examples: Sequence[Example] = DOCUMENT_EXAMPLES,
    **settings: Any,
) -> Run:
    """Run the agent, with a search of this library as its first tool."""

    def search(query: str) -> str:
        return search_docs(query, library)

    return run_agent(question, tools={"search_docs": search, **tools}, rule=rule, examples=examples, **settings)


def evaluate_system(system: Callable[[str], str | None], questions: list[Question]) -> list[Result]:
    """Mark a system on each question. An error costs that one question, and its message is kept."""
    results = []
    for item in questions:
        try:
            answer = system(item["question"])
        except Exception as error:
            results.append(Result(item, None, False, str(error)))
        else:
            results.append(Result(item, answer, answer is not None and is_correct(answer, item["expected"])))
    return results


def wilson_interval(correct: int, total: int, z: float = 1.96) -> tuple[float, float]:
    """Return (low, high), the range of true rates that could plausibly give `correct` out of `total`."""
    if total == 0:
        return 0.0, 1.0
    p = correct / total
    centre = p + z**2 / (2 * total)
    spread = z * math.sqrt(p * (1 - p) / total + z**2 / (4 * total**2))
    scale = 1 + z**2 / total
    return max(0.0, (centre - spread) / scale), min(1.0, (centre + spread) / scale)


def failure_cause(item: Question, run: Run) -> str:
    """Return a short name, of your own choosing, for the first thing that went wrong in a wrong run.

    Failures that need different repairs need different names. Tell at least these five apart: no answer (None);
    an answer where `item["expected"]` is ""; a run in which no step's `result` holds `item["evidence"]`;
    one that saw it, where `refuses(run)` is True; and one that saw it and still answered wrongly.
    Name the cause, and not what came of it: once the search has failed, a guess and a refusal are one failure.
    """
    if run.answer is None:
        return "ran out of steps"
    if item["expected"] == "":
        return "answered when it should have refused"
    if not any(item["evidence"] in (step.result or "") for step in run.steps):
        return "never saw the evidence"
    if refuses(run):
        return "saw the evidence, and refused"
    return "saw the evidence, and answered wrongly"


def in_force(docs: list[Doc]) -> list[Doc]:
    """Return a new list of the documents that are in force, in their order.

    Acme puts a document's status at the end of its title. One that is "(superseded)", "(withdrawn)" or a "(draft)",
    in any capitals, is not in force. Every other is, whatever it says about older ones.
    """
    return [doc for doc in docs if not doc["title"].lower().endswith(("(superseded)", "(withdrawn)", "(draft)"))]
