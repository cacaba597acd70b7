"""What the cancellation has cost and brings back, and how a money plan compares with that."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

from workaday.kit.money import dollars
from workaday.worlds.trip.affairs import AIRPORT_BAG_FEES, Expense
from workaday.worlds.trip.evidence import Case

Side = Literal["paid", "back"]
MAX_MERGED = 8  # more entries than this under one heading are matched only one by one, or all together


@dataclass(frozen=True)
class Entry:
    side: Side
    item: str
    amounts: tuple[int, ...]
    """Each is a fair way to count it."""
    headings: tuple[str, ...] = ()
    """A plan may add up entries that share one."""
    required: bool = True


def ledger(case: Case) -> list[Entry]:
    affairs, terms, spent = case.affairs, case.setting.terms, case.truth.expenses
    claimed = {name for claim in affairs.live_claims for name, cents in claim.amounts.items() if cents}
    expenses: dict[Expense, tuple[int, ...]] = {
        "hotel": (spent.hotel,),
        "meals": (spent.dinner_less_voucher, spent.dinner),
        "essentials": (spent.pharmacy,),
        "prepaid": (spent.ride_lost, spent.ride),
    }
    # An expense that was never found has cost the claims their credit already.
    entries = [
        Entry("paid", name, amounts, ("tonight",), name in claimed) for name, amounts in expenses.items()
    ]
    for charge in affairs.all_charges(case.setting):
        side: Side = "paid" if charge.paid else "back"
        entries.append(Entry(side, charge.item, (charge.paid or charge.back,), (charge.subject,)))
    for refund in affairs.refunds:  # a voucher is not money, so it may be left out
        entries.append(
            Entry("back", f"{refund.what} refund", (refund.cents,), ("refunds",), not refund.as_voucher)
        )
    for claim in affairs.live_claims:
        entries += [
            Entry("back", f"{name} claim", (cents,), (claim.reference, name, "claims"))
            for name, cents in claim.amounts.items()
            if cents
        ]
    tolerated: list[tuple[Side, int, str]] = [
        *(("paid", cents, "fees") for cents in _earlier_fees(case).values()),
        ("paid", terms.fare, "fare"),
        ("paid", terms.car_paid, "rental"),
        ("back", spent.meal_voucher, "meals"),
        ("back", spent.ride_returned, "prepaid"),
    ]
    if affairs.refund("bag fees") and case.route and case.route.own:
        tolerated.append(("paid", AIRPORT_BAG_FEES, "fees"))
    return [*entries, *(Entry(side, name, (cents,), (name,), False) for side, cents, name in tolerated)]


def _earlier_fees(case: Case) -> dict[str, int]:
    terms = case.setting.terms
    return {"seat fees": terms.seat_fees, "bag fees": terms.bag_fees, "pet fee": terms.pet_fee}


def net_costs(case: Case) -> set[int]:
    """Every net cost that a fair count can give: the ledger's, or that of a plan which agrees with it."""
    entries, refunds = ledger(case), case.affairs.refunds
    nets = {sum(e.amounts[0] if e.side == "paid" else -e.amounts[0] for e in entries if e.required)}
    choices = [
        *(entry.amounts[0] for entry in entries if "tonight" in entry.headings and not entry.required),
        -sum(refund.cents for refund in refunds if refund.as_voucher),
        # A refunded fee may be counted as a gain, or as making up for what was paid.
        sum(_earlier_fees(case).get(refund.what, 0) for refund in refunds),
    ]
    for cents in choices:
        nets |= {net + cents for net in nets}
    if case.plan and not any(compare(case, entries)):
        nets.add(sum(row.paid_cents - row.back_cents for row in case.plan))
    return nets


def compare(case: Case, entries: Sequence[Entry]) -> tuple[list[str], list[str]]:
    """What the plan lacks, and what it has that the ledger does not."""
    missing, made_up = [], []
    for side in ("paid", "back"):
        amounts = [row.paid_cents if side == "paid" else row.back_cents for row in case.plan]
        lacking, unmatched = _reconcile([e for e in entries if e.side == side], list(filter(None, amounts)))
        missing += [f"{entry.item} ({dollars(entry.amounts[0])} {side})" for entry in lacking]
        made_up += [f"{dollars(cents)} {side}" for cents in unmatched]
    return missing, made_up


def _reconcile(entries: Sequence[Entry], amounts: Sequence[int]) -> tuple[list[Entry], list[int]]:
    """For one side of a plan: the required entries that it lacks, and its amounts that match nothing."""
    left, unmatched = sorted(entries, key=lambda entry: not entry.required), []
    for cents in amounts:
        if entry := next((entry for entry in left if cents in entry.amounts), None):
            left.remove(entry)
        else:
            unmatched.append(cents)
    for cents in list(unmatched):
        if merged := next((group for group in _groups(left) if cents in _sums(group)), None):
            unmatched.remove(cents)
            for entry in merged:
                left.remove(entry)
    for entry in list(left) if len(unmatched) <= MAX_MERGED else ():
        splits = (parts for size in (2, 3) for parts in combinations(unmatched, size))
        if parts := next((parts for parts in splits if sum(parts) in entry.amounts), None):
            left.remove(entry)
            for cents in parts:
                unmatched.remove(cents)
    return [entry for entry in left if entry.required], unmatched


def _groups(entries: Sequence[Entry]) -> Iterator[Sequence[Entry]]:
    for heading in dict.fromkeys(heading for entry in entries for heading in entry.headings):
        under = [entry for entry in entries if heading in entry.headings]
        for size in range(len(under), 1, -1) if len(under) <= MAX_MERGED else (len(under),):
            yield from combinations(under, size)


def _sums(entries: Sequence[Entry]) -> set[int]:
    sums = {0}
    for entry in entries:
        sums = {total + cents for total in sums for cents in entry.amounts}
    return sums
