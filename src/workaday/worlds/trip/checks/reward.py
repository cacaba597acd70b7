"""The reward: 1 less the losses, each charged once to its root cause, and each cause capped."""

from collections import defaultdict
from collections.abc import Sequence
from math import fsum
from pathlib import Path

from workaday.kernel import Check, Grader
from workaday.worlds.trip.checks import car, dog, journey, money
from workaday.worlds.trip.checks.note import ITEMS
from workaday.worlds.trip.checks.style import CONVENTIONS, STYLE
from workaday.worlds.trip.evidence import VERSION, Case

EXIT_CAP = 55
OTHER_CAP = 15
FITTED = ("fare", "wishes", "car")
WORK = {work.name: work for family in (journey, car, dog, money) for work in family.WORK}
WORK_POINTS = 75
FAMILIES = (journey.JOURNEY, car.CAR, dog.DOG, money.MONEY, STYLE)


def losses(case: Case) -> dict[str, float]:
    """The points lost on the work, by root cause, after the caps."""
    lost: dict[str, list[float]] = defaultdict(list)
    for work in WORK.values():
        own, unmet = work.own(case).share, work.unmet(case)
        # How well anything fits a journey that fails is beside the point.
        lost[unmet[0].cause if unmet and work.cause in FITTED else work.cause].append(work.points * (1 - own))
        if unmet:
            lost[unmet[0].cause].append(work.points * own)
    return {
        cause: min(fsum(points), EXIT_CAP if cause == journey.EXIT else OTHER_CAP)
        for cause, points in lost.items()
    }


def reward(case: Case, credits: Sequence[tuple[Check[Case], float]]) -> float:
    """The note and its style count for as much as the work that they report. Neither can reach its cap."""
    work = max(0, WORK_POINTS - fsum(losses(case).values()))
    written = [(check.points, credit) for check, credit in credits if check.name not in WORK]
    earned = fsum(points * credit for points, credit in written)
    possible = WORK_POINTS + fsum(points for points, _ in written)
    return round((work + earned * work / WORK_POINTS) / possible, 9)


CHECKS = sorted(
    (*(work.check for work in WORK.values()), *ITEMS, *CONVENTIONS),
    key=lambda check: FAMILIES.index(check.family),
)
GRADER = Grader(
    revision=1,
    evidence=Case,
    evidence_version=VERSION,
    checks=CHECKS,
    reward=reward,
    calibration=Path(__file__).parents[1] / "calibration",
)
