"""The remote providers, and the settings that say how to reach one."""

import math
import os
import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from groundup.state.errors import GroundupError
from groundup.state.settings import from_file, setting

DEFAULT_TIMEOUT = 60.0
ROOM_KEY = "GROUNDUP_ROOM_KEY"
GATEWAY_KEY = "GROUNDUP_GATEWAY_KEY"
USUAL_PORTS = {"http": 80, "https": 443}
PLACEHOLDER = re.compile(r"your.*key|key.*here|\.\.\.|…|^<.*>$|^(sk-(ant-)?)?x+$|^(change|replace).?me$", re.IGNORECASE)


class Switch(NamedTuple):
    """One way to ask for as little thinking as a model allows."""

    word: str  # what a server calls it, when it names what it takes
    arguments: dict[str, Any]


@dataclass(frozen=True)
class Provider:
    """All that is particular to one service."""

    title: str
    url: str
    key_setting: str
    switches: tuple[Switch, ...]  # the first is tried first. The rest are for a model that rejects it, and names one
    sdk: str = "openai"
    default_id: str = ""
    token_limit: str = "max_tokens"  # its name on the provider's own server. Other servers may ignore any other name
    is_self_hosted: bool = False  # then an error 500 is the request's fault, and its count of tokens is of them all
    if_unreachable: str = "Check your internet connection, then try again."
    if_no_model: str = "It may be misspelled or retired: change GROUNDUP_MODEL in .env."
    context_setting: str = "the context length of the server"


_NO_EFFORT = Switch("none", {"reasoning_effort": "none"})
PROVIDERS = {
    "anthropic": Provider(
        "Anthropic",
        "https://api.anthropic.com",
        "ANTHROPIC_API_KEY",
        (
            Switch("disabled", {"thinking": {"type": "disabled"}}),  # Haiku 5.5
            Switch("between_tools", {"thinking": {"type": "between_tools"}}),  # Sonnet 5.5, which still thinks there
            Switch("effort", {"output_config": {"effort": "low"}}),  # Sonnet 5.6, Opus and Fable, which always think
        ),
        sdk="anthropic",
        default_id="claude-haiku-5-5",
    ),
    "openai": Provider(
        "OpenAI",
        "https://api.openai.com/v1",
        "OPENAI_API_KEY",
        (_NO_EFFORT, Switch("low", {"reasoning_effort": "low"})),
        token_limit="max_completion_tokens",
    ),
    "sarvam": Provider(
        "Sarvam", "https://api.sarvam.ai/v1", "SARVAM_API_KEY", (Switch("null", {"reasoning_effort": None}),)
    ),
    "ollama": Provider(
        "Ollama",
        "http://localhost:11434/v1",
        "",
        (_NO_EFFORT,),
        is_self_hosted=True,
        if_unreachable="Start the Ollama app, or run `ollama serve`, then try again.",
        if_no_model="Run `ollama pull {}`, or change GROUNDUP_MODEL in .env.",
        context_setting="Ollama's context length (OLLAMA_CONTEXT_LENGTH, or in its app's settings)",
    ),
}


@dataclass(frozen=True)
class Endpoint:
    """One model on one server. `key` is empty where none is needed."""

    provider: str
    model_id: str
    url: str
    timeout: float
    key: str = field(repr=False)
    key_setting: str = ""  # where the key came from

    @property
    def known(self) -> Provider:
        return PROVIDERS[self.provider]

    @property
    def is_paid(self) -> bool:
        """A provider's key or a gateway's may be billed. A room's key only opens the door."""
        return bool(self.key) and self.key_setting != ROOM_KEY

    @property
    def is_custom(self) -> bool:
        return self.url != self.known.url

    @property
    def title(self) -> str:
        """What messages call the server. Of an address they show the host only, since it may hold a password."""
        if self.is_custom:
            return f"The server at {urlsplit(self.url).netloc.rpartition('@')[2]}"
        return self.known.title


def read_endpoint(provider: str, model_id: str, base_url: str) -> Endpoint:
    """Return where to send requests, or raise an error that names the setting at fault."""
    known = PROVIDERS[provider]
    if not base_url or _is_same_place(checked_address(base_url), known.url):
        key = _providers_key(known) if known.key_setting else ""
        return Endpoint(provider, model_id, known.url, _read_timeout(), key, known.key_setting)
    url = base_url.removesuffix("/v1") if known.sdk == "anthropic" else base_url  # this SDK adds it
    return Endpoint(provider, model_id, url, _read_timeout(), *_key_set_for(base_url))


def _is_same_place(url: str, own_url: str) -> bool:
    """Say whether an address is the provider's own, however it is spelt. The request then goes to `own_url` itself."""

    def place(address: str) -> tuple[object, ...]:
        parts = urlsplit(address)
        port = None if parts.port == USUAL_PORTS[parts.scheme] else parts.port
        path = parts.path.rstrip("/").removesuffix("/v1")
        return parts.username, (parts.hostname or "").rstrip("."), port, path, parts.query

    # So http for a provider's https becomes https, but never the other way round.
    return place(url) == place(own_url) and urlsplit(url).scheme in ("http", urlsplit(own_url).scheme)


def checked_address(url: str) -> str:
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or re.search(r"\s", url):
        raise GroundupError("GROUNDUP_BASE_URL is not a web address. Write it in full, as in http://localhost:8000/v1.")
    if "@" in parts.path + parts.query + parts.fragment:
        # Part of the password would be taken for the server's name, and be shown as that.
        raise GroundupError(
            "GROUNDUP_BASE_URL has an @ after a /, ? or #. In a password, write those as %2F, %3F and %23; "
            "elsewhere, write the @ as %40."
        )
    return url


def _providers_key(known: Provider) -> str:
    name = known.key_setting
    if key := checked_key(name, setting(name)):
        return key
    problem = "still holds the placeholder from the example" if setting(name) else "is not set"
    raise GroundupError(
        f"{name} {problem}. Put your {known.title} key after {name}= in the file .env in your workspace, "
        "or set GROUNDUP_MODEL=local, which needs no key. See provider_setup.md."
    )


def _key_set_for(base_url: str) -> tuple[str, str]:
    """Return the key for a server that is not the provider's, and its setting. The provider's key is never read."""
    room = gateway = ""
    # The environment may name one server and .env another, and each one's key is for that server alone.
    for source in (os.environ, from_file()):
        address, room_key, gateway_key = (
            (source.get(name) or "").strip() for name in ("GROUNDUP_BASE_URL", ROOM_KEY, GATEWAY_KEY)
        )
        is_here = address.rstrip("/") == base_url
        if is_here or not address:
            room = room or room_key
        if is_here:  # it costs money, so it never follows an address that was set somewhere else
            gateway = gateway or checked_key(GATEWAY_KEY, gateway_key)
    if room and gateway:
        raise GroundupError(
            f"{ROOM_KEY} and {GATEWAY_KEY} are both set, so nothing was sent. Keep the one that belongs to the server "
            "in GROUNDUP_BASE_URL, and remove the other: a room's server is free, and a gateway charges."
        )
    return (gateway, GATEWAY_KEY) if gateway else (checked_key(ROOM_KEY, room), ROOM_KEY)


def checked_key(name: str, value: str) -> str:
    """Return the key in a setting's value. A placeholder is no key."""
    key = value.strip("\"' ")  # `set NAME="key"` in the Windows command prompt keeps the quotes
    if not key or PLACEHOLDER.search(key):
        return ""
    if not re.fullmatch(r"[!-~]+", key):
        raise GroundupError(
            f"{name} holds a space, a curly quote or another character that no key has. Copy the key again."
        )
    return key


def _read_timeout() -> float:
    try:
        seconds = float(setting("GROUNDUP_TIMEOUT") or DEFAULT_TIMEOUT)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds <= 86_400:
        raise GroundupError("GROUNDUP_TIMEOUT must be a number of seconds, above 0 and up to a day, such as 60.")
    return seconds
