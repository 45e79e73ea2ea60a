"""Plots of how far a chance can be believed, and of what a threshold on it buys."""

from collections.abc import Callable, Mapping, Sequence

from groundup.reference import Bin, CurvePoint, wilson_interval
from groundup.views.display import BLUE, GREY, ORANGE, Picture, new_figure, shorten, spoken
from groundup.views.explorers import Explorer, Slider


def plot_reliability(series: Mapping[str, Sequence[Bin]]) -> Picture:
    """Draw how often answers were right, with 95% intervals, against the chance that they were given."""
    figure, axes = new_figure(7.5, 3.8)
    axes.plot([0, 100], [0, 100], ":", color=GREY, label="perfectly calibrated")
    lines = ["Answers right, by the chance that they were given"]
    for (name, bins), style, colour in zip(series.items(), ("s--", "o-", "^-."), (ORANGE, BLUE, GREY)):
        said = [100 * chance for chance, _, _ in bins]
        axes.plot(said, [100 * right / total for _, right, total in bins], style, color=colour, label=shorten(name))
        for place, (chance, right, total) in zip(said, bins):
            ends = [100 * end for end in wilson_interval(right, total)]
            axes.plot([place, place], ends, color=colour, linewidth=1, marker="_")
            lines.append(f"  {name}, given {chance:.0%}: {right} of {total} right, {right / total:.0%}")
    axes.set(xlabel="the chance that was given (%)", ylabel="answers right (%)", xlim=(-2, 102), ylim=(-2, 102))
    axes.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1), handlelength=3)
    return Picture.of(figure, "\n".join(lines), f"Line chart against the diagonal, with intervals. {spoken(lines)}")


def explore_cost(curve: Sequence[CurvePoint], threshold_for: Callable[[float], float]) -> Explorer:
    """Draw risk against coverage, with a slider for the cost of a wrong answer, which sets the threshold."""

    def draw(cost: float) -> Picture:
        threshold = threshold_for(cost)
        figure, axes = new_figure(7.5, 3.4)
        axes.plot([100 * coverage for _, coverage, _ in curve], [100 * risk for *_, risk in curve], color=BLUE)
        reached = [(coverage, risk) for lowest, coverage, risk in curve if lowest >= threshold]
        coverage, risk = reached[-1] if reached else (0.0, 0.0)
        axes.plot(100 * coverage, 100 * risk, "o", color="black", clip_on=False)
        passing = f"{coverage:.0%} pass, and {risk:.0%} of those are wrong" if reached else "no answer passes"
        text = f"At a cost of {cost:g} the threshold is {threshold:.2f}: {passing}"
        axes.set_title(text, fontsize=10.5, loc="left", fontweight="bold")
        axes.set(xlabel="coverage: answers that pass (%)", ylabel="risk: wrong among those (%)", xlim=(0, 102))
        return Picture.of(figure, text, f"Line chart of risk against coverage, with a dot at the threshold. {text}.")

    return Explorer(draw, {"cost": Slider(3, 0, 20, 0.5)})
