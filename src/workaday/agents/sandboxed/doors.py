"""How a sandboxed process reaches its episode: through `wa`, or through MCP."""

from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NoReturn

from starlette.types import Message, Receive, Scope, Send

from workaday import sandbox
from workaday.agents.sandboxed.programs import MCP_SERVER, RELAY_PORT
from workaday.kernel import Episode, WorkadayError
from workaday.serve.briefing import HOW_TO_ACT
from workaday.serve.host import Host
from workaday.serve.lines import listen
from workaday.serve.sitting import wa_client
from workaday.serve.web import serve_app

WA_SOCKET = "/run/wa"
MCP_PORT = RELAY_PORT + 1


@dataclass
class Door:
    directions: str
    """For the end of the brief."""
    is_waiting: Callable[[], bool]
    """Whether the process may be waiting for an outside party, such as a voice."""
    files: dict[str, sandbox.File] = field(default_factory=dict)
    sockets: dict[str, Path] = field(default_factory=dict)
    ports: dict[int, Path] = field(default_factory=dict)
    mcp_url: str | None = None
    is_found: bool = True
    """Whether the process has the world's tools. An MCP client has to ask for them."""


class _NoKeeper:
    """The runner makes the episode, and stores its result."""

    def start(self, start: object) -> NoReturn:
        raise WorkadayError("This host serves one episode.")

    def fork(self, episode: Episode) -> NoReturn:
        self.start(episode)

    def ended(self, episode: Episode) -> None:
        pass


def open_door(episode: Episode, via: str, sockets: Path) -> AbstractAsyncContextManager[Door]:
    """`sockets` is a private folder. Leaving waits for a step that is under way."""
    host = Host(_NoKeeper())
    token = host.admit(episode)
    return _mcp(host, token, sockets / "mcp") if via == "mcp" else _wa(host, token)


@asynccontextmanager
async def _wa(host: Host, token: str) -> AsyncIterator[Door]:
    files = {
        f"{sandbox.BIN}/{name}": sandbox.File(text.encode(), executable=bool(mode & 0o100))
        for name, mode, text in wa_client(sandbox.python_inside(), f"unix:{WA_SOCKET}", token)
    }
    async with listen(host) as address:
        sockets = {WA_SOCKET: Path(address.removeprefix("unix:"))}
        yield Door(HOW_TO_ACT.format(wa="wa"), partial(host.is_waiting, token), files, sockets)


@asynccontextmanager
async def _mcp(host: Host, token: str, socket: Path) -> AsyncIterator[Door]:
    from workaday.serve.mcp.http import PATH, mcp_app  # it needs the extra

    door = Door(
        f"You act only through the tools of the MCP server `{MCP_SERVER}`.",
        partial(host.is_waiting, token),
        ports={MCP_PORT: socket},
        mcp_url=f"http://127.0.0.1:{MCP_PORT}{PATH}/{token}",
        is_found=False,
    )

    async def watched(scope: Scope, receive: Receive, send: Send) -> None:
        async def note_tools(message: Message) -> None:
            door.is_found = door.is_found or b'"inputSchema"' in message.get("body", b"")
            await send(message)

        await app(scope, receive, note_tools)

    async with mcp_app(host) as app, serve_app(watched, socket):
        yield door
