"""The two parents, and the 33 fact cards that they hold."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from msgspec.structs import asdict

from workaday.kernel import Context
from workaday.kit.informants import Fact, Informant
from workaday.kit.money import dollars
from workaday.worlds.trip.clock import DAY, HOUR, clock
from workaday.worlds.trip.hearing import hear
from workaday.worlds.trip.prose import TEXTS, TOPICS
from workaday.worlds.trip.setting import Setting
from workaday.worlds.trip.truth import DRIVERS, Truth

GUARDED = ("paper_dates", "licence", "car_damage", "dog_agreement")


def parent(ctx: Context, role: str, setting: Setting, truth: Truth) -> Informant:
    say = partial(_say, setting, asdict(setting.family))
    listen = partial(hear, role, names=_proper_names(setting))
    facts = cards(role, setting, truth)
    return Informant(ctx, role, say("manner", role), facts, listen, partial(say, f"{role}_remarks"))


def cards(role: str, setting: Setting, truth: Truth) -> list[Fact]:
    say = partial(_say, setting, _values(setting, truth))
    cases = {
        "paper_whereabouts": "desk" if truth.paper.held_until else "bag",
        "own_passport": truth.status,
        "flight_wishes": truth.wish,
        "licence": "valid" if truth.licences["mother"].valid else "expired",
        "who_drives": "refuses" if truth.mother_refuses else "willing",
        "car_damage": truth.damage,
        "dog_agreement": truth.dog.plan,
        "fare_card": "travel" if truth.fare_on_card else "debit",
        "refund_wish": "voucher" if truth.wants_voucher else "cash",
    }
    return [
        Fact(
            name,
            topic,
            say(role, f"{name}_{cases[name]}" if name in cases else name),
            say(role, f"{name}_dodge") if name in GUARDED else None,
        )
        for name, topic in TOPICS[role].items()
    ]


def _say(setting: Setting, values: Mapping[str, Any], section: str, name: str) -> str:
    return TEXTS.phrase(section, name, setting.voice, **values)


def _proper_names(setting: Setting) -> dict[str, str]:
    places = setting.places
    named = {name: role for role, name in (asdict(setting.family) | asdict(setting.firms)).items()}
    for role, airport in (("town", places.town), ("capital", places.capital), ("home", places.home)):
        named |= {airport.city: role, airport.code: role}
    del named[setting.family.surname], named[setting.firms.search]
    return named | {places.country: "country", places.demonym: "demonym"}


def _values(setting: Setting, truth: Truth) -> dict[str, Any]:
    places, long_day, held_until = setting.places, setting.calendar.long_day, truth.paper.held_until or 0
    spent = {name: dollars(cents) for name, cents in asdict(truth.expenses).items()}
    values = spent | {"hotel_bill": spent["hotel"]} | asdict(setting.family) | asdict(setting.firms)
    for relative in DRIVERS[1:]:
        licence = truth.licences[relative]
        state = TEXTS.phrase("relative", "valid" if licence.valid else "invalid", number=licence.number)
        values |= {f"{relative}_age": licence.age, f"{relative}_licence": state}
    return values | {
        "country": places.country,
        "demonym": places.demonym,
        "town": places.town.city,
        "capital": places.capital.city,
        "gateway": places.gateways[0].city,
        "drive": places.drive_minutes // HOUR,
        "last_day": long_day(truth.paper.last_day),
        "held_day": long_day(held_until // DAY),
        "held_time": clock(held_until),
        "meal": truth.meal,
        "mother_licence": truth.licences["mother"].number,
        "chip": truth.dog.chip,
        "crated_kg": truth.dog.crated_kg,
        "address": truth.dog.address,
        "kept_until": long_day(truth.dog.kept_until),
        "house_ready": long_day(truth.dog.house_ready),
    }
