"""What a runner spends on each of a model's turns, measured in the same way on either side."""

import resource
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import psutil
from counter_world import observation

from benchmarks import leak
from benchmarks.client import expect
from benchmarks.mock_model import Move, mock_model
from benchmarks.runners import JOBS, InspectRunner, Runner, WorkadayRunner, Workload
from benchmarks.servers import KEY
from workaday.kernel import Episode, Key, Step, load_world
from workaday.models.model import Api

SHORT_TURNS, SHORT_EPISODES = 50, JOBS
LONG_TURNS, LONG_EPISODES = 500, 1  # Inspect's time for more would outlast the rest of a round
LEAK_EPISODES = 2 * JOBS


@dataclass(frozen=True)
class Launch:
    first_request_seconds: float
    cpu_seconds: float
    """From an episode's first request to the runner's exit."""
    turns: int

    def cpu_seconds_per_turn(self, one_turn: "Launch") -> float:
        """A launch for one turn has the same late imports and the same shutdown, so those drop out."""
        return (self.cpu_seconds - one_turn.cpu_seconds) / (self.turns - one_turn.turns)


@dataclass(frozen=True)
class Sides:
    workaday: float
    inspect: float


@dataclass(frozen=True)
class TurnFigures:
    """In seconds. All but the first are CPU per turn."""

    first_request: Sides
    chat_short: Sides
    chat_long: Sides
    responses: Sides
    messages: Sides
    leak: float


def counter_workload(api: Api, episodes: int, turns: int) -> Workload:
    script = [Move("increment", {}, observation(count)) for count in range(1, turns + 1)]
    return Workload("counter", api, {observation(0): script}, [observation(0)] * episodes, turns)


def leak_workload(oracle_steps: Mapping[int, Sequence[Step]]) -> Workload:
    world, scripts = load_world(leak.WORLD), {}
    for seed in range(1, LEAK_EPISODES + 1):
        brief = Episode(world, world.header(Key(KEY), seed)).brief
        scripts[brief] = [Move(step.tool, step.args, step.text) for step in oracle_steps[seed]]
    expect("The different briefs, by which the mock tells seeds apart", len(scripts), LEAK_EPISODES)
    return Workload(leak.WORLD, "chat", scripts, list(scripts), max(map(len, scripts.values())))


class Comparison:
    def __init__(self, scratch: Path, inspect_python: Path) -> None:
        self._scratch = scratch
        self._ours, self._theirs = WorkadayRunner(), InspectRunner(inspect_python)
        self._leak = leak_workload(leak.oracle_steps())
        # These also warm the file cache. To save time, only Chat Completions' is repeated in each round.
        self._one_turn = {api: self._both(api, 1, 1) for api in ("responses", "messages")}

    def measure_round(self) -> TurnFigures:
        self._one_turn["chat"] = ours, theirs = self._both("chat", 1, 1)
        return TurnFigures(
            first_request=Sides(ours.first_request_seconds, theirs.first_request_seconds),
            chat_short=self._per_turn("chat", SHORT_EPISODES, SHORT_TURNS),
            chat_long=self._per_turn("chat", LONG_EPISODES, LONG_TURNS),
            leak=launch(self._ours, self._leak, self._scratch).cpu_seconds_per_turn(ours),
            responses=self._per_turn("responses", SHORT_EPISODES, SHORT_TURNS),
            messages=self._per_turn("messages", SHORT_EPISODES, SHORT_TURNS),
        )

    def _per_turn(self, api: Api, episodes: int, turns: int) -> Sides:
        return Sides(*map(Launch.cpu_seconds_per_turn, self._both(api, episodes, turns), self._one_turn[api]))

    def _both(self, api: Api, episodes: int, turns: int) -> list[Launch]:
        work = counter_workload(api, episodes, turns)
        return [launch(runner, work, self._scratch) for runner in (self._ours, self._theirs)]


def launch(runner: Runner, work: Workload, scratch: Path) -> Launch:
    """Runs a workload to its end, and insists that the mock and the runner's records show every turn."""
    with tempfile.TemporaryDirectory(dir=scratch) as out, mock_model(work.scripts) as mock:
        first_turn: list[float] = []
        mock.on_first_turn = lambda: first_turn.extend((time.perf_counter(), _cpu_seconds(process.pid)))
        command = runner.command(work, mock.url, Path(out))
        cpu_before, launched = _reaped_cpu_seconds(), time.perf_counter()
        with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL) as process:
            try:
                expect("The runner's exit status", process.wait(), 0)
            finally:
                process.kill()
        cpu_seconds = _reaped_cpu_seconds() - cpu_before
        wanted = Counter(number for episode in work.observations for number in range(len(episode)))
        expect("The requests, by how many results they held", mock.turns, wanted)
        expect("The stored observations", runner.observations(Path(out)), work.observations)
    asked, start_up_cpu_seconds = first_turn
    return Launch(asked - launched, cpu_seconds - start_up_cpu_seconds, wanted.total())


def _cpu_seconds(pid: int) -> float:
    times = psutil.Process(pid).cpu_times()
    return times.user + times.system + times.children_user + times.children_system


def _reaped_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
