"""A run folder as a folder of trajectories, one episode at a time."""

import io
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

import msgspec

from workaday.adapters.atif.trajectory import trajectory
from workaday.kernel import WorkadayError
from workaday.models.logfile import UNREADABLE, encode
from workaday.runs.folder import RunFolder
from workaday.runs.rows import Row

Complain = Callable[[str], object]

_decode_row = msgspec.json.Decoder(Row).decode


def export(run: Path, out: Path, complain: Complain) -> int:
    """Gives the number of files written. What is damaged goes to `complain`, and stops nothing else."""
    folder = RunFolder(run)
    _prepare(out, run)
    written, path = 0, run / "results.jsonl"
    # Held open, so that the offsets stay true if a run that is under way replaces the file.
    with path.open("rb") if path.exists() else io.BytesIO() as results:
        offsets = _row_offsets(results, complain)
        for name in folder.episodes():
            row = _row_at(results, offsets.pop(name)) if name in offsets else None
            try:
                content = encode(trajectory(folder, name, row))
            except (WorkadayError, OSError) as error:
                complain(f"{name} is not exported: {error}")
            except RecursionError:
                complain(f"{name} is not exported: it holds JSON that is nested too deeply.")
            else:
                _write(out / f"{name}.json", msgspec.json.format(content) + b"\n")
                written += 1
    for name in offsets:
        complain(f"{name} is not exported: it has a result, but its journal is missing or cannot be read.")
    return written


def _prepare(out: Path, run: Path) -> None:
    try:
        if out.resolve().is_relative_to(run.resolve()):
            raise WorkadayError(f"{out} lies in the run folder, which is only read. Choose another --out.")
        out.mkdir(parents=True, exist_ok=True)
    except (OSError, RuntimeError) as error:  # before Python 3.13, a loop of links is a RuntimeError
        raise WorkadayError(f"{out} cannot be made: {error}. Choose another --out.") from None


def _row_offsets(results: BinaryIO, complain: Complain) -> dict[str, int]:
    """Where each episode's row starts. The rows themselves would fill memory on a long run."""
    offsets, offset = {}, 0
    for number, line in enumerate(results, 1):
        try:
            offsets[_decode_row(line).episode] = offset
        except UNREADABLE as error:
            if line.strip() and line.endswith(b"\n"):  # else it is blank, torn or still being written
                complain(f"{results.name}, line {number}, is not a result: {error}")
        offset += len(line)
    return offsets


def _row_at(results: BinaryIO, offset: int) -> Row:
    results.seek(offset)
    return _decode_row(results.readline())


def _write(path: Path, content: bytes) -> None:
    draft = path.with_suffix(".draft")  # so that a reader never finds half a file
    try:
        draft.write_bytes(content)
        draft.replace(path)
    except OSError as error:
        if draft.is_file():
            draft.unlink()
        raise WorkadayError(f"{path} cannot be written: {error.strerror}.") from None
