"""The course's models, and where their files lie on disk."""

from pathlib import Path

DEFAULT_CHAT_MODEL = "SmolLM3-3B-Q4_K_M"  # one file, from either of the next two
READY_MADE = "ggml-org/SmolLM3-3B-GGUF"
SOURCE_MODEL = "HuggingFaceTB/SmolLM3-3B"
GGUF_FILE = "SmolLM3-Q4_K_M.gguf"
TEST_CHAT_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
EMBEDDING_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
RERANKER_MODEL = "cross-encoder/ms-marco-MiniLM-L6-v2"
SIZES = {
    DEFAULT_CHAT_MODEL: "1.9 GB",
    SOURCE_MODEL: "6.2 GB",
    TEST_CHAT_MODEL: "270 MB",
    EMBEDDING_MODEL: "90 MB",
    RERANKER_MODEL: "90 MB",
}
# Recordings and kept vectors hold only for these weights, whatever their makers publish later.
REVISIONS = {
    READY_MADE: "4965cb60b150737b68a0408c36aeefb65078f894",
    SOURCE_MODEL: "fcdab600285a1a9288ed2b08a38e2499bb9cca79",
    TEST_CHAT_MODEL: "12fd25f77366fa6b3b4b768ec3050bf629380bac",
    EMBEDDING_MODEL: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    RERANKER_MODEL: "233902d25c440f23af6f7d6e94d2946bac0bee0a",
}
WANTED = ["*.json", "*.safetensors", "*.jinja", "merges.txt", "vocab.txt", "*.model"]
UNWANTED = ["onnx/*", "openvino/*", "runs/*", "original/*"]


def locate(name: str) -> tuple[str, str | None]:
    """Return a model's repository and its revision: the one after an @ in the name, or else ours, if we have one."""
    repository, _, revision = name.partition("@")
    return repository, revision or REVISIONS.get(repository)


def is_gguf(name: str) -> bool:
    """Say whether a model is one GGUF file, which llama.cpp runs, and not a folder for transformers."""
    return name == DEFAULT_CHAT_MODEL or name.lower().endswith(".gguf")


def on_disk(name: str) -> Path | None:
    """Return the folder or the GGUF file of a model that is wholly downloaded. Never touches the network."""
    from huggingface_hub import try_to_load_from_cache

    if name == DEFAULT_CHAT_MODEL:
        found = (try_to_load_from_cache(key, GGUF_FILE, revision=REVISIONS[key]) for key in (READY_MADE, SOURCE_MODEL))
        return next((Path(file) for file in found if isinstance(file, str)), None)
    path = Path(name).expanduser()
    if is_gguf(name):
        return path if path.is_file() else None
    if path.is_dir():
        return path
    repository, revision = locate(name)
    try:
        config = try_to_load_from_cache(repository, "config.json", revision=revision)
    except ValueError:
        return None
    if not isinstance(config, str):
        return None
    folder = Path(config).parent
    weights = list(folder.glob("*.safetensors"))
    shards = weights[0].stem.partition("-of-")[2] if weights else ""
    whole = len(weights) >= (int(shards) if shards.isdigit() else 1)
    return folder if whole and (folder / "tokenizer_config.json").exists() else None
