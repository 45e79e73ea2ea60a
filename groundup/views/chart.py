"""Draw a chart as SVG, in plain Python, so that it is the same in JupyterLab, in a widget and on any page."""

import math
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import NamedTuple

from groundup.state.text import printable
from groundup.views.display import BLUE, GREY, ORANGE, Picture, shorten

Point = tuple[float, float]

INK, FONT, MARGIN = "#1f2933", 14, 12
MARKERS = {
    "circle": "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0 -8 0",
    "square": "m-3.5 -3.5h7v7h-7z",
    "triangle": "m0 -4.5l4.5 8h-9z",
    "diamond": "m0 -6l6 6l-6 6l-6 -6z",
}
# Inside an image, this query follows JupyterLab's theme. A viewer that ignores it shows the picture on white.
DARK_THEME = "<style>@media (prefers-color-scheme: dark) { svg { filter: invert(0.9) hue-rotate(180deg) } }</style>"


class Style(NamedTuple):
    colour: str
    marker: str = ""
    dashes: str = "none"


SERIES = Style(BLUE, "circle"), Style(ORANGE, "square", "7 4"), Style(GREY, "triangle", "2 3")
GUIDE = Style(GREY, dashes="5 4")


class Axis(NamedTuple):
    """`low` is at the left or the bottom, and may be the greater. With no `ticks` given, round ones are chosen."""

    low: float
    high: float
    title: str = ""
    ticks: Mapping[float, str] | None = None

    @classmethod
    def around(cls, values: Iterable[float], title: str) -> "Axis":
        low, *_, high = sorted([*values] * 2)
        room = (high - low) * 0.1 or 1
        return cls(low - room, high + room, title)

    @classmethod
    def of_rows(cls, names: Iterable[str], rows: int = 0) -> "Axis":
        """Row 0 is at the top."""
        ticks: dict[float, str] = {row: shorten(name) for row, name in enumerate(names)}
        return cls(max(rows, len(ticks)) - 0.4, -0.6, ticks=ticks)

    def share(self, value: float) -> float:
        return (value - self.low) / (self.high - self.low)

    def labelled_ticks(self) -> Mapping[float, str]:
        if self.ticks is not None:
            return self.ticks
        rough = (self.high - self.low) / 7
        step = min(s for times in (1, 2, 5, 10) if (s := times * 10.0 ** math.floor(math.log10(rough))) >= rough)
        return {n * step: f"{n * step:g}" for n in range(math.ceil(self.low / step), math.floor(self.high / step) + 1)}


class Chart:
    """Two axes, and what is drawn on them. Its picture grows to hold every label."""

    def __init__(self, x: Axis, y: Axis, size: Point = (560, 270), title: str = "") -> None:
        self.x, self.y, (self.width, self.height) = x, y, size
        self.left, self.top, self.right, self.bottom = 0.0, 0.0, self.width, self.height
        self.shapes: list[str] = []
        self._legend_rows = 0
        self._path(f"M0 0V{self.height:.1f}H{self.width:.1f}", Style(GREY), 1)
        for value, label in x.labelled_ticks().items():
            self._path(f"M{self._place((value, y.low))}v4", Style(GREY), 1)
            self.label((value, y.low), label, (0, 15))
        for value, label in y.labelled_ticks().items():
            self._path(f"M{self._place((x.low, value))}h-4", Style(GREY), 1)
            self.label((x.low, value), label, (-8, 0), "end")
        if y.title:
            self.left -= 24
            turned = f'transform="translate({self.left + 12:.1f} {self.height / 2:.1f}) rotate(-90)"'
            self.shapes.append(f'<text {turned} text-anchor="middle">{escape(printable(y.title))}</text>')
        self.label((x.low, y.low), x.title, (self.width / 2, 38))
        self.label((x.low, y.high), shorten(title, 90), (0, -16), "start", bold=True)

    def line(self, points: Sequence[Point], style: Style, name: str = "") -> None:
        """Join the points, and mark each. A `name` goes in the legend."""
        self._path("M" + "L".join(map(self._place, points)) if points else "", style)
        self.dots(points, style)
        if name:
            self._add_to_legend(name, style, joined=True)

    def dots(self, points: Iterable[Point], style: Style, name: str = "") -> None:
        for point in points:
            self._mark(self._place(point), style)
        if name:
            self._add_to_legend(name, style, joined=False)

    def interval(self, start: Point, end: Point, colour: str = INK) -> None:
        """Draw a line along one axis, with a cap on each end."""
        a, b, cap = self._place(start), self._place(end), "m-4 0h8" if start[0] == end[0] else "m0 -4v8"
        self.shapes.append(f'<path class="interval" d="M{a}L{b}M{a}{cap}M{b}{cap}" stroke="{colour}"/>')

    def arrow(self, start: Point, end: Point, colour: str) -> None:
        (x0, y0), (x1, y1) = self._pixels(start), self._pixels(end)
        self.line([start, end], Style(colour))
        turned = f"translate({self._place(end)}) rotate({math.degrees(math.atan2(y1 - y0, x1 - x0)):.0f})"
        self.shapes.append(f'<path d="M1 0l-10 4v-8z" transform="{turned}" fill="{colour}"/>')

    def box(self, corner: Point, opposite: Point, colour: str) -> None:
        x, y = self._pixels(opposite)
        outline = f"M{self._place(corner)}H{x:.1f}V{y:.1f}H{self._pixels(corner)[0]:.1f}z"
        self.shapes.append(f'<path class="box" d="{outline}" fill="{colour}"/>')

    def label(
        self, point: Point, text: str, shift: Point = (0, 0), anchor: str = "middle", bold: bool = False, ink: str = INK
    ) -> None:
        """Write beside a point. `shift` is in pixels, rightwards and downwards."""
        if not text:
            return
        x, y = (place + by for place, by in zip(self._pixels(point), shift))
        width = FONT * sum(1 if c in "MWmw%…" or c > "\u2e7f" else 0.35 if c in " .,:;'()fijlt" else 0.62 for c in text)
        width *= 1.08 if bold else 1
        start = x - width * {"start": 0, "middle": 0.5, "end": 1}[anchor]
        self.left, self.right = min(self.left, start), max(self.right, start + width)
        self.top, self.bottom = min(self.top, y - FONT / 2), max(self.bottom, y + FONT / 2)
        look = f'text-anchor="{anchor}" fill="{ink}"' + ' font-weight="bold"' * bold
        if ink in (BLUE, ORANGE, GREY):  # a series' label may lie across a line
            look += ' stroke="white" stroke-width="4" paint-order="stroke"'
        self.shapes.append(f'<text x="{x:.1f}" y="{y + FONT * 0.35:.1f}" {look}>{escape(printable(text))}</text>')

    def _add_to_legend(self, name: str, style: Style, joined: bool) -> None:
        y, self._legend_rows = 10 + 22 * self._legend_rows, self._legend_rows + 1
        if joined:
            self._path(f"M{self.width + 16} {y}h36", style)
        self._mark(f"{self.width + 34} {y}", style)
        self.label((self.x.high, self.y.high), shorten(name), (60 if joined else 46, y), "start")

    def _pixels(self, point: Point) -> Point:
        return self.x.share(point[0]) * self.width, (1 - self.y.share(point[1])) * self.height

    def _place(self, point: Point) -> str:
        x, y = self._pixels(point)
        return f"{x:z.1f} {y:z.1f}"

    def _path(self, path: str, style: Style, width: float = 1.8) -> None:
        look = f'stroke="{style.colour}" stroke-width="{width}" stroke-dasharray="{style.dashes}"'
        self.shapes.append(f'<path d="{path}" fill="none" {look}/>')

    def _mark(self, place: str, style: Style) -> None:
        if style.marker:
            outline = f"M{place}{MARKERS[style.marker]}"
            self.shapes.append(f'<path class="{style.marker}" d="{outline}" fill="{style.colour}"/>')


def picture(charts: Sequence[Chart], text: str, alt: str) -> Picture:
    """Set charts side by side. `text` lists the figures, for a terminal. `alt` is for someone who cannot see it."""
    top, groups, width = min(chart.top for chart in charts), [], float(MARGIN)
    for chart in charts:
        moved = f"translate({width - chart.left:.1f} {MARGIN - top:.1f})"
        groups.append(f'<g transform="{moved}">{"".join(chart.shapes)}</g>')
        width += chart.right - chart.left + (MARGIN if chart is charts[-1] else 3 * MARGIN)
    height = max(chart.bottom for chart in charts) - top + 2 * MARGIN
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height:.0f}" '
        f'viewBox="0 0 {width:.0f} {height:.0f}" font-family="Helvetica, Arial, sans-serif" font-size="{FONT}">'
        f'{DARK_THEME}<rect width="100%" height="100%" fill="white"/>{"".join(groups)}</svg>'
    )
    return Picture(svg, text, " ".join(alt.split()))
