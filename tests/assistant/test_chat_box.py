import asyncio

import pytest
from asking import said

from groundup import GroundupError, Scripted, use_model
from groundup.assistant import Assistant
from groundup.checks.toys import make_docs
from groundup.models import hub
from groundup.models.hub import consent
from groundup.models.remote import spending
from groundup.models.replay import tally
from groundup.state.notices import warn
from groundup.state.questions import unattended
from groundup.views import chat_box


@pytest.fixture
def box(toys):
    assistant = Assistant(make_docs("A cat <img src=x> costs $7."))
    with use_model(Scripted([said("<b>$7</b>", "costs $7"), said("It is $7.", "costs $7")])):
        yield chat_box(assistant.ask, "What does a <i>cat</i> cost?")


def test_the_still_view_has_the_answer_its_source_and_its_trace_as_text(box):
    html = box._repr_mimebundle_()["text/html"]
    assert all(text in html for text in ("&lt;i&gt;cat", "&lt;img src=x&gt;", "Verdict: "))
    assert not any(tag in html for tag in ("<img", "<i>cat", "<b>$"))


def enter(box, text):
    async def as_the_browser_does():
        box.entry._handle_custom_msg({"event": "submit"}, [])
        box.entry.value = text

    asyncio.run(as_the_browser_does())


def test_clicking_away_sends_nothing(box):
    box.entry.value = "And a kit"
    assert "And a kit" not in box.panel.value


def test_a_question_is_answered_and_an_error_is_shown(box):
    enter(box, "And a kitten?")
    assert "And a kitten?" in box.panel.value
    assert "It is " in box.panel.value
    enter(box, "x" * 4001)
    assert "the limit is 4,000" in box.panel.value
    assert (box.entry.value, box.entry.disabled) == ("", False)


def test_a_widget_never_waits_for_an_answer_about_a_download(monkeypatch):
    monkeypatch.setattr(consent, "kernel", lambda: True)
    monkeypatch.setattr("builtins.input", lambda prompt: pytest.fail("it asked"))
    with unattended(), pytest.raises(GroundupError, match="ordinary cell"):
        hub.fetch("not/on-this-machine")


def test_each_turn_reports_its_own_calls_in_the_order_that_it_was_asked(box, capsys):
    meter = spending.Meter()

    def paying(question):
        for _ in question.split():
            meter.reserve()
            meter.record(5, 1)
            tally.count("tiny", "live")
        warn("It was cut short.")
        raise GroundupError("No answer.")

    box._ask = paying
    enter(box, "Second question?")
    enter(box, "Third?")
    expected = ["cat", "Second question?", "Warning: It was cut", "Paid calls so far: 2", "2 replies live from tiny"]
    expected += ["Third?", "Paid calls so far: 3", "1 reply live from tiny"]
    places = [box.panel.value.index(text) for text in expected]
    assert places == sorted(places)
    assert capsys.readouterr().err == ""
