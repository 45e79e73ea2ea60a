"""Find the passages that are worth the reader's time. Each stage is slower than the last, and sees fewer."""

import re

from groundup.assistant.config import Config
from groundup.assistant.cues import main_terms
from groundup.assistant.search import Search
from groundup.models.likeness import likeness
from groundup.models.reader import prompts_question
from groundup.models.reranker import relevance
from groundup.reference import Doc, Hit, full_text

# Chosen on dev questions.
CANDIDATES = 64  # how many hits the larger embedder sees
FINALISTS = 16  # how many of those the reranker sees
SHORTLIST = 10  # how many of those the reader scores as the source of the question
LIKENESS_WEIGHT, RELEVANCE_WEIGHT, PROMPTING_WEIGHT = 2.0, 0.04, 1.0  # what each of the three adds to a hit's score
WORDS_ALLOWANCE = 0.15  # off the threshold, when one passage holds every main word of the query
COMMON_COUNT, COMMON_IN_PASSAGES, COMMON_IN_FILES = 20, 0.2, 2 / 3  # a name past all three is everywhere

NAME = re.compile(r"(?:\b(?:at|by|for|from|of|to|with) )?\b([A-Z][\w-]{2,})(?:['’]s)?")
SENTENCE_BREAK = re.compile(r"(?<=[.!?])\s+|\s- ")  # a list's item counts as a sentence


def likeliest(query: str, search: Search, config: Config, count: int) -> list[Hit]:
    """Return at least `count` hits if there are as many, best first, or nothing if no passage is near enough."""
    keep = max(FINALISTS, count)
    nearest, hits = search.search(query, max(CANDIDATES, keep))
    # A name or a code has little meaning, so its very words help.
    wanted = main_terms(query)
    has_words = wanted and any(wanted <= main_terms(full_text(hit.doc)) for hit in hits[:keep])
    if not hits or nearest < config.threshold - (WORDS_ALLOWANCE if has_words else 0):
        return []
    subject = _without_common_names(query, search.passages)
    if subject != query:
        hits = search.search(subject, len(hits)).hits
    finalists = _by_likeness(subject, hits)[:keep]
    scores = relevance(query, [full_text(hit.doc) for hit in finalists])
    reranked = _ranked([hit.score + RELEVANCE_WEIGHT * score for hit, score in zip(finalists, scores)], finalists)
    return _by_prompting(query, reranked[: max(SHORTLIST, count)])


def _without_common_names(query: str, passages: list[Doc]) -> str:
    """Drop a name that runs all through the documents, such as their owner's. It drowns the rest of an embedding."""

    def is_everywhere(name: str) -> bool:
        named = [passage["source"] for passage in passages if name in passage["text"]]
        if len(named) < max(COMMON_COUNT, COMMON_IN_PASSAGES * len(passages)):
            return False
        return len(set(named)) > COMMON_IN_FILES * len({passage["source"] for passage in passages})

    shorter = NAME.sub(lambda name: "" if main_terms(name[1]) and is_everywhere(name[1]) else name[0], query)
    return " ".join(shorter.split()) if main_terms(shorter) else query


def _by_likeness(query: str, hits: list[Hit]) -> list[Hit]:
    """A passage may be on its file's subject without naming it, so it shares the score of that file's best hit."""
    best_in_file = {hit.doc["source"]: hit.score for hit in reversed(hits)}
    readings = [_readings(hit.doc) for hit in hits]
    texts = list(dict.fromkeys(text for own in readings for text in own))
    alike = dict(zip(texts, likeness(query, texts), strict=True))
    scores = [
        (score + best_in_file[doc["source"]]) / 2 + LIKENESS_WEIGHT * max(alike[text] for text in own)
        for (score, doc), own in zip(hits, readings, strict=True)
    ]
    return _ranked(scores, hits)


def _by_prompting(query: str, hits: list[Hit]) -> list[Hit]:
    """A likeness can rest on one strong word. To prompt the question, a passage must account for all of its words."""
    scores = prompts_question(query, [full_text(hit.doc) for hit in hits])
    return _ranked([hit.score + PROMPTING_WEIGHT * score for hit, score in zip(hits, scores, strict=True)], hits)


def _readings(passage: Doc) -> list[str]:
    """Return a passage whole, and each sentence alone. The one that answers is blurred by its neighbours."""
    sentences = [sentence for sentence in SENTENCE_BREAK.split(passage["text"]) if len(sentence.split()) > 2]
    return [full_text(passage), *(full_text(passage | {"text": sentence}) for sentence in sentences)]


def _ranked(scores: list[float], hits: list[Hit]) -> list[Hit]:
    rescored = [Hit(round(score, 4), hit.doc) for score, hit in zip(scores, hits, strict=True)]
    return sorted(rescored, key=lambda hit: -hit.score)
