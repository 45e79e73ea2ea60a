"""Take a model's thinking out of a reply's text."""

THINKING_TOKENS = 4000  # on top of max_tokens, for a model that thinks all the same
OPENING, CLOSING = "<think>", "</think>"


def without_thinking(text: str) -> str:
    """Return what follows the thinking. Some chat templates write the opening tag, so that the reply has none."""
    while True:
        before, closed, after = text.partition(CLOSING)
        opens_with_tag = before.lstrip().startswith(OPENING)
        if not closed:
            return "" if opens_with_tag else text
        if OPENING in before and not opens_with_tag:  # an answer about the tags
            return text
        text = after.lstrip()
