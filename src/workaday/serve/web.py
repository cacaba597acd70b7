"""Any ASGI app, served by uvicorn inside the running event loop."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from pathlib import Path

from starlette.types import ASGIApp, Receive, Scope, Send
from uvicorn import Config
from uvicorn.protocols.http.h11_impl import H11Protocol
from uvicorn.server import ServerState

MAX_CONNECTIONS = 256  # to one listener, so that its client cannot take the descriptors that journals need
# A model thinks for longer than uvicorn's 5 s, and a POST that meets a closing connection is not sent again.
KEEP_ALIVE_S = 24 * 3600


class _Connection(H11Protocol):
    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        if len(self.connections) > MAX_CONNECTIONS:
            transport.abort()


@asynccontextmanager
async def serve_app(app: ASGIApp, at: Path | int = 0) -> AsyncIterator[str]:
    """Serve on a Unix socket or a loopback port (0 picks one). Gives `unix:PATH` or `http://127.0.0.1:PORT`.

    Any user who can reach the socket's folder can connect. The app gets no lifespan events.
    Leaving drops the connections and cancels the requests under way.
    """

    async def quiet_when_cancelled(scope: Scope, receive: Receive, send: Send) -> None:
        with suppress(asyncio.CancelledError):  # uvicorn would log it as a crash
            await app(scope, receive, send)

    config = Config(
        quiet_when_cancelled,
        http=_Connection,
        ws="none",
        lifespan="off",
        proxy_headers=False,
        log_config=None,
        log_level="error",
        access_log=False,
        timeout_keep_alive=KEEP_ALIVE_S,
    )
    # Not uvicorn's Server, which takes over signals, polls, and exits the process if a port is taken.
    state = ServerState()
    connect = partial(_Connection, config, state, {})
    loop = asyncio.get_running_loop()
    if isinstance(at, Path):
        server = await loop.create_unix_server(connect, str(at))
        at.chmod(0o666)  # a sandboxed agent runs as another user
        address = f"unix:{at}"
    else:
        server = await loop.create_server(connect, "127.0.0.1", at)
        address = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
    try:
        yield address
    finally:
        server.close()
        if isinstance(at, Path):
            at.unlink(missing_ok=True)
        await _hang_up(state)


async def _hang_up(state: ServerState) -> None:
    await asyncio.sleep(0)  # a connection that was just accepted joins the others
    for connection in list(state.connections):
        connection.transport.abort()
    await asyncio.sleep(0)  # each request learns that its client is gone, and so owes no response
    for task in state.tasks:
        task.cancel()
    await asyncio.gather(*state.tasks, return_exceptions=True)
