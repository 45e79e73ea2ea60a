"""Take secrets and the user's name out of a report. The checks avoid them too: this is the second guard."""

import os
import re
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from groundup.state.paths import find_upwards
from groundup.state.text import decode, printable

HIDDEN = "[hidden]"
SECRET_NAME = re.compile(r"KEY|TOKEN|SECRET|PASS|AUTH|CREDENTIAL", re.IGNORECASE)
SHORTEST_SECRET = 6  # hiding "1" or "true" would only garble the report
ASSIGNMENT = re.compile(r"""(\w+)[ \t]*=[ \t]*["']?([^\s"']+)""")
IN_AN_ADDRESS = re.compile(r"://([^\s:@/]*)(?::(\S*))?@|[?&]\w+=([^&\s]+)")
KEY_SHAPED = re.compile(r"\b(?:sk|hf|gh[pousr]|gsk|xai)[-_][\w-]{16,}")


def redact(text: str) -> str:
    text = printable(text)
    for secret in sorted(_secrets(), key=len, reverse=True):
        text = text.replace(secret, HIDDEN)
    text = re.sub(r"(?<=://)\S*@", "", text)
    text = re.sub(r"(://[^\s?]*)\?\S+", r"\1", text)
    return _without_home(KEY_SHAPED.sub(HIDDEN, text))


def _secrets() -> set[str]:
    settings = list(os.environ.items())
    # Read by hand, since the library that reads .env may be the very thing that is broken.
    with suppress(OSError, UnicodeDecodeError):
        if path := find_upwards(".env"):
            settings += ASSIGNMENT.findall(decode(path.read_bytes()))
    found = {value.strip("\"' ") for name, value in settings if SECRET_NAME.search(name)}
    found |= {part for _, value in settings for match in IN_AN_ADDRESS.findall(value) for part in match}
    return {form for secret in found for form in (secret, unquote(secret)) if len(form) >= SHORTEST_SECRET}


def _without_home(text: str) -> str:
    home = Path(os.path.expanduser("~"))
    if not home.name:
        return text
    for folder in (home, Path(os.path.realpath(home))):
        # An error message may double a Windows path's backslashes, or turn them round.
        pattern = r"[\\/]+".join(map(re.escape, re.split(r"[\\/]", str(folder))))
        text = re.sub(rf"(?<![\w~]){pattern}(?![\w-])", "~", text, flags=re.IGNORECASE)
    # The name turns up in other paths too, such as /media/NAME/stick.
    for name in filter(None, {home.name, os.environ.get("USER"), os.environ.get("USERNAME")}):
        text = re.sub(rf"(?<=[\\/-]){re.escape(name)}(?![^\W_])", "[user]", text, flags=re.IGNORECASE)
    return text
