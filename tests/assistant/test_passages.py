import pytest

from groundup.assistant.passages import passages_of
from groundup.checks.resolver import Resolver
from groundup.documents import load


def texts(text):
    return [passage["text"] for passage in passages_of({"id": "a", "title": "", "text": text}, 40, Resolver())]


def test_a_text_with_no_sentence_ends_is_still_cut_up():
    assert max(len(text.split()) for text in texts("cat " * 999)) <= 120
    assert list(map(len, texts("猫" * 2000))) == [200] * 10
    assert list(map(len, texts("แ" * 2000))) == [1500, 500]


def test_a_row_carries_its_headings_unless_the_table_has_none():
    assert texts("Our fees.\n| Pet | 2026 fee |\n|---|---|\n| Cat | $7 |\n| Dog | $9 |")[2:] == [
        "Pet: Dog; 2026 fee: $9"
    ]
    assert texts("| Owner | Sam |\n| Room | Attic |") == ["Owner; Sam", "Room; Attic"]
    assert texts("| New Year | January 1 |\n| Labor Day | Monday |") == ["New Year; January 1", "Labor Day; Monday"]


def under(heading, folder):
    (folder / "notices.md").write_text(f"# Notices\n\n{heading}\n\nAsk at the desk.")
    (doc,) = load(folder)
    return [(passage["title"], passage["text"]) for passage in passages_of(doc, 40, Resolver())]


@pytest.mark.parametrize("below", ["", "\n\n### Questions"])
def test_a_heading_that_states_a_fact_is_a_passage_too(tmp_path, below):
    stated, body = under(f"## The office closes at 6pm.{below}", tmp_path)
    assert stated == ("Notices", "The office closes at 6pm.")
    assert body[1] == "Ask at the desk."


@pytest.mark.parametrize("heading", ["Opening hours of the office", "When does the office close?", "Acme Inc."])
def test_a_heading_that_only_names_its_section_is_not(tmp_path, heading):
    assert under(f"## {heading}", tmp_path) == [(f"Notices, {heading}", "Ask at the desk.")]


@pytest.mark.parametrize("mark", ["-", "*", "•", "2."])
def test_an_items_label_stays_with_what_it_labels(mark):
    green, red = f"{mark} Green flag. Swim {'on and ' * 15}on.", f"{mark} Red flag. Stay out of the water until noon."
    assert texts(f"{green}\n{red}") == [green, red]


def test_a_short_list_stays_whole():
    assert len(texts("Flags:\n\n- Green. Swim.\n- Red. Stay out.")) == 1
