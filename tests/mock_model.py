"""A scripted model server on loopback, as strict about past messages as real ones are.

A script answers in the shape of Chat Completions, and the server puts that in the API that was asked.
"""

import json
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

import msgspec

from mock_apis import APIS, INPUT_TOKENS, OUTPUT_TOKENS


@dataclass(frozen=True)
class Request:
    path: str
    headers: Mapping[str, str]
    body: dict[str, Any]
    api: Any

    @property
    def messages(self) -> list[dict[str, Any]]:
        return self.body[self.api.history]

    @property
    def turn(self) -> int:
        """How many turns the model has had."""
        return self.api.turns(self.messages)

    @property
    def prompt(self) -> str:
        """The user's first message."""
        return next(message["content"] for message in self.messages if message.get("role") == "user")

    @property
    def is_preflight(self) -> bool:
        return "check_line" in str(self.messages[:2])


@dataclass(frozen=True)
class Response:
    body: Any
    """Bytes are sent as they are, and anything else as JSON."""
    status: int = 200
    headers: Mapping[str, str] = field(default_factory=lambda: {"Retry-After-Ms": "1"})
    cut: bool = False
    """Stop half-way: a stream ends cleanly without its last events, and any other body breaks off."""


HANG_UP = Response(b"", 0)
Script = Callable[[Request], Response]


def call(name: Any, arguments: Any = "{}", **fields: Any) -> dict[str, Any]:
    return {"id": "first", "type": "function", "function": {"name": name, "arguments": arguments}, **fields}


def says(content: Any = None, finish_reason: str = "stop", **fields: Any) -> Response:
    message = {"role": "assistant", "content": content, **fields}
    usage = {"prompt_tokens": INPUT_TOKENS, "completion_tokens": OUTPUT_TOKENS}
    return Response({"choices": [{"message": message, "finish_reason": finish_reason}], "usage": usage})


def calls(*entries: Any, **fields: Any) -> Response:
    return says(**{"finish_reason": "tool_calls", "tool_calls": list(entries), **fields})


def fails(status: int, message: str, **fields: Any) -> Response:
    return Response({"error": {"message": message, **fields}}, status)


def in_turn(*responses: Response) -> Script:
    """Gives every conversation these responses in order, and then the last one for ever."""
    return lambda request: responses[min(request.turn, len(responses) - 1)]


READY = in_turn(calls(call("check_line", '{"word": "ready"}')))


class MockModel(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, script: Script, preflight: Script | None, keep: bool) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script = script
        self.preflight = preflight or script
        self.keep = keep
        self.requests: list[Request] = []
        """All but the preflight's."""
        self.billed: list[str] = []
        """The model of each completion that was sent whole."""
        self.url = f"http://127.0.0.1:{self.server_port}/v1"

    def handle_error(self, request: Any, client_address: Any) -> None:
        """A run that stops early drops its connections, which is no fault."""


@contextmanager
def mock_model(script: Script, preflight: Script | None = READY, keep: bool = True) -> Iterator[MockModel]:
    """With `preflight=None`, the script answers the preflight too."""
    with MockModel(script, preflight, keep) as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield server
        finally:
            server.shutdown()
            thread.join()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: MockModel

    def do_POST(self) -> None:
        sent = self.rfile.read(int(self.headers["Content-Length"]))
        try:
            api = APIS[self.path.partition("?")[0]]
            assert self.headers["Content-Type"] == "application/json"
            headers = {name.lower(): value for name, value in self.headers.items()}
            request = Request(self.path, headers, msgspec.json.decode(sent), api)
            api.check(request.body)
        except Exception as error:
            return self._send(fails(400, f"the mock refuses this request: {error!r}"))
        if request.is_preflight:
            return self._answer(request, self.server.preflight(request))
        if self.server.keep:
            self.server.requests.append(request)
        return self._answer(request, self.server.script(request))

    def _answer(self, request: Request, response: Response) -> None:
        if not (isinstance(response.body, dict) and response.body.get("choices")):
            return self._send(response)
        if not response.cut:
            self.server.billed.append(request.body["model"])
        body = request.api.body(response.body, request.turn)
        if not request.body.get("stream"):
            return self._send(Response(body, response.status, response.headers, response.cut))
        events = [
            f"event: {e.get('type', 'message')}\ndata: {json.dumps(e)}\n\n" for e in request.api.events(body)
        ]
        stream = "".join(events[: len(events) // 2] if response.cut else events).encode()
        return self._send(Response(stream, headers={**response.headers, "Content-Type": "text/event-stream"}))

    def _send(self, response: Response) -> None:
        self.close_connection = response is HANG_UP or response.cut
        if response is HANG_UP:
            return
        body = response.body if isinstance(response.body, bytes) else json.dumps(response.body).encode()
        self.send_response(response.status)
        for name, value in {"Content-Type": "application/json", **response.headers}.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if response.cut else body)

    def log_message(self, format: str, *args: Any) -> None:
        """Keep the tests' output clean."""
