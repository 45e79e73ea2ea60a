"""Read a .docx file. anydoc does not look at how text is set, so one pass over the XML writes that in first."""

import re
from functools import cache
from itertools import groupby

from lxml import etree
from lxml.etree import _Element as Element

from groundup.documents.characters import one_line
from groundup.documents.content import Content
from groundup.documents.converted import HEADING_ROW, attribute, blocks_of, edited, remove
from groundup.documents.marks import raising
from groundup.documents.sections import assemble

OFF = ("0", "false", "off")
NOT_SHOWN = ("rPr", "fldChar", "instrText")  # a hidden run keeps these, or a field would lose its end
# What the codes of the symbol fonts draw: boxes, ticks, arrows, Greek, and the signs that go with numbers.
SYMBOLS = {
    "Symbol": dict(zip("abcdefghiklmnopqrstuwxyzDFGLPSW-", "αβχδεφγηικλμνοπθρστυωξψζΔΦΓΛΠΣΩ−"))
    | dict(zip("\xa0\xa3\xa5\xac\xae\xb0\xb1\xb3\xb4\xb7\xb8\xb9\xbb\xd6", "€≤∞←→°±≥×•÷≠≈√"))
    | {same: same for same in "0123456789 !#%&()+,./:;<=>?[]"},
    "Wingdings": dict(zip("lnopqrx\xa1\xa7\xa8\xdf\xe0\xe8\xfb\xfc\xfd\xfe", "●■□☐☐☐☒○▪🞎←→→✗✓🗷🗹")),
    "Wingdings 2": dict(zip("*OPQRST\xa3", "☐✗✓☒☑☒☒☐")),
}


def read(data: bytes) -> Content:
    titles: list[str] = []
    data = edited(data, re.compile(r"word/[^/]+\.xml").fullmatch, lambda parts: titles.extend(_as_shown(parts)))
    return assemble(blocks_of(data, "docx"), "".join(titles[:1]))


class _Styles:
    def __init__(self, sheet: Element | None) -> None:
        self._by_id = {} if sheet is None else {attribute(each, "styleId"): each for each in sheet.iter("{*}style")}
        self._inherited = cache(self._look_up)

    def name(self, style: str) -> str:
        return attribute(self._by_id[style].find("{*}name"), "val").lower() if style in self._by_id else ""

    def setting(self, name: str, own: Element | None, paragraph_style: str) -> str:
        """Return a run's setting: its own, or else its style's, or else its paragraph's. Empty if it is off."""
        direct = None if own is None else own.find(f"{{*}}{name}")
        if direct is not None:
            value = attribute(direct, "val", "on")
        else:
            run_style = "" if own is None else attribute(own.find("{*}rStyle"), "val")
            value = self._inherited(name, run_style) or self._inherited(name, paragraph_style)
        return "" if value in OFF else value

    def _look_up(self, name: str, style: str) -> str:
        for _ in self._by_id:  # styles can be based on one another in a circle
            if style not in self._by_id:
                break
            if (found := self._by_id[style].find(f"{{*}}rPr/{{*}}{name}")) is not None:
                return attribute(found, "val", "on")
            style = attribute(self._by_id[style].find("{*}basedOn"), "val")
        return ""


def _as_shown(parts: dict[str, Element]) -> list[str]:
    """Make the XML say what Word shows. Return the text of each paragraph in the style Title."""
    styles, titles = _Styles(parts.get("word/styles.xml")), []
    for part in parts.values():
        for path in ("sdt/{*}sdtPr/{*}showingPlcHdr", "tr/{*}trPr/{*}hidden", "tr/{*}trPr/{*}del"):
            for flag in part.findall(f".//{{*}}{path}"):
                if attribute(flag, "val") not in OFF:
                    remove(list(flag.iterancestors())[1])
        for paragraph in list(part.iter("{*}p")):
            style = attribute(paragraph.find("{*}pPr/{*}pStyle"), "val")
            text = _show_runs(paragraph, styles, style)
            is_hidden = styles.setting("vanish", paragraph.find("{*}pPr/{*}rPr"), style) and not text
            if is_hidden or styles.name(style).startswith("toc "):  # a hidden item takes no number
                remove(paragraph)
            elif styles.name(style) == "title" and text:
                titles.append(one_line(text))
        for flag in part.findall(".//{*}trPr/{*}tblHeader"):
            first = list(flag.iterancestors())[1].find(".//{*}t")
            if first is not None and attribute(flag, "val") not in OFF:
                first.text = HEADING_ROW + (first.text or "")
    return titles


def _show_runs(paragraph: Element, styles: _Styles, style: str) -> str:
    """Drop a paragraph's hidden runs, mark its raised ones, and return its text."""
    texts: list[tuple[bool, Element]] = []
    for run in [run for run in paragraph.iter("{*}r") if next(run.iterancestors("{*}p")) is paragraph]:
        own = run.find("{*}rPr")
        if styles.setting("vanish", own, style):
            run[:] = [child for child in run if etree.QName(child).localname in NOT_SHOWN]
        _spell_symbols(run)
        is_raised = styles.setting("vertAlign", own, style) == "superscript"
        texts += [(is_raised, text) for text in run.findall("{*}t")]
    groups = [(is_raised, [text for _, text in group]) for is_raised, group in groupby(texts, lambda pair: pair[0])]
    words = ["".join(text.text or "" for text in group) for _, group in groups]
    for (is_raised, group), text, following in zip(groups, words, [*words[1:], ""]):
        if is_raised:
            _set_text(group[0], raising(text, following) + (group[0].text or ""))
    return "".join(text.text or "" for _, text in texts)


def _spell_symbols(run: Element) -> None:
    for child in run.iterchildren("{*}sym", "{*}noBreakHyphen", "{*}t"):
        name = etree.QName(child)
        if name.localname == "sym":
            text = _drawn(chr(int(attribute(child, "char", "0"), 16)), attribute(child, "font"))
        elif name.localname == "noBreakHyphen":
            text = "\u2011"
        else:
            text = _drawn(child.text or "", attribute(run.find("{*}rPr/{*}rFonts"), "ascii"))
        if text != child.text:
            child.tag = f"{{{name.namespace}}}t"
            _set_text(child, text)


def _drawn(text: str, font: str) -> str:
    """A symbol font's codes may be stored as they are, or moved up to F000."""
    if font not in SYMBOLS:
        return text
    codes = (chr(ord(code) - 0xF000) if "\uf000" <= code <= "\uf0ff" else code for code in text)
    return "".join(SYMBOLS[font].get(code, code if code == " " or code > "\xff" else "\ufffd") for code in codes)


def _set_text(element: Element, text: str) -> None:
    element.text = text
    element.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
