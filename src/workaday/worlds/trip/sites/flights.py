"""The flight search, and the second airline."""

from workaday.kit.browser import Done, Field, Form, Page, address, page, paged
from workaday.worlds.trip.affairs import Ticket
from workaday.worlds.trip.clock import DAY, MONDAY, THURSDAY
from workaday.worlds.trip.sites.base import TripSite
from workaday.worlds.trip.sites.tickets import Carrier

RESULTS_A_PAGE = 8
ANY = "any"


class FlightSearch(TripSite):
    trade = "search"

    @page
    def home(self, visit: Page) -> str:
        places, calendar = self.setting.places, self.setting.calendar
        starts = [ANY, str(places.town), str(places.capital)]
        days = [ANY, *map(calendar.day, range(MONDAY, THURSDAY + 1))]
        form = Form(
            "search",
            lambda start, day: Done(address("/results", start=start, day=day)),
            [Field("from", "From", starts, default=ANY), Field("day", "Leaving on", days, default=ANY)],
        )
        return self.show(visit, "home", search_form=form)

    @page
    def results(self, visit: Page) -> str:
        asked = {name: visit.query.get(name, ANY) for name in ("start", "day")}
        found = [
            route
            for route in self.evening.timetable.routes
            if asked["start"] in (ANY, str(route.legs[0].start))
            and asked["day"] in (ANY, self.setting.calendar.day(route.leaves // DAY))
        ]
        return self.show(visit, "results", found=paged(found, visit, RESULTS_A_PAGE), asked=asked)


class OtherAirline(Carrier):
    trade = "other_airline"

    @page
    def home(self, visit: Page) -> str:
        return self.show(visit, "home", tickets=self._tickets())

    @page
    def seats(self, visit: Page) -> str:
        return self.show_sale(visit, "seats", own=False)

    @page
    def booking(self, visit: Page) -> str:
        ticket = visit.pick(self._tickets())
        return self.show_booking(visit, ticket, self.booking_forms(ticket))

    def _tickets(self) -> dict[str, Ticket]:
        tickets = self.affairs.tickets
        return {t.other_reference or t.reference: t for t in tickets if t.live and not t.route.own}
