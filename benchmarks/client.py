"""One light client for both sides. OpenEnv's own costs as much as its server, and would cap either."""

import base64
import json
import os
import select
import socket
import struct
from abc import ABC, abstractmethod
from collections.abc import Generator, Mapping
from typing import Any

Conversation = Generator[bytes, bytes, None]
"""Yields each request, ready for the wire, and is sent its reply."""


class Mismatch(Exception):
    """A side did not do the work that it was timed for."""


def expect(what: str, found: object, wanted: object) -> None:
    if found != wanted:
        raise Mismatch(f"{what}: expected {wanted!r:.300}, found {found!r:.300}")


class Link(ABC):
    """A connection. `receive` relies on there being only one request in flight."""

    def __init__(self, address: str) -> None:
        scheme, _, place = address.partition(":")
        if scheme == "unix":
            self.socket = socket.socket(socket.AF_UNIX)
            self.socket.connect(place)
        else:
            host, _, port = place.rpartition(":")
            self.socket = socket.socket()
            self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self.socket.connect((host, int(port)))

    @staticmethod
    @abstractmethod
    def encode(message: Mapping[str, Any]) -> bytes: ...

    @abstractmethod
    def receive(self) -> bytes:
        """The JSON text of the next reply."""

    def ask(self, message: Mapping[str, Any]) -> Any:
        self.socket.sendall(self.encode(message))
        return json.loads(self.receive())

    def _read(self) -> bytes:
        if chunk := self.socket.recv(1 << 16):
            return chunk
        raise ConnectionError("The server hung up.")


class JsonLines(Link):
    @staticmethod
    def encode(message: Mapping[str, Any]) -> bytes:
        return json.dumps(message).encode() + b"\n"

    def receive(self) -> bytes:
        line = self._read()
        while not line.endswith(b"\n"):
            line += self._read()
        return line

    def exchange_many(self, requests: bytes, count: int) -> bytes:
        """Send `count` requests together, and wait for all their replies."""
        self.socket.sendall(requests)
        chunks = []
        while count:
            chunks.append(self._read())
            count -= chunks[-1].count(b"\n")
        return b"".join(chunks)


class WebSocket(Link):
    """As much of RFC 6455 as short text messages need."""

    FINAL_TEXT = 0x81
    MASKED = 0x80
    TWO_BYTE_LENGTH = 126

    def __init__(self, address: str, path: str) -> None:
        super().__init__(address)
        self.socket.sendall(
            f"GET {path} HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
            f"Sec-WebSocket-Key: {base64.b64encode(os.urandom(16)).decode()}\r\n"
            "Sec-WebSocket-Version: 13\r\n\r\n".encode()
        )
        response = self._read()
        while b"\r\n\r\n" not in response:
            response += self._read()
        expect("The WebSocket handshake's status", response.split()[1], b"101")

    @classmethod
    def encode(cls, message: Mapping[str, Any]) -> bytes:
        payload, mask = json.dumps(message).encode(), os.urandom(4)
        if len(payload) >= cls.TWO_BYTE_LENGTH:
            raise ValueError("This client sends only messages whose length fits in one byte.")
        masked = bytes(byte ^ mask[index % 4] for index, byte in enumerate(payload))
        return bytes([cls.FINAL_TEXT, cls.MASKED | len(payload)]) + mask + masked

    def receive(self) -> bytes:
        frame = self._read()
        while len(frame) < 4:  # no JSON reply is shorter than two bytes
            frame += self._read()
        kind, length, long_length = struct.unpack_from("!BBH", frame)
        if kind != self.FINAL_TEXT or length > self.TWO_BYTE_LENGTH:
            raise Mismatch(f"Not a short text frame: {frame[:200]!r}")
        start, length = (4, long_length) if length == self.TWO_BYTE_LENGTH else (2, length)
        while len(frame) < start + length:
            frame += self._read()
        return frame[start:]


def converse(conversations: Mapping[Link, Conversation]) -> None:
    """Run the conversations side by side, each on its link, until all have ended."""
    poller = select.epoll() if hasattr(select, "epoll") else select.poll()
    waiting = {}
    for link, conversation in conversations.items():
        link.socket.sendall(next(conversation))
        poller.register(link.socket, select.POLLIN)
        waiting[link.socket.fileno()] = link.receive, conversation.send, link.socket.sendall
    while waiting:
        for descriptor, _ in poller.poll():
            receive, answer, send = waiting[descriptor]
            try:
                send(answer(receive()))
            except StopIteration:
                poller.unregister(descriptor)
                del waiting[descriptor]
