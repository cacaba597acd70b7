"""The counter, measured in the same way on either side."""

import json
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from counter_world import observation

from benchmarks.client import Conversation, JsonLines, converse, expect
from benchmarks.servers import Server, Workaday

CONCURRENT_EPISODES = 64
WARM_UP_SECONDS = 0.25
SLICE_SECONDS = 0.1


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


@dataclass
class Load:
    """Some episodes on a server, a way to keep them busy, and what that has cost so far."""

    server: Server
    episodes: list[CountedEpisode]
    count_until: Callable[[float], None]
    steps: int = 0
    seconds: float = 0
    cpu_seconds: float = 0

    def run_slice(self) -> None:
        self.steps -= sum(episode.steps for episode in self.episodes)
        cpu_before, began = self.server.cpu_seconds(), time.perf_counter()
        self.count_until(began + SLICE_SECONDS)
        self.seconds += time.perf_counter() - began
        self.cpu_seconds += self.server.cpu_seconds() - cpu_before
        self.steps += sum(episode.steps for episode in self.episodes)


def on_own_connections(server: Server, episodes: list[CountedEpisode]) -> Load:
    def count_until(deadline: float) -> None:
        converse({episode.link: episode.count_until(deadline) for episode in episodes})

    return Load(server, episodes, count_until)


def on_one_connection(server: Workaday, link: JsonLines, episodes: list[CountedEpisode]) -> Load:
    """Steps all episodes together, as a trainer steps a batch. OpenEnv has no such mode."""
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

    return Load(server, episodes, count_until)


def many(server: Server, first_seed: int = 1) -> list[CountedEpisode]:
    return [CountedEpisode(server, seed) for seed in range(first_seed, first_seed + CONCURRENT_EPISODES)]


def paces(loads: Sequence[Load], seconds: float) -> list[Pace]:
    """The loads take short turns, because a shared machine's speed can halve from one second to the next."""
    for load in loads:
        load.count_until(time.perf_counter() + WARM_UP_SECONDS)
    for _ in range(round(seconds / SLICE_SECONDS)):
        for load in loads:
            load.run_slice()
    for episode in (episode for load in loads for episode in load.episodes):
        episode.close()
    return [Pace(load.steps / load.seconds, load.cpu_seconds / load.steps) for load in loads]
