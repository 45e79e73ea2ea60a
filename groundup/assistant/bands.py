"""Rules that differ by band, such as one rate for "less than 5 years" and another for "more than 5 years"."""

import re

from groundup.assistant.measures import measures_in, singular
from groundup.reference import numbers_in

_BAND = re.compile(
    r"(?:(?P<below><|\b(?:less|fewer) than)|>|\bmore than) ?(?P<edge>\d(?:[\d,.]*\d)?) (?P<noun>[a-z]+)", re.IGNORECASE
)


def in_band(question: str, passage: str) -> bool | None:
    """Say whether a question's amount is in the passage's one band. Return None if that cannot be told."""
    bands = list(_BAND.finditer(passage))
    if len(bands) != 1:
        return None
    band, edge = bands[0], numbers_in(bands[0]["edge"])[0]
    amounts = [amount for amount in measures_in(question) if amount.unit == singular(band["noun"])]
    if len(amounts) != 1:
        return None
    if own := _BAND.search(question):
        return bool(own["below"]) == bool(band["below"]) if numbers_in(own["edge"]) == [edge] else None
    return None if amounts[0].value == edge else (amounts[0].value < edge) == bool(band["below"])
