"""The list of commands, and how their errors are shown."""

import sys

import typer

from workaday.cli import hosting, reading, running

app = typer.Typer(
    help="Real jobs for AI agents in sealed, seeded worlds, with rewards that have been tested.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
app.command()(running.demo)
app.command("list")(reading.list_worlds)
app.command()(running.run)
app.command()(hosting.play)
app.command()(hosting.serve)
app.command()(running.certify)
app.command()(reading.report)
app.command()(reading.replay)
app.command()(reading.regrade)


def main() -> None:
    try:
        app(prog_name="workaday")
    except Exception as error:
        from workaday.kernel import WorkadayError

        if not isinstance(error, WorkadayError | OSError):
            raise
        print(f"workaday: {error}", file=sys.stderr)
        sys.exit(2)
