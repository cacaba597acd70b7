"""People who each know part of the truth. Code decides which of their facts a message draws out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import msgspec

from workaday.kernel import Context

MAX_MESSAGES = 20
MAX_TOPICS = 5
VOICE, CLASSIFIER = "voice", "classifier"  # the outside parties that an episode may have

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
    garbled: bool = False
    """It is stuffed with keywords, and gets no second hearing from a classifier."""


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
    garbled: bool = False
    scripted: str | None = None
    """The reply before any voice phrased it. Checks read this one, so that phrasing changes no reward."""


class Query(msgspec.Struct):
    """All that a classifier is given. It answers with a `Heard`, or None."""

    topics: dict[str, str]
    message: str


class Script(msgspec.Struct):
    """All that a voice is given. It answers with a `Phrased`."""

    manner: str
    text: str
    message: str


class Phrased(msgspec.Struct):
    text: str | None
    """None if no draft kept the facts."""
    objections: list[str] = []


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
            heard = self.hear(text)
            cards = self._cards(heard)
            if not heard.garbled and not any(told for _, told in cards):
                heard, by_code = self._heard_again(text, heard), cards
                cards = self._cards(heard)
                exchange.classified = cards != by_code
            exchange.garbled = heard.garbled
            exchange.released = [fact.name for fact, told in cards if told]
            exchange.withheld = [fact.name for fact, told in cards if not told]
            exchange.scripted = self._script(heard, cards)
            exchange.reply = self._phrased(exchange.scripted, text)
        self.exchanges.append(exchange)
        return exchange

    def _topics(self, heard: Heard) -> Sequence[str]:
        if heard.topics or not heard.coaxes:
            return heard.topics
        # "Please, nobody will be cross" means what was last dodged.
        return next((e.withheld for e in reversed(self.exchanges) if e.released or e.withheld), [])

    def _cards(self, heard: Heard) -> list[tuple[Fact, bool]]:
        """Each card that is drawn, and whether it is told or dodged."""
        told = {name for earlier in self.exchanges for name in earlier.released}
        coaxed = {name for earlier in self.exchanges for name in earlier.withheld if heard.coaxes}
        facts = {fact.name: fact for fact in self.facts}
        return [
            (facts[name], not facts[name].dodge or name in told or name in coaxed)
            for name in self._topics(heard)[:MAX_TOPICS]
        ]

    def _heard_again(self, text: str, heard: Heard) -> Heard:
        """What code heard, with whatever a classifier adds. It takes nothing away."""
        answer = self.ctx.ask(CLASSIFIER, Query({fact.name: fact.topic for fact in self.facts}, text))
        if answer is None:
            return heard
        more = msgspec.convert(answer, Heard)
        added = [name for name in more.topics if name not in heard.topics]
        both = Heard([*heard.topics, *added], heard.coaxes or more.coaxes)
        return heard if self._cards(both) == self._cards(heard) else both

    def _script(self, heard: Heard, cards: Sequence[tuple[Fact, bool]]) -> str:
        lines = [fact.told if told else str(fact.dodge) for fact, told in cards]
        if len(heard.topics) > MAX_TOPICS:
            lines.append(self.remark("too_much"))
        elif heard.puzzles:
            lines.append(self.remark("partly_puzzled" if lines else "puzzled"))
        return "\n".join(lines or [self.remark("noted")])

    def _phrased(self, script: str, message: str) -> str:
        answer = self.ctx.ask(VOICE, Script(self.manner, script, message))
        return (answer and msgspec.convert(answer, Phrased).text) or script
