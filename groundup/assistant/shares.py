"""Sums with a percentage or a fraction. Asked what is left after 15% of $80, a small model writes 80 - 15%."""

import re

from groundup.assistant.cues import asking_part, main_terms, quantities
from groundup.assistant.measures import MONEY, Measure, asked_unit, measures_in, singular
from groundup.assistant.plans import Plan, difference_asked
from groundup.reference import numbers_in, split_sentences

_PERCENT = re.compile(r"(\d+(?:\.\d+)?) ?(?:%|percent\b)")
_FRACTION = re.compile(r"(?<![\d/])(\d+)/([1-9]\d*) of (?:(?:your|their|the) )?([a-z]+)")
_PERCENT_OF = re.compile(rf"(?<![\d.–-])(?<![\d%] to ){_PERCENT.pattern} of (?:(?:all|our|the) )*([a-z]+)")
_NEGATION = re.compile(r"\b(?:not|never)\b|n['’]t\b")
_PAID_BY_ANOTHER = re.compile(r"\b(?:contributes|covers|pays|reimburses|refunds|subsidi[sz]es|discount)\b|% off\b")
_PAID_BY_THE_ASKER = re.compile(r"\b(?:you|employees?|members?|staff) (?:\w+ )?(?:pay|contribute|cover)", re.IGNORECASE)


def plan_share(question: str, answer: str, passage: str) -> Plan | None:
    """Return the sum for a share of the question's amount, or for the rest of a cost that another pays part of."""
    amounts = measures_in(question)
    if len(amounts) != 1 or len(quantities(question)) != 1:
        return None
    given, pointed, difference = amounts[0], set(numbers_in(answer)), difference_asked(question)
    if not difference:
        return _fraction_of(given, answer, passage) or _percent_of(given, asking_part(question), pointed, passage)
    shares = [found for found in _PERCENT.finditer(passage) if float(found[1]) in pointed]
    if given.unit != MONEY or difference.kind == "gap" or len(shares) != 1 or not _PERCENT.search(answer):
        return None
    if not _PAID_BY_ANOTHER.search(passage) or _PAID_BY_THE_ASKER.search(passage):
        return None
    cost, share = f"{given.value:.12g}", shares[0]
    return Plan(Measure(float(share[1]), "percent", share[0]), f"{cost} - {cost} * {share[1]}%")


def _fraction_of(given: Measure, answer: str, passage: str) -> Plan | None:
    for found in _FRACTION.finditer(passage):
        top, bottom, noun = found.groups()
        if f"{top}/{bottom}" in answer and noun.startswith(given.unit):
            figure = Measure(int(top) / int(bottom), "fraction", f"{top}/{bottom}")
            return Plan(figure, f"{given.value:.12g} * {top} / {bottom}")
    return None


def _percent_of(given: Measure, asking: str, pointed: set[float], passage: str) -> Plan | None:
    """Where 30% of seeds sprout, the share answers how many sprout, and not how many die."""
    if not asking.lower().startswith("how many") or asked_unit(asking) not in ("", given.unit):
        return None
    fate, negated = main_terms(asking) - main_terms(given.text), bool(_NEGATION.search(asking))
    for sentence in split_sentences(passage):
        if not fate & main_terms(sentence) or negated != bool(_NEGATION.search(sentence)):
            continue
        for found in _PERCENT_OF.finditer(sentence):
            if float(found[1]) in pointed and singular(found[2]) == given.unit:
                return Plan(Measure(float(found[1]), "percent", f"{found[1]}%"), f"{given.value:.12g} * {found[1]}%")
    return None
