"""Append-only JSON lines that a killed process or a full disk leaves readable."""

import json
import os
from pathlib import Path
from typing import Any, TypeVar

import msgspec

T = TypeVar("T")

UNREADABLE = (msgspec.DecodeError, UnicodeError, RecursionError)


class DamagedFile(OSError):
    """A stored file holds something that was never written to it. The message names the line."""


class _Versioned(msgspec.Struct):
    format: int


def encode(value: Any) -> bytes:
    try:
        return msgspec.json.encode(value)
    except UnicodeEncodeError:  # a lone surrogate, which only a model writes
        text = json.dumps(value, ensure_ascii=False, default=msgspec.to_builtins).encode(errors="replace")
        return msgspec.json.encode(json.loads(text))  # once more, because json writes NaN as no JSON has it


def read_lines(
    path: Path, decoder: msgspec.json.Decoder[T], noun: str, version: int | None = None
) -> list[T]:
    """A missing file has no lines. With `version`, the first line gives the format and is left out."""
    lines = path.read_bytes().split(b"\n") if path.exists() else []
    found = []
    for number, line in enumerate(lines, 1):
        try:
            if version is not None and number == 1:
                if (stored := msgspec.json.decode(line, type=_Versioned).format) != version:
                    raise DamagedFile(f"{path} has format {stored}, which needs a newer Workaday.")
            elif line.strip():
                found.append(decoder.decode(line))
        except UNREADABLE as error:
            if number < len(lines):  # else it is the last line, torn by a crash or still being written
                raise DamagedFile(f"{path}, line {number}, is not {noun}: {error}") from None
    return found


class LogFile:
    """Made when it is first written to, with `opening` as its first line."""

    def __init__(self, path: Path, opening: object = None) -> None:
        self.path = path
        self.opening = opening
        self._descriptor: int | None = None
        self._size = 0

    def append(self, entry: object) -> None:
        """When this returns, the line is with the operating system. When it raises, none of it is."""
        if self._descriptor is None:
            self._descriptor = self._open()
        line = encode(entry) + b"\n"
        if self._size == 0 and self.opening is not None:
            line = encode(self.opening) + b"\n" + line
        written = 0
        try:
            while written < len(line):
                written += os.write(self._descriptor, line[written:])
        except OSError as error:
            os.ftruncate(self._descriptor, self._size)
            raise OSError(error.errno, error.strerror, str(self.path)) from None
        self._size += written

    def _open(self) -> int:
        self.path.parent.mkdir(exist_ok=True)
        descriptor = os.open(self.path, os.O_RDWR | os.O_APPEND | os.O_CREAT, 0o666)
        content = self.path.read_bytes()
        if last := content[content.rfind(b"\n") + 1 :]:
            try:
                msgspec.json.decode(last)
                os.write(descriptor, b"\n")
            except UNREADABLE:
                os.ftruncate(descriptor, len(content) - len(last))
        self._size = os.fstat(descriptor).st_size
        return descriptor

    def close(self) -> None:
        if self._descriptor is not None:
            os.close(self._descriptor)
            self._descriptor = None
