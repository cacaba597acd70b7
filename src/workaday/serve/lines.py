"""JSON lines over a Unix socket, TCP on loopback, or a pair of pipes."""

import asyncio
import io
import resource
import signal
import tempfile
from collections import defaultdict, deque
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial
from typing import BinaryIO, cast

from workaday.kernel.episode import MAX_CALL_BYTES
from workaday.serve.host import Caller, Host
from workaday.serve.wire import refusal

MAX_LINE_BYTES = MAX_CALL_BYTES
OVER_THE_LIMIT = f"The line is over the limit of {MAX_LINE_BYTES} bytes."
TOO_LONG = refusal(OVER_THE_LIMIT)
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
MAX_CONNECTIONS = 16_384
BATCH = 64  # lines answered for one connection before the others get their turn


class LineSplitter:
    """Cuts a stream into lines. A line over the limit comes out once, as None, and is never held whole."""

    __slots__ = ("_limit", "_partial", "_skipping")

    def __init__(self, limit: int = MAX_LINE_BYTES) -> None:
        self._limit = limit
        self._partial = bytearray()
        self._skipping = False

    def is_one_line(self, chunk: bytes) -> bool:
        """Whether this chunk is one whole line, and so need not be fed."""
        return chunk.find(b"\n") + 1 == len(chunk) <= self._limit and not (
            self._partial or self._skipping or chunk.isspace()
        )

    def feed(self, chunk: bytes) -> list[bytes | None]:
        *whole, rest = chunk.split(b"\n")
        if whole and self._skipping:
            del whole[0]
            self._skipping = False
        elif whole and self._partial:
            whole[0] = bytes(self._partial) + whole[0]
            self._partial.clear()
        lines = [line if len(line) <= self._limit else None for line in whole if line and not line.isspace()]
        if rest and not self._skipping:
            self._partial += rest
            if len(self._partial) > self._limit:
                self._partial.clear()
                self._skipping = True
                lines.append(None)
        return lines


class Crowd:
    """A listener's connections. They may take only half the process's descriptors: journals need the rest."""

    def __init__(self, host: Host) -> None:
        self.host = host
        self.owed: set[asyncio.Future[bytes]] = set()
        """Replies that still wait on an outside party."""
        self._callers: dict[asyncio.Transport, Caller] = {}
        self._room = min(MAX_CONNECTIONS, resource.getrlimit(resource.RLIMIT_NOFILE)[0] // 2)

    def join(self, transport: asyncio.Transport, caller: Caller) -> None:
        """When full, whoever holds the most connections loses their oldest. Strangers count as one."""
        if len(self._callers) >= self._room:
            held = defaultdict(list)
            for other, holder in self._callers.items():
                held[holder.token if self.host.knows(holder.token) else ""].append(other)
            oldest = max(held.values(), key=len)[0]
            self.leave(oldest)
            oldest.abort()
        self._callers[transport] = caller

    def leave(self, transport: asyncio.Transport) -> None:
        self._callers.pop(transport, None)


class Connection(asyncio.Protocol):
    """Answers one client's lines in order, and stops reading from a client that does not keep up."""

    def __init__(self, crowd: Crowd) -> None:
        self._crowd = crowd
        self._host = crowd.host
        self._caller = Caller()
        self._splitter = LineSplitter()
        self._backlog: deque[bytes | None] = deque()
        self._waiting: asyncio.Future[bytes] | None = None
        self._congested = self._paused = self._at_eof = False

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._crowd.join(self._transport, self._caller)

    def connection_lost(self, _error: Exception | None) -> None:
        self._crowd.leave(self._transport)

    def data_received(self, data: bytes) -> None:
        # Not paused means nothing is queued, so a lone request, which is the usual case, can skip the queue.
        if not self._paused and self._splitter.is_one_line(data):
            reply = self._host.answer(data, self._caller)
            if isinstance(reply, bytes):
                self._transport.write(reply)
                if not self._congested:
                    return
            else:
                self._wait_for(reply)
        else:
            self._backlog += self._splitter.feed(data)
        self._work()

    def eof_received(self) -> bool:
        self._at_eof = True
        self.data_received(b"\n")
        return True

    def pause_writing(self) -> None:
        self._congested = True

    def resume_writing(self) -> None:
        self._congested = False
        self._work()

    def _work(self) -> None:
        backlog, transport = self._backlog, self._transport
        replies: list[bytes] = []
        while backlog and not (self._waiting or self._congested or transport.is_closing()):
            if len(replies) == BATCH:
                asyncio.get_running_loop().call_soon(self._work)
                break
            line = backlog.popleft()
            reply = TOO_LONG if line is None else self._host.answer(line, self._caller)
            if isinstance(reply, bytes):
                replies.append(reply)
            else:
                self._wait_for(reply)
        if replies:
            transport.write(b"".join(replies))  # a system call costs more than a step
        busy = bool(backlog or self._waiting or self._congested)
        if self._at_eof:
            if not busy:
                transport.close()
        elif busy != self._paused and not transport.is_closing():
            self._paused = busy
            (transport.pause_reading if busy else transport.resume_reading)()

    def _wait_for(self, reply: Awaitable[bytes]) -> None:
        self._waiting = asyncio.ensure_future(reply)
        self._waiting.add_done_callback(self._deliver)
        self._crowd.owed.add(self._waiting)

    def _deliver(self, waited: asyncio.Future[bytes]) -> None:
        self._waiting = None
        self._crowd.owed.discard(waited)
        if not waited.cancelled() and not self._transport.is_closing():
            self._transport.write(waited.result())
            self._work()


def interrupt() -> asyncio.Event:
    """An event that Ctrl-C or SIGTERM sets."""
    event = asyncio.Event()
    for number in STOP_SIGNALS:
        asyncio.get_running_loop().add_signal_handler(number, event.set)
    return event


@asynccontextmanager
async def listen(host: Host, port: int | None = None) -> AsyncIterator[str]:
    """Serve on a loopback port (0 picks one) or else a private Unix socket. Gives the address."""
    loop = asyncio.get_running_loop()
    crowd = Crowd(host)
    connect = partial(Connection, crowd)
    # Not in the run folder: a socket's path has a short length limit, and the agent is told this one.
    with tempfile.TemporaryDirectory(prefix="workaday-") as folder:
        if port is None:
            server = await loop.create_unix_server(connect, f"{folder}/socket", backlog=1024)
            address = f"unix:{folder}/socket"
        else:
            server = await loop.create_server(connect, "127.0.0.1", port, backlog=1024)
            address = f"tcp:127.0.0.1:{server.sockets[0].getsockname()[1]}"
        try:
            yield address
        finally:
            server.close()
            await asyncio.gather(*crowd.owed)


def serve_pipes(
    host: Host, caller: Caller, source: io.BufferedIOBase, sink: BinaryIO, until: Callable[[], bool]
) -> None:
    """Answer lines from `source` until it ends or `until` holds."""
    splitter = LineSplitter()
    with asyncio.Runner() as runner:
        while not until():
            chunk = source.read1(1 << 16)
            for line in splitter.feed(chunk or b"\n"):
                reply = TOO_LONG if line is None else host.answer(line, caller)
                sink.write(reply if isinstance(reply, bytes) else runner.run(_awaited(reply)))
            sink.flush()
            if not chunk:
                return


async def _awaited(reply: Awaitable[bytes]) -> bytes:
    return await reply
