"""Carries connections from a listener inside the sandbox to a Unix socket outside it."""

import socket
import threading
from contextlib import suppress
from pathlib import Path

MAX_CONNECTIONS = 64  # more wait their turn, so that one sandbox cannot use up its runner's descriptors
CHUNK_BYTES = 1 << 16


def relay(listener: socket.socket, target: Path) -> None:
    """Serves in the background until this process ends."""
    slots = threading.Semaphore(MAX_CONNECTIONS)

    def accept() -> None:
        while slots.acquire():
            threading.Thread(target=serve, args=[listener.accept()[0]], daemon=True).start()

    def serve(inside: socket.socket) -> None:
        with suppress(OSError), inside, socket.socket(socket.AF_UNIX) as outside:
            if inside.family == socket.AF_INET:
                inside.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            outside.connect(str(target))
            replies = threading.Thread(target=_copy, args=[outside, inside], daemon=True)
            replies.start()
            _copy(inside, outside)
            replies.join()
        slots.release()

    threading.Thread(target=accept, daemon=True).start()


def _copy(source: socket.socket, sink: socket.socket) -> None:
    with suppress(OSError):
        while chunk := source.recv(CHUNK_BYTES):
            sink.sendall(chunk)
    with suppress(OSError):
        sink.shutdown(socket.SHUT_WR)
