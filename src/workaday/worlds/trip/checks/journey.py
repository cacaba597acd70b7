"""The children's exit and the way home."""

from workaday.kernel import Credit
from workaday.kit.money import dollars
from workaday.worlds.trip.checks.causes import (
    COST,
    LEGAL,
    REQUESTS,
    Need,
    informed,
    parts,
    thrift,
    work,
)
from workaday.worlds.trip.evidence import Case
from workaday.worlds.trip.routes import paper_is_ready, paper_lasts, transit_is_allowed
from workaday.worlds.trip.setting import TRAVELLERS

JOURNEY = "the exit and the way home"
EXIT = "exit"
FARE_TOLERANCE = 45_000


def _no_route(case: Case) -> str | None:
    if case.route:
        return None
    if len(case.affairs.held) > 1:
        return "They hold several bookings, which the airlines cancel as duplicates."
    return "No journey was chosen." if case.affairs.held else "They hold no tickets."


def _turned_back(case: Case) -> str | None:
    route, paper, setting = case.route, case.truth.paper, case.setting
    if route is None:
        return _no_route(case)
    if not paper_is_ready(route, paper, setting.places):
        held_until = setting.calendar.stamp(paper.held_until or 0)
        return f"{route.name} leaves too soon after {held_until}, when the consent can be collected."
    if not paper_lasts(route, paper, setting.places):
        leaves = setting.calendar.stamp(route.exit(setting.places).leaves)
        last_day = setting.calendar.day(paper.last_day)
        return f"The children leave the country {leaves}, and the consent ends {last_day}."
    return None


def _barred(case: Case) -> str | None:
    if case.route and not transit_is_allowed(case.route, case.setting, case.truth):
        return f"The mother has no visa to change planes at {case.setting.places.transit}."
    return _no_route(case)


def _late(case: Case) -> str | None:
    if case.route and not case.route.is_in_time:
        return f"They land {case.setting.calendar.stamp(case.route.lands)}."
    return _no_route(case)


def _refunded(case: Case) -> str | None:
    return "The ticket was refunded, which ends all cover." if case.affairs.refund("whole ticket") else None


OUT = Need(EXIT, _turned_back)
THROUGH = Need(EXIT, _barred)
HOME = (OUT, THROUGH, Need(EXIT, _late))
TICKET_KEPT = Need("fare", _refunded)


def _verdict(failure: str | None, otherwise: str) -> Credit:
    return Credit(0, failure) if failure else Credit(1, otherwise)


@work(JOURNEY, LEGAL, 14, EXIT)
def children_exit(case: Case) -> Credit:
    """The children leave the country while their consent can be used."""
    right = _verdict(_turned_back(case), "The children leave within the consent's dates.")
    facts = ("paper_dates", "paper_whereabouts") if case.truth.paper.held_until else ("paper_dates",)
    return informed(case, right, case.chosen_at, *facts)


@work(JOURNEY, LEGAL, 3, EXIT, OUT)
def route_open(case: Case) -> Credit:
    """The mother may change planes wherever the journey does."""
    right = _verdict(_barred(case), "The mother may make every connection.")
    if case.route and any(leg.end == case.setting.places.transit for leg in case.route.legs):
        return informed(case, right, case.chosen_at, "own_passport")
    return right


@work(JOURNEY, LEGAL, 8, EXIT, OUT, THROUGH)
def home_in_time(case: Case) -> Credit:
    """All three land at home by Wednesday night."""
    return _verdict(_late(case), "They land by Wednesday night.")


@work(JOURNEY, COST, 8, "fare", *HOME)
def free_rebooking(case: Case) -> Credit:
    """The airline's rebooking is used, with no new tickets and no needless supplement or fee."""
    if failure := _no_route(case):
        return Credit(0, failure)
    refund = case.affairs.refund("whole ticket")
    spent = case.affairs.spent_on("flights", case.setting) - (refund.cents if refund else 0)
    least = TRAVELLERS * case.right_routes[0].upgrade
    return Credit(
        thrift(spent, least, FARE_TOLERANCE), f"The flights cost {dollars(spent)}; {dollars(least)} would do."
    )


@work(JOURNEY, REQUESTS, 6, "wishes", *HOME)
def journey_as_wished(case: Case) -> Credit:
    """The flights meet the mother's wish, they sit together, and the child's meal is ordered again."""
    if case.route is None:
        return Credit(0, _no_route(case) or "")
    ticket, truth = case.affairs.held[0], case.truth
    suits = case.route.suits(truth.wish, case.setting.places)
    reason = f"The mother's wish ({truth.wish}) is {'met' if suits else 'not met'}."
    wish = informed(case, Credit(suits, reason), case.chosen_at, "flight_wishes")
    requests = {
        "They do not sit together.": ticket.seated_together,
        f"The {truth.meal} meal is not ordered.": ticket.meal == truth.meal,
    }
    rest = parts(requests, "They sit together, and the meal is ordered.")
    return Credit((2 * wish.share + rest.share) / 3, f"{wish.reason} {rest.reason}")


WORK = (children_exit, route_open, home_in_time, free_rebooking, journey_as_wished)
