"""A server on this machine that speaks the text part of Anthropic's Messages API."""

import json
import os
import secrets
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler
from socketserver import TCPServer
from typing import Any

from groundup.models import Message, ask, embedder_folder
from groundup.models.proxies import settings_for
from groundup.models.request import Reply, Request

Model = Callable[[Request], Reply]

THINKING = {"type": "thinking", "thinking": "", "signature": "groundup"}  # the real service's reply begins with one
THINKING_OFF = 'thinking={"type": "disabled"}'


class BadRequest(Exception):
    """Is sent to the program, as the real service's 400 would be."""


def course_model(request: Request) -> Reply:
    """Reply from a recording, or from the learner's chosen model."""
    return Reply(ask(request.messages, max_tokens=request.max_tokens, stop=request.stop))


class MessagesServer(TCPServer):
    """Its owner calls `handle_request`, so the model runs in the owner's thread, where it can ask and be interrupted.

    Whatever the model raises is kept in `failure`, for the owner to raise.
    """

    timeout = 0.02

    def __init__(self, model: Model) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.model, self.key = model, secrets.token_hex()  # so that the machine's other users cannot call it
        self.failure: Exception | None = None

    def environment(self) -> dict[str, str]:
        """Return the environment for a program: this server in place of Anthropic's, and none of the real keys."""
        kept = {name: value for name, value in os.environ.items() if not name.startswith("ANTHROPIC_")}
        url = f"http://127.0.0.1:{self.server_address[1]}"
        return kept | {
            "ANTHROPIC_BASE_URL": url,
            "ANTHROPIC_API_KEY": self.key,
            "EMBEDDER": embedder_folder(),
            "HF_HUB_DISABLE_PROGRESS_BARS": "1",
            **settings_for(url),
        }


class _Handler(BaseHTTPRequestHandler):
    server: MessagesServer
    timeout = 10  # a connection that sends nothing must not hold the server

    def do_POST(self) -> None:
        key = self.headers.get("x-api-key") or self.headers.get("authorization", "").removeprefix("Bearer ")
        if not secrets.compare_digest(key.encode(), self.server.key.encode()):
            return self._refuse(401, "Wrong key. Call Anthropic() with no api_key: it reads ANTHROPIC_API_KEY itself.")
        data = self.rfile.read(int(self.headers.get("content-length", 0)))
        if self.path.partition("?")[0] != "/v1/messages":
            return self._refuse(404, "The course's server answers only client.messages.create.")
        try:
            request, thinks = _request(data)
            reply = self.server.model(request)
        except BadRequest as error:
            return self._refuse(400, str(error))
        except Exception as error:
            self.server.failure = error
            return self._refuse(400, "The model could not be run.")
        message = {"id": f"msg_{secrets.token_hex(8)}", "type": "message", "role": "assistant", "model": "groundup"}
        ending = {"stop_reason": "end_turn", "stop_sequence": None}  # `ask` itself warns of a reply that is cut off
        usage = {"input_tokens": 0, "output_tokens": 0}  # a recording holds no count
        blocks = [*[THINKING] * thinks, {"type": "text", "text": reply.text}]
        self._send(200, {**message, "content": blocks, **ending, "usage": usage})

    def _refuse(self, status: int, why: str) -> None:
        kind = {400: "invalid_request_error", 401: "authentication_error", 404: "not_found_error"}[status]
        self._send(status, {"type": "error", "error": {"type": kind, "message": why}})

    def _send(self, status: int, body: dict[str, Any]) -> None:
        data = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_: Any) -> None:
        pass


def _request(data: bytes) -> tuple[Request, bool]:
    """Return the request, and whether it leaves thinking on.

    Refuse what the real service would, so that a file that passes here works there too.
    """
    try:
        body = json.loads(data)
        turns: list[Message] = [{"role": each["role"], "content": _text(each["content"])} for each in body["messages"]]
        system, limit, stop = _text(body.get("system") or ""), body["max_tokens"], body.get("stop_sequences") or []
    except (ValueError, LookupError, TypeError):
        raise BadRequest('Send max_tokens, and messages such as [{"role": "user", "content": "some text"}].') from None
    if body.get("stream") or body.get("tools"):
        raise BadRequest("The course's server has no stream and no tools. Use lesson 06's text protocol.")
    if any(turn["role"] not in ("user", "assistant") for turn in turns):
        raise BadRequest("A message's role is user or assistant. Pass the system prompt as system=.")
    if not turns or turns[-1]["role"] != "user":
        raise BadRequest("The last message must be the user's.")
    if not all(turn["content"].strip() for turn in turns):
        raise BadRequest("A message is empty.")
    if not isinstance(limit, int) or limit < 1:
        raise BadRequest("max_tokens must be a whole number of at least 1.")
    if not isinstance(stop, list) or not all(isinstance(mark, str) and mark.strip() for mark in stop):
        raise BadRequest("stop_sequences must be a list of strings, none of them blank.")
    thinking = body.get("thinking", {"type": "adaptive"})
    if not isinstance(thinking, dict) or thinking.get("type") not in ("disabled", "adaptive", "enabled"):
        raise BadRequest(f"To turn thinking off, write {THINKING_OFF}.")
    opening = [{"role": "system", "content": system}] if system.strip() else []
    return Request("", opening + turns, limit, stop=tuple(stop)), thinking["type"] != "disabled"


def _text(content: Any) -> str:
    if isinstance(content, str):
        return content
    return "\n".join(block["text"] for block in content if block["type"] != "thinking")  # a reply may come back whole
