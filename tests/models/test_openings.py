"""A fixed opening is read once, and later processes take its state from the disk. The 135M model stands in."""

import pytest

from groundup.models import chat_text
from groundup.models.chat_template import opening_text
from groundup.models.hub import model_files
from groundup.models.local import llama_cpp, openings
from groundup.models.request import Request
from groundup.reference import worked_prompt

CAPITALS = "Name the capital.", [("Spain", "Madrid"), ("Italy", "Rome"), ("Japan", "Tokyo")]
COLOURS = "Name the colour.", [("Grass", "Green"), ("Snow", "White"), ("Coal", "Black")]
OPENINGS = [worked_prompt(*role, "")[:-1] for role in (CAPITALS, COLOURS)]


@pytest.fixture
def start(small_gguf, monkeypatch):
    """Start the engine, as a new command does. Asking it gives the reply, and how many tokens it had to read."""
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    monkeypatch.setenv("http_proxy", "http://127.0.0.1:1")

    def new_engine():
        model, counts = llama_cpp.GgufModel(str(small_gguf)), []
        model.name, stream = model_files.DEFAULT_CHAT_MODEL, model._stream

        def counted(handle, body):
            chunks = list(stream(handle, body))
            counts.append(chunks[-1]["timings"]["prompt_n"])
            yield from chunks

        def ask(role, text):
            counts.clear()
            with openings.keeping_openings(OPENINGS):
                return model.complete(Request("small", worked_prompt(*role, text), 3)).text, sum(counts)

        model._stream = counted
        return ask

    return new_engine


def test_an_opening_begins_its_prompts():
    assert chat_text(worked_prompt(*CAPITALS, "France")).startswith(opening_text(OPENINGS[0]) + "France")


def test_the_next_command_reads_only_the_question_and_loses_nothing_between_roles(start):
    turns = [(CAPITALS, "France"), (COLOURS, "Milk"), (CAPITALS, "Germany")]
    first, second = ([ask(*turn) for turn in turns] for ask in (start(), start()))
    assert [reply for reply, _ in second] == [reply for reply, _ in first]
    assert min(read for _, read in first[:2]) > 60 and max(read for _, read in second) < 25


def test_only_a_named_opening_is_kept_and_never_what_followed_it(start):
    ask = start()
    ask(("A private note.", []), "France")
    assert not openings.STATES.path.exists()
    ask(CAPITALS, "France")
    kept = openings.STATES.to_dict()
    openings.STATES.clear()
    start()(CAPITALS, "A question that is much longer than that one was, and private.")
    assert len(kept) == 1 and list(map(len, openings.STATES.to_dict().values())) == list(map(len, kept.values()))


@pytest.mark.parametrize("fault", ["cut short", "another engine"])
def test_a_state_that_cannot_be_used_costs_only_time(start, monkeypatch, fault):
    reply, read = start()(CAPITALS, "France")
    if fault == "cut short":
        openings.STATES.path.write_bytes(openings.STATES.path.read_bytes()[:100_000])
    else:
        monkeypatch.setattr(openings, "version", lambda _: "0")
    assert start()(CAPITALS, "France") == (reply, read)
