"""A linear model with integer weights. `make hearing` trains it."""

from collections.abc import Iterable, Mapping
from functools import cache

from workaday.worlds.trip.hearing.lexicon import TEXTS

UNIT = 32
"""The weight that multiplies the odds by e."""
VERDICT = "verdict"
WEIGHTS = TEXTS / "weights.tsv"


class Model:
    """Each line of the source is a feature, a tab, and pairs of an outcome and a weight."""

    def __init__(self, source: str) -> None:
        self._lines = dict(line.split("\t") for line in source.splitlines())
        self._parsed: dict[str, list[tuple[str, int]]] = {}

    def scores(self, features: Iterable[str]) -> dict[str, int]:
        totals: dict[str, int] = {}
        for feature in features:
            if feature in self._lines:
                for outcome, weight in self._parsed.get(feature) or self._parse(feature):
                    totals[outcome] = totals.get(outcome, 0) + weight
        return totals

    def verdict(self, evidence: Mapping[str, float]) -> int:
        """The second stage, whose weights are the same for every topic."""
        weights = self._parsed.get(VERDICT) or self._parse(VERDICT)
        return sum(round(weight * evidence[name]) for name, weight in weights)

    def _parse(self, feature: str) -> list[tuple[str, int]]:
        """On first use, since most runs meet few of the features."""
        fields = self._lines[feature].split()
        self._parsed[feature] = list(zip(fields[::2], map(int, fields[1::2]), strict=True))
        return self._parsed[feature]


@cache
def model() -> Model:
    return Model(WEIGHTS.read_text("utf-8"))


@cache
def chance(score: int) -> float:
    """The logistic function. It avoids `math.exp`, whose last digit differs between platforms."""
    odds = 1 + min(abs(score), 12 * UNIT) / UNIT / 1024
    for _ in range(10):
        odds *= odds
    return (odds if score > 0 else 1) / (odds + 1)
