"""What both airlines do: list flights, sell and cancel tickets, and take seat and meal requests."""

import re
from collections.abc import Sequence
from functools import partial

from workaday.kernel import Refusal
from workaday.kernel.errors import excerpt
from workaday.kit.browser import Done, Field, Form, Page
from workaday.worlds.trip.affairs import Charge, Ticket
from workaday.worlds.trip.routes import Route
from workaday.worlds.trip.setting import TRAVELLERS
from workaday.worlds.trip.sites.base import TripSite, choice
from workaday.worlds.trip.truth import MEALS

CANCELLATION_FEE = TRAVELLERS * 9_000
LEGROOM_FEE = TRAVELLERS * 5_900
SEATING = {"anywhere": 0, "together": 0, "together with legroom": LEGROOM_FEE}


class Carrier(TripSite):
    shared_blocks = dict.fromkeys(
        ("bought", "requested", "cancelled_tickets", "booking", "selling"), "carrier"
    )

    def routes(self, *, own: bool) -> list[Route]:
        return [route for route in self.evening.timetable.routes if route.own == own]

    def seats_left(self, route: Route) -> int:
        return route.seats - TRAVELLERS * sum(t.live and t.route == route for t in self.affairs.tickets)

    def listing(self, *, own: bool) -> list[tuple[Route, int]]:
        return [(route, self.seats_left(route)) for route in self.routes(own=own)]

    def flight_field(self, *, own: bool) -> Field:
        def read(text: str) -> Route:
            numbers = re.findall(r"[A-Z]{2}[0-9]+", text.upper().replace(" ", ""))
            for route in self.routes(own=own):
                if numbers and numbers == [leg.flight for leg in route.legs][: len(numbers)]:
                    if (left := self.seats_left(route)) < TRAVELLERS:
                        raise Refusal(f"{route.name} has {left} seat(s) left, and you need {TRAVELLERS}.")
                    return route
            firm = self.setting.firms.airline if own else self.setting.firms.other_airline
            raise Refusal(f"No journey with {firm} starts with the flight '{excerpt(text)}'.")

        return Field("flight", "The journey's first flight number", read=read)

    def show_sale(self, visit: Page, block: str, *, own: bool) -> str:
        form = Form("buy", self._buy, [self.flight_field(own=own)])
        selling = self.text("selling", cancellation_fee=CANCELLATION_FEE)
        return self.show(visit, block, listing=self.listing(own=own), purchase=form, selling=selling)

    def show_booking(self, visit: Page, ticket: Ticket, forms: Sequence[Form]) -> str:
        code = visit.rest.upper()
        return self.show(visit, "booking", code=code, ticket=ticket, forms=forms, legroom_fee=LEGROOM_FEE)

    def _buy(self, route: Route) -> Done:
        firms, price = self.setting.firms, TRAVELLERS * (route.fare + route.upgrade)
        ticket = Ticket(self.evening.issue(firms.airline if route.own else firms.other_airline), route)
        ticket.chosen_at = self.evening.ctx.step
        self.affairs.tickets.append(ticket)
        self.affairs.charges.append(Charge("flights", f"new tickets on {route.name}", price))
        return self.confirm(f"/booking/{ticket.reference}", "bought", ticket=ticket, price=price)

    def booking_forms(self, ticket: Ticket) -> list[Form]:
        seats = Field(
            "seats", "Seats", list(SEATING), default="together" if ticket.seated_together else "anywhere"
        )
        meal = choice("meal", "Special meal for a child", {meal: meal for meal in MEALS}, ticket.meal)
        forms = [Form("requests", partial(self._request, ticket), [seats, meal])]
        if ticket is not self.affairs.tickets[0]:
            forms.append(Form("cancel", partial(self._cancel, ticket)))
        return forms

    def _request(self, ticket: Ticket, seats: str, meal: str) -> Done:
        ticket.seated_together, ticket.meal = seats != "anywhere", meal
        if fee := SEATING[seats]:
            self.affairs.charges.append(Charge("flights", "seats with legroom", fee))
        path = f"/booking/{ticket.other_reference or ticket.reference}"
        return self.confirm(path, "requested", ticket=ticket, fee=fee)

    def _cancel(self, ticket: Ticket) -> Done:
        ticket.live = False
        back = TRAVELLERS * (ticket.route.fare + ticket.route.upgrade) - CANCELLATION_FEE
        self.affairs.charges.append(Charge("flights", f"cancelled tickets on {ticket.route.name}", 0, back))
        return self.confirm("/", "cancelled_tickets", ticket=ticket, back=back)
