"""Runs the rounds and prints the report. run.sh starts this, and passes on --rounds and --seconds."""

import argparse
import os
import platform
import re
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import psutil

from benchmarks import leak, table
from benchmarks.rounds import measure_round

PEER_VERSION = "from importlib.metadata import version; print(version('openenv'))"


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="sh benchmarks/run.sh")
    parser.add_argument("--rounds", type=int, default=5, help="how often to measure everything")
    parser.add_argument("--seconds", type=float, default=1.5, help="how long to time each counter load")
    parser.add_argument("--scratch", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--peer-python", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--isolated", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.rounds < 1 or not 0.1 <= options.seconds <= 60:
        parser.error("--rounds must be at least 1, and --seconds from 0.1 to 60")
    return options


def processor() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    named = cpuinfo.exists() and re.search(r"model name\s*: (.+)", cpuinfo.read_text())
    return named[1] if named else platform.machine()


def conditions(options: argparse.Namespace) -> str:
    peer_version = subprocess.check_output([options.peer_python, "-c", PEER_VERSION], text=True).strip()
    network = "In a loopback-only network namespace" if options.isolated else "With no network namespace"
    return (
        f"{processor()}, {os.cpu_count()} cores, {psutil.virtual_memory().total / 2**30:.0f} GiB, "
        f"{platform.system()}, {platform.python_implementation()} {platform.python_version()}. "
        f"Workaday {version('workaday')}, OpenEnv {peer_version}.\n"
        f"{network}; load average {os.getloadavg()[0]:.1f} at the start. "
        f"Medians of {options.rounds} rounds, with the lowest and highest."
    )


def main() -> None:
    options = parse_options()
    heading = conditions(options)
    oracle_steps = leak.oracle_steps()
    print("Warming the file cache", file=sys.stderr)
    measure_round(options.scratch, options.peer_python, 0.1, oracle_steps)
    rounds = []
    for number in range(1, options.rounds + 1):
        print(f"Round {number} of {options.rounds}", file=sys.stderr)
        rounds.append(measure_round(options.scratch, options.peer_python, options.seconds, oracle_steps))
    print(f"{heading}\n\n{table.markdown(rounds)}")


if __name__ == "__main__":
    main()
