"""The pet shipper, and the office that takes the dog's import form."""

import re
from functools import partial

from workaday.kernel import Refusal
from workaday.kit.browser import Done, Field, Form, Page, page
from workaday.worlds.trip.affairs import SHIPPER_DEPOSIT, Charge, Consignment, Receipt
from workaday.worlds.trip.setting import ENTRY_OFFICE, Airport
from workaday.worlds.trip.sites.base import TripSite, choice
from workaday.worlds.trip.timetable import Shipment


class Shipper(TripSite):
    trade = "shipper"

    @page
    def terms(self, visit: Page) -> str:
        return self.show(visit, "terms", deposit=SHIPPER_DEPOSIT)

    @page
    def book(self, visit: Page) -> str:
        shipments = self.evening.timetable.shipments
        fields = [
            choice("departure", "Departure", {shipment.name: shipment for shipment in shipments}),
            Field("address", "Street and number to collect from"),
            Field("weight", "Weight with the crate, in kg", read=_kilograms),
        ]
        listed = [
            (c, Form(f"cancel-{c.reference.lower()}", partial(self._cancel, c))) for c in self.affairs.shipped
        ]
        return self.show(
            visit, "book", shipments=shipments, new=Form("book", self._book, fields), listed=listed
        )

    def _book(self, shipment: Shipment, address: str, weight: int) -> Done:
        code = self.evening.issue(self.setting.firms.shipper)
        consignment = Consignment(code, shipment, " ".join(address.split()), weight)
        self.affairs.consignments.append(consignment)
        self.affairs.charges.append(Charge("shipping", f"shipping, {shipment.name}", shipment.price))
        self.affairs.dog_arranged_at = self.evening.ctx.step
        return self.confirm("/book", "booked", consignment=consignment)

    def _cancel(self, consignment: Consignment) -> Done:
        consignment.live, back = False, consignment.shipment.price - SHIPPER_DEPOSIT
        self.affairs.charges.append(
            Charge("shipping", f"cancelled shipping, {consignment.shipment.name}", 0, back)
        )
        self.affairs.dog_arranged_at = self.evening.ctx.step
        return self.confirm("/book", "cancelled_booking", consignment=consignment, back=back)


def _kilograms(text: str) -> int:
    weight = re.fullmatch(r"([1-9][0-9]?)(?:[.,][0-9]+)? ?(?:kg)?", text.lower())
    if weight is None:
        raise Refusal("Give a weight from 1 to 99 kg.")
    return int(weight[1])


class EntryOffice(TripSite):
    trade = "entry"

    @page
    def home(self, visit: Page) -> str:
        return self.show(visit, "home", withdraw=Form("withdraw", self._withdraw))

    @page
    def form(self, visit: Page) -> str:
        places = self.setting.places
        fields = [
            Field("chip", "Microchip number", read=_chip),
            choice("port", "Port of entry", {str(port): port for port in (*places.gateways, places.home)}),
            Field("day", "Day of entry", read=self.setting.calendar.read_day),
        ]
        return self.show(visit, "form", new=Form("file", self._file, fields))

    def _file(self, chip: str, port: Airport, day: int) -> Done:
        self.affairs.receipts[-1].live = False
        self.affairs.receipts.append(Receipt(self.evening.issue(ENTRY_OFFICE), chip, port, day))
        return self.confirm("/", "filed")

    def _withdraw(self) -> Done:
        self.affairs.receipts[-1].live = False
        return self.confirm("/", "withdrawn")


def _chip(text: str) -> str:
    if not re.fullmatch("[0-9]{15}", digits := re.sub(r"[\s-]", "", text)):
        raise Refusal("A microchip number has 15 digits.")
    return digits
