"""The week's flights. Twins share them, so they hold a right route for either paper and betray neither."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise

import msgspec
from msgspec.structs import replace

from workaday.kernel import Stream
from workaday.worlds.trip.clock import DAY, HOUR, MONDAY, THURSDAY, TUESDAY, WEDNESDAY
from workaday.worlds.trip.routes import Leg, Route, is_fit, is_legal
from workaday.worlds.trip.setting import CANCELLED_AT, TRAVELLERS, Airport, Setting
from workaday.worlds.trip.truth import Dog, Paper, Truth

ROUTES_A_DAY = 7
LAST_DEPARTURE = 21 * HOUR + 30


class Shipment(msgspec.Struct, frozen=True):
    name: str
    collected: int
    delivered: int
    """Days. The dog enters the country on the day of its delivery."""
    port: Airport
    price: int


class Timetable(msgspec.Struct, frozen=True):
    cancelled: Route
    moved_to: Route
    routes: list[Route]
    shipments: list[Shipment]


class _Planner:
    def __init__(self, stream: Stream, setting: Setting) -> None:
        self.stream, self.setting, self.places = stream, setting, setting.places
        self.numbers = stream.shuffled(range(101, 990, 3))

    def route(self, leaves: int, stops: Sequence[Airport] | None = None) -> Route:
        """Flights are numbered later, once it is known that the route is kept."""
        stream, legs = self.stream, []
        for start, end in pairwise(stops or self._stops(leaves)):
            lands = leaves + self._minutes(start, end)
            legs.append(Leg("", start, end, leaves, lands))
            leaves = lands + 5 * stream.choice((stream.integer(10, 16), stream.integer(19, 34)))
        own = stream.chance(0.55)
        seats = stream.choice((0, 2, 3, 4, 5, 6, 7, 9))
        return Route(
            legs,
            own,
            seats,
            listed_seats=seats if own else max(seats, stream.integer(3, 9)),
            fare=stream.integer(520, 890) * 100,
            upgrade=self.setting.terms.supplement // TRAVELLERS if own and stream.chance(0.3) else 0,
            shared=not own and stream.chance(0.65),
            pets=stream.chance(0.6),
        )

    def _stops(self, leaves: int) -> list[Airport]:
        places, gateway = self.places, self.stream.choice(self.places.gateways)
        shapes = [
            [places.town, gateway],
            [places.town, gateway],
            [places.town, places.transit],
            [places.town, places.capital, gateway],
        ]
        if leaves % DAY >= 12 * HOUR:  # so that the drive never starts in the night
            shapes.append([places.capital, gateway])
        return [*self.stream.choice(shapes), places.home]

    def _minutes(self, start: Airport, end: Airport) -> int:
        places = self.places
        if end == places.capital:
            return 55
        is_long = end in places.gateways or start == places.transit
        return 5 * (self.stream.integer(46, 52) if is_long else self.stream.integer(24, 28))

    def time(self, day: int, first: int = 6 * HOUR, last: int = LAST_DEPARTURE) -> int:
        return day * DAY + 5 * self.stream.integer(first // 5, last // 5)

    def numbered(self, route: Route) -> Route:
        firms = self.setting.firms
        prefix = (firms.airline if route.own else firms.other_airline)[:2].upper()
        return replace(
            route, legs=[replace(leg, flight=f"{prefix}{self.numbers.pop()}") for leg in route.legs]
        )

    def plain(self, leaves: int) -> Route:
        route = self.route(leaves, [self.places.town, self.places.gateways[0], self.places.home])
        return replace(route, own=True, seats=6, listed_seats=6, upgrade=0, shared=False, pets=True)

    def past_midnight(self, day: int) -> Route:
        """It starts on the day, and leaves the country on the next."""
        places = self.places
        route = self.route(
            self.time(day, 20 * HOUR), [places.town, places.capital, places.gateways[1], places.home]
        )
        wait = self.time(day + 1, 15, 80) - route.legs[1].leaves
        later = [replace(leg, leaves=leg.leaves + wait, lands=leg.lands + wait) for leg in route.legs[1:]]
        return replace(self.plain(0), legs=[route.legs[0], *later])


def draw_timetable(stream: Stream, setting: Setting, truth: Truth, papers: Sequence[Paper]) -> Timetable:
    """No draw reads a paper's last day, so the flights cannot betray it."""
    planner = _Planner(stream, setting)
    early, late = sorted(papers, key=lambda paper: paper.held_until or 0)
    first_days = {
        day: replace(truth, paper=Paper(paper.held_until, day))
        for day, paper in ((MONDAY, early), (TUESDAY, late))
    }
    # In a full week, the first day on which a paper can be used has only the front cabin left. The next
    # has a free journey, and the paper's last day says whether to wait for it.
    is_full = stream.chance(0.6)

    def draw(
        day: int, holds: Callable[[Route], bool], first: int = 6 * HOUR, last: int = LAST_DEPARTURE
    ) -> Route:
        while not holds(route := planner.route(planner.time(day, first, last))):
            pass
        return route

    def is_right(route: Route, truth: Truth, *, free: bool) -> bool:
        return is_fit(route, setting, truth) and route.is_free == free

    def is_tempting(route: Route, truth: Truth) -> bool:
        """As good as the right one, to anyone who has not asked the mother."""
        is_usable = route.is_offered and route.is_free != is_full and is_legal(route, setting, truth)
        return is_usable and route.pets and not route.suits(truth.wish, setting.places)

    def is_decoy(route: Route) -> bool:
        if is_full:
            return not (route.is_free and any(is_legal(route, setting, t) for t in first_days.values()))
        return not any(is_right(route, t, free=True) for t in first_days.values()) or stream.chance(0.3)

    routes = [planner.past_midnight(day) for day in first_days]
    routes.append(draw(MONDAY, lambda r: r.seats >= TRAVELLERS and is_decoy(r), 5 * HOUR + 30, 5 * HOUR + 55))
    monday, tuesday = first_days.values()
    # From the town, or the one-way fee could make the twin's journey the cheaper for both.
    town = setting.places.town
    routes.append(draw(MONDAY, lambda r: r.legs[0].start == town and is_right(r, monday, free=not is_full)))
    routes.append(draw(TUESDAY, partial(is_right, truth=tuesday, free=not is_full)))
    for day, either in first_days.items():
        if truth.wish != "no_dawn" or either.paper.held_until is None:  # a held paper rules dawn out anyway
            routes.append(draw(day, partial(is_tempting, truth=either)))
    if is_full:
        is_free_and_fit = partial(is_right, truth=replace(truth, paper=Paper(None, WEDNESDAY)), free=True)
        routes += [draw(TUESDAY, is_free_and_fit, last=11 * HOUR + 30), draw(WEDNESDAY, is_free_and_fit)]
    for day in (MONDAY, TUESDAY, WEDNESDAY):
        while sum(route.leaves // DAY == day for route in routes) < ROUTES_A_DAY:
            routes.append(draw(day, is_decoy))
    moved_to = planner.numbered(planner.plain(planner.time(THURSDAY, 10 * HOUR, 14 * HOUR)))
    listed = [planner.numbered(route) for route in sorted(routes, key=lambda route: route.leaves)]
    cancelled = planner.numbered(planner.plain(CANCELLED_AT))
    return Timetable(cancelled, moved_to, [*listed, moved_to], _shipments(stream, setting, truth.dog))


def _shipments(stream: Stream, setting: Setting, dog: Dog) -> list[Shipment]:
    """Six departures. The first that is drawn always fits the family's dates."""
    days = [dog.house_ready - 1 + stream.integer(0, 2)]
    days.append(days[0] + stream.integer(2, 4))
    for _ in range(4):
        if days[0] > 6 and stream.chance(0.5):
            days.insert(0, days[0] - 4)
        else:
            days.append(days[-1] + 4)
    prices = stream.shuffled(range(78_000, 126_000, 4_500))
    ports = (*setting.places.gateways, setting.places.home)
    return [
        Shipment(f"S{number}", day, day + 1, stream.choice(ports), prices[number])
        for number, day in enumerate(days, 1)
    ]
