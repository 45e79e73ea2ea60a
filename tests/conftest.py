import os
import signal

import pytest
from hypothesis import settings

from groundup import set_today
from groundup.checks.toys import toy_vector
from groundup.models.embedder import use_embedder

signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell starts a background job with Ctrl-C ignored
settings.register_profile("seeded", derandomize=True, max_examples=150, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_make_parametrize_id(val, argname):
    """pytest puts a test's name in an environment variable, and Windows limits one to 32,767 characters."""
    if isinstance(val, str | bytes) and len(val) > 500:
        return f"{argname} of length {len(val)}"


@pytest.fixture(autouse=True)
def fresh_state(tmp_path_factory, monkeypatch):
    """No test sees the settings or the state of whoever runs it."""
    for name in [name for name in os.environ if name.startswith("GROUNDUP_") and name != "GROUNDUP_DEVICE"]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("GROUNDUP_HOME", str(tmp_path_factory.mktemp("home")))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("user")))
    monkeypatch.chdir(tmp_path_factory.mktemp("cwd"))
    yield
    set_today(None)


@pytest.fixture
def toy_embedder():
    with use_embedder(toy_vector):
        yield


@pytest.fixture
def replay_only(monkeypatch):
    monkeypatch.setenv("GROUNDUP_REPLAY", "only")


@pytest.fixture
def sure(monkeypatch):
    """The agent's gate passes any answer that has a source, and asks no judge. test_gate.py has the real one."""
    monkeypatch.setattr("groundup.reference.lesson15.confidence_in", lambda question, run: 0.99)
