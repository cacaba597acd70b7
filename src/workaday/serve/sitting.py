"""One episode, served to one player until it ends. Ctrl-C or SIGTERM ends it as it stands."""

import asyncio
import io
import os
import shlex
import signal
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from pathlib import Path
from typing import BinaryIO, cast

import msgspec
import uvloop

from workaday.kernel import Episode
from workaday.serve import wa
from workaday.serve.briefing import HOW_TO_ACT, briefing
from workaday.serve.host import Caller, Host, Keeper
from workaday.serve.lines import STOP_SIGNALS, interrupt, listen, serve_pipes

HOW_TO_END = "Ctrl-C here ends the episode and grades it as it stands."


def reserve_stdout() -> BinaryIO:
    """Standard output, for the protocol alone: whatever a world prints from now on goes to standard error."""
    reserved = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    return reserved


def on_pipes(episode: Episode, keeper: Keeper, source: BinaryIO, sink: BinaryIO) -> None:
    """The end of `source` means that the player has stopped."""
    host = Host(keeper)
    caller = Caller(host.admit(episode))
    signalled = False

    def stop_reading(*_: object) -> None:  # raising here could cut a step in half
        nonlocal signalled
        signalled = True
        os.dup2(os.open(os.devnull, os.O_RDONLY), source.fileno())

    for number in STOP_SIGNALS:
        signal.signal(number, stop_reading)
    try:
        sink.write(msgspec.json.encode({"brief": briefing(episode), "tools": episode.tools}) + b"\n")
        sink.flush()
        serve_pipes(host, caller, cast(io.BufferedIOBase, source), sink, until=lambda: episode.done)
    finally:
        _end(episode, keeper, signalled)


def on_socket(episode: Episode, keeper: Keeper, port: int | None, desk: Path | None) -> None:
    @asynccontextmanager
    async def serving(host: Host, token: str) -> AsyncIterator[str]:
        async with listen(host, port) as address:
            if desk:
                _furnish(desk, episode, address, token)
            yield _directions(address, token, desk)

    until_ended(episode, keeper, serving)


def until_ended(
    episode: Episode, keeper: Keeper, serving: Callable[[Host, str], AbstractAsyncContextManager[str]]
) -> None:
    """Print the brief and wait. `serving` takes the host and the token, and gives directions to itself."""

    async def sit() -> None:
        stop = interrupt()
        loop = asyncio.get_running_loop()
        host = Host(keeper, on_end=lambda: loop.call_soon_threadsafe(stop.set))
        async with serving(host, host.admit(episode)) as directions:
            print(briefing(episode), "", "-" * 72, directions, HOW_TO_END, sep="\n", flush=True)
            await stop.wait()

    uvloop.run(sit())
    _end(episode, keeper, signalled=True)


def _end(episode: Episode, keeper: Keeper, signalled: bool) -> None:
    if not episode.done:
        if signalled:
            episode.stop("truncated", "stopped by the operator")
        episode.stop()
        keeper.ended(episode)


def _directions(address: str, token: str, desk: Path | None) -> str:
    return "\n".join(
        [
            f"BRIEF.md and ./wa are ready in {desk}. From anywhere else:" if desk else "In another terminal:",
            f"  export WA_ADDRESS={shlex.quote(address)} WA_TOKEN={token}",
            "  wa help",
        ]
    )


def wa_client(python: str | Path, address: str, token: str) -> list[tuple[str, int, str]]:
    """The name, mode and text of each file that `wa` needs. They go in one folder."""
    # With no site packages: quick to start, and it cannot import Workaday.
    program = f"#!{python} -SI\n{Path(wa.__file__).read_text()}"
    return [("wa", 0o755, program), (".wa", 0o600, f"{address}\n{token}\n")]


def _furnish(desk: Path, episode: Episode, address: str, token: str) -> None:
    desk.mkdir(parents=True, exist_ok=True)
    for name, mode, text in (
        ("BRIEF.md", 0o644, f"{briefing(episode)}\n\n{HOW_TO_ACT.format(wa='./wa')}\n"),
        *wa_client(Path(sys.executable).resolve(), address, token),
    ):
        # Always a new file: an earlier player may have left a link here to one of the operator's.
        (desk / name).unlink(missing_ok=True)
        with os.fdopen(os.open(desk / name, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
            file.write(text.encode())
