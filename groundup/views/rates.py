"""Plots of how often something was right, with intervals."""

from collections.abc import Mapping, Sequence

from groundup.reference import Difference, wilson_interval
from groundup.views.chart import GUIDE, SERIES, Axis, Chart, picture
from groundup.views.display import BLUE, Picture, spoken

Marks = Mapping[str, Sequence[bool]]  # for each system, which questions it got right

ROW = 34  # pixels


def plot_rates(marks: Marks, title: str) -> Picture:
    """Draw a bar for each system's share of right answers, with its 95% interval."""
    return plot_panels({title: marks})


def plot_panels(panels: Mapping[str, Marks]) -> Picture:
    rows = max(map(len, panels.values()))
    width, step = {1: (420, 25), 2: (240, 25)}.get(len(panels), (150, 50))
    percent = Axis(0, 100, ticks={tick: f"{tick}%" for tick in range(0, 101, step)})
    charts, lines = [], []
    for title, marks in panels.items():
        charts.append(chart := Chart(percent, Axis.of_rows(marks, rows), (width, ROW * (rows + 0.2)), title))
        lines.append(title)
        for row, (name, results) in enumerate(marks.items()):
            right, total = sum(results), len(results)
            low, high = wilson_interval(right, total)
            share = right / total if total else 0.0
            chart.box((0, row - 0.31), (100 * share, row + 0.31), "#9ccbe8")
            chart.interval((100 * low, row), (100 * high, row))
            chart.label((100, row), f"{right} of {total}", (10, 0), "start")
            lines.append(f"  {name}: {right} of {total}, {share:.0%} ({low:.0%} to {high:.0%})")
    return picture(charts, "\n".join(lines), f"Bar chart, with 95% intervals. {spoken(lines)}")


def plot_differences(differences: Mapping[str, Difference], title: str) -> Picture:
    """Draw each gain, in points, with its 95% interval and the counts behind it."""
    ends = [100 * end for each in differences.values() for end in (each.low, each.high)]
    x, y = Axis.around([0, *ends], "change in right answers, in percentage points"), Axis.of_rows(differences)
    chart, lines = Chart(x, y, (420, ROW * (len(differences) + 0.2)), title), [title]
    chart.line([(0, y.low), (0, y.high)], GUIDE)
    for row, (name, (fixed, broken, gain, low, high)) in enumerate(differences.items()):
        counts = f"{fixed} fixed, {broken} broken"
        chart.interval((100 * low, row), (100 * high, row), BLUE)
        chart.dots([(100 * gain, row)], SERIES[0])
        chart.label((x.high, row), counts, (10, 0), "start")
        lines.append(f"  {name}: {100 * gain:+.0f} points ({100 * low:+.0f} to {100 * high:+.0f}), {counts}")
    return picture([chart], "\n".join(lines), f"Chart of gains against zero, with 95% intervals. {spoken(lines)}")
