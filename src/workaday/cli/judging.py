"""Commands that deal in verdicts: regrade, rule and calibrate."""

from pathlib import Path
from typing import Annotated

import typer

from workaday.cli import access
from workaday.cli.options import Folder, Jobs, Json, WorldName


def regrade(
    folder: Folder,
    judge: access.Judges = None,
    no_judges: Annotated[bool, typer.Option("--no-judges", help="Go back to the code rubric.")] = False,
    base_url: access.BaseUrl = None,
    jobs: Jobs = None,
    max_cost: access.MaxCost = None,
    price: access.PriceList = None,
    timeout: access.Timeout = None,
    read_batch: access.ReadBatch = None,
    write_batch: access.WriteBatch = None,
) -> None:
    """Grade the stored evidence again, and list what changed. Only --judge asks a model anything."""
    from rich.console import Console

    from workaday.cli.progress import episode_bar
    from workaday.reports.money import spend_in_full
    from workaday.reports.terminal import plain
    from workaday.reports.verdicts import change
    from workaday.runs import audit
    from workaday.runs.spending import JOBS

    if judge and no_judges:
        raise typer.BadParameter("it cannot be combined with --judge", param_hint="--no-judges")
    if not judge and (read_batch or write_batch):
        raise typer.BadParameter("name the judges whose batch it is", param_hint="--judge")
    judges = access.parse_judges(judge, base_url) if judge or no_judges else None
    reach = access.parse_access(max_cost, price, timeout, read_batch, write_batch)
    done = audit.regrade(folder, judges, reach, jobs or JOBS, episode_bar)
    changes = [line for old, new in done.pairs if (line := change(old, new))]
    for line in changes:
        Console().print(plain(line), soft_wrap=True)
    if judge and (spent := spend_in_full(done.books)):
        print(f"{folder}: {spent}")
    if done.waiting:
        print("The results stay as they were until every verdict is in.")
        raise typer.Exit(1 if read_batch or not write_batch else 0)
    print(f"Regraded {len(done.pairs)} episodes; {len(changes)} changed.")
    if judge and any(new.reward is None for _, new in done.pairs):
        raise typer.Exit(1)


def rule(
    folder: Folder,
    episode: Annotated[str | None, typer.Argument(help="As `rule DIR` lists it.")] = None,
    check: Annotated[str | None, typer.Argument(help="A judged check.")] = None,
    passed: Annotated[bool | None, typer.Option("--pass/--fail", help="Your ruling.")] = None,
    reason: Annotated[str, typer.Option(help="Why. It is kept with the ruling.")] = "",
    by: Annotated[str, typer.Option(metavar="NAME", help="Who rules. Default: your login name.")] = "",
) -> None:
    """List the judges' splits, read one, or record your ruling on it."""
    import getpass

    from rich.console import Console

    from workaday.judges.decision import questions
    from workaday.kernel import load_world
    from workaday.kernel.errors import excerpt
    from workaday.reports import verdicts
    from workaday.reports.terminal import plain
    from workaday.runs import audit
    from workaday.runs.folder import RunFolder, ending

    run = RunFolder(folder)
    if episode is None and passed is None:
        text = verdicts.open_splits(run.rows())
    elif episode is None or check is None:
        raise typer.BadParameter("name an episode and one of its checks", param_hint="CHECK")
    elif passed is None and not reason:
        row = audit.judged_row(run, episode, check)
        asked = questions(load_world(row.world).grader, ending(run.record(episode)))
        text = verdicts.case(row, check, asked.get(check))
    elif passed is None or not reason.strip():
        raise typer.BadParameter("a ruling needs --pass or --fail, and a reason", param_hint="--reason")
    else:
        words, name = excerpt(reason.strip(), len(reason)), excerpt(by.strip() or getpass.getuser())
        old, new = audit.rule(folder, episode, check, passed=passed, reason=words, by=name)
        text = (
            verdicts.change(old, new)
            or f"{episode}: the ruling is recorded, and the reward stays {new.reward}."
        )
    Console().print(plain(text), soft_wrap=True)


def calibrate(
    world: WorldName,
    judge: access.Judges = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", file_okay=False, help="Keeps the verdicts and the ledger.")
    ] = None,
    base_url: access.BaseUrl = None,
    jobs: Jobs = None,
    max_cost: access.MaxCost = None,
    price: access.PriceList = None,
    timeout: access.Timeout = None,
    read_batch: access.ReadBatch = None,
    write_batch: access.WriteBatch = None,
    as_json: Json = False,
) -> None:
    """Test judges on a world's labelled examples. With no judge, show the verdicts that it ships with."""
    import msgspec
    from rich.console import Console

    from workaday.judges.calibration import assess, shipped_verdicts
    from workaday.kernel import load_world
    from workaday.reports.terminal import plain
    from workaday.reports.verdicts import calibration
    from workaday.runs.calibrate import calibrate_judges
    from workaday.runs.spending import JOBS

    found = load_world(world)
    if judge and out:
        reach = access.parse_access(max_cost, price, timeout, read_batch, write_batch)
        result = calibrate_judges(found, access.parse_judges(judge, base_url), reach, out, jobs or JOBS)
    elif judge or out or read_batch or write_batch:
        raise typer.BadParameter("give both --judge and --out", param_hint="--out" if judge else "--judge")
    else:
        result = assess(found.grader, *shipped_verdicts(found.grader))
    if as_json:
        print(msgspec.json.encode(msgspec.to_builtins(result) | {"holds": result.holds}).decode())
    else:
        Console().print(plain(calibration(result)), soft_wrap=True)
    if not result.holds and not (result.unanswered and write_batch and not read_batch):
        raise typer.Exit(1)
