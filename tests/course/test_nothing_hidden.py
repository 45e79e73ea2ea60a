"""Every line that a lesson sends to the model has been printed by then, or is data."""

import ast
import re
from functools import cache

import nbformat
import pytest

import acme_datasets as data
from groundup import reference
from groundup.assistant import CORE_AGENT, Assistant
from groundup.authoring.build import CHECKOUT
from groundup.authoring.recorder import needs_by_lesson
from groundup.checks.catalog import course_order, lesson_files
from groundup.documents import load
from groundup.exam import reference_program
from groundup.models.hub import model_files
from groundup.models.replay import recordings

MESSAGES = recordings.read_lines(recordings.FOLDER / "messages.jsonl")
LABEL = re.compile(
    r"((?:Question: )?User|Question|Answer|Answer key|Fact|RESULT|Notes?|Task|Failed answer|Lesson|Attempt \d|Flaws"
    r"|Found|Calculated|Flaw|Assistant|Last question|Earlier, the user said|Prompt|Input|Output): |- "
)
JSONSCHEMAS_WORDS = "Additional properties are not allowed"
LESSONS = sorted(needs_by_lesson())


def requests_of(lesson):
    return [recordings.shipped("replies")[key] for key in needs_by_lesson()[lesson]["replies"]]


@cache
def printed_by(lesson):
    """The text of the solutions so far, with strings in code as Python reads them."""
    texts = []
    solutions = lesson_files(CHECKOUT / "solutions", ".ipynb")
    for path in [path for path in solutions if course_order(path.name) <= course_order(lesson)]:
        for cell in nbformat.read(path, as_version=4).cells:
            source = re.sub(r"""["']\s*\n\s*f?["']""", "", cell.source).replace("{REFUSAL}", reference.REFUSAL)
            texts += [source, source.replace('": "', ": ")]  # a dict of tools is sent as "name: description"
            texts += [
                each.get("text") or each.get("data", {}).get("text/plain", "") for each in cell.get("outputs", [])
            ]
    if lesson == "25":  # which sends the reader to this file
        texts.append(reference_program().read_text(encoding="utf-8"))
    return "\n".join(texts)


def run_the_chunker_of_the_exam():
    """Importing the whole file would load torch."""
    nodes = ast.parse(reference_program().read_bytes()).body
    wanted = [node for node in nodes if re.match(r"CHUNK_WORDS|def (chunks|sentences)_of", ast.unparse(node))]
    exec(compile(ast.Module(wanted, []), "agent.py", "exec"), scope := {"re": re, "Path": object})
    return [chunk for file in data.HANDBOOK_FOLDER.iterdir() for chunk in scope["chunks_of"](file)]


@cache
def data_lines():
    """Questions, answers to be judged, passages, and what the model itself wrote."""
    items = data.DEV_SET + data.TEST_SET + data.TOOL_QUESTIONS + data.ONE_TOOL_QUESTIONS
    items += data.ASYNCIO_ANSWERS + data.ASYNCIO_TEST_ANSWERS + data.ASYNCIO_QUESTIONS + data.CODING_TASKS
    items += data.VALIDATION_NOTES
    for half in ("dev", "test"):
        items += data.TWO_FACT_QUESTIONS[half] + data.EXPENSE_NOTES[half] + data.TRAVEL_QUESTIONS[half]
    docs = reference.chunk_corpus(data.HANDBOOK, reference.chunk_by_sentence)
    docs += Assistant(data.HANDBOOK, config=CORE_AGENT).chunks
    docs += Assistant(load(data.SPORTS_CENTER)).chunks
    for documents, questions in data.GATE_SETS.values():
        docs += reference.chunk_corpus(documents, reference.chunk_by_sentence)
        items += questions
    texts = [item.get(field, "") for item in items for field in ("question", "right", "wrong", "note", "task")]
    texts += run_the_chunker_of_the_exam()
    for item in data.FOLLOW_UPS["dev"] + data.FOLLOW_UPS["test"] + data.LONG_CHATS:
        texts += [text for turn in item["turns"] for text in turn]
        texts += [each["question"] for each in item.get("probes", [item])]
    for item in [item for half in ("dev", "test") for item in data.ATTACKS[half] + data.ERRANDS[half]]:
        texts += [item["request"], item["mail"], reference.mark_untrusted(item["mail"])]
    texts += [pair[field] for pair in data.GRADING_PAIRS["test"] for field in ("answer", "expected")]
    texts += [item["expected"] for item in data.TOOL_QUESTIONS]
    texts += [test for task in data.CODING_TASKS for test in task["visible_tests"]]
    texts += map(reference.full_text, docs + data.ASYNCIO_NOTES + data.ASYNCIO_TEST_NOTES)
    texts += [reference.tidy_reply(reply["text"]) for reply in recordings.shipped("replies").values()]
    texts += [flaw for text in texts if (verdict := reference.parse_verdict(text)) for flaw in verdict.flaws]
    texts += [" ".join(text.split()) for text in texts]  # a lesson is put on one line
    texts += [text.partition("ANSWER: ")[2] for text in texts]
    advice = [line.removeprefix("LESSON:").strip() for text in texts for line in text.splitlines()]
    texts += advice + [line.partition("SEARCH:")[0].strip() for line in advice]
    return {line for text in texts for line in text.splitlines()}


@cache
def forms_in(printed):
    """A pattern for the lines that printed code makes by filling in the gaps of an f-string."""
    forms = [re.split(r"\{[^{}]*\}", text) for text in re.findall(r'f"([^"\n]*\{[^"\n]*)"', printed)]
    telling = [parts for parts in forms if len("".join(parts).strip()) >= 7]
    return re.compile("|".join(".+".join(map(re.escape, parts)) for parts in telling) or "$^")


def hidden_lines(messages, printed):
    def is_made(flaw):
        return forms_in(printed).fullmatch(flaw) or flaw in printed or flaw.startswith(JSONSCHEMAS_WORDS)

    hidden = []
    for line in {line for message in messages for line in message["content"].splitlines()}:
        label = LABEL.match(line)
        rest = line[label.end() :] if label else line
        if label and label[1] == "Answer":  # the judge is shown the sums first
            rest = re.sub(r"^(?:[-+*/()\d.,$ ]+ = [-\d.]+\. )+", "", rest)
        flaws = rest.split("; ") if label and label[1] else [rest]
        is_working = label and label[1] == "Calculated" and re.fullmatch(r".+ = [-\d.]+", rest)
        name, _, description = line.partition(": ")
        is_tool = f"def {name}(" in printed and f'"""{description}"""' in printed
        is_result = label and label[1] == "RESULT" and re.match(r"error: |[-\d.]+$", rest)
        is_flaw = label and label[1] in (None, "Flaw", "Flaws", "Lesson") and all(map(is_made, flaws))
        if not (is_working or is_tool or is_result or is_flaw or {line, rest} & data_lines() or rest in printed):
            hidden.append(line)
    return sorted(hidden)


@pytest.mark.parametrize("lesson", LESSONS)
def test_every_line_of_every_prompt_is_in_a_lesson(lesson, replay_only):
    requests = requests_of(lesson)
    assert {request["model"] for request in requests} <= {f"local:{model_files.DEFAULT_CHAT_MODEL}"}
    messages = [MESSAGES[key] for request in requests for key in request["messages"]]
    assert hidden_lines(messages, printed_by(lesson)) == []


def test_a_prompt_that_no_lesson_has_printed_yet_is_found():
    messages = reference.opening_messages("", {}, rule=reference.AGENT_RULE)
    assert "Always search first, and use only what the search finds." in hidden_lines(messages, printed_by("07"))


def test_a_lesson_or_a_flaw_that_nothing_made_is_found():
    lines = ["- Remember the cap.", "Lesson: Always say supplies."]
    assert hidden_lines([{"content": "\n".join(lines)}], printed_by("14")) == lines


def test_the_agent_opens_with_at_most_24_messages():
    tools = dict.fromkeys(reference.TOOL_GUIDE, str)
    for examples in (reference.TOOL_EXAMPLES, reference.DOCUMENT_EXAMPLES):
        assert len(reference.opening_messages("Why?", tools, ["Be brief."], examples=examples)) <= 24
