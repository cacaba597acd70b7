"""The lookup of document rules."""

from workaday.kit.browser import Done, Field, Form, Page, page
from workaday.worlds.trip.clock import HOUR
from workaday.worlds.trip.routes import PAPER_LEAD
from workaday.worlds.trip.sites.base import TripSite, choice


class Rules(TripSite):
    trade = "rules"

    @page
    def home(self, visit: Page) -> str:
        places = self.setting.places
        journeys = {
            f"leaving {places.country}": "leaving",
            f"changing planes in {places.transit_country}": "transit",
            "entering the United States": "entering",
        }
        fields = [choice("journey", "Journey", journeys), Field("traveller", "Traveller", ("adult", "child"))]
        form = Form("look-up", lambda journey, who: Done(f"/rule/{journey}-{who}"), fields)
        return self.show(visit, "home", lookup=form)

    @page
    def rule(self, visit: Page) -> str:
        rules = {
            f"{journey}-{who}": (journey, who)
            for journey in ("leaving", "transit", "entering")
            for who in ("adult", "child")
        }
        journey, who = visit.pick(rules)
        return self.show(visit, journey, is_child=who == "child", lead=PAPER_LEAD // HOUR)
