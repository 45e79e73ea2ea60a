"""The settings, and the chosen provider. Neither a line of `.env` nor a server's words are ever quoted."""

import io
import os
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from groundup.state.errors import GroundupError
from groundup.state.paths import find_upwards
from groundup.state.text import decode
from groundup.workspace.doctor.findings import Finding, note, ok, problem, refusal

if TYPE_CHECKING:
    from groundup.models.remote.providers import Endpoint

NAMES = (
    *("MODEL", "BASE_URL", "ROOM_KEY", "GATEWAY_KEY", "MAX_CALLS", "TIMEOUT", "RETRY_SECONDS"),
    *("REPLAY", "DOWNLOAD", "DEVICE", "STORE_URL", "STORE_KEY"),
)
LONGEST_WAIT = 120.0


def settings() -> Iterator[Finding]:
    from groundup.models.remote.retries import patience
    from groundup.models.remote.spending import max_calls
    from groundup.models.replay.recordings import replay_mode
    from groundup.state.settings import from_file

    from_file()  # raises if .env cannot be read
    path = find_upwards(".env")
    faults = list(_file_faults(path)) if path and path.is_file() else []
    if not path and (misnamed := find_upwards(".env.txt")):
        faults.append(note(f"{misnamed} is ignored, because of its name.", "Rename it to .env."))
    for read in (replay_mode, max_calls, patience):
        try:
            read()
        except GroundupError as error:
            faults.append(refusal(error))
    source = f"Read from {path}" if path and path.is_file() else "There is no .env file, and none is needed"
    yield from faults or [ok(f"{source}. Replay is {replay_mode()}.")]


def _file_faults(path: Path) -> Iterator[Finding]:
    from dotenv.parser import parse_stream

    for line in parse_stream(io.StringIO(decode(path.read_bytes()))):
        text = line.original.string
        number = line.original.line + text[: len(text) - len(text.lstrip())].count("\n")
        where, name = f"Line {number} of {path}", (line.key or "").upper()
        if line.error or (line.key and line.value is None):
            yield problem(f"{where} is not a setting.", "Write it as NAME=value, and close any quotes.")
        elif name == "GROUNDUP_HOME":
            yield note(f"{where} is ignored.", "GROUNDUP_HOME works only in the environment.")
        elif name.startswith("GROUNDUP_") and line.key not in [f"GROUNDUP_{known}" for known in NAMES]:
            if close := get_close_matches(name.removeprefix("GROUNDUP_"), NAMES, n=1, cutoff=0.75):
                yield problem(f"{where} names no setting.", f"Did you mean GROUNDUP_{close[0]}?")
        elif name.startswith("GROUNDUP_") and os.environ.get(name, "").strip() not in ("", line.value):
            yield note(f"{where} is ignored: {name} is set in the environment too.", "Remove one of the two.")


def connection(call: bool) -> Iterator[Finding]:
    """A server that costs nothing is sent one short request. One that may charge gets it only if `call` says so."""
    from groundup.models.choice import choose
    from groundup.models.proxies import proxy_setting
    from groundup.models.remote.providers import GATEWAY_KEY, read_endpoint
    from groundup.state.settings import setting

    choice = choose()
    if choice.provider == "local":
        yield ok(f"{choice.model_id}, on this machine. It needs no key.")
        if setting("GROUNDUP_BASE_URL"):
            yield note("GROUNDUP_BASE_URL is ignored by a local model.", "To use it, set GROUNDUP_MODEL=openai:ID.")
        return
    endpoint = read_endpoint(choice.provider, choice.model_id, choice.base_url)
    address = urlsplit(endpoint.url)
    if setting(GATEWAY_KEY) and endpoint.is_custom and not endpoint.key:
        yield note(
            f"{GATEWAY_KEY} is not sent.",
            "Set it to a real key, in the same place as GROUNDUP_BASE_URL: both in .env, or both in the environment.",
        )
    if endpoint.key_setting == GATEWAY_KEY and address.scheme == "http":
        yield note(f"{GATEWAY_KEY} is sent unencrypted.", "If the gateway has an https address, use that.")
    finding = _try(endpoint, call or not (endpoint.is_paid or "@" in endpoint.url))
    yield finding
    if finding.level == "PROBLEM" and (proxy := proxy_setting(endpoint.url)):
        yield note(f"Requests go through the proxy in {proxy}.", "For a server in the room, add its name to NO_PROXY.")


def _try(endpoint: "Endpoint", send: bool) -> Finding:
    from dataclasses import replace

    from groundup.models.remote.failures import CallFailed
    from groundup.models.remote.model import RemoteModel
    from groundup.models.request import Request

    os.environ["GROUNDUP_RETRY_SECONDS"] = "0"
    who, name = endpoint.title, endpoint.model_id
    to_be_sure = "To send one short request, which may cost a fraction of a cent, add --call."
    try:
        model = RemoteModel(replace(endpoint, timeout=min(endpoint.timeout, LONGEST_WAIT)))
        if send:
            model.send(Request(name, [{"role": "user", "content": "Say hello."}], max_tokens=16))
            return ok(f"{who} answered as {name}.")
        listed = model.listed_models()
    except CallFailed as error:
        failure = error.failure
        if not send and (failure.rejected or failure.status in (403, 404, 501)):  # a key may be for chat alone
            return note(f"{who} was reached, but did not list its models (error {failure.status}).", to_be_sure)
        advice = failure.advice + ' For its own reason, run ask("Hello") in a notebook.' * bool(failure.complaint)
        return (note if failure.status == 429 and failure.busy else problem)(f"{failure.what}.", advice)
    except GroundupError as error:
        return refusal(error)
    # A short name such as claude-haiku-5-5 may be listed with a date after it.
    if any(known == name or known.startswith((f"{name}-2", f"{name}:")) for known in listed):
        return Finding("ok", f"{who} lists {name}. No paid call was made.", to_be_sure)
    return problem(f"{who} does not list {name}.", f"Check GROUNDUP_MODEL in .env. {to_be_sure}")
