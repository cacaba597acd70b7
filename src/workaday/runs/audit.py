"""Going over a stored run again: replaying its journals, regrading its evidence and ruling on verdicts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import uvloop

from workaday.judges.verdicts import Ruling
from workaday.kernel import Episode, WorkadayError, load_world
from workaday.kernel.errors import excerpt
from workaday.models.access import Access
from workaday.models.ledger import Books
from workaday.models.model import Model
from workaday.runs.folder import RunFolder, ending
from workaday.runs.progress import Progress
from workaday.runs.rows import Row
from workaday.runs.spending import panel_names, spending, tell, warn_of_self_judging


def replay(path: Path) -> Iterator[tuple[str, str | None]]:
    """Each episode's name, and why it does not replay, or None if it does."""
    folder = RunFolder(path)
    rows = {row.episode: row for row in folder.rows()}
    for name in sorted({*folder.episodes(), *rows}):
        try:
            record = folder.record(name)
            if name in rows and (record.end is None or len(record.steps) != rows[name].steps):
                raise WorkadayError("Its journal has lost lines since its result was written.")
            if record.header.brief_text or record.steps:  # else the world was never built
                Episode.replay(load_world(record.header.world), record)
        except FileNotFoundError:
            yield name, "Its journal is missing."
        except WorkadayError as error:
            yield name, str(error)
        else:
            yield name, None


@dataclass(frozen=True)
class Regraded:
    pairs: list[tuple[Row, Row]]
    """Each row before and after. Empty if verdicts are still awaited, and nothing has changed."""
    books: Books
    waiting: bool = False


def regrade(
    path: Path, judges: Sequence[Model] | None, access: Access, jobs: int, progress: Progress
) -> Regraded:
    """Grade the stored evidence with today's grader. With `judges` as None, use the stored verdicts."""
    with RunFolder.writing(path) as folder:
        old = folder.rows()
        if judges:
            access.check(judges, tell, needs_keys=False)
            warn_of_self_judging(judges, (row.agent for row in old))
            if not uvloop.run(_hear(folder, judges, access, jobs, progress)):
                return Regraded([], folder.books, waiting=True)
        names = folder.judges if judges is None else panel_names(judges)
        new = [folder.regraded(row, names) for row in old]
        folder.replace_rows(new)
        folder.set_judges(names)
        return Regraded(list(zip(old, new, strict=True)), folder.books)


async def _hear(
    folder: RunFolder,
    judges: Sequence[Model],
    access: Access,
    jobs: int,
    progress: Progress,
) -> bool:
    """Ask for the verdicts that are not stored. Returns whether every question was put and answered."""
    rows = folder.rows()
    problems: list[str | None] = []
    async with spending(folder, access, judges) as spell:
        with progress(len(rows), spell.ledger) as report:

            async def work(row: Row) -> None:
                problem = await spell.judge(row.world, row.episode, ending(folder.record(row.episode)))
                problems.append(problem)
                report(folder.regraded(row, panel_names(judges), problem))

            await spell.each(rows, work, jobs)
    if missing := list(filter(None, problems)):
        tell(f"{len(missing)} episode(s) lack a verdict: {missing[0]}")
    return spell.suspension is None and not missing


def rule(path: Path, episode: str, check: str, *, passed: bool, reason: str, by: str) -> tuple[Row, Row]:
    """Record a person's ruling beside the judges' verdicts. Gives the row before and after."""
    with RunFolder.writing(path) as folder:
        old = judged_row(folder, episode, check)
        if old.grader_revision != load_world(old.world).grader.revision:
            raise WorkadayError(
                f"{episode} was graded by another revision of the grader. Run `regrade` first."
            )
        now = datetime.now(UTC).isoformat(timespec="seconds")
        folder.verdicts.add(Ruling(episode, check, passed, reason, by, now))
        new = folder.regraded(old, folder.judges)
        folder.replace_rows(new if row.episode == episode else row for row in folder.rows())
        return old, new


def judged_row(folder: RunFolder, episode: str, check: str) -> Row:
    """The row of an episode on whose check the judges have given verdicts."""
    row = next((row for row in folder.rows() if row.episode == episode), None)
    if row is None:
        raise WorkadayError(f"{folder.path} has no result for {excerpt(episode, 200)!r}.")
    judged = dict.fromkeys(opinion.check for opinion in row.verdicts)
    if check not in judged:
        raise WorkadayError(
            f"Only a judge's verdict can be ruled on, and {episode} has none for {excerpt(check)!r}. "
            f"It has verdicts for: {', '.join(judged) or 'no check'}."
        )
    return row
