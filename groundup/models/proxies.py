"""Which connections go through the user's proxy: never one to this machine.

The libraries read the environment when they make a client, and Chroma's takes no option. So that is what we change.
"""

import os
import socket
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib.util import find_spec
from ipaddress import ip_address
from threading import RLock
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

from groundup.state.errors import GroundupError

KINDS = ("http", "https", "all")
LOOPBACK = ("localhost", "127.0.0.1", "::1")

_changing = RLock()  # a thread must not take another's changes for the user's settings


def proxy_setting(url: str) -> str:
    """Return the name of the setting whose proxy takes requests to this address, or "" if they go directly."""
    address, proxies = urlsplit(url), getproxies()
    kind = next((kind for kind in (address.scheme, "all") if proxies.get(kind)), "")
    if not kind or "*" in proxies.get("no", "").replace(" ", "").split(","):
        return ""
    places = address.hostname or "", address.netloc.rpartition("@")[2]
    return "" if any(map(proxy_bypass, places)) or _is_this_machine(url) else f"{kind.upper()}_PROXY"


@contextmanager
def connecting_to(url: str, *, redirects: bool = False) -> Iterator[None]:
    """Inside the block, make a client for this address. One that follows redirects still needs the proxy."""
    with _changing, _environment(settings_for(url) if redirects or proxy_setting(url) else {"no_proxy": "*"}):
        yield


def settings_for(url: str) -> dict[str, str]:
    """Return the changes to the environment for work that talks to this address, and perhaps to others too."""
    proxies, used = getproxies(), proxy_setting(url)
    faults = {f"{kind.upper()}_PROXY": _fault(proxies[kind]) for kind in KINDS if proxies.get(kind)}
    if fault := faults.get(used):
        raise GroundupError(f"{used}, in your environment or your system's network settings, {fault}")
    changes = {name: "" for name, fault in faults.items() if fault}  # one that is not needed stops the libraries too
    if faults and not used and proxies.get("no") != "*":
        changes["NO_PROXY"] = ",".join(filter(None, [urlsplit(url).hostname, *LOOPBACK, proxies.get("no")]))
    return changes | {name.lower(): value for name, value in changes.items()}


@contextmanager
def _environment(changes: Mapping[str, str]) -> Iterator[None]:
    before = {name: os.environ[name] for name in changes if name in os.environ}
    os.environ.update(changes)
    try:
        yield
    finally:
        for name in changes.keys() - before.keys():
            os.environ.pop(name, None)
        os.environ.update(before)


def _is_this_machine(url: str) -> bool:
    address = urlsplit(url)
    host = (address.hostname or "").rstrip(".")
    if "localhost" in (host.rpartition(".")[2], host.removesuffix(".localdomain")):
        return True
    # A name is looked up only if the proxy could read what is sent. Behind one, a public name may not resolve.
    flags = 0 if address.scheme == "http" else socket.AI_NUMERICHOST
    try:
        numbers = [ip_address(found[4][0]) for found in socket.getaddrinfo(host, None, flags=flags)]
    except (OSError, ValueError):
        return False
    numbers = [getattr(number, "ipv4_mapped", None) or number for number in numbers]
    return any(number.is_loopback or number.is_unspecified for number in numbers)


def _fault(proxy: str) -> str:
    """Say what stops the libraries from using a proxy, and what to try. Its address may hold a password."""
    again = "Then open a new terminal, and start again from there."
    try:
        address = urlsplit(proxy if "://" in proxy else f"http://{proxy}")
        scheme = address.scheme if address.hostname and address.port != 0 else ""
    except ValueError:
        scheme = ""
    if scheme in ("http", "https") or (scheme in ("socks5", "socks5h") and find_spec("socksio")):
        return ""
    if scheme.startswith("socks"):
        return (
            "names a SOCKS proxy that cannot be used as it is. Remove the setting, or give it the proxy's http:// "
            "address. For SOCKS, it must begin with socks5:// or socks5h://, and the course's Python needs the "
            f"package socksio. {again}"
        )
    return f"is not a proxy's address. Remove the setting, or write it as in http://proxy.example:3128. {again}"
