"""Make an SDK's client that sends the endpoint's key, to the endpoint's address, and no other secret."""

from functools import partial
from typing import Any

from groundup.models.proxies import connecting_to
from groundup.models.remote.providers import Endpoint
from groundup.state.errors import GroundupError

CONNECT_SECONDS = 10.0
NO_KEY = "none"  # both clients insist on some key, even for a server that wants none
PLAIN_HEADERS = {
    "accept",
    "accept-encoding",
    "anthropic-version",
    "authorization",
    "connection",
    "content-length",
    "content-type",
    "host",
    "user-agent",
}


def client_for(sdk: Any, endpoint: Endpoint) -> Any:
    hooks = {"request": [partial(_set_headers, endpoint)]}
    with connecting_to(endpoint.url):
        try:
            # A redirect would take the prompt, and perhaps the key, to an address that nobody chose.
            http = sdk.DefaultHttpxClient(follow_redirects=False, event_hooks=hooks)
        except Exception as error:  # of many types, and its text may quote a proxy's password
            raise GroundupError(
                f"No connection could be set up ({type(error).__name__}). Check HTTPS_PROXY, HTTP_PROXY, ALL_PROXY, "
                "NO_PROXY and SSL_CERT_FILE in your environment."
            ) from None
    return sdk.Client(
        api_key=endpoint.key or NO_KEY,
        base_url=endpoint.url,
        timeout=sdk.Timeout(endpoint.timeout, connect=min(endpoint.timeout, CONNECT_SECONDS)),
        max_retries=0,  # the SDKs retry in silence
        http_client=http,
    )


def _set_headers(endpoint: Endpoint, request: Any) -> None:
    """The SDKs add headers from the environment, whatever the address: an organisation, a project, any custom one.

    Naming what may go, and not what may not, also holds for whatever their next version adds.
    """
    for name in list(request.headers):
        is_providers_own = not endpoint.is_custom and name.startswith(f"{endpoint.provider}-")
        if name not in PLAIN_HEADERS and not is_providers_own:
            del request.headers[name]
    if not request.url.userinfo:  # a password in the address has taken this header already
        request.headers["authorization"] = f"Bearer {endpoint.key or NO_KEY}"
