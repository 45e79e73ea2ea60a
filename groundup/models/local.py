"""A transformers chat model, run in this process.

A pass over the weights costs about the same for one token as for six, so speed comes from fewer
passes: prompts resume from their longest known beginning, and guessed tokens are checked together.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any

import torch
import transformers
from transformers.cache_utils import Cache, DynamicCache, DynamicLayer

from groundup.models.drafts import DRAFT_TOKENS, draft
from groundup.models.hub import fetch
from groundup.models.prefixes import PrefixCache
from groundup.models.request import Reply, Request, cut_at_stop
from groundup.models.thinking import CLOSING, OPENING, THINKING_TOKENS, without_thinking
from groundup.models.weights import load_network, release_free_memory
from groundup.state.errors import GroundupError
from groundup.state.notices import notice

PREFIX_BYTES = 560_000_000  # about 2,850 tokens of the default model, which holds a whole run of lesson 08's agent
READ_AT_ONCE = 128  # tokens; bounds the working memory of a long prompt


class LocalModel:
    def __init__(self, name: str) -> None:
        self.name = name
        folder = fetch(name)
        notice(f"Loading {name}. This takes up to a minute, once for each kernel or command.")
        transformers.utils.logging.disable_progress_bar()
        try:
            self.tokenizer: Any = transformers.AutoTokenizer.from_pretrained(folder, local_files_only=True)
            if not self.tokenizer.chat_template:
                raise ValueError("it has no chat template")
            self.network = load_network(folder)
        except (OSError, ValueError) as error:
            raise GroundupError(
                f"{name} cannot be loaded as a chat model: {str(error).splitlines()[0]}\n"
                "Check GROUNDUP_MODEL. A chat model's name usually ends in Instruct or Chat."
            ) from None
        ends = self.network.generation_config.eos_token_id
        self._ends = {*(ends if isinstance(ends, list) else [ends]), self.tokenizer.eos_token_id} - {None}
        added = self.tokenizer.added_tokens_decoder
        # The tags around thinking may be special tokens too, and without them a draft would pass for the answer.
        self._unshown = {n for n, token in added.items() if token.special and token.content not in (OPENING, CLOSING)}
        self._window = getattr(self.network.config.get_text_config(), "max_position_embeddings", None)
        self._thinks = False
        plain_attention = all(type(layer) is DynamicLayer for layer in DynamicCache(config=self.network.config).layers)
        self.prefixes = PrefixCache(self.network.config, PREFIX_BYTES) if plain_attention else None

    def complete(self, request: Request) -> Reply:
        reply = self._reply(request)
        if reply is None and not self._thinks:
            notice(f"{self.name} thinks before it answers. Asking again, with {THINKING_TOKENS:,} tokens for that.")
            self._thinks = True
            reply = self._reply(request)
        if reply is None:
            raise GroundupError(
                f"{self.name} thought about the request, but gave no answer. Raise max_tokens, send less text, or "
                "choose a model that does not think, such as GROUNDUP_MODEL=local."
            )
        return reply

    def encode(self, request: Request) -> list[int]:
        """Return the prompt's tokens. A prompt that does not fit is an error, never cut."""
        text = self.tokenizer.apply_chat_template(
            list(request.messages), add_generation_prompt=True, tokenize=False, enable_thinking=False
        )
        prompt = self.tokenizer.encode(text, add_special_tokens=False, verbose=False)
        if self._window and len(prompt) + request.max_tokens > self._window:
            raise GroundupError(
                f"The prompt is {len(prompt):,} tokens and the reply may take {request.max_tokens:,} more, but "
                f"{self.name} has a window of {self._window:,}. Send less text, or lower max_tokens."
            )
        return prompt

    def _reply(self, request: Request) -> Reply | None:
        """Return the reply, or None if thinking took the place of the answer."""
        prompt = self.encode(request)
        if self._thinks:
            room = request.max_tokens + THINKING_TOKENS
            request = replace(request, max_tokens=min(room, self._window - len(prompt)) if self._window else room)
        # Some templates open the thinking themselves. A stop string inside it must not end the reply.
        opening = OPENING if self.tokenizer.decode(prompt[-8:]).rstrip().endswith(OPENING) else ""
        release_free_memory()
        if self.prefixes is None:
            return self._collect(self._write_plainly(prompt, request), request, opening)
        most = len(prompt) + request.max_tokens + DRAFT_TOKENS
        with torch.inference_mode(), self.prefixes.resume(prompt, most) as cache:
            return self._collect(self._write(prompt, request, cache), request, opening)

    def _collect(self, tokens: Iterator[int], request: Request, opening: str) -> Reply | None:
        shown: list[int] = []
        text, answer, finished = "", "", False
        for count, token in enumerate(tokens, start=1):
            if token not in self._unshown:
                shown.append(token)
            text = opening + self.tokenizer.decode(shown)
            answer = without_thinking(text)
            finished = token in self._ends or any(mark in answer for mark in request.stop)
            if finished or count == request.max_tokens:
                break
        if answer != text and (not answer.strip() or not (finished or self._thinks)):
            return None
        return Reply(cut_at_stop(answer, request.stop).strip(), truncated=not finished)

    def _write(self, tokens: list[int], request: Request, cache: Any) -> Iterator[int]:
        """Yield the reply's tokens, and add each to `tokens`."""
        while len(tokens) - (start := cache.get_seq_length()) > READ_AT_ONCE:
            self._logits(tokens[start : start + READ_AT_ONCE], cache, 1)
        dice = torch.Generator().manual_seed(request.seed)
        while True:
            guesses = draft(tokens)
            rows = self._logits(tokens[cache.get_seq_length() :] + guesses, cache, len(guesses) + 1)
            for row, guess in zip(rows, [*guesses, None], strict=True):
                # One draw for each token written, so guessing never changes the reply.
                tokens.append(_choose(row, request.temperature, dice))
                yield tokens[-1]
                if tokens[-1] != guess:
                    break
            for layer in cache.layers:
                layer.length = len(tokens) - 1  # forget the wrong guesses

    def _write_plainly(self, prompt: list[int], request: Request) -> Iterator[int]:
        """For models with sliding windows or recurrent layers, whose caches cannot be cut back."""
        torch.manual_seed(request.seed)
        sampling = {"temperature": request.temperature} if request.temperature else {}
        inputs = torch.tensor([prompt], device=self.network.device)
        output = self.network.generate(
            inputs,
            attention_mask=torch.ones_like(inputs),
            max_new_tokens=request.max_tokens,
            do_sample=bool(sampling),
            **sampling,
        )
        yield from output[0, len(prompt) :].tolist()

    def _logits(self, tokens: list[int], cache: Cache, last: int) -> torch.Tensor:
        inputs = torch.tensor([tokens], device=self.network.device)
        return self.network(inputs, cache=cache, use_cache=True, logits_to_keep=last).logits[0, -last:].float().cpu()


def _choose(logits: torch.Tensor, temperature: float, dice: torch.Generator) -> int:
    if temperature == 0:
        return int(logits.argmax())
    return int(torch.multinomial(torch.softmax(logits / temperature, dim=-1), 1, generator=dice))


@lru_cache(maxsize=1)
def load(name: str) -> LocalModel:
    """Return the model, loading it once for each process."""
    return LocalModel(name)
