"""Commands that serve episodes to an outside agent: play and serve."""

import os
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from workaday.cli import access
from workaday.cli.options import Brief, KeyText, Out, Port, WorldName

MIN_TOKEN_LENGTH = 16


def play(
    world: WorldName,
    seed: Annotated[int, typer.Option(help="The public seed number.")],
    out: Out,
    brief: Brief = "request",
    twin: Annotated[bool, typer.Option("--twin", help="Play the seed's twin.")] = False,
    key: KeyText = None,
    agent: Annotated[str, typer.Option(help="The player's name in the results.")] = "player",
    mcp: Annotated[
        bool, typer.Option("--mcp", help="Speak MCP on a loopback port, and print a client's configuration.")
    ] = False,
    stdio: Annotated[
        bool,
        typer.Option("--stdio", help="Speak on standard input and output: JSON lines, or MCP with --mcp."),
    ] = False,
    port: Port = None,
    desk: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", file_okay=False, help="Put BRIEF.md and a connected `wa` in this folder."
        ),
    ] = None,
    end: Annotated[
        bool, typer.Option("--end", help="Serve nothing: score this seed's open attempt as it stands.")
    ] = False,
    voice: access.VoiceName = None,
    no_classifier: access.NoClassifier = False,
    base_url: access.BaseUrl = None,
    max_cost: access.MaxCost = None,
    price: access.PriceList = None,
    timeout: access.Timeout = None,
) -> None:
    """Serve one episode to a person or an outside agent."""
    from workaday.kernel import load_world
    from workaday.keys import find_key
    from workaday.runs.folder import RunFolder, shared_settings
    from workaday.runs.keeper import FolderKeeper
    from workaday.runs.spending import tell, tell_of_pause
    from workaday.runs.voicing import voice_aside
    from workaday.serve import sitting
    from workaday.serve.host import Start
    from workaday.serve.mcp import require as require_mcp
    from workaday.voices.voice import voice_settings

    if stdio and (desk or port is not None):
        raise typer.BadParameter("it cannot be combined with --desk or --port", param_hint="--stdio")
    if end:  # so that it can be added to the very command that a client launched
        mcp = stdio = False
    if mcp and desk:
        raise typer.BadParameter("it cannot be combined with --desk", param_hint="--mcp")
    if desk and out.resolve().is_relative_to(desk.resolve()):
        raise typer.BadParameter(
            "the run folder holds the private seed, so keep it off the desk", param_hint="--out"
        )
    casting = access.parse_voice(voice, no_classifier, base_url)
    if not casting and (base_url or max_cost or price or timeout):
        raise typer.BadParameter(
            "--base-url, --max-cost, --price and --timeout need it", param_hint="--voice"
        )
    reach = access.parse_access(max_cost, price, timeout, None, None)
    if mcp:
        require_mcp()
        from workaday.serve.mcp import sitting as mcp_sitting
    sink = sitting.reserve_stdout() if stdio else None
    found, world_key = load_world(world), find_key(key)
    header = found.header(world_key, seed, brief=brief, agent=agent)
    settings = shared_settings("play", header) | voice_settings(found, casting)
    with RunFolder.writing(out, settings) as folder, ExitStack() as stack:
        speaker = None
        if casting and not end:
            reach.check([casting.model], tell)
            speaker = stack.enter_context(voice_aside(folder, casting, reach, found))
        keeper = FolderKeeper(folder, world_key, agent, speaker)
        start = Start(world, seed, brief, twin)
        episode = keeper.end_open(start) if end else keeper.resume_or_start(start)
        if sink:
            (mcp_sitting.on_stdio if mcp else sitting.on_pipes)(episode, keeper, sys.stdin.buffer, sink)
        elif mcp:
            mcp_sitting.on_http(episode, keeper, port)
        elif not end:
            sitting.on_socket(episode, keeper, port, desk)
    for paused in speaker.paused.values() if speaker else ():
        tell_of_pause(paused)
        raise typer.Exit(1)
    if sink:
        return  # standard error may be the agent's too, so the score goes only to the folder

    from rich.console import Console

    from workaday.reports.terminal import scorecard

    Console().print(scorecard(folder.result_of(episode)))


def serve(out: Out, key: KeyText = None, port: Port = None) -> None:
    """Serve many episodes over JSON lines, until interrupted.

    Prints the address and the operator's token as one line of JSON. WORKADAY_TOKEN sets the token.
    """
    import json
    import secrets

    import uvloop

    from workaday.kernel import WorkadayError
    from workaday.keys import find_key
    from workaday.runs.folder import RunFolder
    from workaday.runs.keeper import FolderKeeper
    from workaday.runs.workers import allow_many_files
    from workaday.serve.host import Host
    from workaday.serve.lines import interrupt, listen

    token = os.environ.get("WORKADAY_TOKEN") or secrets.token_hex(16)
    if len(token) < MIN_TOKEN_LENGTH:
        raise WorkadayError(
            f"WORKADAY_TOKEN needs at least {MIN_TOKEN_LENGTH} characters: agents could guess it."
        )
    world_key = find_key(key)
    allow_many_files()

    async def until_interrupted(host: Host) -> None:
        stop = interrupt()
        async with listen(host, port) as address:
            print(json.dumps({"address": address, "token": token}), flush=True)
            await stop.wait()

    with RunFolder.writing(out, {"command": "serve", "key_fingerprint": world_key.fingerprint}) as folder:
        uvloop.run(until_interrupted(Host(FolderKeeper(folder, world_key, "client"), token)))
