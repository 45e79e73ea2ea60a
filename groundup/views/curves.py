"""Plots of a trade-off, of scores as they arrive, and of rates over time."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from groundup.reference import Verdict, wilson_interval
from groundup.state.notices import kernel
from groundup.views.chart import GUIDE, SERIES, Axis, Chart, Style, picture
from groundup.views.display import Picture, shorten, spoken

Evaluate = Callable[[Any, Any], Verdict | None]


def plot_sweep(series: Mapping[str, Mapping[int, tuple[float, float]]]) -> Picture:
    """Draw evidence found against words sent. Each series maps a chunk size to (words, share found)."""
    everything = [point for points in series.values() for point in points.values()]
    chart = Chart(
        Axis.around((words for words, _ in everything), "words sent with each question (labels are chunk sizes)"),
        Axis.around((100 * found for _, found in everything), "evidence in the top 3 (%)"),
    )
    lines = ["Evidence found against words sent"]
    for (name, points), style, shift in zip(series.items(), SERIES, (14, -14, 14)):
        chart.line([(words, 100 * found) for words, found in points.values()], style, name)
        for size, (words, found) in points.items():
            chart.label((words, 100 * found), str(size), (0, shift), ink=style.colour)
            lines.append(f"  {name}, size {size}: {found:.0%} found, {words:.0f} words sent")
    return picture([chart], "\n".join(lines), f"Line chart, with a point for each chunk size. {spoken(lines)}")


def plot_scores(scores: Sequence[float | None], threshold: float = 8) -> Picture:
    """Draw the score of each attempt, against the pass mark."""
    last = max(3, len(scores))
    x = Axis(0.7, last + 0.3, "attempt", {attempt: str(attempt) for attempt in range(1, last + 1)})
    chart = Chart(x, Axis(-0.6, 10.8, "score"), (300, 150))
    chart.line([(x.low, threshold), (x.high, threshold)], GUIDE)
    chart.label((x.high, threshold), "pass mark", (8, 0), "start")
    chart.line([(attempt, score) for attempt, score in enumerate(scores, start=1) if score is not None], SERIES[0])
    text = "Scores by attempt: " + ", ".join("none" if score is None else f"{score:g}" for score in scores)
    return picture([chart], text, f"Line chart. {text}. The pass mark is {threshold:g}.")


def plotted(evaluate: Evaluate, threshold: float = 8) -> Evaluate:
    """Return an evaluator that does the same, and adds each score to a plot as it arrives."""
    scores: list[float | None] = []
    handles: list[Any] = []

    def evaluate_and_plot(task: Any, answer: Any) -> Verdict | None:
        verdict = evaluate(task, answer)
        scores.append(verdict.score if verdict else None)
        if kernel():
            from IPython.display import display

            # The picture alone: nbval ignores updates, so it would compare the first text with the last.
            bundle, metadata = plot_scores(scores, threshold)._repr_mimebundle_()
            del bundle["text/plain"]
            if handles:
                handles[0].update(bundle, raw=True, metadata=metadata)
            else:
                handles.append(display(bundle, raw=True, metadata=metadata, display_id=True))
        return verdict

    return evaluate_and_plot


def plot_learning(curves: Mapping[str, Mapping[int, Sequence[bool]]], title: str) -> Picture:
    """Draw rates against the number of tasks studied, with 95% intervals. Each series maps that number to marks."""
    ticks: dict[float, str] = {studied: str(studied) for points in curves.values() for studied in points}
    x = Axis.around(ticks, "tasks studied before the restart")._replace(ticks=ticks)
    chart, lines = Chart(x, Axis(-2, 102, "rate (%), with its 95% interval"), (480, 270), title), [title]
    for place, ((name, points), style) in enumerate(zip(curves.items(), reversed(SERIES))):
        # Set the series a little apart, so that their intervals do not hide one another.
        counts = [(studied + 0.15 * (place - 1), sum(marks), len(marks)) for studied, marks in points.items()]
        draw_rates(chart, counts, style, name)
        lines += [f"  {name}, after {studied}: {_rate(*count[1:])}" for studied, count in zip(points, counts)]
    return picture([chart], "\n".join(lines), f"Line chart against tasks studied, with intervals. {spoken(lines)}")


def plot_trend(runs: Sequence[Mapping[str, Any]]) -> Picture:
    """Draw the score of each run in a log, with its 95% interval. A run that was cut short is left out."""
    whole = [run for run in runs if run.get("complete", True) and run["total"]]
    labels = [str(run.get("label") or run.get("time", "")[:10]) for run in whole]
    counts = [(run["correct"], run["total"]) for run in whole]
    step = (len(whole) + 3) // 4 or 1
    ticks: dict[float, str] = {place: shorten(labels[place], 24) for place in range(0, len(whole), step)}
    chart = Chart(Axis(-0.5, max(1, len(whole)) - 0.5, "run", ticks), Axis(-2, 102, "questions right (%)"), (620, 230))
    draw_rates(chart, [(place, *count) for place, count in enumerate(counts)], SERIES[0])
    lines = [f"  {label}: {_rate(*count)}" for label, count in zip(labels, counts)]
    alt = f"Line chart of the questions right in each run, with intervals. {spoken(lines) or 'There are no runs.'}"
    return picture([chart], "\n".join(["The trend", *lines]), alt)


def draw_rates(chart: Chart, counts: Sequence[tuple[float, int, int]], style: Style, name: str = "") -> None:
    """Draw a line through some (place, right, total), with the 95% interval of each."""
    chart.line([(place, 100 * right / total) for place, right, total in counts], style, name)
    for place, right, total in counts:
        low, high = wilson_interval(right, total)
        chart.interval((place, 100 * low), (place, 100 * high), style.colour)


def _rate(right: int, total: int) -> str:
    low, high = wilson_interval(right, total)
    return f"{right} of {total}, {right / total:.0%} ({low:.0%} to {high:.0%})"
