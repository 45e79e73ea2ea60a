"""Lesson 17's experiment: lesson 08's agent with native tool use in place of the text protocol."""

from functools import cache
from typing import NamedTuple

from acme_datasets import TEST_SET
from groundup import reference
from groundup.experiments.lesson08 import agent_runs
from groundup.experiments.recorded import as_recorded, handbook_library
from groundup.reference.lesson17 import Conversation
from groundup.state.notices import progress


class NativeResult(NamedTuple):
    marks: dict[str, list[bool]]  # for each form, which questions it got right
    text_runs: list[reference.Run]
    conversations: list[Conversation]


@cache
def compare_forms() -> NativeResult:
    """Run both agents on the test set, with the same tools, rule, examples and step limit."""
    runs = agent_runs()
    with as_recorded():
        conversations = []
        for item in progress(TEST_SET, "native"):
            functions = reference.handbook_functions(handbook_library(), item["question"])
            examples = reference.examples_in_blocks(functions)
            conversations.append(
                reference.run_native_agent(item["question"], functions, examples=examples, system=reference.NATIVE_RULE)
            )
    answers = {
        "text protocol": [run.answer for run in runs],
        "native": [each.answer and reference.split_reply(each.answer)[1] for each in conversations],
    }
    marks = {
        form: [
            answer is not None and reference.is_correct(answer, item["expected"])
            for item, answer in zip(TEST_SET, own, strict=True)
        ]
        for form, own in answers.items()
    }
    return NativeResult(marks, runs, conversations)
