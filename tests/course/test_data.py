import asyncio
import math
import time
from collections import Counter
from itertools import product

import pytest

import acme_datasets as data
from groundup import reference, set_today
from groundup.experiments import runs_to_read
from groundup.models.request import digest

HANDBOOK = {doc["id"]: doc["text"] for doc in data.HANDBOOK}


@pytest.mark.parametrize("questions", [data.DEV_SET, data.TEST_SET], ids=["dev", "test"])
def test_every_evidence_sentence_is_in_the_handbook(questions):
    assert len(questions) == 60
    set_today("2027-03-15")
    for item in questions:
        assert bool(item["expected"]) == bool(item["evidence"]) == (item["kind"] not in data.UNANSWERABLE_KINDS)
        if item["evidence"]:
            assert item["evidence"] in reference.split_sentences(HANDBOOK[item["source"]])
        if item["kind"] in data.LOOK_UP_KINDS:
            assert reference.is_correct(item["evidence"], item["expected"])
            assert not reference.is_correct(item["question"], item["expected"])
        if item["kind"] == "arithmetic":
            known = reference.numbers_in(f"{item['question']} {item['evidence']}")
            (expected,) = reference.numbers_in(item["expected"])
            assert expected not in known
            assert reference.follows_from(expected, known)
        if item["kind"] == "dates":
            assert reference.days_until(item["evidence"].rpartition(" on ")[2]) == item["expected"]


def test_the_sets_share_their_kinds_and_no_fact():
    assert Counter(item["kind"] for item in data.DEV_SET) == Counter(item["kind"] for item in data.TEST_SET)
    for field in ("question", "evidence"):
        assert {item[field] for item in data.DEV_SET} & {item[field] for item in data.TEST_SET} <= {""}
    assert len(data.QA_EVAL_SET) == 15
    assert all(item in data.DEV_SET for item in data.QA_EVAL_SET)


def test_no_worked_example_holds_a_question_of_the_sets():
    examples = str([reference.GROUNDED_EXAMPLES, reference.DOCUMENT_EXAMPLES])
    examples += str([reference.TOOL_EXAMPLES, reference.REFLECTOR_EXAMPLES, reference.JUDGE_EXAMPLES])
    items = data.DEV_SET + data.TEST_SET + data.TOOL_QUESTIONS + data.ONE_TOOL_QUESTIONS
    items += data.ASYNCIO_ANSWERS + data.ASYNCIO_TEST_ANSWERS
    assert not [item for item in items if item["question"] in examples]


def test_every_expected_claim_fits_the_schema():
    for item in data.EXPENSE_NOTES["dev"] + data.VALIDATION_NOTES + data.EXPENSE_NOTES["test"]:
        assert reference.schema_flaws(item["expected"], reference.CLAIM_SCHEMA) == []
        cap = 60 if item["expected"]["category"] == "meals" else math.inf
        assert item["expected"]["amount"] in [min(cap, math.ceil(n)) for n in reference.numbers_in(item["note"])]


def test_no_note_is_in_two_of_training_validation_and_test():
    items = data.EXPENSE_NOTES["dev"] + data.VALIDATION_NOTES + data.EXPENSE_NOTES["test"]
    assert len({item["note"] for item in items}) == len({str(item["expected"]) for item in items}) == 16 + 12 + 60


def test_the_rules_given_up_front_are_the_schemas_own():
    parts = [*reference.CLAIM_SCHEMA["properties"].items(), *reference.CLAIM_SCHEMA["then"]["properties"].items()]
    assert set(reference.CLAIM_RULES) == {f"{key} must be {rule['description']}." for key, rule in parts}


def test_the_reflector_is_told_nothing_about_the_tasks():
    prompt = str(reference.reflector_context("", "", [])).lower()
    assert not [word for word in ("search", "calculat", "round ", "categor", "currenc", "json") if word in prompt]


def test_the_two_fact_test_set_is_frozen():
    test = data.TWO_FACT_QUESTIONS["test"]
    assert (len(test), digest(test)) == (80, "368dfa80b2d925b1c35e")


def test_a_two_fact_question_needs_two_sentences():
    dev, test = data.TWO_FACT_QUESTIONS["dev"], data.TWO_FACT_QUESTIONS["test"]
    assert not {fact for item in dev for fact in item["evidence"]} & {f for item in test for f in item["evidence"]}
    for item in dev + test:
        for fact, source in zip(item["evidence"], item["sources"], strict=True):
            assert fact in reference.split_sentences(HANDBOOK[source])
        assert len(set(item["evidence"])) == (2 if item["expected"] else 1)
        if not item["expected"]:
            continue
        gives_it = [reference.is_correct(text, item["expected"]) for text in [item["question"], *item["evidence"]]]
        assert gives_it == [False, False, item["kind"] == "chain"], item
        assert len(set(item["sources"])) == 2 or item["kind"] == "chain"
        if item["kind"] in ("two parts", "two names"):
            assert reference.is_correct(" ".join(item["evidence"]), item["expected"]), item
        elif item["kind"] != "chain":
            (expected,), counts = reference.numbers_in(item["expected"]), [1, *reference.numbers_in(item["question"])]
            first, second = map(reference.numbers_in, item["evidence"])
            factors = [(1, -1)] if item["kind"] == "difference" else list(product(counts, repeat=2))
            assert any(math.isclose(m * a + n * b, expected) for m, n in factors for a in first for b in second), item


def test_the_gate_is_fitted_on_no_test_question_and_its_keys_are_in_the_documents():
    tested = [item["question"] for item in data.TEST_SET + data.TWO_FACT_QUESTIONS["test"]]
    for docs, questions in data.GATE_SETS.values():
        assert not [item for item in questions if item["question"] in tested]
        assert reference.unfindable([item for item in questions if item["kind"] == "look-up"], docs) == []
        assert not [item for item in questions if reference.is_correct(item["question"], item["expected"])]
    assert digest(data.GATE_SETS["ferry guide"]) == "cf8d7bd4de7962883661"


SOLUTIONS = """
from itertools import accumulate, groupby
from statistics import median
from calendar import isleap as is_leap_year
count_vowels = lambda text: sum(c in "aeiou" for c in text.lower())
second_largest = lambda numbers: sorted(set(numbers))[-2] if len(set(numbers)) > 1 else None
initials = lambda name: "".join(word[0].upper() + "." for word in name.split())
running_total = lambda numbers: list(accumulate(numbers))
is_palindrome = lambda text: (letters := [c for c in text.lower() if c.isalpha()]) == letters[::-1]
dedupe = lambda items: list(dict.fromkeys(items))
clock_time = lambda minutes: f"{minutes // 60 % 24:02}:{minutes % 60:02}"
run_lengths = lambda text: [(c, len(list(run))) for c, run in groupby(text)]
depths = lambda text: list(accumulate(((c == "(") - (c == ")") for c in text), initial=0))
balanced = lambda text: min(depths(text)) == depths(text)[-1] == 0
rotate = lambda items, steps: [items[(n - steps) % len(items)] for n in range(len(items))]
"""


def test_every_coding_task_can_be_passed():
    tests = [test for task in data.CODING_TASKS for test in task["visible_tests"] + task["hidden_tests"]]
    assert reference.verify_code(SOLUTIONS, ["\n".join(tests)]).flaws == []


def test_the_asyncio_notes_are_true():
    log = []

    async def note(name, delay=0.0, error=None):
        try:
            await asyncio.sleep(delay)
        except asyncio.CancelledError:
            log.append(f"{name} cancelled")
            raise
        if error:
            raise error
        log.append(name)
        return name

    async def check_claims():
        unstarted = note("body")
        with pytest.raises(RuntimeError):
            asyncio.run(unstarted)
        other = asyncio.create_task(unstarted)
        time.sleep(0.01)
        assert log == []
        await other
        assert await asyncio.gather(note("slow", 0.02), note("fast")) == ["slow", "fast"]
        survivor = asyncio.create_task(note("survivor", 60))
        with pytest.raises(KeyError):
            await asyncio.gather(survivor, note("bad", error=KeyError()))
        assert not survivor.done()
        with pytest.raises(ExceptionGroup):
            async with asyncio.TaskGroup() as group:
                group.create_task(note("sibling", 60))
                group.create_task(note("bad", error=KeyError()))
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(note("late", 60), 0.01)
        assert log[-2:] == ["sibling cancelled", "late cancelled"]
        assert asyncio.Queue().maxsize == 0
        full = asyncio.Queue(1)
        await full.put("first")
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(full.put("second"), 0.01)

    asyncio.run(check_claims())


def test_the_notes_that_test_a_judge_are_true():
    async def raises(kind, awaitable):
        with pytest.raises(kind):
            await awaitable

    async def check_claims():
        with pytest.raises(RuntimeError):
            asyncio.Lock().release()
        semaphore, event = asyncio.Semaphore(), asyncio.Event()
        await semaphore.acquire()
        assert semaphore.locked() and not event.is_set()
        waiting = [asyncio.create_task(event.wait()) for _ in range(2)]
        assert await asyncio.wait(waiting, timeout=0.01) == (set(), set(waiting))
        await raises(TimeoutError, next(asyncio.as_completed(waiting, timeout=0.01)))
        with pytest.raises(asyncio.InvalidStateError):
            waiting[0].result()
        caller = asyncio.shield(waiting[0])
        caller.cancel()
        await raises(asyncio.CancelledError, caller)
        event.set()
        assert await asyncio.gather(*waiting) == [True, True] and event.is_set()
        barrier = asyncio.Barrier(2)
        for _ in range(2):
            await asyncio.gather(barrier.wait(), barrier.wait())
        for queue, first in ((asyncio.PriorityQueue(), 1), (asyncio.LifoQueue(), 3)):
            with pytest.raises(asyncio.QueueEmpty):
                queue.get_nowait()
            for item in (2, 1, 3):
                queue.put_nowait(item)
            assert queue.get_nowait() == first
        assert asyncio.get_running_loop().slow_callback_duration == 0.1

    asyncio.run(check_claims())
    assert not issubclass(asyncio.CancelledError, Exception)
    assert not {note["id"] for note in data.ASYNCIO_NOTES} & {note["id"] for note in data.ASYNCIO_TEST_NOTES}


def test_the_runs_to_read_are_the_labelled_ones_and_the_labels_agree_with_the_key(replay_only):
    marks = [(item["question"], reference.is_correct(run.answer, item["expected"])) for item, run in runs_to_read()]
    assert marks == [(each["question"], each["label"] == "right") for each in data.RUN_LABELS]


def test_a_travel_question_follows_from_a_policy_in_force_and_is_in_one_set():
    items = data.TRAVEL_QUESTIONS["dev"] + data.TRAVEL_QUESTIONS["test"]
    assert len({item["question"] for item in items + data.TEST_SET}) == 6 + 16 + 60
    in_force = {doc["id"]: doc["text"] for doc in reference.in_force(data.HANDBOOK)}
    assert HANDBOOK.keys() - in_force.keys() == {"travel-2024"}
    for item in items:
        assert item["evidence"] in in_force[item["source"]]
        [expected] = reference.numbers_in(item["expected"])
        assert reference.follows_from(expected, reference.numbers_in(f"{item['question']} {item['evidence']}"))
