"""Lesson 11's experiment: a reflector's prompt, on the dev claims whose first try fails."""

from functools import cache, partial
from itertools import product
from typing import Any

from acme_datasets import EXPENSE_NOTES
from groundup import reference
from groundup.experiments.prompts import Examples, Marked, check_prompt, mark_as_recorded, score_prompt
from groundup.experiments.recorded import as_recorded
from groundup.models import ask
from groundup.views import table
from groundup.views.display import Markup

Failure = tuple[dict[str, Any], str, list[str]]  # an item, its first draft, and that draft's flaws


@cache
def failed_drafts(half: str) -> list[Failure]:
    """Return the "dev" or "test" notes whose first try, by the default model, fails the verifier."""
    with as_recorded():
        drafts = [(item, reference.draft_claim(item["note"])) for item in EXPENSE_NOTES[half]]
    checked = [(item, draft, reference.verify_claim(item["note"], draft).flaws) for item, draft in drafts]
    return [(item, draft, flaws) for item, draft, flaws in checked if flaws]


def _mark(failure: Failure, rule: str, examples: Examples) -> Marked:
    item, draft, flaws = failure
    messages = reference.reflector_context(item["note"], draft, flaws[:3], rule, examples)
    lesson = " ".join(ask(messages, temperature=reference.TEMPERATURES["reflector"]).split())
    retry = reference.draft_claim(item["note"], [lesson], 1)
    expected = " ".join(str(item["expected"][key]) for key in ("amount", "currency", "category"))
    return Marked(item["note"], expected, f"{lesson}\n{retry}", reference.claim_is_right(retry, item["expected"]))


def score_reflector(rule: str, examples: Examples = (), live: bool = False) -> Markup | None:
    """Score a reflector's rule and examples by how many failed claims are right after one lesson."""
    check_prompt(rule, examples)
    return score_prompt(partial(_mark, rule=rule, examples=examples), failed_drafts("dev"), live, calls_each=2)


def mark_parts(action: bool = True, examples: bool = True, exact: bool = False) -> list[Marked]:
    """The defaults are the prompt that the lesson sets out to mend."""
    rule, shown = reference.assemble_reflector(action, examples, exact)
    return mark_as_recorded(partial(_mark, rule=rule, examples=shown), failed_drafts("dev"))


def compare_reflectors() -> Markup:
    """Show the score of each prompt that is recorded."""
    rows = []
    for parts in [*product((False, True), (False, True), [False]), (True, True, True)]:
        rows.append([*("yes" if part else "no" for part in parts), sum(each.right for each in mark_parts(*parts))])
    return table(["action", "examples", "exact", f"repaired, of {len(failed_drafts('dev'))}"], rows)
