"""What a file's text becomes."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from groundup.documents import load, markdown

CLEAN = "# Café rules\n\nLunch is up to €15 – that’s it.\n\n- soup\n- bread\n"
TABLE = "| City | Limit |\n| Paris | 200 |"
HEADED = TABLE.replace("\n", "\n| --- | --- |\n")


@pytest.fixture
def read(tmp_path):
    def read(content, name="rules.md"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        [document] = load(tmp_path / name)
        return {key: document[key] for key in ("id", "title", "text")}

    return read


@pytest.mark.filterwarnings("ignore:rules.md is not UTF-8")
@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        b"\xfe\xff" + CLEAN.encode("utf-16-be"),
        CLEAN.encode("windows-1252"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("é", "e\u0301"),
        CLEAN.replace(" ", "\u00a0"),
        CLEAN + "\x1a",
        f"\x1b[32m{CLEAN}\x1b[0m",
        "---\ntags: [food]\n---\n" + CLEAN,
    ],
    ids="clean bom utf16 utf16be cp1252 crlf cr decomposed nbsp ctrl-z colour front-matter".split(),  # noqa: SIM905
)
def test_every_way_of_saving_gives_the_same_document(read, content):
    text = "Lunch is up to €15 – that’s it.\n\n- soup\n- bread"
    assert read(content) == {"id": "rules.md", "title": "Café rules", "text": text}


@pytest.mark.parametrize(
    ("source", "title", "text"),
    [
        ("Body", "rules", "Body"),
        ("Leave\n=====\nBody", "Leave", "Body"),
        ("## *Paid* leave\nBody\n## Sick\nMore", "rules", "Paid leave\n\nBody\n\nSick\n\nMore"),
        ("#Leave\nBody\n##Sick\nMore", "Leave", "Body\n\nSick\n\nMore"),
        ("Draft\n\n# Leave\nBody", "Leave", "Draft\n\nBody"),
        ("Dear Sam\n\n## Acceptance\nSign", "rules", "Dear Sam\n\nAcceptance\n\nSign"),
        ('<h1 align="center">Leave</h1>\n\nBody', "Leave", "Body"),
        ("```\n# comment\n#Another\n```", "rules", "# comment\n#Another"),
        ("---\ntitle: Leave\n---\n# Leave\nBody", "Leave", "Body"),
        ("---\ntitle: 'Leave'\n---\n# Sick days\nBody", "Leave", "Sick days\n\nBody"),
        ("---\ntitle: Leave: the rules\n---\nBody", "title: Leave: the rules", "Body"),  # it is not YAML
        ('+++\ntitle = "Leave"\n+++\nBody', "Leave", "Body"),
        ("---\n---\nBody", "rules", "Body"),
        ("---\n\nNote: this is prose.\n\n---\nBody", "rules", "Note: this is prose.\n\nBody"),
    ],
)
def test_title(read, source, title, text):
    assert read(source) == {"id": "rules.md", "title": title, "text": text}


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("See [the form](https://example.com/f) and ![logo](a.png) [it][1].\n\n[1]: /x", "See the form and it."),
        ("**Never** _ever_ use `snake_case`: 2 * 3 < 7 &amp; so", "Never ever use snake_case: 2 * 3 < 7 & so"),
        ("One\nline.\n\n\n\nTwo<br>lines.", "One line.\n\nTwo\nlines."),
        ("<div><b>Bold</b> text<!-- hidden --><script>run()</script></div>", "Bold text"),
        ("Write to <your manager> or <hr@example.com>.", "Write to <your manager> or hr@example.com."),
        ("A <Badge>new</Badge> rule", "A new rule"),
        ("#general is the channel\n\n#1 rule", "#general is the channel\n\n#1 rule"),
        ("Up to ~~$150~~ $180", "Up to (struck out: $150) $180"),
        ("12*5*8, (2+3)*4*(5), 2**10 or 3**4, a*b*c", "12*5*8, (2+3)*4*(5), 2**10 or 3**4, a*b*c"),
        ("$**5**, **un**paid, 这是**重点**", "$5, unpaid, 这是重点"),
        ("In <span style='display:none'>90</span>30 days<p hidden>Secret</p>", "In 30 days"),
        ("20<sup>1</sup> days", "20^1 days"),
        ("> Quoted\n> words", "Quoted words"),
        (
            "Bring:\n1. pen\n   * blue\n2. ink\n\n   and more\n\nDone",
            "Bring:\n\n1. pen\n- blue\n2. ink and more\n\nDone",
        ),
        ("3. Ask\n4. Wait", "3. Ask\n4. Wait"),
        ("<style> tags are banned.\n\nSo is *this*.", "<style> tags are banned.\n\nSo is this."),
        ("Use a <textarea> or <title>.\n\n<!-- open\n\nEnd", "Use a <textarea> or <title>.\n\n<!-- open\n\nEnd"),
        ("The 1<sup>st</sup>: <input type=checkbox checked> yes", "The 1st: ☑ yes"),
        ("- one\x0c\n- two&#12;", "- one\n- two"),
        ("```python\nif a < b:\n    go(*c)\n```", "if a < b:\n    go(*c)"),
        ("City | Limit\n--|--:\n**Paris** | 200", HEADED),
        ("<table><tr><th>City</th><th>Limit</th></tr>\n<tr><td><p>Paris</p></td><td>200</td></tr></table>", HEADED),
        ("<TABLE><TR><TH>City<TH>Limit<TR><TD>Paris<TD>200</TABLE>\n\nAfter", HEADED + "\n\nAfter"),
        ("<table>\n<tr><td>City</td><td>Limit</td></tr>\n\n<tr><td>\n\n*Paris*\n\n</td><td>200</td></tr>", TABLE),
        ("<table><tr><td rowspan=2>EU<td>Paris<tr><td>Rome</table>", "| EU | Paris |\n| EU | Rome |"),
        ("<table><tr><td colspan=2>All<td>1</table>", "| All | All | 1 |"),
        ("<table><tr><td>a<td><table><tr><td>b<td>c</table><tr><td>d<td>e</table>", "| a | b c |\n| d | e |"),
        ("<table>\n  <tr><td>City<td>Limit</tr>\n\n    <tr><td>Paris<td>200</tr>\n</table>", TABLE),
    ],
)
def test_markdown_becomes_clean_text(read, source, text):
    assert read(source)["text"] == text


@pytest.mark.filterwarnings("error")
def test_utf_8_is_never_taken_for_another_encoding(read):
    assert read("- café\x0c\n- two")["text"] == "- café\n- two"


def test_plain_text_is_not_read_as_markdown(read):
    document = read("# of days: *20*  \r\n\r\n\r\n\r\n<b>\r\n", "Leave notes.TXT")
    assert document == {"id": "Leave notes.TXT", "title": "Leave notes", "text": "# of days: *20*\n\n<b>"}


PIECES = [
    "<table>",
    "</table>",
    "<tr>",
    "<td rowspan=2>",
    "</td>",
    "<ul>",
    "</ul>",
    "<li>",
    "<pre>",
    "<h2>",
    "<![",
    "<",
]
PIECES += ["\n", "\n\n", "---\n", "+++\n", "title: ", "- ", "> ", "#", "|", "*", "`", "[", "word", " ", "&#0;"]


@settings(derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_broken_markup_never_loses_the_text_before_it(markup):
    content = markdown.read(f"# Title\n\nKept.\n\n{markup}".encode())
    assert (content.title, content.text[:5]) == ("Title", "Kept.")


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("City\tLimit\r\nParis\t200\r\n", TABLE),
        ('Hotels\t\n\t\nCity\tLimit\n"Paris"\t200\n', "| Hotels |  |\n" + TABLE),
        ('a\t"two\n\nlines"\nb\t"say ""no"""\n', '| a | two lines |\n| b | say "no" |'),
        ('a\t"open\nb\tc\n', '| a | "open |\n| b | c |'),
        ("Before\n\nCity\tLimit\nParis\t200\n\nAfter", f"Before\n\n{TABLE}\n\nAfter"),
        ("Exported\nBy Sam\nCity\tLimit\nParis\t200", f"Exported\nBy Sam\n{TABLE}"),
        ("1.\tFirst\n2.\tSecond", "1.\tFirst\n2.\tSecond"),
        ("Steps\n\tone\n\ttwo", "Steps\n\tone\n\ttwo"),
    ],
)
def test_tables_in_the_unicode_text_that_excel_saves(read, source, text):
    assert read(source.encode("utf-16"), "limits.txt")["text"] == text
