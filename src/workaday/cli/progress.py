"""Progress bars, on standard error and only on a terminal."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from workaday.runs.rows import Row


@contextmanager
def bar(noun: str, total: int) -> Iterator[Callable[[str], None]]:
    """Gives a function that moves the bar on by one, with a remark to show."""
    console = Console(stderr=True)
    columns = (
        TextColumn(noun),
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.description}"),
    )
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task("", total=total)
        yield lambda remark: progress.update(task, advance=1, description=remark)


@contextmanager
def episode_bar(total: int) -> Iterator[Callable[[Row], None]]:
    earned = 0.0
    scored = errors = 0
    with bar("episodes", total) as advance:

        def tell(row: Row) -> None:
            nonlocal earned, scored, errors
            earned += row.reward or 0
            scored += row.reward is not None
            errors += row.reward is None
            advance(
                (f"mean {earned / scored:.2f}" if scored else "") + (f"  errors {errors}" if errors else "")
            )

        yield tell
