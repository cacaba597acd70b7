"""Going over a stored run again: replaying its journals, and regrading its evidence."""

from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from workaday.kernel import Episode, WorkadayError, load_world
from workaday.runs.folder import RunFolder
from workaday.runs.rows import Row, graded_row


def replay(path: Path) -> Iterator[tuple[str, str | None]]:
    """Each episode's name, and why it does not replay, or None if it does."""
    folder = RunFolder(path)
    rows = {row.episode: row for row in folder.rows()}
    for name in sorted({*folder.episodes(), *rows}):
        try:
            record = folder.record(name)
            if name in rows and (record.end is None or len(record.steps) != rows[name].steps):
                raise WorkadayError("Its journal has lost lines since its result was written.")
            Episode.replay(load_world(record.header.world), record)
        except FileNotFoundError:
            yield name, "Its journal is missing."
        except WorkadayError as error:
            yield name, str(error)
        else:
            yield name, None


def regrade(path: Path) -> list[tuple[Row, Row]]:
    """Grade the stored evidence with today's grader. Gives each row before and after."""
    with RunFolder.writing(path) as folder:
        pairs = []
        for old in folder.rows():
            record = folder.record(old.episode)
            if record.end is None:
                raise WorkadayError(
                    f"The journal of {old.episode} has lost its last line, which holds the evidence."
                )
            new = graded_row(old.episode, record.header, len(record.steps), record.end)
            pairs.append((old, replace(new, seconds=old.seconds, usage=old.usage)))
        folder.replace_rows(new for _, new in pairs)
    return pairs
