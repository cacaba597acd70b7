"""One episode, served to one player until it ends."""

import asyncio
import io
import shlex
import sys
from pathlib import Path
from typing import BinaryIO, cast

import msgspec
import uvloop

from workaday.kernel import Episode
from workaday.serve import wa
from workaday.serve.host import Caller, Host, Keeper
from workaday.serve.lines import interrupt, listen, serve_pipes

HOW_TO_ACT = "You act only through the command `./wa`. Start with `./wa help`."


def on_pipes(episode: Episode, keeper: Keeper, source: BinaryIO, sink: BinaryIO) -> None:
    """The end of `source` means that the player has stopped."""
    host = Host(keeper)
    caller = Caller(host.admit(episode))
    try:
        sink.write(msgspec.json.encode({"brief": episode.brief, "tools": episode.tools}) + b"\n")
        sink.flush()
        serve_pipes(host, caller, cast(io.BufferedIOBase, source), sink, until=lambda: episode.done)
    finally:
        if not episode.done:
            episode.stop()
            keeper.ended(episode)


def on_socket(episode: Episode, keeper: Keeper, port: int | None, desk: Path | None) -> None:
    """Ctrl-C ends the episode as it stands."""

    async def sit() -> None:
        stop = interrupt()
        loop = asyncio.get_running_loop()
        host = Host(keeper, on_end=lambda: loop.call_soon_threadsafe(stop.set))
        token = host.admit(episode)
        async with listen(host, port) as address:
            if desk:
                _furnish(desk, episode, address, token)
            print(_instructions(episode, address, token, desk), flush=True)
            await stop.wait()

    uvloop.run(sit())
    if not episode.done:
        episode.stop("truncated", "stopped by the operator")
        keeper.ended(episode)


def _instructions(episode: Episode, address: str, token: str, desk: Path | None) -> str:
    lines = [episode.brief, "", "-" * 72]
    if episode.steps:
        lines.append(f"This attempt goes on from step {episode.steps}, where it was cut off.")
    if desk:
        lines.append(f"BRIEF.md and ./wa are ready in {desk}. From anywhere else:")
    else:
        lines.append("In another terminal:")
    lines += [f"  export WA_ADDRESS={shlex.quote(address)} WA_TOKEN={token}", "  wa help"]
    return "\n".join([*lines, "Ctrl-C here ends the episode and grades it as it stands."])


def _furnish(desk: Path, episode: Episode, address: str, token: str) -> None:
    desk.mkdir(parents=True, exist_ok=True)
    (desk / "BRIEF.md").write_text(f"{episode.brief}\n\n{HOW_TO_ACT}\n", encoding="utf-8")
    # The real interpreter, with no site packages: quick to start, and it cannot import Workaday.
    (desk / "wa").write_text(f"#!{Path(sys.executable).resolve()} -SI\n{Path(wa.__file__).read_text()}")
    (desk / "wa").chmod(0o755)
    connection = desk / ".wa"
    connection.touch(mode=0o600)
    connection.write_text(f"{address}\n{token}\n")
