"""Views with sliders. None of them calls a model, and each falls back to a still view without a front end."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from groundup.views.chart import INK, SERIES, Axis, Chart, Style, picture
from groundup.views.display import BLUE, Markup, Picture, View, safe
from groundup.views.tables import table
from groundup.views.widgets import framed, with_still_view

Settings = dict[str, Any]


class Slider(NamedTuple):
    value: float
    low: float
    high: float
    step: float = 1


class Explorer:
    """Redraws a view whenever a slider moves.

    `limit` takes the settings, and returns any that must change for the whole to make sense. Their sliders follow.
    """

    def __init__(
        self, draw: Callable[..., View], sliders: dict[str, Slider], limit: Callable[..., Settings] = dict
    ) -> None:
        import ipywidgets

        self.draw, self._limit = draw, limit
        self.controls = {
            name: (ipywidgets.IntSlider if isinstance(step, int) else ipywidgets.FloatSlider)(
                value=value,
                min=low,
                max=high,
                step=step,
                description=safe(name.replace("_", " ")),
                description_allow_html=True,
                continuous_update=False,
                style={"description_width": "8em", "handle_color": BLUE},
                layout={"width": "32em"},
            )
            for name, (value, low, high, step) in sliders.items()
        }
        self.still = draw(**self._settings())
        settings = ", ".join(f"{name.replace('_', ' ')} {slider.value:g}" for name, slider in sliders.items())
        self._caption = f"A still view, with {settings}. Run the cell to get the sliders."
        self.panel = ipywidgets.HTML(framed(self.still.html))
        for control in self.controls.values():
            control.observe(self._redraw, names="value")
        self.box = ipywidgets.VBox([*self.controls.values(), self.panel])

    def _settings(self) -> Settings:
        return {name: control.value for name, control in self.controls.items()}

    def _redraw(self, _change: object) -> None:
        for name, value in self._limit(**self._settings()).items():
            self.controls[name].value = value
        try:
            self.panel.value = framed(self.draw(**self._settings()).html)
        except Exception as error:  # a learner's function may be behind the view, and a callback has no output
            self.panel.value = framed(f"<p>{safe(f'{type(error).__name__}: {error}')}</p>")

    def _repr_mimebundle_(self, **_: Any) -> Any:
        return with_still_view(self.box, self.still, self._caption)


def explore_chunks(text: str, chunker: Callable[[str, int, int], list[str]]) -> Explorer:
    """Mark a text by chunk, with sliders for size and overlap. Chunks are numbered, and shared words underlined."""
    words = text.split()

    def draw(chunk_size: int, overlap: int) -> Markup:
        chunks = chunker(text, chunk_size, overlap)
        owners: list[list[int]] = [[] for _ in words]
        for number, chunk in enumerate(chunks):
            start = number * (chunk_size - overlap)
            for place in owners[start : start + len(chunk.split())]:
                place.append(number)
        spans: list[tuple[list[int], list[str]]] = []
        for word, numbers in zip(words, owners, strict=True):
            if not spans or spans[-1][0] != numbers:
                spans.append((numbers, []))
            spans[-1][1].append(word)
        before = [[], *(numbers for numbers, _ in spans)]
        body = " ".join(_stretch(run, numbers, earlier) for (numbers, run), earlier in zip(spans, before))
        count = "1 chunk holds" if len(chunks) == 1 else f"{len(chunks)} chunks hold"
        summary = f"{count} {sum(len(c.split()) for c in chunks)} words; the text has {len(words)}."
        return Markup(f'<p><b>{summary}</b></p><p style="line-height:1.8">{body}</p>', summary)

    def limit(chunk_size: int, overlap: int) -> Settings:
        return {"overlap": min(overlap, chunk_size - 5)}

    return Explorer(draw, {"chunk_size": Slider(40, 10, 200, 5), "overlap": Slider(10, 0, 50, 5)}, limit)


def _stretch(words: list[str], numbers: list[int], earlier: list[int]) -> str:
    """Return words that share the same chunks, after the number of each chunk that begins there."""
    badge = f"background-color:{BLUE};color:white;padding:0 0.4em;border-radius:3px"
    begun = "".join(f'<b style="{badge}">{number}</b>&nbsp;' for number in numbers if number not in earlier)
    # The tints are see-through, so that the theme's own text colour stays readable.
    tint = ("rgba(0,140,230,0.22)", "rgba(230,159,0,0.25)")[numbers[0] % 2] if len(numbers) == 1 else "transparent"
    line = "underline" if len(numbers) > 1 else "none"
    return f'{begun}<span style="background-color:{tint};text-decoration:{line}">{safe(" ".join(words))}</span>'


def explore_threshold(answerable: Sequence[float], off_topic: Sequence[float], near_miss: Sequence[float]) -> Explorer:
    """Show each question's best score, and what a gate lets through, with a slider for the threshold."""
    groups = {"answerable": np.array(answerable), "off-topic": np.array(off_topic), "near-miss": np.array(near_miss)}
    unanswerable = np.array([*off_topic, *near_miss])

    def trade_off(threshold: float) -> tuple[float, float]:
        return 100 * (unanswerable >= threshold).mean(), 100 * (groups["answerable"] >= threshold).mean()

    def draw(threshold: float) -> Picture:
        labels = [f"{name}: {(s >= threshold).sum()} of {len(s)} pass" for name, s in groups.items()]
        rows = Axis.of_rows(labels)
        spread = Chart(Axis(0, 1, "score of the best passage"), rows, (320, 250))
        for row, (scores, style) in enumerate(zip(groups.values(), SERIES, strict=True)):
            spread.dots([(max(0, score), row + (n % 5 - 2) * 0.09) for n, score in enumerate(scores)], style)
        spread.line([(threshold, rows.low), (threshold, rows.high)], Style(INK))
        spread.label((threshold, rows.high), f"threshold {threshold:.2f}", (0, -12))
        x, y = "error: unanswerable let through (%)", "coverage: answerable let through (%)"
        curve = Chart(Axis(-4, 104, x), Axis(-4, 104, y), (250, 250))
        curve.line([trade_off(each / 200) for each in range(201)], Style(BLUE))
        curve.dots([trade_off(threshold)], Style(INK, "diamond"))
        curve.label(trade_off(threshold), "this threshold", (10, 16), "start")
        text = f"At a threshold of {threshold:.2f}, " + "; ".join(labels)
        alt = "Dot plot of best scores by kind of question, cut by the threshold, beside a curve of coverage and error."
        return picture([spread, curve], text, f"{alt} {text}.")

    return Explorer(draw, {"threshold": Slider(0.35, 0, 1, 0.01)})


def explore_weights(ratings: dict[str, dict[str, float]], combine: Callable[..., tuple[float, str]]) -> Explorer:
    """Show the weighted score of several rated answers, with a slider for each aspect's weight."""
    aspects = list(next(iter(ratings.values())))

    def draw(**weights: float) -> Markup:
        rows = []
        for name, scores in ratings.items():
            score, weakest = combine(scores, weights)
            marks = [f"{scores[aspect]:g}" for aspect in aspects]
            rows.append([name, *marks, float(score), weakest, "pass" if score >= 8 else "fail"])
        return table(["answer", *aspects, "weighted", "weakest", "result"], rows)

    def limit(**weights: float) -> Settings:
        return {} if any(weights.values()) else dict.fromkeys(aspects, 1)  # no weight at all is no preference

    return Explorer(draw, dict.fromkeys(aspects, Slider(1, 0, 10)), limit)


def explore_bm25(saturate: Callable[..., float], first_places: Callable[..., tuple[int, int]]) -> Explorer:
    """Show the credit that mentions earn, and the search's score, with sliders for BM25's two settings."""

    def draw(k1: float, b: float) -> Markup:
        rows = [[count, *(float(saturate(count, length, k1, b)) for length in (0.5, 1, 3))] for count in (1, 2, 5, 50)]
        credit = table(["mentions", "short document", "average document", "long document"], rows)
        score = "The right document comes first for {} of {} dev questions.".format(*first_places(k1, b))
        return Markup(f"{credit.html}<p>{score}</p>", f"{credit.text}\n{score}")

    return Explorer(draw, {"k1": Slider(1.5, 0, 5, 0.25), "b": Slider(0.75, 0, 1, 0.05)})
