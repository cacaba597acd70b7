"""Runs the rounds and prints the report. run.sh starts this, and passes on its arguments."""

import argparse
import os
import platform
import re
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import TypeVar

import psutil

from benchmarks import leak, table, turns, worlds
from benchmarks.rounds import SLACK_SECONDS, alarm, measure_round

T = TypeVar("T")

PRINT_VERSION = "import sys, importlib.metadata; print(importlib.metadata.version(sys.argv[1]))"
SERVER_ROUNDS, RUNNER_ROUNDS = 5, 3


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="sh benchmarks/run.sh")
    parser.add_argument(
        "part",
        nargs="?",
        choices=["server", "runner", *worlds.LAZY_PARTS],
        help="measure only this; goes first",
    )
    parser.add_argument(
        "--rounds", type=int, help=f"default: {SERVER_ROUNDS} for the server, {RUNNER_ROUNDS} for the runner"
    )
    parser.add_argument("--seconds", type=float, default=1.5, help="how long to time each counter load")
    parser.add_argument("--scratch", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--openenv-python", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--inspect-python", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--isolated", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if (options.rounds is not None and options.rounds < 1) or not 0.1 <= options.seconds <= 60:
        parser.error("--rounds must be at least 1, and --seconds from 0.1 to 60")
    return options


def processor() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    named = cpuinfo.exists() and re.search(r"model name\s*: (.+)", cpuinfo.read_text())
    return named[1] if named else platform.machine()


def installed_version(python: Path, package: str) -> str:
    return subprocess.check_output([python, "-c", PRINT_VERSION, package], text=True).strip()


def conditions(options: argparse.Namespace, peer: str, rounds: int) -> str:
    network = "In a loopback-only network namespace" if options.isolated else "With no network namespace"
    return (
        f"{processor()}, {os.cpu_count()} cores, {psutil.virtual_memory().total / 2**30:.0f} GiB, "
        f"{platform.system()}, {platform.python_implementation()} {platform.python_version()}. "
        f"Workaday {version('workaday')}, {peer}.\n"
        f"{network}; load average {os.getloadavg()[0]:.1f} at the start. "
        f"Medians of {rounds} rounds, with the lowest and highest."
    )


def repeat(measure: Callable[[], T], rounds: int) -> list[T]:
    figures = []
    for number in range(1, rounds + 1):
        print(f"Round {number} of {rounds}", file=sys.stderr)
        figures.append(measure())
    return figures


def server_report(options: argparse.Namespace) -> str:
    python, rounds = options.openenv_python, options.rounds or SERVER_ROUNDS
    heading = conditions(options, f"OpenEnv {installed_version(python, 'openenv')}", rounds)
    oracle_steps = leak.oracle_steps()
    print("The server: warming the file cache", file=sys.stderr)
    measure_round(options.scratch, python, 0.1, oracle_steps)
    figures = repeat(lambda: measure_round(options.scratch, python, options.seconds, oracle_steps), rounds)
    return f"{heading}\n\n{table.markdown(table.SERVER_ROWS, figures)}"


def runner_report(options: argparse.Namespace) -> str:
    python, rounds = options.inspect_python, options.rounds or RUNNER_ROUNDS
    heading = conditions(options, f"Inspect {installed_version(python, 'inspect-ai')}", rounds)
    print("The runner: warming the file cache", file=sys.stderr)
    with alarm(SLACK_SECONDS * rounds):
        figures = repeat(turns.Comparison(options.scratch, python).measure_round, rounds)
    return f"{heading}\n\n{table.markdown(table.RUNNER_ROWS, figures)}"


def world_report(world: str, _options: argparse.Namespace) -> str:
    return f"{processor()}, {len(worlds.SEEDS)} seeds in one warm process.\n\n{worlds.markdown(world)}"


def main() -> None:
    options = parse_options()
    of_worlds = [(world, partial(world_report, world)) for world in worlds.LAZY_PARTS]
    for part, report in (("server", server_report), ("runner", runner_report), *of_worlds):
        if options.part in (part, None):
            print(report(options), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
