"""From a key to private seeds, and from a private seed to named random streams."""

import hmac
import os
import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from workaday.kernel.errors import WorkadayError

T = TypeVar("T")

MAX_SEED = 2**53 - 1  # the largest integer that every JSON reader holds exactly


def _mac(secret: bytes, message: str) -> bytes:
    return hmac.digest(secret, message.encode(), "sha256")


@dataclass(frozen=True)
class Key:
    """The secret that turns public seed numbers into private seeds."""

    secret: str = field(repr=False)

    def __post_init__(self) -> None:
        if not self.secret or not self.secret.isprintable():
            raise WorkadayError("A key is one line of printable text, and cannot be empty.")

    @classmethod
    def fresh(cls) -> "Key":
        return cls(os.urandom(32).hex())

    @property
    def fingerprint(self) -> str:
        return _mac(self.secret.encode(), "fingerprint").hex()[:16]

    def private_seed(self, world: str, seed: int) -> str:
        if type(seed) is not int or not 0 <= seed <= MAX_SEED:
            raise WorkadayError(f"A seed is a whole number from 0 to {MAX_SEED}, not {seed!r}.")
        return _mac(self.secret.encode(), f"{world}\0{seed}").hex()


class Stream:
    """A named source of randomness. Drawing more from one stream never moves another."""

    def __init__(self, private_seed: str, name: str) -> None:
        # Python keeps only `random()` the same between versions, so every draw below is built on it.
        self.random = random.Random(int.from_bytes(_mac(bytes.fromhex(private_seed), name))).random

    def integer(self, low: int, high: int) -> int:
        """From `low` to `high`, both included."""
        return low + int(self.random() * (high - low + 1))

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def choice(self, options: Sequence[T]) -> T:
        return options[self.integer(0, len(options) - 1)]

    def shuffled(self, options: Iterable[T]) -> list[T]:
        return sorted(options, key=lambda _: self.random())

    def canary(self) -> str:
        """A word that occurs nowhere else. Keep one in hidden state, and `certify` watches for it."""
        return f"canary{self.integer(0, 2**48 - 1):012x}"
