"""Load a transformers chat model in the form that runs best on this machine."""

import ctypes
import sys
import warnings
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from transformers import AutoModelForCausalLM

from groundup.models.device import device


class PackedLinear(torch.nn.Module):
    """A linear layer with 16-bit weights and 32-bit arithmetic, on torch's FBGEMM kernels."""

    def __init__(self, weight: torch.Tensor, bias: torch.Tensor | None) -> None:
        super().__init__()
        self.packed = torch.ops.quantized.linear_prepack_fp16(weight.float(), None if bias is None else bias.float())

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        return torch.ops.quantized.linear_dynamic_fp16(inputs, self.packed)


def load_network(folder: Path) -> Any:
    """Return the model, ready to run on the chosen device."""
    place = device()
    network: Any = AutoModelForCausalLM.from_pretrained(folder, dtype="auto", local_files_only=True).eval()
    if place == "cuda":
        return network.to("cuda")
    if place == "mps":
        return network.to("mps", torch.float16)
    if _needs_packing():
        _pack(network, folder)
    return network


def release_free_memory() -> None:
    """glibc keeps freed blocks for reuse, and those of packing and of long prompts add up to hundreds of MB."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def _needs_packing() -> bool:
    """Without bfloat16 instructions torch emulates them, and reads a prompt many times slower."""
    return "fbgemm" in torch.backends.quantized.supported_engines and not torch.cpu._is_avx512_bf16_supported()


def _pack(network: Any, folder: Path) -> None:
    files = {}
    for path in folder.glob("*.safetensors"):
        with safe_open(path, "pt") as file:
            files.update(dict.fromkeys(file.keys(), path))
    # Tied weights have two names, and only one of them is in the files.
    stored = {id(value): key for key, value in network.named_parameters(remove_duplicate=False) if key in files}
    linear = [name for name, module in network.named_modules() if type(module) is torch.nn.Linear]
    # The output layer is the largest, so it goes first, while memory is free.
    for name in reversed(linear):
        module = network.get_submodule(name)
        weight = module.weight.data
        if key := stored.get(id(module.weight)):
            # A mapping of its own is released at once. The network's would keep every page resident.
            with safe_open(files[key], "pt") as file:
                weight = file.get_tensor(key)
        with warnings.catch_warnings(action="ignore"):
            network.set_submodule(name, PackedLinear(weight, module.bias))
        release_free_memory()
    embeddings = network.get_input_embeddings()
    embeddings.register_forward_hook(lambda _module, _inputs, output: output.float())
    for parameter in network.parameters():
        if parameter is not embeddings.weight:
            parameter.data = parameter.data.float()
