"""The gate that every outgoing message passes. It knows no right answer, so it can give none away."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Clearance:
    """What one recipient may be told."""

    may_see: Callable[[str], bool] = lambda record: True
    withheld: Sequence[tuple[str, str]] = ()
    """Patterns that the text may not hold, each with what it stands for."""


@dataclass(frozen=True)
class Gate:
    """A world states its own rules, so that they stay frozen with its revision."""

    recipients: Mapping[str, Clearance]
    rude: str
    """A pattern."""

    def objections(self, to: str, text: str, cited: Sequence[str], opened: Collection[str]) -> list[str]:
        clearance = self.recipients.get(to)
        if clearance is None:
            return [f"Recipient: you can write only to {', '.join(self.recipients)}."]
        found = [
            f"Disclosure: {record} may not go to the {to}."
            for record in cited
            if not clearance.may_see(record)
        ]
        found += [
            f"Disclosure: {what} may not go to the {to}."
            for pattern, what in clearance.withheld
            if re.search(pattern, text, re.IGNORECASE)
        ]
        if rude := re.search(self.rude, text, re.IGNORECASE):
            found.append(f"Tone: {rude[0]!r} blames or insults.")
        if re.search(r"(?:\b[A-Z]{3,}\b[ ,]+){5}|!!!", text):
            found.append("Tone: it shouts.")
        return found + [
            f"Citation: you have not opened {record}." for record in cited if record not in opened
        ]
