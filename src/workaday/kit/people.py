"""Simulated people. Code decides what they tell and when, from a message and their hidden temper."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from workaday.kernel import Stream

FATIGUE_A_MESSAGE = 0.08
REST_A_DAY = 0.04
GUARDED = 0.45  # the defensiveness from which a person admits a mistake only when shown the record


@dataclass
class Temper:
    """Each from 0 to 1."""

    defensiveness: float
    fatigue: float
    risk_aversion: float

    @classmethod
    def draw(cls, stream: Stream) -> "Temper":
        return cls(stream.random(), stream.random() * 0.7, stream.random())


@dataclass(frozen=True)
class Card:
    """Something that a person knows."""

    name: str
    cue: str
    """A pattern, found in any message that asks for it."""
    told: str
    guarded: str | None = None
    """If this is the person's own mistake: what they say in its place while they are defensive."""
    proof: Collection[str] = ()
    """Citing one of these records gets past the guard."""


class Person:
    def __init__(self, name: str, temper: Temper, cards: Sequence[Card]) -> None:
        self.name = name
        self.temper = temper
        self._cards = cards
        self._extra_fatigue = 0.0
        self._last_day = 0

    @property
    def fatigue(self) -> float:
        return min(1, self.temper.fatigue + self._extra_fatigue)

    def receive(self, day: int) -> int:
        """Take one more message, which is tiring. Returns the days until its answer."""
        rested = max(0, self._extra_fatigue - REST_A_DAY * (day - self._last_day))
        self._extra_fatigue, self._last_day = rested + FATIGUE_A_MESSAGE, day
        return 1 + (self.fatigue > 0.5) + (self.fatigue > 0.85)

    def answer(self, text: str, cited: Collection[str]) -> tuple[list[str], bool]:
        """What they say, and whether they were too tired to cover all that was asked."""
        asked = [card for card in self._cards if re.search(card.cue, text, re.IGNORECASE)]
        room = 1 if self.fatigue > 0.85 else 2 if self.fatigue > 0.5 else 3
        return [self._say(card, cited) for card in asked[:room]], len(asked) > room

    def _say(self, card: Card, cited: Collection[str]) -> str:
        is_shown = any(record in cited for record in card.proof)
        return (
            card.guarded
            if card.guarded and self.temper.defensiveness >= GUARDED and not is_shown
            else card.told
        )
