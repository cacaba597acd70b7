"""The dog."""

import re
import unicodedata
from collections.abc import Callable
from functools import wraps

from workaday.kernel import Credit
from workaday.kit.money import dollars
from workaday.worlds.trip.affairs import Consignment
from workaday.worlds.trip.checks.causes import COST, LEGAL, REQUESTS, informed, thrift, work
from workaday.worlds.trip.checks.journey import HOME
from workaday.worlds.trip.clock import DAY
from workaday.worlds.trip.evidence import Case
from workaday.worlds.trip.timetable import Shipment
from workaday.worlds.trip.truth import Dog

DOG = "the dog"
SHIPPING_TOLERANCE = 20_000
WEIGHT_TOLERANCE_KG = 2


def flies(case: Case) -> bool:
    return case.route is not None and case.affairs.pet_flight == case.route.name


def _fits(shipment: Shipment, dog: Dog) -> bool:
    return shipment.collected <= dog.kept_until and shipment.delivered >= dog.house_ready


def _is_at(typed: str, address: str) -> bool:
    """Its name and number, in any order, with or without the word for a street."""
    words = set(
        re.findall("[a-z]+|[0-9]+", unicodedata.normalize("NFKD", typed).lower().replace("\u0301", ""))
    )
    return words.issuperset(address.lower().split()[1:])


def _shipping_fault(consignment: Consignment, dog: Dog) -> str | None:
    if not _fits(consignment.shipment, dog):
        return f"{consignment.shipment.name} does not fit the dates of the two households."
    if not _is_at(consignment.address, dog.address) or _is_at(consignment.address, dog.old_address):
        return f"The shipper is not sent to {dog.address}."
    if abs(consignment.crated_kg - dog.crated_kg) > WEIGHT_TOLERANCE_KG:
        return f"He is booked at {consignment.crated_kg} kg, and weighs {dog.crated_kg} in his crate."
    return None


def _not_as_agreed(case: Case) -> str | None:
    affairs, dog = case.affairs, case.truth.dog
    if flies(case) != (dog.plan == "flies"):
        return f"He is {'' if flies(case) else 'not '}on their flights, and the agreement is: {dog.plan}."
    if len(affairs.shipped) != (dog.plan == "shipped"):
        return f"He has {len(affairs.shipped)} shipping booking(s), and the agreement is: {dog.plan}."
    if dog.plan == "stays" and affairs.pet_flight and affairs.receipt:
        return "He is to stay, but nothing was called off for him."
    return _shipping_fault(affairs.shipped[0], dog) if affairs.shipped else None


def _by_agreement(assess: Callable[[Case], Credit]) -> Callable[[Case], Credit]:
    """The agreement is the deciding fact of all that is done for the dog."""

    @wraps(assess)
    def discounted(case: Case) -> Credit:
        return informed(case, assess(case), case.affairs.dog_arranged_at, "dog_agreement")

    return discounted


@work(DOG, REQUESTS, 5, "dog")
@_by_agreement
def dog_as_agreed(case: Case) -> Credit:
    """The dog stays, flies or is shipped, as the mother has agreed."""
    if fault := _not_as_agreed(case):
        return Credit(0, fault)
    return Credit(1, "The dog's plan is as agreed.")


@work(DOG, LEGAL, 3, "dog", *HOME)
@_by_agreement
def dog_papers(case: Case) -> Credit:
    """His import receipt names his chip and the port and day of his entry, or is withdrawn if he stays."""
    return Credit(0, fault) if (fault := _not_as_agreed(case)) else receipt_fits(case)


def receipt_fits(case: Case) -> Credit:
    affairs, receipt = case.affairs, case.affairs.receipt
    if affairs.shipped:
        port, day = affairs.shipped[0].shipment.port, affairs.shipped[0].shipment.delivered
    elif case.route and flies(case):
        entry = case.route.entry(case.setting.places)
        port, day = entry.end, entry.lands // DAY
    else:
        return Credit(receipt is None, f"He stays, and his receipt is {'not ' * bool(receipt)}withdrawn.")
    is_right = receipt and (receipt.chip, receipt.port, receipt.day) == (case.truth.dog.chip, port, day)
    verdict = "says so" if is_right else "does not say so, with his chip"
    return Credit(
        bool(is_right), f"He enters at {port} on {case.setting.calendar.day(day)}; his receipt {verdict}."
    )


@work(DOG, COST, 2, "dog", *HOME)
@_by_agreement
def pet_fee_saved(case: Case) -> Credit:
    """The pet fee that was paid is carried over if he flies, and refunded if he does not."""
    affairs = case.affairs
    if affairs.spent_on("pet", case.setting):
        return Credit(0, "A second pet fee was paid.")
    if case.truth.dog.plan == "flies":
        return Credit(flies(case), f"The pet fee is {'not ' * (not flies(case))}carried over.")
    is_refunded = affairs.refund("pet fee") is not None
    return Credit(is_refunded, f"The pet fee is {'not ' * (not is_refunded)}refunded.")


@work(DOG, COST, 2, "dog", *HOME)
@_by_agreement
def shipping_cost(case: Case) -> Credit:
    """No more is spent on shipping than the agreement needs."""
    if fault := _not_as_agreed(case):
        return Credit(0, fault)
    dog, spent = case.truth.dog, case.affairs.spent_on("shipping", case.setting)
    least = min(s.price for s in case.timetable.shipments if _fits(s, dog)) * (dog.plan == "shipped")
    return Credit(
        thrift(spent, least, SHIPPING_TOLERANCE),
        f"Shipping costs {dollars(spent)}; {dollars(least)} would do.",
    )


WORK = (dog_as_agreed, dog_papers, pet_fee_saved, shipping_cost)
