"""Pictures of vectors and embeddings."""

from collections.abc import Mapping, Sequence
from itertools import combinations, cycle

import numpy as np

from groundup.models import embed
from groundup.views.chart import SERIES, Axis, Chart, Style, picture
from groundup.views.display import BLUE, ORANGE, Picture, shorten, spoken


def plot_arrows(vectors: Mapping[str, Sequence[float]], x_label: str, y_label: str) -> Picture:
    """Draw two-dimensional vectors as arrows from the origin."""
    across, up = np.max(list(vectors.values()), axis=0) * (1.3, 1.15)
    scale = min(440 / across, 290 / up)  # the same on both axes, so that angles are true
    chart = Chart(Axis(0, across, x_label), Axis(0, up, y_label), (across * scale, up * scale))
    for name, (x, y) in vectors.items():
        chart.arrow((0, 0), (x, y), BLUE)
        chart.label((x, y), shorten(name), (6, -6), "start")
    text = f"Arrows for {', '.join(vectors)}; across is {x_label}, up is {y_label}."
    tips = [f"{name} is {x:g} across and {y:g} up" for name, (x, y) in vectors.items()]
    return picture([chart], text, f"{text} {spoken(tips)}")


def plot_similarities(texts: Sequence[str]) -> Picture:
    """Draw a heat map of the dot product of every text with every other."""
    vectors = embed(texts).astype(float)
    scores = vectors @ vectors.T
    x = Axis(-0.5, len(texts) - 0.5, ticks={column: str(column + 1) for column in range(len(texts))})
    y = Axis.of_rows(f"{shorten(text, 52)} ({number})" for number, text in enumerate(texts, start=1))
    chart = Chart(x, y, (54 * len(texts), 42 * len(texts)))
    for (row, column), score in np.ndenumerate(scores):
        shade = (round(np.interp(score, (0, 1), ends)) for ends in ((247, 8), (251, 69), (255, 148)))
        chart.box((column - 0.5, row - 0.5), (column + 0.5, row + 0.5), "rgb({},{},{})".format(*shade))
        chart.label((column, row), f"{score:.2f}", ink="white" if score > 0.65 else "black")
    rows = [" ".join(f"{score:5.2f}" for score in row) + f"  {text}" for row, text in zip(scores, texts, strict=True)]
    pairs = sorted(combinations(range(len(texts)), 2), key=lambda pair: -scores[pair])
    closest = [f"{scores[a, b]:.2f} for '{shorten(texts[a])}' and '{shorten(texts[b])}'" for a, b in pairs[:3]]
    alt = f"Heat map of the similarity of {len(texts)} sentences, each with every other. The highest scores: "
    return picture([chart], "\n".join(["Heat map of similarities", *rows]), alt + spoken(closest))


def plot_map(texts: Sequence[str], questions: Sequence[str] = ()) -> Picture:
    """Flatten embeddings onto the two directions in which they differ most (principal components)."""
    vectors = embed([*texts, *questions]).astype(float)
    vectors -= vectors.mean(axis=0)
    points = vectors @ np.linalg.svd(vectors, full_matrices=False)[2][:2].T
    across, up = (Axis.around(side, "")._replace(ticks={}) for side in points.T)
    chart = Chart(across, up, (420, 360))
    for number, (text, (x, y)) in enumerate(zip([*texts, *questions], points, strict=True), start=1):
        style = SERIES[0] if number <= len(texts) else Style(ORANGE, "triangle")
        chart.dots([(x, y)], style, f"{number}. {shorten(text, 50)}")
        chart.label((x, y), str(number), (7, -8), "start")
    summary = f"A map of {len(texts)} sentences (circles) and {len(questions)} questions (triangles)."
    neighbours = [
        f"'{shorten(question)}' lies nearest to '{shorten(texts[_nearest(point, points[: len(texts)])])}'"
        for question, point in zip(questions if texts else (), points[len(texts) :])
    ]
    return picture([chart], summary, f"{summary} {spoken(neighbours)}")


def _nearest(point: np.ndarray, others: np.ndarray) -> int:
    return int(np.linalg.norm(others - point, axis=1).argmin())


def plot_training(pairs: Sequence[tuple[str, str]], moments: Mapping[str, Mapping[str, Sequence[float]]]) -> Picture:
    """Draw the directions of two-dimensional word vectors at several moments. The words of a pair share a marker."""
    charts, lines, axis = [], ["The cosine of each pair"], Axis(-1.3, 1.3, ticks={})
    for moment, vectors in moments.items():
        charts.append(chart := Chart(axis, axis, (280, 280), shorten(moment, 24)))
        units = {word: np.array(vector) / np.linalg.norm(vector) for word, vector in vectors.items()}
        for place, (pair, style) in enumerate(zip(pairs, cycle(SERIES))):
            for word, reach in zip(pair, (1.05, 0.6)):  # so that words which point one way can all be read
                x, y = reach * 0.8 ** (place % 3) * units[word]
                chart.line([(0, 0), (x, y)], style._replace(marker=""))
                chart.dots([(x, y)], style)
                chart.label((x, y), shorten(word, 12), (0, 14 if place % 3 == 2 else -13), ink=style.colour)
        lines.append(f"  {moment}: " + ", ".join(f"{a} and {b} {units[a] @ units[b]:z.2f}" for a, b in pairs))
    return picture(charts, "\n".join(lines), f"Plot of the directions of word vectors, as they train. {spoken(lines)}")
