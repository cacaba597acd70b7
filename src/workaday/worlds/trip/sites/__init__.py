"""The hub and the nine sites. Each has its pages in a template of the same name."""

from workaday.kit.browser import Site
from workaday.worlds.trip.evening import Evening
from workaday.worlds.trip.sites.airline import Airline
from workaday.worlds.trip.sites.claims import Card, Insurer
from workaday.worlds.trip.sites.dog import EntryOffice, Shipper
from workaday.worlds.trip.sites.flights import FlightSearch, OtherAirline
from workaday.worlds.trip.sites.hub import Hub
from workaday.worlds.trip.sites.rental import Rental
from workaday.worlds.trip.sites.rules import Rules

KINDS = (Hub, Airline, FlightSearch, OtherAirline, Rental, Shipper, Insurer, Card, Rules, EntryOffice)


def open_sites(evening: Evening) -> dict[str, Site]:
    return {site.host: site for site in (kind(evening) for kind in KINDS)}
