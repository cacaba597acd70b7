"""Starts each side as a process of its own, and says how to play an episode on it."""

import json
import subprocess
import sys
import tempfile
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, ClassVar, Literal

import psutil

from benchmarks.client import JsonLines, Link, Mismatch, WebSocket, expect
from workaday.kernel import read_journal

WORKADAY = Path(sys.executable).with_name("workaday")
KEY = "public"

Transport = Literal["unix", "tcp"]


@contextmanager
def running(command: Sequence[str | Path]) -> Iterator[tuple[psutil.Process, IO[bytes]]]:
    """A process and its output, until the block ends."""
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as process:
        try:
            yield psutil.Process(process.pid), process.stdout
        finally:
            process.terminate()
            try:
                process.communicate(timeout=10)
            except subprocess.TimeoutExpired:
                process.kill()


class Server(ABC):
    increment: ClassVar[bytes]
    """The counter's one action, ready for the wire."""

    def __init__(self, launched: float, process: psutil.Process, output: IO[bytes]) -> None:
        self.launched = launched
        self._process = process
        line = output.readline()
        if not line:
            raise ConnectionError("The server ended before it gave its address.")
        self._greeting = json.loads(line)

    def cpu_seconds(self) -> float:
        times = self._process.cpu_times()
        return times.user + times.system

    @abstractmethod
    def start(self, seed: int) -> tuple[Link, str]:
        """Open an episode on a new connection. Gives that and the first observation."""

    @abstractmethod
    def observation(self, reply: bytes) -> str: ...

    @abstractmethod
    def close(self, link: Link, observations: Sequence[str]) -> None:
        """End an episode, and insist that the server's own record agrees with these observations."""


class Workaday(Server):
    increment = JsonLines.encode({"id": 1, "tool": "increment", "args": {}})

    def __init__(
        self, launched: float, process: psutil.Process, output: IO[bytes], world: str, out: Path
    ) -> None:
        super().__init__(launched, process, output)
        self._world = world
        self._out = out
        self._open: dict[Link, tuple[int, str]] = {}

    def connect(self) -> JsonLines:
        return JsonLines(self._greeting["address"])

    def token(self, link: Link) -> str:
        """The token of the episode that was started on this connection."""
        return self._open[link][1]

    def start_request(self, seed: int) -> dict[str, Any]:
        return self._operation("start", world=self._world, seed=seed)

    def close_request(self, token: str) -> dict[str, Any]:
        return self._operation("close", episode=token)

    def _operation(self, name: str, **args: Any) -> dict[str, Any]:
        return {"id": 1, "op": name, "token": self._greeting["token"], "args": args}

    def start(self, seed: int) -> tuple[Link, str]:
        link = self.connect()
        opening = link.ask(self.start_request(seed))
        expect(f"Starting an episode ({opening['text']:.200})", opening["ok"], True)
        token = opening["data"]["episode"]
        self._open[link] = seed, token
        # Asking for the brief is no step, and it leaves the connection holding the episode's token.
        return link, link.ask({"token": token, "argv": ["brief"]})["text"]

    def observation(self, reply: bytes) -> str:
        return json.loads(reply)["text"]

    def close(self, link: Link, observations: Sequence[str]) -> None:
        seed, token = self._open.pop(link)
        with link.socket:
            expect("Closing an episode", link.ask(self.close_request(token))["ok"], True)
        self.expect_journal(seed, observations)

    def expect_journal(self, seed: int, observations: Sequence[str]) -> None:
        [path] = self._out.glob(f"episodes/*_{seed}_1.jsonl")
        record = read_journal(path)
        expect(f"The steps in {path.name}", len(record.steps), len(observations))
        for number, (step, wanted) in enumerate(zip(record.steps, observations, strict=True), 1):
            if step.text != wanted:
                raise Mismatch(f"Step {number} in {path.name}: expected {wanted!r}, found {step.text!r}")
        expect(f"The outcome in {path.name}", record.end and record.end.outcome, "finished")


class OpenEnv(Server):
    increment = WebSocket.encode({"type": "step", "data": {}})

    def start(self, seed: int) -> tuple[Link, str]:
        link = WebSocket(self._greeting["address"], "/ws")
        link.socket.sendall(link.encode({"type": "reset", "data": {"seed": seed}}))
        return link, self.observation(link.receive())

    def observation(self, reply: bytes) -> str:
        return json.loads(reply)["data"]["observation"]["text"]

    def close(self, link: Link, observations: Sequence[str]) -> None:
        with link.socket:
            state = link.ask({"type": "state"})["data"]
        expect("OpenEnv's count", state["step_count"], len(observations))


@contextmanager
def workaday_server(world: str, scratch: Path, transport: Transport) -> Iterator[Workaday]:
    with tempfile.TemporaryDirectory(dir=scratch) as out:
        options = ["--port", "0"] if transport == "tcp" else []
        launched = time.perf_counter()
        with running([WORKADAY, "serve", "--out", out, "--key", KEY, *options]) as (process, output):
            yield Workaday(launched, process, output, world, Path(out))


@contextmanager
def openenv_server(python: Path, transport: Transport) -> Iterator[OpenEnv]:
    with tempfile.TemporaryDirectory() as folder:
        options = [f"{folder}/socket"] if transport == "unix" else []
        launched = time.perf_counter()
        with running([python, Path(__file__).with_name("openenv_counter.py"), *options]) as (process, output):
            yield OpenEnv(launched, process, output)
