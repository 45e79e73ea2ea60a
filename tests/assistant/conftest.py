import pytest

from groundup.checks.toys import toy_vector
from groundup.models.embedder import use_embedder
from groundup.models.reranker import use_reranker


@pytest.fixture
def toys(sure):
    """The toy embedder, and a reranker with no opinion. Yields the texts that get embedded."""
    embedded = []
    with (
        use_reranker(lambda question, passage: 0),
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
