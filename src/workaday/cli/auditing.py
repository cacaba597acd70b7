"""The `audit` command."""

from typing import Annotated

import typer

from workaday.cli import access
from workaday.cli.options import Folder, Jobs, Json


def audit(
    folder: Folder,
    judge: Annotated[
        list[str], typer.Option(metavar="MODEL", help="The reader, as PROVIDER/MODEL or PROVIDER/MODEL@URL.")
    ],
    base_url: access.BaseUrl = None,
    jobs: Jobs = None,
    max_cost: access.MaxCost = None,
    price: access.PriceList = None,
    timeout: access.Timeout = None,
    read_batch: access.ReadBatch = None,
    write_batch: access.WriteBatch = None,
    as_json: Json = False,
) -> None:
    """Have a model read a run's messages blind, and list the facts that were missed or wrongly released."""
    import msgspec
    from rich.console import Console

    from workaday.reports.money import spend_in_full
    from workaday.reports.releases import audit_report
    from workaday.reports.terminal import plain
    from workaday.runs.releases import audit_releases
    from workaday.runs.spending import JOBS

    if len(judge) > 1:
        raise typer.BadParameter("an audit takes one judge", param_hint="--judge")
    reach = access.parse_access(max_cost, price, timeout, read_batch, write_batch)
    found, books = audit_releases(folder, access.parse_model(judge[0], base_url), reach, jobs or JOBS)
    if found and as_json:
        print(msgspec.json.encode(found).decode())
    elif found:
        Console().print(plain(audit_report(found)), soft_wrap=True)
    if spent := spend_in_full(books):
        typer.echo(f"{folder}: {spent}", err=as_json)
    if found is None:
        typer.echo("There is no audit until every answer is in.", err=as_json)
        raise typer.Exit(1 if read_batch or not write_batch else 0)
    if any(finding.kind == "unread" for finding in found.findings):
        raise typer.Exit(1)
