"""Lesson 09's experiments: a judge's prompt on ten dev answers, and both judges on the test answers."""

from functools import cache, partial
from itertools import product
from typing import NamedTuple

from acme_datasets import ASYNCIO_ANSWERS, ASYNCIO_NOTES, ASYNCIO_TEST_ANSWERS, ASYNCIO_TEST_NOTES
from groundup import reference
from groundup.experiments.prompts import Examples, Marked, check_prompt, mark_as_recorded, score_prompt
from groundup.experiments.recorded import as_recorded
from groundup.reference import Doc, Verdict
from groundup.state.notices import progress
from groundup.views import table
from groundup.views.display import Markup

PASS_MARK = 8


class Case(NamedTuple):
    kind: str  # "right", or the way in which the answer is wrong
    question: str
    answer: str
    note: Doc


class Judged(NamedTuple):
    case: Case
    verdict: Verdict | None
    said: str  # "pass", "fail" or "no verdict"

    @property
    def agrees(self) -> bool:
        """No verdict is never right."""
        return self.said == ("pass" if self.case.kind == "right" else "fail")


def _cases(items: list[dict[str, str]], notes: list[Doc]) -> list[Case]:
    by_id = {note["id"]: note for note in notes}
    return [
        Case(kind, item["question"], answer, by_id[item["source"]])
        for item in items
        for kind, answer in (("right", item["right"]), (item.get("kind", "wrong"), item["wrong"]))
    ]


DEV_CASES = _cases(ASYNCIO_ANSWERS[:5], ASYNCIO_NOTES)
TEST_CASES = _cases(ASYNCIO_TEST_ANSWERS, ASYNCIO_TEST_NOTES)


def _judge(case: Case, rule: str, examples: Examples) -> Judged:
    verdict = reference.judge(case.question, case.answer, [case.note], rule, examples)
    return Judged(case, verdict, "no verdict" if verdict is None else "pass" if verdict.score >= PASS_MARK else "fail")


def _mark(case: Case, rule: str, examples: Examples) -> Marked:
    judged = _judge(case, rule, examples)
    verdict = judged.verdict
    said = "\n".join([f"{judged.said} ({verdict.score:g})", *verdict.flaws]) if verdict else judged.said
    return Marked(f"{case.question} {case.answer}", "pass" if case.kind == "right" else "fail", said, judged.agrees)


def score_judge(rule: str, examples: Examples = (), live: bool = False) -> Markup | None:
    """Score a judge's rule and examples on five right answers and five wrong ones."""
    check_prompt(rule, examples)
    return score_prompt(partial(_mark, rule=rule, examples=examples), DEV_CASES, live, seconds=13)


def mark_parts(quote: bool = False, examples: bool = True) -> list[Marked]:
    """The defaults are the prompt that the lesson sets out to mend."""
    rule, shown = reference.assemble_judge(quote, examples)
    return mark_as_recorded(partial(_mark, rule=rule, examples=shown), DEV_CASES)


def compare_judges() -> Markup:
    """Show the score of every prompt that `assemble_judge` can make."""
    rows = []
    for parts in product((False, True), repeat=2):
        marks = mark_parts(*parts)
        right = [sum(each.right for each in marks if each.expected == said) for said in ("fail", "pass")]
        rows.append([*("yes" if part else "no" for part in parts), *right, [m.said for m in marks].count("no verdict")])
    return table(["quote", "examples", "wrong ones caught, of 5", "right ones passed, of 5", "no verdict"], rows)


@cache
def chances_of_yes(half: str) -> tuple[list[float], list[float]]:
    """Return the yes-or-no judge's chances for the right answers, and for the wrong ones, of "dev" or "test"."""
    cases = {"dev": _cases(ASYNCIO_ANSWERS, ASYNCIO_NOTES), "test": TEST_CASES}[half]
    with as_recorded():
        chances = [reference.chance_supported(c.question, c.answer, [c.note]) for c in progress(cases, "judge")]
    return chances[::2], chances[1::2]


@cache
def judge_test_answers() -> list[Judged]:
    """Return what the course's judge says of each test answer."""
    with as_recorded():
        return [_judge(case, reference.JUDGE_RULE, reference.JUDGE_EXAMPLES) for case in progress(TEST_CASES, "judge")]
