"""Commands that play many episodes: demo, run and certify."""

from pathlib import Path
from typing import Annotated

import typer

from workaday.cli.options import MAX_SEEDS, Brief, Json, KeyText, Out, Seeds, WorldName, parse_seeds

Jobs = Annotated[
    int | None,
    typer.Option(
        min=1, max=1024, help="Episodes at a time. Default: one a core for policies, 8 for a model."
    ),
]


def demo(
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", file_okay=False, help="Default: a new temporary folder.")
    ] = None,
) -> None:
    """Run the sample agents offline, and print and save the report."""
    import tempfile

    from rich.console import Console, Group

    from workaday.cli.progress import episode_bar
    from workaday.kernel import load_world
    from workaday.reports import terminal
    from workaday.runs.demo import run_demo

    out = out or Path(tempfile.mkdtemp(prefix="workaday-demo-"))
    rows = run_demo(out, episode_bar)
    samples = [
        row for row in rows if all(row.agent != policy.name for policy in load_world(row.world).policies)
    ]
    page = Group(terminal.report(rows), *map(terminal.scorecard, samples))
    with (out / "report.txt").open("w", encoding="utf-8") as file:
        Console(file=file, width=110, color_system=None).print(page)
    Console().print(page)
    print(f"The report, results and journals are in {out}")
    print("To play a night yourself: workaday play leak --seed 1 --out runs/me")


def run(
    world: WorldName,
    agent: Annotated[str, typer.Option(help="A policy's name, or openai/MODEL.")],
    seeds: Seeds,
    out: Out,
    brief: Brief = "request",
    attempts: Annotated[int, typer.Option(min=1, help="Episodes for each seed.")] = 1,
    twins: Annotated[bool, typer.Option("--twins", help="Also play each seed's twin.")] = False,
    key: KeyText = None,
    base_url: Annotated[str | None, typer.Option(metavar="URL", help="An OpenAI-compatible server.")] = None,
    jobs: Jobs = None,
    max_turns: Annotated[
        int | None, typer.Option(min=1, help="A model's turns. Default: the world's.")
    ] = None,
) -> None:
    """Run an agent on many seeds. Run again, it does only what is missing."""
    from rich.console import Console

    from workaday.agents.base import AgentSettings
    from workaday.cli.progress import episode_bar
    from workaday.kernel import load_world
    from workaday.keys import find_key
    from workaday.reports import terminal
    from workaday.runs import runner

    numbers = parse_seeds(seeds)
    if len(numbers) * attempts * (1 + twins) > MAX_SEEDS:
        raise typer.BadParameter(f"that is over the limit of {MAX_SEEDS:,} episodes", param_hint="--attempts")
    found = load_world(world)
    settings = AgentSettings(name=agent, base_url=base_url, max_turns=max_turns or found.max_turns)
    plan = runner.Plan(
        world=found,
        agent=settings,
        key=find_key(key),
        seeds=numbers,
        brief=brief,
        attempts=attempts,
        twins=twins,
    )
    rows = runner.run(plan, out, jobs, episode_bar)
    Console().print(terminal.report(rows))
    if unscored := [row.seed for row in rows if row.reward is None]:
        named = ",".join(map(str, sorted(set(unscored))[:20]))
        print(f"{len(unscored)} of {len(rows)} episodes have no score. Run again with seeds {named}.")
        raise typer.Exit(1)


def certify(
    world: WorldName,
    seeds: Seeds = "1-200",
    key: Annotated[str | None, typer.Option(help="Default: WORKADAY_KEY, then a fresh key.")] = None,
    jobs: Jobs = None,
    as_json: Json = False,
) -> None:
    """Test a world's reward. Exit status 0 only if every rule holds."""
    import msgspec
    from rich.console import Console

    from workaday.cli.progress import bar
    from workaday.kernel import Key, load_world
    from workaday.keys import chosen_key
    from workaday.reports import terminal
    from workaday.runs.certify.tally import certify_world
    from workaday.runs.workers import cores

    numbers = parse_seeds(seeds)
    chosen = chosen_key(key)
    used = chosen or Key.fresh()
    with bar("seeds", len(numbers)) as advance:
        found = certify_world(load_world(world), used, numbers, jobs or cores(), lambda: advance(""))
    if as_json:
        print(msgspec.json.encode(found).decode())
    else:
        Console().print(terminal.certificate(found))
    if not found.holds:
        if chosen is None:
            typer.echo(f"To repeat these worlds, add --key {used.secret}", err=True)
        raise typer.Exit(1)
