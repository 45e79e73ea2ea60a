"""Apply a page's own style sheets: drop what they hide, and note what they strike out or raise."""

import re

import css_inline
from lxml.html import HtmlElement

STRUCK, RAISED = "data-struck", "data-raised"
ZERO = re.compile(r"0*\.?0+([a-z]+|%)?")
FAR_OFF = re.compile(r"-(999|\d{4,})(px|em|rem)")
LIFT = re.compile(r"-0?\.[3-9]\d*em")


def inlined(source: str) -> str:
    """Return the page with each rule written on the elements that it applies to. Nothing is fetched."""
    return css_inline.inline(source, load_remote_stylesheets=False)


def apply_styles(page: HtmlElement) -> None:
    # A closed tab or panel, or a page that a script will reveal, is hidden only for now.
    openable = {name for names in page.xpath("//@aria-controls") for name in names.split()}
    for element in page.xpath("//*[@style or @hidden or self::s or self::del or self::strike or self::sup]"):
        style = _declarations(element)
        opens = element.get("role") == "tabpanel" or element.get("id") in openable
        if _is_hidden(element, style) and not (opens or element.tag in ("html", "body", "main")):
            element.clear(keep_tail=True)  # it stays, since a table's other cells keep their places
        decoration = style.get("text-decoration", "") + style.get("text-decoration-line", "")
        if element.tag in ("s", "del", "strike") or "line-through" in decoration:
            element.set(STRUCK, "")
        is_lifted = style.get("position") == "relative" and LIFT.fullmatch(style.get("top", ""))
        if element.tag == "sup" or style.get("vertical-align") == "super" or (is_lifted and element.tag == "span"):
            element.set(RAISED, "")


def _declarations(element: HtmlElement) -> dict[str, str]:
    style = "".join(element.get("style", "").lower().split()).replace("!important", "")
    return {name: value for name, _, value in (each.partition(":") for each in style.split(";"))}


def _is_hidden(element: HtmlElement, style: dict[str, str]) -> bool:
    if element.get("hidden") not in (None, "until-found") or style.get("display") == "none":
        return True
    if style.get("visibility") in ("hidden", "collapse"):
        return True
    if any(FAR_OFF.fullmatch(style.get(side, "")) for side in ("left", "top", "margin-left", "text-indent")):
        return True
    if style.get("color") == "transparent" and not any(name.endswith("background-clip") for name in style):
        return True
    if ZERO.fullmatch(style.get("opacity", "")):
        return not any(name.startswith(("transition", "animation")) for name in style)  # or it fades in
    # A box may have no size of type only so that its children, which have one, sit close together.
    return bool(ZERO.fullmatch(style.get("font-size", ""))) and not element.xpath(".//*[contains(@style, 'font')]")
