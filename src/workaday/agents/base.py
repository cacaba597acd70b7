"""What the runner needs of an agent, and how one is named."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, Protocol

import msgspec

from workaday.kernel import Episode, Key, WorkadayError, World
from workaday.models.client import Client
from workaday.models.endpoint import PROVIDERS
from workaday.models.ledger import Payer
from workaday.models.model import Model, Options
from workaday.models.transcript import Transcript, Usage

PROGRAMS = {"claude-code": "anthropic", "codex": "openai"}  # with the provider whose API each speaks
CAPS = ("memory_mib", "processes", "disk_mib", "output_mib")


class Limits(msgspec.Struct, frozen=True):
    """On one episode. Each is checked between turns, so the turn that reaches it still counts."""

    turns: int
    minutes: float
    cost: float

    def reached(self, usage: Usage) -> str | None:
        """The cause with which to truncate the episode, if there is one."""
        if usage.turns >= self.turns:
            return f"max_turns={self.turns}"
        if (usage.cost or 0) >= self.cost:
            return f"max_episode_cost={self.cost:g}"
        return f"max_episode_minutes={self.minutes:g}" if usage.seconds >= self.minutes * 60 else None


class AgentSettings(msgspec.Struct, frozen=True, kw_only=True):
    name: str
    """A policy's name, `PROVIDER/MODEL`, one of `PROGRAMS`, or `cmd:COMMAND`."""
    limits: Limits
    base_url: str | None = None
    options: Options = Options()
    skips_preflight: bool = False
    model: str | None = None
    """This field and those after it are for a sandboxed agent."""
    via: Literal["wa", "mcp"] | None = None
    mounts: tuple[Path, ...] = ()
    caps: dict[str, int] = {}
    """The sandbox's, where they are not the defaults, by their names in `CAPS`."""
    world_key: Key | None = None
    """To be kept out of the sandbox."""

    @property
    def kind(self) -> Literal["policy", "model", "sandboxed"]:
        if self.name in PROGRAMS or self.name.startswith("cmd:"):
            return "sandboxed"
        return "model" if "/" in self.name else "policy"

    @property
    def provider(self) -> str | None:
        """Whose API the server at `base_url` speaks, if that is known."""
        named = (self.name if self.kind == "model" else self.model or "").partition("/")[0]
        return PROGRAMS.get(self.name) or (named if named in PROVIDERS else None)


class Agent(Protocol):
    """One agent serves every episode of a run, many at a time."""

    name: str
    """As results give it. It holds no secret."""
    models: Sequence[Model]
    """Those that it is known to use."""
    settings: dict[str, Any]
    """What else could move a score. A run folder takes only one value of each."""
    resumes: bool
    """Whether it can go on with an episode that already has steps."""

    async def preflight(self, client: Client) -> None:
        """Raise `WorkadayError` or a `ModelFailure` for whatever would spoil every episode."""

    async def play(self, episode: Episode, transcript: Transcript, client: Client, payer: Payer) -> None:
        """Play until the episode has ended. The client's `ModelFailure` and `Suspended` pass through."""


def make_agent(settings: AgentSettings, world: type[World], out: Path) -> Agent:
    """This makes no request and writes nothing. `out` is the run folder."""
    if settings.skips_preflight and settings.kind == "sandboxed":
        raise WorkadayError("--no-preflight is for openai/MODEL and anthropic/MODEL.")
    if settings.kind == "sandboxed":
        from workaday.agents.sandboxed.agent import SandboxedAgent

        return SandboxedAgent(settings, world, out)
    if settings.model or settings.via or settings.mounts or settings.caps:
        raise WorkadayError("--model, --via, --mount and --cap are for claude-code, codex and cmd: agents.")
    if settings.kind == "policy":
        from workaday.agents.scripted import ScriptedAgent

        return ScriptedAgent(world.policy(settings.name))
    if settings.kind == "model" and settings.name.partition("/")[0] in PROVIDERS:
        from workaday.agents.chat import ChatAgent

        return ChatAgent(settings, world)
    raise WorkadayError(
        f"There is no agent {settings.name.partition('@')[0]!r}. "
        "Name a policy, openai/MODEL, anthropic/MODEL, claude-code, codex or cmd:COMMAND."
    )


def limit_settings(limits: Limits, world: type[World]) -> dict[str, Any]:
    """For `Agent.settings`. The world's own limits on time and cost go without saying."""
    chosen = {"max_episode_minutes": limits.minutes} if limits.minutes != world.max_minutes else {}
    chosen |= {"max_episode_cost": limits.cost} if limits.cost != world.max_cost else {}
    return {"max_turns": limits.turns, **chosen}
