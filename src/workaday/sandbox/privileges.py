"""How root becomes nobody in particular before bwrap starts, without losing sight of the mounts."""

import ctypes
import os
from collections.abc import Iterable
from pathlib import Path

from workaday.sandbox.box import SandboxError
from workaday.sandbox.view import open_to_all

NOBODY = 65534
FIRST_SPARE_ID = 0x70000000  # above the ranges that distributions give to users and containers
STAGE = Path("/dev/shm")  # any folder that exists everywhere and that bwrap does not read

# From sched.h, mount.h and prctl.h.
CLONE_NEWNS = 0x20000
MS_BIND, MS_REC, MS_SLAVE = 0x1000, 0x4000, 0x80000
PR_SET_CHILD_SUBREAPER = 36


def adopt_orphans() -> None:
    _call("prctl", PR_SET_CHILD_SUBREAPER, ctypes.c_ulong(1))


def staging_places(sources: Iterable[Path]) -> dict[Path, Path]:
    """A second path for each source that only root can reach."""
    closed = {path for path in sources if os.geteuid() == 0 and not all(map(open_to_all, path.parents))}
    return {source: STAGE / str(number) for number, source in enumerate(closed)}


def leave_root(staged: dict[Path, Path]) -> None:
    """Does nothing for an ordinary user."""
    if os.geteuid() != 0:
        return
    if staged:
        try:
            _stage(staged)
        except OSError as error:
            raise SandboxError(
                f"Only root can reach {min(staged)}, and root cannot mount it elsewhere ({error.strerror}). "
                "Move it to a folder that all can enter, or run as an ordinary user."
            ) from None
    # An id of its own keeps a sandbox from sharing per-user quotas. A container may not have one to give.
    for spare in (FIRST_SPARE_ID + os.getpid(), NOBODY):
        try:
            os.setgroups([])
            os.setresgid(spare, spare, spare)
            os.setresuid(spare, spare, spare)
        except OSError:
            continue
        return
    raise SandboxError("Root cannot change to another user here. Run as an ordinary user.")


def _stage(staged: dict[Path, Path]) -> None:
    # These mounts are in a namespace of their own, so the host never sees them and nothing is left behind.
    _call("unshare", CLONE_NEWNS)
    _mount("none", Path("/"), MS_REC | MS_SLAVE)
    handles = {place: Path(f"/proc/self/fd/{os.open(source, os.O_PATH)}") for source, place in staged.items()}
    _mount("tmpfs", STAGE, 0)
    for place, handle in handles.items():
        if handle.is_dir():
            place.mkdir()
        else:
            place.touch()
        _mount(str(handle), place, MS_BIND | MS_REC)


def _mount(source: str, place: Path, flags: int) -> None:
    _call("mount", source.encode(), bytes(place), b"tmpfs", ctypes.c_ulong(flags), None)


def _call(name: str, *arguments: object) -> None:
    if getattr(ctypes.CDLL(None, use_errno=True), name)(*arguments):
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
