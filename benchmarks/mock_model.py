"""A model server on loopback that plays scripts, and insists on the whole history in every request."""

import itertools
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

import msgspec

from benchmarks.answers import APIS, Api, Json, Turn
from benchmarks.client import expect
from workaday.agents import preflight
from workaday.models.dialects.base import text_of

EVENT_GAP_SECONDS = 0.001  # with no gap, a runner would read a whole stream in one wake-up
BYTES_PER_TOKEN = 4


class Move(NamedTuple):
    tool: str
    args: Json
    observation: str


Scripts = Mapping[str, Sequence[Move]]
"""By the brief that an episode opens with."""


class MockModel(ThreadingHTTPServer):
    request_queue_size = 64  # the default drops some of a burst of connections

    def __init__(self, scripts: Scripts) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.on_first_turn: Callable[[], None] = lambda: None
        self.turns: Counter[int] = Counter()
        """How many requests have held each number of tool results."""
        self._scripts = scripts
        self._ids = itertools.count()
        self._counting = threading.Lock()

    def next_turn(self, api: Api, request: Json, size: int) -> Turn:
        history = request[api.history]
        brief = next(text_of(message["content"]) for message in history if message.get("role") == "user")
        if brief == preflight.REQUEST:
            move = Move(preflight.TOOL["name"], {"word": "ready"}, "")
        else:
            script, results = self._scripts[brief], list(map(text_of, api.results(history)))
            expect("A request's tool results", results, [move.observation for move in script[: len(results)]])
            move = script[len(results)]
            with self._counting:
                if not self.turns:
                    self.on_first_turn()
                self.turns[len(results)] += 1
        return Turn(f"{next(self._ids):024}", request["model"], move.tool, move.args, size // BYTES_PER_TOKEN)


class _Handler(BaseHTTPRequestHandler):
    server: MockModel
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    wbufsize = -1  # so that a whole answer leaves with its headers

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"]))
        api, request = APIS[self.path.partition("?")[0]], msgspec.json.decode(body)
        try:
            turn = self.server.next_turn(api, request, len(body))
        except Exception:
            self.send_error(400)  # neither side tries again after this
            raise
        self.send_response(200)
        if request.get("stream"):
            self._stream(api.events(turn))
        else:
            self._send(msgspec.json.encode(api.whole(turn)))

    def _send(self, answer: bytes) -> None:
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(answer)))
        self.end_headers()
        self.wfile.write(answer)

    def _stream(self, events: Iterator[Json]) -> None:
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        for event in events:
            chunk = b"event: %b\ndata: %b\n\n" % (event["type"].encode(), msgspec.json.encode(event))
            self.wfile.write(b"%x\r\n%b\r\n" % (len(chunk), chunk))
            self.wfile.flush()
            time.sleep(EVENT_GAP_SECONDS)
        self.wfile.write(b"0\r\n\r\n")

    def log_request(self, *_: object) -> None:
        pass


@contextmanager
def mock_model(scripts: Scripts) -> Iterator[MockModel]:
    with MockModel(scripts) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
