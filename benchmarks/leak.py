"""A real world: the oracle's whole episodes of `leak`, through the server and through the Python API."""

import json
import statistics
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import workaday
from benchmarks.client import Conversation, JsonLines, converse, expect
from benchmarks.counting import CONCURRENT_EPISODES
from benchmarks.servers import KEY, Workaday
from workaday.kernel import Key, Step, load_world, rehearse

WORLD = "leak"
SERVED_SEEDS = range(1, 4 * CONCURRENT_EPISODES + 1)
# Other seeds than the served ones, which this process has rehearsed and a world might have cached.
API_SEEDS = range(SERVED_SEEDS.stop, SERVED_SEEDS.stop + 20)


@dataclass(frozen=True)
class LeakFigures:
    first_observation_seconds: float
    calls_per_second: float
    episodes_per_second: float


def oracle_steps() -> dict[int, Sequence[Step]]:
    """Worked out beforehand, so that the oracle's thinking is no part of the server's figures."""
    world = load_world(WORLD)
    script = world.policy("oracle").script
    return {seed: rehearse(world, world.header(Key(KEY), seed), script) for seed in SERVED_SEEDS}


def measure_served(server: Workaday, steps: Mapping[int, Sequence[Step]]) -> LeakFigures:
    """Takes a server that has just been launched."""
    first, _ = server.start(seed=0)
    first_observation_seconds = time.perf_counter() - server.launched
    server.close(first, [])

    calls = {seed: [JsonLines.encode(_call(step)) for step in steps[seed]] for seed in steps}
    unplayed = iter(steps)

    def play(seeds: Iterator[int]) -> Conversation:
        for seed in seeds:
            opening = yield JsonLines.encode(server.start_request(seed))
            token = json.loads(opening)["data"]["episode"]
            yield JsonLines.encode({**_call(steps[seed][0]), "token": token})
            for call in calls[seed][1:]:  # noqa: UP028 - a list's iterator cannot be sent replies
                yield call
            closing = yield JsonLines.encode(server.close_request(token))
            expect(f"The oracle's reward on seed {seed}", json.loads(closing)["data"]["reward"], 1)

    links = [server.connect() for _ in range(CONCURRENT_EPISODES)]
    began = time.perf_counter()
    converse({link: play(unplayed) for link in links})
    elapsed = time.perf_counter() - began
    for link in links:
        link.socket.close()
    for seed, rehearsed in steps.items():
        server.expect_journal(seed, [step.text for step in rehearsed])
    return LeakFigures(
        first_observation_seconds, sum(map(len, steps.values())) / elapsed, len(steps) / elapsed
    )


def api_episode_seconds() -> float:
    """The mean time to start an episode, let the oracle play it and grade it."""
    script = load_world(WORLD).policy("oracle").script
    durations = []
    for seed in API_SEEDS:
        began = time.perf_counter()
        episode = workaday.start(WORLD, seed, key=KEY)
        episode.play(script)
        reward = episode.grade().reward
        durations.append(time.perf_counter() - began)
        expect(f"The oracle's reward on seed {seed}", reward, 1)
    return statistics.mean(durations)


def _call(step: Step) -> dict[str, object]:
    return {"id": 1, "tool": step.tool, "args": step.args}
