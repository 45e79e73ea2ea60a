"""A model in safetensors files, run by transformers' own `generate`."""

from typing import Any

import torch
import transformers

from groundup.models.hub import fetch
from groundup.models.local.base import Listener, LocalModel, Usage
from groundup.models.local.device import device
from groundup.models.request import Request, TokenRequest, Tokens
from groundup.models.thinking import CLOSING, OPENING
from groundup.state.errors import GroundupError
from groundup.state.notices import notice


class TransformersModel(LocalModel):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        folder = fetch(name)
        notice(f"Loading {name}. This takes up to a minute, once for each kernel or command.")
        transformers.utils.logging.disable_progress_bar()
        try:
            self.tokenizer: Any = transformers.AutoTokenizer.from_pretrained(folder, local_files_only=True)
            if not self.tokenizer.chat_template:
                raise ValueError("it has no chat template")
            self.network: Any = transformers.AutoModelForCausalLM.from_pretrained(folder, local_files_only=True)
        except (OSError, ValueError) as error:
            raise GroundupError(
                f"{name} cannot be loaded as a chat model: {str(error).splitlines()[0]}\n"
                "Check GROUNDUP_MODEL. A chat model's name usually ends in Instruct or Chat."
            ) from None
        self.network.to(device())

    def _prompt(self, request: Request) -> tuple[str, list[int], int | None]:
        """Return the text that the model reads, its tokens, and the model's window."""
        text = self.tokenizer.apply_chat_template(
            list(request.messages), add_generation_prompt=True, tokenize=False, enable_thinking=False
        )
        prompt = self.tokenizer.encode(text, add_special_tokens=False, verbose=False)
        window = getattr(self.network.config.get_text_config(), "max_position_embeddings", None)
        if window and len(prompt) >= window:
            raise self.too_long(len(prompt), window)
        return text, prompt, window

    def weigh(self, request: TokenRequest) -> Tokens:
        text, prompt, _ = self._prompt(request)
        if text.rstrip().endswith(OPENING):  # the first token would be its thinking's
            return {}
        with torch.inference_mode():
            logits = self.network(torch.tensor([prompt], device=self.network.device)).logits[0, -1]
        scores, tokens = logits.float().log_softmax(-1).topk(request.count)
        return {self.tokenizer.decode([token]): score for token, score in zip(tokens, scores.tolist(), strict=True)}

    def write(self, request: Request, listener: Listener) -> Usage:
        text, prompt, window = self._prompt(request)
        opening = OPENING if text.rstrip().endswith(OPENING) else ""  # some templates open the thinking themselves
        # The tags around thinking may be special tokens too, and without them a draft would pass for the answer.
        added = self.tokenizer.added_tokens_decoder
        unshown = {n for n, token in added.items() if token.special and token.content not in (OPENING, CLOSING)}
        listed = self.network.generation_config.eos_token_id
        ends = {*(listed if isinstance(listed, list) else [listed]), self.tokenizer.eos_token_id} - {None}

        def stop(tokens: torch.Tensor, *_: object, **__: object) -> torch.Tensor:
            shown = [token for token in tokens[0, len(prompt) :].tolist() if token not in unshown]
            return torch.tensor([listener(opening + self.tokenizer.decode(shown))], device=tokens.device)

        torch.manual_seed(request.seed)
        inputs = torch.tensor([prompt], device=self.network.device)
        output = self.network.generate(
            inputs,
            attention_mask=torch.ones_like(inputs),
            max_new_tokens=min(request.max_tokens, window - len(prompt)) if window else request.max_tokens,
            eos_token_id=sorted(ends),
            stopping_criteria=[stop],
            use_cache=True,
            do_sample=bool(request.temperature),
            **({"temperature": request.temperature} if request.temperature else {}),
        )[0]
        return Usage(len(prompt), len(output) - len(prompt), cut_off=int(output[-1]) not in ends)
