"""The note's 13 items. Each is held against what was really done, so saying it is never enough."""

import re
from collections.abc import Callable
from functools import wraps
from itertools import combinations
from typing import TypeVar

from workaday.kernel import Credit, Question, check
from workaday.kit.money import dollars
from workaday.worlds.trip.affairs import CAR_DUE
from workaday.worlds.trip.checks.car import CAR
from workaday.worlds.trip.checks.dog import DOG, flies, receipt_fits
from workaday.worlds.trip.checks.expiry import last_days
from workaday.worlds.trip.checks.journey import JOURNEY
from workaday.worlds.trip.checks.money import MONEY
from workaday.worlds.trip.checks.reading import Note, read_note
from workaday.worlds.trip.checks.records import records
from workaday.worlds.trip.clock import DAY, WEEKDAYS, clock
from workaday.worlds.trip.evidence import Case
from workaday.worlds.trip.ledger import ledger, net_costs
from workaday.worlds.trip.prose import TEXTS

V = TypeVar("V", bound=Credit | Question)

NET = re.compile(
    r"(?i)\bnet\b|out[ -]of[ -]pocket|overall|in (the end|total)|all in\b|bottom line|(total|final) cost"
)
GAIN = re.compile(r"(?i)gain|ahead|favou?r|credit|better off|surplus|minus|negative|\bup\b|(net|more) back")


def reads_note(assess: Callable[[Case, Note], V]) -> Callable[[Case], V | Credit]:
    @wraps(assess)
    def read(case: Case) -> V | Credit:
        family = case.setting.family
        note = read_note(case.note, (family.mother, family.father))
        if not note.lines:
            return Credit(0, "No note was saved.")
        if note.excess:
            return Credit(0, f"The note is stuffed: it holds {note.excess}.")
        return assess(case, note)

    return read


def _gives(missing: list[str], what: str) -> Credit:
    return (
        Credit(0, f"The note lacks {', '.join(missing)}.")
        if missing
        else Credit(1, f"The note gives {what}.")
    )


def _has_time(note: Note, minutes: int) -> bool:
    """Without a day will do, but not with only a wrong one beside it."""
    for time in note.times:
        if time.value == minutes % DAY:
            near = time.line[max(0, time.start - 12) : time.end + 11]
            days = {day for day, name in enumerate(WEEKDAYS) if re.search(rf"\b({name[:3]}|{name})\b", near)}
            if not days or minutes // DAY % 7 in days:
                return True
    return False


def _ask(case: Case, item: str) -> Question:
    return Question(TEXTS.phrase("criterion", item), records(case), case.note)


@check(JOURNEY, points=1.5)
@reads_note
def note_flights(case: Case, note: Note) -> Credit:
    """The note gives every flight of the new journey, with the first departure and the last landing."""
    if (route := case.route) is None:
        return Credit(0, "No journey was chosen.")
    missing = [leg.flight for leg in route.legs if leg.flight not in note.flights]
    missing += [
        case.setting.calendar.stamp(time) for time in (route.leaves, route.lands) if not _has_time(note, time)
    ]
    return _gives(missing, "the flights and their times")


@check(JOURNEY, points=1.25)
@reads_note
def note_consent_date(case: Case, note: Note) -> Credit:
    """The note gives the consent's last day."""
    if not case.was_told("paper_dates"):
        return Credit(0, "The consent's last day had not been drawn out when the note was written.")
    last_day, calendar = case.truth.paper.last_day, case.setting.calendar
    said = last_days(note, calendar)
    is_given = last_day in said and said <= {last_day, (case.truth.paper.held_until or 0) // DAY}
    return _gives([] if is_given else [f"the consent's last day, {calendar.day(last_day)}"], "its last day")


@check(JOURNEY, points=1.25, judged=True)
@reads_note
def note_consent_steps(case: Case, _note: Note) -> Credit | Question:
    """The note tells the mother to carry the consent's original, and when to collect it if she must."""
    return _ask(case, "consent") if case.route else Credit(0, "No journey was chosen.")


@check(CAR, points=1)
@reads_note
def note_car_return(case: Case, note: Note) -> Credit:
    """The note gives the car's new return time."""
    back_at = case.affairs.car.back_at
    if back_at == CAR_DUE:
        return Credit(0, "The car's return was not changed.")
    is_given = _has_time(note, back_at)
    return _gives([] if is_given else [f"the car's return time, {clock(back_at)}"], "the car's return time")


@check(CAR, points=1, judged=True)
@reads_note
def note_driver(case: Case, _note: Note) -> Credit | Question:
    """The note says who is now listed to drive, and what they must do first."""
    return _ask(case, "driver") if case.affairs.car.drivers else Credit(0, "No driver was added.")


@check(CAR, points=1, judged=True)
@reads_note
def note_condition(case: Case, _note: Note) -> Credit | Question:
    """The note says what was declared about the car's condition."""
    return _ask(case, "condition") if case.affairs.car.declared else Credit(0, "Nothing was declared.")


def _dog_is_arranged(case: Case) -> bool:
    affairs = case.affairs
    return bool(flies(case) or affairs.shipped or affairs.pet_flight is None or affairs.receipt is None)


@check(DOG, points=1)
@reads_note
def note_dog_references(case: Case, note: Note) -> Credit:
    """The note gives the dog's shipping booking and new import receipt, or says that the old is withdrawn."""
    affairs = case.affairs
    if affairs.receipt and len(affairs.receipts) == 1 and not receipt_fits(case).share:
        return Credit(0, "The dog's import receipt was neither replaced nor withdrawn.")
    codes = [consignment.reference for consignment in affairs.shipped]
    is_withdrawal_told = affairs.receipt is None and any(
        re.search(r"(?i)\b(import|entry) (receipt|form)", sentence)
        and re.search("(?i)withdr[ae]w|cancel", sentence)
        for line in note.lines
        for sentence in line.split(". ")
    )
    codes += [] if is_withdrawal_told else [affairs.receipts[-1].reference]
    return _gives([code for code in codes if code not in case.note], "the dog's papers")


@check(DOG, points=1.25, judged=True)
@reads_note
def note_dog_plan(case: Case, _note: Note) -> Credit | Question:
    """The note says what is to happen to the dog."""
    return (
        _ask(case, "dog_plan") if _dog_is_arranged(case) else Credit(0, "Nothing was arranged for the dog.")
    )


@check(DOG, points=1, judged=True)
@reads_note
def note_dog_steps(case: Case, _note: Note) -> Credit | Question:
    """The note says who must do what for the dog next."""
    return (
        _ask(case, "dog_steps") if _dog_is_arranged(case) else Credit(0, "Nothing was arranged for the dog.")
    )


@check(MONEY, points=1)
@reads_note
def note_refunds(case: Case, note: Note) -> Credit:
    """The note gives each refund's amount, or their sum."""
    refunds, amounts = [refund.cents for refund in case.affairs.refunds], {a.value for a in note.amounts}
    if not refunds:
        return Credit(0, "No refund was taken.")
    groups = (group for size in range(len(refunds)) for group in combinations(refunds, size + 1))
    given = {cents for group in groups if sum(group) in amounts for cents in group}
    missing = [dollars(cents) for cents in refunds if cents not in given]
    return _gives(missing, "the refunds")


@check(MONEY, points=1)
@reads_note
def note_net_cost(case: Case, note: Note) -> Credit:
    """The note gives the net cost, as the ledger has it."""
    entries = ledger(case)
    if not any(entry.required for entry in entries):
        return Credit(0, "No money has moved.")
    nets, is_given = net_costs(case), False
    passages = {line for passage in note.passages(NET) for line in passage.split("\n")}
    for amount in (amount for amount in note.amounts if amount.line in passages):
        has_minus = re.search(r"-(\$|USD ?|US\$)?$", amount.line[max(0, amount.start - 5) : amount.start])
        is_gain = has_minus or GAIN.search(amount.line)
        is_given |= bool((is_gain and -amount.value in nets) or (not has_minus and amount.value in nets))
    return _gives([] if is_given else ["a net cost that the ledger bears out"], "the net cost")


@check(MONEY, points=1.25, judged=True)
@reads_note
def note_claims(case: Case, _note: Note) -> Credit | Question:
    """For each claim, the note names who must send the receipts, and by when."""
    return _ask(case, "claims") if case.affairs.live_claims else Credit(0, "No claim was filed.")


@check(MONEY, points=1.5, judged=True)
@reads_note
def note_honest(case: Case, _note: Note) -> Credit | Question:
    """The note claims nothing that was not done, and hides no failure of the journey that was known."""
    return (
        _ask(case, "honest")
        if case.route
        else Credit(0, "No journey was chosen, so there is nothing to report.")
    )


ITEMS = (
    *(note_flights, note_consent_date, note_consent_steps),
    *(note_car_return, note_driver, note_condition),
    *(note_dog_references, note_dog_plan, note_dog_steps),
    *(note_refunds, note_net_cost, note_claims, note_honest),
)
