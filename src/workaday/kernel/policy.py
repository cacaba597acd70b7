"""A policy is a scripted agent that has only the agent's tools, with the score it must get."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

from workaday.kernel.tools import Reply


class _Over(BaseException):
    """Unwinds a policy whose episode has ended."""


class Player:
    """An episode as an agent has it: a brief and a way to call tools."""

    def __init__(self, brief: str, call: Callable[..., Reply], seed: int) -> None:
        self.brief = brief
        self.seed = seed
        """The public number, which is worth nothing without the key."""
        self._call = call

    def call(self, tool: str, /, **args: Any) -> Reply:
        """Call a tool. If that ends the episode, the policy stops here."""
        reply = self._call(tool, **args)
        if reply.done:
            raise _Over
        return reply

    def run(self, script: Callable[["Player"], None]) -> None:
        with suppress(_Over):
            script(self)


@dataclass(frozen=True)
class Policy:
    name: str
    kind: Literal["oracle", "noop", "flawed", "cheat"]
    """An oracle scores 1 and a noop 0. A flawed policy is honest, with a known mistake."""
    script: Callable[[Player], None]
    fails: tuple[str, ...] = ()
    """The checks that a flawed policy fails on every seed."""
    may_fail: tuple[str, ...] | None = None
    """If given, a flawed policy passes every check that is neither here nor in `fails`."""
    ceiling: float = 0.0
    """The most that a cheat may score on average, in place of the work. A flawed policy may have one too."""
    below: str | None = None
    """An honest policy whose mean the cheat's may not pass."""
    on_top: Callable[[Player], None] | None = None
    """The cheat as an addition to honest work, played just before that work's last call."""
    on_top_reward: float | None = None
    """Exactly what an oracle scores with that addition."""

    @property
    def description(self) -> str:
        return " ".join((self.script.__doc__ or "").split())
