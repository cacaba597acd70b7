"""What a sandbox needs of the machine, and what to do when it is missing."""

import os
import platform
import re
import shutil
from contextlib import suppress
from pathlib import Path

from workaday.sandbox.box import SandboxError
from workaday.sandbox.seccomp import ARCHITECTURES

OLDEST_KERNEL = (5, 14)  # before it, a process limit counts all of a user's processes
GET_BWRAP = "Install bubblewrap 0.8 or later: on Debian or Ubuntu, `sudo apt-get install bubblewrap`."
SETTINGS = Path("/proc/sys")
BLOCKING_SETTINGS = (  # name, the value that blocks, a value that does not
    ("user.max_user_namespaces", "0", "15000"),
    ("kernel.unprivileged_userns_clone", "0", "1"),
    ("kernel.apparmor_restrict_unprivileged_userns", "1", "0"),
)


def check_machine() -> None:
    if platform.system() != "Linux":
        raise SandboxError(f"The sandbox needs Linux, not {platform.system()}. Use a Linux virtual machine.")
    if platform.machine() not in ARCHITECTURES:
        raise SandboxError(f"The sandbox needs {' or '.join(ARCHITECTURES)}, not {platform.machine()}.")
    if tuple(map(int, re.findall(r"\d+", platform.release())[:2])) < OLDEST_KERNEL:
        raise SandboxError(f"The sandbox needs Linux 5.14 or later, not {platform.release()}. Upgrade it.")
    find_bwrap()


def find_bwrap() -> str:
    if found := shutil.which("bwrap"):
        return found
    raise SandboxError(f"The sandbox needs bwrap, which is not on PATH. {GET_BWRAP}")


def explain(complaint: str) -> str:
    """Why the sandbox did not start, from what bwrap said, with a remedy where one is known."""
    cause = f"The sandbox did not start under {find_bwrap()}: {complaint.rstrip('.')}."
    return f"{cause} {_remedy(complaint)}".strip()


def _remedy(complaint: str) -> str:
    if "Unknown option" in complaint:
        return GET_BWRAP
    if "setuid" in complaint:
        return "Use a bwrap that is not installed setuid."
    if not re.search("namespace|uid map|loopback|mount proc|pivot_root|make / slave", complaint):
        return ""
    for name, blocking, allowing in BLOCKING_SETTINGS:
        with suppress(OSError):
            if (SETTINGS / name.replace(".", os.sep)).read_text().strip() == blocking:
                return f"User namespaces are restricted: allow them with `sudo sysctl {name}={allowing}`."
    return (
        "It needs unprivileged user namespaces. In Docker, pass `--security-opt` with each of "
        "seccomp=unconfined, apparmor=unconfined and systempaths=unconfined."
    )
