"""The two things that a view returns. Each carries its result as plain text too, which nbval compares."""

import base64
import re
from dataclasses import dataclass
from html import escape
from typing import Any

# From the Okabe-Ito palette, and clear in both themes. They look alike in grey, so each series has its own marker.
BLUE, ORANGE, GREY = "#0072b2", "#d55e00", "#66727f"
SVG = "image/svg+xml"


@dataclass(frozen=True, repr=False)
class Markup:
    html: str
    text: str

    def __repr__(self) -> str:
        return self.text

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return {"text/html": self.html, "text/plain": self.text}


@dataclass(frozen=True, repr=False)
class Picture:
    svg: str
    text: str
    alt: str

    @property
    def html(self) -> str:
        source = f"data:image/svg+xml;base64,{base64.b64encode(self.svg.encode()).decode()}"
        return f'<img alt="{as_entities(self.alt)}" src="{source}" style="max-width:100%">'

    def __repr__(self) -> str:
        return self.text

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, str], dict[str, Any]]:
        # JupyterLab gives an SVG no alt text, so it gets an <img> in Markdown, which it prefers.
        data = {"text/markdown": self.html, SVG: self.svg, "text/plain": self.text}
        return data, {SVG: {"alt": self.alt}}


View = Markup | Picture


def safe(value: object) -> str:
    """Return a value as HTML text. Whatever Jupyter could read as a formula is marked for it to leave alone."""
    text = escape(str(value))
    return f'<span class="tex2jax_ignore mathjax_ignore">{text}</span>' if re.search(r"[$\\]", text) else text


def as_entities(text: str) -> str:
    """Return text for an HTML attribute, with nothing left that Markdown would act on."""
    return re.sub(r"[^\w .,;:%()'+-]|_", lambda match: f"&#{ord(match[0])};", text)


def shorten(label: str, limit: int = 60) -> str:
    """Return a label on one line, and short enough to leave room for the plot."""
    label = " ".join(label.split())
    return label if len(label) <= limit else label[: limit - 1] + "…"


def spoken(lines: list[str]) -> str:
    """Return a view's lines of figures as sentences, for alt text."""
    return " ".join(f"{line.strip().rstrip('.')}." for line in lines)
