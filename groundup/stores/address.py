"""Where a store is: `chroma` or `qdrant`, alone or followed by a colon and a folder or a URL."""

import re
from typing import NamedTuple
from urllib.parse import urlsplit

from groundup.models.proxies import connecting_to
from groundup.state.settings import setting
from groundup.stores.base import StoreError

GREETING_SECONDS = 3
REQUEST_SECONDS = 30
KEY_SETTING = "GROUNDUP_STORE_KEY"
URL_SETTING = "GROUNDUP_STORE_URL"
FORMS = (
    "Write chroma or qdrant, alone or with a folder or a URL, as in qdrant:my-folder or chroma:http://localhost:8000."
)


class Kind(NamedTuple):
    greeting: str  # a path that a server answers at once, if the key is right
    key_header: str
    to_start: str


KINDS = {
    "chroma": Kind("/api/v2/auth/identity", "x-chroma-token", "`chroma run` listens on port 8000"),
    "qdrant": Kind("/collections", "api-key", "Qdrant listens on port 6333"),
}


class Address(NamedTuple):
    kind: str
    url: str = ""
    folder: str = ""  # with neither, the store is in the state folder

    def key(self) -> str:
        """Return the key that was set for this server. `--store` can name any other, and that gets none."""
        is_its_server = setting(URL_SETTING).rstrip("/").lower() == self.url.lower()
        key = setting(KEY_SETTING) if is_its_server else ""
        if not (key.isascii() and key.isprintable()):
            raise StoreError(f"{KEY_SETTING} holds a character that no key has. Copy the key again.")
        return key

    def headers(self) -> dict[str, str]:
        return {KINDS[self.kind].key_header: self.key()} if self.key() else {}


def parse_address(text: str) -> Address:
    kind, _, place = text.strip().partition(":")
    kind = kind.lower()
    if re.search(r"//[^/]*@|//.*\?", text):  # not repeated in the message, since it may hold a secret
        raise StoreError(f"A store's URL cannot hold a password or a query. Put a key in {KEY_SETTING}, in .env.")
    if kind not in KINDS:
        fault = "does not say which database is there" if kind in ("http", "https") else "is not a store"
        raise StoreError(f"{text[:80]!r} {fault}. {FORMS}")
    if re.match(r"https?://", place, re.IGNORECASE):
        return Address(kind, url=_checked_url(place))
    # A mistyped URL must not quietly become a folder. C:\vectors is a folder.
    if re.match(r"//|[^/\\]{2,}:|localhost$|\d+(\.\d+){3}$", place):
        raise StoreError(f"{place[:80]!r} looks like a server, but does not begin with http:// or https://. {FORMS}")
    return Address(kind, folder=place)


def _checked_url(url: str) -> str:
    try:
        parts = urlsplit(url)
        if parts.hostname and parts.port != 0 and not re.search(r"\s", url):
            return f"{parts.scheme}://{parts.netloc}{parts.path.rstrip('/')}"
    except ValueError:
        pass
    raise StoreError(f"{url[:80]!r} has no valid host and port. {FORMS}")


def greet(address: Address) -> None:
    """Raise quickly unless the right kind of server answers. The libraries take seconds to load, and then wait long."""
    import httpx

    kind, name = KINDS[address.kind], address.kind.title()
    try:
        with connecting_to(address.url):
            client = httpx.Client(headers=address.headers(), timeout=GREETING_SECONDS)
        with client:
            reply = client.get(address.url + kind.greeting)
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        cause = f"no reply in {GREETING_SECONDS} seconds" if isinstance(error, httpx.TimeoutException) else error
        raise StoreError(
            f"The {name} server at {address.url} cannot be reached ({cause}). Start it, or check the address: "
            f"{kind.to_start} unless told otherwise. To work without a server, use the store {address.kind} alone."
        ) from None
    if reply.status_code in (401, 403):
        raise StoreError(
            f"The server at {address.url} wants a valid key. In .env, set {KEY_SETTING} to that key, and add "
            f"{URL_SETTING}={address.url} on a line of its own: the key goes to that address alone."
        )
    if reply.status_code != 200 or "json" not in reply.headers.get("content-type", ""):
        raise StoreError(
            f"The server at {address.url} does not answer as a working {name} does (status {reply.status_code}). "
            f"Check the address, and which database is there: {kind.to_start} unless told otherwise."
        )
