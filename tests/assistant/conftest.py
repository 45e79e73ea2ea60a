import pytest

from groundup.checks.toys import toy_vector
from groundup.models.embedder import use_embedder
from groundup.models.likeness import use_likeness
from groundup.models.reader import Span, use_reader
from groundup.models.reranker import use_reranker
from groundup.reference import numbers_in


def toy_span(question, passage):
    """Point at the first number in a passage about the same animal. Any other passage has no answer."""
    if toy_vector(question) != toy_vector(passage):
        return Span("", -10)
    if question.endswith("yes or no."):
        return Span("no" if " not " in passage else "yes", 3)
    return Span(f"{numbers_in(passage)[0]:g}", 8) if numbers_in(passage) else Span(passage.split()[-1], 1)


@pytest.fixture
def toys():
    """The toy reader and embedder, and a second look with no opinion. Yields the texts that get embedded."""
    embedded = []
    with (
        use_reader(toy_span),
        use_reranker(lambda question, passage: 0),
        use_likeness(lambda question, passage: 0),
        use_embedder(lambda text: embedded.append(text) or toy_vector(text)),
    ):
        yield embedded


@pytest.fixture
def folder(tmp_path, toys):
    docs = tmp_path / "docs"
    docs.mkdir()
    (docs / "pet fees.md").write_text("# Fees\n\n## Boarding\n\nA **cat** costs €7 per day.\n", encoding="utf-8")
    (docs / "rules.txt").write_text("A dog must wear a collar.", encoding="utf-8")
    return docs
