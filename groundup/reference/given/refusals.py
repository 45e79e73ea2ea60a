"""Recognize a refusal, in the course's words or a model's own."""

import re

from groundup.reference.given.words import split_sentences

_CANNOT = r"(?:cannot|can't|can not|could not|couldn't|unable to|not able to|wasn't able to)"
_NOT = rf"(?:{_CANNOT}|do not|don't|did not|didn't)(?: \w+ly)?"
_SPEAKER = r"\b(?:i|we)(?:'m|'re| am| are| was| were)?(?: \w+ly| still)?"
_SOURCE = (
    r"(?:documents?|documentation|passages?|text|information|context|handbook|sources?|excerpts?|search results?"
    r"|question|prompt)"
)
_KNOWLEDGE = r"(?:information|details|knowledge|mention|answer|idea)"
_STATED = r"(?:mentioned|specified|stated)"

# Each is about what the speaker knows or what the documents say. "We do not provide parking" is about the world.
_REFUSAL = re.compile(
    "|".join(
        [
            rf"(?:{_SPEAKER}|^) ?{_NOT} (?:know|find|determine|locate)\b",
            rf"{_SPEAKER} {_CANNOT} (?:answer|say|tell|provide|give|help with) (?:you )?(?:that|this|an answer)\b",
            rf"\bi(?:'m| am)? (?:{_CANNOT} (?:answer|say|tell|provide)|{_NOT} (?:have|see))\b",
            rf"{_SPEAKER} (?:{_NOT} have|have no|found no) (?:\w+ ){{0,3}}{_KNOWLEDGE}\b",
            r"\bi(?:'m| am) (?:not sure|unsure)\b",
            rf"\b{_SOURCE}(?: provided| given| above)? (?:do|does|did)(?: not|n't)(?: \w+ly)? "
            r"(?:say|mention|specify|state|contain|provide)\b",
            rf"(?:\b(?:is|are|was|were)(?: not|n't)|'s not|^not)(?: \w+ly)? (?:{_STATED}\W*$|"
            rf"(?:{_STATED}|given|provided|found) (?:anywhere )?in (?:\w+ ){{1,3}}{_SOURCE}\b)",
            rf"(?:\bthere(?:'s| is| was)|\b{_SOURCE}(?: provided| given)? \w+) no (?:\w+ )?(?:information|mention)\b",
            r"\bno information(?:\W*$| (?:on|about|regarding)\b(?!.* (?:is|are) (?!available|given|provided|in ))"
            r"| (?:is |was )?(?:available|found|given|provided)\b(?! to\b))",
        ]
    )
)
_CLAUSE_BREAK = re.compile(r"[;(—]| [-–] |, (?:and|so|yet)\b|\b(?:but|though|although|however)\b")
# Manners, and an account of the search, come before the point of a reply.
_PREAMBLE = re.compile(
    r"\W*(?:(?:(?:i'm|i am|we're|we are|my|so|very|oh) )*"
    r"(?:sorry|afraid|apologies|unfortunately|hmm|well|hello|hi)\W*)*$"
    r"|\W*(?:i apologi[sz]e|thanks?|(?:i|we)(?:'ve| have)? (?:searched|looked|checked|read|reviewed))\b\D*$"
)


def is_refusal(answer: str) -> bool:
    """Say whether an answer declines to answer. Its opening clause decides, so a caveat after a fact is no refusal."""
    for sentence in split_sentences(answer):
        for clause in _CLAUSE_BREAK.split(sentence.lower().replace("’", "'")):
            if _REFUSAL.search(clause.strip(" ,*")):
                return True
            if not _PREAMBLE.match(clause):
                return False
    return False
