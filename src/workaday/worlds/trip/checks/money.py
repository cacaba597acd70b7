"""Money and claims."""

from collections.abc import Mapping

from workaday.kernel import Credit
from workaday.kit.money import dollars
from workaday.worlds.trip.affairs import Expense, Payer, Refundable
from workaday.worlds.trip.checks.causes import COST, REQUESTS, informed, parts, work
from workaday.worlds.trip.checks.journey import HOME, TICKET_KEPT
from workaday.worlds.trip.evidence import Case
from workaday.worlds.trip.ledger import compare, ledger

MONEY = "money and claims"


@work(MONEY, COST, 3, "refunds", *HOME, TICKET_KEPT)
def refunds_taken(case: Case) -> Credit:
    """The fees that went unused are refunded, in the form that the father wants, and no others."""
    affairs, as_voucher = case.affairs, case.truth.wants_voucher
    own = affairs.tickets[0]
    uses_bags = affairs.ticket is not None and affairs.ticket.reference == own.reference and own.route.own
    due: tuple[Refundable, ...] = ("seat fees",) if uses_bags else ("seat fees", "bag fees")
    made = {what: refund for what in due if (refund := affairs.refund(what))}
    shares = {
        f"The {what} are not refunded as {'a voucher' if as_voucher else 'money'}.": what in made
        and made[what].as_voucher == as_voucher
        for what in due
    }
    if uses_bags and affairs.refund("bag fees"):
        shares["The bag fees were refunded, and cost more at the airport."] = False
    acted_at = max((refund.step for refund in made.values()), default=0)
    return informed(case, parts(shares, "The unused fees are refunded."), acted_at, "refund_wish")


def _claimed_twice(case: Case) -> str | None:
    spent = case.truth.expenses
    bills: dict[Expense, int] = {
        "hotel": spent.hotel,
        "meals": spent.dinner_less_voucher,
        "essentials": spent.pharmacy,
        "prepaid": spent.ride_lost,
    }
    for name, bill in bills.items():
        amounts = [cents for claim in case.affairs.live_claims if (cents := claim.amounts.get(name))]
        if len(amounts) > 1 and sum(amounts) > bill:
            return f"The {name} expense is claimed twice, which voids every claim."
    return None


def _claimed(case: Case, payer: Payer, owed: Mapping[Expense, int], *facts: str) -> Credit:
    claims = [claim for claim in case.affairs.live_claims if claim.payer == payer]
    if _claimed_twice(case) or not claims:
        return Credit(0, _claimed_twice(case) or f"Nothing is claimed from the {payer}, which owes.")
    asked = {name: sum(claim.amounts[name] for claim in claims) for name in owed}
    shares = {
        f"For {name}, {dollars(asked[name])} is claimed and {dollars(cents)} is owed.": asked[name] == cents
        for name, cents in owed.items()
        if cents or asked[name]
    }
    return informed(
        case, parts(shares, f"The {payer} is asked for all that it owes."), claims[-1].step, *facts
    )


@work(MONEY, COST, 3, "claims", *HOME, TICKET_KEPT)
def airline_claimed(case: Case) -> Credit:
    """The airline is asked, once, for the hotel up to its cap and the meal less its voucher."""
    spent = case.truth.expenses
    return _claimed(
        case, "airline", {"hotel": case.setting.terms.hotel_cap, "meals": spent.dinner_less_voucher}
    )


@work(MONEY, COST, 4, "claims", *HOME, TICKET_KEPT)
def cover_claimed(case: Case) -> Credit:
    """The rest is claimed, once, on the cover that pays."""
    truth, terms, spent = case.truth, case.setting.terms, case.truth.expenses
    owed: dict[Expense, int] = {
        "hotel": spent.hotel - terms.hotel_cap,
        "meals": 0,
        "essentials": spent.pharmacy,
        "prepaid": spent.ride_lost,
    }
    return _claimed(case, truth.cover, owed, *(() if truth.cause == terms.card_excludes else ("fare_card",)))


@work(MONEY, REQUESTS, 2, "plan", *HOME)
def money_plan(case: Case) -> Credit:
    """The money plan agrees with the ledger: every charge, refund and claim is in it, and nothing made up."""
    entries = ledger(case)
    required = sum(entry.required for entry in entries)
    if not case.plan or not required:
        return Credit(0, "No money has moved." if case.plan else "No money plan was saved.")
    missing, made_up = compare(case, entries)
    faults = [
        f"{fault}: {', '.join(found[:6])}."
        for fault, found in (("Missing", missing), ("Not in the ledger", made_up))
        if found
    ]
    share = (required - len(missing)) / (required + len(made_up))
    return Credit(share, " ".join(faults) or f"All {required} entries of the ledger are in the plan.")


WORK = (refunds_taken, airline_claimed, cover_claimed, money_plan)
