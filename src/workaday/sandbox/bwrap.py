"""Turns a box into a running bwrap."""

import fcntl
import json
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from workaday.sandbox import init, privileges, seccomp
from workaday.sandbox.box import HOME, PATH, WORK, Box, File, SandboxError
from workaday.sandbox.interpreter import python_inside
from workaday.sandbox.machine import find_bwrap
from workaday.sandbox.view import View, system_links, view_of

INIT = "/run/init.py"
USER_ID = "1000"
BASE_ENV = {"PATH": PATH, "HOME": HOME, "LANG": "C.UTF-8", "TMPDIR": "/tmp"}
BASE_FILES = {
    "/etc/passwd": File(f"agent:x:{USER_ID}:{USER_ID}::{HOME}:/bin/bash\n".encode()),
    "/etc/group": File(f"agent:x:{USER_ID}:\n".encode()),
    "/etc/hosts": File(b"127.0.0.1 localhost sandbox\n"),
    "/etc/nsswitch.conf": File(b"passwd: files\ngroup: files\nhosts: files\n"),
}
ISOLATION = (
    *("--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL"),
    *("--uid", USER_ID, "--gid", USER_ID, "--hostname", "sandbox"),
    *("--die-with-parent", "--as-pid-1"),  # bwrap's own process 1 could be traced by the command
)


@dataclass(frozen=True)
class Channels:
    """The sandbox's ends of the descriptors that join it to its warden."""

    output: int
    complaints: int
    control: int


def launch(box: Box, channels: Channels) -> int:
    """Returns bwrap's process id, which is also the process group of the sandbox's first process."""
    bwrap = find_bwrap()
    view = view_of(box)
    staged = privileges.staging_places(view.shown.values())
    rules, script, plan = map(_sealed, (seccomp.program(), Path(init.__file__).read_bytes(), _plan(box)))
    arguments = [
        *(bwrap, *ISOLATION, "--seccomp", str(rules)),
        *_writable_places(box.caps.disk_bytes),
        *_host_files(view, staged),
        *("--ro-bind-data", str(script), INIT, "--chdir", WORK),
        *("--", python_inside(), "-ISB", INIT, str(plan), str(channels.control)),
    ]
    standard = (_sealed(box.stdin), channels.output, channels.complaints)
    if process := os.fork():
        for descriptor in (rules, script, plan, standard[0]):
            os.close(descriptor)
        return process
    try:
        for number, descriptor in enumerate(standard):
            os.dup2(descriptor, number)
        os.setsid()  # leaves the operator's terminal behind
        for descriptor in (rules, script, plan, channels.control):
            os.set_inheritable(descriptor, True)
        privileges.leave_root(staged)
        os.execve(bwrap, arguments, {})
    except (OSError, ValueError, SandboxError) as error:
        os.write(2, os.fsencode(str(error)))
    finally:
        os._exit(1)


def _writable_places(disk_bytes: int) -> Iterator[str]:
    # One capped file system is the root, so the work folder, HOME and /tmp share one allowance.
    yield from ("--size", str(disk_bytes), "--tmpfs", "/", "--dir", WORK, "--dir", HOME, "--dir", "/tmp")
    yield from ("--proc", "/proc", "--dev", "/dev")
    yield from ("--size", str(disk_bytes), "--tmpfs", "/dev/shm", "--remount-ro", "/dev")


def _host_files(view: View, staged: dict[Path, Path]) -> Iterator[str]:
    for link, target in system_links().items():
        yield from ("--symlink", str(target), str(link))
    emptied = []
    for place in sorted({*view.shown, *view.covered}):  # a folder comes before what is mounted in it
        if source := view.shown.get(place):
            yield from ("--ro-bind", str(staged.get(source, source)), str(place))
        elif view.covered[place].is_dir():
            yield from ("--tmpfs", str(place))
            emptied.append(place)
        else:
            yield from ("--ro-bind", os.devnull, str(place))
    for place in emptied:
        yield from ("--remount-ro", str(place))


def _plan(box: Box) -> bytes:
    files = {**BASE_FILES, **box.files}
    plan = {
        "command": list(box.command),
        "env": {**BASE_ENV, **box.env},
        "files": {path: (file.content.decode("latin-1"), file.executable) for path, file in files.items()},
        "mounts": list(box.mounts),
        "listeners": [*box.sockets, *box.ports],
        "processes": box.caps.processes,
    }
    return json.dumps(plan).encode()


def _sealed(content: bytes) -> int:
    """A file that is on no disk and that nobody can change."""
    descriptor = os.memfd_create("input", os.MFD_CLOEXEC | os.MFD_ALLOW_SEALING)
    with open(descriptor, "wb", closefd=False) as file:
        file.write(content)
        file.seek(0)
    fcntl.fcntl(descriptor, fcntl.F_ADD_SEALS, fcntl.F_SEAL_WRITE | fcntl.F_SEAL_GROW | fcntl.F_SEAL_SHRINK)
    return descriptor
