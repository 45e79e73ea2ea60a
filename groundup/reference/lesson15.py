"""Lesson 15: the agent for a folder of real documents, and the routine that tests it there."""

from collections.abc import Callable, Sequence

from groundup.reference.given.refusals import is_refusal
from groundup.reference.given.types import Doc, Hit, Memory, Question, Result, Run, SearchTool, Verdict
from groundup.reference.given.words import full_text
from groundup.reference.lesson05 import choose_threshold, cite, is_correct
from groundup.reference.lesson08 import NOTHING_FOUND
from groundup.reference.lesson10 import is_quoted, needed_facts, passages_seen, quotations, verify_facts, verify_run
from groundup.reference.lesson11 import gather_evidence, read_evidence, search_step
from groundup.reference.lesson13 import LessonStore
from groundup.reference.lesson16 import rerank
from groundup.reference.lesson26 import confidence_in

Search = Callable[[str, int], tuple[float, list[Hit]]]  # gives the nearest passage's cosine, and the best hits
Gate = Callable[[str, Run], tuple[float, list[str]]]  # gives an answer's confidence, and the reasons to doubt it

CANDIDATES = 16
SAME_QUESTION = 0.85  # a lesson is about one question, and would mislead on any but a close rewording


def find_passages(question: str, search: Search, threshold: float, count: int, reranked: bool = True) -> list[Doc]:
    """Return the `count` passages that the reranker likes best, or none if the gate is shut."""
    nearest, hits = search(question, max(CANDIDATES, count) if reranked else count)
    if not hits or nearest < threshold:
        return []
    return [hit.doc for hit in (rerank(question, hits, count) if reranked else hits)]


def search_passages(query: str, search: Search, threshold: float, count: int, reranked: bool = True) -> str:
    """Return what `find_passages` finds, as text. With two passages and no reranking, it is lesson 08's tool."""
    return "\n".join(map(full_text, find_passages(query, search, threshold, count, reranked))) or NOTHING_FOUND


def read_passages(question: str, search: SearchTool, lessons: Sequence[str] = ()) -> Run:
    """Search for the question, and for whatever the lessons ask for. Then ask once."""
    searched = Run(None, [search_step(question, search)], "answered")
    return read_evidence(question, gather_evidence(searched, lessons, search), lessons)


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


def gate_answer(question: str, run: Run, sources: list[Doc], min_confidence: float) -> tuple[float, list[str]]:
    """Return the chance that an answer is right, and a list of reasons to doubt it. With none, it is `answered`.

    The chance is `confidence_in(question, run)`, to two decimals. That is a call to the judge, which has nothing
    to read if there are no sources: then the chance is 0. No strength may hide a weakness. So doubt an answer for
    every flaw from `verify_run`, however sure the judge is, and let none through that has no sources, or a chance
    below `min_confidence`. Word those two reasons for the person who asked.
    """
    doubts = verify_run(question, run).flaws
    if not sources:  # the judge would have nothing to read
        return 0.0, doubts or ["No passage that it read supports the answer."]
    confidence = round(confidence_in(question, run), 2)
    if confidence < min_confidence:
        doubts = [*doubts, f"Its confidence is {confidence:.2f}, and min_confidence is {min_confidence:g}."]
    return confidence, doubts


def evaluate_reading(
    question: str, run: Run, search: SearchTool, gate: Gate, list_facts: Callable[[str], list[str]] = needed_facts
) -> Verdict:
    """Ask the gate first. Only a run that it doubts is worth the calls that look for something to repair."""
    confidence, doubts = gate(question, run)
    if not doubts or not passages_seen(run):
        return Verdict(10, [])
    flaws = verify_facts(question, run, search, list_facts).flaws
    return Verdict(round(1 + 6 * confidence, 2), flaws) if flaws else Verdict(8, [])


def recall_lessons(store: LessonStore, question: str, is_current: Callable[[Memory], bool]) -> list[str]:
    """Return what this question taught before, unless the passage that answered it has since been edited."""
    episodes = store.search(question, top_k=1, similarity=SAME_QUESTION)
    return [episode.lesson for episode in episodes if episode.lesson and is_current(episode)]


def unfindable(questions: list[Question], passages: list[Doc]) -> list[str]:
    """Return the text of each question whose expected answer is in none of the passages, in order.

    A passage holds it if `is_correct(passage["text"], item["expected"])`.
    Skip a question whose `expected` is "": it is meant to have no answer.
    """
    missing = []
    for item in questions:
        if item["expected"] != "" and not any(is_correct(passage["text"], item["expected"]) for passage in passages):
            missing.append(item["question"])
    return missing


def calibrate_gate(questions: list[Question], nearest: Callable[[str], float], room: float = 0.05) -> float:
    """Return a threshold for some documents. `nearest(question)` is the best passage's score."""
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
