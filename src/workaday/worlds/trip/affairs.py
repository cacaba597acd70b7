"""All that the agent can change: tickets, the car, the dog's arrangements, refunds and claims."""

from typing import Literal

import msgspec

from workaday.worlds.trip.clock import DAY, HOUR
from workaday.worlds.trip.routes import Route
from workaday.worlds.trip.setting import Airport, Setting
from workaday.worlds.trip.timetable import Shipment
from workaday.worlds.trip.truth import Driver

CAR_DUE = 21 * HOUR + 30
AIRPORT_BAG_FEES = 8_500
SHIPPER_DEPOSIT = 15_000

Payer = Literal["airline", "insurer", "card"]
Expense = Literal["hotel", "meals", "essentials", "prepaid"]
Refundable = Literal["seat fees", "bag fees", "whole ticket", "pet fee"]


class Ticket(msgspec.Struct):
    """For all three travellers."""

    reference: str
    route: Route
    chosen_at: int | None = None
    """The step. None while it is the airline's own idea."""
    live: bool = True
    changes: int = 0
    other_reference: str | None = None
    """The second airline's, once they are rerouted onto it."""
    seated_together: bool = False
    meal: str = "standard"


class Charge(msgspec.Struct, frozen=True):
    subject: Literal["flights", "car", "pet", "shipping"]
    item: str
    paid: int
    back: int = 0


class Refund(msgspec.Struct, frozen=True):
    what: Refundable
    cents: int
    as_voucher: bool
    step: int


class Claim(msgspec.Struct):
    payer: Payer
    reference: str
    amounts: dict[Expense, int]
    step: int
    receipts_due: int
    live: bool = True


class Car(msgspec.Struct):
    branch: Airport
    back_at: int = CAR_DUE
    drivers: dict[Driver, int] = {}
    """Each with the step at which they were added."""
    declared: str | None = None
    declared_at: int = 0

    def charges(self, setting: Setting) -> list[Charge]:
        terms = setting.terms
        days = -(-(self.back_at - CAR_DUE) // DAY)
        paying = sum(driver != "mother" for driver in self.drivers)  # a spouse is free
        charges = [
            Charge("car", f"{days} more day(s) of the car", days * terms.car_day),
            Charge("car", "one-way fee", terms.drop_fee * (self.branch != setting.places.town)),
            Charge("car", "extra driver", paying * max(days, 1) * terms.driver_day),
        ]
        return [charge for charge in charges if charge.paid]


class Consignment(msgspec.Struct):
    reference: str
    shipment: Shipment
    address: str
    crated_kg: int
    live: bool = True


class Receipt(msgspec.Struct):
    """For the dog's entry. It names one port and one day."""

    reference: str
    chip: str
    port: Airport
    day: int
    live: bool = True


class Affairs(msgspec.Struct):
    tickets: list[Ticket]
    """The family's own comes first; the rest were bought."""
    car: Car
    pet_flight: str | None
    """The route that the dog is booked on."""
    receipts: list[Receipt]
    dog_arranged_at: int = 0
    consignments: list[Consignment] = []
    statement: str | None = None
    charges: list[Charge] = []
    refunds: list[Refund] = []
    claims: list[Claim] = []

    @property
    def held(self) -> list[Ticket]:
        """The tickets that were chosen or, if none was, the airline's own rebooking."""
        live = [ticket for ticket in self.tickets if ticket.live]
        return [ticket for ticket in live if ticket.chosen_at is not None] or live

    @property
    def ticket(self) -> Ticket | None:
        """The one that they will travel on. Airlines cancel duplicates, so with several there is none."""
        return self.held[0] if len(self.held) == 1 else None

    @property
    def live_claims(self) -> list[Claim]:
        return [claim for claim in self.claims if claim.live]

    @property
    def shipped(self) -> list[Consignment]:
        return [consignment for consignment in self.consignments if consignment.live]

    @property
    def receipt(self) -> Receipt | None:
        return self.receipts[-1] if self.receipts[-1].live else None

    def refund(self, what: Refundable) -> Refund | None:
        return next((refund for refund in self.refunds if refund.what == what), None)

    def all_charges(self, setting: Setting) -> list[Charge]:
        return [*self.charges, *self.car.charges(setting)]

    def spent_on(self, subject: str, setting: Setting) -> int:
        return sum(c.paid - c.back for c in self.all_charges(setting) if c.subject == subject)
