"""The run folder: `run.json`, `results.jsonl`, and a journal for each episode."""

import fcntl
import operator
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec

from workaday.kernel import Episode, Header, Journal, Record, WorkadayError, load_world, read_journal
from workaday.kernel.journal import RunSync
from workaday.runs.rows import Row, graded_row

FORMAT = 1


class Manifest(msgspec.Struct):
    format: int
    settings: dict[str, Any]
    """What every episode in the folder has in common."""


def shared_settings(command: str, header: Header) -> dict[str, Any]:
    """The settings of a folder whose episodes differ from this one only in seed, twin and attempt."""
    return {
        "command": command,
        "world": header.world,
        "world_revision": header.revision,
        "key_fingerprint": header.key_fingerprint,
        "agent": header.agent,
        "brief": header.brief,
    }


def episode_name(header: Header) -> str:
    agent = re.sub(r"[^A-Za-z0-9.]+", "-", header.agent)[:80]
    twin = "-twin" if header.twin else ""
    return f"{header.world}_{agent}_{header.brief}_{header.seed}{twin}_{header.attempt}"


class RunFolder:
    def __init__(self, path: Path) -> None:
        """Open an existing folder for reading."""
        self.path = path
        self._results = path / "results.jsonl"
        manifest = path / "run.json"
        if not manifest.is_file():
            raise WorkadayError(f"{path} is not a run folder: it has no run.json.")
        try:
            found = msgspec.json.decode(manifest.read_bytes(), type=Manifest)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise WorkadayError(f"{manifest} is damaged: {error}") from None
        if found.format != FORMAT:
            raise WorkadayError(f"{path} has format {found.format}, which needs a newer Workaday.")

        self._settings = found.settings

    @classmethod
    @contextmanager
    def writing(cls, path: Path, settings: Mapping[str, Any] | None = None) -> Iterator["RunFolder"]:
        """Hold a folder as its only writer. With `settings`, make it, or insist that it has the same."""
        if settings is None:
            cls(path)
        path.mkdir(parents=True, exist_ok=True)
        with _locked(path):
            if settings is not None and not (path / "run.json").exists():
                if (path / "results.jsonl").exists() or (path / "episodes").exists():
                    raise WorkadayError(f"{path} holds results but no run.json. Use another folder.")
                _write_manifest(path, settings)
            folder = cls(path)
            (path / "episodes").mkdir(mode=0o700, exist_ok=True)  # journals hold private seeds
            folder._recover()
            if settings is not None and settings != folder._settings:
                folder._change_settings(settings)
            yield folder

    def _change_settings(self, settings: Mapping[str, Any]) -> None:
        """Allowed only while nothing has been played, as after a mistyped model name."""
        names = self.episodes()
        if any(row.reward is not None for row in self.rows()) or any(self.record(n).steps for n in names):
            name = next(n for n in [*settings, *self._settings] if settings.get(n) != self._settings.get(n))
            stored, wanted = self._settings.get(name), settings.get(name)
            raise WorkadayError(
                f"{self.path} holds a run whose {name} is {stored!r}, not {wanted!r}. Use another folder."
            )
        self.replace_rows([])
        for name in names:
            self.set_aside(name)
        _write_manifest(self.path, settings)

    def _recover(self) -> None:
        """Drop a torn last row, and add the row of any episode that ended just before a crash."""
        rows = self.rows()
        listed = {row.episode for row in rows}
        for name in self.episodes():
            if name in listed:
                continue
            if b"\n" not in self.journal_path(name).read_bytes():
                self.journal_path(name).unlink()  # cut off inside its header, so it holds nothing
            elif (record := self.record(name)).end:
                rows.append(graded_row(name, record.header, len(record.steps), record.end))
        self.replace_rows(rows)

    def rows(self) -> list[Row]:
        content = self._results.read_bytes() if self._results.exists() else b""
        decode = msgspec.json.Decoder(Row).decode
        lines = content.split(b"\n")
        rows = []
        for number, line in enumerate(lines, 1):
            try:
                if line.strip():
                    rows.append(decode(line))
            except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
                if number < len(lines):  # else it is the last line, torn by a crash or still being written
                    raise WorkadayError(f"{self._results}, line {number}, is not a result: {error}") from None
        return rows

    def add_row(self, row: Row) -> None:
        with self._results.open("ab") as file:
            file.write(_line(row))

    def replace_rows(self, rows: Iterable[Row]) -> None:
        _replace(self._results, b"".join(map(_line, rows)))

    def episodes(self) -> list[str]:
        return sorted(path.stem for path in self.path.glob("episodes/*.jsonl"))

    def journal_path(self, name: str) -> Path:
        return self.path / "episodes" / f"{name}.jsonl"

    def transcript_path(self, name: str) -> Path:
        return self.path / "transcripts" / f"{name}.jsonl"

    def record(self, name: str) -> Record:
        return read_journal(self.journal_path(name))

    def start(self, header: Header, run_sync: RunSync = operator.call) -> Episode:
        return Episode(
            load_world(header.world), header, Journal(self.journal_path(episode_name(header)), run_sync)
        )

    def restore(self, record: Record, run_sync: RunSync = operator.call) -> Episode:
        """Replay a record into this folder. It takes the place of any journal of its name."""
        path = self.journal_path(episode_name(record.header))
        draft = path.with_suffix(".draft")
        draft.unlink(missing_ok=True)
        episode = Episode.replay(load_world(record.header.world), record, Journal(draft, run_sync))
        episode.journal.path = draft.replace(path)
        return episode

    def set_aside(self, name: str) -> None:
        """Make way for another try at an episode, and keep what the last one wrote."""
        for path in (self.journal_path(name), self.transcript_path(name)):
            if path.exists():
                (path.parent / "abandoned").mkdir(exist_ok=True)
                tries = len(list(path.parent.glob(f"abandoned/{name}.*")))
                path.rename(path.parent / "abandoned" / f"{name}.{tries + 1}.jsonl")


def row_of(episode: Episode) -> Row:
    """The episode's result. This ends it, if it is still open."""
    return graded_row(episode_name(episode.header), episode.header, episode.steps, episode.stop())


def _write_manifest(path: Path, settings: Mapping[str, Any]) -> None:
    _replace(path / "run.json", msgspec.json.format(_line(Manifest(FORMAT, dict(settings)))) + b"\n")


def _line(value: object) -> bytes:
    return msgspec.json.encode(value) + b"\n"


def _replace(path: Path, content: bytes) -> None:
    draft = path.with_suffix(".draft")
    with draft.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise WorkadayError(
                f"Another process is writing to {path}. Wait, or choose another folder."
            ) from None
        yield
    finally:
        os.close(descriptor)
