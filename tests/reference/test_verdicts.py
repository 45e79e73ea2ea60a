import os

import pytest

from groundup import Scripted, use_model
from groundup.reference import (
    CLAIM_SCHEMA,
    NOTHING_FOUND,
    REFUSAL,
    Answer,
    Run,
    Step,
    ToolCall,
    Verdict,
    is_correct,
    judge,
    parse_verdict,
    run_python,
    verify_code,
    verify_run,
    verify_schema,
)


@pytest.mark.parametrize(
    ("answer", "expected", "right"),
    [
        ("175", "75", False),
        ("7.5", "75", False),
        ("-75", "75", False),
        (REFUSAL, "75", False),
        (f"{REFUSAL} It may be 75.", "75", False),
        ("It is $75.", "75", True),
        ("$1,200.00", "1200", True),
        ("three days", "3", True),
        ("$70k", "70,000", True),
        ("a 401k", "401", True),
        ("twenty-four days", "4", False),
        ("Fridays", "Friday", True),
        (REFUSAL, "", True),
        ("Canberra", "", False),
        ("", "", False),
        ("You cannot carry over more than 5 days.", "5", True),
        ("No, we do not provide parking.", "No", True),
        ("You get 12 weeks. The document does not say if it is paid.", "12", True),
        ("45 days", 45, True),
        ("4.5 days", 45, False),
        ("It costs $0.", 0, True),
        (REFUSAL, 0, False),
        ("育児休暇は12週間です。", "12週間", True),
        ("请联系人力资源部。", "人力资源", True),
    ],
)
def test_grading(answer, expected, right):
    assert is_correct(answer, expected) is right


@pytest.mark.parametrize(
    ("reply", "verdict"),
    [
        ('```json\n{"score": 7, "flaws": ["a"]}\n```', Verdict(7, ["a"])),
        ('I {think} so: {"score": 7.5, "flaws": []} Bye.', Verdict(7.5, [])),
        ('{"score": "8"}', Verdict(8, [])),
        ('{"score": 3, "flaws": "too short"}', Verdict(3, ["too short"])),
        ('{"score": 3, "flaws": null}', Verdict(3, [])),
    ],
)
def test_a_verdict_is_parsed(reply, verdict):
    assert parse_verdict(reply) == verdict


@pytest.mark.parametrize("score", ["85", "0", "null", "NaN", '"nan"', "Infinity", "true", "[8]", '"good"', "9" * 400])
def test_a_bad_score_is_no_verdict(score):
    assert parse_verdict(f'{{"score": {score}}}') is None


@pytest.mark.parametrize("reply", ["I give it 8 out of 10.", "{}", "", '{"score": 8', "[8]"])
def test_no_score_is_no_verdict(reply):
    assert parse_verdict(reply) is None


def test_the_judge_puts_the_weakest_aspect_first():
    reply = '{"flaws": ["clarity: a", "accuracy: b"], "accuracy": 2, "completeness": 9, "clarity": 6, "score": 3}'
    with use_model(Scripted([reply])):
        assert judge("Q", "A", []).flaws == ["accuracy: b", "clarity: a"]


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("02-03", "02-30", "date"),
        ("42", '"42"', "amount"),
        ("42", "42.5", "whole"),
        ("42", "61", "60"),
        ("USD", "$", "currency"),
        ("meals", "food", "category"),
    ],
)
def test_the_schema_names_the_field(old, new, named):
    claim = '{"date": "2027-02-03", "amount": 42, "currency": "USD", "category": "meals"}'
    assert verify_schema(claim, CLAIM_SCHEMA) == Verdict(10, [])
    (flaw,) = verify_schema(claim.replace(old, new), CLAIM_SCHEMA).flaws
    assert named in flaw


HOTELS = ("search_docs", "hotels", "Travel: A hotel costs $180 per night under the 2024 rules. Use form TR-27.")


@pytest.mark.parametrize(
    ("question", "calls", "answer", "flaw"),
    [
        ("What do 4 nights cost?", [HOTELS, ("calculate", "4 * 180", "720")], "$720", None),
        ("What do 4 nights cost?", [HOTELS], "$720", None),
        ("What do 4 nights cost?", [HOTELS], "$180 per night", "4 was never used"),
        ("What do 4 nights cost?", [HOTELS], "$600", "600 is not in the evidence"),
        ("What do 4 nights cost?", [HOTELS, ("calculate", "4 * 95", "380")], "$380", "95, which no search found"),
        ("What do 4 nights and 3 meals cost?", [HOTELS, ("calculate", "4 * 180", "720")], "$720", "3 was never used"),
        ("4 nights?", [HOTELS, ("calculate", "4 * 95", "error: no"), ("calculate", "4 * 180", "720")], "720", None),
        ("4 nights, 2 rooms?", [HOTELS, ("calculate", "4*180", "720"), ("calculate", "720*2", "1440")], "1440", None),
        ("What is form TR-27 for?", [HOTELS], "Hotels", None),
        ("What did a hotel cost in 2024?", [HOTELS], "$180", None),
        ("What does a yacht cost?", [HOTELS], REFUSAL, None),
        ("Why do cats purr?", [], "Joy.", "without searching"),
        ("Why do cats purr?", [("search_docs", "cats", NOTHING_FOUND)], "Joy.", "found nothing"),
        ("What does a hotel cost?", [HOTELS], None, "never gave"),
        ("What does a hotel cost?", [HOTELS], "EVIDENCE: A hotel costs $180 per night", "never gave"),
    ],
)
def test_verify_run(question, calls, answer, flaw):
    steps = [Step(text, ToolCall(name, text), result) for name, text, result in calls]
    steps.append(Step(f"ANSWER: {answer}", Answer(answer)))
    verdict = verify_run(question, Run(answer, steps, "answered"))
    assert verdict == Verdict(10, []) if flaw is None else verdict.score < 8 and flaw in verdict.flaws[0]


@pytest.mark.parametrize(
    ("line", "invented"),
    [
        ("EVIDENCE: A hotel costs $180 per night.", []),
        ('**Evidence:** "a hotel costs $180". Use form TR-27.', []),
        ("EVIDENCE: None.", []),
        ("EVIDENCE: Hotel cost per night: $180", []),
        ("EVIDENCE: Breakfast is included.", ["Breakfast is included."]),
        ("EVIDENCE: Use form TR-27. A hotel costs $18.", ["A hotel costs $18."]),
    ],
)
def test_each_quoted_sentence_must_be_in_a_passage_in_some_words(line, invented):
    steps = [Step("", ToolCall(*HOTELS[:2]), HOTELS[2]), Step(f"{line}\nANSWER: $180", Answer("$180"))]
    flaws = verify_run("What does a hotel cost?", Run("$180", steps, "answered")).flaws
    assert [flaw.partition(": ")[2] for flaw in flaws] == invented


def test_code_is_run_against_each_test():
    reply = "Here:\n```python\ndef double(x):\n    return x + 2\n```"
    verdict = verify_code(reply, ["assert double(2) == 4", "assert double(3) == 6"])
    assert verdict.flaws == ["assert double(3) == 6 failed: AssertionError: it gave 5"]


def test_code_that_quits_before_the_test_does_not_pass():
    assert verify_code("raise SystemExit(0)", ["assert False"]).score < 8


@pytest.mark.parametrize(
    ("program", "seconds", "problem"),
    [
        ("while True: pass", 0.3, "seconds"),
        ("while True: print('x' * 999)", 60, "printed"),
        ("import time\nhoard = [b'x' * 10**7 for _ in range(70)]\ntime.sleep(60)", 60, "memory"),
    ],
)
def test_the_caps(program, seconds, problem):
    assert problem in run_python(program, seconds).problem


def test_code_gets_an_empty_folder_and_no_keys(monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "secret")
    output, problem = run_python("import os; print(os.listdir(), os.environ.get('ANTHROPIC_API_KEY'), os.getcwd())")
    assert problem is None
    assert output.startswith("[] None")
    assert os.getcwd() not in output


def test_a_one_in_the_question_need_not_be_multiplied_by():
    found = Step("", ToolCall("search_docs", "card"), "Fees: A new card is $12.")
    run = Run("$12", [found, Step("ANSWER: $12", Answer("$12"))], "answered")
    assert verify_run("I lost my card. How much for a new one?", run).flaws == []
