import pytest

from groundup.assistant import Assistant, Config, ranking
from groundup.assistant.ranking import likeliest
from groundup.checks.toys import make_docs
from groundup.models.likeness import use_likeness
from groundup.models.reranker import use_reranker


def ranked(query, docs):
    return [hit.doc["text"] for hit in likeliest(query, Assistant(docs).search, Config(), 8)]


def many(count, text):
    return [{"id": f"{text} {number}", "title": "Pets", "text": text} for number in range(count)]


def test_the_larger_embedder_sees_further_down_than_the_reranker(toys):
    reranked = []
    with (
        use_likeness(lambda query, text: "$" in text),
        use_reranker(lambda query, text: reranked.append(text) or 0),
    ):
        assert ranked("A kitten?", many(40, "A cat naps.") + many(1, "A cat costs $7."))[0] == "A cat costs $7."
    assert len(reranked) == 16


def test_the_passage_that_would_prompt_the_question_comes_first(toys, monkeypatch):
    scored = []

    def prompting(query, texts):
        scored.extend(texts)
        return [-2 if "$" in text else -3 for text in texts]

    docs = many(9, "A cat naps.") + many(1, "A cat costs $7.") + many(9, "A cat sits by the door.")
    assert ranked("A kitten?", docs)[0] == "A cat naps."
    monkeypatch.setattr(ranking, "prompts_question", prompting)
    assert ranked("A kitten?", docs)[0] == "A cat costs $7."
    assert len(scored) == 10


def test_a_passage_is_as_alike_as_its_best_sentence(toys):
    docs = make_docs("A cat eats fish.", "A cat naps a lot. A cat costs $7.")
    with use_likeness(lambda query, text: "$" in text and "naps" not in text):
        assert "$7" in ranked("A kitten?", docs)[0]


def test_a_passage_gains_from_the_best_hit_in_its_file(toys):
    docs = make_docs("A dog barks.", "A cat naps.\n\nA dog digs.")
    assert ranked("A kitten?", docs) == ["A cat naps.", "A dog digs.", "A dog barks."]


@pytest.mark.parametrize(
    ("named", "others", "query", "subject"),
    [
        (30, 5, "What does a cat cost at Hookwell?", "What does a cat cost ?"),
        (30, 5, "Is Hookwell's cat old?", "Is cat old?"),
        (30, 5, "What is Hookwell?", "What is Hookwell?"),
        (30, 30, "Is Hookwell's cat old?", "Is Hookwell's cat old?"),
        (3, 0, "Is Hookwell's cat old?", "Is Hookwell's cat old?"),
    ],
)
def test_only_a_name_that_is_everywhere_is_left_out_of_the_search(toys, named, others, query, subject):
    compared, reranked = set(), set()
    with (
        use_likeness(lambda query, text: compared.add(query) or 0),
        use_reranker(lambda query, text: reranked.add(query) or 0),
    ):
        docs = many(named, "Hookwell has a cat.") + many(others, "A cat naps.")
        likeliest(query, Assistant(docs).search, Config(threshold=-1), 8)
    assert (compared, reranked) == ({subject}, {query})
