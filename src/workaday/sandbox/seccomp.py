"""Refuses the system calls that reach past the namespaces, or hold memory that cannot be measured."""

import errno
import os
import socket
import struct

# From the kernel's audit.h and system call tables.
ARCHITECTURES = {"x86_64": 0xC000003E, "aarch64": 0xC00000B7}
SOCKET = {"x86_64": 41, "aarch64": 198}
REFUSED = {
    # The operator's session keyring is inherited through every namespace.
    "add_key": {"x86_64": 248, "aarch64": 217},
    "request_key": {"x86_64": 249, "aarch64": 218},
    "keyctl": {"x86_64": 250, "aarch64": 219},
    # A ring can open sockets without calling socket().
    "io_uring_setup": {"x86_64": 425, "aarch64": 425},
    # These hold memory that shows in no process. Programs fall back on /dev/shm, which is measured.
    "shmget": {"x86_64": 29, "aarch64": 194},
    "semget": {"x86_64": 64, "aarch64": 190},
    "msgget": {"x86_64": 68, "aarch64": 186},
    "memfd_create": {"x86_64": 319, "aarch64": 279},
    "memfd_secret": {"x86_64": 447, "aarch64": 447},
}
FIRST_X32_CALL = 0x40000000

# From filter.h and seccomp.h.
LOAD, IF_EQUAL, IF_AT_LEAST, RETURN = 0x20, 0x15, 0x35, 0x06
NUMBER_AT, ARCHITECTURE_AT, FIRST_ARGUMENT_AT = 0, 4, 16
ALLOW, FAIL = 0x7FFF0000, 0x00050000


def program() -> bytes:
    """The filter, as the classic BPF that bwrap loads."""
    machine = os.uname().machine
    absent = FAIL | errno.ENOSYS  # programs fall back when a call seems not to exist
    # A network namespace does not confine every family: vsock, for one, reaches a virtual machine's host.
    families = (socket.AF_UNIX, socket.AF_INET, socket.AF_INET6, socket.AF_NETLINK)
    return b"".join(
        [
            _step(LOAD, ARCHITECTURE_AT),
            _return_unless(IF_EQUAL, ARCHITECTURES[machine], absent),
            _step(LOAD, NUMBER_AT),
            _return_if(IF_AT_LEAST, FIRST_X32_CALL, absent),
            *(_return_if(IF_EQUAL, numbers[machine], absent) for numbers in REFUSED.values()),
            _return_unless(IF_EQUAL, SOCKET[machine], ALLOW),
            _step(LOAD, FIRST_ARGUMENT_AT),
            *(_return_if(IF_EQUAL, family, ALLOW) for family in families),
            _step(RETURN, FAIL | errno.EAFNOSUPPORT),
        ]
    )


def _return_if(test: int, value: int, verdict: int) -> bytes:
    return _step(test, value, skip_if_false=1) + _step(RETURN, verdict)


def _return_unless(test: int, value: int, verdict: int) -> bytes:
    return _step(test, value, skip_if_true=1) + _step(RETURN, verdict)


def _step(code: int, value: int, skip_if_true: int = 0, skip_if_false: int = 0) -> bytes:
    return struct.pack("HBBI", code, skip_if_true, skip_if_false, value)
