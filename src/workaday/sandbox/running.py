"""The runner's side of a sandbox: it starts a warden and waits for its word."""

import asyncio
import os
import pickle
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from subprocess import PIPE

from workaday.sandbox.box import Box, Exit, SandboxError
from workaday.sandbox.machine import check_machine

START_WARDEN = "import sys; sys.path.append(sys.argv[1]); from workaday.sandbox.warden import main; main()"


async def run(box: Box, output: Path) -> Exit:
    """Runs the command, and appends its stdout and stderr to `output`.

    Whether this returns, raises or is cancelled, nothing is left running inside.
    """
    check_machine()
    order = _order(box, output)
    try:
        warden = await asyncio.create_subprocess_exec(
            *_warden_command(), stdin=PIPE, stdout=PIPE, stderr=PIPE, start_new_session=True
        )
    except OSError as error:
        raise SandboxError(f"The sandbox's warden did not start: {error}.") from None
    report = asyncio.ensure_future(warden.communicate(order))
    try:
        await asyncio.wait([report])
    except asyncio.CancelledError:
        with suppress(ProcessLookupError):
            warden.terminate()
        await _wait_regardless(warden, report)
        raise
    return _outcome(*report.result())


def problem() -> str | None:
    """Why no sandbox can start here, and what to do about it. It finds out by starting one."""
    try:
        check_machine()
        order = _order(Box(["true"]), Path(os.devnull))
        warden = subprocess.run(_warden_command(), input=order, capture_output=True, start_new_session=True)
        status = _outcome(warden.stdout, warden.stderr).status
    except (SandboxError, OSError) as error:
        return str(error)
    return f"In the sandbox, `true` ended with status {status}." if status else None


async def _wait_regardless(
    warden: asyncio.subprocess.Process, report: asyncio.Future[tuple[bytes, bytes]]
) -> None:
    """Outlasts further cancellations, such as the one that a closing loop sends to every task."""
    while warden.returncode is None or not report.done():
        with suppress(asyncio.CancelledError):
            await warden.wait()
            await asyncio.wait([report])


def _warden_command() -> list[str]:
    return [sys.executable, "-IS", "-c", START_WARDEN, str(Path(__file__).parents[2])]


def _order(box: Box, output: Path) -> bytes:
    return pickle.dumps((box, output, os.getpid()))


def _outcome(report: bytes, complaints: bytes) -> Exit:
    if not report:
        last_words = complaints.decode(errors="replace").strip().rpartition("\n")[2]
        raise SandboxError(f"The sandbox's warden died: {last_words or 'it was killed'}.")
    outcome: Exit | SandboxError = pickle.loads(report)
    if isinstance(outcome, SandboxError):
        raise outcome
    return outcome
