import pytest

from groundup import GroundupError
from groundup.experiments import try_edit, wrong_replies


@pytest.mark.parametrize(
    ("prompt", "edits"),
    [
        ("grounding", [{"quote": False}, {"refuse": False}, {"examples": True}]),
        ("protocol", [{"insist": False}, {"plan": False}]),
        ("judge", [{"examples": False}, {"quote": True}]),
        ("reflector", [{"action": False}, {"examples": False}, {"exact": True}]),
    ],
)
def test_each_edit_that_a_lesson_offers_replays_and_they_differ(prompt, edits, replay_only):
    assert "Wrong: 0" not in wrong_replies(prompt).text
    assert len({try_edit(prompt, **edit).text.splitlines()[-1] for edit in edits}) > 1


@pytest.mark.parametrize(
    ("prompt", "edit", "words"),
    [
        ("judges", {}, "Choose from: grounding"),
        ("judge", {"plan": True}, "Set one of quote, examples"),
        ("judge", {"quote": "False"}, "True or False"),
        ("reflector", {"exact": True, "action": False}, "one at a time"),
    ],
)
def test_a_mistake_is_named(prompt, edit, words):
    with pytest.raises(GroundupError, match=words):
        try_edit(prompt, **edit)
