"""Draw a lesson's diagram, from a few lines of text, as SVG.

    alt: what the picture shows, for people who cannot see it
    name COLUMN,ROW KIND Title / smaller line / another
    name -> other: an optional label

KIND is data, code, model or new. Arrows are straight; `-|` goes across and then up or down,
and `|-` the reverse.
"""

import re
from html import escape
from typing import NamedTuple

from groundup.state.errors import GroundupError
from groundup.views.chart import DARK_THEME

WIDTH, HEIGHT, COLUMN, ROW, MARGIN = 148, 66, 204, 112, 14
INK = "#1f2933"
# Kinds differ in outline as well as in colour.
STYLES = {
    "data": 'fill="#ffffff" stroke="#7b8794" stroke-dasharray="5 3" rx="2"',
    "code": 'fill="#eef2f6" stroke="#52606d" rx="6"',
    "model": 'fill="#fdf0d5" stroke="#a86a00" rx="26"',
    "new": 'fill="#dcedf9" stroke="#0072b2" stroke-width="2.5" rx="6"',
}


class Box(NamedTuple):
    x: float
    y: float
    kind: str
    lines: list[str]


def draw_diagram(text: str) -> tuple[str, str]:
    """Return the alt text and the SVG."""
    alt, boxes, arrows = "", dict[str, Box](), []
    for line in filter(None, map(str.strip, text.splitlines())):
        if line.startswith("alt:"):
            alt = line.removeprefix("alt:").strip()
        elif box := re.fullmatch(rf"(\w+) +([\d.]+),([\d.]+) +({'|'.join(STYLES)}) +(.+)", line):
            x, y = MARGIN + WIDTH / 2 + float(box[2]) * COLUMN, MARGIN + HEIGHT / 2 + float(box[3]) * ROW
            boxes[box[1]] = Box(x, y, box[4], box[5].split(" / "))
        elif (arrow := re.fullmatch(r"(\w+) (->|-\||\|-) (\w+)(?:: (.+))?", line)) and {arrow[1], arrow[3]} <= set(
            boxes
        ):
            arrows.append(_arrow(boxes[arrow[1]], arrow[2], boxes[arrow[3]], arrow[4] or ""))
        else:
            raise GroundupError(f"This diagram line is not a box, or an arrow between boxes above it: {line}")
    if not alt or not boxes:
        raise GroundupError("A diagram needs an `alt:` line and at least one box.")
    width = max(box.x for box in boxes.values()) + WIDTH / 2 + MARGIN
    height = max(box.y for box in boxes.values()) + HEIGHT / 2 + MARGIN
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:g}" height="{height:g}" viewBox="0 0 {width:g} '
        f'{height:g}" font-family="Helvetica, Arial, sans-serif" text-anchor="middle" fill="{INK}">',
        f"<title>{escape(alt)}</title>",
        DARK_THEME,
        '<marker id="tip" viewBox="0 0 10 10" refX="9" refY="5" markerWidth="6" markerHeight="6" orient="auto">'
        '<path d="M0 0L10 5L0 10z"/></marker>',
        '<rect width="100%" height="100%" rx="8" fill="#ffffff"/>',
        *arrows,
        *map(_box, boxes.values()),
        "</svg>\n",
    ]
    return alt, "\n".join(parts)


def _box(box: Box) -> str:
    left, top = box.x - WIDTH / 2, box.y - HEIGHT / 2
    parts = [f'<rect x="{left:g}" y="{top:g}" width="{WIDTH}" height="{HEIGHT}" {STYLES[box.kind]}/>']
    for number, line in enumerate(box.lines):
        y = box.y + 4.5 + 16 * (number - (len(box.lines) - 1) / 2)
        font = 'font-size="12"' if number else 'font-size="13.5" font-weight="bold"'
        parts.append(f'<text x="{box.x:g}" y="{y:g}" {font}>{escape(line)}</text>')
    return "".join(parts)


def _arrow(start: Box, shape: str, end: Box, label: str) -> str:
    corner = {"-|": (end.x, start.y), "|-": (start.x, end.y)}.get(shape)
    first, last = _edge(start, *(corner or end[:2])), _edge(end, *(corner or start[:2]))
    points = " ".join(f"{x:.0f},{y:.0f}" for x, y in filter(None, [first, corner, last]))
    line = f'<polyline points="{points}" fill="none" stroke="{INK}" stroke-width="1.4" marker-end="url(#tip)"/>'
    if not label:
        return line
    (x1, y1), (x2, y2) = first, corner or last
    x, y = (x1 + x2) / 2, (y1 + y2) / 2
    place = (
        f'x="{x:.0f}" y="{y - 7:.0f}"'
        if y1 == y2
        else f'x="{x + 8:.0f}" y="{y + (4 if x1 == x2 else -2):.0f}" text-anchor="start"'
    )
    return f'{line}<text {place} font-size="11.5" font-style="italic">{escape(label)}</text>'


def _edge(box: Box, x: float, y: float) -> tuple[float, float]:
    """Return where the line from the box's centre to a point leaves the box."""
    dx, dy = x - box.x, y - box.y
    scale = 1 / max(abs(dx) / (WIDTH / 2 + 2), abs(dy) / (HEIGHT / 2 + 2), 1e-9)
    return box.x + dx * scale, box.y + dy * scale
