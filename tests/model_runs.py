"""What the tests of runs with a model share."""

import json
import shlex
import subprocess
import sys
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from mock_model import READY, Request, Response, Script, call, calls, in_turn, mock_model, says
from workaday.agents.base import AgentSettings, Limits
from workaday.kernel import Episode, Key, Record, load_world, rehearse
from workaday.models.model import Options
from workaday.runs import runner
from workaday.runs.folder import RunFolder
from workaday.runs.rows import Row

AGENTS = {"chat": "openai/mock", "responses": "openai/mock", "messages": "anthropic/mock"}
LOOK = calls(call("look"))
CHAT = says("I think that will do.")
CUT_OFF = says("First I shall", "length")
API_KEY = "sk-test-0123456789abcdef"
MISTAKES = [
    call("wait", '{"minutes": '),
    call("wait", ""),
    call("wait", None),
    call("wait", "[1]"),
    call("wait", 7),
    call("wait", '{"minutes": NaN}'),
    call("wait", {"minutes": float("inf")}),
    call("wait", '{"minutes": 1e999}'),
    call("look", '{"at": 1' + "0" * 400 + "}"),
    call("look", '{"at": ' + "[" * 300 + "]" * 300 + "}"),
    call("look", "[" * 100_000),
    call("look", '{"at": "\ud800"}'),
    call("look", '{"at": "\\ud800"}'),
    call("look", '{"\udc00": 1}'),
    call("look", {"at": "\ud800"}),
    call("no such\0tool" * 20),
    call("\ud800", id="\ud800"),
    call(None, id=None),
    call(["look"], id=3),
    {"function": "look"},
    {},
    None,
]


def workaday(*args: str | Path) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, "-m", "workaday", *map(str, args)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


def run_words(out, url, *options, seeds="1", agent="openai/org/mock"):
    server = ["--base-url", url] if url else []
    return [
        "run",
        "leak",
        "--agent",
        agent,
        *server,
        "--key",
        "public",
        "--seeds",
        seeds,
        "--out",
        out,
        *options,
    ]


def run(*args, **options):
    return workaday(*run_words(*args, **options))


def lines(path: Path) -> list[dict[str, Any]]:
    return [msgspec.json.decode(line) for line in path.read_bytes().splitlines()]


def rows(out: Path) -> list[dict[str, Any]]:
    return sorted(lines(out / "results.jsonl"), key=lambda row: (row["seed"], row["attempt"]))


def journals(out: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in out.glob("episodes/*.jsonl")}


def start(seed: int = 1) -> Episode:
    world = load_world("leak")
    return Episode(world, world.header(Key("public"), seed))


@cache
def oracle_calls(seed: int = 1) -> list[dict[str, Any]]:
    world = load_world("leak")
    steps = rehearse(world, start(seed).header, world.policy("oracle").script)
    return [call(step.tool, json.dumps(step.args), id=f"step{n}") for n, step in enumerate(steps)]


def wa_lines(steps):
    """A shell script that makes these calls."""

    def words(name, arguments):
        values = json.loads(arguments).items()
        return ["wa", name, *(f"--{k}={v if isinstance(v, str) else json.dumps(v)}" for k, v in values)]

    return "\n".join(shlex.join(words(**step["function"])) for step in steps)


def oracle(calls_a_turn: int) -> Script:
    """Makes the calls that the oracle makes on seed 1."""
    plan = oracle_calls()
    return in_turn(*(calls(*plan[n : n + calls_a_turn]) for n in range(0, len(plan), calls_a_turn)), CHAT)


def in_order(*scripts: Script) -> Script:
    """For a run with one job: gives each episode the next script, and the last one to all that remain."""

    def answer(request: Request) -> Response:
        nonlocal episodes
        episodes += request.turn == 0
        return scripts[min(episodes, len(scripts)) - 1](request)

    episodes = 0
    return answer


@dataclass
class Played:
    row: Row
    record: Record
    requests: list[Request]

    @property
    def ending(self):
        return self.row.outcome, self.row.cause


def play(script, folder, api="chat", preflight=READY, limits=None, **options):
    """One episode in this process, for the many cases that are not worth starting the command for."""
    with mock_model(script, preflight) as server:
        agent = AgentSettings(
            name=AGENTS[api],
            base_url=server.url,
            limits=limits or Limits(100, 120, 20),
            options=Options(api="responses" if api == "responses" else None, **options),
        )
        plan = runner.Plan(world=load_world("leak"), agent=agent, key=Key("public"), seeds=[1])
        [row] = runner.run(plan, folder, 1, lambda *_: nullcontext(lambda row: None)).rows
    return Played(row, RunFolder(folder).record(row.episode), server.requests)
