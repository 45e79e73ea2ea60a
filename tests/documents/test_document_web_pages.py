"""What an HTML page becomes."""

import pytest

from groundup.documents import web_page
from groundup.documents.content import Unreadable

FROM_WORD = """<html xmlns:o="urn:schemas-microsoft-com:office:office"><head>
<meta http-equiv=Content-Type content="text/html; charset=windows-1252">
<!--[if gte mso 9]><xml><o:Author>Sam</o:Author></xml><![endif]--><style><!-- p {margin:0} --></style></head>
<body><div class=WordSection1><p class=MsoTitle>Café rules<o:p></o:p></p>
<p class=MsoNormal>Lunch is <span
class=SpellE>€15</span>.<o:p></o:p></p><p class=MsoNormal><o:p>&nbsp;</o:p></p>
<p style='mso-list:l0 level1 lfo1'><![if !supportLists]><span style='mso-list:Ignore'>·&nbsp;</span><![endif]>soup</p>
<p style='mso-list:l0 level1 lfo1'><![if !supportLists]><span style='mso-list:
Ignore'>·&nbsp;</span><![endif]>bread</p></div></body></html>"""
FROM_EXCEL = """<table x:str><col width=64><tr><td class=xl65>City</td><td>Limit</td></tr><tr><td colspan=2></td></tr>
<tr><td>Paris<span style='mso-spacerun:yes'>&nbsp;</span></td><td x:num>200</td></tr>
<![if supportMisalignedColumns]><tr height=0 style='display:none'><td></td><td></td></tr><![endif]></table>"""
STRUCK_ROW = "| a | b |\n| (struck out: c) |  |"


def read(source):
    return web_page.read(source.encode())


@pytest.mark.parametrize(
    ("source", "title", "text"),
    [
        ("<title>Pay &amp;\n leave</title><h1>Pay &amp; leave</h1>Body", "Pay & leave", "Body"),
        ("<title>Acme</title><h1>Leave</h1>Body", "Acme", "Leave\n\nBody"),
        ("<title>Untitled Document</title><h1>Leave</h1>Body", "Leave", "Body"),
        ("<svg><title>Icon</title></svg>Body", "", "Body"),
        ("<!-- nothing -->", "", ""),
    ],
)
def test_title(source, title, text):
    assert (read(source).title, read(source).text) == (title, text)


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("<style>p{}</style><script>a<b</script><noscript>Turn it on</noscript>Body", "Body"),
        ("<div><nav><nav>a</nav><li>b</div>Body<div role=navigation>c</div>", "Body"),
        ("<ul class='main-menu'><li><a href=/>Home</a></ul><p class=menu>Soup</p>", "Soup"),
        ("<p hidden>a<p style='DISPLAY: none'>b</p><div hidden role=tabpanel>Tab</div>", "Tab"),
        ("<style>.a p{display:none} #b{display:block}</style><div class=a><p>x<p id=b>Shown</div>", "Shown"),
        ("<style>i{visibility:hidden} b{font-size:0} u{opacity:0}</style><i>1</i><b>2</b><u>3</u>0", "0"),
        ("<style>@media print{p{display:none}} p{color:</style><p>Shown", "Shown"),
        ("<style>p{display:none}</style><button aria-controls=a>Why?</button><p id=a>Because", "Why?\n\nBecause"),
        ("<p style='position:absolute;left:-9999px'>a<p style='color:transparent'>b<p>Shown", "Shown"),
        ("<p style='opacity:0;animation:fade 1s'>Shown", "Shown"),
        ("<style>.up{vertical-align:super}</style>10<span class=up>3</span>", "10^3"),
        ("<del><p>One. Two.<p>Three</del>", "(struck out: One.) (struck out: Two.)\n\n(struck out: Three)"),
        ("<table><tr><td>a<td>b<tr style='text-decoration:line-through'><td>c<td></table>", STRUCK_ROW),
        ("<table><tr><td>a<td hidden>x<td>b<tr hidden><td>y<tr><td>c<td hidden>z<td>d</table>", "| a | b |\n| c | d |"),
        ("<ol type=a><li>x<li hidden>y<li>z</ol><ol><li value=7>x<li>y</ol>", "- a. x\n- b. z\n\n7. x\n8. y"),
        ("<style>ol{list-style:upper-roman}</style><ol start=4><li>x</ol>", "- IV. x"),
        ("<html><body>One</body></html><p>Two", "One\n\nTwo"),
        ("<?xml version='1.0' encoding='UTF-8'?><html><p>a &lt;b&gt; soft&shy;ly", "a <b> softly"),
        ("<table><tr><td>Logo<td><h2>Pay</h2><table><tr><td>a<td>b</table></table>", "Logo\n\nPay\n\n| a | b |"),
        ("<div>" * 1500 + "Deep", "Deep"),
        (FROM_EXCEL, "| City | Limit |\n| Paris | 200 |"),
    ],
    ids=lambda value: value[:20],
)
def test_only_the_content_is_kept(source, text):
    assert read(source).text == text


@pytest.mark.parametrize("encoding", ["windows-1252", "utf-8", "utf-16"])
def test_a_page_saved_by_word(encoding):
    content = web_page.read(FROM_WORD.encode(encoding))
    assert content.text == ("Café rules\n\nLunch is €15.\n\n· soup\n\n· bread")


@pytest.mark.parametrize(
    ("label", "encoding", "text"),
    [
        ("windows-1251", "cp1251", "Отпуск"),
        ("Shift_JIS", "cp932", "休暇"),
        ("ISO-8859-1", "cp1252", "€5"),
        ("windows-1251", "utf-8-sig", "Отпуск"),
        ("no-such-thing", "utf-8", "Café"),
    ],
)
def test_a_declared_charset(label, encoding, text):
    assert web_page.read(f'<meta charset="{label}"><p>{text}'.encode(encoding)).text == text


def test_spans_are_filled_in_within_bounds():
    assert read("<table><tr><td rowspan=80>EU" + "<td>a<tr>" * 80).text.splitlines() == ["| EU | a |"] * 80
    assert len(read("<table><tr><td colspan=99999 rowspan=99999999999>a<td>b").text) < 300


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("<div>" * 50_000 + "Deep", "nested too deeply"),
        ("<table><tr><td rowspan=60000>" + "a" * 1_000_000 + "<tr><td>b" * 1000, "limit of 50 MB"),
        ("<html><frameset><frame src='book_files/sheet001.htm'></frameset></html>", "in the folder beside it"),
    ],
    ids=["nesting", "spans", "frames"],
)
def test_refusals(source, cause):
    with pytest.raises(Unreadable, match=cause):
        read(source)
