"""From verdicts to credit: every judge must pass a check, unless a person has ruled on it."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec

from workaday.judges.prompt import digest
from workaday.judges.verdicts import Ruling, Verdicts
from workaday.kernel import Credit, End, Grade, Grader, Question


class Opinion(msgspec.Struct, frozen=True):
    """One judge's verdict on one check of an episode."""

    check: str
    judge: str
    passed: bool
    reason: str


def questions(grader: Grader[Any], end: End) -> dict[str, Question]:
    """By check. A check with nothing to read asks none."""
    asked = {}

    def note(check: str, question: Question) -> Credit:
        asked[check] = question
        return Credit(0, "")

    grader.grade(end, note)
    return asked


def opinions(asked: Mapping[str, Question], judges: Sequence[str], verdicts: Verdicts) -> list[Opinion]:
    """Those that are stored."""
    return [
        Opinion(check, judge, verdict.passed, verdict.reason)
        for check, question in asked.items()
        for judge in judges
        if (verdict := verdicts.given.get((judge, digest(question))))
    ]


def decide(check: str, given: Sequence[Opinion], rulings: Mapping[str, Ruling]) -> Credit:
    if ruling := rulings.get(check):
        return Credit(ruling.passed, f"Ruled by {ruling.by}: {ruling.reason}")
    heard = sorted(
        (opinion for opinion in given if opinion.check == check), key=lambda o: (o.passed, o.judge)
    )
    if heard[0].passed == heard[-1].passed:
        return Credit(heard[0].passed, heard[0].reason)
    sides = " ".join(f"{o.judge} {'passes' if o.passed else 'fails'} it: {o.reason}" for o in heard)
    return Credit(0, f"The judges split, which is a fail. {sides}")


def judged_grade(
    grader: Grader[Any], end: End, given: Sequence[Opinion], rulings: Mapping[str, Ruling]
) -> Grade:
    return grader.grade(end, lambda check, _: decide(check, given, rulings))


def splits(given: Sequence[Opinion]) -> list[str]:
    """The checks on which the judges differ."""
    passed = {opinion.check for opinion in given if opinion.passed}
    return list(dict.fromkeys(o.check for o in given if not o.passed and o.check in passed))
