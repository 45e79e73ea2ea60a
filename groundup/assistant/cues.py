"""What the wording of a question says about how to answer it. The rules are for English."""

import re

from groundup.reference import numbers_in, terms, tokenize

SMALL_WORDS = frozenset(
    """a an the i me my mine we us our you your he she his her they them their it its this that these those there here
    is are was were am be been being do does did done can could may might must will would shall should have has had
    get gets got what when where which who whom whose why how many much long often far soon of for to in on at by from
    with without per and or but if so than then as not no any all each every some more most less about into out up off
    over under before after until while during also just still only s t""".split()  # noqa: SIM905
)
_YES_NO = re.compile(
    r"(?:^|[.!?,;]\s+)(?:is|are|am|was|were|do|does|did|can|could|may|must|will|would|should|has|have)(?:n't)?\s[^.!?,;]*\W*$",
    re.IGNORECASE,
)
_OPEN = re.compile(r"\b(?:tell me|explain|list|how (?:many|much|long|often)|what|which)\b", re.IGNORECASE)
_SUM = re.compile(
    r"\bhow (?:many|much|long)\b"
    r"|\b(?:total|combined|altogether|add up|comes? to|costs?|left|remains?|remaining)\b"
    r"|\b(?:most|fewest|maximum|number of|worth|amount|balance)\b"
    r"|\bwhat\b.*\b(?:get|earn|earned|receive|claim|owe|pay|paid)\b"
    r"|[$€£]\d.*\bwhat\b|\bwhat\b.*[$€£]\d",
    re.IGNORECASE,
)
_ASKING = re.compile(r"\b(?:how (?:many|much|long)|what)\b(?:[^.!?]|\.\d)*\W*$", re.IGNORECASE)
_COUNTDOWN = re.compile(r"\bhow many days (?:\w+ ){0,3}?(?:until|till|left before|from (?:today|now))\b", re.IGNORECASE)
# Not the 12 in HR-12, the 401 in 401(k), or "one", which is seldom a quantity.
_QUANTITY = re.compile(
    r"(?<![\w.,-])(?:[$€£]\d[\d,.]*k\b|\d[\d,]*(?:\.\d+)?(?![\w(]))"
    r"|\b(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|twenty)\b",
    re.IGNORECASE,
)
_YEAR = re.compile(r"(?<![$€£\d,.])(?:1[0-9]|20)\d\d\b(?! (?:hours|days|miles|dollars|euros|pounds))")
_WHICH_YEAR = re.compile(r"\b(?:what|which) year\b", re.IGNORECASE)
_LATER_YEAR = re.compile(
    r"\b(?:what|which) year (?:will\b|(?:is|do|does|would|must|can|could|am)\b(?!.*\b(?:before|earlier|prior|ago)\b)"
    r".*\b(?:expire|end|finish|lapse|run out|reach|deadline|due|eligible|qualify|next|until|latest|by)\b)",
    re.IGNORECASE,
)
_PHRASE = re.compile(
    r" (?:after|for|in|over|with|from|on) (?:\w+ )?(?:[$€£]?\d[\d,.]*k?|two|three|four|five|six)"
    r"(?:[ -][\w-]+){0,3}(?=\W*$)"
    r"| (?:left|remaining|(?:for |in )?this (?:year|quarter|month|week))(?=\W*$)"
    r"|(?<=\bis) (?:left|remaining) (?:in|of|from|on)\b"
)
_AMOUNT = re.compile(r"\bhow (?:many|much)\b", re.IGNORECASE)
_BRIEF = re.compile(r"\b(?:how (?:many|much|long|often|big|soon|far)|who|when)\b", re.IGNORECASE)
BRIEF_WORDS = 6
_PERIOD = r"\b(minute|hour|day|week|month|year)s?\b"
_HOW_MANY_PERIODS = re.compile(rf"\bhow many (?:\w+ )?{_PERIOD}")
_UNIT = re.compile(r"\b(?:hour|day|week|month|quarter|year|once|twice|half|third|all|no|unlimited)", re.IGNORECASE)
_BAND = r"(?:[<>]|\b(?:less|fewer|more) than|\bunder|\bover) ?\d+"
_SUPPOSING = re.compile(r"(?:for (?:instance|example)|imagine|suppose|let['’]s say|if (?:you|we) (?:had|were))\b", re.I)
_GAP = re.compile(r"\b(how (?:many|much)) (?:more|less|fewer)\b", re.IGNORECASE)
_EACH = re.compile(r"\b(?:each|apiece)\b", re.IGNORECASE)
_SHARING = re.compile(r"\b(?:split|shar(?:e|ed|ing)|divid\w+|spread\w*|evenly|equal\w*|between|among)\b", re.IGNORECASE)
_TOTAL = re.compile(r"\b(?:total|combined|altogether|add up|in all)\b", re.IGNORECASE)
_REMAINDER = re.compile(
    r"\b(?:left|remains?|remaining)\W*$|\bhow (?:many|much) (?:more|longer)\b.*\buntil\b|\bdoes that leave\b",
    re.IGNORECASE,
)


def is_yes_or_no(question: str) -> bool:
    return bool(_YES_NO.search(question)) and not _OPEN.search(question)


def asking_part(question: str) -> str:
    """Return a question from its last sentence's "how many" or "what" to the end. What comes before sets the scene."""
    found = _ASKING.search(question)
    return found[0] if found else ""


def quantities(question: str) -> list[float]:
    """Return the numbers that a question may want worked into its answer."""
    if asks_for_year(question):
        return numbers_in(" ".join(_YEAR.findall(question)))
    return numbers_in(" ".join(_QUANTITY.findall(_YEAR.sub("", question)))) if _SUM.search(question) else []


def without_quantities(question: str) -> str:
    """Drop a phrase such as "after working 120 hours", "left" or "this year", which no passage will match."""
    question = _GAP.sub(r"\1", question)
    return _PHRASE.sub(lambda phrase: phrase[0] if _YEAR.search(phrase[0]) else "", question)


def misfits(question: str, answer: str) -> bool:
    """Say whether an answer is of the wrong kind: a sentence for "who", days for "how many months", or no amount."""
    wanted, opening = _HOW_MANY_PERIODS.search(question.lower()), " ".join(answer.lower().split()[:BRIEF_WORDS])
    if wanted and re.search(rf"\d {wanted[1]}", opening):
        return False  # it may run on, but it opens with what was asked for
    if _BRIEF.search(question) and len(answer.split()) > BRIEF_WORDS:
        return True
    given = re.findall(_PERIOD, answer.lower())
    if wanted and given and wanted[1] not in given:
        return True
    return bool(answer and _AMOUNT.search(question) and not numbers_in(answer) and not _UNIT.search(answer))


def echoes(question: str, answer: str, title: str = "") -> bool:
    """With no answer to give, a model may repeat the question, or the passage's title."""
    return bool(answer) and " or " not in question and main_terms(answer) <= main_terms(f"{question} {title}")


def is_made_up(passage: str, answer: str) -> bool:
    """The numbers after "For instance" or "If you had" belong to the example, and not to the rule."""
    return bool(_SUPPOSING.match(passage) and numbers_in(answer))


def picks_a_band(question: str, passage: str) -> bool:
    """Beside a rule for "less than 5 years", the 3 in "with 3 years" chooses a case, and is no part of a sum."""
    if (
        asks_for_total(question)
        or asks_what_is_left(question)
        or asks_for_gap(question)
        or "how many" in question.lower()
    ):
        return False
    return any(re.search(rf"{_BAND} {unit}", passage, re.IGNORECASE) for unit in _units(question))


def sets_the_scene(question: str, passage: str) -> bool:
    """In "After 5 years here, how many weeks of notice?", the years are no part of a sum, unless a rate is per year."""
    wanted, units = _HOW_MANY_PERIODS.search(question.lower()), _units(question)
    if not wanted or not units or asks_for_total(question) or is_its_rate(question, passage):
        return False
    return all(re.fullmatch(_PERIOD, unit) and unit != wanted[1] for unit in units)


def asks_for_each(question: str, passage: str) -> bool:
    """In "I have 2 tests. How long is each?", the 2 is no part of a sum, if the passage says how long each is."""
    return bool(_EACH.search(asking_part(question)) and _EACH.search(passage)) and not _SHARING.search(question)


def is_its_rate(question: str, fact: str) -> bool:
    """A question about 10 months wants the figure that is given per month."""
    rate = r"(?:\bper |\bevery |\beach |\ban? |/)(?:\d+ )?"
    return any(re.search(rate + unit, fact, re.IGNORECASE) for unit in _units(question))


def _units(question: str) -> list[str]:
    """Return the word after each quantity, in the singular."""
    words = (re.match(r" ([a-z]+?)s?\b", question[number.end() :]) for number in _QUANTITY.finditer(question))
    return [word[1] for word in words if word]


def asks_for_year(question: str) -> bool:
    return bool(_WHICH_YEAR.search(question))


def asks_for_later_year(question: str) -> bool:
    return bool(_LATER_YEAR.search(question)) and len(quantities(question)) == 1


def asks_for_total(question: str) -> bool:
    return bool(_TOTAL.search(question))


def asks_what_is_left(question: str) -> bool:
    return bool(_REMAINDER.search(question))


def asks_for_gap(question: str) -> bool:
    return bool(_GAP.search(question))


def counts_days(question: str) -> bool:
    return bool(_COUNTDOWN.search(question)) and not quantities(question)


def main_terms(text: str) -> set[str]:
    return {term for word in tokenize(text) if word not in SMALL_WORDS for term in terms(word)}
