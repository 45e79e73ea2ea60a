"""Choose what to look up for a question, and set up its sum where the wording leaves only one."""

from collections.abc import Callable
from functools import partial

from groundup.assistant.config import Config
from groundup.assistant.cues import (
    asks_for_each,
    asks_for_later_year,
    asks_for_total,
    counts_days,
    is_its_rate,
    is_yes_or_no,
    picks_a_band,
    quantities,
    sets_the_scene,
    without_quantities,
)
from groundup.assistant.evidence import Evidence, read_for
from groundup.assistant.measures import measures_in
from groundup.assistant.plans import Plan, difference_asked, plan_difference, plan_later_year
from groundup.assistant.scaling import Scaling, plan_scaling, rate_look_up, scaling_asked
from groundup.assistant.search import Search
from groundup.assistant.shares import plan_share
from groundup.assistant.wording import LOOK_UP_EXAMPLES, LOOK_UP_RULE
from groundup.checks.resolver import Resolver
from groundup.models import ask
from groundup.reference import as_turns, full_text, numbers_in


def gather(question: str, search: Search, config: Config, parts: Resolver) -> Evidence:
    """No passage answers "what do 6 hours cost?", so a question with a sum in it is first reduced to its look-up."""
    read = partial(read_for, search=search, config=config, parts=parts)
    difference = None if is_yes_or_no(question) else difference_asked(question)
    if difference and (planned := _planned(question, read(difference.look_up))):
        return planned
    evidence = read(question)
    if not evidence.findings or is_yes_or_no(question):
        return evidence
    scaling, needs_sum = scaling_asked(question), difference or _needs_sum(question, evidence)
    if scaling and (needs_sum or not quantities(question)) and (planned := _planned_by_rate(scaling, evidence, read)):
        return planned
    if not needs_sum:
        return _planned(question, evidence) or evidence
    look_up = ask(as_turns(LOOK_UP_EXAMPLES, question), system=LOOK_UP_RULE, stop=["\n"]) or question
    reduced = read(without_quantities(look_up), reduced_from=question)
    evidence = (evidence if _lost_the_subject(reduced, evidence) else reduced)._replace(needs_sum=True)
    return _planned(question, evidence) or evidence


def _planned_by_rate(scaling: Scaling, asked: Evidence, read: Callable[[str], Evidence]) -> Evidence | None:
    """Look for the rate in what the question itself found, and then with the question's amount left out."""
    planned = _planned(scaling.question, asked, runners_up=True)
    if planned or asked.sure:
        return planned
    return _planned(scaling.question, read(rate_look_up(scaling)), runners_up=True)


def _planned(question: str, evidence: Evidence, runners_up: bool = False) -> Evidence | None:
    """Return the evidence with its sum, if the question and the figure leave only one."""
    if evidence.refusal:
        return None
    # A summary with the yearly figure may come first, while only the rule itself has the monthly rate.
    believed = [other for other in evidence.findings[1:] if runners_up and other.margin > 0]
    for finding in (evidence.best, *believed):
        if plan := _plan(question, finding.answer, finding.passage["text"]):
            others = [other for other in evidence.findings if other is not finding]
            findings = [finding._replace(answer=plan.figure.text), *others]
            return evidence._replace(findings=findings, needs_sum=True, plan=plan)
    return None


def _plan(question: str, answer: str, passage: str) -> Plan | None:
    if asks_for_later_year(question):
        return plan_later_year(quantities(question)[0], answer, passage)
    if share := plan_share(question, answer, passage):
        return share
    if scaling := scaling_asked(question):
        return plan_scaling(scaling, answer, passage)
    difference = difference_asked(question)
    # A rate for another of the question's quantities must be multiplied first.
    if difference and not is_its_rate(question.replace(difference.given[0].text, ""), passage):
        return plan_difference(difference, answer, passage)
    return None


def _needs_sum(question: str, evidence: Evidence) -> bool:
    asked, passage = set(quantities(question)), full_text(evidence.best.passage)
    stated = _states(passage, question) or sets_the_scene(question, passage) or asks_for_each(question, passage)
    only_describes = (evidence.sure and stated) or picks_a_band(question, passage)
    return counts_days(question) or bool(asked and (asks_for_total(question) or not only_describes))


def _states(passage: str, question: str) -> bool:
    """Say whether a passage has the question's numbers. Its "4 times a year" is not the question's "4 trips"."""
    asked, stated = ({(own.value, own.unit) for own in measures_in(text)} for text in (question, passage))
    clashing = {value for value, _ in asked - stated} & {value for value, _ in stated}
    return set(quantities(question)) <= set(numbers_in(passage)) - clashing


def _lost_the_subject(reduced: Evidence, asked: Evidence) -> bool:
    """The model may reduce a question to "How much is paid?", which finds nothing, or a figure for something else."""
    if reduced.refusal:
        return not asked.refusal
    return reduced.best.file not in (own.file for own in (asked.findings if asked.refusal else asked.contenders))
