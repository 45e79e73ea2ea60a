from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tokenizers import Tokenizer

from groundup.documents import load
from groundup.models.hub import fetch
from groundup.models.hub.model_files import EMBEDDING_MODEL
from groundup.reference import full_text
from groundup.reference.lesson15_passages import passages_of

FILES = Path(__file__).parents[1] / "fixtures" / "documents"


def texts(text, words=40):
    return [passage["text"] for passage in passages_of({"id": "a", "title": "", "text": text}, words)]


@pytest.mark.parametrize(
    ("name", "source", "title"),
    [
        ("Asia/Japan/leave.txt", "Ten days.", "Asia > Japan > leave"),
        ("Umber Paints.md", "# Agreement\n## Terms\nTen days.", "Umber Paints > Agreement > Terms"),
        ("hr/annual_leave.md", "# Annual leave\nTen days.", "hr > Annual leave"),
    ],
)
def test_a_files_folders_and_name_lead_its_titles(tmp_path, name, source, title):
    (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / name).write_text(source, encoding="utf-8")
    assert [passage["title"] for passage in passages_of(*load(tmp_path), 90)] == [title]


CODE = "\n".join(f"x_{n}=f(a[{n}],b.c{n})*0x{n:04x};" for n in range(300))
WIDE = "".join(
    f"| {row} | " + " | ".join(form.format(n) for n in range(60)) + " |\n"
    for row, form in [("Site", "Q{}a"), ("Leeds", "$1,2{:02}.55")]
)


@pytest.mark.parametrize(
    ("title", "text"),
    [("Manual", CODE), ("Manual", f"Run {CODE[:900]}:\n- {CODE[900:]}"), (CODE, "Some text. " * 50), ("Fees", WIDE)],
    ids=["code", "lead-in", "title", "row"],
)
def test_the_embedder_reads_all_of_every_passage(title, text):
    tokenizer = Tokenizer.from_file(str(Path(fetch(EMBEDDING_MODEL), "tokenizer.json")))
    tokenizer.no_truncation()
    passages = passages_of({"id": "a", "title": title, "text": text}, 90)
    assert max(len(tokenizer.encode(full_text(passage))) for passage in passages) <= 256
    kept = " ".join(passage["text"] for passage in passages)
    assert all(word in kept for word in text.split() if word not in "|-")
    assert text != WIDE or all(passage["text"].startswith("Site: Leeds; ") for passage in passages)


def test_a_text_with_no_sentence_ends_is_still_cut_up():
    assert max(len(text.split()) for text in texts("cat " * 999)) <= 100
    assert list(map(len, texts("猫" * 2000))) == [200] * 10
    assert list(map(len, texts("แ" * 2000))) == [1000, 1000]


@pytest.mark.parametrize(
    ("table", "passage"),
    [
        ("| Pet | 5 kg |\n|---|---|\n| Cat | $7 |\n| Dog | $9 |", "Pet: Cat; 5 kg: $7. Pet: Dog; 5 kg: $9."),
        ("| Pet | Tier 1 | 2026 |\n| Cat | $7 | $8 |", "Pet: Cat; Tier 1: $7; 2026: $8."),
        ("| Plan | 1 year | 2 years |\n| Pro | 200 | 360 |", "Plan: Pro; 1 year: 200; 2 years: 360."),
        ("|  | 10 | 20 |\n| Pro | 200 | 360 |", "Pro; 10: 200; 20: 360."),
        ("| Paid | 1 day | Ann |\n| Sick | 12.5 days | Bo |", "Paid; 1 day; Ann. Sick; 12.5 days; Bo."),
        (
            "| Fee | Pet |\n| 7 | Cat |\n| n/a | Eel |\n| 9 | Dog |",
            "Fee: 7; Pet: Cat. Fee: n/a; Pet: Eel. Fee: 9; Pet: Dog.",
        ),
        ("| Owner | Sam |\n| Room | Attic |", "Owner; Sam. Room; Attic."),
        ("| Cat | $7 | $8 |\n| Dog | $9 | $10 |", "Cat; $7; $8. Dog; $9; $10."),
    ],
)
def test_a_row_carries_its_headings_unless_the_table_has_none(table, passage):
    assert texts(table) == [passage]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("two_countries.md", "Handbook > United Kingdom > Notice period: Staff must give 3 months of notice."),
        ("stacked.html", "Hotel, Summer: $190"),
        ("merged.docx", "Interns: Included"),
        ("digit_headers.md", "Tier 2: $800"),
        ("by_column.pdf", "Course: Weaving; Room: East; Seats: 8; Fee: $55"),
        ("two_tables.pdf", "Second table: Item: Kiln hire; Count: 4; Gross: $200; Net: $160"),
        ("own_heading.docx", "own_heading > Contractors: Paid leave is 0 days a year."),
        ("numbered.docx", "1. Unplug the kiln. 2. Open the vent."),
    ],
)
def test_a_passage_makes_sense_alone(name, words):
    assert any(words in full_text(passage) for passage in passages_of(*load(FILES / name), 90))


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_list_stays_with_its_lead_in(gap):
    assert texts(f"Bring these:{gap}- a pen\n- ink\n\nThen sign.") == ["Bring these: a pen. ink.", "Then sign."]


def test_an_empty_table_is_no_passage():
    assert texts("|  |  |\n|  |  |") == []


def test_each_part_of_a_long_list_repeats_the_lead_in_and_keeps_its_items_whole():
    green, red = f"Green flag. Swim {'on and ' * 15}on.", "Red flag. Stay out of the water until noon."
    assert texts(f"Look up. The flags are:\n\n- {green}\n- {red}") == [
        f"Look up. The flags are: {green}",
        f"The flags are: {red}",
    ]


PIECES = ["\n", "\n\n", "\n- ", "\n2. ", ":", ". ", "\n| ", " | ", " |\n", "\n|---|---|\n", None, None, None]


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=30), st.integers(5, 12))
def test_no_word_is_lost_and_every_passage_is_one_line(pieces, words):
    text = "".join(piece or f" W{number}x " for number, piece in enumerate(pieces))
    passages = texts(text, words)
    assert all(f"W{number}x" in " ".join(passages) for number, piece in enumerate(pieces) if not piece)
    assert all(passage and "\n" not in passage for passage in passages)


@pytest.mark.parametrize(
    ("above", "separator"),
    [("sep=;\r\n", ";"), ("# Exported: 2027-01-16\n# Source: Acme\n", ","), ("Details,Values,\n", ",")],
    ids=["a hint for Excel", "notes", "groups of columns"],
)
def test_a_sheet_keeps_its_headings_whatever_stands_above_them(tmp_path, above, separator):
    rows = "Room,Seats,Rate\nLoft,8,15.25\nHall,120,90\n".replace(",", separator)
    (tmp_path / "a.csv").write_bytes(f"{above}{rows}".encode())
    found = " ".join(texts(load(tmp_path)[0]["text"]))
    assert "Room: Loft; Seats: 8; Rate: 15.25" in found and "sep=" not in found
