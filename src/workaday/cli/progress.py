"""Progress, on standard error: a bar on a terminal, and elsewhere a line now and then."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import (
    BarColumn,
    MofNCompleteColumn,
    Progress,
    ProgressColumn,
    Task,
    TextColumn,
    TimeElapsedColumn,
)
from rich.text import Text

from workaday.models.ledger import Books
from workaday.reports.money import spend_so_far
from workaday.runs.rows import Row

SECONDS_BETWEEN_LINES = 30


@contextmanager
def bar(noun: str, total: int, remark: Callable[[], str]) -> Iterator[Callable[[], None]]:
    """Gives a function that moves the bar on by one."""

    class Remark(ProgressColumn):
        def render(self, task: Task) -> Text:
            return Text(remark())

    console = Console(stderr=True)
    columns = (TextColumn(noun), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), Remark())
    last_line = time.monotonic()
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task("", total=total)

        def advance() -> None:
            nonlocal last_line
            progress.advance(task)
            if not console.is_terminal and time.monotonic() - last_line >= SECONDS_BETWEEN_LINES:
                last_line = time.monotonic()
                print(
                    f"{noun} {progress.tasks[0].completed}/{total}  {remark()}", file=sys.stderr, flush=True
                )

        yield advance


@contextmanager
def episode_bar(total: int, books: Books) -> Iterator[Callable[[Row], None]]:
    earned = 0.0
    scored = errors = 0

    def remark() -> str:
        parts = (scored and f"mean {earned / scored:.2f}", errors and f"errors {errors}", spend_so_far(books))
        return "  ".join(part for part in parts if part)

    with bar("episodes", total, remark) as advance:

        def report(row: Row) -> None:
            nonlocal earned, scored, errors
            earned += row.reward or 0
            scored += row.reward is not None
            errors += row.reward is None
            advance()

        yield report
