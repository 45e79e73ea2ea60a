"""Plots of how far a chance can be believed, and of what a threshold on it buys."""

from collections.abc import Callable, Mapping, Sequence

from groundup.reference import Bin, CurvePoint
from groundup.views.chart import GUIDE, INK, SERIES, Axis, Chart, Style, picture
from groundup.views.curves import draw_rates
from groundup.views.display import BLUE, Picture, spoken
from groundup.views.explorers import Explorer, Slider


def plot_reliability(series: Mapping[str, Sequence[Bin]]) -> Picture:
    """Draw how often answers were right, with 95% intervals, against the chance that they were given."""
    chart = Chart(Axis(-2, 102, "the chance that was given (%)"), Axis(-2, 102, "answers right (%)"), (460, 280))
    chart.line([(0, 0), (100, 100)], GUIDE, "perfectly calibrated")
    lines = ["Answers right, by the chance that they were given"]
    for (name, bins), style in zip(series.items(), (SERIES[1], SERIES[0], SERIES[2])):
        draw_rates(chart, [(100 * chance, right, total) for chance, right, total in bins], style, name)
        lines += [f"  {name}, given {c:.0%}: {right} of {total} right, {right / total:.0%}" for c, right, total in bins]
    return picture([chart], "\n".join(lines), f"Line chart against the diagonal, with intervals. {spoken(lines)}")


def explore_cost(curve: Sequence[CurvePoint], threshold_for: Callable[[float], float]) -> Explorer:
    """Draw risk against coverage, with a slider for the cost of a wrong answer, which sets the threshold."""

    def draw(cost: float) -> Picture:
        threshold = threshold_for(cost)
        reached = [(coverage, risk) for lowest, coverage, risk in curve if lowest >= threshold]
        coverage, risk = reached[-1] if reached else (0.0, 0.0)
        passing = f"{coverage:.0%} pass, and {risk:.0%} of those are wrong" if reached else "no answer passes"
        text = f"At a cost of {cost:g} the threshold is {threshold:.2f}: {passing}"
        points = [(100 * coverage, 100 * risk) for _, coverage, risk in curve]
        y = Axis.around([0, *(risk for _, risk in points)], "risk: wrong among those (%)")
        chart = Chart(Axis(0, 102, "coverage: answers that pass (%)"), y, (620, 230), text)
        chart.line(points, Style(BLUE))
        chart.dots([(100 * coverage, 100 * risk)], Style(INK, "diamond"))
        return picture([chart], text, f"Line chart of risk against coverage, with a dot at the threshold. {text}.")

    return Explorer(draw, {"cost": Slider(3, 0, 20, 0.5)})
