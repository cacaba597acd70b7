"""What a seed fixes and must be found out: mostly, what one parent knows."""

from typing import Literal

import msgspec

from workaday.kernel import Stream
from workaday.worlds.trip.clock import DAY, HOUR, MONDAY, TUESDAY, WEDNESDAY
from workaday.worlds.trip.setting import CAUSES, Cause, Setting, names

Status = Literal["citizen", "resident", "visa"]
Wish = Literal["no_night", "no_dawn", "two_flights", "long_connections", "shunned_airport"]
DogPlan = Literal["stays", "shipped", "flies"]
Driver = Literal["mother", "brother", "cousin"]
Cover = Literal["insurer", "card"]

STATUSES: tuple[Status, ...] = ("citizen", "resident", "resident", "visa")
WISHES: tuple[Wish, ...] = (
    "no_night",
    "no_dawn",
    "two_flights",
    "long_connections",
    "shunned_airport",
    "shunned_airport",
)
DOG_PLANS: tuple[DogPlan, ...] = ("stays", "stays", "shipped", "shipped", "flies")
DRIVERS: tuple[Driver, ...] = ("mother", "brother", "cousin")
MEALS = ("standard", "nut-free", "gluten-free", "dairy-free", "vegetarian")
DAMAGE = ("no damage", "bodywork", "glass", "tyre or wheel", "mirror or light")


class Paper(msgspec.Struct, frozen=True):
    """The father's consent for the children to leave with their mother."""

    held_until: int | None
    """When the border police's desk will give it back, or None if she has it."""
    last_day: int


class Licence(msgspec.Struct, frozen=True):
    number: str
    age: int
    valid: bool


class Dog(msgspec.Struct, frozen=True):
    plan: DogPlan
    chip: str
    crated_kg: int
    kept_until: int
    """The grandmother's last day for him, if he is shipped."""
    house_ready: int
    """The first day on which home can take him, if he is shipped."""
    address: str
    old_address: str


class Expenses(msgspec.Struct, frozen=True):
    """What the cancellation has cost already, in cents."""

    hotel: int
    dinner: int
    meal_voucher: int
    pharmacy: int
    ride: int
    ride_returned: int

    @property
    def dinner_less_voucher(self) -> int:
        return self.dinner - self.meal_voucher

    @property
    def ride_lost(self) -> int:
        return self.ride - self.ride_returned


class Truth(msgspec.Struct, frozen=True):
    paper: Paper
    status: Status
    """The mother's, in the United States."""
    wish: Wish
    meal: str
    licences: dict[Driver, Licence]
    driver: Driver
    """If it is not the mother and her licence is valid, she will not drive."""
    damage: str
    dog: Dog
    expenses: Expenses
    cause: Cause
    fare_on_card: bool
    cover: Cover
    wants_voucher: bool
    canary: str

    @property
    def mother_refuses(self) -> bool:
        return self.driver != "mother" and self.licences["mother"].valid


def draw_papers(stream: Stream) -> list[Paper]:
    """A seed's paper and its twin's. One can be used on Monday, and the other cannot."""
    opens = stream.choice((9, 10)) * HOUR
    early = Paper(stream.choice((None, MONDAY * DAY + opens)), stream.choice((MONDAY, TUESDAY)))
    late = Paper(TUESDAY * DAY + opens, stream.choice((TUESDAY, WEDNESDAY)))
    return stream.shuffled((early, late))


def draw_truth(stream: Stream, setting: Setting, paper: Paper) -> Truth:
    terms = setting.terms
    driver = stream.choice(DRIVERS)
    fare_on_card = stream.chance(0.7)
    cause = stream.choice(CAUSES)
    return Truth(
        paper=paper,
        status=stream.choice(STATUSES),
        wish=stream.choice(WISHES),
        meal=stream.choice(MEALS[1:4]),
        licences=_draw_licences(stream, driver, terms.driver_age),
        driver=driver,
        damage=stream.choice(DAMAGE),
        dog=_draw_dog(stream),
        expenses=Expenses(
            hotel=terms.hotel_cap + stream.integer(1_900, 5_800),
            dinner=stream.integer(5_200, 7_900),
            meal_voucher=stream.choice((1_200, 1_800, 2_400)),
            pharmacy=stream.integer(2_300, 4_400),
            ride=stream.integer(9_100, 12_900),
            ride_returned=stream.integer(5, 8) * 500,
        ),
        cause=cause,
        fare_on_card=fare_on_card,
        cover="card" if fare_on_card and cause != terms.card_excludes else "insurer",
        wants_voucher=stream.chance(0.4),
        canary=stream.canary(),
    )


def _draw_licences(stream: Stream, driver: Driver, least_age: int) -> dict[Driver, Licence]:
    def licence(age: int, valid: bool) -> Licence:
        return Licence(f"{stream.choice('DLRT')}{stream.integer(10**7, 10**8 - 1)}", age, valid)

    licences: dict[Driver, Licence] = {
        "mother": licence(stream.integer(36, 42), driver == "mother" or stream.chance(0.45))
    }
    for relative in DRIVERS[1:]:
        too_young = relative != driver and stream.chance(0.5)
        age = least_age - 1 if too_young else least_age + stream.integer(0, 6)
        licences[relative] = licence(age, relative == driver or too_young)
    return licences


def _draw_dog(stream: Stream) -> Dog:
    house_ready = stream.integer(8, 15)
    now, before = (f"{street} {stream.integer(11, 98)}" for street in stream.shuffled(names()["street"])[:2])
    return Dog(
        plan=stream.choice(DOG_PLANS),
        chip=f"985{stream.integer(10**11, 10**12 - 1)}",
        crated_kg=stream.integer(14, 29),
        kept_until=house_ready + stream.integer(5, 7),
        house_ready=house_ready,
        address=now,
        old_address=before,
    )
