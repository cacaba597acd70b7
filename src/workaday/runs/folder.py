"""The run folder: `run.json`, the results, the ledger, the verdicts, and a journal for each episode."""

import fcntl
import operator
import os
import re
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec

from workaday.judges.decision import Opinion
from workaday.judges.verdicts import Verdicts
from workaday.kernel import (
    End,
    Episode,
    Header,
    Journal,
    Party,
    Record,
    WorkadayError,
    load_world,
    read_journal,
)
from workaday.kernel.episode import FAILED
from workaday.kernel.journal import RunSync
from workaday.models.ledger import Books, Budget, Ledger, Pricer
from workaday.models.logfile import LogFile, read_lines
from workaday.models.transcript import Transcript
from workaday.runs.rows import Hearing, Row, graded_row
from workaday.voices.answers import Answers
from workaday.voices.audit import Audit

FORMAT = 1

Parties = Mapping[str, Party] | None


class Manifest(msgspec.Struct):
    format: int
    settings: dict[str, Any]
    """What every episode in the folder has in common."""
    judges: list[str] = []
    """With any, the results are under the judged rubric."""


class UnbuiltWorld(Exception):
    """A world crashed before its episode could begin. The journal has that episode's end."""

    def __init__(self, end: End) -> None:
        super().__init__(end.cause)
        self.end = end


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
        self._results = LogFile(path / "results.jsonl")
        self._adding = threading.Lock()
        manifest = path / "run.json"
        if not manifest.is_file():
            raise WorkadayError(f"{path} is not a run folder: it has no run.json.")
        try:
            found = msgspec.json.decode(manifest.read_bytes(), type=Manifest)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise WorkadayError(f"{manifest} is damaged: {error}") from None
        if found.format != FORMAT:
            raise WorkadayError(f"{path} has format {found.format}, which needs a newer Workaday.")
        self.settings = found.settings
        self.judges = found.judges

    def __reduce__(self) -> tuple[type["RunFolder"], tuple[Path]]:
        return RunFolder, (self.path,)  # a worker process has no use for this one's open files

    @classmethod
    @contextmanager
    def writing(
        cls, path: Path, settings: Mapping[str, Any] | None = None, judges: Sequence[str] | None = None
    ) -> Iterator["RunFolder"]:
        """Hold a folder as its only writer. With `settings`, make it, or insist that it has the same."""
        if settings is None:
            cls(path)
        path.mkdir(parents=True, exist_ok=True)
        with _locked(path):
            if settings is not None and not (path / "run.json").exists():
                if (path / "results.jsonl").exists() or (path / "episodes").exists():
                    raise WorkadayError(f"{path} holds results but no run.json. Use another folder.")
                _write_manifest(path, settings, judges or ())
            folder = cls(path)
            try:
                (path / "episodes").mkdir(mode=0o700, exist_ok=True)  # journals hold private seeds
                folder._recover()
                if settings is not None:
                    folder._insist_on(settings, folder.judges if judges is None else list(judges))
                yield folder
            finally:
                folder._results.close()
                for store in vars(folder).keys() & {"verdicts", "voice_answers"}:
                    getattr(folder, store).close()

    def _insist_on(self, settings: Mapping[str, Any], judges: list[str]) -> None:
        """Others are taken only while nothing has been played, as after a mistyped model name."""
        if (settings, judges) == (self.settings, self.judges):
            return
        names = self.episodes()
        if any(row.reward is not None for row in self.rows()) or any(self.record(n).steps for n in names):
            for name in (*settings, *self.settings):
                if (stored := self.settings.get(name)) != (wanted := settings.get(name)):
                    raise WorkadayError(
                        f"{self.path} holds a run whose {name} is {stored!r}, not {wanted!r}. "
                        "Use another folder."
                    )
            raise WorkadayError(
                f"{self.path} holds a run judged by {', '.join(self.judges) or 'nobody'}, not by "
                f"{', '.join(judges) or 'nobody'}. Name the same judges, or change them with `regrade`."
            )
        self.replace_rows([])
        for name in names:
            self.set_aside(name)
        self.settings = dict(settings)
        self.set_judges(judges)

    def set_judges(self, judges: Sequence[str]) -> None:
        _write_manifest(self.path, self.settings, judges)
        self.judges = list(judges)

    def _recover(self) -> None:
        """Drop a torn last row, and add the row of any episode that ended just before a crash."""
        rows = self.rows()
        # Such a row is left only by a crash in the middle of changing the judges.
        rows = [row if row.judges == self.judges else self.regraded(row, self.judges) for row in rows]
        listed = {row.episode for row in rows}
        for name in self.episodes():
            if name in listed:
                continue
            if b"\n" not in self.journal_path(name).read_bytes():
                self.journal_path(name).unlink()  # cut off inside its header, so it holds nothing
            elif (record := self.record(name)).end:
                rows.append(self.result(record.header, len(record.steps), record.end))
        self.replace_rows(rows)

    @cached_property
    def verdicts(self) -> Verdicts:
        return Verdicts(self.path / "verdicts.jsonl")

    @cached_property
    def voice_answers(self) -> Answers:
        return Answers(self.path / "voices.jsonl")

    def store_audit(self, audit: Audit) -> None:
        _replace_json(self.path / "audit.json", audit)

    @cached_property
    def books(self) -> Books:
        return Books(self.path / "ledger.jsonl")

    @contextmanager
    def ledger(self, budget: Budget, price: Pricer) -> Iterator[Ledger]:
        self.books = ledger = Ledger(self.path / "ledger.jsonl", budget, price)
        try:
            yield ledger
        finally:
            ledger.close()

    def result(self, header: Header, steps: int, end: End, problem: str | None = None) -> Row:
        """An episode's row, from what is stored. `problem` is why a judge has left no verdict."""
        name = episode_name(header)
        row = self._graded(name, header, steps, end, self._hearing(self.judges, problem))
        if (transcript := self.transcript_path(name)).exists():
            row.usage = Transcript(transcript).usage
        row.cost = self.books.cost_of(name)
        return row

    def result_of(self, episode: Episode) -> Row:
        """This ends the episode, if it is still open."""
        return self.result(episode.header, episode.steps, episode.stop())

    def regraded(self, old: Row, judges: Sequence[str], problem: str | None = None) -> Row:
        record = self.record(old.episode)
        hearing = self._hearing(judges, problem, () if problem else old.verdicts)
        new = self._graded(old.episode, record.header, len(record.steps), ending(record), hearing)
        return msgspec.structs.replace(
            new, seconds=old.seconds, usage=old.usage, cost=self.books.cost_of(old.episode)
        )

    def _graded(self, name: str, header: Header, steps: int, end: End, hearing: Hearing | None) -> Row:
        row = graded_row(name, header, steps, end, hearing)
        if load_world(header.world).topics:
            row.voice, row.classifier = self.settings.get("voice"), bool(self.settings.get("classifier"))
        return row

    def _hearing(
        self, judges: Sequence[str], problem: str | None, earlier: Sequence[Opinion] = ()
    ) -> Hearing | None:
        return Hearing(judges, self.verdicts, problem, earlier) if judges else None

    def rows(self) -> list[Row]:
        return read_lines(self._results.path, msgspec.json.Decoder(Row), "a result")

    def add_row(self, row: Row) -> None:
        with self._adding:  # a server ends episodes on several threads
            self._results.append(row)

    def replace_rows(self, rows: Iterable[Row]) -> None:
        self._results.close()
        _replace(self._results.path, b"".join(map(_line, rows)))

    def episodes(self) -> list[str]:
        return sorted(path.stem for path in self.path.glob("episodes/*.jsonl"))

    def journal_path(self, name: str) -> Path:
        return self.path / "episodes" / f"{name}.jsonl"

    def transcript_path(self, name: str) -> Path:
        return self.path / "transcripts" / f"{name}.jsonl"

    def record(self, name: str) -> Record:
        return read_journal(self.journal_path(name))

    def start(self, header: Header, run_sync: RunSync = operator.call, parties: Parties = None) -> Episode:
        world, journal = load_world(header.world), Journal(self.journal_path(episode_name(header)), run_sync)
        try:
            return Episode(world, header, journal, parties)
        except (OSError, WorkadayError):
            raise
        except Exception as error:
            unbuilt = UnbuiltWorld(End("error", 0, f"building the world raised {error!r}"))
            journal.append(header)
            journal.append(unbuilt.end)
            journal.close()
            raise unbuilt from error

    def restore(self, record: Record, run_sync: RunSync = operator.call, parties: Parties = None) -> Episode:
        """Replay a record into this folder. It takes the place of any journal of its name."""
        path = self.journal_path(episode_name(record.header))
        draft = path.with_suffix(".draft")
        draft.unlink(missing_ok=True)
        episode = Episode.replay(load_world(record.header.world), record, Journal(draft, run_sync), parties)
        episode.journal.path = draft.replace(path)
        return episode

    def resume(self, record: Record, parties: Parties = None) -> Episode:
        """Go on from an episode's last good step, as if whatever cut it off had not happened."""
        steps = record.steps[:-1] if record.steps and record.steps[-1].text == FAILED else record.steps
        return self.restore(Record(record.header, steps), parties=parties)

    def reopen(self, name: str) -> None:
        """Take back the step in which a limit of the run stopped a voice, and the ending that followed."""
        self.resume(self.record(name)).journal.close()

    def set_aside(self, name: str) -> None:
        """Make way for another try at an episode, and keep what the last one wrote."""
        for path in (self.journal_path(name), self.transcript_path(name)):
            if path.exists():
                (path.parent / "abandoned").mkdir(exist_ok=True)
                tries = len(list(path.parent.glob(f"abandoned/{name}.*")))
                path.rename(path.parent / "abandoned" / f"{name}.{tries + 1}.jsonl")


def ending(record: Record) -> End:
    if record.end is None:
        name = episode_name(record.header)
        raise WorkadayError(f"The journal of {name} has lost its last line, which holds the evidence.")
    return record.end


def _write_manifest(path: Path, settings: Mapping[str, Any], judges: Sequence[str]) -> None:
    _replace_json(path / "run.json", Manifest(FORMAT, dict(settings), list(judges)))


def _replace_json(path: Path, value: object) -> None:
    _replace(path, msgspec.json.format(_line(value)) + b"\n")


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
