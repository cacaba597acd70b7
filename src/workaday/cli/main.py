"""The list of commands, and how their errors are shown."""

import gc
import sys

import typer

from workaday.cli import auditing, doctor, exporting, hosting, judging, reading, run, running

app = typer.Typer(
    help="Real jobs for AI agents in sealed, seeded worlds, with rewards that have been tested.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
app.command()(running.demo)
app.command("list")(reading.list_worlds)
app.command()(run.run)
app.command()(hosting.play)
app.command()(hosting.serve)
app.command()(running.certify)
app.command()(reading.report)
app.command()(reading.replay)
app.command()(judging.regrade)
app.command()(judging.rule)
app.command()(judging.calibrate)
app.command()(auditing.audit)
app.command()(doctor.doctor)
app.add_typer(exporting.app, name="export")


@app.callback()
def show_warnings() -> None:
    import logging

    class Notice(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            _complain(self.format(record))  # not a stream handler: a progress bar replaces standard error

    logging.getLogger("workaday").addHandler(Notice())


def _complain(text: str) -> None:
    print("workaday:", "".join(c if c.isprintable() or c == "\n" else "?" for c in text), file=sys.stderr)


def main() -> None:
    try:
        app(prog_name="workaday")
    except Exception as error:
        from workaday.kernel import WorkadayError
        from workaday.models.failures import Misconfigured

        if not isinstance(error, WorkadayError | Misconfigured | OSError):
            raise
        _complain(str(error))
        sys.exit(2)
    finally:
        gc.freeze()  # or the exit spends its time collecting an SDK's thousands of classes
