"""The judges' verdicts and people's rulings, as they are stored."""

from collections import Counter, defaultdict
from pathlib import Path

import msgspec

from workaday.models.logfile import LogFile, read_lines

FORMAT = 1
BROKEN_BY_TEXT = "The judge handles its references, but failed"  # how the reason for such a fail begins


class Verdict(msgspec.Struct, tag="verdict", frozen=True):
    judge: str
    question: str
    """A hash of all that the judge was shown, so that equal questions get one verdict."""
    passed: bool
    reason: str


class NoVerdict(msgspec.Struct, tag="unusable", frozen=True):
    """An answer in a batch file that was no use. The question goes out again, but not for ever."""

    judge: str
    question: str
    problem: str


class Ruling(msgspec.Struct, tag="ruling", frozen=True):
    episode: str
    check: str
    passed: bool
    reason: str
    by: str
    at: str


class Verdicts:
    def __init__(self, path: Path) -> None:
        self._file = LogFile(path, {"format": FORMAT})
        self.given: dict[tuple[str, str], Verdict] = {}
        """By judge and question."""
        self.unusable: Counter[tuple[str, str]] = Counter()
        self.rulings: dict[str, dict[str, Ruling]] = defaultdict(dict)
        """The latest, by episode and check."""
        for entry in read_lines(
            path, msgspec.json.Decoder(Verdict | NoVerdict | Ruling), "a verdict", FORMAT
        ):
            self._enter(entry)

    def add(self, entry: Verdict | NoVerdict | Ruling) -> None:
        self._file.append(entry)
        self._enter(entry)

    def close(self) -> None:
        self._file.close()

    def _enter(self, entry: Verdict | NoVerdict | Ruling) -> None:
        if isinstance(entry, Ruling):
            self.rulings[entry.episode][entry.check] = entry
        elif isinstance(entry, Verdict):
            self.given[entry.judge, entry.question] = entry
        else:
            self.unusable[entry.judge, entry.question] += 1
