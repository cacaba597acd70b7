"""A round measures everything once, so that a drift in the machine's speed falls on both sides alike."""

import signal
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from benchmarks import leak
from benchmarks.commands import CommandSeconds, measure_commands
from benchmarks.counting import (
    CountedEpisode,
    CounterFigures,
    Pace,
    many,
    on_one_connection,
    on_own_connections,
    paces,
)
from benchmarks.servers import Transport, openenv_server, workaday_server
from workaday.kernel import Step

SLACK_SECONDS = 300  # far more than a round's untimed work takes


@dataclass(frozen=True)
class Pair:
    workaday: CounterFigures
    openenv: CounterFigures
    shared_connection: Pace


@dataclass(frozen=True)
class Round:
    unix: Pair
    tcp: Pair
    leak: leak.LeakFigures
    api_episode_seconds: float
    commands: CommandSeconds


def measure_round(
    scratch: Path, peer_python: Path, seconds: float, oracle_steps: Mapping[int, Sequence[Step]]
) -> Round:
    with alarm(SLACK_SECONDS + round(20 * seconds)):
        unix, tcp = (_measure_pair(scratch, peer_python, transport, seconds) for transport in ("unix", "tcp"))
        with workaday_server(leak.WORLD, scratch, "unix") as server:
            served = leak.measure_served(server, oracle_steps)
        return Round(unix, tcp, served, leak.api_episode_seconds(), measure_commands(scratch))


def _measure_pair(scratch: Path, peer_python: Path, transport: Transport, seconds: float) -> Pair:
    with ExitStack() as stack:
        servers, alone, waits = [], [], []
        for launch in (
            workaday_server("counter", scratch, transport),
            openenv_server(peer_python, transport),
        ):
            servers.append(server := stack.enter_context(launch))
            alone.append(on_own_connections(server, [CountedEpisode(server, seed=0)]))
            waits.append(time.perf_counter() - server.launched)
        alone_paces = paces(alone, seconds)
        ours, link = servers[0], servers[0].connect()
        stack.enter_context(link.socket)
        loads = [on_own_connections(server, many(server)) for server in servers]
        *concurrent, shared = paces([*loads, on_one_connection(ours, link, many(ours, 101))], seconds)
        return Pair(*map(CounterFigures, waits, alone_paces, concurrent), shared)


@contextmanager
def alarm(seconds: int) -> Iterator[None]:
    """One limit on every wait inside, which costs the timed loops nothing."""

    def give_up(*_: object) -> None:
        raise TimeoutError(f"Measuring took over {seconds} s, so something has hung.")

    signal.signal(signal.SIGALRM, give_up)
    signal.alarm(seconds)
    try:
        yield
    finally:
        signal.alarm(0)
