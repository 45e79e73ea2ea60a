"""Ask the finished agent about toy documents, with scripted replies."""

from groundup import Scripted, use_model
from groundup.assistant import Assistant, Config
from groundup.checks.toys import make_docs
from groundup.reference import ReflectionConfig

DOCS = make_docs("Fees: A cat costs $7 per day.", "Rules: A dog must wear a collar.")
COST = "What does a cat cost?"
FACTS = "cat"  # the facts that a question needs, which are asked for once, after a refusal or a doubted answer


def answer(question, *replies, docs=DOCS, mine=False, config=None):
    """Return the response, and the last message of each call. Every reply must be used."""
    assistant = Assistant(docs, mine=mine, config=config or Config())
    with use_model(Scripted(replies)) as model:
        response = assistant.ask(question)
    assert len(model.calls) == len(replies)
    return response, model.calls


def reflecting(**settings):
    return Config(ReflectionConfig(**settings))


def said(text, *evidence):
    """Return a reply that quotes its evidence."""
    return "".join(f"EVIDENCE: {line}\n" for line in evidence or ["A cat costs $7 per day."]) + f"ANSWER: {text}"
