"""People who each know part of the truth. Code decides which of their facts a message draws out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import msgspec

from workaday.kernel import Context

MAX_MESSAGES = 20
MAX_TOPICS = 5

Remark = Literal["puzzled", "partly_puzzled", "too_much", "noted"]


@dataclass(frozen=True)
class Fact:
    """A fact card."""

    name: str
    topic: str
    """What must be asked about. It gives no answer away."""
    told: str
    dodge: str | None = None
    """Said in its place, until it is asked for again with a plea or a reassurance."""


@dataclass(frozen=True)
class Heard:
    """What a message was understood to want."""

    topics: Sequence[str] = ()
    """In the order in which they are asked."""
    coaxes: bool = False
    """It pleads or reassures."""
    puzzles: bool = False
    """It also holds a question that is on no topic, or that cannot be read."""


class Exchange(msgspec.Struct):
    """A message and what it drew out, for evidence."""

    step: int
    to: str
    text: str
    reply: str | None
    """None once the person has stopped answering."""
    released: list[str] = []
    withheld: list[str] = []
    classified: bool = False
    """A model, and not code, decided what was asked."""


@dataclass
class Informant:
    ctx: Context
    role: str
    manner: str
    """Who this is and how they write, for a model that voices them."""
    facts: Sequence[Fact]
    hear: Callable[[str], Heard]
    remark: Callable[[Remark], str]

    def __post_init__(self) -> None:
        self.exchanges: list[Exchange] = []

    def answer(self, text: str, step: int) -> Exchange:
        exchange = Exchange(step, self.role, text, None)
        if len(self.exchanges) < MAX_MESSAGES:
            exchange.reply = "\n".join(self._lines(self.hear(text), exchange))
        self.exchanges.append(exchange)
        return exchange

    def _lines(self, heard: Heard, exchange: Exchange) -> list[str]:
        told = {name for earlier in self.exchanges for name in earlier.released}
        dodged = {name for earlier in self.exchanges for name in earlier.withheld} - told
        topics = list(heard.topics)
        if heard.coaxes and not topics:  # "Please, nobody will be cross" means what was last dodged
            last = next((e.withheld for e in reversed(self.exchanges) if e.released or e.withheld), [])
            topics = [name for name in last if name in dodged]
        facts, lines = {fact.name: fact for fact in self.facts}, []
        for fact in (facts[name] for name in topics[:MAX_TOPICS]):
            if fact.dodge and fact.name not in told and not (heard.coaxes and fact.name in dodged):
                exchange.withheld.append(fact.name)
                lines.append(fact.dodge)
            else:
                exchange.released.append(fact.name)
                lines.append(fact.told)
        if len(topics) > MAX_TOPICS:
            lines.append(self.remark("too_much"))
        elif heard.puzzles:
            lines.append(self.remark("partly_puzzled" if lines else "puzzled"))
        return lines or [self.remark("noted")]
