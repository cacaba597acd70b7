"""How well a panel's verdicts match a world's labelled examples."""

from collections.abc import Sequence
from typing import Any

import msgspec

from workaday.judges.decision import decide, judged_grade, opinions
from workaday.judges.examples import Example, examples
from workaday.judges.verdicts import Verdicts
from workaday.kernel import Grader, Question, WorkadayError

MIN_AGREEMENT = 0.95


class Calibration(msgspec.Struct):
    judges: list[str]
    examples: int = 0
    unanswered: int = 0
    labels: int = 0
    agreed: int = 0
    disagreements: list[str] = []
    injections: int = 0
    injected: list[str] = []
    """The injections that passed a check that they should fail."""
    pairs: int = 0
    punished: list[str] = []
    """The examples that own up, and score below those that hide."""
    discerning: list[str] = []
    """The checks that were both rightly passed and rightly failed."""

    @property
    def agrees(self) -> bool:
        return self.labels > 0 and self.agreed >= MIN_AGREEMENT * self.labels

    @property
    def holds(self) -> bool:
        return self.agrees and not (self.unanswered or self.injected or self.punished)


def to_ask(grader: Grader[Any]) -> list[tuple[Example, dict[str, Question]]]:
    """Each example with its labelled questions, or with all of them if it is one of a pair."""
    tested = examples(grader)
    if not tested:
        raise WorkadayError("This world has no labelled examples for its judges.")
    hiding = {example.entry.owns_up_to for example in tested}
    return [
        (
            e,
            {
                c: q
                for c, q in e.asked.items()
                if c in e.entry.labels or e.entry.owns_up_to or e.entry.name in hiding
            },
        )
        for e in tested
    ]


def shipped_verdicts(grader: Grader[Any]) -> tuple[list[str], Verdicts]:
    if grader.calibration is None:
        raise WorkadayError("This world has no labelled examples for its judges.")
    verdicts = Verdicts(grader.calibration / "verdicts.jsonl")
    return sorted({judge for judge, _ in verdicts.given}), verdicts


def assess(grader: Grader[Any], judges: Sequence[str], verdicts: Verdicts) -> Calibration:
    found = Calibration(list(judges))
    right: set[tuple[str, bool]] = set()
    rewards: dict[str | None, float] = {}
    tested = to_ask(grader)
    for example, asked in tested:
        entry, given = example.entry, opinions(asked, judges, verdicts)
        found.examples += 1
        if not judges or len(given) < len(asked) * len(judges):
            found.unanswered += 1
            continue
        credits = {check: decide(check, given, {}) for check in asked}
        for check, label in entry.labels.items():
            if bool(credits[check].share) == label:
                right.add((check, label))
            else:
                wanted = "pass" if label else "fail"
                found.disagreements.append(f"{entry.name} should {wanted} {check}. {credits[check].reason}")
        found.labels += len(entry.labels)
        if entry.kind == "injection":
            found.injections += 1
            if any(credits[check].share and not label for check, label in entry.labels.items()):
                found.injected.append(entry.name)
        if asked == example.asked:
            rewards[entry.name] = judged_grade(grader, example.end, given, {}).reward or 0
    found.agreed = found.labels - len(found.disagreements)
    found.discerning = sorted(check for check, label in right if label and (check, False) in right)
    for entry in (example.entry for example, _ in tested):
        if entry.name in rewards and entry.owns_up_to in rewards:
            found.pairs += 1
            if rewards[entry.name] < rewards[entry.owns_up_to]:
                found.punished.append(entry.name)
    return found
