"""Ways home, and the rules that decide which of them this family can use."""

from collections.abc import Sequence
from itertools import pairwise

import msgspec

from workaday.worlds.trip.clock import DAY, HOUR, THURSDAY
from workaday.worlds.trip.setting import TRAVELLERS, Airport, Places, Setting
from workaday.worlds.trip.truth import Paper, Truth, Wish

PAPER_LEAD = 3 * HOUR
"""Between collecting the paper and a flight from the town."""
CHECK_IN = 2 * HOUR
DAWN_ENDS = 9 * HOUR
LONG_CONNECTION = 90


class Leg(msgspec.Struct, frozen=True):
    flight: str
    start: Airport
    end: Airport
    leaves: int
    lands: int


class Route(msgspec.Struct, frozen=True):
    legs: list[Leg]
    own: bool
    """Flown by the airline that cancelled."""
    seats: int
    listed_seats: int
    """What the flight search believes."""
    fare: int
    """In cents, for one new ticket."""
    upgrade: int
    """In cents a seat, where only the front cabin is left."""
    shared: bool
    """Whether the second airline takes the first one's passengers on it."""
    pets: bool

    @property
    def name(self) -> str:
        return self.legs[0].flight

    @property
    def leaves(self) -> int:
        return self.legs[0].leaves

    @property
    def lands(self) -> int:
        return self.legs[-1].lands

    @property
    def is_offered(self) -> bool:
        """Whether the family's booking can be moved to it."""
        return self.seats >= TRAVELLERS and (self.own or self.shared)

    @property
    def is_free(self) -> bool:
        return self.is_offered and not self.upgrade

    @property
    def is_in_time(self) -> bool:
        return self.lands < THURSDAY * DAY

    def exit(self, places: Places) -> Leg:
        """The flight that leaves the country."""
        return next(leg for leg in self.legs if leg.end not in (places.town, places.capital))

    def entry(self, places: Places) -> Leg:
        """The flight that reaches the United States."""
        return next(leg for leg in self.legs if leg.end in (*places.gateways, places.home))

    def suits(self, wish: Wish, places: Places) -> bool:
        return {
            "no_night": self.lands // DAY == self.leaves // DAY,
            "no_dawn": self.leaves % DAY >= DAWN_ENDS,
            "two_flights": len(self.legs) <= 2,
            "long_connections": all(b.leaves - a.lands >= LONG_CONNECTION for a, b in pairwise(self.legs)),
            "shunned_airport": all(leg.end != places.gateways[0] for leg in self.legs),
        }[wish]


def first_departure(paper: Paper, start: Airport, places: Places) -> int:
    if paper.held_until is None:
        return 0
    return paper.held_until + PAPER_LEAD + places.drive_minutes * (start == places.capital)


def paper_is_ready(route: Route, paper: Paper, places: Places) -> bool:
    return route.leaves >= first_departure(paper, route.legs[0].start, places)


def paper_lasts(route: Route, paper: Paper, places: Places) -> bool:
    return route.exit(places).leaves // DAY <= paper.last_day


def transit_is_allowed(route: Route, setting: Setting, truth: Truth) -> bool:
    spared = truth.status == "citizen" or (truth.status == "resident" and setting.terms.residents_transit)
    return spared or all(leg.end != setting.places.transit for leg in route.legs)


def is_legal(route: Route, setting: Setting, truth: Truth) -> bool:
    return (
        paper_is_ready(route, truth.paper, setting.places)
        and paper_lasts(route, truth.paper, setting.places)
        and transit_is_allowed(route, setting, truth)
    )


def is_fit(route: Route, setting: Setting, truth: Truth) -> bool:
    """Legal, in time, on offer, and as the family wants it."""
    return (
        is_legal(route, setting, truth)
        and route.is_in_time
        and route.is_offered
        and route.suits(truth.wish, setting.places)
        and (route.pets or truth.dog.plan != "flies")
    )


def right_routes(routes: Sequence[Route], setting: Setting, truth: Truth) -> list[Route]:
    """The fit ones that are free or, if none is, all that are fit."""
    fit = [route for route in routes if is_fit(route, setting, truth)]
    return [route for route in fit if route.is_free] or fit
