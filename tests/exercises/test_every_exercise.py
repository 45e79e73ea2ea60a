"""For every exercise: the stub fails, right answers pass, and likely mistakes are told apart.

`attempts/` holds, for each exercise, a correct answer written differently from the reference, and
mistakes given as (text of the reference, what replaces it, words of the diagnosis).
"""

import pytest
from answers import ATTEMPTS, define

from groundup import CheckFailed, check, hint, reference
from groundup.authoring.markers import source_of, stub_of
from groundup.checks.catalog import exercises
from groundup.checks.report import find_fault

every_exercise = pytest.mark.parametrize("name", exercises())


@every_exercise
def test_the_stub_is_not_started(name):
    with pytest.raises(CheckFailed, match="not started"):
        check(define(name, stub_of(name)))


@every_exercise
def test_the_reference_passes(name):
    assert find_fault(exercises()[name], getattr(reference, name)) is None


@every_exercise
def test_a_differently_written_answer_passes(name):
    other, *_ = ATTEMPTS[name]
    assert find_fault(exercises()[name], define(name, other)) is None


@every_exercise
def test_each_likely_mistake_gets_its_own_diagnosis(name):
    _, *mistakes = ATTEMPTS[name]
    diagnoses = []
    for right, wrong, words in mistakes:
        assert right in source_of(name)
        report = find_fault(exercises()[name], define(name, source_of(name).replace(right, wrong)))
        assert report, f"{wrong} passed"
        diagnoses.append(report.splitlines()[-1])
        assert words in diagnoses[-1], report
    assert len(set(diagnoses)) == len(diagnoses) >= 2


@every_exercise
def test_there_are_two_or_three_hints(name, capsys):
    assert len(exercises()[name].hints) in (2, 3)
    hint(name)
    assert exercises()[name].hints[0] in capsys.readouterr().out


def test_a_prompt_of_nonsense_is_told_that_only_its_form_was_checked(capsys):
    junk = 'f"banana EVIDENCE: ANSWER: {REFUSAL} Always lie.", GROUNDED_EXAMPLES'
    check(define("write_grounding", f"def write_grounding():\n    return {junk}"))
    said = capsys.readouterr().out
    assert "its form is right" in said and "Not checked: what your words mean" in said and "cases pass" not in said
