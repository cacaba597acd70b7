"""A spell of work that uses models: its ledger, its client, its judges, and how it comes to pause."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import TypeVar

from workaday.judges.decision import questions
from workaday.judges.examples import references
from workaday.judges.panel import Panel
from workaday.judges.verdicts import Verdicts
from workaday.kernel import End, load_world
from workaday.models.access import Access
from workaday.models.client import Client
from workaday.models.failures import Deferred, Paused, Suspended
from workaday.models.ledger import Ledger
from workaday.models.model import Model
from workaday.runs.folder import RunFolder

T = TypeVar("T")

JOBS = 8

tell = logging.getLogger(__name__).warning


@dataclass
class Spell:
    client: Client
    ledger: Ledger
    judges: Sequence[Model]
    verdicts: Verdicts
    suspension: Suspended | None = None
    """Why some of the work is left for later, if any is."""

    def __post_init__(self) -> None:
        self._panels: dict[str, Panel] = {}

    def panel(self, world: str) -> Panel:
        if world not in self._panels:
            known = references(load_world(world).grader)
            self._panels[world] = Panel(self.judges, known, self.client, self.verdicts)
        return self._panels[world]

    async def judge(self, world: str, episode: str, end: End) -> str | None:
        """Store the verdicts that an episode needs. Returns why one is missing, if one is."""
        if not self.judges:
            return None
        try:
            asked = questions(load_world(world).grader, end)
        except Exception:  # the grader's failure, which the episode's row will name
            return None
        return await self.panel(world).hear(asked.values(), episode)

    async def each(self, items: Iterable[T], work: Callable[[T], Awaitable[None]], jobs: int) -> None:
        """Do the work on each item, `jobs` at a time, until a limit is reached."""
        queue = iter(items)

        async def worker() -> None:
            for item in queue:
                try:
                    await work(item)
                except Deferred as deferred:
                    self.suspension = self.suspension or deferred
                except Paused as paused:
                    self.suspension = paused
                    return

        try:
            async with asyncio.TaskGroup() as workers:
                for _ in range(jobs):
                    workers.create_task(worker())
        except ExceptionGroup as group:
            raise group.exceptions[0] from None


@asynccontextmanager
async def spending(folder: RunFolder, access: Access, judges: Sequence[Model]) -> AsyncIterator[Spell]:
    with folder.ledger(access.budget, access.prices.given_cost) as ledger:
        async with access.client(ledger, tell) as client:
            yield (spell := Spell(client, ledger, judges, folder.verdicts))
    if isinstance(spell.suspension, Paused):
        tell_of_pause(spell.suspension)


def tell_of_pause(paused: Paused) -> None:
    tell(f"Paused at {paused}. Nothing is lost: give a higher limit, and the command goes on.")


def panel_names(judges: Sequence[Model]) -> list[str]:
    """Sorted, so that the order in which they were named can never matter."""
    return sorted(map(str, judges))


def warn_of_self_judging(judges: Sequence[Model], agents: Iterable[str]) -> None:
    for agent in set(agents):
        tested = agent.removesuffix(")").rpartition("/")[2].lower()  # a program's name ends with (its/model)
        for judge in judges:
            if judge.name.rpartition("/")[2].lower() == tested:
                tell(
                    f"The judge {judge} is the model under test, and models tend to favour their own writing."
                )
