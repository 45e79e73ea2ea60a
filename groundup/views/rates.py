"""Plots of how often something was right, with intervals."""

from collections.abc import Mapping, Sequence
from typing import Any

from groundup.reference import Difference, wilson_interval
from groundup.views.display import BLUE, GREY, Picture, new_figure, shorten, spoken

Marks = Mapping[str, Sequence[bool]]  # for each system, which questions it got right


def plot_rates(marks: Marks, title: str) -> Picture:
    """Draw a bar for each system's share of right answers, with its 95% interval."""
    return plot_panels({title: marks})


def plot_panels(panels: Mapping[str, Marks]) -> Picture:
    rows = max(map(len, panels.values()))
    figure, _ = new_figure(4 + 3 * len(panels), 1.05 + 0.36 * rows, len(panels))
    lines = []
    for axes, (title, marks) in zip(figure.axes, panels.items(), strict=True):
        lines += [title, *_bars(axes, marks)]
        axes.set_title(shorten(title, 80), fontsize=10.5, loc="left", fontweight="bold")
        axes.set_ylim(rows - 0.4, -0.6)
    return Picture.of(figure, "\n".join(lines), f"Bar chart, with 95% intervals. {spoken(lines)}")


def plot_differences(differences: Mapping[str, Difference], title: str) -> Picture:
    """Draw each gain, in points, with its 95% interval and the counts behind it."""
    figure, axes = new_figure(8, 1.3 + 0.38 * len(differences))
    lines = [title]
    for row, (name, (fixed, broken, gain, low, high)) in enumerate(differences.items()):
        axes.plot([100 * low, 100 * high], [row, row], color=BLUE)
        axes.plot(100 * gain, row, "o", color=BLUE)
        counts = f"{fixed} fixed, {broken} broken"
        axes.text(1.02, row, counts, transform=axes.get_yaxis_transform(), va="center", fontsize=9)
        lines.append(f"  {name}: {100 * gain:+.0f} points ({100 * low:+.0f} to {100 * high:+.0f}), {counts}")
    axes.axvline(0, color=GREY, linestyle="--", linewidth=1)
    axes.set_yticks(range(len(differences)), map(shorten, differences))
    axes.set(ylim=(len(differences) - 0.4, -0.6), xlabel="change in right answers, in percentage points")
    axes.set_title(shorten(title, 80), fontsize=10.5, loc="left", fontweight="bold")
    return Picture.of(figure, "\n".join(lines), f"Chart of gains against zero, with 95% intervals. {spoken(lines)}")


def _bars(axes: Any, marks: Marks) -> list[str]:
    lines = []
    for row, (name, results) in enumerate(marks.items()):
        right, total = sum(results), len(results)
        low, high = wilson_interval(right, total)
        share = right / total if total else 0.0
        axes.barh(row, 100 * share, height=0.62, color="#9ccbe8")
        axes.plot([100 * low, 100 * high], [row, row], color="#1f2933", marker="|", linewidth=1.2)
        axes.text(103, row, f"{right} of {total}", va="center", fontsize=9)
        lines.append(f"  {name}: {right} of {total}, {share:.0%} ({low:.0%} to {high:.0%})")
    axes.set_yticks(range(len(marks)), map(shorten, marks))
    axes.set_xticks(range(0, 101, 25), [f"{tick}%" for tick in range(0, 101, 25)])
    axes.set_xlim(0, 122)
    axes.spines["bottom"].set_bounds(0, 100)
    return lines
