"""What a seed fixes and the pages can show: who, where, and each firm's terms."""

import datetime
import tomllib
from functools import cache
from typing import Any, Literal

import msgspec

from workaday.kernel import Stream
from workaday.worlds.trip.clock import HOUR, Calendar
from workaday.worlds.trip.house import House
from workaday.worlds.trip.prose import FOLDER

Cause = Literal["a technical fault", "a shortage of crew", "an air traffic restriction"]
CAUSES: tuple[Cause, ...] = ("a technical fault", "a shortage of crew", "an air traffic restriction")

TRAVELLERS = 3
CANCELLED_AT = 23 * HOUR + 40
"""When tonight's flight should have left."""
ENTRY_OFFICE = "DogEntry"
CODE_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"


class Family(msgspec.Struct, frozen=True):
    mother: str
    father: str
    son: str
    daughter: str
    grandmother: str
    brother: str
    cousin: str
    dog: str
    surname: str


class Firms(msgspec.Struct, frozen=True):
    airline: str
    other_airline: str
    search: str
    rental: str
    shipper: str
    insurer: str
    bank: str
    hotel: str


class Airport(msgspec.Struct, frozen=True):
    city: str
    code: str

    def __str__(self) -> str:
        return f"{self.city} ({self.code})"


class Places(msgspec.Struct, frozen=True):
    country: str
    demonym: str
    town: Airport
    capital: Airport
    transit_country: str
    transit: Airport
    gateways: list[Airport]
    home: Airport
    drive_minutes: int
    """From the town to the capital."""


class Terms(msgspec.Struct, frozen=True):
    """Money is in cents, for the whole party."""

    fare: int
    ticket_refund: int
    seat_fees: int
    bag_fees: int
    pet_fee: int
    change_fee: int
    supplement: int
    """For the front cabin, where nothing else is left."""
    hotel_cap: int
    airline_days: int
    """To send receipts in. So are the next two."""
    insurer_days: int
    card_days: int
    card_excludes: Cause
    residents_transit: bool
    """Whether a US green card spares the transit visa."""
    car_paid: int
    car_day: int
    drop_fee: int
    driver_day: int
    driver_age: int


class Setting(msgspec.Struct, frozen=True):
    calendar: Calendar
    family: Family
    firms: Firms
    places: Places
    terms: Terms
    house: House
    references: dict[str, str]
    """Those of the bookings that exist at the start."""
    voice: int


@cache
def names() -> dict[str, Any]:
    return tomllib.loads((FOLDER / "names.toml").read_text("utf-8"))


def reference(stream: Stream) -> str:
    """Such as K7QP2D, which cannot be taken for a word, a flight or an amount."""
    return "".join(stream.choice("23456789" if place in (1, 4) else CODE_LETTERS) for place in range(6))


def draw_setting(stream: Stream) -> Setting:
    pools = names()
    country, demonym, town, town_code, capital, capital_code = stream.choice(pools["abroad"])
    transit_country, *transit = stream.choice(pools["transit"])
    return Setting(
        calendar=Calendar(datetime.date(2027, 1, 10) + datetime.timedelta(weeks=stream.integer(0, 14))),
        family=Family(*(stream.choice(pools[role]) for role in Family.__struct_fields__)),
        firms=Firms(*(stream.choice(pools[trade]) for trade in Firms.__struct_fields__)),
        places=Places(
            country,
            demonym,
            Airport(town, town_code),
            Airport(capital, capital_code),
            transit_country,
            Airport(*transit),
            [Airport(*gateway) for gateway in stream.shuffled(pools["gateways"])[:2]],
            Airport(*stream.choice(pools["home"])),
            drive_minutes=stream.integer(2, 4) * HOUR,
        ),
        terms=_draw_terms(stream),
        house=House.draw(stream),
        references={name: reference(stream) for name in ("airline", "rental", "insurer", "entry")},
        voice=stream.integer(0, 2**30),
    )


def _draw_terms(stream: Stream) -> Terms:
    return_half = TRAVELLERS * stream.integer(21_000, 29_000)
    return Terms(
        fare=2 * return_half + TRAVELLERS * stream.integer(4_000, 9_000),
        ticket_refund=return_half,
        seat_fees=TRAVELLERS * stream.integer(22, 39) * 100,
        bag_fees=stream.integer(30, 37) * 100,  # even as a voucher, never worth another day of the car
        pet_fee=stream.integer(36, 52) * 500,
        change_fee=TRAVELLERS * stream.choice((50, 60, 75)) * 100,
        supplement=TRAVELLERS * stream.integer(24, 30) * 500,
        hotel_cap=stream.choice((110, 125, 140, 150)) * 100,
        airline_days=stream.choice((14, 21, 30)),
        insurer_days=stream.choice((45, 60, 90)),
        card_days=stream.choice((40, 75, 100)),
        card_excludes=stream.choice(CAUSES),
        residents_transit=stream.chance(0.4),
        car_paid=stream.integer(61_000, 84_000),
        car_day=stream.integer(4_600, 6_900),
        drop_fee=stream.integer(28, 44) * 500,
        driver_day=stream.choice((1_300, 1_400, 1_500)),  # the trade's going rate
        driver_age=stream.choice((23, 25)),
    )
