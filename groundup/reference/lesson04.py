"""Lesson 04: cut documents into pieces that an embedder can read."""

from collections.abc import Callable

from groundup.reference.given.types import Doc
from groundup.reference.given.words import count_words, split_sentences


def chunk_document(text: str, chunk_size: int, overlap: int) -> list[str]:
    """Cut a text into chunks of `chunk_size` words, joined by single spaces.

    Each chunk begins with the last `overlap` words of the one before. The last chunk may be
    shorter, but must hold a word that no earlier chunk held. A text with no words has no chunks.
    Raise ValueError unless 0 <= overlap < chunk_size.
    """
    if not 0 <= overlap < chunk_size:
        raise ValueError(f"Need 0 <= overlap < chunk_size, but overlap is {overlap} and chunk_size is {chunk_size}.")
    words = text.split()
    chunks = []
    for start in range(0, len(words), chunk_size - overlap):
        chunks.append(" ".join(words[start : start + chunk_size]))
        if start + chunk_size >= len(words):
            break
    return chunks


def chunk_corpus(docs: list[Doc], chunker: Callable[[str], list[str]]) -> list[Doc]:
    """Cut each document's text with `chunker`, and return all the pieces as new documents.

    A piece has its own "text", its document's "title", its document's id as its "source", and
    an "id" such as "travel#0", "travel#1", which counts from 0 again in each document.
    """
    chunks = []
    for doc in docs:
        for number, text in enumerate(chunker(doc["text"])):
            chunks.append({"id": f"{doc['id']}#{number}", "source": doc["id"], "title": doc["title"], "text": text})
    return chunks


def chunk_by_sentence(text: str, max_words: int = 20) -> list[str]:
    """Cut a text into chunks of whole sentences, from `split_sentences`, joined by single spaces.

    Add sentences to a chunk while it stays within `max_words` words, by `count_words`, then start the next.
    A sentence that is longer than that is a chunk by itself. No chunk is empty.
    """
    chunks: list[str] = []
    for sentence in split_sentences(text):
        if chunks and count_words(chunks[-1]) + count_words(sentence) <= max_words:
            chunks[-1] += " " + sentence
        else:
            chunks.append(sentence)
    return chunks
