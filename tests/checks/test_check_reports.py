import sys

import pytest

from groundup import CheckFailed, GroundupError, check, hint, reference, set_today, today
from groundup.authoring.markers import source_of, stub_of
from groundup.checks import runner
from groundup.checks.catalog import exercises
from groundup.checks.report import find_fault
from groundup.checks.saved import load_source

HEADER = "from typing import Any\nfrom groundup.reference import *\nfrom groundup import ask\n"


def define(name, source):
    return load_source(name, HEADER + source)


def report(name, source):
    with pytest.raises(CheckFailed) as failure:
        check(define(name, source))
    return str(failure.value)


def test_a_failure_shows_the_call_the_two_results_and_the_cause():
    assert report("chunk_document", source_of("chunk_document").replace("break", "pass")).splitlines() == [
        "chunk_document: 9 of 10 cases pass",
        '  called    chunk_document("a b c d e f", chunk_size=4, overlap=2)',
        "  expected  ['a b c d', 'c d e f']",
        "  got       ['a b c d', 'c d e f', 'e f']",
        "Your last chunk holds nothing new. When has the loop seen every word?",
    ]


def test_a_notebook_shows_no_traceback():
    assert CheckFailed("one\ntwo")._render_traceback_() == ["one", "two"]


def test_a_crash_shows_the_line_and_what_was_printed():
    text = report("idf", "def idf(containing, total):\n    print('so far', total)\n    return total / totl")
    assert all(part in text for part in ("NameError", "return total / totl", "so far 2", "meant `total`"))


def test_a_part_of_a_result_is_never_shown_for_the_whole():
    ids = source_of("find_relevant_docs").replace("[doc]", '[doc["id"]]')
    assert report("find_relevant_docs", ids).splitlines()[2:5] == [
        '  called    find_relevant_docs("Dog?", docs)',
        "  expected  [{'id': 'b', 'title': '', 'text': 'a dog'}]",
        "  got       ['b']",
    ]


def test_values_that_print_alike_are_told_apart():
    own = "from collections import namedtuple\nAnswer = namedtuple('Answer', 'text')\n"
    text = report("parse_response", own + source_of("parse_response"))
    assert "Answer(text='42'), made with Answer" in text
    assert "the same text, made with your own Answer" in text


def test_a_module_that_was_not_imported_is_named():
    assert report("idf", source_of("idf")).endswith("import math")


def test_a_function_hidden_by_a_cell_is_named():
    assert "A cell has made `terms` a variable" in report("bm25_search", "terms = []\n" + source_of("bm25_search"))


@pytest.mark.parametrize(
    "body",
    [
        "pass",
        "try: 1 / 0\n        except Exception: pass",
        "try: sorted(range(9999))\n        except: pass",
        "try: spin()\n        except BaseException: continue",
        "try:\n          while True:\n            try: spin()\n            except: pass\n        except: pass",
    ],
)
def test_an_endless_loop_is_stopped(monkeypatch, body):
    monkeypatch.setattr(runner, "SECONDS_PER_CASE", 0.1)
    tracer, spin = sys.gettrace(), "def spin():\n    while True: pass\n"
    assert "It was stopped" in report("idf", f"{spin}def idf(containing, total):\n    while True:\n        {body}")
    assert sys.gettrace() is tracer


def test_time_spent_waiting_for_the_processor_is_not_counted(monkeypatch):
    monkeypatch.setattr(runner, "SECONDS_PER_CASE", 0.1)
    waiting = source_of("idf").replace("    return", "    time.sleep(0.25)\n    return")
    assert find_fault(exercises()["idf"], define("idf", "import math, time\n" + waiting)) is None


def test_a_loop_that_only_sleeps_is_stopped_too(monkeypatch):
    monkeypatch.setattr(runner, "SECONDS_PER_CASE", 0.02)
    assert "It was stopped" in report("idf", "import time\ndef idf(a, b):\n    while True: time.sleep(0.05)")


def test_an_interrupt_is_one_sentence():
    with pytest.raises(KeyboardInterrupt) as stopped:
        check(define("idf", "def idf(containing, total):\n    raise KeyboardInterrupt"))
    assert [line[:7] for line in stopped.value._render_traceback_()] == ["Stopped"]


@pytest.mark.parametrize(
    ("name", "old", "new", "words"),
    [
        ("calculate", '"error: ', '"Error: ', "lower case"),
        ("calculate", 'f"error: {error}"', '"error: " + error', "f-string"),
        ("bm25_search", "Hit(score, doc)", "Hit(doc, score)", "score first"),
        ("normalize", "import *", "import Vector; import math", 'mine("dot")'),
        ("bm25_search", "def bm25", "index = build_bm25([])\ndef terms(q): return index.docs\ndef bm25", "Pass it in"),
    ],
)
def test_slips_that_any_exercise_can_have(name, old, new, words):
    source = ("import math\n" + HEADER + source_of(name)).replace(old, new)
    with pytest.raises(CheckFailed) as failure:
        check(load_source(name, source))
    assert words in str(failure.value).splitlines()[-1]


def test_a_check_never_reaches_a_real_model():
    assert "called the model" in report("idf", "def idf(containing, total):\n    return ask('What is it?')")


def test_a_check_leaves_facts_and_the_clock_alone():
    set_today("2040-01-01")
    reference.remember("budget=5")
    check(reference.remember)
    check(reference.get_current_date)
    assert (reference.FACTS.to_dict(), str(today())) == ({"budget": "5"}, "2040-01-01")


def test_an_optional_exercise_may_be_left_but_not_failed(capsys):
    check(define("idf", stub_of("idf")), optional=True)
    assert "optional" in capsys.readouterr().out
    with pytest.raises(CheckFailed):
        check(define("idf", "def idf(a, b): return 1"), optional=True)


def test_a_pass_says_whether_the_prompt_will_replay(capsys):
    check(define("build_prompt", source_of("build_prompt")), save=False)
    assert "will replay" in capsys.readouterr().out
    check(define("build_prompt", source_of("build_prompt").replace("join(parts)", "join(parts) + '!'")), save=False)
    output = capsys.readouterr().out
    assert "go on with the reference" in output
    assert "Question: Who barks?!'" in output


def test_other_settings_do_not_replay_either(capsys):
    check(define("reflect", source_of("reflect").replace("temperature=", "max_tokens=9, temperature=")), save=False)
    assert "max_tokens=9" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: check("dot"), "without quotes"),
        (lambda: check(11.0), "no brackets"),
        (lambda: hint("dott"), "mean dot"),
    ],
)
def test_a_slip_in_the_call_is_explained(call, words):
    with pytest.raises(GroundupError, match=words):
        call()


def test_a_wrong_array_is_not_blamed_on_its_type():
    source = "import numpy as np\ndef word_shares(text, vocabulary): return np.ones(len(vocabulary))"
    assert "should be of type" not in report("word_shares", source)


def test_a_generator_that_prints_is_told_to_yield():
    assert "with `yield`" in report("until_stop", "def until_stop(pieces, stop): print(*pieces)")


def test_a_prompt_of_ones_own_is_never_shown_the_references():
    def write_grounding():
        return "EVIDENCE: ANSWER: or REFUSAL", []

    with pytest.raises(CheckFailed, match="REFUSAL is a variable") as failure:
        check(write_grounding)
    assert "similar thing" not in str(failure.value)
