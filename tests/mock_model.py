"""A scripted OpenAI-compatible server on loopback, as strict about past messages as real ones are."""

import json
import re
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

import msgspec

INPUT_TOKENS, OUTPUT_TOKENS = 100, 7  # billed for every completion


@dataclass(frozen=True)
class Request:
    path: str
    headers: Mapping[str, str]
    body: dict[str, Any]

    @property
    def messages(self) -> list[dict[str, Any]]:
        return self.body["messages"]

    @property
    def turn(self) -> int:
        """How many turns the model has had."""
        return sum(message["role"] == "assistant" for message in self.messages)


@dataclass(frozen=True)
class Response:
    body: Any
    """Bytes are sent as they are, and anything else as JSON."""
    status: int = 200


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


class MockModel(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, script: Script) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script = script
        self.requests: list[Request] = []
        self.url = f"http://127.0.0.1:{self.server_port}/v1"

    def handle_error(self, request: Any, client_address: Any) -> None:
        """A run that stops early drops its connections, which is no fault."""


@contextmanager
def mock_model(script: Script) -> Iterator[MockModel]:
    with MockModel(script) as server:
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
        response = self._answer(self.rfile.read(int(self.headers["Content-Length"])))
        if response is HANG_UP:
            self.close_connection = True
            return
        body = response.body if isinstance(response.body, bytes) else json.dumps(response.body).encode()
        self.send_response(response.status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        self.wfile.write(body)

    def _answer(self, body: bytes) -> Response:
        try:
            assert self.path.partition("?")[0] == "/v1/chat/completions"
            assert self.headers["Content-Type"] == "application/json"
            headers = {name.lower(): value for name, value in self.headers.items()}
            request = Request(self.path, headers, msgspec.json.decode(body))
            _check_history(request.messages)
        except Exception as error:
            return fails(400, f"the mock refuses this request: {error!r}")
        self.server.requests.append(request)
        return self.server.script(request)

    def log_message(self, format: str, *args: Any) -> None:
        """Keep the tests' output clean."""


def _check_history(messages: list[dict[str, Any]]) -> None:
    used: set[str] = set()
    unanswered: list[str] = []
    for message in messages:
        if message["role"] == "tool":
            assert message["tool_call_id"] == unanswered.pop(0), "results follow their calls, in order"
            continue
        assert not unanswered, "every call has a result"
        assert isinstance(message["content"], str | list), "content is text or parts"
        assert message["content"] or "tool_calls" in message, "no turn is empty"
        assert message.get("tool_calls") != [], "no list of calls is empty"
        for entry in message.get("tool_calls", []):
            assert isinstance(entry["id"], str) and entry["id"] and entry["id"] not in used, "ids are unique"
            assert entry["type"] == "function"
            assert re.fullmatch(r"[A-Za-z0-9_-]{1,64}", entry["function"]["name"]), "names are plain"
            _check_value(msgspec.json.decode(entry["function"]["arguments"], type=dict))
            used.add(entry["id"])
            unanswered.append(entry["id"])
    assert not unanswered and messages[-1]["role"] != "assistant", "it is the model's turn"


def _check_value(value: Any, depth: int = 0) -> None:
    assert depth < 128, "arguments are not nested too deeply"
    if isinstance(value, int):
        float(value)  # llama-server's parser fails on a number that overflows a double
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            _check_value(item, depth + 1)
