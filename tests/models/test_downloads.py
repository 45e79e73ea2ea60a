import re
import subprocess
import sys

import pytest

from groundup import GroundupError
from groundup.experiments import try_five
from groundup.experiments.prompts import score_prompt
from groundup.models import hub
from groundup.models.hub import consent, model_files


@pytest.fixture
def downloads(monkeypatch, tmp_path):
    """A notebook with no model on disk. Yields the downloads that are started."""
    started = []
    monkeypatch.setattr(consent, "kernel", lambda: True)
    monkeypatch.setattr(consent, "_answers", {})
    monkeypatch.setattr(hub, "on_disk", lambda name: None)
    monkeypatch.setattr(
        "huggingface_hub.snapshot_download", lambda name, revision, **_: started.append((name, revision)) or tmp_path
    )
    return started


def replying(monkeypatch, reply):
    asked = []
    monkeypatch.setattr("builtins.input", lambda prompt: asked.append(prompt) or reply)
    return asked


def test_a_yes_downloads_the_pinned_revision_and_is_not_asked_for_again(monkeypatch, downloads):
    asked = replying(monkeypatch, "y")
    hub.require_consent(model_files.SOURCE_MODEL)
    hub.fetch(model_files.SOURCE_MODEL)
    assert downloads == [(model_files.SOURCE_MODEL, model_files.REVISIONS[model_files.SOURCE_MODEL])]
    assert len(asked) == 1
    assert "6.2 GB" in asked[0]


@pytest.mark.parametrize("reply", ["", "no"])
def test_a_no_is_asked_for_once_and_can_be_taken_back(monkeypatch, downloads, reply):
    asked = replying(monkeypatch, reply)
    for name in (model_files.DEFAULT_CHAT_MODEL, model_files.DEFAULT_CHAT_MODEL, model_files.SOURCE_MODEL):
        with pytest.raises(GroundupError, match="To carry on"):
            hub.fetch(name)
    assert (len(asked), downloads) == (1, [])
    monkeypatch.setenv("GROUNDUP_DOWNLOAD", "yes")
    hub.fetch(model_files.SOURCE_MODEL)
    assert len(downloads) == 1


@pytest.mark.parametrize("scored", [True, False])
def test_a_no_after_live_true_says_to_remove_that(monkeypatch, downloads, scored):
    def system(_question):
        hub.fetch(model_files.DEFAULT_CHAT_MODEL)

    replying(monkeypatch, "n")
    with pytest.raises(GroundupError, match="To carry on, remove live=True"):
        score_prompt(system, ["Why?"], live=True) if scored else try_five(system, live=True)


def test_every_model_of_ours_is_pinned_and_any_other_can_be(monkeypatch, downloads):
    names = {value for name, value in vars(hub).items() if name.endswith("_MODEL")} - {model_files.DEFAULT_CHAT_MODEL}
    names.add(model_files.READY_MADE)
    assert all(re.fullmatch("[0-9a-f]{40}", model_files.locate(name)[1]) for name in names)
    replying(monkeypatch, "y")
    hub.fetch("some/model@v2")
    assert downloads == [("some/model", "v2")]


def test_another_revision_on_disk_is_not_used(monkeypatch, tmp_path):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    repository = tmp_path / f"models--{model_files.EMBEDDING_MODEL.replace('/', '--')}"
    (repository / "refs").mkdir(parents=True)
    (repository / "refs" / "main").write_text("f" * 40)
    for revision, found in ("f" * 40, False), (model_files.REVISIONS[model_files.EMBEDDING_MODEL], True):
        (folder := repository / "snapshots" / revision).mkdir(parents=True)
        for name in ("config.json", "tokenizer_config.json", "model.safetensors"):
            (folder / name).touch()
        assert model_files.on_disk(model_files.EMBEDDING_MODEL) == (folder if found else None)


def test_the_question_comes_before_anything_slow_is_imported(monkeypatch, tmp_path):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    code = """import builtins, sys, groundup
from groundup.models.hub import consent
consent.kernel = lambda: True
builtins.input = lambda prompt: sys.exit(f"asked, with { {'torch', 'transformers'} & set(sys.modules) }")
groundup.ask('never recorded')"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr == "asked, with set()\n"
