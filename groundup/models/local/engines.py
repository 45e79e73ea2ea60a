"""Choose the engine for a local model."""

from functools import lru_cache

from groundup.models.hub.model_files import is_gguf
from groundup.models.local.base import LocalModel


@lru_cache(maxsize=1)
def load(name: str) -> LocalModel:
    """Return the model, loading it once for each process."""
    if is_gguf(name):
        from groundup.models.local.llama_cpp import GgufModel

        return GgufModel(name)
    from groundup.models.local.transformers_model import TransformersModel

    return TransformersModel(name)
