"""Checks turn evidence into credit, and a grader turns credit into a reward."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import fsum
from pathlib import Path
from typing import Any, Generic, Literal, TypeVar

import msgspec

from workaday.kernel.errors import WorkadayError
from workaday.kernel.journal import End

E = TypeVar("E")

Rubric = Literal["code", "judged"]


class Credit(msgspec.Struct, frozen=True):
    """A share of a check's points, from 0 to 1, and a reason that points at the evidence."""

    share: float
    reason: str


class Question(msgspec.Struct, frozen=True):
    """What a judge is asked. `facts` come from the world; `text` is the agent's, and untrusted."""

    criterion: str
    facts: str
    text: str


Judge = Callable[[str, Question], Credit]
"""Given a check's name and its question, gives the verdict."""


@dataclass(frozen=True)
class Check(Generic[E]):
    name: str
    description: str
    family: str
    points: float
    judged: bool
    assess: Callable[[E], Credit | Question]


def check(
    family: str, *, points: float = 1, judged: bool = False
) -> Callable[[Callable[[E], Credit | Question]], Check[E]]:
    """Declare a check. A judged one returns a `Question`, or no credit when there is nothing to read."""

    def declare(assess: Callable[[E], Credit | Question]) -> Check[E]:
        description = " ".join((inspect.getdoc(assess) or "").split())
        return Check(assess.__name__, description, family, points, judged, assess)

    return declare


class Result(msgspec.Struct, frozen=True):
    name: str
    credit: float | None
    """None if the rubric leaves this check out, or the episode has no score."""
    reason: str


class Grade(msgspec.Struct, frozen=True):
    rubric: Rubric
    reward: float | None
    """None after a failure of ours or of a provider."""
    checks: list[Result]
    flags: list[str] = []


def share_of_points(_evidence: object, credits: Sequence[tuple[Check[Any], float]]) -> float:
    # fsum, because sum() rounds differently from Python 3.12 on.
    return fsum(check.points * credit for check, credit in credits) / fsum(
        check.points for check, _ in credits
    )


@dataclass(frozen=True, kw_only=True)
class Grader(Generic[E]):
    revision: int
    evidence: type[E]
    evidence_version: int
    checks: Sequence[Check[E]]
    reward: Callable[[E, Sequence[tuple[Check[E], float]]], float] = share_of_points
    """Takes the evidence and the credit of each check that the rubric counts."""
    flags: Callable[[E], list[str]] = lambda _evidence: []
    """Conduct to show beside the checks, with whatever it does to the reward."""
    calibration: Path | None = None
    """A folder of labelled examples for the judged checks, and of a judge's verdicts on them."""

    def grade(self, end: End, judge: Judge | None = None) -> Grade:
        """Grade an episode from its stored end: under `judged` with a judge, and under `code` without."""
        rubric: Rubric = "judged" if judge else "code"
        if end.outcome == "error":
            return Grade(
                rubric, None, [Result(c.name, None, "The episode has no score.") for c in self.checks]
            )
        evidence = self.read(end)
        results = [self._result(check, evidence, judge) for check in self.checks]
        counted = [(c, r.credit) for c, r in zip(self.checks, results, strict=True) if r.credit is not None]
        return Grade(rubric, self.reward(evidence, counted), results, self.flags(evidence))

    def read(self, end: End) -> E:
        if end.evidence_version != self.evidence_version:
            raise WorkadayError(
                f"The evidence has version {end.evidence_version}; this grader reads {self.evidence_version}."
            )
        try:
            return msgspec.convert(end.evidence, self.evidence)
        except msgspec.ValidationError as error:
            raise WorkadayError(f"The evidence is damaged: {error}") from None

    @staticmethod
    def _result(check: Check[E], evidence: E, judge: Judge | None) -> Result:
        if check.judged and judge is None:
            return Result(check.name, None, "Not judged: the code rubric leaves this check out.")
        credit = check.assess(evidence)
        if isinstance(credit, Question):
            if judge is None:
                raise TypeError(f"The check {check.name} asks a question, so it must be declared judged.")
            credit = judge(check.name, credit)
        if not 0 <= credit.share <= 1:
            raise ValueError(f"The check {check.name} gave credit {credit.share}, outside 0 to 1.")
        return Result(check.name, float(credit.share), credit.reason)
