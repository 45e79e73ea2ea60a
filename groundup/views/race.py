"""Recall against time, for searches that can trade one for the other."""

import math
from collections.abc import Mapping

from groundup.state.notices import notice
from groundup.views.chart import GUIDE, INK, SERIES, Axis, Chart, Style, picture
from groundup.views.display import Picture, spoken

TARGET = 0.95

Laps = Mapping[str, Mapping[int, tuple[float, float]]]  # by search and by probes: recall, and milliseconds


def plot_race(result: tuple[float, Laps]) -> Picture:
    """Draw what `race` returned. Times and the last digits of recall differ between machines: they are a remark."""
    exact, laps = result
    everything = [(1.0, exact), *(point for points in laps.values() for point in points.values())]
    x = Axis.around((math.log10(ms) for _, ms in everything), "milliseconds for one search (labels are probes)")
    round_times = [times * 10.0**power for power in range(-3, 6) for times in (1, 3)]
    x = x._replace(ticks={math.log10(ms): f"{ms:g}" for ms in round_times if x.low <= math.log10(ms) <= x.high})
    chart = Chart(x, Axis.around([TARGET, *(recall for recall, _ in everything)], "recall of the nearest ten"))
    chart.line([(x.low, TARGET), (x.high, TARGET)], GUIDE)
    lines, details = ["Recall against time"], [f"Exact search: {exact:.2f} ms"]
    quoted = 0  # every search is quoted at the number of probes that the first one needs
    for (name, points), style, shift in zip(laps.items(), SERIES, ((10, 13), (-12, -10), (0, -14))):
        chart.line([(math.log10(ms), recall) for recall, ms in points.values()], style, name)
        for probes, (recall, ms) in points.items():
            chart.label((math.log10(ms), recall), str(probes), shift, ink=style.colour)
        enough = [probes for probes, (recall, _) in points.items() if recall >= TARGET]
        lines.append(f"  {name}: {'reaches' if enough else 'does not reach'} a recall of {TARGET}")
        quoted = quoted or min(enough, default=max(points))
        recall, ms = points[quoted]
        details.append(f"{name}, {quoted} probes: recall {recall:.2f} in {ms:.2f} ms, {exact / ms:.0f} times as fast")
    chart.dots([(math.log10(exact), 1)], Style(INK, "diamond"), "exact search")
    notice("; ".join(details))
    return picture([chart], "\n".join(lines), f"Line chart of recall against time. {spoken(details)}")
