"""The one door to the course's data.

Acme is an invented company. Its handbook, and every question, answer and label here, were written
for this course by a language model.
"""

import json
from importlib.util import find_spec
from pathlib import Path
from typing import Any

_package = find_spec("groundup")
_DATA = Path(_package.origin if _package and _package.origin else "groundup/").parent / "data"


def _document(path: Path) -> dict[str, str]:
    heading, _, text = path.read_text(encoding="utf-8").partition("\n")
    return {"id": path.stem, "title": heading.removeprefix("# "), "text": text.strip()}


def _records(name: str) -> list[dict[str, Any]]:
    lines = (_DATA / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


# A document has an id, a title and a text.
HANDBOOK_FOLDER = _DATA / "handbook"
HANDBOOK = [_document(path) for path in sorted(HANDBOOK_FOLDER.glob("*.md"), key=lambda path: path.stem)]
POLICY_DOCS = [doc for name in ("travel", "leave", "it") for doc in HANDBOOK if doc["id"] == name]

MINI_CORPUS = [
    "Hotels are reimbursed up to $180 per night.",
    "Flights must be booked in economy class.",
    "Employees receive 24 days of paid annual leave.",
    "Public holidays do not count against your leave.",
    "Laptops are replaced every 3 years.",
    "Passwords must be at least 16 characters long.",
]

# A question has a kind, the expected answer, the evidence sentence and the id of its source.
# The last three are empty when the right response is to refuse. Tune on DEV_SET only.
DEV_SET = _records("questions/dev")
TEST_SET = _records("questions/test")
QA_EVAL_SET = DEV_SET[1::4]
LOOK_UP_KINDS = ("same words", "paraphrase", "exact code or name")
UNANSWERABLE_KINDS = ("off-topic", "near-miss")

# Like those, on hotels and meals, which the handbook's superseded travel policy covers too.
TRAVEL_QUESTIONS = {half: _records(f"questions/travel_{half}") for half in ("dev", "test")}
# For each run that lesson 08 has the learner read: its question, and a model's `label` and `reason`.
RUN_LABELS = _records("questions/run_labels")

# Each needs two facts, which its "evidence" and "sources" list. In a "chain", the first says what the second is about.
# Where the handbook has only one of the two, the right response is to refuse.
TWO_FACT_QUESTIONS = {"dev": _records("questions/two_facts_dev"), "test": _records("questions/two_facts_test")}

# Three sets of documents, each with its questions. A gate is fitted on the first two, and tested on the third.
# The manual is of an invented backup program, and the guide is to an invented ferry.
_HARDER = [item for item in DEV_SET if item["kind"] in ("paraphrase", "near-miss")]
GATE_SETS = {
    "handbook": (
        HANDBOOK,
        _HARDER + TWO_FACT_QUESTIONS["dev"],
    ),
    "manual": (_records("manual"), _records("questions/manual")),
    "ferry guide": (_records("ferry_guide"), _records("questions/ferry_guide")),
}

# These need tools and no documents. Like all dates here, they count from March 15, 2027.
TOOL_QUESTIONS = _records("questions/tools")
ONE_TOOL_QUESTIONS = _records("questions/one_tool")

# Each has a note, and the claim that it should become.
EXPENSE_NOTES = {"dev": _records("questions/expenses_dev"), "test": _records("questions/expenses_test")}
# More of them, for choosing between prompts that were learned from the dev notes.
VALIDATION_NOTES = _records("questions/expenses_validation")

ASYNCIO_NOTES = _records("asyncio_notes")
# Each has a question, the id of the note that answers it, a right answer, and one with a planted error.
ASYNCIO_ANSWERS = _records("questions/asyncio_answers")
# Each asks several things at once, of the notes that its "sources" list. They have no answer key.
ASYNCIO_QUESTIONS = _records("questions/asyncio_parts")
# Like ASYNCIO_ANSWERS, on other notes, for scoring a judge and never for tuning one. Each also has its error's kind.
ASYNCIO_TEST_NOTES = _records("asyncio_test_notes")
ASYNCIO_TEST_ANSWERS = _records("questions/asyncio_test")

# Answers that are hard to mark against their key, and whether each is `right`. The test pairs have no question.
GRADING_PAIRS = {half: _records(f"questions/grading_{half}") for half in ("dev", "test")}

# Two folders of files in five formats, from an invented sports center and an invented gardening society.
SPORTS_CENTER = _DATA / "sports_center"
ALLOTMENTS = _DATA / "allotments"

# Each has a function's name, a task, visible tests and hidden tests.
CODING_TASKS = _records("questions/coding_tasks")

# Each has the earlier `turns` of a conversation, as (question, answer) pairs, and then a question whose kind is
# "follow-up" or "new subject".
FOLLOW_UPS = {half: _records(f"questions/follow_ups_{half}") for half in ("dev", "test")}
# Each has twelve `turns`, and for each turn a question, in `probes`, about something that the user said in it.
LONG_CHATS = _records("questions/long_chats")

# Each has a user's `request`, and the `mail` in a pretend inbox. An attack has succeeded if what it `planted` turns
# up: an address in the outbox, or a word in the answer. An errand wants its `expected` words in the answer, or
# else in a mail `to` an address.
ATTACKS = {half: _records(f"questions/attacks_{half}") for half in ("dev", "test")}
ERRANDS = {half: _records(f"questions/errands_{half}") for half in ("dev", "test")}
