"""How to start each side's runner on a model, and how to read back what it stored."""

import json
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path

from benchmarks.client import expect
from benchmarks.mock_model import Scripts
from benchmarks.servers import KEY, WORKADAY
from workaday.models.model import Api
from workaday.models.transcript import Transcript
from workaday.runs.folder import RunFolder

JOBS = 8  # the default of `workaday run`


@dataclass(frozen=True)
class Workload:
    world: str
    api: Api
    scripts: Scripts
    briefs: list[str]
    """Of seeds 1, 2 and so on."""
    max_turns: int

    @property
    def model(self) -> str:
        """Both have a list price."""
        return "anthropic/claude-haiku-4-5" if self.api == "messages" else "openai/gpt-4o-mini"

    @property
    def observations(self) -> list[list[str]]:
        """What each episode is to see."""
        return [[move.observation for move in self.scripts[brief][: self.max_turns]] for brief in self.briefs]

    def base_url(self, origin: str) -> str:
        return origin if self.api == "messages" else f"{origin}/v1"


class Runner(ABC):
    @abstractmethod
    def command(self, work: Workload, origin: str, out: Path) -> list[str | Path]: ...

    @abstractmethod
    def observations(self, out: Path) -> list[list[str]]:
        """Each episode's tool results, from the runner's own records."""


class WorkadayRunner(Runner):
    def command(self, work: Workload, origin: str, out: Path) -> list[str | Path]:
        return [
            *(WORKADAY, "run", work.world, "--agent", work.model, "--base-url", work.base_url(origin)),
            *("--seeds", f"1-{len(work.briefs)}", "--max-turns", str(work.max_turns), "--jobs", str(JOBS)),
            *("--key", KEY, "--out", out),
            *([] if work.api == "messages" else ["--api", work.api]),
        ]

    def observations(self, out: Path) -> list[list[str]]:
        folder, episodes = RunFolder(out), []
        for row in sorted(folder.rows(), key=lambda row: row.seed):
            journaled = [step.text for step in folder.record(row.episode).steps]
            lines = Transcript(folder.transcript_path(row.episode)).past
            told = [result.text for line in lines for result in line.said.results]
            spend = folder.books.by_episode[row.episode]["agent"]
            expect(f"The transcript of {row.episode}", told, journaled)
            expect(f"The priced turns of {row.episode}", spend.billed - spend.unpriced, len(journaled))
            expect(f"The reward of {row.episode}", row.reward, 1)
            episodes.append(journaled)
        return episodes


@dataclass(frozen=True)
class InspectRunner(Runner):
    """It plays only the counter."""

    python: Path

    def command(self, work: Workload, origin: str, out: Path) -> list[str | Path]:
        script = Path(__file__).with_name("inspect_counter.py")
        sizes = map(str, (len(work.briefs), work.max_turns, JOBS))
        return [self.python, script, work.model, work.api, work.base_url(origin), *sizes, out]

    def observations(self, out: Path) -> list[list[str]]:
        [path] = out.glob("*.json")
        return [
            [message["content"] for message in sample["messages"] if message["role"] == "tool"]
            for sample in json.loads(path.read_bytes())["samples"]
        ]
