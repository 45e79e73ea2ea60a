"""GROUNDUP_DEVICE, on a machine that claims a GPU. The networks are stand-ins that note where they are sent."""

from pathlib import Path
from unittest.mock import MagicMock

import pytest

from groundup import GroundupError
from groundup.models import embedder, reranker
from groundup.models.local import llama_cpp
from groundup.models.local.device import device


def load_chat_model():
    from groundup.models.local.transformers_model import TransformersModel

    return TransformersModel(".")


LOADERS = {module.__name__: module._load.__wrapped__ for module in (embedder, reranker)}
LOADERS["chat"] = load_chat_model


@pytest.fixture(autouse=True)
def no_setting(monkeypatch):
    monkeypatch.delenv("GROUNDUP_DEVICE", raising=False)


@pytest.fixture
def places(monkeypatch):
    """Return a list that gains each device that a network is sent to."""
    places, network = [], MagicMock()
    network.eval.return_value = network
    network.to.side_effect = lambda place, *_: places.append(place)
    for kind in ("ModelForCausalLM", "ModelForSequenceClassification", "Tokenizer"):
        monkeypatch.setattr(f"transformers.Auto{kind}.from_pretrained", lambda *_, **__: network)
    # Given no device, this library takes any GPU that it finds.
    monkeypatch.setattr("sentence_transformers.SentenceTransformer", lambda _, device, **__: places.append(device))
    monkeypatch.setattr(reranker, "fetch", lambda _: Path())
    monkeypatch.setattr(embedder, "embedder_folder", lambda: "")
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    monkeypatch.setattr("torch.backends.mps.is_available", lambda: True)
    return places


@pytest.mark.parametrize("name", LOADERS)
def test_every_local_model_obeys_the_setting(places, name):
    LOADERS[name]()
    always_on_processor = name == reranker.__name__
    assert places == ([] if always_on_processor else ["mps"])
    places.clear()
    Path(".env").write_text("GROUNDUP_DEVICE=CPU", encoding="utf-8")
    LOADERS[name]()
    assert set(places) <= {"cpu"}


def test_llama_cpp_obeys_the_setting(monkeypatch):
    auto = llama_cpp.tuned_settings(Path())
    assert auto.n_gpu_layers != 0 and auto.main_gpu == 0
    monkeypatch.setenv("GROUNDUP_DEVICE", "cpu")
    cpu = llama_cpp.tuned_settings(Path())
    assert (cpu.n_gpu_layers, cpu.split_mode.name, cpu.main_gpu) == (0, "LLAMA_SPLIT_MODE_NONE", -1)


def test_another_value_is_an_error(monkeypatch):
    monkeypatch.setenv("GROUNDUP_DEVICE", "gpu")
    with pytest.raises(GroundupError, match="GROUNDUP_DEVICE must be auto or cpu"):
        device()


@pytest.mark.parametrize(("cuda", "mps", "found"), [(True, True, "cuda"), (False, True, "mps"), (False, False, "cpu")])
def test_auto_takes_a_gpu_if_there_is_one(monkeypatch, cuda, mps, found):
    monkeypatch.setattr("torch.cuda.is_available", lambda: cuda)
    monkeypatch.setattr("torch.backends.mps.is_available", lambda: mps)
    assert device() == found


def test_cpu_does_not_look_for_a_gpu(monkeypatch):
    monkeypatch.setattr("torch.cuda.is_available", lambda: pytest.fail("looked"))
    monkeypatch.setenv("GROUNDUP_DEVICE", "cpu")
    assert device() == "cpu"
