import pytest
from asking import answer

from groundup.assistant.bands import in_band
from groundup.checks.toys import make_docs
from groundup.models.reader import Span, use_reader

JUNIOR, SENIOR = "A cat with less than 5 years costs $7.", "A cat with more than 5 years costs $9."


@pytest.mark.parametrize(
    ("question", "passage", "expected"),
    [
        ("What does a cat of 3 years cost?", JUNIOR, True),
        ("What does a cat of 3 years cost?", SENIOR, False),
        ("What does a cat of eight years cost?", "A cat of >5 years costs $9.", True),
        ("What does a cat of more than 5 years cost?", JUNIOR, False),
        ("What does a cat of more than 2 years cost?", JUNIOR, None),
        ("What does a cat of 5 years cost?", JUNIOR, None),
        ("What does a cat of 3 months cost?", JUNIOR, None),
        ("What does a cat of 3 years cost?", f"{JUNIOR} {SENIOR}", None),
    ],
)
def test_in_band(question, passage, expected):
    assert in_band(question, passage) is expected


def test_the_other_band_is_dropped_however_sure_the_reader_is(toys):
    with use_reader(lambda question, passage: Span("$9", 8) if "$9" in passage else Span("$7", 2)):
        docs = make_docs(f"{JUNIOR}\n\n{SENIOR}")
        response, calls = answer("How much does a cat with 3 years cost?", "$7", docs=docs)
    assert (response.answer, response.status) == ("$7", "answered")
    assert "$9" not in calls[0][-1]["content"]


def test_a_lone_band_is_kept(toys):
    with use_reader(lambda question, passage: Span("$9", 8)):
        response, _ = answer("How much does a cat with 3 years cost?", "$9", docs=make_docs(SENIOR))
    assert [source["text"] for source in response.sources] == [SENIOR]
