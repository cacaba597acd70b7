"""Measures, from outside, the memory that a whole sandbox holds."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

INODE_BYTES = 1024  # what tmpfs itself reckons that a file costs the kernel
RESIDENT = re.compile(rb"^(?:RssAnon|RssShmem|VmSwap):\s+(\d+) kB", re.M)
PROPORTIONAL = re.compile(rb"^(?:Pss_Anon|Pss_Shmem|SwapPss):\s+(\d+) kB", re.M)
PAGE_TABLES = re.compile(rb"^VmPTE:\s+(\d+) kB", re.M)


class Gauge:
    def __init__(self, proc: int, file_systems: Sequence[int]) -> None:
        """Takes descriptors of the sandbox's own /proc, and of the file systems that it can write to."""
        self._proc = Path(f"/proc/self/fd/{proc}")
        self._file_systems = file_systems

    def exceeds(self, cap_bytes: int) -> bool:
        statuses = dict(self._statuses())
        stored = sum(map(_stored_bytes, self._file_systems))
        room = cap_bytes - stored - sum(_bytes(PAGE_TABLES, status) for status in statuses.values())
        # Resident sizes are cheap to read, but count a page once for every process that shares it.
        if sum(_bytes(RESIDENT, status) for status in statuses.values()) <= room:
            return False
        return sum(_share_bytes(thread, status) for thread, status in statuses.items()) > room

    def _statuses(self) -> Iterator[tuple[Path, bytes]]:
        """One living thread of each process: a main thread that has exited shows no memory."""
        for process in self._proc.iterdir():
            if process.name.isdecimal() and process.name != "1":
                with suppress(OSError):  # it has ended meanwhile
                    for thread in (process / "task").iterdir():
                        if RESIDENT.search(status := (thread / "status").read_bytes()):
                            yield thread, status
                            break


def _share_bytes(thread: Path, status: bytes) -> int:
    try:
        return _bytes(PROPORTIONAL, (thread / "smaps_rollup").read_bytes())
    except PermissionError:
        return _bytes(RESIDENT, status)
    except OSError:
        return 0


def _stored_bytes(file_system: int) -> int:
    usage = os.fstatvfs(file_system)
    return (usage.f_blocks - usage.f_bfree) * usage.f_frsize + (usage.f_files - usage.f_ffree) * INODE_BYTES


def _bytes(fields: re.Pattern[bytes], report: bytes) -> int:
    return 1024 * sum(map(int, fields.findall(report)))
