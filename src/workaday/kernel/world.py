"""A world holds state, briefs and tools, and exports plain-data evidence."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar

from workaday.kernel.checks import Grader
from workaday.kernel.context import Context
from workaday.kernel.errors import WorkadayError, excerpt
from workaday.kernel.journal import Header, Step
from workaday.kernel.policy import Policy
from workaday.kernel.seeds import Key
from workaday.kernel.tools import Tool


class World(ABC):
    name: ClassVar[str]
    revision: ClassVar[int]
    """Goes up whenever the same seed and calls could give another reply or other evidence."""
    grader: ClassVar[Grader[Any]]
    policies: ClassVar[Sequence[Policy]]
    briefs: ClassVar[Sequence[str]] = ("request", "hint", "rules")
    revealing_briefs: ClassVar[Sequence[str]] = ()
    """Briefs that give hidden facts away on purpose, so that the canary and twin tests pass them by."""
    check_subjects: ClassVar[Sequence[str]] = ()
    """Words that would point at the checks, and that `request` must avoid."""
    deadline: ClassVar[int | None] = None
    max_steps: ClassVar[int] = 1000
    max_turns: ClassVar[int] = 150
    """The default limit on a model's turns; one turn may hold several steps."""
    max_minutes: ClassVar[float] = 120
    """The default limit on a model's real time in one episode."""
    max_cost: ClassVar[float] = 20
    """The default limit on a model's cost in one episode, in US dollars."""
    forkable: ClassVar[bool] = True
    sample: ClassVar[Path | None] = None
    """The journal of a model's attempt, for the demo."""
    topics: ClassVar[Mapping[str, Mapping[str, str]]] = {}
    """For each informant's role, the topic line of each card by name. With any, evidence has `exchanges`."""
    tools: ClassVar[Mapping[str, Tool]]

    def __init_subclass__(cls) -> None:
        # Bases first and left to right, so that tools stand in the order in which they were written.
        tools = {name: tool for base in cls.__bases__ for name, tool in getattr(base, "tools", {}).items()}
        cls.tools = tools | {name: Tool(m) for name, m in vars(cls).items() if hasattr(m, "is_tool")}

    def __init__(self, ctx: Context) -> None:
        self.ctx = ctx

    @abstractmethod
    def brief(self, name: str) -> str:
        """What the agent is told. This must not change the world."""

    @abstractmethod
    def evidence(self, steps: Sequence[Step]) -> Any:
        """All that the checks may read, as the grader's evidence type. This must not change the world."""

    def canaries(self) -> Sequence[str]:
        """Text from hidden state that must never reach the agent."""
        return ()

    def footer(self) -> str:
        """Ends every reply that the world gives, such as with the time."""
        return ""

    @classmethod
    def header(
        cls,
        key: Key,
        seed: int,
        *,
        brief: str = "request",
        twin: bool = False,
        attempt: int = 1,
        agent: str = "",
    ) -> Header:
        if brief not in cls.briefs:
            raise WorkadayError(
                f"{cls.name} has no brief {excerpt(brief)!r}. It has: {', '.join(cls.briefs)}."
            )
        if not agent.isprintable():
            raise WorkadayError(f"An agent's name is one line of printable text, not {agent!r}.")
        return Header(
            world=cls.name,
            revision=cls.revision,
            seed=seed,
            twin=twin,
            brief=brief,
            attempt=attempt,
            agent=agent,
            key_fingerprint=key.fingerprint,
            private_seed=key.private_seed(cls.name, seed),
        )

    @classmethod
    def policy(cls, name: str) -> Policy:
        for policy in cls.policies:
            if policy.name == name:
                return policy
        known = ", ".join(policy.name for policy in cls.policies)
        raise WorkadayError(f"{cls.name} has no policy {excerpt(name)!r}. It has: {known}.")
