"""MCP over a pair of pipes.

The SDK's own transport holds a line of any length, cannot be stopped while it waits for one, and drops
the calls under way when its input ends. This one carries lines, and leaves the protocol to the SDK.
"""

import asyncio
import os
import select
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any, BinaryIO

import anyio
from anyio.streams.memory import MemoryObjectReceiveStream, MemoryObjectSendStream
from mcp import types
from mcp.server.lowlevel import Server
from mcp.shared.message import SessionMessage

from workaday.serve.lines import MAX_LINE_BYTES, OVER_THE_LIMIT, STOP_SIGNALS, LineSplitter
from workaday.serve.wire import read_loosely

# A client waits for its request's id, which may come last. So a refused line is still read, up to here.
MAX_HELD_BYTES = 16 * MAX_LINE_BYTES


async def serve_stdio(server: Server[Any], source: BinaryIO, sink: BinaryIO) -> None:
    """Serve until `source` ends, or Ctrl-C or SIGTERM. Every request read by then gets its answer."""
    to_server, requests = anyio.create_memory_object_stream[SessionMessage | Exception]()
    responses, from_server = anyio.create_memory_object_stream[SessionMessage]()
    wire = _Wire(sink)
    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(wire.carry_in(source, to_server))
        tasks.create_task(wire.carry_out(from_server))
        await server.run(requests, responses, server.create_initialization_options())


class _Wire:
    def __init__(self, sink: BinaryIO) -> None:
        self._sink = sink
        self._unanswered: set[str] = set()
        self._answered = asyncio.Event()

    async def carry_in(
        self, source: BinaryIO, to_server: MemoryObjectSendStream[SessionMessage | Exception]
    ) -> None:
        async with to_server:
            async for line in _lines(source.fileno()):
                if message := self._accept(line):
                    await to_server.send(SessionMessage(message))
            while self._unanswered:
                self._answered.clear()
                await self._answered.wait()

    async def carry_out(self, from_server: MemoryObjectReceiveStream[SessionMessage]) -> None:
        async for outgoing in from_server:
            message = outgoing.message
            self._write(message)
            if isinstance(message, types.JSONRPCResponse | types.JSONRPCError):
                self._unanswered.discard(str(message.id))
                self._answered.set()

    def _accept(self, line: bytes | None) -> types.JSONRPCMessage | None:
        if line is None or len(line) > MAX_LINE_BYTES:
            self._refuse(line or b"", types.INVALID_REQUEST, OVER_THE_LIMIT)
            return None
        try:
            message = types.jsonrpc_message_adapter.validate_json(line, by_name=False)
        except ValueError:
            self._refuse(line, types.PARSE_ERROR, "The line is not a JSON-RPC message in UTF-8.")
            return None
        if isinstance(message, types.JSONRPCRequest):
            self._unanswered.add(str(message.id))
        elif isinstance(message, types.JSONRPCNotification) and message.method == "notifications/cancelled":
            self._unanswered.discard(str((message.params or {}).get("requestId")))  # it gets no answer
        return message

    def _refuse(self, line: bytes, code: int, reason: str) -> None:
        error = types.ErrorData(code=code, message=reason)
        self._write(types.JSONRPCError(jsonrpc="2.0", id=read_loosely(line).id, error=error))

    def _write(self, message: types.JSONRPCMessage) -> None:
        line = message.model_dump_json(by_alias=True, exclude_unset=True).encode() + b"\n"
        with suppress(BrokenPipeError):  # the client has gone, and its other pipe ends next
            while line:
                line = line[os.write(self._sink.fileno(), line) :]


async def _lines(source: int) -> AsyncIterator[bytes | None]:
    loop = asyncio.get_running_loop()
    stopped, stop = os.pipe()
    for number in STOP_SIGNALS:
        loop.add_signal_handler(number, os.write, stop, b"!")

    def read() -> bytes:  # in a thread, since an event loop cannot watch a plain file
        ready, _, _ = select.select([source, stopped], [], [])
        return b"" if stopped in ready else os.read(source, 1 << 16)

    splitter = LineSplitter(MAX_HELD_BYTES)
    try:
        while True:
            chunk = await loop.run_in_executor(None, read)
            for line in splitter.feed(chunk or b"\n"):
                yield line
            if not chunk:
                return
    finally:
        os.write(stop, b"!")  # frees the thread, which Python waits for before it exits
