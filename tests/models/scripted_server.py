"""A loopback server that gives scripted replies and keeps what it was sent, and the makings of a script."""

import json
import threading
import traceback
from contextlib import contextmanager
from http.server import ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from json_handler import JSONHandler

from groundup.models import ask
from groundup.models.remote import providers
from groundup.state.errors import GroundupError

KEY = "sk-test-5ecret0123456789"
KEY_SETTINGS = {"anthropic": "ANTHROPIC_API_KEY", "openai": "OPENAI_API_KEY", "sarvam": "SARVAM_API_KEY"}
SILENCE = object()

every_provider = pytest.mark.parametrize("provider", providers.PROVIDERS)
paid_providers = pytest.mark.parametrize("provider", KEY_SETTINGS)
both_sdks = pytest.mark.parametrize("provider", ["anthropic", "openai"])


def reply(provider, text="Hello", *, thinking=None, cut=False, reason=None):
    if provider == "anthropic":
        blocks = [{"type": "thinking", "thinking": thinking, "signature": "s"}] if thinking else []
        blocks += [{"type": "text", "text": text}] if text else []
        reason = reason or ("max_tokens" if cut else "end_turn")
        return 200, {"content": blocks, "stop_reason": reason, "usage": {"input_tokens": 7, "output_tokens": 2}}, {}
    message = {"role": "assistant", "content": text, "reasoning_content": thinking}
    choice = {"index": 0, "message": message, "finish_reason": reason or ("length" if cut else "stop")}
    return 200, {"choices": [choice], "usage": {"prompt_tokens": 7, "completion_tokens": 2}}, {}


def failure(status, message="No.", headers=None, code=None):
    return status, {"error": {"message": message, "code": code}}, headers or {}


class Handler(JSONHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
        self.server.requests.append(SimpleNamespace(path=self.path, headers=self.headers, body=body))
        step = self.server.script.pop(0)
        if step is SILENCE:
            self.server.finished.wait()
            return
        self.answer(*step)

    do_GET = do_POST


@contextmanager
def scripted_server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.script, server.requests, server.waits, server.finished = [], [], [], threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.finished.set()
            server.shutdown()


def error_from(*arguments, **options):
    """Return the message of the error that `ask` raises, having checked that the key is nowhere in it."""
    with pytest.raises(GroundupError) as caught:
        ask(*arguments or ["Hi"], **options)
    assert "5ecret" not in "".join(traceback.format_exception(caught.value))
    return str(caught.value)
