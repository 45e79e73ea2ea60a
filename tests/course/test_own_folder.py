"""Lesson 15, after a learner has changed the two cells that it tells them to."""

import json
import re

import nbformat

from groundup import use_model
from groundup.authoring.build import CHECKOUT
from groundup.checks.toys import toy_relevance
from groundup.models.request import Reply
from groundup.models.reranker import use_reranker

QUESTIONS = [
    ("What does a cat cost?", "$7"),
    ("What does a dog wear?", "a collar"),
    ("Is a cat dear?", "no"),
    ("What does a trout eat?", ""),
    ("Who tunes the piano?", ""),
]


class Reader:
    """It gives one answer to everything. As a judge, it has no score for one question."""

    name = "reader"

    def complete(self, request):
        last = request.messages[-1]["content"]
        if last.startswith("Answer key"):
            return Reply("Hard to say." if "dear" in last else json.dumps({"score": 10 if "$7\n" in last else 1}))
        return Reply("EVIDENCE: A cat costs $7.\nANSWER: It is $7.")

    def first_tokens(self, request):
        return {"Yes": 0.0}


def test_it_runs_on_one_small_file_and_five_questions_and_shows_an_unmarked_row(tmp_path, toy_embedder):
    (tmp_path / "pets.md").write_text("A cat costs $7.\n\nA dog wears a collar.", encoding="utf-8")
    notebook = nbformat.read(CHECKOUT / "solutions" / "15_your_documents.ipynb", as_version=4)
    source = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    source = re.sub(r"(?m)^check\(.*", "", source).replace("folder = SPORTS_CENTER", f"folder = {str(tmp_path)!r}")
    source, changed = re.subn(
        r'(?s)(?<=expected in )\[\n    \("I am 35.*?\n\](?=\])', lambda _: repr(QUESTIONS), source
    )
    source = source.replace("\nchat_box(", "\nbox = chat_box(")
    with use_model(Reader()), use_reranker(toy_relevance):
        exec(source, scope := {})
    assert changed == 1 and len(scope["shown"]) == 2 and len(scope["pairs"]) == 4
    table = scope["report"](scope["after"], scope["responses"])
    marks = [line.split()[-1] for line in table.text.splitlines()[-5:]]
    assert marks == ["right", "WRONG", "unmarked", "right", "right"]
    assert scope["box"].still.text.startswith(QUESTIONS[1][0])
