"""The systems that the benchmarks on real documents compare."""

from collections.abc import Callable
from functools import partial
from typing import Any

from groundup import reference
from groundup.assistant import Assistant, Config
from groundup.models import ask

NAMES = {
    "rag": "plain gated RAG",
    "rag100": "plain gated RAG, 100-word chunks",
    "agent": "finished agent",
    "tools": "agent, strategy: tools",
}


def build_system(name: str, docs: list[dict[str, Any]]) -> Callable[[str], dict[str, Any]]:
    """Return a function from a question to a dict with its `answer`. No system has a memory."""
    if name == "rag":
        # Lesson 05's function as it stands, on the agent's own passages, so that only the answering differs.
        index = reference.index_documents(Assistant(docs).chunks)
        return lambda question: {"answer": reference.grounded_rag(question, index)}
    if name == "rag100":
        chunks = reference.chunk_corpus(docs, partial(reference.chunk_document, chunk_size=100, overlap=20))
        return partial(_instruction_only, index=reference.index_documents(chunks))
    assistant = Assistant(docs, config=Config(strategy="tools" if name == "tools" else "read"))
    return lambda question: assistant.ask(question).as_dict()


def _instruction_only(question: str, index: reference.VectorIndex) -> dict[str, Any]:
    """Answer from the two nearest chunks, behind lesson 05's gate, with no worked examples."""
    hits = reference.retrieve(question, index, top_k=2)
    if not hits or hits[0].score < 0.35:
        return {"answer": reference.REFUSAL}
    return {"answer": ask(reference.grounded_prompt(question, [hit.doc for hit in hits]))}
