"""Commands that write what other tools read: export atif."""

from pathlib import Path
from typing import Annotated

import typer

from workaday.cli.options import Folder

app = typer.Typer(help="Write files for other tools.", no_args_is_help=True, rich_markup_mode=None)


@app.command()
def atif(
    folder: Folder,
    out: Annotated[
        Path, typer.Option(metavar="DIR", file_okay=False, help="Where the files go. It is made if need be.")
    ],
) -> None:
    """Write each episode of a run as an ATIF trajectory, which Harbor reads."""
    import logging

    from workaday.adapters.atif.export import export

    problems = 0

    def complain(problem: str) -> None:
        nonlocal problems
        problems += 1
        logging.getLogger(__name__).warning(problem)

    written = export(folder, out, complain)
    print(f"{written} episode(s) exported to {out}.")
    if problems:
        raise typer.Exit(1)
