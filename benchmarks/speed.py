"""Time the default model, as Groundup runs it, beside transformers and beside llama.cpp's own settings.

    python benchmarks/speed.py [--questions N] [--dtype float16]

Each side runs in a fresh process, one after the other. The transformers side downloads 6.2 GB, and in float32 needs
13 GB of memory.

A first reply is one sentence, timed from the start of Python. A warm question is the mean of five of the agent's dev
questions, after their shared opening has been read. About half of it goes on reading new tokens, which neither flash
attention nor repacking changed. Memory includes the embedder.
"""

import argparse
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any

import psutil

from acme_datasets import QA_EVAL_SET
from groundup import Scripted, reference, use_model
from groundup.experiments.recorded import as_recorded, handbook_library
from groundup.models import Message, hub
from groundup.models.hub import model_files
from groundup.models.local import llama_cpp
from groundup.models.request import Request

QUESTION = "In one sentence, what is a rain gauge for?"
WITH_GROUNDUP = f"""
import os
os.environ.update(GROUNDUP_REPLAY="off", GROUNDUP_MODEL="local")
from groundup import ask
print(ask({QUESTION!r}))
"""
WITH_TRANSFORMERS = f"""
import sys
from transformers import AutoModelForCausalLM, AutoTokenizer
from groundup.models import chat_text
folder, dtype = sys.argv[1:]
tokenizer, model = AutoTokenizer.from_pretrained(folder), AutoModelForCausalLM.from_pretrained(folder, dtype=dtype)
inputs = tokenizer(chat_text([{{"role": "user", "content": {QUESTION!r}}}]), return_tensors="pt")
output = model.generate(**inputs, max_new_tokens=200, do_sample=False, use_cache=True)
print(tokenizer.decode(output[0, inputs["input_ids"].shape[1] :], skip_special_tokens=True))
"""


def first_reply(program: str, *arguments: str) -> tuple[float, int]:
    """Return the seconds from starting Python to a whole reply, and the reply's length in words."""
    started = time.perf_counter()
    reply = subprocess.run([sys.executable, "-c", program, *arguments], capture_output=True, text=True, check=True)
    return time.perf_counter() - started, len(reply.stdout.split())


def agent_prompts(questions: int) -> list[list[Message]]:
    """Return every request of the agent's recorded runs on some dev questions, spread over the kinds."""
    prompts = []
    with as_recorded():
        for item in QA_EVAL_SET[:: len(QA_EVAL_SET) // questions][:questions]:
            run = reference.rag_agent(item["question"], handbook_library())
            with use_model(Scripted(step.reply for step in run.steps)) as model:
                reference.rag_agent(item["question"], handbook_library())
            prompts += model.calls
    return prompts


def warm_agent(prompts: list[list[Message]], settings: str) -> tuple[float, float]:
    """Return the seconds for all the prompts, once their shared opening has been read, and the peak memory in GB."""
    from sentence_transformers import SentenceTransformer

    embedder = SentenceTransformer(str(hub.fetch(model_files.EMBEDDING_MODEL)), device="cpu")
    embedder.encode("The agent keeps the embedder in memory too.")
    model = llama_cpp.GgufModel(model_files.DEFAULT_CHAT_MODEL, getattr(llama_cpp, settings))
    model.complete(Request(model.name, [*prompts[0][:-1], {"role": "user", "content": "Question: Where?"}], 1))
    started = time.perf_counter()
    for messages in prompts:
        model.complete(Request(model.name, messages, stop=reference.STOP))
    return time.perf_counter() - started, peak_gb()


def peak_gb() -> float:
    if sys.platform == "win32":
        return psutil.Process().memory_info().peak_wset / 1e9
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9


def in_own_process(function: Any, *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--questions", type=int, default=5, choices=range(1, len(QA_EVAL_SET) + 1), metavar="N")
    parser.add_argument("--dtype", default="float32", choices=["float16", "float32"], help="for transformers")
    options = parser.parse_args()
    folder, _ = hub.fetch(model_files.SOURCE_MODEL), hub.fetch(model_files.DEFAULT_CHAT_MODEL)

    ours, theirs = first_reply(WITH_GROUNDUP), first_reply(WITH_TRANSFORMERS, str(folder), options.dtype)
    for name, (seconds, words) in (("Groundup", ours), (f"transformers, {options.dtype}", theirs)):
        print(f"First reply, {name}: {seconds:.1f} s, {words} words")
    print(f"Groundup takes {ours[0] / theirs[0]:.2f} of the time (target: 0.5)", flush=True)

    prompts = agent_prompts(options.questions)
    tuned, plain = (in_own_process(warm_agent, prompts, name) for name in ("tuned_settings", "plain_settings"))
    for name, (seconds, memory) in (("Groundup's settings", tuned), ("llama.cpp's own", plain)):
        print(f"Warm agent question, {name}: {seconds / options.questions:.1f} s, peak memory {memory:.2f} GB")
    print(f"Groundup's are {plain[0] / tuned[0]:.2f} times as fast (target: 1; aim: 1.5), on {len(prompts)} calls")


if __name__ == "__main__":
    main()
