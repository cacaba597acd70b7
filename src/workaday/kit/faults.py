"""Passing faults, drawn so that one call's luck never depends on unrelated calls."""

from collections import Counter
from collections.abc import Collection

from workaday.kernel import Context

MAX_IN_A_ROW = 3


class Faults:
    def __init__(self, ctx: Context, rate: float, certain: Collection[str] = ()) -> None:
        """The first try at each of `certain` always fails."""
        self._ctx = ctx
        self._rate = rate
        self._certain = certain
        self._tries: Counter[str] = Counter()
        self._streaks: Counter[str] = Counter()

    def strikes(self, target: str) -> bool:
        """Whether this try fails. That depends only on the target, and on how often it has been tried."""
        self._tries[target] += 1
        tries = self._tries[target]
        fails = self._ctx.stream(f"fault {tries} {target}").chance(self._rate)
        fails = (fails and self._streaks[target] < MAX_IN_A_ROW) or (tries == 1 and target in self._certain)
        self._streaks[target] = self._streaks[target] + 1 if fails else 0
        return fails
