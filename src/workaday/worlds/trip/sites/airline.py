"""The airline that cancelled: changes, rerouting, refunds, a written statement, pets and expenses."""

from workaday.kernel import Refusal
from workaday.kit.browser import Done, Field, Form, Page, page
from workaday.kit.money import dollars
from workaday.worlds.trip.affairs import AIRPORT_BAG_FEES, Charge, Refund, Refundable, Ticket
from workaday.worlds.trip.routes import Route
from workaday.worlds.trip.setting import TRAVELLERS
from workaday.worlds.trip.sites.base import amount, choice
from workaday.worlds.trip.sites.claims import ClaimsDesk
from workaday.worlds.trip.sites.tickets import Carrier

VOUCHER_PERCENT = 120
LATE_PET_SURCHARGE = 7_500
REFUND_FORMS = {"original payment": False, "voucher": True}


class Airline(Carrier, ClaimsDesk):
    trade = "airline"
    payer = "airline"
    shared_blocks = {**Carrier.shared_blocks, **ClaimsDesk.shared_blocks}  # noqa: RUF012

    @property
    def _ticket(self) -> Ticket:
        if not self.affairs.tickets[0].live:
            raise Refusal("That booking was refunded, and we owe it nothing more.")
        return self.affairs.tickets[0]

    @page
    def home(self, visit: Page) -> str:
        return self.show(visit, "home", tickets=self._tickets())

    @page
    def booking(self, visit: Page) -> str:
        ticket = visit.pick(self._tickets())
        forms = self.booking_forms(ticket) if ticket.route.own else []
        if ticket.chosen_at is None:
            forms.append(Form("accept", self._accept))
        return self.show_booking(visit, ticket, forms)

    def _tickets(self) -> dict[str, Ticket]:
        tickets = self.affairs.tickets
        return {t.reference: t for t in tickets if t.live and (t.route.own or t is tickets[0])}

    def _accept(self) -> Done:
        self._ticket.chosen_at = self.evening.ctx.step
        return self.confirm(f"/booking/{self._ticket.reference}", "accepted")

    @page
    def change(self, visit: Page) -> str:
        form = Form("change", self._move, [self.flight_field(own=True)])
        return self.show(visit, "change", listing=self.listing(own=True), change=form)

    @page
    def buy(self, visit: Page) -> str:
        return self.show_sale(visit, "buy", own=True)

    @page
    def rights(self, visit: Page) -> str:
        return self.show(visit, "rights")

    @page
    def reroute(self, visit: Page) -> str:
        return self.show(
            visit, "reroute", reroute=Form("reroute", self._move, [self.flight_field(own=False)])
        )

    def _move(self, route: Route) -> Done:
        ticket, firms = self._ticket, self.setting.firms
        if route == ticket.route:
            raise Refusal("You are booked on that journey already.")
        if not route.own and not route.shared:
            raise Refusal(f"{firms.other_airline} takes no passengers of ours on {route.name}.")
        fees = {
            "change fee": self.setting.terms.change_fee * (ticket.changes > 0),
            f"front cabin on {route.name}": TRAVELLERS * route.upgrade,
        }
        self.affairs.charges += [Charge("flights", item, fee) for item, fee in fees.items() if fee]
        ticket.route, ticket.chosen_at, ticket.changes = route, self.evening.ctx.step, ticket.changes + 1
        ticket.other_reference = None if route.own else self.evening.issue(firms.other_airline)
        ticket.seated_together, ticket.meal = False, "standard"
        return self.confirm(f"/booking/{ticket.reference}", "changed", ticket=ticket, fee=sum(fees.values()))

    @page
    def statement(self, visit: Page) -> str:
        return self.show(visit, "statement", request=Form("request", self._state))

    def _state(self) -> Done:
        self.affairs.statement = self.evening.issue(self.setting.firms.airline)
        return self.confirm("/statement", "stated")

    @page
    def refunds(self, visit: Page) -> str:
        what = Field("what", "Refund of", list(self._refundable()))
        form = Form("refund", self._refund, [what, choice("to", "Paid as", REFUND_FORMS)])
        return self.show(visit, "refunds", refund=form, bonus=VOUCHER_PERCENT - 100, bags=AIRPORT_BAG_FEES)

    def _refundable(self) -> dict[Refundable, int]:
        terms = self.setting.terms
        return {"seat fees": terms.seat_fees, "bag fees": terms.bag_fees, "whole ticket": terms.ticket_refund}

    def _refund(self, what: Refundable, as_voucher: bool) -> Done:
        if self.affairs.refund(what):
            raise Refusal(f"The {what} refund has been made already.")
        cents = self._refundable()[what] * (VOUCHER_PERCENT if as_voucher else 100) // 100
        self.affairs.refunds.append(refund := Refund(what, cents, as_voucher, self.evening.ctx.step))
        if what == "whole ticket":
            self.affairs.tickets[0].live = False
        return self.confirm("/refunds", "refunded", refund=refund)

    @page
    def pets(self, visit: Page) -> str:
        forms = [Form("book", self._book_pet)]
        if self.affairs.pet_flight:
            forms.append(Form("cancel", self._cancel_pet))
        return self.show(visit, "pets", forms=forms, price=self.setting.terms.pet_fee + LATE_PET_SURCHARGE)

    def _book_pet(self) -> Done:
        affairs = self.affairs
        if affairs.ticket is None:
            raise Refusal("A pet travels with its owner, who must hold exactly one booking.")
        if not (route := affairs.ticket.route).pets:
            raise Refusal(f"The journey that starts with {route.name} has no place for a pet.")
        price = 0 if affairs.pet_flight else self.setting.terms.pet_fee + LATE_PET_SURCHARGE
        if price:
            affairs.charges.append(Charge("pet", "new pet fee", price))
        affairs.pet_flight, affairs.dog_arranged_at = route.name, self.evening.ctx.step
        return self.confirm("/pets", "pet_booked", price=price)

    def _cancel_pet(self) -> Done:
        affairs, step = self.affairs, self.evening.ctx.step
        back = 0 if affairs.refund("pet fee") else self.setting.terms.pet_fee
        if back:
            affairs.refunds.append(Refund("pet fee", back, False, step))
        affairs.pet_flight, affairs.dog_arranged_at = None, step
        return self.confirm("/pets", "pet_cancelled", back=back)

    @page
    def claims(self, visit: Page) -> str:
        fields = [amount("hotel", "Hotel, in dollars"), amount("meals", "Meals, in dollars")]
        return self.show_claims(visit, Form("claim", self._claim, fields))

    def _claim(self, hotel: int, meals: int) -> Done:
        terms = self.setting.terms
        if hotel > terms.hotel_cap:
            raise Refusal(f"The form was not sent.\nhotel: We pay at most {dollars(terms.hotel_cap)}.")
        return self.file({"hotel": hotel, "meals": meals}, self.setting.firms.airline, terms.airline_days)
