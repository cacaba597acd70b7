"""The counter, measured in the same way on either side."""

import time
from dataclasses import dataclass

from counter_world import observation

from benchmarks.client import Conversation, converse, expect
from benchmarks.servers import Server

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
        self._last_reply = b""

    def count_until(self, deadline: float) -> Conversation:
        # Replies are read after the clock has stopped, so that the client is never the slower side.
        request, now = self._server.increment, time.perf_counter
        while True:
            self._last_reply = yield request
            self.steps += 1
            if now() >= deadline:
                return

    def close(self) -> None:
        expect("The last observation", self._server.observation(self._last_reply), observation(self.steps))
        self._server.close(self.link, [observation(count) for count in range(1, self.steps + 1)])


def measure_counter(server: Server, seconds: float) -> CounterFigures:
    """Takes a server that has just been launched."""
    first = CountedEpisode(server, seed=0)
    first_observation_seconds = time.perf_counter() - server.launched
    alone = _pace(server, [first], seconds)
    many = [CountedEpisode(server, seed) for seed in range(1, CONCURRENT_EPISODES + 1)]
    return CounterFigures(first_observation_seconds, alone, _pace(server, many, seconds))


def _pace(server: Server, episodes: list[CountedEpisode], seconds: float) -> Pace:
    _count(episodes, WARM_UP_SECONDS)
    cpu_before, began = server.cpu_seconds(), time.perf_counter()
    steps = _count(episodes, seconds)
    elapsed, cpu_seconds = time.perf_counter() - began, server.cpu_seconds() - cpu_before
    for episode in episodes:
        episode.close()
    return Pace(steps / elapsed, cpu_seconds / steps)


def _count(episodes: list[CountedEpisode], seconds: float) -> int:
    before = sum(episode.steps for episode in episodes)
    deadline = time.perf_counter() + seconds
    converse({episode.link: episode.count_until(deadline) for episode in episodes})
    return sum(episode.steps for episode in episodes) - before
