"""The first process inside. It furnishes the sandbox, starts the command and reaps orphans.

This file stands alone, because the package is out of reach there. When it exits, the kernel kills
whatever is left. Its arguments are two descriptors: the plan, and a socket to the warden.
"""

# ruff: noqa: PTH103, PTH120, PTH123 - pathlib would add to the start of every sandbox
import ctypes
import json
import os
import resource
import signal
import socket
import sys
from typing import Any, NoReturn

PR_SET_DUMPABLE = 4
READY = b"ready"
OPEN_FILES = 8192


def write(path: str, content: bytes, mode: int = 0o644) -> None:
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, mode), "wb") as file:
        file.write(content)


def listen(address: str | int) -> int:
    if isinstance(address, int):
        return socket.create_server(("127.0.0.1", address), backlog=socket.SOMAXCONN).detach()
    os.makedirs(os.path.dirname(address), exist_ok=True)
    return socket.create_server(address, family=socket.AF_UNIX, backlog=socket.SOMAXCONN).detach()


def furnish(plan: dict[str, Any]) -> None:
    os.umask(0o022)
    for path in plan["mounts"]:
        if not os.access(path, os.R_OK):
            raise OSError(f"its user may not read the mount {path}: run chmod -R a+rX on the source")
    for path, (content, executable) in plan["files"].items():
        write(path, content.encode("latin-1"), 0o755 if executable else 0o644)


def limit(kind: int, most: int) -> None:
    _, ceiling = resource.getrlimit(kind)
    most = most if ceiling == resource.RLIM_INFINITY else min(most, ceiling)
    resource.setrlimit(kind, (most, most))


def become_command(plan: dict[str, Any]) -> NoReturn:
    os.setsid()  # so that `kill 0` cannot reach bwrap
    os.dup2(1, 2)
    # Set inside the user namespace, this counts the processes of this sandbox alone. One is ours.
    limit(resource.RLIMIT_NPROC, plan["processes"] + 1)
    limit(resource.RLIMIT_NOFILE, OPEN_FILES)
    limit(resource.RLIMIT_CORE, 0)
    try:
        os.execvpe(plan["command"][0], plan["command"], plan["env"])
    except OSError as error:
        raise OSError(f"{plan['command'][0]}: {error.strerror}") from None


def start(plan: dict[str, Any], warden: socket.socket) -> int:
    write("/proc/self/oom_score_adj", b"1000")  # if the machine runs out, the sandbox goes before its runner
    # The command has our uid. This keeps it from tracing us or opening our descriptors.
    if ctypes.CDLL(None).prctl(PR_SET_DUMPABLE, ctypes.c_ulong(0)):
        raise OSError("its first process cannot protect itself")
    # The kernel drops every signal sent from inside to process 1, unless it has a handler.
    for number in signal.valid_signals() - {signal.SIGKILL, signal.SIGSTOP}:
        signal.signal(number, signal.SIG_DFL)
    furnish(plan)
    handed = [os.open(path, os.O_RDONLY) for path in ("/proc", "/", "/dev/shm")]
    handed += map(listen, plan["listeners"])
    socket.send_fds(warden, [READY], handed)
    for descriptor in handed:
        os.close(descriptor)
    if not warden.recv(1):
        raise OSError("the warden has gone")
    return os.fork() or become_command(plan)


def main() -> NoReturn:
    with open(int(sys.argv[1]), "rb") as file:
        plan = json.load(file)
    # The socket closes as the command starts, so whatever arrives on it is never the command's word.
    with socket.socket(fileno=int(sys.argv[2])) as warden:
        warden.set_inheritable(False)
        try:
            command = start(plan, warden)
        except (OSError, ValueError) as error:
            warden.send(str(error).encode(errors="replace"))
            os._exit(1)
    while True:
        process, status = os.wait()
        if process == command:
            code = os.waitstatus_to_exitcode(status)
            os._exit(code if code >= 0 else 128 - code)


if __name__ == "__main__":
    main()
