"""Notice an answer that has the expected number, and another word after it."""

import re

from groundup.reference.given.numbers import mentions_in

_LAST_WORD = re.compile(r" ([^\W\d_]+)(?:\W*$|[.,;!?*]+\s)")


def contradicts(answer: str, expected: str) -> bool:
    """Say whether `expected` is a number and a word, and the answer ends a clause with that number and another word.

    "12 months" contradicts "12 weeks". A bare "12" does not, and nor does "12 wks", whose letters are in "weeks".
    It compares spellings, and knows no meanings.
    """
    wanted = mentions_in(expected)
    word = expected[wanted[0].end :].strip(" .").lower() if len(wanted) == 1 else ""
    if not word.isalpha():
        return False
    following = [_LAST_WORD.match(answer, own.end) for own in mentions_in(answer) if own.value == wanted[0].value]
    return bool(following) and all(match and _differ(match[1].lower(), word) for match in following)


def _differ(one: str, other: str) -> bool:
    """An abbreviation or a singular is the same word: its letters are all in the longer one, in order."""
    shorter, longer = sorted([one, other], key=len)
    letters = iter(longer)
    return not all(letter in letters for letter in shorter)
