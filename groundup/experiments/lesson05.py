"""Lesson 05's experiment: a rule and examples, on ten dev questions, with no gate to help them."""

from functools import partial
from itertools import product

from acme_datasets import DEV_SET, TEST_SET
from groundup import reference
from groundup.experiments.prompts import Examples, Marked, check_prompt, mark_as_recorded, score_prompt
from groundup.experiments.recorded import handbook_library
from groundup.views import table
from groundup.views.display import Markup

NEAR_MISSES = [item for item in DEV_SET if item["kind"] == "near-miss"][:5]
ANSWERABLE = [item for item in DEV_SET if item["kind"] == "paraphrase"][::2]
UNANSWERABLE = {item["question"] for item in DEV_SET + TEST_SET if not item["expected"]}


def _mark(item: reference.Question, rule: str, examples: Examples) -> Marked:
    answer = reference.grounded_rag(item["question"], handbook_library().vector_index, -1, rule, examples)
    expected = item["expected"]
    right = reference.is_correct(answer, expected) if expected else reference.declines(item["question"], answer)
    return Marked(item["question"], expected or "(a refusal)", answer, right)


def naive_answer(question: str) -> str:
    """Naive RAG was never told REFUSAL. Where it should refuse, and does so in its own words, it gets the credit."""
    answer = reference.naive_rag(question, handbook_library().vector_index)
    return reference.REFUSAL if question in UNANSWERABLE and reference.declines(question, answer) else answer


def score_grounding(rule: str, examples: Examples = (), live: bool = False) -> Markup | None:
    """Score a rule and examples on five questions that should be refused, and five that should be answered."""
    check_prompt(rule, examples)
    return score_prompt(partial(_mark, rule=rule, examples=examples), NEAR_MISSES + ANSWERABLE, live)


def mark_parts(refuse: bool = True, quote: bool = True, examples: bool = False) -> list[Marked]:
    """The defaults are the prompt that the lesson sets out to mend."""
    rule, shown = reference.assemble_grounding(refuse, quote, examples)
    return mark_as_recorded(partial(_mark, rule=rule, examples=shown), NEAR_MISSES + ANSWERABLE)


def compare_groundings() -> Markup:
    """Show the score of every prompt that `assemble_grounding` can make."""
    rows = []
    for parts in product((False, True), repeat=3):
        right = [each.right for each in mark_parts(*parts)]
        rows.append([*("yes" if part else "no" for part in parts), sum(right[:5]), sum(right[5:])])
    return table(["refuse", "quote", "examples", "refused rightly, of 5", "answered rightly, of 5"], rows)
