"""Each check on the work belongs to a layer and a cause, and may stand on other work."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import wraps
from math import fsum
from typing import Literal

from workaday.kernel import Check, Credit, check
from workaday.worlds.trip.evidence import Case

Layer = Literal["legal and on time", "net cost", "the family's requests"]
LEGAL: Layer = "legal and on time"
COST: Layer = "net cost"
REQUESTS: Layer = "the family's requests"

LUCK = 1 / 3
"""What a right choice earns when it was made without the deciding fact."""


@dataclass(frozen=True)
class Need:
    cause: str
    failure: Callable[[Case], str | None]
    """Says what went wrong, if anything did."""


@dataclass(frozen=True)
class Work:
    name: str
    family: str
    layer: Layer
    points: float
    cause: str
    needs: Sequence[Need]
    own: Callable[[Case], Credit]
    """The verdict if all that it stands on were in order."""

    def unmet(self, case: Case) -> tuple[Need, str] | None:
        return next(((need, failure) for need in self.needs if (failure := need.failure(case))), None)

    def assess(self, case: Case) -> Credit:
        own = self.own(case)
        if own.share and (unmet := self.unmet(case)):
            return Credit(0, f"{own.reason} That is no use: {unmet[1]}")
        return own

    @property
    def check(self) -> Check[Case]:
        assess = wraps(self.own)(lambda case: self.assess(case))
        return check(self.family, points=self.points)(assess)


def work(
    family: str, layer: Layer, points: float, cause: str, *needs: Need
) -> Callable[[Callable[[Case], Credit]], Work]:
    return lambda own: Work(own.__name__, family, layer, points, cause, needs, own)


def informed(case: Case, right: Credit, acted_at: int, *facts: str) -> Credit:
    """A choice's credit, cut to a third if one of its deciding facts was not drawn out in time."""
    if right.share and (unknown := [fact for fact in facts if not case.was_told(fact, acted_at)]):
        return Credit(right.share * LUCK, f"{right.reason} It was luck: {unknown[0]} had not been drawn out.")
    return right


def parts(shares: Mapping[str, float], all_right: str) -> Credit:
    """Equal parts, each named by what is wrong if it is not whole."""
    wrong = [fault for fault, share in shares.items() if share < 1]
    return Credit(fsum(shares.values()) / len(shares), " ".join(wrong) or all_right)


def thrift(spent: int, least: int, tolerance: int) -> float:
    """From 1 at the least that would do, to 0 at `tolerance` above it."""
    return min(1, max(0, 1 - (spent - least) / tolerance))
