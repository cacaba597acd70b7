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
class Example:
    entry: Entry
    base: Base
    end: End
    asked: dict[str, Question]


@dataclass(frozen=True)
class Reference:
    name: str
    question: Question
    passes: bool


def examples(grader: Grader[Any], *, as_references: bool = False) -> list[Example]:
    """Those that test a judge or else, with `as_references`, those that go into every batch."""
    if grader.calibration is None:
        return []
    evidence = read_lines(grader.calibration / "evidence.jsonl", msgspec.json.Decoder(Base), "evidence")
    bases = {base.name: base for base in evidence}
    entries = read_lines(grader.calibration / "examples.jsonl", msgspec.json.Decoder(Entry), "an example")
    partners = {None, *(entry.name for entry in entries if not entry.reference)}
    found = []
    for entry in (entry for entry in entries if entry.reference == as_references):
        if entry.base not in bases or entry.owns_up_to not in partners:
            raise WorkadayError(f"The example {entry.name} names a base or a partner that does not exist.")
        base = bases[entry.base]
        end = End("finished", 0, None, base.evidence_version, base.evidence | entry.changes)
        asked = questions(grader, end)
        if unasked := entry.labels.keys() - asked:
            raise WorkadayError(
                f"The example {entry.name} labels {min(unasked)}, which asks nothing about it."
            )
        found.append(Example(entry, base, end, asked))
    return found


def references(grader: Grader[Any]) -> list[Reference]:
    own = [
        Reference(example.entry.name, example.asked[check], passes)
        for example in examples(grader, as_references=True)
        for check, passes in example.entry.labels.items()
    ]
    general = tomllib.loads(Path(__file__).with_name("references.toml").read_text("utf-8"))
    return own or [
        Reference(
            f"general-{n}", Question(general["criterion"], general["facts"], entry["text"]), entry["passed"]
        )
        for n, entry in enumerate(general["reference"], 1)
    ]
