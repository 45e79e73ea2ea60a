"""Lesson 01: what a model knows, and what it costs to tell it more."""

import math

from groundup.models import ask
from groundup.reference.given.types import REFUSAL, Doc

HEDGES = ["i don't know", "i'm not sure", "i don't have", "i do not have", "i'm sorry", "as an ai"]


def ask_alone(question: str) -> str:
    """Ask the model a question about Acme, with no documents."""
    return ask(question, system="You help employees of Acme. Answer in one short sentence.", max_tokens=80)


def softmax(scores: list[float], temperature: float = 1.0) -> list[float]:
    """Return a probability for each score, in the same order. They add up to 1.

    A score's share is in proportion to `math.exp(score / temperature)`. The temperature is above 0.
    It must work for any scores, though `math.exp(1000)` overflows and `math.exp(-1000)` is 0.
    """
    best = max(scores)
    weights = [math.exp((score - best) / temperature) for score in scores]
    return [weight / sum(weights) for weight in weights]


def honest_ask(question: str) -> str:
    """Ask the model once, with `ask_alone(question)`, and return its reply.

    If the reply contains any phrase in HEDGES, in upper or lower case, return REFUSAL instead.
    """
    reply = ask_alone(question)
    for phrase in HEDGES:
        if phrase in reply.lower():
            return REFUSAL
    return reply


def build_prompt(question: str, docs: list[Doc]) -> str:
    """Return a prompt that holds every document, in order, and then the question.

    Write each document as "title: text" and the question as "Question: ...".
    Put a blank line between each part and the next.
    """
    parts = [f"{doc['title']}: {doc['text']}" for doc in docs]
    parts.append(f"Question: {question}")
    return "\n\n".join(parts)


def prompt_cost(
    documents: int, words_each: int, tokens_per_word: float, dollars_per_million: float
) -> tuple[int, float]:
    """Return (tokens, dollars) for one prompt that holds all the documents.

    Round the tokens to the nearest whole number, and price that count. The price is for a million tokens.
    """
    tokens = round(documents * words_each * tokens_per_word)
    return tokens, tokens * dollars_per_million / 1_000_000
