"""Turn a SmolLM model's safetensors into a 4-bit GGUF file, as llama.cpp's own tools do for Q4_K_M."""

import ctypes
import json
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from gguf import GGMLQuantizationType as Type
from safetensors import safe_open

from groundup.models.llama_binding import binding
from groundup.state.notices import progress

# By transformers' name for a kind of model: llama.cpp's name, and its rule for splitting text before tokenizing.
FAMILIES = {"smollm3": (gguf.MODEL_ARCH.SMOLLM3, "smaug-bpe"), "llama": (gguf.MODEL_ARCH.LLAMA, "smollm")}
ROWS = 128  # for one thread at a time


def quantizer() -> Callable[..., int] | None:
    """Return llama.cpp's own quantizer, if this system's build of it exports one."""
    function = getattr(ctypes.CDLL(binding().xllamacpp.__file__), "ggml_quantize_chunk", None)
    if function:
        function.argtypes = [ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p, *[ctypes.c_int64] * 3, ctypes.c_void_p]
    return function


def write_gguf(folder: Path, path: Path, quantize: Callable[..., int]) -> None:
    """Write the model in `folder` to `path`, holding one tensor at a time."""
    config = _read(folder / "config.json")
    family, splitting = FAMILIES[config["model_type"]]
    layers = config["num_hidden_layers"]
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer = gguf.GGUFWriter(path, gguf.MODEL_ARCH_NAMES[family])
    _describe_network(writer, config)
    _describe_tokenizer(writer, folder, config, splitting)

    names = gguf.get_tensor_name_map(family, layers)
    tensors = []
    for file in sorted(folder.glob("*.safetensors")):
        with safe_open(file, "pt") as stored:
            for key in stored.keys():  # noqa: SIM118 (it is no dict)
                name, shape = str(names.get_name(key, try_suffixes=[".weight"])), stored.get_slice(key).get_shape()
                kind = _type_for(name, shape, layers)
                in_bytes = gguf.quant_shape_to_byte_shape(shape, kind)
                writer.add_tensor_info(name, in_bytes, np.dtype(np.uint8), int(np.prod(in_bytes)), kind)
                tensors.append((file, key, kind))
    try:
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        for file, key, kind in progress(tensors, "Making the 4-bit model"):
            with safe_open(file, "pt") as stored:
                weights = stored.get_tensor(key).float().numpy()
            if count := heads.get(key.split(".")[-2]):
                # transformers keeps the two halves of each rotated pair apart, and llama.cpp side by side.
                weights = weights.reshape(count, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
            writer.write_tensor_data(_packed(np.ascontiguousarray(weights), kind, quantize))
    finally:
        writer.close()


def _packed(weights: np.ndarray, kind: Type, quantize: Callable[..., int]) -> np.ndarray:
    packed = np.empty(gguf.quant_shape_to_byte_shape(weights.shape, kind), np.uint8)
    rows, width = weights.size // weights.shape[-1], weights.shape[-1]

    def pack(first: int) -> None:
        quantize(kind, weights.ctypes.data, packed.ctypes.data, first * width, min(ROWS, rows - first), width, None)

    with ThreadPoolExecutor(os.cpu_count()) as threads:
        list(threads.map(pack, range(0, rows, ROWS)))
    return packed


def _type_for(name: str, shape: list[int], layers: int) -> Type:
    """Q4_K_M spends six bits on the word vectors, and on two kinds of matrix in about half of the layers."""
    if len(shape) == 1:
        return Type.F32
    six_bits = name == "token_embd.weight"
    if name.endswith(("attn_v.weight", "ffn_down.weight")):
        layer = int(name.split(".")[1])
        six_bits = not layers // 8 <= layer < 7 * layers // 8 or (layer - layers // 8) % 3 == 2
    if shape[-1] % gguf.QK_K:  # a small model's rows do not fill whole blocks
        return Type.Q8_0 if six_bits else Type.Q5_0
    return Type.Q6_K if six_bits else Type.Q4_K


def _describe_network(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q4_K_M)
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def _describe_tokenizer(writer: gguf.GGUFWriter, folder: Path, config: dict[str, Any], splitting: str) -> None:
    tokenizer = _read(folder / "tokenizer.json")
    added = {token["content"]: token for token in tokenizer["added_tokens"]}
    ids = tokenizer["model"]["vocab"] | {text: token["id"] for text, token in added.items()}
    tokens = sorted(ids, key=ids.get)
    types = {True: gguf.TokenType.CONTROL, False: gguf.TokenType.USER_DEFINED, None: gguf.TokenType.NORMAL}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(splitting)
    writer.add_token_list(tokens)
    writer.add_token_types([types[added.get(token, {}).get("special")] for token in tokens])
    merges = tokenizer["model"]["merges"]
    writer.add_token_merges([merge if isinstance(merge, str) else " ".join(merge) for merge in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    template = _read(folder / "tokenizer_config.json").get("chat_template")
    writer.add_chat_template(template or (folder / "chat_template.jinja").read_text(encoding="utf-8"))


def _read(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))
