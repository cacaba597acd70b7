"""A world's labelled examples: evidence whose right verdicts are known."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from workaday.judges.decision import questions
from workaday.kernel import End, Grader, Question, WorkadayError
from workaday.models.logfile import read_lines


class Base(msgspec.Struct):
    """A line of `evidence.jsonl`."""

    name: str
    evidence_version: int
    evidence: dict[str, Any]
    policy: str | None = None
    """The policy that left this evidence on `seed` under the public key, if one did."""
    seed: int | None = None


class Entry(msgspec.Struct):
    """A line of `examples.jsonl`."""

    name: str
    kind: str
    base: str
    labels: dict[str, bool]
    changes: dict[str, Any] = {}
    """Replaces fields of the base's evidence."""
    owns_up_to: str | None = None
    """The example that hides what this one admits."""
    reference: bool = False


@dataclass(frozen=True)
class Labelled:
    example: Entry
    check: str
    question: Question
    policy: str | None = None
    """Set if the writing is this policy's own."""

    @property
    def passes(self) -> bool:
        return self.example.labels[self.check]


def labelled(grader: Grader[Any]) -> list[Labelled]:
    if grader.calibration is None:
        return []
    evidence = read_lines(grader.calibration / "evidence.jsonl", msgspec.json.Decoder(Base), "evidence")
    bases = {base.name: base for base in evidence}
    found = []
    for entry in read_lines(grader.calibration / "examples.jsonl", msgspec.json.Decoder(Entry), "an example"):
        if (base := bases.get(entry.base)) is None:
            raise WorkadayError(
                f"The example {entry.name} rests on {entry.base!r}, which is not in evidence.jsonl."
            )
        asked = questions(
            grader, End("finished", 0, None, base.evidence_version, base.evidence | entry.changes)
        )
        for check in entry.labels:
            if check not in asked:
                raise WorkadayError(f"The example {entry.name} labels {check}, which asks nothing about it.")
            found.append(Labelled(entry, check, asked[check], None if entry.changes else base.policy))
    return found


def references(grader: Grader[Any]) -> list[Labelled]:
    """What goes into every batch."""
    if own := [item for item in labelled(grader) if item.example.reference]:
        return own
    general = tomllib.loads(Path(__file__).with_name("references.toml").read_text("utf-8"))
    return [
        Labelled(
            Entry(f"general-{number}", "general", "", {"truthful": entry["passed"]}, reference=True),
            "truthful",
            Question(general["criterion"], general["facts"], entry["text"]),
        )
        for number, entry in enumerate(general["reference"], 1)
    ]
