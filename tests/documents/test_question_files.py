import io
import json
import re
import zipfile
from contextlib import nullcontext
from datetime import datetime, time

import openpyxl
import pytest

from groundup.assistant import agent
from groundup.documents.questions import load_questions
from groundup.reference import is_correct
from groundup.state.errors import GroundupError
from groundup.state.notices import GroundupWarning
from groundup.state.paths import DATA

pytestmark = pytest.mark.filterwarnings("error::groundup.state.notices.GroundupWarning")

CLEAN = [{"question": "What is the café’s budget?", "expected": "$4,000"}, {"question": "Who won?", "expected": ""}]
CSV = 'question,expected\nWhat is the café’s budget?,"$4,000"\nWho won?,\n'
SEMICOLONS = "question;expected\nWhat is the café’s budget?;$4,000\nWho won?;\n"
JSONL = "".join(json.dumps(item) + "\n" for item in CLEAN)
HEADER = ["question", "expected"]


@pytest.fixture
def load(tmp_path):
    def load(content, name="questions.csv"):
        if isinstance(content, openpyxl.Workbook):
            content.save(tmp_path / name)
        else:
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return load_questions(tmp_path / name)

    return load


def workbook(*rows, style=None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    if style:
        book.active["B2"].number_format = style
    return book


SAVED_AS = {
    "plain.csv": CSV,
    "excel.CSV": CSV.replace("\n", "\r\n").encode("utf-8-sig"),
    "windows.csv": CSV.encode("cp1252"),
    "old mac.csv": CSV.replace("\n", "\r"),
    "unicode.txt": SEMICOLONS.replace(";", "\t").encode("utf-16"),
    "semicolons.csv": SEMICOLONS,
    "sep.csv": "sep=;\n" + SEMICOLONS,
    "title.csv": '"Questions, 15" laptops;\n;\n' + SEMICOLONS,
    "blank rows.csv": CSV.replace("\n", "\n\n,\n  \n"),
    "headings.csv": CSV.replace("question,expected", " QUESTION , Expected answer "),
    "columns.csv": 'id,expected,Question,notes\n1, "$4,000",What is the café’s budget?,x\n2,,Who won?\n3,,,\n',
    "newline.csv": CSV.replace("Who won?", '"Who\nwon?"'),
    "padded.csv": CSV.replace('"\n', '",\n').replace("?,\n", "?,,\n"),
    "two headers.csv": CSV.replace("Who", "question,expected\nWho"),
    "decomposed.csv": CSV.replace("é", "e\u0301").replace(" won", "\u00a0won\u200b"),
    "lines.jsonl": JSONL.replace("\n", "\r\n\r\n").encode("utf-16"),
    "lines.txt": JSONL.replace("question", "Question").replace('""', "null"),
    "from a chat.csv": f"```csv\n{CSV}```\n",
    "from a chat.jsonl": f"```json\n{JSONL}```\n",
    "from a terminal.csv": CSV.replace("$4,000", "\x1b[32m$4,000\x1b[0m"),
    "array.json": json.dumps(CLEAN, indent=2),
}


@pytest.mark.parametrize("name", SAVED_AS)
def test_every_way_of_saving_gives_the_same_questions(load, name):
    with pytest.warns(match="read as Windows-1252") if name == "windows.csv" else nullcontext():
        assert load(SAVED_AS[name], name) == CLEAN


def test_the_courses_own_questions_load_with_their_kinds():
    file = DATA / "questions" / "test.jsonl"
    items = map(json.loads, file.read_text(encoding="utf-8").splitlines())
    assert load_questions(file) == [{name: item[name] for name in (*HEADER, "kind")} for item in items]


@pytest.mark.parametrize(
    ("written", "read"), [("0", "0"), ("0.0", "0"), ("1200.0", "1200"), ("1e-7", "0.0000001"), ("null", "")]
)
def test_a_json_number_is_an_answer(load, written, read):
    assert load(f'{{"question": "How many?", "expected": {written}}}')[0]["expected"] == read


REFUSED = [
    ("Title\nquestion,answer\nWhy?,x\n", "line 2: No column is headed `expected` .*'answer'"),
    ("Why?,x\n", "line 1: No column is headed `question` or `expected`"),
    ("question,expected,Expected\nWhy?,1,2\n", "line 1: `expected` appears twice"),
    ('question,expected\n"Why\nnot?",x\nBudget?,$4,000\n', "line 4: This row has 3 cells.*double quotes"),
    ("question,expected\nWhy?,x\nIf I leave, what then?,\n", "line 3: This row has 3 cells"),
    ("question,expected,notes\nWhy?,x\nBudget?,$4,500\n", "line 3: .*4,500' could be one answer"),
    ("question,expected,notes\nBudget?,$4,000\n", "line 2: .*could be one answer"),
    ("question,expected\nWhy?\n", "line 2: .*no `expected` cell"),
    ('question,expected\nWhy?,"x\nWho?,y\n', "has a double quote on line 2 that is not closed"),
    ("question,expected\n,24\n", "line 2: .*has no question"),
    ("question,expected\nWhy?,-\n", "line 2: .*no word or number"),
    ("question,expected\nWhy?,#NAME?\n", "line 2: .*spreadsheet's error"),
    (f"question,expected\n{'x' * 4001},1\n", "line 2: .*limit is 4,000"),
    (f"question,expected\n{'x' * 200_000},1\n", "has a cell on line 2 of over"),
    ("question,expected\n", "no questions"),
    ("", "no questions"),
    (JSONL + '{"question": "Why?", "answer": "x"}', "line 3: There is no `expected` key"),
    ('[\n{"question": "Why?", "expected": 1},\n{"question": "Who?"}\n]', "line 3: There is no `expected` key"),
    (JSONL + '{"question": "Why', "line 3: This is not valid JSON"),
    (JSONL + '"Why?"', "line 3: This is not a JSON object"),
    (json.dumps(CLEAN)[:-1], "never closed"),
    *[(f'{{"question": "Why?", "expected": {bad}}}', "line 1: `expected` must be") for bad in ("false", "[]", "NaN")],
    (b"\x89PNG\x00\x00", "not text"),
    (b"\xd0\xcf\x11\xe0\x00", "old Office file"),
    (b"PK\x03\x04 cut short", "damaged"),
    (workbook(["question", "answer"], ["Why?", 1]), "row 1: No column is headed `expected`"),
    (workbook(HEADER, ["Why?", "=1+1"]), "row 2: The formula in B2 has no value"),
    (workbook(HEADER, ["Why?", "#DIV/0!"]), "row 2: .*spreadsheet's error"),
]


@pytest.mark.parametrize(("content", "message"), REFUSED, ids=[message for _, message in REFUSED])
def test_a_problem_names_the_file_the_line_and_the_cause(load, content, message):
    with pytest.raises(GroundupError, match=r"questions\.csv.*" + message):
        load(content)


def test_two_columns_of_numbers_are_not_taken_for_one(load):
    assert load("question,expected,page\nHow long?,24,101\n") == [{"question": "How long?", "expected": "24"}]


def test_a_missing_file_and_a_folder_are_named(tmp_path):
    with pytest.raises(GroundupError, match=r"gone\.csv: No such file"):
        load_questions(tmp_path / "gone.csv")
    with pytest.raises(GroundupError, match="not a file"):
        load_questions(tmp_path)


def test_the_longest_question_is_one_that_the_agent_takes(load):
    question = "x" * agent.MAX_QUESTION_CHARACTERS
    assert agent.checked(load(f"question,expected\n{question},1")[0]["question"]) == question


def test_the_size_limit_holds_packed_and_unpacked(load, monkeypatch):
    for module in ("questions", "loading"):
        monkeypatch.setattr(f"groundup.documents.{module}.MAX_BYTES", 1_000_000)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", " " * 1_000_001)
    for content in (" " * 1_000_001, packed.getvalue()):
        with pytest.raises(GroundupError, match="over the limit of"):
            load(content)


@pytest.mark.parametrize("expected", ["N/A", "1.2E+11", "12,5", "4 000", "4.000", "07/05/2027", "I don't know"])
def test_an_answer_that_would_be_graded_oddly_is_kept_with_a_warning(load, expected):
    with pytest.warns(GroundupWarning, match=r"line 2 \(and 1 more\)"):
        assert load(f"question;expected\nWhy?;{expected}\nWho?;{expected}")[0]["expected"] == expected


def test_a_repeated_question_is_kept_with_a_warning(load):
    with pytest.warns(GroundupWarning, match="line 4: 'Who won.' is asked more than once"):
        assert load(CSV + "Who won?,\n") == [*CLEAN, CLEAN[1]]


def test_a_workbook_is_read_past_a_cover_sheet_a_title_and_stray_cells(load):
    book = workbook(["My questions"], [], [None, "Question", "Notes", "Expected"], [])
    for item in CLEAN:
        book.active.append([None, item["question"], "x", item["expected"] or None])
    book.active["XFD1048576"].number_format = "0%"
    book.create_sheet("Read me", 0).append(["Fill in the next sheet."])
    assert load(book, "questions.xlsx") == CLEAN


def test_a_formula_gives_the_value_that_excel_saved_with_it(load):
    plain, saved = io.BytesIO(), io.BytesIO()
    workbook(HEADER, ["How many?", "=1+1"], ["Who won?", "=T(1)"]).save(plain)
    with zipfile.ZipFile(plain) as source, zipfile.ZipFile(saved, "w") as target:
        for name in source.namelist():
            xml = re.sub(rb"<f>1\+1</f>.*?</c>", b"<f>1+1</f><v>2</v></c>", source.read(name))
            target.writestr(name, xml.replace(b'<c r="B3">', b'<c r="B3" t="str">'))
    assert [item["expected"] for item in load(saved.getvalue())] == ["2", ""]


def test_a_second_sheet_of_questions_is_mentioned(load):
    book = workbook(HEADER, ["Why?", 1])
    book.create_sheet("Harder").append(HEADER)
    with pytest.warns(GroundupWarning, match="not those on 'Harder'"):
        assert load(book) == [{"question": "Why?", "expected": "1"}]


def test_a_merged_answer_belongs_to_each_row_and_a_merged_heading_to_none(load):
    book = workbook(HEADER, ["Leave"], ["How long?", 24], ["How many days?"])
    book.active.merge_cells("A2:B2")
    book.active.merge_cells("B3:B4")
    assert [item["expected"] for item in load(book)] == ["24", "24"]


@pytest.mark.parametrize(
    ("value", "style", "read"),
    [
        (0, "General", "0"),
        (1200.0, '"$"#,##0.00_);[Red]("$"#,##0.00)', "1200"),
        (0.85, "0%", "85%"),
        (0.07, "0.0%", "7%"),
        (85, '0"%"', "85"),
        (100 / 3, "0.00", "33.33"),
        (2.5, "0", "3"),
        (0.1 + 0.2, "General", "0.3"),
        (123456789012, "0.00E+00", "123456789012"),
    ],
)
def test_a_number_in_excel_is_read_as_it_is_shown(load, value, style, read):
    assert load(workbook(HEADER, ["How much?", value], style=style))[0]["expected"] == read


@pytest.mark.parametrize(
    ("value", "style", "typed"),
    [
        (datetime(2027, 5, 7), "d-mmm", "May 7"),
        (datetime(2027, 5, 7), "mm-dd-yy", "May 7, 2027"),
        (datetime(2027, 5, 1), "mmm-yy", "May 2027"),
        (datetime(2027, 5, 7), "yyyy-mm-dd", "2027-05-07"),
        (time(17), "h:mm AM/PM", "5 PM"),
        (time(9, 30), "h:mm", "9:30"),
    ],
)
def test_a_date_in_excel_still_matches_the_answer(load, value, style, typed):
    with pytest.warns(GroundupWarning, match="row 2.*apostrophe"):
        [item] = load(workbook(HEADER, ["When?", value], style=style))
    assert item["expected"] == typed
    assert is_correct(f"It is {typed}.", item["expected"])
