"""Lesson 00: a first exercise."""


def make_message(role: str, text: str) -> dict[str, str]:
    """Return one chat message: a dict with the keys "role" and "content".

    The content is the text, without any spaces or newlines at its two ends.
    """
    return {"role": role, "content": text.strip()}
