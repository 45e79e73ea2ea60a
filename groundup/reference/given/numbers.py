"""Find the numbers in a text, however they are spelt."""

import re

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {word: value for value, word in enumerate(_SMALL.split())}
_VALUES |= {word: 10 * value for value, word in enumerate(_TENS.split(), start=2)}
_SCALES = {"hundred": 100, "thousand": 1_000, "million": 1_000_000}
# Without (?a:), ignoring case would match the long s of an old book, in a word that has no value here.
_NUMBER = re.compile(
    r"(?P<minus>(?<![^\s(=:])-[$€£]?)?(?P<digits>\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)?)"
    rf"|\b(?P<words>(?a:(?:{'|'.join(_TENS.split())})[- ](?:{'|'.join(_SMALL.split()[1:10])})|{'|'.join(_VALUES)}))\b",
    re.IGNORECASE,
)
_SCALE = re.compile(rf" ((?a:{'|'.join(_SCALES)}))\b", re.IGNORECASE)
_THOUSANDS = re.compile(r"[kK]\b")


def numbers_in(text: str) -> list[float]:
    """Return the numbers in a text, in order: "$1,200.00 for three days" gives [1200.0, 3.0]."""
    numbers = []
    for match in _NUMBER.finditer(text):
        if match["digits"]:
            value = float(match["digits"].replace(",", ""))
        else:
            value = float(sum(_VALUES[word] for word in re.split("[- ]", match["words"].lower())))
        if scale := _SCALE.match(text, match.end()):
            value *= _SCALES[scale[1].lower()]
        elif _THOUSANDS.match(text, match.end()) and text[: match.start("digits")].endswith(("$", "€", "£")):
            value *= 1_000  # $70k, but not a 401k
        numbers.append(-value if match["minus"] else value)
    return numbers
