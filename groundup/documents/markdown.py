"""Read Markdown. It goes by way of HTML, since it may hold HTML of its own."""

import re
from collections.abc import Sequence
from contextlib import suppress
from html import escape
from typing import Any

import frontmatter
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

from groundup.documents.characters import text_of
from groundup.documents.content import Content
from groundup.documents.html_blocks import blocks_of, parse_html
from groundup.documents.sections import assemble

OPENING_TAG = re.compile(r"<([A-Za-z][\w-]*)")
NEEDS_NO_END = {"br", "hr", "img", "input", "wbr", "li", "p", "td", "th", "tr"}
# Left open, each of these would swallow the rest of the file.
SWALLOWS = {f"<{tag}": f"</{tag}" for tag in ("script", "style", "textarea", "title", "iframe", "pre")}
SWALLOWS["<!--"] = "-->"
TABLE_PART = re.compile(r"\s*</?(tr|td|th|thead|tbody|tfoot)\b", re.IGNORECASE)
OPERAND = re.compile(r"[A-Za-z\d)%]")
TIGHT_HEADING = re.compile(r"(#{1,6})([^\W\d].*)")


def read(data: bytes) -> Content:
    title, body = split_front_matter(text_of(data))
    return assemble(blocks_of(parse_html(_parser.render(body))), title)


def split_front_matter(source: str) -> tuple[str, str]:
    """Return the title in the settings at the top of a file, which may be empty, and the rest of the text."""
    if not source.startswith("---\n\n"):  # that is a rule above some prose
        with suppress(Exception):  # settings that cannot be read stay in the text
            settings, body = frontmatter.parse(source)
            if settings:
                return " ".join(str(settings.get("title") or "").split()), body
    return "", source


def _tight_heading(state: StateBlock, line: int, _end: int, silent: bool) -> bool:
    """Read `##Salary` as a heading, as older Markdown did. `#general` and `#1` are left alone."""
    match = TIGHT_HEADING.fullmatch(state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]].rstrip())
    if not match or state.is_code_block(line) or (match[1] == "#" and not match[2][0].isupper()):
        return False
    if not silent:
        state.line = line + 1
        state.push("heading_open", f"h{len(match[1])}", 1)
        inline = state.push("inline", "", 0)
        inline.content, inline.children = match[2].rstrip("# "), []
        state.push("heading_close", f"h{len(match[1])}", -1)
    return True


def _keep_times_signs(state: StateCore) -> None:
    """Stars that touch a word or a figure on their outer side, as in 12*5*8, are no emphasis."""
    for tokens in (token.children for token in state.tokens if token.children):
        texts, opened = ["", *(token.content for token in tokens), ""], []
        for place, token in enumerate(tokens):
            if token.type in ("em_open", "strong_open"):
                opened.append(place)
            elif token.type in ("em_close", "strong_close"):
                start = opened.pop()
                if OPERAND.fullmatch(texts[start][-1:]) or re.fullmatch(
                    r"\d\d", texts[place][-1:] + texts[place + 2][:1]
                ):
                    for star in tokens[start], token:
                        star.type, star.content = "text", star.markup


def _inline_html(_renderer: Any, tokens: Sequence[Token], index: int, _options: Any, env: Any) -> str:
    """A tag that its paragraph never closes is text: "never paste a <script>", or "write to <your manager>"."""
    source = tokens[index].content
    tag = OPENING_TAG.match(source)
    if not tag or tag[1].lower() in NEEDS_NO_END:
        return source
    if env.get("paragraph") is not tokens:  # once for a paragraph, or one with many tags takes minutes
        env.update(paragraph=tokens, last_seen={token.content.lower(): place for place, token in enumerate(tokens)})
    return source if env["last_seen"].get(f"</{tag[1].lower()}>", 0) > index else escape(source)


def _block_html(_renderer: Any, tokens: Sequence[Token], index: int, _options: Any, _env: Any) -> str:
    source = tokens[index].content
    unclosed = [start for start, end in SWALLOWS.items() if source.lower().rfind(start) > source.lower().rfind(end)]
    if not unclosed:
        return source
    return str(_parser.render(re.sub("|".join(unclosed), lambda tag: escape(tag[0]), source, flags=re.IGNORECASE)))


def _indented(_renderer: Any, tokens: Sequence[Token], index: int, _options: Any, _env: Any) -> str:
    """After a blank line, Markdown mistakes the indented rows of an HTML table for code."""
    source = tokens[index].content
    return source if TABLE_PART.match(source) else f"<pre>{escape(source)}</pre>"


# The parser drops what is nested deeper than this, and its default is only ten lists.
_parser = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
_parser.block.ruler.after("heading", "tight_heading", _tight_heading, {"alt": ["paragraph"]})
_parser.core.ruler.push("times_signs", _keep_times_signs)
_parser.add_render_rule("code_block", _indented)
_parser.add_render_rule("html_block", _block_html)
_parser.add_render_rule("html_inline", _inline_html)
