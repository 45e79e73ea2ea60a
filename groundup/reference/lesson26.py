"""Lesson 26: from signals to a chance of being right, and from the cost of a mistake to a threshold."""

import math
from typing import NamedTuple

from groundup.models import embed
from groundup.models.reranker import relevance
from groundup.reference.given.types import Run
from groundup.reference.lesson03 import dot
from groundup.reference.lesson10 import passages_seen, passages_used, support_of, verify_run

Signals = dict[str, float]
Weights = dict[str, float]  # one for each signal that is used, and one called "bias"

GATE_WEIGHTS = {"bias": 0.08, "judge": 0.68}
MIN_CONFIDENCE = 0.75


class Bin(NamedTuple):
    chance: float  # the mean of the chances that fell in it
    right: int  # how many of its answers were right
    total: int


class CurvePoint(NamedTuple):
    threshold: float
    coverage: float  # the share of all the answers that pass
    risk: float  # the share of those that pass that are wrong


def log_odds(chance: float) -> float:
    """Stretch a chance over the whole number line: 0.5 is 0, 0.9 is 2.2, and 0.99 is 4.6."""
    chance = min(max(chance, 0.0001), 0.9999)  # exactly 0 or 1 has no log-odds
    return math.log(chance / (1 - chance))


def cosine_signal(question: str, run: Run) -> float:
    asked = embed(question)
    return float(max((dot(asked, embed(passage)) for passage in passages_seen(run)), default=0))


def reranker_signal(question: str, run: Run) -> float:
    return max(relevance(question, passages_used(question, run)), default=-11)  # its lowest score


def checks_signal(question: str, run: Run) -> float:
    return 0 if verify_run(question, run).flaws else 1


def judge_signal(question: str, run: Run) -> float:
    return log_odds(support_of(question, run))


SIGNALS = {"cosine": cosine_signal, "reranker": reranker_signal, "checks": checks_signal, "judge": judge_signal}


def auroc(scores: list[float], marks: list[bool]) -> float:
    """Return the chance that a right answer scores above a wrong one, if one of each is picked at random.

    `marks` says which answers were right. A tie counts as half. Raise ValueError unless there are both kinds.
    """
    rights = [score for score, mark in zip(scores, marks) if mark]
    wrongs = [score for score, mark in zip(scores, marks) if not mark]
    if not rights or not wrongs:
        raise ValueError("To compare right answers with wrong ones, there must be some of each.")
    wins = sum((right > wrong) + (right == wrong) / 2 for right in rights for wrong in wrongs)
    return wins / (len(rights) * len(wrongs))


def chance_right(signals: Signals, weights: Weights) -> float:
    """Add up the bias and each weighted signal, and turn that total from log-odds back into a chance."""
    total = sum(weight * (1 if name == "bias" else signals[name]) for name, weight in weights.items())
    return 1 / (1 + math.exp(-total))


def nudge_weights(weights: Weights, signals: list[Signals], marks: list[bool], rate: float) -> Weights:
    """Return new weights, which fit these answers a little better. Leave `weights` itself unchanged.

    `signals` has a dict for each answer. An answer's surprise is its mark (1 for right, 0 for wrong) minus its
    `chance_right` under the old weights.
    It pulls on each weight by its surprise times that weight's signal. The bias has no signal: count it as 1.
    Each weight moves by `rate` times the mean of the pulls on it.
    """
    moved = dict(weights)
    for own, mark in zip(signals, marks):
        surprise = mark - chance_right(own, weights)
        for name in weights:
            moved[name] += rate * surprise * (1 if name == "bias" else own[name]) / len(marks)
    return moved


def fit_weights(names: list[str], signals: list[Signals], marks: list[bool]) -> Weights:
    """Start from weights of 0 for the named signals, and nudge them until they have settled."""
    weights = dict.fromkeys(["bias", *names], 0.0)
    for _ in range(2000):
        weights = nudge_weights(weights, signals, marks, rate=0.1)
    return weights


def reliability(chances: list[float], marks: list[bool], bins: int) -> list[Bin]:
    """Sort the answers into `bins` equal ranges of chance, from 0 to 1. Return a Bin for each that is not empty.

    The lowest comes first. A chance on a boundary belongs to the range above it, and 1 belongs to the last.
    """
    groups: list[list[tuple[float, bool]]] = [[] for _ in range(bins)]
    for chance, mark in zip(chances, marks):
        groups[min(int(chance * bins), bins - 1)].append((chance, mark))
    return [
        Bin(sum(chance for chance, _ in group) / len(group), sum(mark for _, mark in group), len(group))
        for group in groups
        if group
    ]


def risk_coverage(chances: list[float], marks: list[bool]) -> list[CurvePoint]:
    """Return a CurvePoint for each distinct chance, used as the threshold, from the highest to the lowest.

    An answer passes if its chance is the threshold or more.
    """
    curve = []
    for threshold in sorted(set(chances), reverse=True):
        passed = [mark for chance, mark in zip(chances, marks) if chance >= threshold]
        curve.append(CurvePoint(threshold, len(passed) / len(marks), passed.count(False) / len(passed)))
    return curve


def threshold_for(cost: float) -> float:
    """Return the chance of being right at which, on average, it is as good to answer as to say "not sure".

    A right answer gains 1, a wrong one loses `cost`, and "not sure" neither gains nor loses.
    """
    return cost / (1 + cost)


def confidence_in(question: str, run: Run, weights: Weights = GATE_WEIGHTS) -> float:
    """Return the chance that a run's answer is right. Only the signals that have a weight are collected."""
    return chance_right({name: SIGNALS[name](question, run) for name in weights if name != "bias"}, weights)
