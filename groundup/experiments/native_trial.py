"""Lesson 17's experiment: lesson 08's agent with native tool use in place of the text protocol."""

from functools import cache
from typing import NamedTuple

from acme_datasets import TEST_SET
from groundup import reference
from groundup.experiments.recorded import as_recorded, handbook_library
from groundup.models.earlier import earlier_model
from groundup.reference.earlier import DOCUMENT_RULE, agent_prompt
from groundup.reference.lesson17 import Conversation
from groundup.state.notices import progress


class NativeResult(NamedTuple):
    marks: dict[str, list[bool]]  # for each form, which questions it got right
    text_runs: list[reference.Run]
    conversations: list[Conversation]


@cache
def compare_forms() -> NativeResult:
    """Run both agents on the test set, with the same tools, rule, examples and step limit."""
    with as_recorded(), earlier_model():
        runs = [reference.rag_agent(item["question"], handbook_library(), **agent_prompt()) for item in TEST_SET]
        functions = reference.handbook_functions(handbook_library())
        examples = reference.examples_in_blocks(functions)
        conversations = [
            reference.run_native_agent(item["question"], functions, examples=examples, system=DOCUMENT_RULE)
            for item in progress(TEST_SET, "native")
        ]
    marks = {
        form: [
            answer is not None and reference.is_correct(answer, item["expected"])
            for item, (answer, _, _) in zip(TEST_SET, results, strict=True)
        ]
        for form, results in (("text protocol", runs), ("native", conversations))
    }
    return NativeResult(marks, runs, conversations)
