"""One episode, served to one MCP client."""

import asyncio
import json
import shlex
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import BinaryIO

import uvloop

from workaday.kernel import Episode
from workaday.serve.host import Host, Keeper
from workaday.serve.mcp.http import PATH, mcp_app
from workaday.serve.mcp.server import episode_server
from workaday.serve.mcp.stdio import serve_stdio
from workaday.serve.sitting import until_ended
from workaday.serve.web import serve_app

NAME = "workaday"
LINGER_S = 1  # for the last reply to leave, and for calls made alongside it to hear that the episode is over
REPEATED = (
    "This job has been played before. This is attempt {attempt}: it starts afresh, and is recorded as such."
)
LEFT_OPEN = (
    "workaday: the episode stays open after {steps} step(s), and has no score yet. The same command goes on "
    "with it. To score it as it stands, run that command without --mcp and with an empty input."
)


def on_http(episode: Episode, keeper: Keeper, port: int | None) -> None:
    @asynccontextmanager
    async def serving(host: Host, token: str) -> AsyncIterator[str]:
        async with mcp_app(host) as app, serve_app(app, port or 0) as address:
            yield _configurations(address + PATH, token)
            if episode.done:
                await asyncio.sleep(LINGER_S)

    until_ended(episode, keeper, serving)


def on_stdio(episode: Episode, keeper: Keeper, source: BinaryIO, sink: BinaryIO) -> None:
    """Only the world ends the episode. Clients start and stop their servers for reasons of their own."""
    host = Host(keeper)
    token = host.admit(episode)
    attempt = episode.header.attempt
    server = episode_server(host, lambda _ctx: token, REPEATED.format(attempt=attempt) if attempt > 1 else "")

    async def sit() -> None:
        await serve_stdio(server, source, sink)
        await host.settle()

    uvloop.run(sit())
    if episode.steps and not episode.done:
        print(LEFT_OPEN.format(steps=episode.steps), file=sys.stderr)


def _configurations(url: str, token: str) -> str:
    bearer = f"Bearer {token}"
    server = {"type": "http", "url": url, "headers": {"Authorization": bearer}}
    header = shlex.quote(f"Authorization: {bearer}")
    return "\n".join(
        [
            "For most MCP clients:",
            json.dumps({"mcpServers": {NAME: server}}),
            "",
            "For Claude Code:",
            f"claude mcp add --transport http {NAME} {url} --header {header}",
            "",
            "For Codex, in config.toml:",
            f"[mcp_servers.{NAME}]",
            f'url = "{url}"',
            f'http_headers = {{ Authorization = "{bearer}" }}',
            "required = true",
            'default_tools_approval_mode = "approve"',
            "",
            f"For a client that cannot send headers: {url}/{token}",
            "",
        ]
    )
