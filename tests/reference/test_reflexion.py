import random

import pytest

from groundup.reference import (
    Verdict,
    chance_by_luck,
    evaluate_system,
    make_arms,
    paired_difference,
    run_reflexion_loop,
    wilson_interval,
)


def loop(scores, lesson=None, **settings):
    reflected = []

    def reflect(task, answer, flaws):
        reflected.append(answer)
        return lesson or f"lesson {answer}"

    def evaluate(task, answer):
        return scores[answer] and Verdict(scores[answer], ["a flaw"])

    roles = {"generate": lambda task, lessons, attempt: attempt, "evaluate": evaluate, "reflect": reflect}
    return run_reflexion_loop("task", **roles, **settings), reflected


def test_the_best_attempt_is_returned():
    outcome, _ = loop([7, 5, 2])
    assert (outcome.answer, outcome.score, outcome.passed, len(outcome.attempts)) == (0, 7, False, 3)


def test_one_iteration():
    outcome, reflected = loop([3], max_iterations=1)
    assert (outcome.score, reflected) == (3, [])


def test_no_iterations_is_an_error():
    with pytest.raises(ValueError, match="max_iterations"):
        loop([], max_iterations=0)


def test_a_first_pass_needs_no_reflection():
    outcome, reflected = loop([9])
    assert (outcome.passed, outcome.lessons, reflected) == (True, [], [])


def test_the_same_lesson_twice_is_one():
    assert loop([1, 1, 1], lesson="same")[0].lessons == ["same"]


def test_a_missing_verdict_is_no_score_and_no_flaw():
    outcome, reflected = loop([None, None, None])
    assert (outcome.score, outcome.passed, reflected) == (None, False, [])


def test_the_retrying_arms_get_the_same_first_try_and_attempts():
    def attempts_of(arm):
        seen = []
        fail = lambda task, answer: Verdict(1, ["flaw"])  # noqa: E731
        arms = make_arms(lambda task, *rest: seen.append(rest), fail, fail, lambda *_: "lesson", print, 2)
        run_reflexion_loop("task", **arms[arm])
        return seen

    assert attempts_of("first try") == [([], 0)]
    assert attempts_of("plain retry") == [([], 0), ([], 1)]
    assert attempts_of("verifier's message") == [([], 0), (["flaw"], 1)]
    assert attempts_of("Reflexion") == attempts_of("self-critique") == [([], 0), (["lesson"], 1)]


def test_one_failing_question_does_not_end_an_evaluation():
    items = [{"question": text, "expected": "2"} for text in ("0", "5")]
    first, second = evaluate_system(lambda question: str(10 // int(question)), items)
    assert (first.correct, "zero" in first.error, second.correct) == (False, True, True)


@pytest.mark.parametrize(("correct", "total"), [(0, 10), (7, 15), (48, 60), (60, 60)])
def test_wilson_agrees_with_scipy(correct, total):
    from scipy.stats import binomtest

    expected = binomtest(correct, total).proportion_ci(method="wilson")
    assert wilson_interval(correct, total) == pytest.approx(tuple(expected), abs=1e-4)


@pytest.mark.parametrize(("total", "fixed", "broken"), [(60, 0.08, 0.02), (20, 0.4, 0.0), (60, 0.1, 0.1)])
def test_the_paired_interval_covers_the_truth(total, fixed, broken):
    dice, covered = random.Random(0), 0
    for _ in range(1000):
        pairs = dice.choices([(False, True), (True, False), (True, True)], [fixed, broken, 1 - fixed - broken], k=total)
        difference = paired_difference(*map(list, zip(*pairs)))
        covered += difference.low <= fixed - broken <= difference.high
    assert covered >= 930


@pytest.mark.parametrize(("fixed", "broken"), [(1, 0), (4, 4), (2, 9), (30, 20), (700, 650)])
def test_the_sign_test_agrees_with_scipy(fixed, broken):
    from scipy.stats import binomtest

    assert chance_by_luck(fixed, broken) == pytest.approx(binomtest(fixed, fixed + broken).pvalue)
