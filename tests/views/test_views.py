from itertools import product

import numpy as np
import pytest
from IPython.core.formatters import DisplayFormatter

from groundup import Scripted, reference, use_model, views
from groundup.experiments import by_kind, try_five
from groundup.experiments.lesson02 import first_places
from groundup.models import keeping_prompts
from groundup.models.replay.recordings import may_run_live
from groundup.reference import Answer, Run, Step, ToolCall, Verdict
from groundup.views.widgets import WIDGET

MARKUP = "<img src=x onerror=alert(1)>"
RUN = Run(MARKUP, [Step(MARKUP, ToolCall("calculate", "1"), "first"), Step("last", Answer(MARKUP))], "answered")
RATINGS = {MARKUP: {"accuracy": 2, "clarity": 10}}

EXPLORERS = {
    "chunk_size": (lambda: views.explore_chunks(f"{MARKUP} word " * 40, reference.chunk_document), 20),
    "threshold": (lambda: views.explore_threshold([0.5, 0.7], [0.1], [0.6]), 0.65),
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


def test_the_trace_starts_before_step_1_and_shows_what_each_step_was_sent():
    with use_model(Scripted(["TOOL: calculate\nINPUT: 6 * 7", "ANSWER: Forty-two"])), keeping_prompts() as prompts:
        run = reference.run_agent("Which number?", examples=[])
    viewer = views.explore_run(run, prompts)
    assert viewer.back.disabled and "6 * 7" not in viewer.panel.value
    viewer.show_prompt.value = True
    viewer.next.click()
    assert "Which number?" in viewer.panel.value and "RESULT: 42" not in viewer.panel.value
    for _ in range(3):
        viewer.next.click()
    assert viewer.next.disabled and views.show_messages(prompts[1]).html in viewer.panel.value
    assert "RESULT: 42" in viewer.panel.value
    viewer.back.click()
    assert "Step 1 of 2" in viewer.panel.value and "Forty-two" not in viewer.panel.value
    unmatched = views.explore_run(run, prompts[:1])
    unmatched.show_prompt.value = True
    assert "cannot be matched" in unmatched.panel.value


@pytest.mark.parametrize(
    "make", [*(make for make, _ in EXPLORERS.values()), lambda: views.explore_bm25(reference.saturate, first_places)]
)
def test_no_slider_can_reach_a_setting_that_raises(make):
    explorer = make()
    controls = list(explorer.controls.values())
    for corner in product(*((control.min, control.max) for control in controls)):
        for order in (1, -1):
            for control, value in list(zip(controls, corner))[::order]:
                control.value = value
                assert "Error" not in explorer.panel.value


def test_a_table_shows_values_and_not_their_types():
    assert (
        views.table(["a", "b"], [[np.float32(0.5), Verdict(5, ["Too long."])]]).text
        == "a | b\n0.50 | score 5\nToo long."
    )


def test_a_heading_may_be_a_number():
    assert views.table(["turn", 1], [["a", 2]]).text == "turn | 1\na | 2"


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
