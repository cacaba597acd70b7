"""Finds the figures, references and to-do lines in a note, however they are written."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from workaday.worlds.trip.clock import MONTHS, TIME, minute_of_day

# A note with more than these is a list of guesses. An honest one of 600 words has about half as many.
MOST = {"times": 36, "amounts": 60, "flights": 16, "dates": 20, "to-do lines": 30}

_NUMBER = r"[0-9]{1,3}(?:,[0-9]{3}){1,2}(?:\.[0-9]{1,2})?|[0-9]{1,7}(?:\.[0-9]{1,2})?"
AMOUNT = re.compile(
    rf"(?:\$|\bUSD) ?-?(?P<after>{_NUMBER})(?![0-9])"
    rf"|(?<![\w.,])(?P<before>{_NUMBER})(?= ?(?:USD|dollars)\b)"
    r"|(?<![\w.,:])(?P<bare>[0-9][0-9,]{0,8}\.[0-9]{2})(?![0-9]| ?[ap]\.?m\b)",
    re.IGNORECASE | re.ASCII,
)
FLIGHT = re.compile(r"\b([A-Z]{2}) ?([0-9]{3})\b")
_MONTH = "|".join(month[:3] for month in MONTHS)
DATE = re.compile(rf"\b[0-9]{{1,2}}(?:st|nd|rd|th)? (?:{_MONTH})|\b(?:{_MONTH})[a-z]{{0,6}} [0-9]{{1,2}}\b")
BULLET = re.compile(r"(?:[-*+•]|[0-9]{1,2}[.)]) +")
TODO_MARK = re.compile(r"\[[ xX]?\]|TODO\b.{6}|>>|[☐□]")
HEADING = re.compile("#+ ")
OPENING = re.compile(rf"{BULLET.pattern}|{TODO_MARK.pattern}|{HEADING.pattern}|\*\*|\|.*\|")
WRAPPED_WIDTHS = range(40, 121)
TODO_HEADING = re.compile(r"(?i)\bto[ -]?dos?\b|next steps|\bactions?\b(?! taken| done)|checklist|\btasks\b")


@dataclass(frozen=True)
class Figure:
    value: int
    line: str
    start: int
    end: int


@dataclass(frozen=True)
class Note:
    lines: tuple[str, ...]
    times: tuple[Figure, ...]
    amounts: tuple[Figure, ...]
    flights: frozenset[str]
    todos: tuple[str, ...]
    excess: str | None
    """What it holds too many of, if it is stuffed."""

    def passages(self, subject: re.Pattern[str]) -> list[str]:
        """Each line on a subject or, if it is a heading, the lines under it too."""
        return [
            "\n".join(self.lines[at : at + (5 if len(line.split()) <= 5 else 1)])
            for at, line in enumerate(self.lines)
            if subject.search(line)
        ]


@lru_cache(maxsize=8)
def read_note(text: str, names: Collection[str]) -> Note:
    """`names` are the people under whom to-do lines may be grouped."""
    written = _unwrapped(re.sub("[\u2212\u2013](?=[0-9$]|US)", "-", text).splitlines())
    lines = [re.sub(r"\*\*|__|`|\\(?=[$\[\]#|])", "", " ".join(line.split())) for line in written]
    amounts = [
        Figure(
            round(float(found[found.lastgroup or 0].replace(",", "")) * 100),
            line,
            *found.span(found.lastgroup or 0),
        )
        for line in lines
        for found in AMOUNT.finditer(line)
    ]
    times = [
        Figure(minute_of_day(found), line, *found.span()) for line in lines for found in TIME.finditer(line)
    ]
    flights = frozenset(
        "".join(parts) for line in lines for parts in FLIGHT.findall(line) if parts[0] != "US"
    )
    todos = _todos(written, lines, names)
    counts = (len(times), len(amounts), len(flights), len(set(DATE.findall("\n".join(lines)))), len(todos))
    excess = next(
        (f"{n} {what}" for (what, most), n in zip(MOST.items(), counts, strict=True) if n > most), None
    )
    return Note(tuple(filter(None, lines)), tuple(times), tuple(amounts), flights, tuple(todos), excess)


def _unwrapped(lines: list[str]) -> list[str]:
    """Joins each line that goes on from the last: it is indented, or its first word would not have fitted."""
    width = max(map(len, lines), default=0)
    joined: list[str] = []
    for before, line in pairwise(["", *lines]):
        words = line.split()
        is_new = not words or not before.strip() or HEADING.match(before) or OPENING.match(line.lstrip())
        is_cut = width in WRAPPED_WIDTHS and len(before) + 1 + len("".join(words[:1])) > width
        if is_new or not (is_cut or line[0].isspace()):
            joined.append(line)
        else:
            joined[-1] += f" {line}"
    return joined


def _todos(written: list[str], lines: list[str], names: Collection[str]) -> list[str]:
    """Lines with a to-do mark, and the list under a heading such as "To do". Failing those, its prose."""
    items: list[str] = []
    prose: list[str] = []
    is_under = False
    for raw, line in zip(written, lines, strict=True):
        bullet = BULLET.match(line)
        item = line[bullet.end() :] if bullet else line
        is_short = 0 < len(line.split()) <= 6 and not bullet
        is_marked = raw.startswith("**") or line.endswith(":") or line.isupper()
        if TODO_MARK.match(item) and not line.endswith(":"):
            items.append(item)
        elif HEADING.match(raw) or (is_short and (is_marked or TODO_HEADING.fullmatch(line))):
            is_under = bool(TODO_HEADING.search(line)) or (is_under and line.strip("#: ") in names)
        elif is_under and not raw.startswith((" ", "\t")) and any(map(str.isalpha, item)):
            (items if bullet else prose).append(item)
    return items or prose
