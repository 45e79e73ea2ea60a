"""Recognize the two refusals that the prompts dictate. Any other wording is for a judge to read."""

import re

from groundup.reference.given.replies import tidy_reply
from groundup.reference.given.types import REFUSAL, Run
from groundup.reference.given.words import split_sentences


def is_refusal(text: str) -> bool:
    """Say whether an answer opens with the sentence REFUSAL, or a whole reply gives "none" as its only EVIDENCE."""
    before, keyword, answer = tidy_reply(text).partition("ANSWER:")
    evidence = {_bare(line) for line in re.findall(r"(?m)^EVIDENCE:(.*)", before)}
    opening = split_sentences(answer if keyword else text)[:1]
    return evidence == {"none"} or _bare("".join(opening)) == _bare(REFUSAL)


def refuses(run: Run) -> bool:
    """Say whether a run ended in a refusal, by its answer or by the whole of its last reply."""
    return is_refusal(run.answer or "") or any(is_refusal(step.reply) for step in run.steps[-1:])


def _bare(text: str) -> str:
    """Capitals, punctuation and Markdown's stars change nothing."""
    return " ".join(re.findall(r"[^\W_]+", text.lower()))
