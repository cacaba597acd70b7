"""A round measures everything once, so that a drift in the machine's speed falls on both sides alike."""

import signal
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from benchmarks import leak
from benchmarks.commands import CommandSeconds, measure_commands
from benchmarks.counting import CounterFigures, measure_counter
from benchmarks.servers import openenv_server, workaday_server
from workaday.kernel import Step

SLACK_SECONDS = 300  # far more than a round's untimed work takes


@dataclass(frozen=True)
class Round:
    unix: CounterFigures
    tcp: CounterFigures
    openenv: CounterFigures
    leak: leak.LeakFigures
    api_episode_seconds: float
    commands: CommandSeconds


def measure_round(
    scratch: Path, peer_python: Path, seconds: float, oracle_steps: Mapping[int, Sequence[Step]]
) -> Round:
    with _alarm(SLACK_SECONDS + round(10 * seconds)):
        with workaday_server("counter", scratch) as server:
            unix = measure_counter(server, seconds)
        with openenv_server(peer_python) as server:
            openenv = measure_counter(server, seconds)
        with workaday_server("counter", scratch, "--port", "0") as server:
            tcp = measure_counter(server, seconds)
        with workaday_server(leak.WORLD, scratch) as server:
            served = leak.measure_served(server, oracle_steps)
        return Round(unix, tcp, openenv, served, leak.api_episode_seconds(), measure_commands(scratch))


@contextmanager
def _alarm(seconds: int) -> Iterator[None]:
    """One limit on every wait inside, which costs the timed loops nothing."""

    def give_up(*_: object) -> None:
        raise TimeoutError(f"A round took over {seconds} s, so something has hung.")

    signal.signal(signal.SIGALRM, give_up)
    signal.alarm(seconds)
    try:
        yield
    finally:
        signal.alarm(0)
