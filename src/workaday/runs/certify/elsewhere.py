"""Replays journals in a new process, under another hash seed, time zone and locale."""

import os
import subprocess
import sys
from collections.abc import Sequence

import msgspec

from workaday.kernel import Drift, Episode, Record, WorkadayError, load_world


def replay_elsewhere(records: Sequence[Record]) -> list[str | None]:
    """For each record, where it drifted, or None."""
    hash_seed = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    surroundings = {**os.environ, "PYTHONHASHSEED": hash_seed, "TZ": "XXX-13:45", "LC_ALL": "C"}
    child = subprocess.run(
        [sys.executable, "-P", "-m", __name__],
        input=msgspec.json.encode(records),
        capture_output=True,
        env=surroundings,
        check=False,
    )
    if child.returncode:
        raise WorkadayError(f"The replaying process failed:\n{child.stderr.decode(errors='replace')[-2000:]}")
    return msgspec.json.decode(child.stdout.splitlines()[-1], type=list[str | None])


def _drift(record: Record) -> str | None:
    try:
        Episode.replay(load_world(record.header.world), record)
    except Drift as drift:
        return str(drift)
    return None


if __name__ == "__main__":
    received = msgspec.json.decode(sys.stdin.buffer.read(), type=list[Record])
    sys.stdout.buffer.write(b"\n" + msgspec.json.encode([_drift(record) for record in received]))
