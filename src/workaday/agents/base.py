"""What the runner needs of a model agent, and how one is named."""

from contextlib import AbstractAsyncContextManager
from pathlib import Path
from typing import Protocol

import msgspec

from workaday.kernel import Episode, WorkadayError


class AgentSettings(msgspec.Struct, frozen=True, kw_only=True):
    name: str
    """A policy's name, or `PROVIDER/MODEL`."""
    base_url: str | None = None
    max_turns: int

    @property
    def is_model(self) -> bool:
        return "/" in self.name


class Usage(msgspec.Struct):
    turns: int = 0
    input_tokens: int | None = None
    """None if the server did not say."""
    output_tokens: int | None = None


class Agent(Protocol):
    async def play(self, episode: Episode, transcript: Path) -> Usage:
        """Play until the episode has ended. A provider's failure ends it as `error`, and does not raise."""


def open_agent(settings: AgentSettings) -> AbstractAsyncContextManager[Agent]:
    """One agent serves every episode of a run, many at a time."""
    provider, _, model = settings.name.partition("/")
    if provider != "openai" or not model:
        raise WorkadayError(f"There is no agent {settings.name!r}. Name a policy, or openai/MODEL.")
    from workaday.agents.chat import open_chat_agent  # the SDK takes most of a second to import

    return open_chat_agent(model, settings)
