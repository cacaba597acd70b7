"""The journal: a header, a line for each step and an end, as append-only JSON lines."""

import hashlib
import io
import operator
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, Literal

import msgspec

from workaday.kernel.errors import WorkadayError

FORMAT = 1

Outcome = Literal["finished", "deadline", "truncated", "refused", "error"]
RunSync = Callable[[Callable[[], None]], object]
"""Runs a journal's closing sync. A server hands it to a thread, so the disk holds up no other episode."""


class Header(msgspec.Struct, tag="header", frozen=True, kw_only=True):
    """Which episode this is. It holds the private seed, so no agent may see it."""

    format: int = FORMAT
    world: str
    revision: int
    seed: int
    twin: bool = False
    brief: str
    attempt: int = 1
    agent: str = ""
    key_fingerprint: str
    private_seed: str
    parties: tuple[str, ...] = ()
    brief_text: str = ""
    """What the agent was told, so that the journal can be read without the world that wrote it."""


class Answer(msgspec.Struct, frozen=True):
    party: str
    value: Any


class Step(msgspec.Struct, tag="step", omit_defaults=True, gc=False):
    time: int
    """The world's clock when the reply was given."""
    tool: str
    args: Any
    ok: bool
    text: str
    data: Any = None
    answers: tuple[Answer, ...] = ()
    malformed: bool = False
    """The call never reached the world, and `args` is the start of what was sent, as text."""


class End(msgspec.Struct, tag="end", omit_defaults=True):
    outcome: Outcome
    time: int
    cause: str | None = None
    evidence_version: int | None = None
    evidence: Any = None
    answers: tuple[Answer, ...] = ()


class Record(msgspec.Struct):
    """A journal, read back. An episode that is still open, or was cut off, has no end."""

    header: Header
    steps: list[Step]
    end: End | None = None


_encode = msgspec.json.Encoder().encode
_decode = msgspec.json.Decoder(Header | Step | End).decode


def read_journal(path: Path) -> Record:
    return _parse(path.read_bytes(), str(path))


def _parse(content: bytes, source: str) -> Record:
    record = None
    # What follows the last newline was torn by a crash, before its reply could be sent.
    for number, line in enumerate(content.split(b"\n")[:-1], 1):
        try:
            entry = _decode(line)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise WorkadayError(f"{source}, line {number}, is not a journal entry: {error}") from None
        if isinstance(entry, Header) and record is None:
            if entry.format != FORMAT:
                raise WorkadayError(f"{source} has format {entry.format}, which needs a newer Workaday.")
            record = Record(entry, [])
        elif isinstance(entry, Header) or record is None or record.end is not None:
            raise WorkadayError(f"{source}, line {number}, is out of order.")
        elif isinstance(entry, Step):
            record.steps.append(entry)
        else:
            record.end = entry
    if record is None:
        raise WorkadayError(f"{source} is empty.")
    return record


class Journal:
    """Writes to a new file at `path` or, without one, to memory."""

    __slots__ = ("_closing", "_file", "_memory", "_run_sync", "path")

    def __init__(self, path: Path | None = None, run_sync: RunSync = operator.call) -> None:
        self.path = path
        self._run_sync = run_sync
        self._memory = bytearray()
        self._closing = False
        # Unbuffered: a line is with the operating system before its reply leaves, and outlives this process.
        self._file = path.open("xb+", buffering=0) if path else None

    def append(self, entry: Header | Step | End) -> None:
        line = _encode(entry) + b"\n"
        if self._file is None:
            self._memory += line
            return
        while (written := self._file.write(line)) < len(line):
            line = line[written:]

    def keep(self, content: bytes) -> str:
        digest = hashlib.sha256(content).hexdigest()
        if self.path and not (stored := self.path.parent / "files" / digest).exists():
            stored.parent.mkdir(exist_ok=True)
            draft = stored.with_suffix(f".{self.path.stem}")
            with draft.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(stored)
        return digest

    def read(self) -> Record:
        if self._file is None or self._closing:
            return read_journal(self.path) if self.path else _parse(bytes(self._memory), "the journal")
        self._file.seek(0)  # through the open file, so that ending an episode needs no spare descriptor
        return _parse(self._file.readall(), str(self.path))

    def close(self) -> None:
        if self._file is not None and not self._closing:
            self._closing = True
            self._run_sync(partial(_sync_and_close, self._file))


def _sync_and_close(file: io.FileIO) -> None:
    with file:
        os.fsync(file.fileno())
