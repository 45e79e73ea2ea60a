"""Read an agent's runs one at a time, and give each a label that is kept."""

from collections.abc import Sequence
from typing import Any

from groundup.reference import Question, Run
from groundup.state.errors import GroundupError
from groundup.state.store import KeyValueStore
from groundup.views.display import Markup, safe
from groundup.views.tables import show_steps
from groundup.views.widgets import framed, with_still_view

LABELS = KeyValueStore("labels")  # a question: what the learner called its run
RIGHT = "right"
LONGEST = 60  # characters, so that a label fits on its button


class Labeller:
    """The labels are read afresh for every view, so two open notebooks cannot undo each other's work."""

    def __init__(self, runs: Sequence[tuple[Question, Run]]) -> None:
        import ipywidgets

        self._runs, self.still, self.place = runs, _show(*runs[0]), 0
        self.back, self.next = (
            ipywidgets.Button(description=name, layout={"width": "6em"}) for name in ("Back", "Next")
        )
        self.back.on_click(lambda _: self.go_to(self.place - 1))
        self.next.on_click(lambda _: self.go_to(self.place + 1))
        self.entry = ipywidgets.Text(placeholder="Name a new kind of failure", continuous_update=False)
        self.entry.observe(lambda change: self._add(change.new), names="value")
        self.choices = ipywidgets.HBox(layout={"flex_flow": "row wrap"})
        self.panel = ipywidgets.HTML()
        # The controls come first, where a longer run cannot move them from under the pointer.
        self.box = ipywidgets.VBox([ipywidgets.HBox([self.back, self.next, self.entry]), self.choices, self.panel])
        self._buttons: dict[str, Any] = {}
        self.go_to(next((place for place, label in enumerate(self._labels()) if not label), 0))

    def label(self, name: str) -> None:
        """Save a label for the run that is shown, and go on to the next."""
        try:
            LABELS.put(self._runs[self.place][0]["question"], name)
            self.go_to(self.place + 1)
        except GroundupError as error:  # an error in a widget's callback would go unseen
            self.panel.value = framed(f"<p>{safe(error)}</p>")

    def _add(self, text: str) -> None:
        """A click elsewhere sends the text too, so typing only makes a button, and labels nothing."""
        name = " ".join(text.lower().split())
        if len(name) > LONGEST:
            self.go_to(self.place, f"That name has {len(name)} characters. Shorten it to {LONGEST}.")
        elif name:
            self._button(name)
            self.entry.value = ""
            self.go_to(self.place, "Now click your new label.")

    def go_to(self, place: int, remark: str = "") -> None:
        labels, last = self._labels(), len(self._runs) - 1
        self.place = max(0, min(place, last))
        self.back.disabled, self.next.disabled = self.place == 0, self.place == last
        own = labels[self.place]
        for name in filter(None, [RIGHT, *labels, *self._buttons]):
            self._button(name).icon = "check" if name == own else ""
        self.choices.children = list(self._buttons.values())
        done = sum(map(bool, labels))
        advice = f"Your label: {own}." if own else "Click a label. To make a new one, type it and press Enter."
        counts = f"Run {self.place + 1} of {last + 1}. You have labelled {'them all' if all(labels) else done}."
        heading = f"<p><b>{counts}</b> {safe(remark or advice)}</p>"
        self.panel.value = framed(heading + _show(*self._runs[self.place]).html)

    def _labels(self) -> list[str]:
        saved = LABELS.to_dict()
        return [saved.get(item["question"], "") for item, _ in self._runs]

    def _button(self, name: str) -> Any:
        import ipywidgets

        if name not in self._buttons:
            self._buttons[name] = ipywidgets.Button(description=name, layout={"width": "auto"})
            self._buttons[name].on_click(lambda _: self.label(name))
        return self._buttons[name]

    def _repr_mimebundle_(self, **_: Any) -> Any:
        return with_still_view(self.box, self.still, "A still view of the first run. Run the cell to label them all.")


def _show(item: Question, run: Run) -> Markup:
    key = f"{item['expected']}, since the handbook says: {item['evidence']}" if item["expected"] else "a refusal"
    lines, steps = [f"Question: {item['question']}", f"Expected: {key}"], show_steps(run.steps)
    return Markup(f"<p>{'<br>'.join(map(safe, lines))}</p>{steps.html}", "\n".join([*lines, steps.text]))


def label_runs(runs: Sequence[tuple[Question, Run]]) -> Labeller:
    """Go through some runs, each with its question, and label them. It opens at the first that has no label."""
    if not runs:
        raise GroundupError("There are no runs to label. Give a list of (question, run) pairs.")
    return Labeller(runs)
