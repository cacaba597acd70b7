"""A round measures everything once, so that a drift in the machine's speed falls on both sides alike."""

import signal
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from benchmarks import leak
from benchmarks.commands import CommandSeconds, measure_commands
from benchmarks.counting import CounterFigures, Pace, measure_counter, measure_shared_connection
from benchmarks.servers import Transport, openenv_server, workaday_server
from workaday.kernel import Step

SLACK_SECONDS = 300  # far more than a round's untimed work takes


@dataclass(frozen=True)
class Pair:
    workaday: CounterFigures
    openenv: CounterFigures


@dataclass(frozen=True)
class Round:
    unix: Pair
    tcp: Pair
    shared_connection: Pace
    leak: leak.LeakFigures
    api_episode_seconds: float
    commands: CommandSeconds


def measure_round(
    scratch: Path, peer_python: Path, seconds: float, oracle_steps: Mapping[int, Sequence[Step]]
) -> Round:
    def pair(transport: Transport) -> Pair:
        with workaday_server("counter", scratch, transport) as ours:
            figures = measure_counter(ours, seconds)
        with openenv_server(peer_python, transport) as peer:
            return Pair(figures, measure_counter(peer, seconds))

    with _alarm(SLACK_SECONDS + round(20 * seconds)):
        unix, tcp = pair("unix"), pair("tcp")
        with workaday_server("counter", scratch, "tcp") as server:
            shared = measure_shared_connection(server, seconds)
        with workaday_server(leak.WORLD, scratch, "unix") as server:
            served = leak.measure_served(server, oracle_steps)
        return Round(unix, tcp, shared, served, leak.api_episode_seconds(), measure_commands(scratch))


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
