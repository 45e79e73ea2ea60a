"""Notice an answer that has the expected number or word, and yet says something else."""

import re

from groundup.reference.given.numbers import Mention, mentions_in

# Each pattern holds the spellings of one unit, or of one month.
_CURRENCIES = {
    "$": r"\$|dollars?|usd",
    "€": "€|euros?|eur",
    "£": "£|pounds?|gbp|lbs?",
    "₹": "₹|rupees?|inr",
    "¥": "¥|yen|yuan",
}
_UNITS = r"""
    cents? pence %|per\s?cent a\.?m p\.?m
    sec(ond)?s? min(ute)?s? hours?|hrs? days? weeks?|wks? months? years?|yrs?
    mm|millimet(re|er)s? cm|centimet(re|er)s? met(re|er)s? km|kilomet(re|er)s? inch(es)? f(oo|ee)?t yards? miles?
    mg|milligrams? grams? kg|kilo(gram)?s? ml|millilit(re|er)s? lit(re|er)s? gallons?
    kb|kilobytes? mb|megabytes? gb|gigabytes? tb|terabytes?
"""
# Not the verb, in "5 may be carried over".
_MONTHS = r"""
    jan(uary)? feb(ruary)? mar(ch)? apr(il)? (?-i:May)|may(?!\s[a-z]) june? july? aug(ust)?
    sep(t|tember)? oct(ober)? nov(ember)? dec(ember)?
"""
_BETWEEN = (
    r"(:\d\d|st|nd|rd|th| \(\d+)?[)*]*[\s-]?"  # 9:00 am, the 15th, twelve (12) months
    r"((of|calendar|working|business|full|whole|paid|unpaid|consecutive|more|extra) )*"
)
_BEFORE = {month: re.compile(rf"\b({month})\.? (the )?$", re.IGNORECASE) for month in _MONTHS.split()}
_AFTER = {
    label: re.compile(rf"{_BETWEEN}({label})(?![a-z\d])", re.IGNORECASE)
    for label in [*_CURRENCIES.values(), *_UNITS.split(), *_MONTHS.split()]
}
_REACH = 20  # how many characters before a number can hold its month
_WEEKDAY = re.compile(r"\b(mon|tues|wednes|thurs|fri|satur|sun)days?\b")
_YES_OR_NO = re.compile(r"\W*(yes\b|no(?=\s*$|\s*[,.!;:*—–]|\s+-)(?!\. ?\d))")  # but not "no limit" or "No. 5"


def contradicts(answer: str, expected: str) -> bool:
    """Say whether an answer gives an expected number with another unit or month, another weekday, or yes for no.

    "12 months" contradicts "12 weeks". A bare "12" does not.
    """
    given = mentions_in(answer)
    for mention in mentions_in(expected):
        wanted = _labels(expected, mention)
        same_number = [_labels(answer, own) for own in given if own.value == mention.value]
        if same_number and all(_differ(labels, wanted) for labels in same_number):
            return True
    answer, expected = answer.lower(), expected.lower()
    weekdays = (set(_WEEKDAY.findall(text)) for text in (answer, expected))
    return _differ(*weekdays) or _differ(_opening(answer), _opening(expected))


def _labels(text: str, mention: Mention) -> set[str]:
    """Return the unit or the month that is written beside a number."""
    before = text[max(0, mention.start - _REACH) : mention.start]
    if before[-1:] in _CURRENCIES:
        return {_CURRENCIES[before[-1]]}
    months = {month for month, pattern in _BEFORE.items() if pattern.search(before)}
    return months | {label for label, pattern in _AFTER.items() if pattern.match(text, mention.end)}


def _opening(text: str) -> set[str]:
    match = _YES_OR_NO.match(text)
    return {match[1]} if match else set()


def _differ(one: set[str], other: set[str]) -> bool:
    """Saying nothing contradicts nothing."""
    return bool(one and other) and one.isdisjoint(other)
