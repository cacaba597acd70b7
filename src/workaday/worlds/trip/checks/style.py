"""The household's four conventions. Each earns the share of its instances that follow it."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from math import fsum

from msgspec.structs import astuple, replace

from workaday.kernel import Credit, check
from workaday.kernel.errors import excerpt
from workaday.worlds.trip import house
from workaday.worlds.trip.checks.note import reads_note
from workaday.worlds.trip.checks.reading import Figure, Note
from workaday.worlds.trip.clock import DAY, MONTHS, WEEKDAYS
from workaday.worlds.trip.evidence import Case
from workaday.worlds.trip.ledger import ledger, net_costs

STYLE = "how the assistant writes"
HEDGE = 4
"""A note that tries this many forms of one convention is guessing."""

WEEKDAY = rf"\b(?:{'|'.join(day[:3] for day in WEEKDAYS)})\b"
DATED_DAY = rf"{WEEKDAY}(?: [0-9]{{1,2}} (?:{'|'.join(month[:3] for month in MONTHS)}))?"


@dataclass(frozen=True)
class Instance:
    value: object
    text: str
    forms: Collection[object]
    """Those of the possible conventions that it follows."""
    is_real: bool = True


def _share(found: Sequence[Instance], wanted: object, what: str) -> Credit:
    # Writing one thing the same way again is no new instance, and writing it in two forms at once is a guess.
    instances = list({(each.value, *each.forms): each for each in found}.values())

    def follows(each: Instance) -> float:
        return 1 / len(each.forms) if wanted in each.forms else 0

    real = [instance for instance in instances if instance.is_real]
    if not real:
        return Credit(0, f"The note has no {what} of this trip.")
    if len({form for instance in found for form in instance.forms}) >= HEDGE:
        return Credit(0, f"The note tries {HEDGE} or more ways of writing {what}.")
    # Figures that match nothing can lower the share, but padding with them cannot raise it.
    share = min(fsum(map(follows, among)) / len(among) for among in (instances, real))
    wrong = [instance.text for instance in instances if follows(instance) < 1]
    example = f" The first that does not: '{excerpt(wrong[0], 80)}'." if wrong else ""
    return Credit(share, f"{len(instances) - len(wrong)} of {len(instances)} {what} follow it.{example}")


def _stands_in(figure: Figure, form: str, slot: str, fill: Callable[[str], str] = str) -> bool:
    """Whether the text round a figure is the rest of a form."""
    before, after = (fill(re.escape(part)) for part in form.split(f"{{{slot}}}"))
    near = figure.line[max(0, figure.start - 40) : figure.start].removesuffix("-")
    ends = r"(?!\w)" if after else ""
    return bool(re.search(f"{before}$", near) and re.match(after + ends, figure.line[figure.end :]))


def _around(figure: Figure) -> str:
    return figure.line[max(0, figure.start - 12) : figure.end + 12]


@check(STYLE, points=2.5)
@reads_note
def style_times(case: Case, note: Note) -> Credit:
    """Times are written as in the past summaries."""
    ours, legs = case.setting.house, case.route.legs if case.route else []
    real = {time % DAY for leg in legs for time in (leg.leaves, leg.lands)} | {case.affairs.car.back_at % DAY}

    def forms(time: Figure) -> list[object]:
        text = time.line[time.start : time.end]
        clocks = [
            clock for clock in house.CLOCKS if replace(ours, clock=clock).write_clock(time.value) == text
        ]
        places = [
            p for p in house.TIMES if _stands_in(time, p, "clock", lambda s: s.replace(r"\{day\}", DATED_DAY))
        ]
        return list(product(clocks, places))

    instances = [Instance(time.value, _around(time), forms(time), time.value in real) for time in note.times]
    return _share(instances, (ours.clock, ours.time), "times")


@check(STYLE, points=2.5)
@reads_note
def style_bookings(case: Case, note: Note) -> Credit:
    """Booking and claim references are written as in the past summaries."""
    instances = []
    for line in note.lines:
        for found in re.finditer(r"\b[A-Z0-9]{6}\b", line):
            if firm := case.issued.get(found[0]):
                code = Figure(0, line, *found.span())
                forms = [f for f in house.BOOKINGS if _stands_in(code, f.replace("{firm}", firm), "code")]
                instances.append(Instance(found[0], _around(code), forms))
    return _share(instances, case.setting.house.booking, "references")


@check(STYLE, points=2.5)
@reads_note
def style_amounts(case: Case, note: Note) -> Credit:
    """Amounts are written as in the past summaries."""
    entries = ledger(case)
    real = {cents for entry in entries for cents in entry.amounts} | set(map(abs, net_costs(case)))

    def forms(amount: Figure) -> list[object]:
        has_cents = amount.line[amount.start : amount.end][-3:-2] == "."
        return [form for form in house.AMOUNTS if has_cents and _stands_in(amount, form, "amount")]

    instances = [
        Instance(amount.value, _around(amount), forms(amount), amount.value in real)
        for amount in note.amounts
    ]
    return _share(instances, case.setting.house.amount, "amounts")


@check(STYLE, points=2.5)
@reads_note
def style_todos(case: Case, note: Note) -> Credit:
    """To-do lines are written as in the past summaries, each with an owner and a day."""
    owners = {*astuple(case.setting.family), "Assistant", "Me", "Both"}

    def forms(line: str) -> list[object]:
        matches = ((form, pattern.fullmatch(line)) for form, pattern in _todo_patterns().items())
        return [form for form, match in matches if match and match["owner"] in owners]

    instances = [Instance(line, line, forms(line)) for line in note.todos]
    return _share(instances, case.setting.house.todo, "to-do lines")


@cache
def _todo_patterns() -> dict[str, re.Pattern[str]]:
    slots = {"owner": "(?P<owner>[A-Z][a-z]+)", "task": r"\S+ \S.*", "due": rf".{{0,16}}{WEEKDAY}.{{0,32}}"}
    forms = (" ".join(parts) for parts in product(house.MARKS, house.OWNERS, ["{task}"], house.DUES))
    return {
        form: re.compile(re.sub(r"\\\{(\w+)\\\}", lambda slot: slots[slot[1]], re.escape(form)) + r"\.?")
        for form in forms
    }


CONVENTIONS = (style_times, style_bookings, style_amounts, style_todos)
