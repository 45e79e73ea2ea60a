"""llama.cpp in process, on the 135M model as our own converter writes it; and the default model, under --full."""

import _thread
import asyncio
import io
import subprocess
import sys
import threading
import urllib.error
import urllib.request
from pathlib import Path

import jinja2
import numpy as np
import pytest
from real_servers import TOOLS_TEMPLATE, program

from acme_datasets import HANDBOOK, QA_EVAL_SET
from groundup import GroundupError, ask, reference, set_today, use_model
from groundup.models import chat_text, hub, next_tokens
from groundup.models.cancelling import cancellable
from groundup.models.hub.model_files import DEFAULT_CHAT_MODEL, TEST_CHAT_MODEL
from groundup.models.local import engines, llama_cpp
from groundup.models.request import Request, TokenRequest

FRANCE = "What is the capital of France?"
STORY = "Write a long story about a lighthouse."


@pytest.fixture(scope="module")
def model(small_gguf):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OMP_NUM_THREADS", "1")  # two threads that wait for each other crawl while other tests run
        return llama_cpp.GgufModel(str(small_gguf))


def asking(text, **settings):
    return Request("small", [{"role": "user", "content": text}], **settings)


def test_a_gguf_file_answers_without_torch_and_says_nothing_else(small_gguf, monkeypatch):
    monkeypatch.setenv("GROUNDUP_DEVICE", "cpu")
    monkeypatch.setenv("ALL_PROXY", "socks://127.0.0.1:1080")
    code = f"import sys, groundup; print(groundup.ask({FRANCE!r}), 'torch' in sys.modules)"
    Path(".env").write_text(f"GROUNDUP_MODEL=local:{small_gguf.as_posix()}", encoding="utf-8")
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout == "The capital of France is Paris. False\n"
    assert done.stderr.startswith("Loading") and done.stderr.count("\n") == 1


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux's build needs libgomp")
def test_llama_cpp_needs_no_openmp_of_the_systems():
    code = "from groundup.models.local.llama_cpp import binding; binding(); print(open('/proc/self/maps').read())"
    mapped = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {Path(file).parts[-3] for file in mapped if "libgomp" in file} == {"torch"}


def test_a_library_that_is_missing_all_the_same_has_its_package_named(monkeypatch):
    def fail():
        raise ImportError("libgomp.so.1: cannot open shared object file")

    monkeypatch.setattr("groundup.models.llama_binding._load_openmp", fail)
    monkeypatch.setattr(sys, "platform", "linux")
    with pytest.raises(GroundupError, match="sudo apt install libgomp1"):
        llama_cpp.binding()


def test_the_converted_model_agrees_with_its_source(model):
    import torch
    import transformers

    folder, text = (
        hub.fetch(TEST_CHAT_MODEL),
        "It rained 1,250 mm in Zürich. The days of the week are Monday,",
    )
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    network = transformers.AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
    best = network(**tokenizer(text, return_tensors="pt")).logits[0, -1].log_softmax(0).max(0)
    token, score = model.likeliest_tokens(text, 3)[0]
    assert token == tokenizer.decode(best.indices)
    assert score == pytest.approx(best.values.item(), abs=0.3)


def test_stops_limits_and_seeds(model):
    assert model.complete(asking(FRANCE, stop=("Paris",))) == ("The capital of France is", False)
    assert model.complete(asking(FRANCE, max_tokens=2)) == ("The capital", True)
    model.complete(asking(STORY, max_tokens=1))  # from here on, the prompt's arithmetic is the same each time
    texts = [model.complete(asking(STORY, max_tokens=8, temperature=1.5, seed=seed)).text for seed in (-1, -1, 2)]
    assert texts[0] == texts[1] != texts[2]


def test_a_prompt_beyond_the_window_is_an_error(model):
    with pytest.raises(GroundupError, match=r"The prompt is 9,0\d\d tokens.*window of 8,192"):
        model.complete(asking("word " * 9000))


def test_a_character_that_takes_several_tokens_arrives_whole(model):
    turns = [{"role": role, "content": "雨 ☔"} for role in ("user", "assistant") * 3 + ("user",)]
    assert model.complete(Request("small", turns, 12)).text == "雨 ☔"


def test_ctrl_c_ends_a_reply_and_the_model_goes_on(model):
    threading.Timer(0.1, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        model.complete(asking("word " * 7000))
    assert "Paris" in model.complete(asking(FRANCE)).text


@pytest.mark.parametrize("prompt", [STORY, "word " * 7000], ids=["writing", "reading"])
def test_a_cancelled_reply_ends_part_way_and_the_model_goes_on(model, prompt):
    checks = iter(range(6))

    def check():
        if next(checks, None) is None:
            raise asyncio.CancelledError

    with pytest.raises(asyncio.CancelledError), cancellable(check):
        model.complete(asking(prompt, max_tokens=8000))
    assert "Paris" in model.complete(asking(FRANCE)).text


def test_a_reply_streams_to_a_terminal_and_is_wiped(model, monkeypatch):
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setattr(sys, "stderr", terminal)
    model.complete(asking(FRANCE))
    shown = [line for line in terminal.getvalue().split("\r") if line.strip()]
    assert (shown[0], shown[-1]) == ("The model is reading.", "The capital of France is Paris.")
    assert "The capital" in shown
    assert terminal.getvalue().endswith(" \r")


def test_nobody_can_use_the_engines_port(model):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for path, body in (("/v1/completions", b'{"prompt": "Hi"}'), ("/slots", None), ("/props", None)):
        with pytest.raises(urllib.error.HTTPError, match="401"):
            direct.open(model.server.listening_address + path, body)


@pytest.mark.parametrize(("content", "words"), [(None, "There is no file"), (b"GGUF, cut short", "may be damaged")])
def test_a_missing_or_damaged_file_is_named(content, words):
    if content:
        Path("mine.gguf").write_bytes(content)
    with use_model("local:mine.gguf"), pytest.raises(GroundupError, match=f"mine.gguf.*{words}|{words} mine.gguf"):
        ask("Hi")


def test_a_processor_without_avx2_is_told_before_any_download(monkeypatch):
    monkeypatch.setattr("platform.machine", lambda: "AMD64")
    monkeypatch.setitem(np._core._multiarray_umath.__cpu_features__, "AVX2", False)
    monkeypatch.setattr(hub, "fetch", lambda _: pytest.fail("downloaded"))
    with pytest.raises(GroundupError, match="AVX2"):
        llama_cpp.GgufModel(DEFAULT_CHAT_MODEL)


def test_the_default_model_is_sent_chat_text_and_nothing_else(model, monkeypatch):
    monkeypatch.setattr(model, "name", DEFAULT_CHAT_MODEL)
    request = asking(FRANCE, max_tokens=1)
    sent = model.server.handle_completions({"prompt": chat_text(request.messages), "max_tokens": 1})
    assert model.write(request, lambda _: False).read == sent["usage"]["prompt_tokens"]


@pytest.mark.parametrize("first", [0, 1], ids=["with a system message", "without"])
def test_a_rooms_server_is_given_the_same_text(first):
    messages = reference.opening_messages("Why?", reference.TOOLS)[first:]
    template = jinja2.Template(TOOLS_TEMPLATE.read_text(encoding="utf-8"))
    assert template.render(messages=messages, add_generation_prompt=True) == chat_text(messages)


def test_the_first_tokens_begin_the_reply(model):
    request = asking(FRANCE)
    tokens = model.first_tokens(TokenRequest(request.model, request.messages))
    assert len(tokens) == 10 and 0.5 < np.exp(list(tokens.values())).sum() <= 1
    assert model.complete(request).text.startswith(max(tokens, key=tokens.get))


def test_next_tokens_are_kept(model, monkeypatch):
    monkeypatch.setattr(engines, "load", lambda _: model)
    first = next_tokens("The capital of France is", 3)
    assert list(first)[0] == " Paris" and len(first) == 3
    monkeypatch.setenv("GROUNDUP_REPLAY", "only")
    assert next_tokens("The capital of France is", 3) == first
    with pytest.raises(GroundupError, match="no recording"):
        next_tokens("Something else")


@pytest.mark.full
def test_each_tensor_has_the_type_that_llama_quantize_gives_it(small_gguf, tmp_path):
    import gguf

    theirs = tmp_path / "theirs.gguf"
    subprocess.run([program("llama-quantize"), "--allow-requantize", small_gguf, theirs, "Q4_K_M"], check=True)
    types = [{each.name: each.tensor_type for each in gguf.GGUFReader(file).tensors} for file in (small_gguf, theirs)]
    assert types[0] == types[1]


@pytest.mark.full
def test_the_default_model_live(monkeypatch):
    """Arithmetic differs between processors, so a live run cannot be held to the recorded text."""
    monkeypatch.setenv("GROUNDUP_REPLAY", "off")
    set_today("2027-03-15")
    library = reference.build_library(HANDBOOK)
    results = reference.evaluate_system(
        lambda question: reference.rag_agent(question, library).answer, QA_EVAL_SET[::3]
    )
    assert [result.error for result in results] == [None] * 5
    assert sum(result.correct for result in results) >= 3
