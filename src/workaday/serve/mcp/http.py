"""MCP over streamable HTTP. An episode's token selects it, so there are no sessions to keep."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecuritySettings
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from workaday.kernel.episode import MAX_CALL_BYTES
from workaday.serve.host import NO_EPISODE, Host
from workaday.serve.mcp.server import episode_server

PATH = "/mcp"
TOKEN_KEY = "workaday.token"
LOOPBACK = [f"{name}{port}" for name in ("127.0.0.1", "localhost", "[::1]") for port in ("", ":*")]
NOT_FOUND = PlainTextResponse(f"MCP is served at {PATH}.", 404)
# Not 401, which sends a client off to look for an OAuth server.
FORBIDDEN = PlainTextResponse(f"{NO_EPISODE} Send `Authorization: Bearer TOKEN`, or use {PATH}/TOKEN.", 403)


@asynccontextmanager
async def mcp_app(host: Host) -> AsyncIterator[ASGIApp]:
    """An app for all the host's episodes: at `/mcp` with the token as a bearer's, or at `/mcp/TOKEN`.

    Leaving waits for calls that an outside party is still answering.
    """
    manager = StreamableHTTPSessionManager(
        episode_server(host, lambda ctx: ctx.request.scope[TOKEN_KEY] if ctx.request else ""),
        json_response=True,
        stateless=True,
        security_settings=TransportSecuritySettings(
            allowed_hosts=LOOPBACK, allowed_origins=[f"http://{place}" for place in LOOPBACK]
        ),
        max_request_body_size=MAX_CALL_BYTES,
    )

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        if not f"{scope['path']}/".startswith(f"{PATH}/"):
            await NOT_FOUND(scope, receive, send)
        elif host.episode(token := _token(scope)) is None:
            await FORBIDDEN(scope, receive, send)
        else:
            await manager.handle_request({**scope, TOKEN_KEY: token}, receive, send)

    # Left by hand, since the manager's task group would wrap the caller's exception in an ExceptionGroup.
    running = manager.run()
    await running.__aenter__()
    try:
        yield app
    finally:
        await running.__aexit__(None, None, None)
        await host.settle()


def _token(scope: Scope) -> str:
    in_path: str = scope["path"].removeprefix(PATH).strip("/")
    scheme, _, in_header = Headers(scope=scope).get("authorization", "").partition(" ")
    return in_path or (in_header.strip() if scheme.lower() == "bearer" else "")
