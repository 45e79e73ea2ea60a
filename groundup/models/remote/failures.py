"""Say why a remote call failed, and whether it is worth another try. No message holds the key."""

import re
import time
from dataclasses import dataclass, replace
from email.utils import mktime_tz, parsedate_tz
from typing import Any

from groundup.models.proxies import proxy_setting
from groundup.models.remote.providers import GATEWAY_KEY, ROOM_KEY, Endpoint
from groundup.state.errors import GroundupError
from groundup.state.text import printable

LONGEST_QUOTE = 300
OUT_OF_CREDIT = re.compile(r"insufficient_quota|credit.balance|(no|insufficient) credits", re.IGNORECASE)
# The services' codes, and Anthropic's sentence for a limit that you set yourself, which has no code.
SPENDING_LIMIT = re.compile(
    r"spend_limit|usage_limit_exceeded|billing_hard_limit|budget_exceeded|reached your [\w ]{0,30}API usage limits"
)
RESUMES = re.compile(r"regain access on (\d{4}-\d\d-\d\d)")
TOO_FEW_TOKENS = re.compile(r"max_tokens or model output limit was reached|max_\w*tokens\W+integer below minimum")
NO_TOOLS_WHILE_THINKING = re.compile(r"tools with reasoning_effort are not supported", re.IGNORECASE)
OWN_REASON_ADVICE = "Choose another model in GROUNDUP_MODEL, or show this to whoever runs the server."


@dataclass(frozen=True)
class Failure:
    what: str
    advice: str
    passing: bool = False  # the same request may well work in a moment
    busy: bool = False  # it works, and has too many callers
    asked_wait: float | None = None
    maybe_billed: bool = False
    complaint: str = ""  # the server's own reason
    rejected: bool = False  # it found the request invalid, so its reason may say what to change
    ends_if_repeated: bool = False  # the same reason again shows that the request is the cause
    status: int | None = None

    @property
    def quoted(self) -> str:
        return f': "{self.complaint}"' if self.complaint else ""


class CallFailed(GroundupError):
    """The last try has failed. Only `failure.complaint` holds words of the server's."""

    def __init__(self, failure: Failure, tries: int = 1) -> None:
        super().__init__(failure, tries)
        self.failure, self._tries = failure, tries

    def __str__(self) -> str:
        tries = f", after {self._tries} tries" if self._tries > 1 else ""
        return f"{self.failure.what}{tries}{self.failure.quoted}. {self.failure.advice}"


def diagnose(error: Any, sdk: Any, endpoint: Endpoint) -> Failure:
    """Return the meaning of an SDK's APIError."""
    if isinstance(error, sdk.APIStatusError):
        return replace(_from_status(error, endpoint), status=error.status_code)
    if isinstance(error, sdk.APITimeoutError) and type(error.__cause__).__name__ != "ConnectTimeout":
        return Failure(
            f"{endpoint.title} did not reply within {endpoint.timeout:g} seconds",
            "Try again. If the model is just slow, or has a queue, raise GROUNDUP_TIMEOUT in .env.",
            maybe_billed=True,
        )
    if isinstance(error, sdk.APIConnectionError):
        advice = endpoint.known.if_unreachable
        if endpoint.is_custom:
            advice = "Check that it is running, and that GROUNDUP_BASE_URL is its address."
        if setting := proxy_setting(endpoint.url):
            advice += f" Requests go through the proxy in {setting}, unless the server's name is in NO_PROXY."
        return Failure(f"{endpoint.title} could not be reached", advice, passing=True)
    return unreadable(endpoint)


def unreadable(endpoint: Endpoint, error: object = None) -> Failure:
    """`error` is the field of that name in the reply: a gateway may put a failure there, under a status of 200."""
    if error:
        reason = quote(error, endpoint.key)
        return Failure(f"{endpoint.title} sent an error", OWN_REASON_ADVICE, maybe_billed=True, complaint=reason)
    return Failure(
        f"{endpoint.title} sent something that is not a model's reply",
        "Check GROUNDUP_BASE_URL if you set it, and that your network is not showing a sign-in page.",
        maybe_billed=True,
    )


def _from_status(error: Any, endpoint: Endpoint) -> Failure:
    status, who = error.status_code, endpoint.title
    if 300 <= status < 400:
        return Failure(
            f"{who} pointed to another address (error {status}), and your key and prompt were not sent there",
            "If the server has moved, or wants https, put its present address in GROUNDUP_BASE_URL. "
            "Otherwise check that your network is not showing a sign-in page.",
        )
    # Before the statuses: it comes as a 400 or a 429, and from OpenAI with the type of an empty account.
    if SPENDING_LIMIT.search(str(error.body)):
        resumes = RESUMES.search(str(error.body))
        return Failure(
            f"{who} says that your account has reached a spending limit (error {status})",
            "Trying again will not help. Raise the limit in the account's billing settings, wait until "
            f"{resumes[1] if resumes else 'it starts afresh'}, or set GROUNDUP_MODEL=local, which is free.",
        )
    if status in (401, 403):
        # The server's own words are left out: they often quote part of the key.
        return Failure(f"{who} refused access (error {status})", _key_advice(endpoint))
    # OpenAI's insufficient_quota stands for either cause.
    if status == 402 or OUT_OF_CREDIT.search(str(error.body)):
        return Failure(
            f"{who} says that your account is out of credit, or has reached a spending limit (error {status})",
            "Trying again will not help. Add credit or raise the limit in the account's billing settings, "
            "or set GROUNDUP_MODEL=local, which is free.",
        )
    is_page = error.response.headers.get("content-type", "").startswith("text/html")  # a web server's, with no reason
    reason = quote(error.body, endpoint.key) if error.body and not is_page else ""
    if status in (404, 410):
        advice = endpoint.known.if_no_model.format(endpoint.model_id)
        if endpoint.is_custom:
            advice += " Check GROUNDUP_BASE_URL too: for an OpenAI-compatible server it ends in /v1."
        return Failure(f"{who} has no model called {endpoint.model_id} (error {status})", advice, complaint=reason)
    # The big services mean a passing fault by 500. llama.cpp and Ollama also use it for what a model cannot take.
    if status in (500, 501) and reason and (endpoint.is_custom or endpoint.known.is_self_hosted):
        what, advice = f"{who} could not run the request (error {status})", _tools_advice(reason) or OWN_REASON_ADVICE
        return Failure(what, advice, passing=True, complaint=reason, ends_if_repeated=True)
    if status in (408, 409, 429) or status >= 500:
        state = "is limiting how fast you can call it" if status == 429 else "is busy or has a fault"
        busy = status in (429, 503, 529)
        return Failure(
            f"{who} {state} (error {status})",
            "Wait a minute, then try again." + (" To wait longer, raise GROUNDUP_RETRY_SECONDS." if busy else ""),
            passing=True,
            busy=busy,
            asked_wait=_asked_wait(error.response.headers),
            complaint=reason,
        )
    complaint = quote(error.body, endpoint.key)
    return Failure(
        f"{who} rejected the request (error {status})",
        _tools_advice(complaint)
        or "If the prompt is too long, send less text. Otherwise check the messages, max_tokens and GROUNDUP_MODEL.",
        maybe_billed=bool(TOO_FEW_TOKENS.search(complaint)),  # the model ran
        complaint=complaint,
        rejected=True,
    )


def _tools_advice(complaint: str) -> str:
    if NO_TOOLS_WHILE_THINKING.search(complaint):
        return "This model cannot be given tools here. Choose one that can, such as openai:gpt-6-luna."
    if re.search(r"enable-auto-tool-choice|--jinja|does not support tools", complaint):
        return (
            "The server or its model is not set up for tools. Choose a model that has them, or show this to whoever "
            "runs the server."
        )
    return ""


def _key_advice(endpoint: Endpoint) -> str:
    if not endpoint.key:
        own_key = endpoint.known.key_setting
        return (
            f"It wants a key. In the same place as GROUNDUP_BASE_URL (.env or the environment), set {ROOM_KEY} for a "
            f"room's server, or {GATEWAY_KEY} for a service that charges. A placeholder such as changeme is not sent"
            + (f", and nor is {own_key}, which goes only to its provider." if own_key else ".")
        )
    return (
        f"Check that {endpoint.key_setting} holds a whole, current key that may use {endpoint.model_id}. "
        "A value in the environment wins over the one in .env."
    )


def _asked_wait(headers: Any) -> float | None:
    value = headers.get("retry-after", "")
    if re.fullmatch(r"\d+(\.\d+)?", value):
        return float(value)
    try:
        return max(0.0, mktime_tz(date) - time.time()) if (date := parsedate_tz(value)) else None
    except (OverflowError, ValueError):
        return None


def quote(body: object, key: str) -> str:
    """Return the sentence inside an error's body, whichever way the server wraps it."""
    while isinstance(body, dict) and (inner := body.get("error") or body.get("message") or body.get("detail")):
        body = inner
    text = str(body or "no reason given")
    return printable(" ".join((text.replace(key, "[your key]") if key else text).split()))[:LONGEST_QUOTE]
