"""Real Mem0, kept on this machine: a local Qdrant, our embedder, no chat model, and no telemetry."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from groundup.models import embed
from groundup.state.errors import GroundupError
from groundup.state.extras import require_extra
from groundup.state.paths import home

PROVIDER = "groundup"


class CourseEmbedder:
    """`embed`, in the shape that Mem0 calls."""

    def __init__(self, config: Any) -> None:
        self.config = config

    def embed(self, text: str, memory_action: str | None = None) -> list[float]:
        return embed(text).tolist()


class NoChatModel:
    """Mem0 always builds a chat client, by default OpenAI's. This one needs no key, and can reach nobody."""

    def __init__(self, config: Any) -> None:
        self.config = config

    def generate_response(self, *messages: Any, **settings: Any) -> str:
        raise GroundupError("Mem0 has no chat model here. Pass infer=False to add, and it stores the text as it is.")


def load_mem0() -> None:
    """Import Mem0 with its telemetry off, its folder among the learner's state, and nothing left to download."""
    require_extra("frameworks")
    os.environ.update(MEM0_TELEMETRY="False", MEM0_DIR=str(home() / "mem0"))  # both are read on import
    import mem0.vector_stores.qdrant  # noqa: F401
    from mem0.memory import main, telemetry
    from mem0.utils import factory, spacy_models

    main.MEM0_TELEMETRY = telemetry.MEM0_TELEMETRY = False  # in case the learner imported it first
    spacy_models._load_failed_full = spacy_models._load_failed_lemma = True  # given spaCy, it downloads a model
    factory.EmbedderFactory.provider_to_class[PROVIDER] = f"{__name__}.{CourseEmbedder.__name__}"
    factory.LlmFactory.register_provider(PROVIDER, f"{__name__}.{NoChatModel.__name__}")


@contextmanager
def open_mem0(folder: Path) -> Iterator[Any]:
    """Yield a `mem0.Memory` that lives in the folder. Local Qdrant lets nobody else in until the block ends."""
    load_mem0()
    import mem0
    from mem0.configs.base import MemoryConfig

    qdrant = {"path": str(folder / "qdrant"), "embedding_model_dims": len(embed("memory")), "on_disk": True}
    config = MemoryConfig(
        vector_store={"provider": "qdrant", "config": qdrant}, history_db_path=str(folder / "history.db")
    )
    config.embedder.provider = config.llm.provider = PROVIDER  # MemoryConfig(...) accepts only Mem0's own
    try:
        memory = mem0.Memory(config)
    except Exception as error:  # JSON's, SQLite's or Qdrant's
        raise GroundupError(
            f"Mem0 cannot open {folder} ({error}). Close any other program that is using it. "
            "If the folder is damaged, move it aside."
        ) from error
    with closing(memory), closing(memory.vector_store.client):
        memory.vector_store._bm25_encoder = False  # given fastembed, it downloads a model and changes the scores
        yield memory
