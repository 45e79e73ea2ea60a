import pytest
from view_gallery import RUN

from groundup import GroundupError
from groundup.views import label_runs
from groundup.views.labels import LABELS

RUNS = [({"question": question, "expected": "", "evidence": ""}, RUN) for question in ("A?", "B?", "C?")]


def buttons(viewer):
    return {button.description: button for button in viewer.choices.children}


def test_labels_survive_a_restart_and_it_opens_at_the_first_run_with_none():
    viewer = label_runs(RUNS)
    viewer.entry.value = "  Old   Policy "
    assert LABELS.to_dict() == {}
    buttons(viewer)["old policy"].click()
    buttons(viewer)["right"].click()
    again = label_runs(RUNS)
    assert LABELS.to_dict() == {"A?": "old policy", "B?": "right"}
    assert list(buttons(again)) == ["right", "old policy"]
    assert "Run 3 of 3. You have labelled 2." in again.panel.value


def test_two_open_notebooks_keep_each_others_labels():
    one, other = label_runs(RUNS), label_runs(RUNS)
    one.label("first")
    other.next.click()
    other.label("second")
    other.label("third")
    assert LABELS.to_dict() == {"A?": "first", "B?": "second", "C?": "third"}
    assert "You have labelled them all" in other.panel.value


def test_a_long_name_is_refused_and_stays_in_the_box():
    viewer = label_runs(RUNS)
    viewer.entry.value = "x" * 61
    assert "Shorten it" in viewer.panel.value and viewer.entry.value and list(buttons(viewer)) == ["right"]


def test_no_runs_is_an_error():
    with pytest.raises(GroundupError, match="no runs"):
        label_runs([])
