"""The `run` command."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from workaday.cli import access
from workaday.cli.options import MAX_SEEDS, Brief, Jobs, KeyText, Out, Seeds, WorldName, parse_seeds


def run(
    world: WorldName,
    agent: Annotated[
        str,
        typer.Option(
            help="A policy's name, openai/MODEL, anthropic/MODEL, claude-code, codex or cmd:COMMAND."
        ),
    ],
    seeds: Seeds,
    out: Out,
    brief: Brief = "request",
    attempts: Annotated[int, typer.Option(min=1, help="Episodes for each seed.")] = 1,
    twins: Annotated[bool, typer.Option("--twins", help="Also play each seed's twin.")] = False,
    key: KeyText = None,
    base_url: access.BaseUrl = None,
    judge: access.Judges = None,
    voice: access.VoiceName = None,
    no_classifier: access.NoClassifier = False,
    jobs: Jobs = None,
    max_turns: Annotated[
        int | None, typer.Option(min=1, help="A model's turns in an episode. Default: the world's.")
    ] = None,
    max_episode_minutes: Annotated[
        float | None,
        typer.Option(callback=access.limit, help="An episode's real time. Default: the world's."),
    ] = None,
    max_episode_cost: Annotated[
        float | None,
        typer.Option(
            metavar="USD", callback=access.limit, help="The agent's cost in an episode. Default: the world's."
        ),
    ] = None,
    max_cost: access.MaxCost = None,
    max_run_turns: Annotated[
        int | None,
        typer.Option(min=1, help="Pause when the folder's ledger has this many of the agent's turns."),
    ] = None,
    max_run_minutes: Annotated[
        float | None, typer.Option(callback=access.limit, help="Pause this long after the command starts.")
    ] = None,
    price: access.PriceList = None,
    timeout: access.Timeout = None,
    api: Annotated[
        Literal["chat", "responses"] | None,
        typer.Option(help="For openai/MODEL. Default: the one that it needs."),
    ] = None,
    temperature: Annotated[float | None, typer.Option(min=0, callback=access.finite)] = None,
    top_p: Annotated[float | None, typer.Option(min=0, max=1, callback=access.finite)] = None,
    effort: Annotated[str | None, typer.Option(help="Reasoning effort, such as low, medium or high.")] = None,
    max_output_tokens: Annotated[
        int | None, typer.Option(min=1, help="In one turn, reasoning included.")
    ] = None,
    extra_body: Annotated[str, typer.Option(metavar="JSON", help="More fields for every request.")] = "{}",
    no_preflight: Annotated[
        bool, typer.Option("--no-preflight", help="Play even a model that cannot make a trial tool call.")
    ] = False,
    model: Annotated[
        str | None,
        typer.Option(metavar="PROVIDER/MODEL", help="The one model that a sandboxed agent may use."),
    ] = None,
    via: Annotated[
        Literal["wa", "mcp"] | None,
        typer.Option(help="How a sandboxed agent reaches the world. Default: wa."),
    ] = None,
    mount: Annotated[
        list[Path] | None,
        typer.Option(metavar="PATH", exists=True, help="Show this read-only in the sandbox. Repeatable."),
    ] = None,
    cap: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=N", help="The sandbox's memory_mib, processes, disk_mib or output_mib. Repeatable."
        ),
    ] = None,
    read_batch: access.ReadBatch = None,
    write_batch: access.WriteBatch = None,
) -> None:
    """Run an agent on many seeds. Run again, it does only what is missing."""
    from rich.console import Console

    from workaday.agents.base import AgentSettings, Limits
    from workaday.cli.progress import episode_bar
    from workaday.kernel import load_world
    from workaday.keys import find_key
    from workaday.models.model import Options
    from workaday.reports import terminal
    from workaday.reports.money import spend_in_full
    from workaday.runs import runner

    numbers = parse_seeds(seeds)
    if len(numbers) * attempts * (1 + twins) > MAX_SEEDS:
        raise typer.BadParameter(f"that is over the limit of {MAX_SEEDS:,} episodes", param_hint="--attempts")
    found = load_world(world)
    world_key = find_key(key)
    settings = AgentSettings(
        name=agent,
        base_url=base_url,
        limits=Limits(
            max_turns or found.max_turns,
            max_episode_minutes or found.max_minutes,
            max_episode_cost or found.max_cost,
        ),
        options=Options(api, temperature, top_p, effort, max_output_tokens, _parse_extra_body(extra_body)),
        skips_preflight=no_preflight,
        model=model,
        via=via,
        mounts=tuple(mount or ()),
        caps=dict(map(_parse_cap, cap or ())),
        world_key=world_key,
    )
    plan = runner.Plan(
        world=found,
        agent=settings,
        key=world_key,
        seeds=numbers,
        brief=brief,
        attempts=attempts,
        twins=twins,
        judges=access.parse_judges(judge, base_url, settings.provider),
        voice=access.parse_voice(voice, no_classifier, base_url, settings.provider),
        access=access.parse_access(
            max_cost,
            price,
            timeout,
            read_batch,
            write_batch,
            caps_episodes=max_episode_cost is not None,
            turns=max_run_turns,
            minutes=max_run_minutes,
        ),
    )
    try:
        summary = runner.run(plan, out, jobs, episode_bar)
    except KeyboardInterrupt:
        typer.echo("Interrupted. Nothing is lost: the same command goes on from here.", err=True)
        raise typer.Exit(130) from None
    Console().print(terminal.report(summary.rows))
    if spent := spend_in_full(summary.books):
        print(f"{out}: {spent}")
    if summary.unfinished:
        print(f"{summary.unfinished} episode(s) have yet to end.")
    if unscored := [row.seed for row in summary.rows if row.reward is None]:
        named = ",".join(map(str, sorted(set(unscored))[:20]))
        print(f"{len(unscored)} of {len(summary.rows)} episodes have no score. Run again with seeds {named}.")
    if unscored or summary.unfinished:
        raise typer.Exit(1)


def _parse_cap(text: str) -> tuple[str, int]:
    from workaday.agents.base import CAPS

    name, _, amount = text.partition("=")
    if name not in CAPS or not re.fullmatch(r"[1-9][0-9]{0,8}", amount):
        raise typer.BadParameter(
            f"write NAME=N, with a whole number above 0 for one of {', '.join(CAPS)}", param_hint="--cap"
        )
    return name, int(amount)


def _parse_extra_body(text: str) -> dict[str, Any]:
    import msgspec

    from workaday.models.logfile import UNREADABLE

    try:
        fields = msgspec.json.decode(text, type=dict[str, Any])
    except UNREADABLE as error:
        raise typer.BadParameter(f"it must be a JSON object ({error})", param_hint="--extra-body") from None
    if ours := sorted(fields.keys() & {"model", "messages", "input", "tools"}):
        raise typer.BadParameter(f"Workaday sets {ours[0]} itself", param_hint="--extra-body")
    return fields
