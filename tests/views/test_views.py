import pytest
from IPython.core.formatters import DisplayFormatter

from groundup import Scripted, reference, use_model, views
from groundup.experiments import by_kind, try_five
from groundup.models.recordings import may_run_live
from groundup.reference import Answer, Run, Step, ToolCall
from groundup.views.explorers import WIDGET

MARKUP = "<img src=x onerror=alert(1)>"
RUN = Run(MARKUP, [Step(MARKUP, ToolCall("calculate", "1"), "first"), Step("last", Answer(MARKUP))], "answered")
RATINGS = {MARKUP: {"accuracy": 2, "clarity": 10}}

EXPLORERS = {
    "chunk_size": (lambda: views.explore_chunks(f"{MARKUP} word " * 40, reference.chunk_document), 20),
    "threshold": (lambda: views.explore_threshold([0.5, 0.7], [0.1], [0.6]), 0.65),
    "step": (lambda: views.explore_run(RUN), 2),
    "accuracy": (lambda: views.explore_weights(RATINGS, reference.weighted_score), 9),
}


@pytest.mark.parametrize("slider", EXPLORERS)
def test_a_slider_redraws_without_a_model_and_has_a_still_view(slider):
    make, value = EXPLORERS[slider]
    with use_model(Scripted([])) as model:
        explorer = make()
        before = explorer.panel.value
        explorer.controls[slider].value = value
    assert explorer.panel.value != before
    assert "Error" not in explorer.panel.value
    assert MARKUP not in explorer.panel.value
    assert model.calls == []
    bundle, _ = DisplayFormatter().format(explorer)
    assert {WIDGET, "text/plain"} < set(bundle)
    assert "Run the cell to get the sliders" in bundle.get("text/html", bundle.get("text/markdown"))


def test_the_still_view_of_a_run_has_every_step():
    assert "last" in views.explore_run(RUN)._repr_mimebundle_()["text/html"]


def test_an_impossible_slider_position_is_explained():
    explorer = views.explore_chunks("word " * 99, reference.chunk_document)
    explorer.controls["overlap"].value = 50
    assert "overlap is 50" in explorer.panel.value


def test_tables_escape_what_they_show():
    assert "<img" not in views.table([MARKUP], [[MARKUP]]).html + views.show_run(RUN).html


def test_a_plot_states_its_figures_in_text():
    assert "$a$: 3 of 4, 75% (30% to 95%)" in views.plot_rates({"$a$": [True, True, True, False]}, "Right").text


def test_by_kind():
    items = [{"kind": kind} for kind in "aab"]
    assert by_kind(items, {"x": [True, False, True]}).text == "kind | x\na | 1 of 2\nb | 1 of 1\nall | 2 of 3"


def test_a_trial_that_cannot_replay_gives_an_estimate_and_waits(capsys):
    assert try_five(lambda question: reference.ask_alone(question + " Please?"), calls_each=3) is None
    assert "15 calls: roughly 2 minutes" in capsys.readouterr().err


def test_a_trial_goes_ahead_while_a_lesson_is_recorded(monkeypatch):
    monkeypatch.setenv("GROUNDUP_REPLAY", "on")
    assert "live: False" in try_five(lambda question: f"live: {may_run_live()}").text
    monkeypatch.setenv("GROUNDUP_RECORDING", "yes")
    assert "live: True" in try_five(lambda question: f"live: {may_run_live()}").text


def test_a_trend_leaves_out_a_run_that_was_cut_short():
    runs = [{"label": "a", "correct": 1, "total": 2}, {"label": "b", "correct": 1, "total": 1, "complete": False}]
    assert views.plot_trend(runs).text == "The trend\n  a: 1 of 2, 50% (9% to 91%)"
    assert views.plot_trend([]).text == "The trend"
