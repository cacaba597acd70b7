"""What a sandbox holds, what it may use, and how it ended."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

WORK = "/work"
HOME = "/home/agent"
BIN = "/opt/bin"  # for the caller's own programs, since /usr is read-only
PATH = f"{BIN}:/usr/local/bin:/usr/bin:/bin"

MIB = 1 << 20

EndingCap = Literal["memory", "output"]


class SandboxError(Exception):
    """The sandbox failed or was refused. Nothing that the command does raises this."""


@dataclass(frozen=True, kw_only=True)
class Caps:
    """Passing the memory or output cap ends the sandbox. At the other two, a fork or a write fails."""

    memory_bytes: int = 4096 * MIB
    processes: int = 1024  # threads count, and Node, Bun and Tokio each start some for every core
    disk_bytes: int = 1024 * MIB
    output_bytes: int = 64 * MIB

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if not 0 < value < 1 << 62:  # to tmpfs, a size of 0 means no limit
                raise SandboxError(f"The cap {name} must be above 0 and below 2**62, not {value}.")


@dataclass(frozen=True)
class File:
    content: bytes
    executable: bool = False


@dataclass(frozen=True)
class Box:
    """The keys of `files`, `mounts`, `sockets` and `ports` are inside; every `Path` is the host's."""

    command: Sequence[str]
    env: Mapping[str, str] = field(default_factory=dict, repr=False)
    stdin: bytes = field(default=b"", repr=False)
    files: Mapping[str, File] = field(default_factory=dict, repr=False)
    mounts: Mapping[str, Path] = field(default_factory=dict)
    sockets: Mapping[str, Path] = field(default_factory=dict)
    ports: Mapping[int, Path] = field(default_factory=dict)
    hidden: Sequence[Path] = ()  # never shown: a mount of one, or of anything in one, is refused
    private: Sequence[Path] = ()  # the same, except that a mount may pick something out of one
    caps: Caps = Caps()

    def __post_init__(self) -> None:
        if isinstance(self.command, str) or not self.command:
            raise SandboxError("A sandbox's command is a list of one or more words.")
        for place in (*self.files, *self.mounts, *self.sockets):
            if not place.startswith("/") or not place.strip("/.") or ".." in place.split("/"):
                raise SandboxError(f"{place!r} is not an absolute path below the sandbox's root.")
        for port in self.ports:
            if not 1024 <= port <= 65535:
                raise SandboxError(f"A sandbox's ports are 1024 to 65535, not {port}.")


@dataclass(frozen=True)
class Exit:
    status: int  # as a shell gives it: 128 + N after signal N
    cap: EndingCap | None = None
