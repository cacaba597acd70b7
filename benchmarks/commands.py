"""Whole commands, from launch to exit."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from counter_world import observation

from benchmarks.client import expect
from benchmarks.servers import KEY, WORKADAY, running

LAUNCHES = 10


@dataclass(frozen=True)
class CommandSeconds:
    bare_python: float
    desk_wa: float
    installed_wa: float
    help: float


def measure_commands(scratch: Path) -> CommandSeconds:
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        desk, out = Path(folder, "desk"), Path(folder, "out")
        play = [WORKADAY, "play", "counter", "--seed", "1", "--key", KEY, "--out", out, "--desk", desk]
        with running(play) as (_, output):
            output.readline()  # it prints once the desk is ready
            address, token = (desk / ".wa").read_text().splitlines()
            environment = {**os.environ, "WA_ADDRESS": address, "WA_TOKEN": token}
            commands = {
                "bare_python": [Path(sys.executable).resolve(), "-S", "-I", "-c", "pass"],
                "desk_wa": [desk / "wa", "increment"],
                "installed_wa": [WORKADAY.with_name("wa"), "increment"],
                "help": [WORKADAY, "--help"],
            }
            turns = [
                {name: _seconds(command, environment) for name, command in commands.items()}
                for _ in range(LAUNCHES)
            ]
            count = subprocess.check_output(commands["desk_wa"], text=True).strip()
            expect("The count after the calls of `wa`", count, observation(2 * LAUNCHES + 1))
    return CommandSeconds(**{name: statistics.median(turn[name] for turn in turns) for name in commands})


def _seconds(command: Sequence[str | Path], environment: Mapping[str, str]) -> float:
    began = time.perf_counter()
    # No timeout: with one, `run` polls for the exit and rounds the time up. The round's alarm bounds it.
    subprocess.run(command, env=environment, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - began
