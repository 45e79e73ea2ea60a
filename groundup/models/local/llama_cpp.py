"""A model in a GGUF file, run by llama.cpp's server inside this process."""

import os
import secrets
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Event, Thread
from typing import Any

from groundup.models import hub
from groundup.models.cancelling import stop_if_cancelled
from groundup.models.chat_template import chat_text
from groundup.models.hub import model_files
from groundup.models.llama_binding import binding
from groundup.models.local.base import Listener, LocalModel, Usage
from groundup.models.local.device import device_setting
from groundup.models.local.openings import Openings
from groundup.models.request import Request, TokenRequest, Tokens
from groundup.models.thinking import CLOSING, OPENING
from groundup.state.errors import GroundupError
from groundup.state.notices import notice

WINDOW = 8192  # tokens; the default model's take 74 kB each
PROMPT_CACHE_MB = 768  # holds the openings of several roles, so that taking turns does not mean reading each again
BATCH = 128  # tokens read between two chances to interrupt
ONE_TOKEN: dict[str, Any] = {"max_tokens": 1, "temperature": 0}


def plain_settings(file: Path) -> Any:
    """Return llama.cpp's own settings for a file, made silent and private."""
    settings = binding().CommonParams()
    settings.model.path, settings.n_ctx, settings.verbosity = str(file), WINDOW, -1
    # The server always opens a loopback port. Nobody else has its key.
    settings.api_keys, settings.ui, settings.endpoint_slots = [secrets.token_hex()], False, False
    settings.prefill_assistant, settings.default_template_kwargs = False, {"enable_thinking": "false"}
    if (threads := os.environ.get("OMP_NUM_THREADS", "")).isdecimal():  # how a shared machine limits torch too
        settings.cpuparams.n_threads = settings.cpuparams_batch.n_threads = int(threads)
    if device_setting() == "cpu":
        # With no layers on it, a GPU would still be given work. These two leave llama.cpp no device at all.
        settings.split_mode, settings.main_gpu = binding().llama_split_mode.LLAMA_SPLIT_MODE_NONE, -1
        settings.n_gpu_layers = 0
    return settings


def tuned_settings(file: Path) -> Any:
    """benchmarks/speed.py measures these against the plain ones."""
    xllamacpp, settings = binding(), plain_settings(file)
    settings.n_batch = settings.n_ubatch = BATCH
    settings.cache_ram_mib = PROMPT_CACHE_MB
    # A mapped file would be held beside its repacked copy.
    settings.load_mode = xllamacpp.llama_load_mode.LLAMA_LOAD_MODE_NONE
    # Replies quote their prompts, so what followed the last two tokens before is a good guess, and cheap to check.
    settings.speculative.types = [xllamacpp.common_speculative_type.COMMON_SPECULATIVE_TYPE_NGRAM_SIMPLE]
    settings.speculative.ngram_simple.size_n, settings.speculative.ngram_simple.size_m = 2, 3
    return settings


class GgufModel(LocalModel):
    def __init__(self, name: str, settings_for: Callable[[Path], Any] = tuned_settings) -> None:
        super().__init__(name)
        xllamacpp = binding()
        file = hub.fetch(name)
        notice(f"Loading {name}, once for each kernel or command.")
        settings, self._openings = settings_for(file), Openings(file)
        settings.slot_save_path, [self._key] = self._openings.folder.name + os.sep, settings.api_keys
        try:
            self.server = xllamacpp.Server(settings)
        except RuntimeError:
            raise GroundupError(
                f"llama.cpp could not load {file}. It may be damaged, be no chat model, or be too large for the free "
                "memory. Run `groundup doctor`. If it finds the GPU at fault, put GROUNDUP_DEVICE=cpu in .env."
            ) from None

    def write(self, request: Request, listener: Listener) -> Usage:
        body = {"max_tokens": request.max_tokens, "temperature": request.temperature, "samplers": ["temperature"]}
        body |= {"seed": request.seed % (2**32 - 1), "timings_per_token": True}  # the highest seed means any seed
        chunks = self._chat(request, body)
        thinking, text, usage = "", "", Usage(0, 0, cut_off=True)
        with closing(chunks):
            for chunk in chunks:
                [choice], counts = chunk["choices"], chunk.get("timings")
                thinking += choice.get("delta", {}).get("reasoning_content") or ""
                text += choice.get("text") or choice.get("delta", {}).get("content") or ""
                if counts:
                    read = counts["cache_n"] + counts["prompt_n"]
                    usage = Usage(read, counts["predicted_n"], cut_off=choice["finish_reason"] != "stop")
                if (thinking or text) and listener(f"{OPENING}{thinking}{CLOSING}{text}" if thinking else text):
                    break
        return usage

    def weigh(self, request: TokenRequest) -> Tokens:
        return dict(_likeliest(self._chat(request, ONE_TOKEN | {"n_probs": request.count})))

    def likeliest_tokens(self, text: str, count: int) -> list[tuple[str, float]]:
        """Return the likeliest tokens to follow a text, each with the logarithm of its probability."""
        return _likeliest(self._stream(self.server.handle_completions, ONE_TOKEN | {"prompt": text, "n_probs": count}))

    def _chat(self, request: Request, body: dict[str, Any]) -> Generator[Any, None, None]:
        if self.name == model_files.DEFAULT_CHAT_MODEL:
            self._openings.prepare(request.messages, self._read, self.server.listening_address, self._key)
            return self._stream(self.server.handle_completions, body | {"prompt": chat_text(request.messages)})
        return self._stream(self.server.handle_chat_completions, body | {"messages": list(request.messages)})

    def _read(self, text: str) -> int:
        *_, last = self._stream(self.server.handle_completions, ONE_TOKEN | {"prompt": text})
        return int(last["usage"]["prompt_tokens"])

    def _stream(self, handle: Callable[..., None], body: dict[str, Any]) -> Generator[Any, None, None]:
        """Yield the server's chunks. It runs in a thread, since Ctrl+C cannot reach a call that waits in C++."""
        chunks: SimpleQueue[Any] = SimpleQueue()
        unwanted = Event()

        def receive(chunk: dict[str, Any]) -> bool:
            chunks.put(chunk)
            return unwanted.is_set()

        def run() -> None:
            try:
                handle(body | {"stream": True, "return_progress": True}, receive)
            except Exception as error:  # the binding raises many unrelated types
                chunks.put({"error": {"message": str(error)}})
            chunks.put(None)

        Thread(target=run).start()
        try:
            for chunk in _until_none(chunks):
                if error := chunk.get("error"):
                    if "n_prompt_tokens" in error:
                        raise self.too_long(error["n_prompt_tokens"], error["n_ctx"])
                    raise GroundupError(f"llama.cpp could not run this request on {self.name}: {error['message']}")
                yield chunk
        finally:
            unwanted.set()


def _likeliest(chunks: Iterator[Any]) -> list[tuple[str, float]]:
    shown = [logprobs for chunk in chunks if (logprobs := chunk["choices"][0].get("logprobs"))]
    return [(token["token"], token["logprob"]) for first in shown[:1] for token in first["content"][0]["top_logprobs"]]


def _until_none(queue: SimpleQueue[Any]) -> Iterator[Any]:
    while True:
        stop_if_cancelled()
        try:
            item = queue.get(timeout=0.2)  # on Windows, a wait with no end cannot be interrupted
        except Empty:
            continue
        if item is None:
            return
        yield item
