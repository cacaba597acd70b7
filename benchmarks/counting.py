"""The counter, measured in the same way on either side."""

import json
import time
from collections.abc import Callable
from dataclasses import dataclass

from counter_world import observation

from benchmarks.client import Conversation, converse, expect
from benchmarks.servers import Server, Workaday

CONCURRENT_EPISODES = 64
WARM_UP_SECONDS = 0.25


@dataclass(frozen=True)
class Pace:
    steps_per_second: float
    cpu_seconds_per_step: float


@dataclass(frozen=True)
class CounterFigures:
    first_observation_seconds: float
    alone: Pace
    concurrent: Pace


class CountedEpisode:
    def __init__(self, server: Server, seed: int) -> None:
        self._server = server
        self.link, first = server.start(seed)
        expect("The first observation", first, observation(0))
        self.steps = 0
        self.last_reply = b""

    def count_until(self, deadline: float) -> Conversation:
        # Nothing is parsed while the clock runs, to keep the client lighter than either server.
        request, now = self._server.increment, time.perf_counter
        while True:
            self.last_reply = yield request
            self.steps += 1
            if now() >= deadline:
                return

    def close(self) -> None:
        expect("The last observation", self._server.observation(self.last_reply), observation(self.steps))
        self._server.close(self.link, [observation(count) for count in range(1, self.steps + 1)])


def measure_counter(server: Server, seconds: float) -> CounterFigures:
    """Takes a server that has just been launched. Each episode has a connection of its own."""
    first = CountedEpisode(server, seed=0)
    first_observation_seconds = time.perf_counter() - server.launched

    def pace(episodes: list[CountedEpisode]) -> Pace:
        def count_until(deadline: float) -> None:
            converse({episode.link: episode.count_until(deadline) for episode in episodes})

        return _pace(server, episodes, count_until, seconds)

    return CounterFigures(first_observation_seconds, pace([first]), pace(_many(server)))


def measure_shared_connection(server: Workaday, seconds: float) -> Pace:
    """Steps all episodes together on one connection, as a trainer steps a batch. OpenEnv has no such mode."""
    episodes, link = _many(server), server.connect()
    call = json.loads(server.increment)
    batch = b"".join(link.encode({**call, "token": server.token(episode.link)}) for episode in episodes)

    def count_until(deadline: float) -> None:
        replies, batches = link.exchange_many(batch, len(episodes)), 1
        while time.perf_counter() < deadline:
            replies = link.exchange_many(batch, len(episodes))
            batches += 1
        for episode, reply in zip(episodes, replies.splitlines(), strict=True):
            episode.last_reply = reply
            episode.steps += batches

    with link.socket:
        return _pace(server, episodes, count_until, seconds)


def _many(server: Server) -> list[CountedEpisode]:
    return [CountedEpisode(server, seed) for seed in range(1, CONCURRENT_EPISODES + 1)]


def _pace(
    server: Server, episodes: list[CountedEpisode], count_until: Callable[[float], None], seconds: float
) -> Pace:
    count_until(time.perf_counter() + WARM_UP_SECONDS)
    warm_up_steps = sum(episode.steps for episode in episodes)
    cpu_before, began = server.cpu_seconds(), time.perf_counter()
    count_until(began + seconds)
    elapsed, cpu_seconds = time.perf_counter() - began, server.cpu_seconds() - cpu_before
    steps = sum(episode.steps for episode in episodes) - warm_up_steps
    for episode in episodes:
        episode.close()
    return Pace(steps / elapsed, cpu_seconds / steps)
