"""Commands that play many episodes with policies alone: demo and certify."""

from pathlib import Path
from typing import Annotated

import typer

from workaday.cli.options import Jobs, Json, Seeds, WorldName, parse_seeds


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
    print("To play one yourself: workaday play leak --seed 1 --out runs/me")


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
    with bar("seeds", len(numbers), lambda: "") as advance:
        found = certify_world(load_world(world), used, numbers, jobs or cores(), advance)
    if as_json:
        print(msgspec.json.encode(found).decode())
    else:
        Console().print(terminal.certificate(found))
    if not found.holds:
        if chosen is None:
            typer.echo(f"To repeat these worlds, add --key {used.secret}", err=True)
        raise typer.Exit(1)
