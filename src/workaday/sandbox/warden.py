"""The process that minds one sandbox from outside: it relays, measures, copies output and cleans up.

Being a process, it never stalls the runner's event loop, and it is still there if the runner is killed.
"""

import os
import pickle
import select
import signal
import socket
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from workaday.sandbox import bwrap, init
from workaday.sandbox.box import Box, EndingCap, Exit, SandboxError
from workaday.sandbox.machine import explain
from workaday.sandbox.memory import Gauge
from workaday.sandbox.privileges import adopt_orphans
from workaday.sandbox.relay import relay

TICK_S = 0.05
START_TIMEOUT_S = 120
CHUNK_BYTES = 1 << 16
KILLED = 128 + signal.SIGKILL


class Warden:
    def __init__(self, box: Box, log: BinaryIO, runner: int) -> None:
        self._box = box
        self._log = log
        self._runner = runner
        self._room_bytes = box.caps.output_bytes
        self._targets = [*box.sockets.values(), *box.ports.values()]
        self._dismissed = False

    def run(self) -> Exit:
        for target in self._targets:
            if not target.is_socket():
                raise SandboxError(f"The sandbox cannot be connected to {target}: it is not a socket.")
        signal.signal(signal.SIGTERM, self._dismiss)
        adopt_orphans()
        self._launch()
        try:
            cap = self._watch(self._start())
        finally:
            status = self._end()
        while self._copy_output():
            pass
        if cap or self._room_bytes < 0:
            return Exit(KILLED, cap or "output")
        if status < 0:  # the command cannot signal bwrap, which is outside its namespace
            raise SandboxError(f"The sandbox was killed from outside, by signal {-status}.")
        return Exit(status)

    def _launch(self) -> None:
        self._output, output = os.pipe()
        self._complaints, complaints = os.pipe()
        self._control, control = socket.socketpair(type=socket.SOCK_SEQPACKET)
        os.set_blocking(self._output, False)  # the command can reopen the pipe and empty it before we do
        os.fchmod(output, 0o622)  # or another user could not reopen it as /dev/stdout
        self._bwrap = bwrap.launch(self._box, bwrap.Channels(output, complaints, control.fileno()))
        os.close(output)
        os.close(complaints)
        control.close()

    def _start(self) -> Gauge:
        deadline = time.monotonic() + START_TIMEOUT_S
        while not self._readable(self._control.fileno()):
            if time.monotonic() > deadline:
                raise SandboxError(explain(f"nothing happened for {START_TIMEOUT_S} seconds"))
        word, handed, _, _ = socket.recv_fds(self._control, CHUNK_BYTES, 3 + len(self._targets))
        if not word:
            said = os.read(self._complaints, CHUNK_BYTES).decode(errors="replace").strip()
            raise SandboxError(explain(said or "it ended without a word"))
        if word != init.READY:
            raise SandboxError(f"The sandbox could not be set up: {word.decode()}.")
        proc, root, shared, *listeners = handed
        for listener, target in zip(listeners, self._targets, strict=True):
            relay(socket.socket(fileno=listener), target)
        self._control.send(b"!")
        if word := self._control.recv(CHUNK_BYTES):
            raise SandboxError(f"The sandbox could not start its command: {word.decode()}.")
        return Gauge(proc, [root, shared])

    def _watch(self, gauge: Gauge) -> EndingCap | None:
        sources = [self._output, self._complaints]
        measure_at = time.monotonic() + TICK_S
        was_over = False
        while self._room_bytes >= 0:
            ready = self._readable(*sources)
            if self._output in ready and self._copy_output() == 0:
                sources.remove(self._output)
            if self._complaints in ready and not os.read(self._complaints, CHUNK_BYTES):
                return None  # bwrap holds that pipe until it exits
            if time.monotonic() >= measure_at:
                # Twice running, because a child counts its parent's memory again between vfork and exec.
                is_over = gauge.exceeds(self._box.caps.memory_bytes)
                if is_over and was_over:
                    return "memory"
                was_over = is_over
                measure_at = time.monotonic() + TICK_S
        return "output"

    def _readable(self, *sources: int) -> list[int]:
        if self._dismissed or os.getppid() != self._runner:
            raise SandboxError("The sandbox was stopped from outside.")
        return select.select(sources, [], [], TICK_S)[0]

    def _dismiss(self, *_: object) -> None:
        self._dismissed = True

    def _copy_output(self) -> int | None:
        """Returns the number of bytes read: 0 at the end, and None if there are none for now."""
        try:
            chunk = os.read(self._output, CHUNK_BYTES)
        except BlockingIOError:
            return None
        self._log.write(chunk[: max(self._room_bytes, 0)])
        self._log.flush()
        self._room_bytes -= len(chunk)
        return len(chunk)

    def _end(self) -> int:
        """Process 1 of a namespace can be reaped only when every other process in it is gone."""
        for kill in (os.kill, os.killpg):  # bwrap has no group of its own in its first instant
            with suppress(ProcessLookupError):
                kill(self._bwrap, signal.SIGKILL)
        _, status = os.waitpid(self._bwrap, 0)
        with suppress(ChildProcessError):
            while True:
                os.wait()
        return os.waitstatus_to_exitcode(status)


def main() -> None:
    box: Box
    output: Path
    box, output, runner = pickle.load(sys.stdin.buffer)
    outcome: Exit | SandboxError
    try:
        with output.open("ab") as log:
            outcome = Warden(box, log, runner).run()
    except SandboxError as error:
        outcome = error
    except OSError as error:
        outcome = SandboxError(f"The sandbox failed: {error}.")
    with suppress(BrokenPipeError):
        os.write(1, pickle.dumps(outcome))
    os._exit(0)  # the relay's threads never end
