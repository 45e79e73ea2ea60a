"""Files that a reader can get wrong without a word."""

from pathlib import Path

import pytest

from groundup.documents import formats, load
from groundup.documents.questions import load_questions
from groundup.state.errors import GroundupError
from groundup.state.notices import GroundupWarning

FILES = Path(__file__).parents[1] / "fixtures" / "documents"


def read_here(name):
    """Starting a child process for each file would take most of the time."""
    data = (FILES / name).read_bytes()
    return formats.read(formats.reader_for(Path(name).suffix, data), data)


@pytest.mark.filterwarnings("ignore:.* is not UTF-8")
@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("tag_in_prose.md", "a <script> tag into the wiki.\n\nLeave\n\nStaff get 12 weeks of leave."),
        ("numbered.md", "\n2. Open the vent.\n"),
        ("numbered.docx", "\n2. Open the vent.\n"),
        ("fraction.docx", r"\frac{1}{2}"),
        ("exponent.docx", "10^-3 grams"),
        ("ticks.docx", "🞎 Yes 🗹 No"),
        ("form.pdf", "$85"),
        ("strict.docx", "Badges are renewed every 2 years."),
        ("sentence_starts_with_page.pdf", "first week. Page 4 of the form must be signed by a manager. The form"),
        ("number_near_top_of_a4.pdf", "The door code for the archive is: 4821"),
        ("columns.pdf", "paid leave of 25 days in each calendar year and may carry five days forward.\n\nContractors"),
        ("field.docx", "Notice is 30 days."),
        ("numbered_clauses.docx", "2.1 Notice\n\nThe tenant"),
        ("numbered_clauses.docx", "\n- (b) a window is broken\n"),
        ("list_resumes.docx", "Note: wear gloves.\n\n3. Drain the tank.\n4. Call"),
        ("ru_1251.md", "Сотрудники получают 28 дней"),
        ("pl_1250.txt", "45 zł, zgłoś wyjazd do Łodzi"),
        ("ja_sjis.txt", "社員は年間20日の有給休暇"),
        ("ru.csv", "| Кто утверждает отпуск? | Иванов |"),
    ],
)
def test_the_text_is_right(name, words):
    assert words in read_here(name).text


# LibreOffice saved the Word, Excel or PowerPoint file of each name in the other formats.
SHOWN = {
    "hidden_text docx odt rtf": "The notice period is 30 days.",
    "double_strike docx odt rtf epub pdf": "The fee is (struck out: 50)75 dollars.",
    "exponent docx odt rtf epub pdf": "The limit is 10^-3 grams.",
    "filtered xlsx xls ods": "Rates\n\n| City | Region | Hotel cap |\n| Leeds | UK | 110 |\n| Paris | EU | 190 |\n"
    "| Rome | EU | 170 |",
    "merged xlsx xls ods": "Sheet\n\n| Region | Grade | Hotel cap |\n| Europe | Junior | 120 |\n"
    "| Europe | Senior | 180 |\n| Asia | Junior | 90 |\n| Asia | Senior | 140 |",
    "raised xlsx xls ods": "Sheet1\n\n| Item | Limit |\n| Bacteria | 10^5 per ml |",
    "red_negative xlsx xls ods": "Sheet1\n\n| Team | Year | Profit |\n| Sales | 2026 | -500.00 |\n"
    "| Legal | 2026 | 500.00 |",
    "struck xlsx xls ods": "Prices\n\n| Item | Price |\n| (struck out: Desk) | (struck out: 38 cents) |\n"
    "| Desk | 52 cents |",
    "hidden_slide pptx odp": "Bonus\n\n- The bonus is 5%.\n\nSpeaker notes: Do not mention that it will be cut to 2%.",
}
IN_EVERY_FORMAT = {f"{key.split()[0]}.{suffix}": text for key, text in SHOWN.items() for suffix in key.split()[1:]}


@pytest.mark.parametrize("name", IN_EVERY_FORMAT)
def test_every_format_gives_what_its_reader_sees(name):
    content = read_here(name)
    title = "" if name.endswith(".epub") or not content.title else f"{content.title}\n\n"
    assert (title + content.text, content.note) == (IN_EVERY_FORMAT[name], "")


def test_a_format_that_cannot_be_read_as_it_looks_is_named():
    with pytest.warns(GroundupWarning, match=r"hidden_text.doc is in an old format, .* save it as \.docx"):
        load(FILES / "hidden_text.doc")


def test_a_guessed_encoding_is_named_even_when_the_file_is_known(tmp_path):
    (tmp_path / "a.txt").write_bytes("Leave accrues at 1½ days a month.".encode("cp1252"))
    document = None
    for _ in range(2):
        with pytest.warns(GroundupWarning, match="a.txt is not UTF-8, so it was read as Windows-1252"):
            [document] = load(tmp_path, known=lambda *_, kept=document: kept)
    assert document["text"] == "Leave accrues at 1½ days a month."


@pytest.mark.xfail(strict=True, reason="no library that was tried rebuilds this")
def test_a_table_with_no_lines_whose_figures_wrap():
    assert "| Training | Managers only | 900 dollars a year |" in read_here("wrapped_table.pdf").text


def test_a_font_that_names_no_letters_is_unreadable():
    with pytest.raises(GroundupError, match="no_unicode_map.pdf .*a font that cannot be read"):
        load(FILES / "no_unicode_map.pdf")


def test_questions_in_an_old_encoding():
    with pytest.warns(GroundupWarning, match="read as Windows-1251"):
        assert [item["expected"] for item in load_questions(FILES / "ru.csv")] == ["Иванов"]
