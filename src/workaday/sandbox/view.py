"""Which of the host's files a sandbox sees, and which are covered up."""

import os
import stat
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from workaday.sandbox.box import Box, SandboxError
from workaday.sandbox.interpreter import python_extras, python_parts

SYSTEM_FOLDERS = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64")
ETC_PARTS = (
    "/etc/alternatives",  # on Debian, awk and many others are links through here
    "/etc/ld.so.cache",
    "/etc/ssl/certs",  # some HTTP clients do not start without them, even for plain HTTP
)


@dataclass(frozen=True)
class View:
    """The keys are paths inside."""

    shown: dict[Path, Path]
    covered: dict[Path, Path]


def system_links() -> dict[Path, Path]:
    return {path: path.readlink() for path in map(Path, SYSTEM_FOLDERS) if path.is_symlink()}


def always_shown() -> dict[Path, Path]:
    folders = [path for path in map(Path, SYSTEM_FOLDERS) if not path.is_symlink()]
    paths = [*folders, *map(Path, ETC_PARTS), *python_parts()]
    return {path: path.resolve() for path in paths if path.exists()}


def trees_shown(mounts: Iterable[Path]) -> set[Path]:
    """Where on the host to look for things to hide."""
    return {*always_shown().values(), *(mount.resolve() for mount in mounts)}


def view_of(box: Box) -> View:
    hidden = [path.resolve() for path in box.hidden]
    private = [path.resolve() for path in box.private]
    mounts = {Path(inside): source.resolve() for inside, source in box.mounts.items()}
    shown = always_shown() | mounts
    for source in shown.values():
        if not source.exists():
            raise SandboxError(f"{source} cannot be shown in the sandbox: it does not exist.")
        for secret in (*hidden, *private):
            if source == secret or (secret in hidden and source.is_relative_to(secret)):
                raise SandboxError(f"{source} cannot be shown in the sandbox: {secret} must stay hidden.")
    secrets = sorted({*hidden, *private, *(path.resolve() for path in python_extras())})
    covered = {
        inside / secret.relative_to(source): secret
        for inside, source in shown.items()
        for secret in _to_cover(source, secrets)
    }
    return View(shown, covered)


def open_to_all(folder: Path) -> bool:
    return bool(folder.stat().st_mode & stat.S_IXOTH)


def _to_cover(source: Path, secrets: list[Path]) -> Iterator[Path]:
    outermost = None
    for secret in secrets:  # sorted, so a folder comes just before what it holds
        if source not in secret.parents or (outermost and secret.is_relative_to(outermost)):
            continue
        outermost = _first_closed_folder(source, secret) or secret
        if not outermost.exists():
            raise SandboxError(f"{secret} would show in the sandbox once it exists. Create it first.")
        yield outermost


def _first_closed_folder(source: Path, secret: Path) -> Path | None:
    """bwrap cannot mount below a folder that its user cannot enter, so that folder is covered instead."""
    for folder in reversed(secret.parents):
        if source in folder.parents and folder.exists():
            enterable = open_to_all(folder) if os.geteuid() == 0 else os.access(folder, os.X_OK)
            if not enterable:
                return folder
    return None
